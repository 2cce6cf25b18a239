"""What a report is made of: numbers, each with the changes behind it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.reports.periods import Period
from relgraph.queries.store.changes import Change


class Count(NamedTuple):
    value: float
    changes: tuple[Iri, ...]
    # What it counts, if not changes: people, CVEs and so on, each with its changes.
    members: tuple[tuple[str, tuple[Iri, ...]], ...] | None = None
    # Whether it counts nothing, as a median or a share.
    is_measure: bool = False


NOTHING = Count(0, ())
_MAIN_FIGURES = (
    "Changes",
    "Reverted",
    "Backported",
    "Backported for others",
    "Action required",
    "Authors",
    "First-time contributors",
)


def number(count: Count | None) -> str:
    return f"{count.value:,.10g}" if count else ""


def count_of(changes: Iterable[Iri] | Iterable[Change]) -> Count:
    nodes = tuple([item.iri if isinstance(item, Change) else item for item in changes])
    return Count(len(nodes), nodes)


class Figure(NamedTuple):
    label: str
    now: Count
    # None when there is no previous period.
    previous: Count | None = None


@dataclass
class Section:
    title: str
    figures: list[Figure]
    remark: str = ""
    chart: bool = False
    # The kind of report, if any, that each label has of its own.
    leads_to: str | None = None


class KepStep(NamedTuple):
    name: str
    title: str | None
    stage: str
    line: str
    # False where the KEP's file may give only a plan, and no gate or note confirms it.
    is_sure: bool

    @property
    def number(self) -> int:
        return int(self.name.removeprefix("KEP-"))


class Sentence(NamedTuple):
    text: str
    changes: Sequence[Change]


class Item(NamedTuple):
    """A highlight or a theme."""

    # Why a highlight was chosen, or a theme's name.
    lead: str
    text: str
    # The one that the text is taken from comes first.
    changes: Sequence[Change]
    kep: int | None = None


@dataclass
class Report:
    """One author, team, SIG or component over a period."""

    kind: str
    label: str
    period: Period
    sections: list[Section]
    # Those of the period first; then those that only other numbers lead to.
    changes: list[Change]
    rules: list[str]
    notes: list[str] = field(default_factory=list)
    sample: bool = False
    # The PRs with no note that a number leads to.
    unlisted: list[Change] = field(default_factory=list)
    keps: list[KepStep] = field(default_factory=list)
    opening: list[Sentence] = field(default_factory=list)
    highlights: list[Item] = field(default_factory=list)
    themes: list[Item] = field(default_factory=list)
    # What the highlights and themes leave out.
    asides: list[Sentence] = field(default_factory=list)

    def figures_of(self, title: str) -> list[Figure]:
        return next((one.figures for one in self.sections if one.title == title), [])

    @property
    def main_figures(self) -> list[Figure]:
        """The few that are shown without the full lists."""
        return [
            one
            for one in self.sections[0].figures
            if one.label in _MAIN_FIGURES and (one.now.value or one.label == "Changes")
        ]

    @property
    def own_changes(self) -> list[Change]:
        """Those that its first figure counts."""
        counted = set(self.sections[0].figures[0].now.changes)
        return [change for change in self.changes if change.iri in counted]


class Ranked(NamedTuple):
    name: str
    project: str | None
    counts: dict[str, Count]


@dataclass
class Ranking:
    """All the authors, SIGs or components over a period."""

    kind: str
    period: Period
    rows: list[Ranked]
    rules: list[str]
    notes: list[str] = field(default_factory=list)
    sample: bool = False


def counting_rules(period: Period, kind: str) -> list[str]:
    rules = [
        "A change is one fix or feature, counted once however many releases list it, and for the "
        "author of its original PR. Reverted changes, backporters and bots are counted apart.",
        period.rule,
    ]
    if kind == "sig":
        rules.append(
            "A SIG label is not ownership: a change counts for each SIG that it names. A shared "
            "count gives each of its n SIGs 1/n."
        )
    return [
        *rules,
        "Release notes are only part of anyone's work: reviews, tests, docs, triage and most PRs "
        "leave no note.",
    ]
