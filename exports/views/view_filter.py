"""What a reader of a served view has asked for, which then holds for the whole graph."""

from dataclasses import dataclass

from relgraph.exports.views.scene import ProjectLine, line_label, lines_of
from relgraph.queries.profiles.lists import has_words, kinds_of, words_of
from relgraph.queries.store.changes import Change
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of


@dataclass(frozen=True)
class ViewFilter:
    # None for every line.
    lines: frozenset[ProjectLine] | None = None
    kind: str = ""
    words: str = ""

    def fits(self, change: Change) -> bool:
        return (
            (self.lines is None or not self.lines.isdisjoint(lines_of(change)))
            and (not self.kind or self.kind in kinds_of(change))
            and (not self.words or has_words(words_of(change), self.words))
        )


def view_filter_of(session: Session, first: str, last: str, kind: str, words: str) -> ViewFilter:
    """`first` and `last` are lines as a view names them, in either order. Unknown ones are open."""
    every = sorted(
        (name, line) for name in session.projects for line in timeline_of(session, name).known_lines
    )
    places = {line_label(line): place for place, line in enumerate(every)}
    if first not in places and last not in places:
        return ViewFilter(None, kind, words.strip())
    low, high = sorted((places.get(first, 0), places.get(last, len(every))))
    return ViewFilter(frozenset(every[low : high + 1]), kind, words.strip())
