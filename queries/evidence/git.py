"""What a git history says about a change in a version."""

from collections.abc import Iterator, Sequence

from relgraph.graph.model.versions import Version
from relgraph.queries.evidence.findings import Finding, Merged, NotInHistory, NotMerged
from relgraph.queries.store.changes import Change
from relgraph.queries.store.entries import Entry, surest
from relgraph.queries.store.tags import Tags


class GitProvider:
    def __init__(self, tags: Tags) -> None:
        self._tags = tags

    def findings(self, changes: Sequence[Change], version: Version) -> Iterator[list[Finding]]:
        for change in changes:
            yield [self._finding(change, version)]

    def contained(self, change: Change, version: Version, partial: bool = False) -> list[Entry]:
        return [
            one
            for one in change.landings
            if one.release and one.partial == partial and self._tags.contains(version, one.release)
        ]

    def _finding(self, change: Change, version: Version) -> Finding:
        if version not in self._tags:
            return NotInHistory(f"git has no tag for {version}")
        if not change.landings:
            return NotInHistory(f"no commit in git names {change.label}")
        if contained := self.contained(change, version) or self.contained(
            change, version, partial=True
        ):
            return Merged(surest(contained))
        if self._tags.is_shallow:
            return NotInHistory("the clone is shallow, so it cannot show that a tag lacks a PR")
        # Its cherry-picks show that their own lines needed one, and say nothing of the others.
        lines = {one.release.line for one in change.landings if one.release}
        lacks_origin = change.origins and change.merged_prs.isdisjoint(change.origins)
        if lacks_origin and version.line not in lines:
            return NotInHistory(f"git has cherry-picks of {change.label}, but not that PR itself")
        whole = [one for one in change.landings if not one.partial]
        firsts = [v for v in change.first_releases if any(one.release == v for one in whole)]
        came = f"it came in {', '.join(map(str, firsts))}" if firsts else "no release has it yet"
        return NotMerged(
            change.merged_prs, f"its tag leads to neither it nor a cherry-pick of it; {came}"
        )
