"""Recognises a note that moves a tool, image or library to a version."""

import re
from typing import NamedTuple

from relgraph.graph.lexicon.tables import table
from relgraph.graph.model.projects import GO

_NUMBER = r"\d{1,9}(?:\.\d{1,9}){1,3}(?:[-.]?(?:alpha|beta|rc)\.?\d{1,3}|-[a-z]{0,9}\.?\d{1,9})?"
_GO = re.compile(
    r"(?:(?:built|build|compiled?)(?: \w{1,20}){0,2} (?:with|using)"
    r"|^(?:[\w/]{1,20}: )?(?:update|upgrade|bump|use|move)\w{0,3}(?: kubernetes)?(?: to| the)?"
    r"(?: use)?"
    r"|^the(?: default)?) go(?:lang)?(?: version| toolchain)?(?: is| was| has been)?(?: updated)?"
    rf"(?: from \S{{1,20}})?(?: to)? ?(?:version )?v?({_NUMBER})",
    re.I,
)
_BUMP = re.compile(
    r"(?:[\w/-]{1,20}: )?(?:(?:bump|updat|upgrad|us(?=e ))\w{0,3} (?P<after>[^\d\s]\S{0,80}"
    r"(?: [^\d\s]\S{0,40}){0,5}?)"
    r"|(?P<before>\S{1,80}(?: \S{1,40}){0,4}?) (?:is|was|has been) (?:bumped|updated|upgraded))"
    rf"(?: from \S{{1,30}})?(?: to | |:|@)(?:version )?(?:[\w./-]{{1,80}}[-:@])?(?:v|go)?"
    rf"(?P<number>{_NUMBER})",
    re.I,
)
_BUILT = re.compile(rf"([\w-]{{1,60}}) image v?({_NUMBER}) (?:has been|is|was) ", re.I)
_AND_MORE = re.compile(r"(?:\band|;|\. Also,?) (?:also )?(?:fix(?:ed)?|add(?:ed)?|removed?) ", re.I)
_REGISTRY = re.compile(r"^(?:registry\.k8s\.io|(?:k8s\.)?gcr\.io(?:/google[-_]containers)?)/")
_FILLER = frozenset(table("wording")["bump_filler"])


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
        # "Use X 1.2" is also how any sentence about a feature can start.
        if 0 < len(subject) <= (1 if re.match(r"(?i)(\S+: )?use", opening) else 3):
            name = _REGISTRY.sub("", "-".join(subject)).strip("'\":,")
            return Bump(GO if name == "golang" else name, found["number"])
    if built := _BUILT.match(opening):
        return Bump(built[1].lower(), built[2])
    go = _GO.search(opening[:100])
    return Bump(GO, go[1]) if go else None


def mere_bump(text: str) -> Bump | None:
    """The bump, unless the note also tells of a change that a higher version would not bring."""
    bump = bump_in(text)
    return None if not bump or _AND_MORE.search(text) else bump
