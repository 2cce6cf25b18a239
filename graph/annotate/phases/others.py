"""The rules for fields, plugins, volume plugins, cloud providers, labels, taints and values."""

from relgraph.graph.annotate.phases.sources import NOT_COVERED, WORKING, Sources, certain, uncertain
from relgraph.graph.lexicon.in_tree import VOLUMES
from relgraph.graph.model.lifecycles import (
    ABSENT,
    DEPRECATED,
    DISABLED,
    DROPPED,
    FLAG_PAGE,
    INTRODUCED,
    LABEL,
    MIGRATED,
    OPENAPI,
    REMOVED,
    RENAMED,
    Phase,
)
from relgraph.graph.model.versions import line_name


def by_notes(sources: Sources) -> Phase:
    if removal := sources.removal:
        is_label = sources.thing.kind == LABEL
        words = "Nodes no longer get this label, so it selects none" if is_label else "Removed"
        return certain(REMOVED, words, removal)._replace(replacement=sources.replacement)
    if off := sources.last(DISABLED):
        return certain(DISABLED, "Switched off by default", off)
    deprecation = sources.last(DEPRECATED)
    return certain(DEPRECATED, "Deprecated", deprecation) if deprecation else WORKING


def of_field(sources: Sources) -> Phase:
    """OpenAPI speaks for the fields of objects. Of any other key, a note can only hint."""
    if dropped := sources.last(DROPPED):
        return certain(REMOVED, "Removed: the server ignores it, or refuses the object", dropped)
    if removal := sources.last(REMOVED):
        # An annotation's name is unique, and a key's is not.
        if "/" in sources.thing.name and sources.removal and not removal.remark:
            return certain(REMOVED, "Removed: it has no effect", removal)
        return uncertain(REMOVED, "A note removes something of this name", removal)
    if not (said := sources.last(DEPRECATED)):
        return WORKING
    # The first file only shows that it was deprecated by then.
    is_dated = [said.line] != sources.lines(OPENAPI)[:1]
    return certain(DEPRECATED, "Deprecated", said)._replace(since=said.line if is_dated else None)


def of_plugin(sources: Sources) -> Phase:
    """The API server's page lists every admission plugin that it knows."""
    if not sources.is_exact(FLAG_PAGE):
        found = by_notes(sources)
        return NOT_COVERED if found == WORKING else found
    if sources.is_listed(FLAG_PAGE):
        deprecation = sources.last(DEPRECATED)
        return certain(DEPRECATED, "Deprecated", deprecation) if deprecation else WORKING
    removal, dropped = sources.last(REMOVED), sources.in_reference(FLAG_PAGE)
    if removal or dropped:
        return certain(REMOVED, "Removed: naming it stops the API server", removal, dropped)
    if coming := sources.next(INTRODUCED):
        return certain(ABSENT, f"It comes only in {line_name(coming.line)}", coming)
    return NOT_COVERED


def of_volume(sources: Sources) -> Phase:
    driver = VOLUMES[sources.thing.name].driver
    if not driver or not (moved := sources.last(MIGRATED) or sources.last(REMOVED)):
        return by_notes(sources)
    words = f"Its volumes work only if the CSI driver {driver} is installed"
    return uncertain(MIGRATED, words, moved, sources.last(REMOVED))._replace(replacement=driver)


def of_taint(sources: Sources) -> Phase:
    """A toleration that matches nothing does no harm. The taint that takes its place does."""
    if not (change := sources.last(RENAMED) or sources.last(REMOVED)) or not sources.replacement:
        return (
            certain(DEPRECATED, "Nodes no longer get it", change) if change else by_notes(sources)
        )
    words = (
        "Nodes get another taint in its place, which keeps off a Pod that tolerates only this one"
    )
    return uncertain(RENAMED, words, change)._replace(replacement=sources.replacement)
