"""Whether a version also contains a change's revert, and then what brings it back.

Notes and git each know of only some of these steps, so a story is put together from both.
"""

from collections.abc import Iterable, Iterator, Sequence

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.evidence.findings import Finding, Listed, Relanded, Reverted, Superseded
from relgraph.queries.evidence.git import GitProvider
from relgraph.queries.evidence.notes import NotesProvider, listed
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.entries import Entry, surest
from relgraph.queries.store.reverts import RevertLink, load_reverts
from relgraph.queries.store.session import Session

# Re-lands of re-lands are followed this far.
_LONGEST_STORY = 8


class RevertsProvider:
    def __init__(self, session: Session, notes: NotesProvider, git: GitProvider) -> None:
        self._session, self._notes, self._git = session, notes, git
        self._links: dict[Iri, list[RevertLink]] = session.cached("reverts", dict)
        self._successors: dict[Iri, Change] = session.cached("successors", dict)

    def findings(self, changes: Sequence[Change], version: Version) -> Iterator[list[Finding]]:
        self._load_reverts(changes)
        for change in changes:
            yield self._story(change, version, ()) if change.has_reverts else []

    def _load_reverts(self, changes: Iterable[Change]) -> None:
        wanted = {one.iri: one for one in changes if one.has_reverts and one.iri not in self._links}
        if wanted:
            links = load_reverts(self._session, wanted.values())
            found: dict[Iri, list[RevertLink]] = {node: [] for node in wanted}
            for link in links:
                found.get(link.target.iri, []).append(link)
            later = load_changes(
                self._session, (n for one in wanted.values() for n in one.superseded_by)
            )
            self._successors.update({one.iri: one for one in later})
            self._links.update(found)

    def _contained(self, change: Change, version: Version) -> list[Entry]:
        merged = self._git.contained(change, version)
        return merged or self._notes.contained(change.entries, change.main_line, version)

    def _revert_entries(self, link: RevertLink, version: Version) -> list[Entry]:
        """A part of a revert is reason enough to doubt."""
        if not link.by:
            return self._notes.contained(link.entries, None, version)
        contained = self._contained(link.by, version) or self._git.contained(
            link.by, version, partial=True
        )
        last = max((one.merged or "" for one in contained), default="")
        return [one for one in contained if (one.merged or "") == last]

    def _story(self, change: Change, version: Version, asking: tuple[Iri, ...]) -> list[Finding]:
        """`asking` are the changes whose stories wait for this one."""
        if not change.has_reverts or change.iri in asking or len(asking) > _LONGEST_STORY:
            return []
        self._load_reverts([change])
        contained, asking = self._contained(change, version), (*asking, change.iri)
        reverts, relands = [], []
        for link in self._links[change.iri]:
            if not link.is_revert:
                if link.by and (entry := self._standing(link.by, version, asking)):
                    relands.append(Relanded(entry, link))
            elif (
                contained
                and (undone := self._revert_entries(link, version))
                and _can_revert(undone, contained)
            ):
                reverts.append(Reverted(_numbered(surest(undone), link.by), link))
        # On a branch, the same change can be cherry-picked once more under a new number.
        earlier = {
            (one.pr, one.commit)
            for one in contained
            if any(_is_after(revert.entry, one) for revert in reverts)
        }
        relands += [
            Relanded(one, None)
            for one in contained
            if reverts and (one.pr, one.commit) not in earlier and one.role != "origin"
        ]
        relands = [
            one
            for one in relands
            if all(_is_after(one.entry, revert.entry) for revert in reverts)
            or _follows_all(one, reverts)
        ]
        successors = (self._successors[node] for node in change.superseded_by if contained)
        later = (self._standing(one, version, asking) for one in successors)
        return [
            *reverts,
            *relands,
            *(Superseded(one) for one in later if one and _is_after(one, surest(contained))),
        ]

    def _standing(self, change: Change, version: Version, asking: tuple[Iri, ...]) -> Entry | None:
        """Its entry, if the version has it and nothing speaks against it."""
        story = self._story(change, version, asking)
        if any(isinstance(one, Reverted) for one in story):
            return next((one.entry for one in story if isinstance(one, Relanded)), None)
        contained = self._contained(change, version)
        if contained and contained[0].commit:
            return _numbered(surest(contained), change)
        found = listed(change, contained, version) if contained else None
        return found.entry if isinstance(found, Listed) else None


def _numbered(entry: Entry, change: Change | None) -> Entry:
    """In a story, a copy that came with no PR goes by the PR that it is a copy of."""
    if entry.commit and not entry.pr and change and change.prs:
        return entry._replace(pr=change.prs[0])
    return entry


def _first(entries: list[Entry]) -> Version:
    return min(entry.release for entry in entries if entry.release)


def _can_revert(revert: list[Entry], contained: list[Entry]) -> bool:
    if revert[0].merged and contained[0].merged:
        return revert[0].merged >= min(one.merged or "" for one in contained)
    return _first(revert).final >= _first(contained).final


def _moment(entry: Entry) -> tuple[object, ...]:
    """When it came: a final repeats its pre-releases, so within one, PR numbers tell."""
    return entry.release.final if entry.release else (), entry.pr or 0


def _is_after(one: Entry, other: Entry) -> bool:
    if one.merged and other.merged and one.merged != other.merged:
        return one.merged > other.merged
    return _moment(one) > _moment(other)


def _follows_all(reland: Relanded, reverts: list[Reverted]) -> bool:
    """A re-land with an old PR number can share a final with the revert, and still follow it."""
    own = reland.link.by if reland.link else None
    return bool(own and own.releases) and all(
        own
        and one.link.by
        and one.link.by.releases
        and not (reland.entry.merged and one.entry.merged)
        and min(own.releases) > min(one.link.by.releases)
        and _moment(reland.entry)[0] == _moment(one.entry)[0]
        for one in reverts
    )
