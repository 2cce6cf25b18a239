"""What the release notes say about a change in a version."""

from collections.abc import Iterator, Sequence
from functools import cache

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.findings import Blind, Dropped, Finding, Listed, Reverted
from relgraph.queries.records.changes import Change, Listing, load_changes
from relgraph.queries.records.timeline import Timeline


class NotesProvider:
    def __init__(self, session: Session, timeline: Timeline) -> None:
        self._session, self._timeline = session, timeline
        self._missing = cache(timeline.missing)

    def findings(self, changes: Sequence[Change], version: Version) -> Iterator[list[Finding]]:
        reverts = self._reverts(changes)
        unknown = self._timeline.why_unknown(version)
        for change in changes:
            held = self._held(change, version)
            found = self._of_listed(change, held, version, reverts) if held else []
            if reason := unknown or (not held and self._why_not_listed(change, version)):
                found.append(Blind(reason))
            yield found

    def _reverts(self, changes: Sequence[Change]) -> dict[Iri, Change]:
        loaded: dict[Iri, Change] = self._session.remembered("reverts", dict)
        if wanted := {node for one in changes for node in one.reverted_by if node not in loaded}:
            loaded.update({one.iri: one for one in load_changes(self._session, wanted)})
        return loaded

    def _held(self, change: Change, version: Version) -> list[Listing]:
        holds = self._timeline.holds
        held = [one for one in change.listings if one.release and holds(version, one.release)]
        # If the main branch lists it only later, no patch of an older line carried it forward.
        if held and (main := change.main_line) and main > version.line:
            return [one for one in held if one.release and one.release.line == version.line]
        return held

    def _of_listed(
        self, change: Change, held: list[Listing], version: Version, reverts: dict[Iri, Change]
    ) -> list[Finding]:
        omitting = [final for final in change.missing_from if version >= final]
        kept = [one for one in held if one.release and one.release.final not in omitting]
        best = min(
            kept or held,
            key=lambda one: (-one.confidence, bool(one.release and one.release.prerelease)),
        )
        if not kept and best.release:
            return [Dropped(best, best.release.final)]
        found: list[Finding] = [Listed(best)]
        for revert in sorted((reverts[node] for node in change.reverted_by), key=lambda c: c.order):
            undone = self._held(revert, version)
            if undone and _first(undone).final >= _first(held).final:
                found.append(Reverted(undone[0]))
        return found

    def _why_not_listed(self, change: Change, version: Version) -> str | None:
        """Why the lack of a listing may mean nothing."""
        if not change.releases:
            return "the release that lists it is not known"
        # If its own line lists it later on, nothing that is missing before that can matter.
        if any(release.line == version.line for release in change.releases):
            return None
        if missing := self._missing(version, change.left_behind(version)):
            return f"the graph lacks the notes of {', '.join(missing)}"
        if len(change.releases) < len(change.listings):
            return "one of its listings has no known release"
        return None


def _first(listings: list[Listing]) -> Version:
    return min(listing.release for listing in listings if listing.release)
