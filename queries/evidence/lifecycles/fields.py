"""OpenAPI speaks for the fields of objects. Of any other field, a note can only hint."""

from relgraph.graph.model.lifecycles import DEPRECATED, DROPPED, FIELD, OPENAPI, REMOVED, Thing
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext, latest
from relgraph.queries.evidence.lifecycles.verdicts import Ruling


def judge_field(context: UpgradeContext, field: Thing) -> Ruling:
    lifecycle = context.lifecycle(field)
    if dropped := lifecycle.last(DROPPED):
        return verdicts.breaks("Removed: the server ignores it, or refuses the object", dropped)
    # A key's name alone is too common for an old note to be about this one. A label's is not.
    if removal := latest(lifecycle.reached if "/" in field.name else lifecycle.new, [REMOVED]):
        return verdicts.review("A note removes something of this name", removal)
    said = lifecycle.last(DEPRECATED)
    if not said:
        return verdicts.changed(lifecycle) or verdicts.WORKS
    coming = lifecycle.next(DROPPED)
    found = verdicts.deprecated(said, removal=coming)
    # The first file only shows that it was deprecated by then.
    return found._replace(since=None) if said.line == context.lines(OPENAPI, FIELD)[0] else found
