"""What a report is made of: numbers, each with the changes behind it."""

from collections.abc import Iterable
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
    # False where the KEP's file may give only a plan.
    is_sure: bool

    @property
    def number(self) -> int:
        return int(self.name.removeprefix("KEP-"))


@dataclass
class Report:
    """One author, SIG or component over a period."""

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
        "A change is one fix or feature, counted once however many releases list it.",
        period.rule,
        "The author is the author of the original PR. Backporters and bots are counted apart.",
        "A change has the labels of all its listings. One with several kinds, SIGs or components "
        "counts under each, so such rows add up to more than the total.",
    ]
    if kind == "sig":
        rules.append(
            "A SIG label is not ownership. The shared count gives each of a change's n SIGs 1/n."
        )
    return [
        *rules,
        "Release notes are only part of anyone's work: reviews, tests, docs, triage and most PRs "
        "leave no note.",
    ]
