"""A dependency: the versions that each release moved it to."""

from typing import NamedTuple

from relgraph.queries.engine.session import Session
from relgraph.queries.profiles.lists import Paged, Wish, has_words, paged
from relgraph.queries.questions.history import HistoryRow, history
from relgraph.queries.records.names import Entity


class ModuleProfile(NamedTuple):
    # Newest first.
    steps: Paged[HistoryRow]


def module_profile(session: Session, thing: Entity, wish: Wish) -> ModuleProfile:
    rows = history.function(session, f"module:{thing.name}").rows[::-1]
    fitting = [
        row
        for row in rows
        if has_words(f"{row.project} {row.release} {row.old} {row.new}".lower(), wish.words)
    ]
    return ModuleProfile(paged(fitting, len(rows), wish.page))
