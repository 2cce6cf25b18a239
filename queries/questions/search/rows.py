"""A result as a row: what it matched, and whether it lasted."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import excerpt
from relgraph.queries.answers.answer import Table
from relgraph.queries.store.changes import Change, ChangeRow, changes_of_pr, load_changes
from relgraph.queries.store.names import find_prs, is_pr
from relgraph.queries.store.reverts import reverts_of
from relgraph.queries.store.session import Session

# A status or an exit code.
_LONGEST_CODE = 3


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


def name_of(row: SearchRow) -> str:
    return f"#{row.prs[0]}" if row.prs else f"“{excerpt(row.text, 30)}”"


def _change_rows(session: Session, changes: Sequence[Change]) -> dict[Iri, SearchRow]:
    reverts = reverts_of(session, changes)
    return {
        change.iri: SearchRow(
            **change.columns(),
            unlisted=change.unlisted,
            reverted=", then ".join(reverts.get(change.iri, ())) or None,
        )
        for change in changes
    }


def newest_first(session: Session, nodes: Iterable[Iri]) -> dict[Iri, SearchRow]:
    return _change_rows(session, load_changes(session, nodes)[::-1])


def rows_of_pr(session: Session, text: str, project: str | None) -> list[SearchRow]:
    """Nothing, unless the text is a PR's number or address."""
    if not is_pr(text):
        return []
    rows: list[SearchRow] = []
    with _noting_absence(session, text):
        for pr in find_prs(session, text, project):
            with _noting_absence(session, text):
                own = [one for one in changes_of_pr(session, pr) if project in (None, one.project)]
                found = _change_rows(session, own).values()
                rows += (replace(row, matched=[pr.label], all_words=True) for row in found)
    return rows


@contextmanager
def _noting_absence(session: Session, text: str) -> Iterator[None]:
    try:
        yield
    except RelgraphError as error:
        # A short number is more likely meant as a word.
        if len(text.strip()) > _LONGEST_CODE:
            session.note(str(error))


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
    # With a version, why a CVE has its status.
    evidence: str | None = None


def side_tables(warnings: list[WarningRow]) -> dict[str, Table]:
    shown = ("name", "status", "nearest", "matched", "text", "evidence")
    return {"warnings": Table(WarningRow, warnings, "CVEs and known issues", shown, leads=True)}
