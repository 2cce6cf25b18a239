"""The things that backport links join: a PR with all its entries, or a note that has no PR."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from relgraph.graph.lexicon.reverts import is_revert
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Note, PrLink, Project
from relgraph.graph.model.versions import Line, Version
from relgraph.graph.support.text import digest, says_nothing, words

Wording = tuple[str, ...]


class Link(NamedTuple):
    """Why a unit is in another's family. A sibling's target is a cherry-pick, not an origin."""

    target: "Unit"
    method: str
    confidence: float
    evidence: str
    sibling: bool = False


@dataclass(eq=False)
class Unit:
    key: str
    # Several only for PRs that are never listed apart.
    prs: tuple[int, ...]
    notes: list[Note] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    # Where its links lead in the end. Kept up to date as links are made, as a chain can be long.
    heads: list["Unit"] = field(default_factory=list)

    @cached_property
    def number(self) -> int:
        return self.prs[0] if self.prs else 0

    @property
    def name(self) -> str:
        return f"#{self.number}" if self.prs else f"the note in {self.notes[0].release}"

    @cached_property
    def own_notes(self) -> list[Note]:
        """Its entries, less those that it shares with other PRs, unless there are no others."""
        return [note for note in self.notes if len(note.prs) == len(self.prs)] or self.notes

    @cached_property
    def lines(self) -> set[Line]:
        return {note.release.line for note in self.notes if note.release}

    @cached_property
    def stages(self) -> set[str]:
        return {note.release.stage_name for note in self.notes if note.release}

    @cached_property
    def first_release(self) -> Version | None:
        """On the main branch, if it is listed there."""
        versions = (note.release for note in self.notes if note.release)
        return min(versions, key=lambda version: (not version.on_main, version), default=None)

    @cached_property
    def main_line(self) -> Line | None:
        """The first line to have it from the main branch."""
        versions = (note.release for note in self.notes)
        return min(
            (version.line for version in versions if version and version.on_main), default=None
        )

    @cached_property
    def authors(self) -> set[str]:
        return {login.lower() for note in self.own_notes for login in note.authors}

    @cached_property
    def wordings(self) -> list[Wording]:
        texts = (note.text for note in self.own_notes if not says_nothing(note.text))
        return list(dict.fromkeys(map(words, texts)))

    @cached_property
    def is_fix(self) -> bool:
        if all(wording[:1] in (("remov",), ("deprecat",)) for wording in self.wordings):
            return False
        return self.says_it_fixes or any("bug" in note.kinds for note in self.own_notes)

    @cached_property
    def says_it_fixes(self) -> bool:
        return any({"fix", "bugfix"} & set(wording[:5]) for wording in self.wordings)

    @cached_property
    def is_revert(self) -> bool:
        return any(is_revert(note.text) for note in self.own_notes)

    def roots(self) -> list["Unit"]:
        """The units at the head of its families: itself, unless it is a cherry-pick."""
        return self.heads or [self]


def make_units(notes: list[Note], apart: set[int]) -> list[Unit]:
    """Units in order of number. The PRs in `apart` never share one."""
    entries: dict[int, list[Note]] = defaultdict(list)
    unnumbered: dict[str, Unit] = {}
    for note in notes:
        for number in note.prs:
            entries[number].append(note)
        if not note.prs:
            # A final repeats its pre-releases, but two patches with one text are two changes.
            key = digest(note.release and note.release.final, words(note.text) or note.text)
            unnumbered.setdefault(key, Unit(f"note-{key}", ())).notes.append(note)
    together: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for number in sorted(entries):
        together[number if number in apart else None, *entries[number]].append(number)
    numbered = [Unit(str(prs[0]), tuple(prs), entries[prs[0]]) for prs in together.values()]
    return [*(unnumbered[key] for key in sorted(unnumbered)), *numbered]


def detach_reused_numbers(project: Project) -> None:
    """A later note in other words is another change: its number is that of an issue they share.

    Left as one, an upgrade would hide the later note. Kubernetes' numbers are always PRs.
    """
    first: dict[int, Note] = {}
    numbered = [note for note in project.notes if note.release and note.prs]
    for note in (
        sorted(numbered, key=lambda note: note.release or ()) if project.name != KUBERNETES else ()
    ):
        reused = [
            n for n in note.prs if _is_another_change(project, first.setdefault(n, note), note)
        ]
        note.links += map(PrLink, reused)
        note.prs = tuple(number for number in note.prs if number not in reused)


def _is_another_change(project: Project, earlier: Note, later: Note) -> bool:
    assert earlier.release and later.release
    carried = project.releases[earlier.release].carried_forward
    if earlier.release.final == later.release.final or not later.release.contains(
        earlier.release, carried
    ):
        return False
    one, other = set(words(earlier.text)), set(words(later.text))
    return not later.picked_from and 2 * len(one & other) < min(len(one), len(other))


def units_by_number(units: list[Unit]) -> dict[int, Unit]:
    return {number: unit for unit in units for number in unit.prs}
