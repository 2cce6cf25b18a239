"""Whether a version also holds a change's revert, and then what brings it back.

Notes and git each know of only some of these steps, so a story is put together from both.
"""

from collections.abc import Iterable, Iterator, Sequence

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.findings import Finding, Listed, Relanded, Reverted, Superseded
from relgraph.queries.evidence.git import GitProvider
from relgraph.queries.evidence.notes import NotesProvider, listed
from relgraph.queries.records.changes import Change, load_changes
from relgraph.queries.records.listings import Listing, surest
from relgraph.queries.records.turns import Turn, load_turns

# Re-lands of re-lands are followed this far.
_LONGEST_STORY = 8


class ReversalsProvider:
    def __init__(self, session: Session, notes: NotesProvider, git: GitProvider) -> None:
        self._session, self._notes, self._git = session, notes, git
        self._turns: dict[Iri, list[Turn]] = session.remembered("turns", dict)
        self._successors: dict[Iri, Change] = session.remembered("successors", dict)

    def findings(self, changes: Sequence[Change], version: Version) -> Iterator[list[Finding]]:
        self._load_turns(changes)
        for change in changes:
            yield self._story(change, version, ()) if change.has_turns else []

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

    def _held(self, change: Change, version: Version) -> list[Listing]:
        merged = self._git.held(change, version)
        return merged or self._notes.held(change.listings, change.main_line, version)

    def _undoing(self, turn: Turn, version: Version) -> list[Listing]:
        """A part of a revert is reason enough to doubt."""
        if not turn.by:
            return self._notes.held(turn.listings, None, version)
        held = self._held(turn.by, version) or self._git.held(turn.by, version, partial=True)
        last = max((one.merged or "" for one in held), default="")
        return [one for one in held if (one.merged or "") == last]

    def _story(self, change: Change, version: Version, asking: tuple[Iri, ...]) -> list[Finding]:
        """`asking` are the changes whose stories wait for this one."""
        if not change.has_turns or change.iri in asking or len(asking) > _LONGEST_STORY:
            return []
        self._load_turns([change])
        held, asking = self._held(change, version), (*asking, change.iri)
        reverts, relands = [], []
        for turn in self._turns[change.iri]:
            if not turn.is_revert:
                if turn.by and (listing := self._standing(turn.by, version, asking)):
                    relands.append(Relanded(listing, turn))
            elif held and (undone := self._undoing(turn, version)) and _can_undo(undone, held):
                reverts.append(Reverted(_numbered(surest(undone), turn.by), turn))
        # On a branch, the same change can be picked once more under a new number.
        earlier = {
            (one.pr, one.commit)
            for one in held
            if any(_is_after(revert.listing, one) for revert in reverts)
        }
        relands += [
            Relanded(one, None)
            for one in held
            if reverts and (one.pr, one.commit) not in earlier and one.role != "origin"
        ]
        relands = [
            one
            for one in relands
            if all(_is_after(one.listing, revert.listing) for revert in reverts)
            or _undoes_all(one, reverts)
        ]
        successors = (self._successors[node] for node in change.superseded_by if held)
        later = (self._standing(one, version, asking) for one in successors)
        return [
            *reverts,
            *relands,
            *(Superseded(one) for one in later if one and _is_after(one, surest(held))),
        ]

    def _standing(
        self, change: Change, version: Version, asking: tuple[Iri, ...]
    ) -> Listing | None:
        """Its listing, if the version has it and nothing speaks against it."""
        story = self._story(change, version, asking)
        if any(isinstance(one, Reverted) for one in story):
            return next((one.listing for one in story if isinstance(one, Relanded)), None)
        held = self._held(change, version)
        if held and held[0].commit:
            return _numbered(surest(held), change)
        found = listed(change, held, version) if held else None
        return found.listing if isinstance(found, Listed) else None


def _numbered(listing: Listing, change: Change | None) -> Listing:
    """In a story, a copy that came with no PR goes by the PR that it is a copy of."""
    if listing.commit and not listing.pr and change and change.prs:
        return listing._replace(pr=change.prs[0])
    return listing


def _first(listings: list[Listing]) -> Version:
    return min(listing.release for listing in listings if listing.release)


def _can_undo(revert: list[Listing], held: list[Listing]) -> bool:
    if revert[0].merged and held[0].merged:
        return revert[0].merged >= min(one.merged or "" for one in held)
    return _first(revert).final >= _first(held).final


def _moment(listing: Listing) -> tuple[object, ...]:
    """When it came: a final repeats its pre-releases, so within one, PR numbers tell."""
    return listing.release.final if listing.release else (), listing.pr or 0


def _is_after(one: Listing, other: Listing) -> bool:
    if one.merged and other.merged and one.merged != other.merged:
        return one.merged > other.merged
    return _moment(one) > _moment(other)


def _undoes_all(reland: Relanded, reverts: list[Reverted]) -> bool:
    """A re-land with an old PR number can share a final with the revert, and still follow it."""
    own = reland.turn.by if reland.turn else None
    return bool(own and own.releases) and all(
        own
        and one.turn.by
        and one.turn.by.releases
        and not (reland.listing.merged and one.listing.merged)
        and min(own.releases) > min(one.turn.by.releases)
        and _moment(reland.listing)[0] == _moment(one.listing)[0]
        for one in reverts
    )
