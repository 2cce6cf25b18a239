"""The one definition of "this version contains this change"."""

import heapq
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import chain, groupby, islice
from typing import NamedTuple, TypeVar, cast

from relgraph.graph.model.versions import Version
from relgraph.queries.evidence.findings import (
    Dropped,
    Finding,
    Listed,
    Merged,
    NotInHistory,
    NotMerged,
    Provider,
    Relanded,
    Reverted,
    Superseded,
    UnknownVersion,
    Unread,
)
from relgraph.queries.evidence.git import GitProvider
from relgraph.queries.evidence.notes import NotesProvider
from relgraph.queries.evidence.reverts import RevertsProvider
from relgraph.queries.store.changes import Change
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.limits import stop_if_abandoned
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

F = TypeVar("F")


class Containment(Enum):
    YES = "yes"
    # Only git can show that a version lacks a change.
    NO = "no"
    NOT_LISTED = "not listed"
    UNKNOWN = "cannot tell"


class Verdict(NamedTuple):
    answer: Containment
    # The entry that speaks for it, even where something else speaks against.
    entry: Entry | None = None
    # Why that entry may not mean that the version has the change.
    doubt: str | None = None
    # What the sources do not cover.
    uncovered: str | None = None
    reverts: tuple[Reverted, ...] = ()
    reland: Relanded | None = None
    # What git says of a version that lacks it, whatever the notes say.
    denial: str | None = None
    # Why the notes alone decided, in a project that has a history.
    fallback: str | None = None
    # Where git has it, the entry that agrees.
    note: Entry | None = None

    @property
    def is_disputed(self) -> bool:
        """The notes list it and git denies it, or git has only a part."""
        return bool(self.entry and (self.denial or self.entry.partial) and not self.reland)

    @property
    def revert(self) -> Reverted | None:
        """The surest revert, unless the change landed again."""
        return self.reverts[0] if self.reverts and not self.reland else None

    @property
    def in_effect(self) -> bool:
        """Listed and not reverted, as far as the sources go."""
        return bool(self.entry) and not self.revert and not self.is_disputed

    @property
    def story(self) -> str:
        """Each step that the version contains, in words."""
        steps = (
            [self.entry.event]
            if self.entry and (not self.reland or self.entry is not self.reland.entry)
            else []
        )
        steps += [
            f"{one.link.event} in {one.entry} ({one.link.evidence})" for one in self.reverts[:1]
        ]
        if self.reland:
            link = self.reland.link
            steps.append(
                f"landed again in {self.reland.entry}" + (f" ({link.evidence})" if link else "")
            )
        return ", then ".join(steps)


_UNLISTED = Verdict(Containment.NOT_LISTED)


def weigh(findings: Iterable[Finding]) -> Verdict:
    """Git goes before the notes, unless they contradict it."""
    found: dict[type, Finding] = {}
    reverts: list[Reverted] = []
    for finding in findings:
        found.setdefault(type(finding), finding)
        reverts += [finding] if isinstance(finding, Reverted) else []
    if not found:
        return _UNLISTED
    if len(found) == 1 and isinstance(finding, Listed):
        return Verdict(Containment.YES, cast(Listed, found[Listed]).entry)

    def first(kind: type[F]) -> F | None:
        return cast("F | None", found.get(kind))

    verdict = _of_notes(
        first(Listed) or first(Dropped), first(UnknownVersion), first(Unread), first(Relanded)
    )
    verdict = _with_git(verdict, first(Merged), first(NotMerged), first(NotInHistory))
    verdict = _with_reverts(verdict, reverts, first(Superseded))
    if verdict.doubt or verdict.uncovered:
        return verdict._replace(answer=Containment.UNKNOWN)
    absence = Containment.NO if verdict.denial else Containment.NOT_LISTED
    return verdict._replace(answer=Containment.YES if verdict.entry else absence)


def _of_notes(
    listed: Listed | Dropped | None,
    uncovered: UnknownVersion | None,
    unread: Unread | None,
    reland: Relanded | None,
) -> Verdict:
    doubt = None
    if isinstance(listed, Dropped):
        doubt = (
            f"listed in {listed.entry.release} but left out of {listed.final}: it was either "
            "reverted, or only its note was dropped"
        )
    gap = uncovered or (None if reland else unread)
    entry = listed.entry if listed else None
    return Verdict(Containment.UNKNOWN, entry, doubt, gap.reason if gap else None, reland=reland)


def _with_git(
    notes: Verdict, merged: Merged | None, absent: NotMerged | None, silent: NotInHistory | None
) -> Verdict:
    entry = notes.entry
    if notes.reland and notes.reland.entry.commit:
        notes = notes._replace(uncovered=None)
    if merged and not merged.landing.partial:
        return notes._replace(entry=merged.landing, note=entry, doubt=None, uncovered=None)
    if merged and not notes.in_effect:
        doubt = f"partly {merged.landing.event}: {merged.landing.evidence}"
        return notes._replace(entry=merged.landing, doubt=doubt, uncovered=None)
    if absent and notes.reland:
        return notes
    # Where a version has no notes, an entry is only what it should contain.
    if absent and (not entry or (entry.pr in absent.prs and (notes.uncovered or notes.doubt))):
        return Verdict(Containment.NO, denial=absent.reason)
    if absent and entry and entry.pr in absent.prs:
        doubt = f"the sources disagree: it is listed in {entry}, but in git {absent.reason}"
        return notes._replace(doubt=doubt, denial=absent.reason)
    if absent and entry:
        return notes._replace(fallback=f"no commit in git names what is listed in {entry}")
    return notes._replace(fallback=silent.reason) if silent else notes


