"""A dependency: the versions that each release moved it to."""

from relgraph.queries.profiles.lists import ListFilter, Paged, has_words, paged
from relgraph.queries.questions.history import HistoryRow, history
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session


def module_profile(session: Session, thing: Entity, list_filter: ListFilter) -> Paged[HistoryRow]:
    """Newest first."""
    rows = history.function(session, f"module:{thing.name}").rows[::-1]
    fitting = [
        row
        for row in rows
        if has_words(f"{row.project} {row.release} {row.old} {row.new}".lower(), list_filter.words)
    ]
    return paged(fitting, len(rows), list_filter.page)
