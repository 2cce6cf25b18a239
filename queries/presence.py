"""Whether a version has a change, with the listing that shows it."""

from typing import NamedTuple

from relgraph.graph.errors import RelgraphError
from relgraph.graph.versions import Version
from relgraph.queries.changes import Change, Listing, load_changes
from relgraph.queries.session import Session
from relgraph.queries.timeline import Timeline

# Below this, a link was inferred from similar wording and is worth a look by the reader.
SURE = 0.9


class Presence(NamedTuple):
    listing: Listing
    # Why the listing may not mean that the version has the change.
    doubt: str | None = None
    reverted: bool = False


def check_confidence(value: float) -> None:
    if not 0 <= value <= 1:
        raise RelgraphError(f"A confidence is between 0 and 1, not {value:g}.")


def held_listings(change: Change, version: Version, known: Timeline) -> list[Listing]:
    held = [one for one in change.listings if one.release and known.holds(version, one.release)]
    # If the main branch lists it only later, no patch of an older line carried it forward.
    if held and (main := change.main_line) and main > version.line:
        return [one for one in held if one.release and one.release.line == version.line]
    return held


def presence(
    session: Session, change: Change, version: Version, known: Timeline
) -> Presence | None:
    """None when no release that the version holds lists the change."""
    held = held_listings(change, version, known)
    if not held:
        return None
    omitting = set(change.names("missingFromFinal"))
    kept = [
        listing
        for listing in held
        if listing.release
        and not (str(listing.release.final) in omitting and version >= listing.release.final)
    ]
    best = min(
        kept or held,
        key=lambda one: (-one.confidence, bool(one.release and one.release.prerelease)),
    )
    if not kept and best.release:
        return Presence(
            best,
            f"listed in {best.release} but left out of {best.release.final}: it was either "
            "reverted, or only its note was dropped",
        )
    for revert in _reverts(session, change):
        undone = held_listings(revert, version, known)
        if undone and _first(undone).final >= _first(held).final:
            return Presence(
                best, f"listed in {best}, but a revert of it is listed in {undone[0]}", True
            )
    return Presence(best)


def _reverts(session: Session, change: Change) -> list[Change]:
    nodes = change.facts["revertedBy"]
    return (
        session.remembered(("reverts", change.iri), lambda: load_changes(session, nodes))
        if nodes
        else []
    )


def is_reverted(session: Session, change: Change, version: Version, known: Timeline) -> bool:
    found = presence(session, change, version, known) if change.facts["revertedBy"] else None
    return bool(found and found.reverted)


def _first(listings: list[Listing]) -> Version:
    return min(listing.release for listing in listings if listing.release)


def first_release_with(change: Change, version: Version, known: Timeline) -> Version | None:
    """The lowest release from `version` on that has the change; a final one, if any does."""
    later = (
        candidate
        for candidate in known.releases
        if candidate >= version and held_listings(change, candidate, known)
    )
    first = None
    for candidate in later:
        if known.is_published(candidate):
            return candidate
        first = first or candidate
    return first
