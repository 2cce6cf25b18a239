"""Version numbers: reading, ordering and naming them."""

import re
from functools import lru_cache
from typing import NamedTuple

Line = tuple[int, int]

VERSION_PATTERN = (
    r"v?\d{1,5}\.\d{1,4}(?:\.\d{1,5})?(?:-?(?:alpha|beta|rc|dev|pre|next)[.-]?\d{0,3})?"
)
_PARTS = re.compile(r"v?(\d+)\.(\d+)(?:\.(\d+))?(?:-?([a-z]+)[.-]?(\d*))?")
_WHOLE = re.compile(VERSION_PATTERN, re.ASCII)
STAGES = ("dev", "next", "pre", "alpha", "beta", "rc")
_FINAL = 9999
LAST_PATCH = 99_999


class Suffix(NamedTuple):
    """Words after a version's numbers, which sort with `k3s9` before `k3s10`."""

    key: str = ""
    text: str = ""

    @staticmethod
    def of(text: str) -> "Suffix":
        return Suffix(re.sub(r"\d+", lambda digits: digits[0].zfill(14), text), text)


class Version(NamedTuple):
    """A version. Tuples of this shape sort in release order."""

    major: int
    minor: int
    patch: int = 0
    # A fourth number, and any further ones.
    more: tuple[int, ...] = ()
    # What makes it a later issue of the same number, as written: `+k3s2`, `.post1`.
    build: Suffix = Suffix()
    stage: int = _FINAL
    # A pre-release's own name, where it is none of the usual stages with a count.
    label: Suffix = Suffix()

    def __str__(self) -> str:
        return _written(self)

    @property
    def core(self) -> "Version":
        """Its first three numbers."""
        return Version(self.major, self.minor, self.patch)

    @property
    def line(self) -> Line:
        return self.major, self.minor

    @property
    def prerelease(self) -> bool:
        return self.stage != _FINAL

    @property
    def stage_name(self) -> str:
        return STAGES[self.stage // 1000] if self.prerelease else "final"

    @property
    def on_main(self) -> bool:
        """Whether this is an x.y.0 or one of its pre-releases, which follow the main branch."""
        return self.patch == 0 and not self.more

    @property
    def final(self) -> "Version":
        return Version(*self[:5]) if self.stage != _FINAL or self.label.text else self

    def contains(self, release: "Version", carried_forward: bool) -> bool:
        """A version contains its own line up to itself, and the main branch up to its x.y.0."""
        if release.line == self.line:
            return release <= self
        return release < self and (release.on_main or carried_forward)

    @property
    def rank(self) -> int:
        """Sorts as the version does, as far as its three numbers and its stage tell."""
        major = min(self.major, LAST_PATCH)
        return ((major * 10**4 + self.minor) * 10**5 + self.patch) * 10**4 + self.stage


@lru_cache(maxsize=8192)
def _written(version: Version) -> str:
    number = f"v{version.major}.{version.minor}.{version.patch}"
    number += "".join(f".{part}" for part in version.more)
    if version.prerelease:
        number += f"-{version.label.text or f'{version.stage_name}.{version.stage % 1000}'}"
    return number + version.build.text


@lru_cache(maxsize=8192)
def parse_version(text: str) -> Version | None:
    """Read `v1.29.7`, `1.30.0-rc.1` or `1.29` (as v1.29.0). Anything else gives None."""
    text = text.strip().lower()
    parts = _PARTS.fullmatch(text) if _WHOLE.fullmatch(text) else None
    if not parts:
        return None
    major, minor, patch, stage, count = parts.groups()
    order = STAGES.index(stage) * 1000 + int(count or 0) if stage else _FINAL
    return Version(int(major), int(minor), int(patch or 0), stage=order)


def find_version(text: str) -> Version | None:
    """The first version inside a longer text, such as a file name."""
    found = re.search(rf"(?<![\d.]){VERSION_PATTERN}(?!\d)", text.lower())
    return parse_version(found[0]) if found else None


def line_name(line: Line) -> str:
    return f"{line[0]}.{line[1]}"


def line_number(line: Line) -> int:
    """1029 for 1.29, which compares as lines do. Minors from 999 on share a number."""
    return 1000 * line[0] + min(line[1], 999)


def parse_line(name: str) -> Line:
    """Reads back what `line_name` wrote."""
    major, minor = name.split(".")
    return int(major), int(minor)


def line_start(line: Line) -> Version:
    """A bound that sorts before every release of the line, pre-releases included."""
    return Version(*line, stage=0)


def line_end(line: Line) -> Version:
    """A bound that sorts after every release of the line."""
    return Version(*line, LAST_PATCH)


@lru_cache(maxsize=8192)
def loose_order(text: str) -> tuple[int, ...]:
    """A sort key for the version of a tool or an image, which follows no one scheme."""
    parts = re.match(r"\D{0,20}(\d{1,9}(?:\.\d{1,9}){0,3})(.*)", text)
    if not parts:
        return ()
    numbers = [int(part) for part in parts[1].split(".")]
    released = not re.match(r"[-.]?(alpha|beta|rc)", parts[2])
    suffix = [int(part) for part in re.findall(r"\d{1,9}", parts[2])]
    return (*numbers, *[0] * (4 - len(numbers)), released, *suffix)


def preceding(version: Version) -> Version | None:
    """The last version, or bound, before this one. That of an x.y.0 ends the line before."""
    if version.prerelease and version.stage:
        return version._replace(stage=version.stage - 1)
    if version.patch:
        return Version(*version.line, version.patch - 1)
    if version.minor:
        return line_end((version.major, version.minor - 1))
    return line_end((version.major - 1, _FINAL)) if version.major else None


@lru_cache(maxsize=8192)
def module_order(text: str) -> tuple[int, ...]:
    """A sort key for a module's version: any suffix marks a pre-release. Empty for a hash."""
    text = text.partition("+")[0]
    order = loose_order(text) if re.match(r"(?:v|go)?\d+\.\d", text) else ()
    return (*order[:4], order[4] and "-" not in text, *order[5:]) if order else ()


def last_prerelease(version: Version) -> Version:
    """A bound that sorts after every pre-release of a version, and before the version."""
    return version._replace(stage=len(STAGES) * 1000 - 1)


class VersionRange(NamedTuple):
    """Versions from `first` to `last`, both included. None is an open end."""

    first: Version | None
    last: Version | None


class ModuleRange(NamedTuple):
    """Affected versions of a module, as its own authors number them. None is an open end."""

    module: str
    introduced: str | None
    fixed: str | None
    last_affected: str | None = None

    def contains(self, version: str) -> bool:
        order = module_order(version)
        if order < module_order(self.introduced or ""):
            return False
        if self.fixed:
            return order < module_order(self.fixed)
        return not self.last_affected or order <= module_order(self.last_affected)
