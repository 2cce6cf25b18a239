"""Asks the rule for a thing's kind about each line, and joins the lines that get one answer."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from relgraph.graph.annotate.phases import apis, flags, gates, metrics, others
from relgraph.graph.annotate.phases.sources import Sources
from relgraph.graph.model import lifecycles as kinds
from relgraph.graph.model.lifecycles import REMOVED, Editions, Milestone, Phase, Thing

_RULES: dict[str, Callable[[Sources], Phase]] = {
    kinds.API: apis.phase,
    kinds.FLAG: flags.phase,
    kinds.METRIC: metrics.phase,
    kinds.FIELD: others.of_field,
    kinds.PLUGIN: others.of_plugin,
    kinds.VOLUME: others.of_volume,
    kinds.TAINT: others.of_taint,
    **dict.fromkeys((kinds.PROVIDER, kinds.LABEL, kinds.VALUE), others.by_notes),
}
# Within a line, these come before what can follow from them.
_EARLY = (kinds.LISTED, kinds.INTRODUCED, *kinds.STAGES, kinds.ACTION)
# No rule looks further ahead than this, or further back.
_BEFORE, _AFTER = 2, 4


def order_in_time(one: Milestone) -> tuple[object, ...]:
    return one.line, one.event not in _EARLY, one.event, one.source, one.file, one.place


def weigh(
    milestones: Iterable[Milestone], editions: Editions, doubted: Collection[Milestone]
) -> dict[Thing, list[Phase]]:
    """A doubted note was reverted or left out of its final release. It speaks only for its line."""
    by_thing: dict[Thing, list[Milestone]] = defaultdict(list)
    for one in sorted(milestones, key=order_in_time):
        if one.thing.kind != kinds.KEP:
            by_thing[one.thing].append(one)
    newest = max((one.line[1] for one in editions), default=0)
    found = {}
    for thing, own in by_thing.items():
        minors = range(max(own[0].line[1] - _BEFORE, 0), max(own[-1].line[1] + _AFTER, newest + 2))
        views = [_seen_from(thing, minor, own, editions, doubted) for minor in minors]
        if thing.kind != kinds.GATE:
            found[thing] = _joined(views, list(map(_RULES[thing.kind], views)))
            continue
        on, off = (
            _joined(views, [gates.phase(view, setting) for view in views])
            for setting in ("true", "false")
        )
        each = [one._replace(setting="true") for one in on if one not in off]
        each += [one._replace(setting=None if one in on else "false") for one in off]
        found[thing] = sorted(each, key=lambda one: one.line)
    return found


def _seen_from(
    thing: Thing,
    minor: int,
    own: list[Milestone],
    editions: Editions,
    doubted: Collection[Milestone],
) -> Sources:
    sources = Sources(thing, (1, minor), editions, [], [], [], [])
    for one in own:
        if one.line != sources.line and one in doubted:
            (sources.doubted if one.line < sources.line else sources.doubted_ahead).append(one)
        else:
            (sources.reached if one.line <= sources.line else sources.ahead).append(one)
    return sources


def _joined(views: list[Sources], phases: list[Phase]) -> list[Phase]:
    joined: list[Phase] = []
    for view, phase in zip(views, phases, strict=True):
        last = joined[-1] if joined else None
        if last and last.state == REMOVED and last.is_certain:
            # What is gone stays gone where the references end.
            stands = not set(last.grounds) & set(view.doubted)
            if stands and phase.state in (REMOVED, kinds.UNKNOWN_STATE):
                continue
        if not last or last._replace(line=phase.line) != phase:
            joined.append(phase._replace(line=view.line))
    return joined
