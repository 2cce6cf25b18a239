"""Finds the lowest version that still has all that another has."""

from relgraph.graph.rdf.vocabulary import Iri, project_of
from relgraph.graph.text import says_nothing
from relgraph.graph.versions import Version, line_name
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.records.changes import load_changes
from relgraph.queries.records.dependencies import bumps_of
from relgraph.queries.records.matching import matching
from relgraph.queries.records.timeline import Timeline

DIFFERING = Query[tuple[Iri, str]](__file__, "upgrade")
_REVERTED = Query[tuple[Iri]](__file__, "reverted")


def reverted(session: Session, timeline: Timeline, filters: str) -> list[Iri]:
    """The project's changes that any release reverts."""
    found = matching(session, filters, _REVERTED)
    return [change for change in found if project_of(change) == timeline.project]


def lossless_target(
    session: Session, timeline: Timeline, start: Version, end: Version, filters: str
) -> str:
    bumps = bumps_of(session, timeline)
    # A later line can lose a fix that this target still has, so all the patches count again.
    patches = [v for v in timeline.lines[start.line] if v <= start and not v.on_main]
    found = session.run(DIFFERING, filters, release=timeline.iris(patches))
    changes = load_changes(
        session, [*(row[0] for row in found), *reverted(session, timeline, filters)]
    )
    evidence = Evidence(session, timeline)
    at_risk = [
        change
        for change, verdict in evidence.decide(changes, start).items()
        if verdict.stands and not says_nothing(change.text)
    ]
    options = [
        version
        for version in timeline.releases
        if version == end or (version > end and timeline.is_published(version))
    ]
    losses = {
        option: sum(
            not verdict.stands and not bumps.supersedes(option, change)
            for change, verdict in evidence.decide(at_risk, option).items()
        )
        for option in options
    }
    best = min(losses, key=lambda option: losses[option])
    in_line = min((v for v in losses if v.line == end.line), key=lambda option: losses[option])
    fewest = (
        f"In {line_name(end.line)}, the lowest target that loses least is {in_line}, which still "
        f"loses {losses[in_line]}."
    )
    if losses[best]:
        return f"No release in the graph lists all that {start} has. {fewest}"
    return f"The lowest target that loses nothing: {best}." + (
        f" {fewest}" if best != in_line else ""
    )
