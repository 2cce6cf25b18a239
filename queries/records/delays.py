"""How long a fix took, from its merge to a pick, and from there to a release."""

from datetime import date

from relgraph.queries.records.changes import Change
from relgraph.queries.records.listings import Listing
from relgraph.queries.records.timeline import Timeline


def _days(start: str | None, end: str | None) -> int | None:
    if not (start and end):
        return None
    return (date.fromisoformat(end[:10]) - date.fromisoformat(start[:10])).days


def days_to_pick(change: Change, landing: Listing) -> int | None:
    """Negative for a pick that was merged before its origin."""
    origins = (one.merged or "" for one in change.landings if one.pr in change.origins)
    return _days(min(origins, default=None), landing.merged) if landing.role == "backport" else None


def days_to_release(timeline: Timeline, landing: Listing) -> int | None:
    return _days(landing.merged, timeline.date(landing.release))
