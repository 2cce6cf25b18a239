"""How long a fix took, from its merge to a cherry-pick, and from there to a release."""

from datetime import date

from relgraph.queries.store.changes import Change
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.timeline import Timeline


def days_between(start: str | None, end: str | None) -> int | None:
    if not (start and end):
        return None
    return (date.fromisoformat(end[:10]) - date.fromisoformat(start[:10])).days


def days_to_pick(change: Change, landing: Entry) -> int | None:
    """Negative for a cherry-pick that was merged before its origin."""
    origins = (one.merged or "" for one in change.landings if one.pr in change.origins)
    return (
        days_between(min(origins, default=None), landing.merged)
        if landing.role == "backport"
        else None
    )


def days_to_release(timeline: Timeline, landing: Entry) -> int | None:
    return days_between(landing.merged, timeline.date(landing.release))
