"""The one definition of "this version holds this change"."""

from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import chain
from typing import NamedTuple, TypeVar, cast

from relgraph.graph.versions import Version, line_start
from relgraph.queries.engine.results import stop_if_abandoned
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.findings import (
    Blind,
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
    Unread,
)
from relgraph.queries.evidence.git import GitProvider
from relgraph.queries.evidence.notes import NotesProvider
from relgraph.queries.evidence.reversals import ReversalsProvider
from relgraph.queries.records.changes import Change
from relgraph.queries.records.dependencies import ModuleVersions
from relgraph.queries.records.listings import Listing
from relgraph.queries.records.timeline import Timeline

F = TypeVar("F")


class Holding(Enum):
    YES = "yes"
    # Only git can show that a version lacks a change.
    NO = "no"
    NOT_LISTED = "not listed"
    UNKNOWN = "cannot tell"


class Verdict(NamedTuple):
    holding: Holding
    # The listing that speaks for it, even where something else speaks against.
    listing: Listing | None = None
    # Why that listing may not mean that the version has the change.
    doubt: str | None = None
    # What the sources do not cover.
    blind: str | None = None
    reverts: tuple[Reverted, ...] = ()
    reland: Relanded | None = None
    # What git says of a version that lacks it, whatever the notes say.
    denial: str | None = None
    # Why the notes alone decided, in a project that has a history.
    fallback: str | None = None
    # Where git has it, the listing that agrees.
    note: Listing | None = None

    @property
    def is_disputed(self) -> bool:
        """The notes list it and git denies it, or git has only a part."""
        return bool(self.listing and (self.denial or self.listing.partial) and not self.reland)

    @property
    def revert(self) -> Reverted | None:
        """The surest revert, unless the change landed again."""
        return self.reverts[0] if self.reverts and not self.reland else None

    @property
    def stands(self) -> bool:
        """Listed and not taken back, as far as the sources go."""
        return bool(self.listing) and not self.revert and not self.is_disputed

    @property
    def story(self) -> str:
        """Each step that the version holds, in words."""
        steps = (
            [self.listing.event]
            if self.listing and (not self.reland or self.listing is not self.reland.listing)
            else []
        )
        steps += [
            f"{one.turn.event} in {one.listing} ({one.turn.evidence})" for one in self.reverts[:1]
        ]
        if self.reland:
            turn = self.reland.turn
            steps.append(
                f"landed again in {self.reland.listing}" + (f" ({turn.evidence})" if turn else "")
            )
        return ", then ".join(steps)


_UNLISTED = Verdict(Holding.NOT_LISTED)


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
        return Verdict(Holding.YES, cast(Listed, found[Listed]).listing)

    def first(kind: type[F]) -> F | None:
        return cast(F | None, found.get(kind))

    verdict = _of_notes(
        first(Listed) or first(Dropped), first(Blind), first(Unread), first(Relanded)
    )
    verdict = _with_git(verdict, first(Merged), first(NotMerged), first(NotInHistory))
    verdict = _with_reversals(verdict, reverts, first(Superseded))
    if verdict.doubt or verdict.blind:
        return verdict._replace(holding=Holding.UNKNOWN)
    holding = Holding.NO if verdict.denial else Holding.NOT_LISTED
    return verdict._replace(holding=Holding.YES if verdict.listing else holding)


def _of_notes(
    listed: Listed | Dropped | None,
    blind: Blind | None,
    unread: Unread | None,
    reland: Relanded | None,
) -> Verdict:
    doubt = None
    if isinstance(listed, Dropped):
        doubt = (
            f"listed in {listed.listing.release} but left out of {listed.final}: it was either "
            "reverted, or only its note was dropped"
        )
    gap = blind or (None if reland else unread)
    listing = listed.listing if listed else None
    return Verdict(Holding.UNKNOWN, listing, doubt, gap.reason if gap else None, reland=reland)


def _with_git(
    notes: Verdict, merged: Merged | None, absent: NotMerged | None, silent: NotInHistory | None
) -> Verdict:
    listing = notes.listing
    if notes.reland and notes.reland.listing.commit:
        notes = notes._replace(blind=None)
    if merged and not merged.landing.partial:
        return notes._replace(listing=merged.landing, note=listing, doubt=None, blind=None)
    if merged and not notes.stands:
        doubt = f"partly {merged.landing.event}: {merged.landing.evidence}"
        return notes._replace(listing=merged.landing, doubt=doubt, blind=None)
    if absent and notes.reland:
        return notes
    # Where a version has no notes, a listing is only what it should hold.
    if absent and (not listing or (listing.pr in absent.prs and (notes.blind or notes.doubt))):
        return Verdict(Holding.NO, denial=absent.reason)
    if absent and listing and listing.pr in absent.prs:
        doubt = f"the sources disagree: it is listed in {listing}, but in git {absent.reason}"
        return notes._replace(doubt=doubt, denial=absent.reason)
    if absent and listing:
        return notes._replace(fallback=f"no commit in git names what is listed in {listing}")
    return notes._replace(fallback=silent.reason) if silent else notes


def _with_reversals(
    verdict: Verdict, reverts: list[Reverted], successor: Superseded | None
) -> Verdict:
    reland = verdict.reland
    listing = verdict.listing or (reland.listing if reland else None)
    if not listing or verdict.denial:
        return verdict
    reverts.sort(key=lambda one: (one.turn.partial, -one.turn.confidence, one.listing.order))
    verdict = verdict._replace(listing=listing, reverts=tuple(reverts))
    if successor:
        doubt = f"{listing.event}, but what it took back landed again in {successor.listing}"
        return verdict._replace(doubt=doubt)
    if reverts or reland:
        return verdict._replace(doubt=None if reland else verdict.story)
    return verdict


class Evidence:
    """All that the graph's sources say about one project's versions."""

    def __init__(self, session: Session, timeline: Timeline) -> None:
        self.timeline = timeline
        self.modules = ModuleVersions(session, timeline)
        notes, git = NotesProvider(timeline), GitProvider(timeline.tags)
        self._providers: list[Provider] = [notes, ReversalsProvider(session, notes, git)]
        self._providers += [git] if timeline.tags else []

    def decide(self, changes: Sequence[Change], version: Version) -> dict[Change, Verdict]:
        """Each provider sees all the changes at once, so that it can fetch for them together."""
        stop_if_abandoned()
        found = (provider.findings(changes, version) for provider in self._providers)
        return {
            change: weigh(chain(*findings))
            for change, *findings in zip(changes, *found, strict=True)
        }

    def inherited_from(self, change: Change, version: Version) -> Version | None:
        """A patch of an older line that had the fix before this version's line was cut.

        Fixes go to the main branch first, so the version has it too, though no note says so.
        """
        if not change.left_behind(version):
            return None
        early = (
            one for one in change.first_releases if self.timeline.came_before_cut(one, version.line)
        )
        return next(
            (
                one
                for one in early
                if self.decide([change], self.timeline.known_lines[one.line][-1])[change].stands
            ),
            None,
        )

    def first_release_with(self, change: Change, version: Version) -> Version | None:
        """The lowest release from `version` on that has the change; a final one, if any does."""
        first, start = None, version
        if change.releases and not (change.landings or change.has_turns):
            start = max(version, line_start(change.releases[0].line))
        for candidate in self.timeline.known if change.landings else self.timeline.releases:
            if candidate >= start and self.decide([change], candidate)[change].stands:
                # Someone on a pre-release can take the next one.
                if self.timeline.is_published(candidate) or candidate.final == version.final:
                    return candidate
                first = first or candidate
        return first
