"""Recognises a note that moves a tool, image or library to a version."""

import re
from typing import NamedTuple

GO = "go"

_NUMBER = r"\d{1,9}(?:\.\d{1,9}){1,3}(?:[-.]?(?:alpha|beta|rc)\.?\d{1,3}|-[a-z]{0,9}\.?\d{1,9})?"
_GO = re.compile(
    r"(?:(?:built|build|compiled?)(?: \w{1,20}){0,2} (?:with|using)"
    r"|^(?:[\w/]{1,20}: )?(?:update|upgrade|bump|use|move)\w{0,3}(?: kubernetes)?(?: to| the)?(?: use)?"
    r"|^the(?: default)?) go(?:lang)?(?: version| toolchain)?(?: is| was| has been)?(?: updated)?"
    rf"(?: from \S{{1,20}})?(?: to)? ?(?:version )?v?({_NUMBER})",
    re.I,
)
_BUMP = re.compile(
    r"(?:[\w/-]{1,20}: )?(?:(?:bump|updat|upgrad)\w{0,3} (?P<after>[^\d\s]\S{0,80}(?: [^\d\s]\S{0,40}){0,5}?)"
    r"|(?P<before>\S{1,80}(?: \S{1,40}){0,4}?) (?:is|was|has been) (?:bumped|updated|upgraded))"
    rf"(?: from \S{{1,30}})?(?: to | |:|@)(?:version )?(?:[\w./-]{{1,80}}[-:@])?v?(?P<number>{_NUMBER})",
    re.I,
)
_FILLER = frozenset({"the", "default", "version", "image", "images", "to", "use", "of", "dependency"})


class Bump(NamedTuple):
    subject: str
    version: str


def bump_in(text: str) -> Bump | None:
    """What a plain text bumps: "Bump the etcd image to v3.5.9" gives etcd and 3.5.9."""
    opening = text[:240]
    if "." not in opening:
        return None
    if (found := _BUMP.match(opening)) and not _GO.match(opening):
        written = (found["after"] or found["before"]).lower()
        subject = [word for word in written.split() if word not in _FILLER]
        if 0 < len(subject) <= 3:
            name = " ".join(subject).removeprefix("registry.k8s.io/").strip("'\":,")
            return Bump(GO if name == "golang" else name, found["number"])
    go = _GO.search(opening[:100])
    return Bump(GO, go[1]) if go else None
