"""OpenAPI says what a line can serve, and the guide what went before the first of those files."""

from relgraph.graph.annotate.phases.sources import NOT_COVERED, WORKING, Sources, certain, uncertain
from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import (
    ABSENT,
    DEPRECATED,
    DROPPED,
    GUIDE,
    INTRODUCED,
    NOTES,
    OPENAPI,
    REMOVED,
    Phase,
)
from relgraph.graph.model.versions import line_name


def phase(sources: Sources) -> Phase:
    if not ApiName.of(sources.thing.name).kind:
        return _of_version(sources)
    stated, told = (sources.last(REMOVED, source=one) for one in (GUIDE, NOTES))
    listed, has_openapi = sources.in_reference(OPENAPI), sources.has_edition(OPENAPI)
    if has_openapi and sources.is_listed(OPENAPI):
        if stated:
            return uncertain(REMOVED, "The sources disagree: OpenAPI still has it", stated)
        return _served(sources)
    dropped = listed if listed and listed.event == DROPPED else None
    is_served_later = sources.next(REMOVED, source=GUIDE) or sources.next(DROPPED)
    if stated or dropped or (told and not is_served_later):
        return certain(REMOVED, "No longer served", stated or dropped, told)
    if not sources.editions.cover_apis(sources.line):
        return NOT_COVERED
    coming = sources.next(INTRODUCED, source=OPENAPI if has_openapi else None)
    if coming and not sources.last(INTRODUCED):
        conclude = certain if has_openapi and coming.line[1] > sources.line[1] + 1 else uncertain
        return conclude(ABSENT, f"No source has it before {line_name(coming.line)}", coming)
    return NOT_COVERED if has_openapi else _served(sources)


def _served(sources: Sources) -> Phase:
    said, told = (sources.last(DEPRECATED, source=one) for one in (OPENAPI, NOTES))
    return certain(DEPRECATED, "Deprecated", said, told) if said or told else WORKING


def _of_version(sources: Sources) -> Phase:
    """Only the notes speak of a whole version, such as that of a configuration file."""
    if removal := sources.removal:
        return certain(REMOVED, "This version is removed", removal)
    deprecation = sources.last(DEPRECATED)
    return certain(DEPRECATED, "Deprecated", deprecation) if deprecation else NOT_COVERED
