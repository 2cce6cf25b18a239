"""A flag's page omits some that still work, so it takes a note to say that one is gone."""

from relgraph.graph.annotate.phases.sources import NOT_COVERED, WORKING, Sources, certain, uncertain
from relgraph.graph.model.lifecycles import (
    ABSENT,
    DEPRECATED,
    DROPPED,
    FLAG_PAGE,
    INTRODUCED,
    NOTES,
    REMOVED,
    RENAMED,
    UNDEPRECATED,
    Milestone,
    Phase,
)
from relgraph.graph.model.versions import line_name

# A deprecated flag is kept for about a year, and can then go with no note.
_LINES_KEPT = 3


def phase(sources: Sources) -> Phase:
    removal, listed = sources.last(REMOVED), sources.in_reference(FLAG_PAGE)
    dropped = None if sources.is_listed(FLAG_PAGE) else listed
    if removal and (dropped or sources.removal) and not _is_contradicted(sources, removal):
        found = certain(REMOVED, f"Removed from {sources.thing.component}", removal, dropped)
        return found._replace(replacement=sources.replacement)
    if not sources.has_edition(FLAG_PAGE):
        return NOT_COVERED
    if sources.is_listed(FLAG_PAGE):
        return _listed(sources)
    if doubted := sources.doubted_removal:
        words = "A note removes it, but that was reverted, or left out of the final release's notes"
        return uncertain(REMOVED, words, doubted, dropped)
    if dropped or sources.reached:
        return _unlisted(sources, dropped)
    if coming := sources.next(INTRODUCED):
        return uncertain(ABSENT, f"Not in the reference before {line_name(coming.line)}", coming)
    return _unlisted(sources, None)


def _unlisted(sources: Sources, dropped: Milestone | None) -> Phase:
    """A page hides a flag once it is deprecated, but the kubelet's goes on listing it."""
    shown, told = (sources.last(DEPRECATED, source=one) for one in (FLAG_PAGE, NOTES))
    is_there_later = sources.next(REMOVED, INTRODUCED) or sources.doubted_ahead
    if (
        told
        and not shown
        and sources.thing.component != "kubelet"
        and not sources.last(REMOVED, RENAMED)
        and (sources.line[1] - told.line[1] <= _LINES_KEPT or is_there_later)
    ):
        return uncertain(DEPRECATED, "Deprecated and hidden, and no note removes it", told, dropped)
    words = "Not in the reference: it is removed, or hidden and still works"
    known = sources.last(REMOVED, RENAMED, DEPRECATED) or sources.nearest
    return uncertain(REMOVED, words, dropped, known)._replace(
        since=dropped.line if dropped else None
    )


def _is_contradicted(sources: Sources, removal: Milestone) -> bool:
    """A generated page that lists it after the note shows that the note meant something else."""
    listed = sources.in_reference(FLAG_PAGE)
    exact = [one for one in sources.lines(FLAG_PAGE) if sources.is_exact(FLAG_PAGE, one)]
    if not listed:
        return False
    if listed.event == DROPPED:
        return any(removal.line < one < listed.line for one in exact)
    until = sources.next(DROPPED)
    still = (one for one in exact if removal.line <= one and not (until and until.line <= one))
    return listed.line > removal.line or any(still)


def _listed(sources: Sources) -> Phase:
    ending = sources.last(REMOVED, RENAMED)
    if ending and ending.line == sources.line:
        return uncertain(REMOVED, "The sources disagree: the reference still lists it", ending)
    shown, told = (sources.last(DEPRECATED, source=one) for one in (FLAG_PAGE, NOTES))
    if shown and sources.last(DEPRECATED, UNDEPRECATED, source=FLAG_PAGE) != shown:
        shown = None
    # The reference overrules an old note, which may have been about a part of the flag.
    if not (shown or (told and told.line == sources.line)):
        return WORKING
    # The first edition only shows that it was deprecated by then.
    first = sources.lines(FLAG_PAGE)[0]
    dated = [one.line for one in (shown, told) if one and (one is told or one.line != first)]
    return certain(DEPRECATED, "Deprecated", shown, told)._replace(since=min(dated, default=None))
