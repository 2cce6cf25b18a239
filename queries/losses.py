"""Finds the lowest version that still has all that another has."""

from relgraph.graph.text import says_nothing
from relgraph.graph.versions import Version, line_name
from relgraph.graph.vocabulary import Iri, project_of
from relgraph.queries.changes import Change, load_changes, matching
from relgraph.queries.dependencies import bumps_of
from relgraph.queries.presence import held_listings, is_reverted
from relgraph.queries.session import Session
from relgraph.queries.timeline import Timeline


def reverted(session: Session, known: Timeline, filters: str) -> list[Iri]:
    """The project's changes that any release reverts."""
    found = matching(session, filters, "lookups/reverted")
    return [change for change in found if project_of(change) == known.project]


def _has(session: Session, change: Change, version: Version, known: Timeline) -> bool:
    listed = held_listings(change, version, known)
    return bool(listed) and not is_reverted(session, change, version, known)


def lossless_target(
    session: Session, known: Timeline, start: Version, end: Version, filters: str
) -> str:
    bumps = bumps_of(session, known)
    # A later line can lose a fix that this target still has, so all the patches count again.
    patches = [v for v in known.lines[start.line] if v <= start and not v.on_main]
    found = session.run("upgrade", filters, release=known.iris(patches))
    at_risk = [
        change
        for change in load_changes(
            session, [*(row[0] for row in found), *reverted(session, known, filters)]
        )
        if not says_nothing(change.text) and _has(session, change, start, known)
    ]
    options = [
        version
        for version in known.releases
        if version == end or (version > end and known.is_published(version))
    ]
    losses = {
        option: sum(
            not _has(session, change, option, known) and not bumps.supersedes(option, change)
            for change in at_risk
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
