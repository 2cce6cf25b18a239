"""What the release notes say about a change in a version."""

from collections.abc import Iterator, Sequence

from relgraph.graph.model.versions import Line, Version, line_start
from relgraph.queries.evidence.findings import Dropped, Finding, Listed, UnknownVersion, Unread
from relgraph.queries.store.changes import Change
from relgraph.queries.store.entries import Entry, surest
from relgraph.queries.store.timeline import Timeline


class NotesProvider:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline

    def findings(self, changes: Sequence[Change], version: Version) -> Iterator[list[Finding]]:
        unknown = self._timeline.why_unknown(version)
        for change in changes:
            contained = self.contained(change.entries, change.main_line, version)
            found = [listed(change, contained, version)] if contained else []
            if unknown:
                found.append(UnknownVersion(unknown))
            elif not contained and (reason := self._why_not_listed(change, version)):
                found.append(Unread(reason))
            yield found

    def contained(
        self, entries: list[Entry], main_line: Line | None, version: Version
    ) -> list[Entry]:
        contains = self._timeline.contains
        contained = [one for one in entries if one.release and contains(version, one.release)]
        # If the main branch lists it only later, no patch of an older line carried it forward.
        if contained and main_line and main_line > version.line:
            return [one for one in contained if one.release and one.release.line == version.line]
        return contained

    def _why_not_listed(self, change: Change, version: Version) -> str | None:
        """Why the lack of an entry may mean nothing."""
        if change.unlisted:
            return "it has no note"
        if not change.releases:
            return "the release that lists it is not known"
        timeline = self._timeline
        if late := next(
            (one for one in change.releases if timeline.is_misdated(version, one)), None
        ):
            return f"it is listed in {late}, which comes before it by number and after it by date"
        if version in timeline.blank:
            return timeline.unread[version]
        # If its own line lists it later on, nothing that is missing before that can matter.
        if any(release.line == version.line for release in change.releases):
            return None
        if missing := timeline.missing(version, change.only_in_older_lines(version)):
            return f"the graph lacks the notes of {', '.join(missing)}"
        since = change.only_in_older_lines(version) or line_start(version.line)
        unread = (one for one in timeline.unread if one > since and timeline.contains(version, one))
        if latest := max(unread, default=None):
            return timeline.unread[latest]
        if len(change.releases) < len(change.entries):
            return "one of its entries has no known release"
        return None


def listed(change: Change, contained: list[Entry], version: Version) -> Finding:
    omitting = [final for final in change.missing_from if version >= final]
    kept = [one for one in contained if one.release and one.release.final not in omitting]
    best = surest(kept or contained)
    return Listed(best) if kept or not best.release else Dropped(best, best.release.final)
