"""A result as a row: what it matched, and whether it lasted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.engine.session import Session
from relgraph.queries.records.changes import Change, ChangeRow
from relgraph.queries.records.turns import load_turns


@dataclass(frozen=True, kw_only=True)
class SearchRow(ChangeRow):
    score: float | None = None
    # True for a PR with no note.
    unlisted: bool
    # The words of the query that it has. `typed~other` stands for a synonym or a part.
    matched: list[str] = field(default_factory=list)
    all_words: bool | None = None
    # Its reverts and re-lands, in any line.
    reverted: str | None = None
    # With a version: what `contains` answers, why, and the nearest release that has it.
    held: str | None = None
    evidence: str | None = None
    nearest: str | None = None


def change_rows(session: Session, changes: Sequence[Change]) -> dict[Iri, SearchRow]:
    turns = defaultdict(list)
    for turn in load_turns(session, [change for change in changes if change.has_turns]):
        turns[turn.target.iri].append(str(turn))
    return {
        change.iri: SearchRow(
            **change.columns(),
            unlisted=change.unlisted,
            reverted=", then ".join(turns[change.iri]) or None,
        )
        for change in changes
    }


@dataclass(frozen=True, kw_only=True)
class WarningRow:
    # A CVE, or the release whose notes tell of a known issue.
    name: str
    # With a version: whether it is affected or open, or fixed, and the nearest fix.
    status: str | None = None
    nearest: str | None = None
    matched: list[str]
    text: str
    source: str | None
    project: str
    iri: str
