"""What the release notes say about a change in a version."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.versions import Line, Version, line_start
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.findings import (
    Blind,
    Dropped,
    Finding,
    Listed,
    Relanded,
    Reverted,
    Superseded,
)
from relgraph.queries.records.changes import Change, Listing, load_changes
from relgraph.queries.records.timeline import Timeline
from relgraph.queries.records.turns import Turn, load_turns

# Re-lands of re-lands are followed this far.
_LONGEST_STORY = 8


class NotesProvider:
    def __init__(self, session: Session, timeline: Timeline) -> None:
        self._session, self._timeline = session, timeline
        self._missing = cache(timeline.missing)
        self._turns: dict[Iri, list[Turn]] = session.remembered("turns", dict)
        self._successors: dict[Iri, Change] = session.remembered("successors", dict)

    def findings(self, changes: Sequence[Change], version: Version) -> Iterator[list[Finding]]:
        self._load_turns(changes)
        unknown = self._timeline.why_unknown(version)
        for change in changes:
            found = self._story(change, version, ())
            if reason := unknown or (not found and self._why_not_listed(change, version)):
                found.append(Blind(reason))
            yield found

    def _load_turns(self, changes: Iterable[Change]) -> None:
        wanted = {one.iri: one for one in changes if one.has_turns and one.iri not in self._turns}
        if wanted:
            turns = load_turns(self._session, wanted.values())
            found: dict[Iri, list[Turn]] = {node: [] for node in wanted}
            for turn in turns:
                found.get(turn.target.iri, []).append(turn)
            later = load_changes(
                self._session, (n for one in wanted.values() for n in one.superseded_by)
            )
            self._successors.update({one.iri: one for one in later})
            self._turns.update(found)

    def _held(
        self, listings: list[Listing], main_line: Line | None, version: Version
    ) -> list[Listing]:
        holds = self._timeline.holds
        held = [one for one in listings if one.release and holds(version, one.release)]
        # If the main branch lists it only later, no patch of an older line carried it forward.
        if held and main_line and main_line > version.line:
            return [one for one in held if one.release and one.release.line == version.line]
        return held

    def _story(self, change: Change, version: Version, asking: tuple[Iri, ...]) -> list[Finding]:
        """`asking` are the changes whose stories wait for this one."""
        held = self._held(change.listings, change.main_line, version)
        found = [_listed(change, held, version)] if held else []
        if not change.has_turns or change.iri in asking or len(asking) > _LONGEST_STORY:
            return found
        self._load_turns([change])
        asking = (*asking, change.iri)
        reverts, relands = [], []
        for turn in self._turns[change.iri]:
            if (
                not turn.is_revert
                and turn.by
                and (listing := self._standing(turn.by, version, asking))
            ):
                relands.append(Relanded(listing, turn))
            elif turn.is_revert and held:
                undone = self._held(turn.listings, turn.by.main_line if turn.by else None, version)
                if undone and _first(undone).final >= _first(held).final:
                    reverts.append(Reverted(_best(undone), turn))
        last = max((_moment(one.listing) for one in reverts), default=())
        # On a branch, the same change can be picked once more under a new number.
        earlier = {one.pr for one in held if _moment(one) < last}
        relands += [
            Relanded(one, None)
            for one in held
            if reverts and one.pr not in earlier and one.role != "origin"
        ]
        relands = [
            one for one in relands if _moment(one.listing) > last or _undoes_all(one, reverts)
        ]
        successors = (self._successors[node] for node in change.superseded_by if held)
        later = (self._standing(one, version, asking) for one in successors)
        return [
            *found,
            *reverts,
            *relands,
            *(Superseded(one) for one in later if one and _moment(one) > _moment(_best(held))),
        ]

    def _standing(
        self, change: Change, version: Version, asking: tuple[Iri, ...]
    ) -> Listing | None:
        """Its listing, if the version has it and nothing speaks against it."""
        story = self._story(change, version, asking)
        undone = any(isinstance(one, Reverted) for one in story)
        relanded = next((one.listing for one in story if isinstance(one, Relanded)), None)
        listed = next((one.listing for one in story if isinstance(one, Listed)), None)
        return relanded if undone else listed

    def _why_not_listed(self, change: Change, version: Version) -> str | None:
        """Why the lack of a listing may mean nothing."""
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
        if missing := self._missing(version, change.left_behind(version)):
            return f"the graph lacks the notes of {', '.join(missing)}"
        since = change.left_behind(version) or line_start(version.line)
        unread = (one for one in timeline.unread if one > since and timeline.holds(version, one))
        if latest := max(unread, default=None):
            return timeline.unread[latest]
        if len(change.releases) < len(change.listings):
            return "one of its listings has no known release"
        return None


def _first(listings: list[Listing]) -> Version:
    return min(listing.release for listing in listings if listing.release)


def _best(listings: list[Listing]) -> Listing:
    return min(
        listings, key=lambda one: (-one.confidence, bool(one.release and one.release.prerelease))
    )


def _listed(change: Change, held: list[Listing], version: Version) -> Finding:
    omitting = [final for final in change.missing_from if version >= final]
    kept = [one for one in held if one.release and one.release.final not in omitting]
    best = _best(kept or held)
    return Listed(best) if kept or not best.release else Dropped(best, best.release.final)


def _moment(listing: Listing) -> tuple[object, ...]:
    """When it came: a final repeats its pre-releases, so within one, PR numbers tell."""
    return listing.release.final if listing.release else (), listing.pr or 0


def _undoes_all(reland: Relanded, reverts: list[Reverted]) -> bool:
    """A re-land with an old PR number can share a final with the revert, and still follow it."""
    own = reland.turn.by if reland.turn else None
    return bool(own) and all(
        one.turn.by
        and own
        and _first(own.listings) > _first(one.turn.listings)
        and _moment(reland.listing)[0] == _moment(one.listing)[0]
        for one in reverts
    )
