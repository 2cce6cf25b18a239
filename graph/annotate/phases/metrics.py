"""An alpha metric can vanish with no note, and its reference can overlook one that is there."""

from relgraph.graph.annotate.phases.sources import NOT_COVERED, WORKING, Sources, certain, uncertain
from relgraph.graph.model.lifecycles import (
    ABSENT,
    DEPRECATED,
    HIDDEN,
    INTRODUCED,
    METRIC_PAGE,
    NOTES,
    REMOVED,
    RENAMED,
    Phase,
)
from relgraph.graph.model.versions import line_name


def phase(sources: Sources) -> Phase:
    found = _phase(sources)
    return (
        found
        if found.state in (WORKING.state, ABSENT)
        else found._replace(replacement=sources.replacement)
    )


def _phase(sources: Sources) -> Phase:
    removal, renaming, deprecation = map(sources.last, (REMOVED, RENAMED, DEPRECATED))
    gone = "Removed: a query of it finds nothing"
    if not sources.has_edition(METRIC_PAGE):
        if removal and not (sources.is_listed(METRIC_PAGE) and removal.line < sources.line):
            return certain(REMOVED, gone, removal)
        if hidden := sources.last(HIDDEN):
            return certain(HIDDEN, "Hidden: a query of it finds nothing", hidden)
        if renaming:
            return uncertain(REMOVED, "A note renames it, and no reference confirms that", renaming)
        return _deprecated(sources) if deprecation else NOT_COVERED
    if sources.is_listed(METRIC_PAGE):
        if (ending := removal or renaming) and ending.line == sources.line:
            return uncertain(REMOVED, "The sources disagree: the reference still lists it", ending)
        return _deprecated(sources) if deprecation else WORKING
    dropped = sources.in_reference(METRIC_PAGE)
    if removal or renaming or (dropped and deprecation and sources.is_exact(METRIC_PAGE)):
        return certain(
            REMOVED, gone, removal or renaming, dropped, None if removal else deprecation
        )
    if dropped or deprecation:
        words = "Not in the reference, though no note removes it"
        return uncertain(REMOVED, words, dropped, deprecation)
    if coming := sources.next(INTRODUCED):
        return uncertain(ABSENT, f"Not in the reference before {line_name(coming.line)}", coming)
    return NOT_COVERED


def _deprecated(sources: Sources) -> Phase:
    shown, told = (sources.last(DEPRECATED, source=one) for one in (METRIC_PAGE, NOTES))
    if (first := shown or told) and first.line < sources.line:
        words = "Deprecated, so it can be hidden from the next line on: a query then finds nothing"
        return uncertain(HIDDEN, words, shown, told)._replace(since=(1, first.line[1] + 1))
    words = "Deprecated. A deprecated metric is hidden in a later version, and then removed"
    return certain(DEPRECATED, words, shown, told)
