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


def check_confidence(value: float) -> None:
    if not 0 <= value <= 1:
        raise RelgraphError(f"A confidence is between 0 and 1, not {value:g}.")


def held_listings(change: Change, version: Version, known: Timeline) -> list[Listing]:
    return [one for one in change.listings if one.release and known.holds(version, one.release)]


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
    for revert in load_changes(session, change.facts["revertedBy"]):
        undone = held_listings(revert, version, known)
        if undone and _first(undone).final >= _first(held).final:
            return Presence(best, f"listed in {best}, but a revert of it is listed in {undone[0]}")
    return Presence(best)


def _first(listings: list[Listing]) -> Version:
    return min(listing.release for listing in listings if listing.release)


def first_release_with(change: Change, version: Version, known: Timeline) -> Version | None:
    """The lowest release from `version` on that has the change; a final one, if any does."""
    listed = change.releases
    later = (
        candidate
        for candidate in known.releases
        if candidate >= version and any(known.holds(candidate, release) for release in listed)
    )
    first = None
    for candidate in later:
        if known.is_published(candidate):
            return candidate
        first = first or candidate
    return first