def _with_reverts(
    verdict: Verdict, reverts: list[Reverted], successor: Superseded | None
) -> Verdict:
    reland = verdict.reland
    entry = verdict.entry or (reland.entry if reland else None)
    if not entry or verdict.denial:
        return verdict
    reverts.sort(key=lambda one: (one.link.partial, -one.link.confidence, one.entry.order))
    verdict = verdict._replace(entry=entry, reverts=tuple(reverts))
    if successor:
        doubt = f"{entry.event}, but what it reverted landed again in {successor.entry}"
        return verdict._replace(doubt=doubt)
    if reverts or reland:
        return verdict._replace(doubt=None if reland else verdict.story)
    return verdict


class Evidence:
    """All that the graph's sources say about one project's versions."""

    def __init__(self, session: Session, project: str) -> None:
        timeline = timeline_of(session, project)
        self.session, self.timeline = session, timeline
        notes, git = NotesProvider(timeline), GitProvider(timeline.tags)
        self._providers: list[Provider] = [notes, RevertsProvider(session, notes, git)]
        self._providers += [git] if timeline.tags else []
        self._before_entries: dict[Version, Verdict] = {}

    def decide(self, changes: Sequence[Change], version: Version) -> dict[Change, Verdict]:
        """Each provider sees all the changes at once, so that it can fetch for them together."""
        stop_if_abandoned()
        found = (provider.findings(changes, version) for provider in self._providers)
        return {
            change: weigh(chain(*findings))
            for change, *findings in zip(changes, *found, strict=True)
        }

    def decide_for_all(self, change: Change) -> dict[Version, Verdict]:
        """Its verdict in each release of the graph, in order."""
        is_plain = not (change.has_reverts or self.timeline.tags) and all(
            one.release for one in change.entries
        )
        # To the lines from before all its entries, one such change is like any other.
        oldest = min(change.releases).line if is_plain and change.releases else ()
        found = {}
        for version in self.timeline.known:
            is_shared = version[:2] < oldest
            verdict = self._before_entries.get(version) if is_shared else None
            found[version] = verdict or self.decide([change], version)[change]
            if is_shared and not verdict:
                self._before_entries[version] = found[version]
        return found

    @staticmethod
    def all_that_decides(change: Change) -> Hashable:
        """Changes of a project that are equal in this get like verdicts in every version."""
        if change.has_reverts:
            return change.iri
        places = [*change.entries, *change.landings]
        numbers = sorted({*change.origins, *(one.pr or 0 for one in places)})
        return (
            *(
                (one.release, one.role, one.confidence, one.partial, bool(one.commit))
                for one in places
            ),
            *((numbers.index(one.pr or 0), one.pr in change.merged_prs) for one in places),
            (*map(numbers.index, change.origins),),
            (*change.missing_from, change.unlisted),
        )

    def inherited_from(self, change: Change, version: Version) -> Version | None:
        """A patch of an older line that had the fix before this version's line was cut.

        Fixes go to the main branch first, so the version has it too, though no note says so.
        """
        if not change.only_in_older_lines(version):
            return None
        early = (
            one for one in change.first_releases if self.timeline.came_before_cut(one, version.line)
        )
        return next(
            (
                one
                for one in early
                if self.decide([change], self.timeline.known_lines[one.line][-1])[change].in_effect
            ),
            None,
        )

    def first_release_with(self, change: Change, version: Version) -> Version | None:
        """The lowest release from `version` on that has the change; a final one, if any does."""
        known = (one for one in self._may_have(change, version) if self._is_known(change, one))
        having = (one for one in known if self.decide([change], one)[change].in_effect)
        return self._first_to_take(having, version)

    def first_releases_with(
        self, change: Change, verdicts: Mapping[Version, Verdict]
    ) -> dict[Version, Version | None]:
        """The same for all releases that lack it, from its verdict in each release, in order."""
        having = [v for v, one in verdicts.items() if one.in_effect and self._is_known(change, v)]
        return {
            version: self._first_to_take(
                islice(having, bisect_left(having, version), None), version
            )
            for version, verdict in verdicts.items()
            if not verdict.in_effect
        }

    def _is_known(self, change: Change, version: Version) -> bool:
        return bool(change.landings) or version in self.timeline.releases

    def _first_to_take(self, having: Iterable[Version], version: Version) -> Version | None:
        first = None
        for candidate in having:
            # Someone on a pre-release can take the next one.
            if self.timeline.is_published(candidate) or candidate.final == version.final:
                return candidate
            first = first or candidate
        return first

    def _may_have(self, change: Change, start: Version) -> Iterator[Version]:
        """In order. To try every version would take as long as the history is, for each change."""
        timeline = self.timeline
        if change.has_reverts:
            return timeline.known_from(start)
        each = [
            *(timeline.may_contain(one.release, start) for one in change.entries if one.release),
            *(
                timeline.tags.containing(one.release, start)
                for one in change.landings
                if one.release
            ),
        ]
        return (version for version, _ in groupby(heapq.merge(*each)))
