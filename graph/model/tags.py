"""Reads a release's name as any project writes it: `api/v0.17.2`, `31.2b1`, `v1.30.2+k3s1`."""

import re
from functools import lru_cache
from typing import NamedTuple

from relgraph.graph.model.versions import STAGES, Suffix, Version, parse_version

TAG_PATTERN = (
    r"(?:(?P<prefix>@?[a-z][\w./@-]{0,80}?)(?:[-_/@]v?|\.v)|v\.?)?"
    r"(?P<numbers>\d{1,9}(?:\.\d{1,9}){0,7})"
    r"(?P<suffix>[-._]?[a-z](?:[\w.-]{0,60}\w)?|-\d(?:[\w.-]{0,60}\w)?)?"
    r"(?P<build>\+[\w.-]{0,60}\w)?"
)
_TAG = re.compile(TAG_PATTERN, re.ASCII)
# A prefix with a digit could also be read as ending at it: "k8s-1-v2.0".
_DOTTED_TAG = re.compile(TAG_PATTERN.replace("{0,7})", "{1,7})", 1), re.ASCII)
_PLAIN = re.compile(r"v(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?:-(alpha|beta|rc)\.(\d\d?))?", re.ASCII)
_OTHER_SPELLINGS = {"a": "alpha", "b": "beta", "c": "rc", "cr": "rc", "m": "alpha"}
_STAGE = re.compile(r"(?<![a-z])(dev|next|pre|alpha|beta|rc|cr|[abcm](?=\d))[a-z]{0,4}[._-]?(\d*)")
PRERELEASE_PATTERN = f"{_STAGE.pattern}|snapshot|nightly|canary"
_MEANS_FINAL = re.compile(r"[-._](?:final|release|ga|stable|lts)")
# PEP 440's post-releases, hot fixes, and OpenSSL's letters.
_AFTER_FINAL = re.compile(r"[-._]?(?:post|rev|r|p|patch|hotfix|fix|security|sp)[-._]?\d*|[a-z]")
_SAYS_ONLY_RELEASE = re.compile(
    r"^(?:(?:change-?log|changes|news|notes|release[sd]?|rel|version|ver|tag|v)(?:[-_./]|\Z))+"
)


class Tag(NamedTuple):
    version: Version
    # The part of a repository that has versions of its own, such as "api". Empty for none.
    series: str
    # As written, in lower case.
    text: str
    parts: int

    @property
    def is_usual(self) -> bool:
        """Whether the version's own name finds it: "1.2" would be taken for a line."""
        return not self.series and self.parts > 2


@lru_cache(maxsize=8192)
def parse_tag(text: str) -> Tag | None:
    text = text.strip().lower()
    found = _DOTTED_TAG.fullmatch(text) or _TAG.fullmatch(text)
    if not found or re.match(r"\.x\b", found["suffix"] or ""):
        return None
    numbers = [int(part) for part in found["numbers"].split(".")]
    parts = len(numbers)
    if parts == 1 and re.match(r"0\d", found["numbers"]):
        # "007" is a serial number from before the project had versions.
        numbers = [0, 0, *numbers]
    major, minor, patch, *more = numbers + [0] * (3 - len(numbers))
    while more and not more[-1]:
        more.pop()
    version = _with_suffix(Version(major, minor, patch, tuple(more)), found["suffix"] or "")
    if found["build"]:
        version = version._replace(build=Suffix.of(version.build.text + found["build"]))
    prefix = _SAYS_ONLY_RELEASE.sub("", found["prefix"] or "")
    return Tag(version, prefix.strip("-_./"), text, parts)


def _with_suffix(version: Version, suffix: str) -> Version:
    if not suffix or _MEANS_FINAL.fullmatch(suffix):
        return version
    if _AFTER_FINAL.fullmatch(suffix):
        return version._replace(build=Suffix.of(suffix))
    label = suffix.lstrip("-._")
    known = _STAGE.search(label)
    name = _OTHER_SPELLINGS.get(known[1], known[1]) if known else "pre"
    count = min(int(known[2] or 0), 999) if known else 0
    is_usual = parse_version(f"0.0-{label}") or re.fullmatch(r"[abc]\d{1,3}", label)
    return version._replace(
        stage=_stage(name, count), label=Suffix() if is_usual else Suffix.of(label)
    )


def _stage(name: str, count: int) -> int:
    return STAGES.index(name) * 1000 + count


@lru_cache(maxsize=8192)
def parse_release(text: str) -> Version | None:
    """The version in a tag. It reads back every name that a Version has."""
    # A question reads thousands of plain ones, and the general pattern is slow.
    if plain := _PLAIN.fullmatch(text):
        final = Version(int(plain[1]), int(plain[2]), int(plain[3]))
        return final._replace(stage=_stage(plain[4], int(plain[5]))) if plain[4] else final
    tag = parse_tag(text)
    return tag.version if tag else None


def says_prerelease(suffix: str) -> bool:
    return bool(re.search(PRERELEASE_PATTERN, suffix))
