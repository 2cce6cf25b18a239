"""Whether the graph has all the releases of a period."""

from datetime import date, timedelta
from itertools import pairwise
from statistics import median

from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.support.text import joined
from relgraph.queries.store.counts import latest_published
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline

# With too few lines to measure, and the least that is assumed.
_USUAL_DAYS_BETWEEN_LINES = 120
_QUIET = timedelta(60)
_MOST_NAMED = 4


def lack_in_days(session: Session, timeline: Timeline, first: date, last: date) -> str | None:
    """A line that the graph lacks has no date, so the usual time between lines stands in."""
    opened = {
        line: date.fromisoformat(day)
        for line, own in timeline.lines.items()
        if (day := min(filter(None, map(timeline.date, own)), default=None))
    }
    if not opened or not timeline.newest_date:
        return None
    gaps = [(b - a).days for a, b in pairwise(opened.values())]
    usual = timedelta(max(median(gaps) if gaps else 0, _USUAL_DAYS_BETWEEN_LINES))
    lacking = [
        line
        for before, after in pairwise(opened)
        if opened[before] < last and first < opened[after]
        for line in _lines_between(before, after)
        if line not in timeline.lines
    ]
    oldest, newest = min(opened), max(timeline.lines)
    latest = latest_published(session, timeline.project)
    if latest and max(opened.values()) + usual <= last:
        lacking += _lines_between(newest, (latest.major, latest.minor + 1))
    reasons = [f"the graph lacks {_named(lacking)}"] if lacking else []
    if date.fromisoformat(timeline.newest_date) < last - _QUIET or last > date.today():
        reasons.append(f"the graph's newest release is of {timeline.newest_date}")
    if first + usual < opened[oldest] and oldest[1] > (oldest[0] == 0):
        reasons.append(f"the graph starts with {line_name(oldest)}, on {opened[oldest]}")
    return ", and ".join(reasons) or None


def lack_in_lines(timeline: Timeline, first: Line, last: Line) -> str | None:
    asked = [first, *_lines_between(first, last), last]
    lacking = [
        line
        for line in dict.fromkeys(asked)
        if not any(one >= Version(*line) for one in timeline.lines.get(line, ()))
    ]
    return f"the graph lacks {_named(lacking)}" if lacking else None


def _lines_between(before: Line, after: Line) -> list[Line]:
    """Across a major version there is no telling which there were."""
    minors = range(before[1] + 1, min(after[1], before[1] + 1000)) if before[0] == after[0] else ()
    return [(before[0], minor) for minor in minors]


def _named(lines: list[Line]) -> str:
    names = [*map(line_name, lines)]
    return joined(names) if len(names) <= _MOST_NAMED else f"lines from {names[0]} to {names[-1]}"
