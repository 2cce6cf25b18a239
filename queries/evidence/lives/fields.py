"""OpenAPI speaks for the fields of objects. Of any other field, a note can only hint."""

from relgraph.graph.lifecycles import DEPRECATED, DROPPED, FIELD, OPENAPI, REMOVED, Thing
from relgraph.graph.versions import line_name
from relgraph.queries.evidence.lives.outlook import (
    BREAKS,
    DEPRECATED_USE,
    FINE,
    REVIEW,
    Outlook,
    Ruling,
    changed,
    latest,
    ruling,
)


def judge_field(outlook: Outlook, field: Thing) -> Ruling:
    life = outlook.life(field)
    if dropped := life.last(DROPPED):
        return ruling(BREAKS, "Removed: the server ignores it, or refuses the object", dropped)
    # A key's name alone is too common for an old note to be about this one. A label's is not.
    if removal := latest(life.reached if "/" in field.name else life.new, [REMOVED]):
        return ruling(REVIEW, "A note removes something of this name", removal)
    said = life.last(DEPRECATED)
    if not said:
        return changed(life) or Ruling(FINE)
    coming = life.next(DROPPED)
    words = f"Deprecated, and removed in {line_name(coming.line)}" if coming else "Deprecated"
    found = ruling(DEPRECATED_USE, words, said)
    # The first file only shows that it was deprecated by then.
    return found._replace(since=None) if said.line == outlook.lines(OPENAPI, FIELD)[0] else found
