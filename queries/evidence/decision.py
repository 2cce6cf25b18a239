"""The one definition of "this version holds this change"."""

from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import chain
from typing import NamedTuple

from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.findings import (
    Blind,
    Dropped,
    Finding,
    Listed,
    Provider,
    Relanded,
    Reverted,
    Superseded,
)
from relgraph.queries.evidence.notes import NotesProvider
from relgraph.queries.records.changes import Change, Listing
from relgraph.queries.records.dependencies import ModuleVersions
from relgraph.queries.records.timeline import Timeline


class Holding(Enum):
    YES = "yes"
    NO = "not listed"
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

    @property
    def revert(self) -> Reverted | None:
        """The surest revert, unless the change landed again."""
        return self.reverts[0] if self.reverts and not self.reland else None

    @property
    def stands(self) -> bool:
        """Listed and not taken back, as far as the sources go."""
        return bool(self.listing) and not self.revert

    @property
    def story(self) -> str:
        """Each step that the version holds, in words."""
        steps = (
            [f"listed in {self.listing}"]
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


_ABSENT = Verdict(Holding.NO)


def weigh(findings: Iterable[Finding]) -> Verdict:
    listing, doubt, blind, reland, successor = None, None, None, None, None
    reverts: list[Reverted] = []
    for finding in findings:
        match finding:
            case Listed():
                listing = finding.listing
            case Dropped():
                listing = finding.listing
                doubt = (
                    f"listed in {listing.release} but left out of {finding.final}: it was either "
                    "reverted, or only its note was dropped"
                )
            case Reverted():
                reverts.append(finding)
            case Relanded():
                reland = reland or finding
            case Superseded():
                successor = finding.listing
            case Blind():
                blind = finding.reason
    if not (listing or reland or blind):
        return _ABSENT
    reverts.sort(key=lambda one: (one.turn.partial, -one.turn.confidence, one.listing.order))
    listing = listing or (reland.listing if reland else None)
    verdict = Verdict(Holding.YES, listing, None, blind, tuple(reverts), reland)
    if successor:
        doubt = f"listed in {listing}, but what it took back landed again in {successor}"
    elif reverts or reland:
        doubt = None if reland else verdict.story
    return verdict._replace(holding=Holding.UNKNOWN, doubt=doubt) if doubt or blind else verdict


class Evidence:
    """All that the graph's sources say about one project's versions."""

    def __init__(self, session: Session, timeline: Timeline) -> None:
        self.timeline = timeline
        self.modules = ModuleVersions(session, timeline)
        self._providers: list[Provider] = [NotesProvider(session, timeline)]

    def decide(self, changes: Sequence[Change], version: Version) -> dict[Change, Verdict]:
        """Each provider sees all the changes at once, so that it can fetch for them together."""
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
                if self.decide([change], self.timeline.lines[one.line][-1])[change].stands
            ),
            None,
        )

    def first_release_with(self, change: Change, version: Version) -> Version | None:
        """The lowest release from `version` on that has the change; a final one, if any does."""
        first = None
        for candidate in self.timeline.releases:
            if candidate >= version and self.decide([change], candidate)[change].stands:
                # Someone on a pre-release can take the next one.
                if self.timeline.is_published(candidate) or candidate.final == version.final:
                    return candidate
                first = first or candidate
        return first
