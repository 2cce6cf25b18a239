"""What a verdict needed and the graph lacks, and what to say of a name that no source knows."""

from relgraph.graph.lexicon.binaries import METRIC_PREFIXES, UNSERVED
from relgraph.graph.lexicon.in_tree import SCHEDULER_PLUGINS
from relgraph.graph.model import lifecycles as kinds
from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import FLAG, FLAG_PAGE, GATE, METRIC, PLUGIN, Thing
from relgraph.graph.model.versions import line_name
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import DEPRECATED_USE, Ruling
from relgraph.queries.store.lifecycles import FIRST_FORMAT_WITH_PHASES, known_interfaces
from relgraph.queries.store.milestones import names_of_type

_ALWAYS_THERE = ("AllAlpha", "AllBeta")
_CLASSES = {FLAG: "ComponentFlag", GATE: "FeatureGate", METRIC: "Metric"}


def _reference(context: UpgradeContext, thing: Thing) -> tuple[str, bool] | None:
    """The reference that lists all things of this kind, and whether the target has it."""
    lines, target = context.editions.lines, context.end.line
    if thing.kind == FLAG or (thing.kind == PLUGIN and thing.component == "kube-apiserver"):
        listed = lines(FLAG_PAGE, thing.kind, thing.component)
        return f"the {FLAG_PAGE} of {thing.component}", target in listed
    if thing.kind == GATE and not thing.component:
        reach = [*lines(kinds.GATE_PAGE, GATE), *lines(kinds.GATE_LIST, GATE)]
        return f"the {kinds.GATE_PAGE}s", any(line >= target for line in reach)
    is_own = thing.name.startswith(METRIC_PREFIXES) or bool(context.lifecycle(thing).steps)
    if thing.kind == METRIC and is_own:
        return f"the {kinds.METRIC_PAGE}", target in lines(kinds.METRIC_PAGE, METRIC)
    return None


def lacks_reference(context: UpgradeContext, thing: Thing) -> bool:
    reference = _reference(context, thing)
    return bool(reference and not reference[1])


def _is_served(thing: Thing) -> bool:
    return thing.kind == kinds.API and not {thing.name, ApiName.of(thing.name).group} & UNSERVED


def notes_cover(context: UpgradeContext, thing: Thing) -> bool:
    """Whether only a note would tell of its end, and the graph has the notes."""
    is_by_notes = (
        thing.kind in (kinds.API, *kinds.INTERFACES)
        and not _is_served(thing)
        and not _reference(context, thing)
    )
    return is_by_notes and not context.hops_without_notes


def note_lacking(context: UpgradeContext, thing: Thing, found: Ruling) -> None:
    if _is_served(thing):
        return
    if thing.kind in kinds.INTERFACES and context.session.format < FIRST_FORMAT_WITH_PHASES:
        context.lacking.add("what this release reads of plugins, providers and labels")
    elif reference := _reference(context, thing):
        is_open = thing.kind == GATE and found == verdicts.UNCHECKED
        context.lacking.update([reference[0]] * (is_open or not reference[1]))
    elif missing := context.hops_without_notes:
        # Only a note would tell of its end.
        is_on_its_way_out = found.verdict == DEPRECATED_USE and thing.kind in (
            kinds.API,
            PLUGIN,
            kinds.VOLUME,
        )
        is_unannounced = (
            thing.kind in (kinds.PROVIDER, kinds.VOLUME) and found == verdicts.UNCHECKED
        )
        if is_on_its_way_out or is_unannounced or thing.kind == GATE:
            context.lacking.add(f"the notes of {', '.join(map(line_name, missing))}")


def without_lifecycle(context: UpgradeContext, thing: Thing) -> Ruling:
    if thing.name in _ALWAYS_THERE or thing.kind == kinds.FIELD:
        return verdicts.WORKS
    if thing.kind == PLUGIN and thing.component == "kube-scheduler":
        found = verdicts.unknown(
            thing.name, "this plugin, which a custom build may have", SCHEDULER_PLUGINS
        )
        return verdicts.WORKS if thing.name in SCHEDULER_PLUGINS else found
    reference = _reference(context, thing)
    if not (reference and reference[1]):
        return verdicts.UNCHECKED
    if thing.kind == PLUGIN:
        known = {one.name for one in known_interfaces(context.session) if one.kind == PLUGIN}
    else:
        known = names_of_type(context.session, _CLASSES[thing.kind])
    what = f"this {thing.kind}" + f" of {thing.component}" * bool(thing.component)
    found = verdicts.unknown(thing.name, what, () if thing.name in known else known)
    # An exporter's metric can have such a name, and a binary refuses any other that it lacks.
    return found._replace(may_break=thing.kind != METRIC)
