"""Who works on what."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.store.changes import RECENT_LINES, Change, load_changes, recent_changes
from relgraph.queries.store.filters import Filters, select
from relgraph.queries.store.labels import bots, fewest_for_half
from relgraph.queries.store.matching import WITH_AUTHORS, about, matching
from relgraph.queries.store.names import find
from relgraph.queries.store.session import Session


@dataclass(frozen=True, kw_only=True)
class ExpertRow:
    author: str
    # Changes in the last four release lines of the graph.
    recent: int
    changes: int
    share: float
    latest: str | None
    # The origin of each of their changes, newest first.
    prs: list[int]
    url: str


@question(ExpertRow, "author recent changes share latest prs", preview=20, explain=(WITH_AUTHORS,))
def experts(
    session: Session,
    thing: Annotated[str, "A component, SIG, feature gate, KEP, flag, metric or project."],
    **filters: Unpack[Filters],
) -> Answer[ExpertRow]:
    """Rank who changes a component or a SIG's area, recent work first.

    >>> graph.experts("endpoints-controller")[0].author
    'aojea'
    """
    kinds = ("Component", "Sig", "FeatureGate", "Kep", "Flag", "Metric", "Project")
    node = find(session, thing, kinds, filters.get("project"))
    selection = select(session, filters, node.project)
    changes = load_changes(session, matching(session, about(node, selection), WITH_AUTHORS))
    automated = bots(session)
    work: dict[tuple[str, str], list[Change]] = defaultdict(list)
    for change in reversed(changes):
        for author, login in zip(change.author_iris, change.authors, strict=True):
            if author not in automated:
                work[login, author].append(change)
    recent = {person: recent_changes(session, own) for person, own in work.items()}
    rows = [
        ExpertRow(
            author=login,
            recent=len(recent[login, url]),
            changes=len(own),
            share=round(len(own) / len(changes), 3),
            latest=own[0].new_in and str(own[0].new_in),
            prs=[change.prs[0] for change in own if change.prs],
            url=url,
        )
        for (login, url), own in work.items()
    ]
    rows.sort(key=lambda row: (-row.recent, -row.changes, -max(row.prs, default=0), row.author))
    headline = f"{node.label}: {counted(len(changes), 'change')} by {counted(len(rows), 'author')}."
    if rows:
        headline += f" Half of those with an author come from {_people(len(fewest_for_half(work)))}"
        if any(recent.values()):
            span = f"the last {RECENT_LINES} release lines"
            headline += (
                f"; half of the recent ones ({span}) from {_people(len(fewest_for_half(recent)))}"
            )
        headline += "."
    session.note("Counts authors of noted changes only: no reviews, no backports and no bots.")
    return Answer(rows, headline)


def _people(count: int) -> str:
    return counted(count, "person", "people")
