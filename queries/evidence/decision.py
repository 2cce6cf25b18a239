"""The one definition of "this version holds this change"."""

from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import chain
from typing import NamedTuple

from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.findings import Blind, Dropped, Finding, Listed, Provider, Reverted
from relgraph.queries.evidence.notes import NotesProvider
from relgraph.queries.records.changes import Change, Listing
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
    reverted: bool = False
    # What the sources do not cover.
    blind: str | None = None

    @property
    def stands(self) -> bool:
        """Listed and not taken back, as far as the sources go."""
        return bool(self.listing) and not self.reverted


_ABSENT = Verdict(Holding.NO)


def weigh(findings: Iterable[Finding]) -> Verdict:
    listing, doubt, reverted, blind = None, None, False, None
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
            case Reverted() if not reverted:
                reverted = True
                doubt = f"listed in {listing}, but a revert of it is listed in {finding.revert}"
            case Blind():
                blind = finding.reason
    if doubt or blind:
        return Verdict(Holding.UNKNOWN, listing, doubt, reverted, blind)
    return Verdict(Holding.YES, listing) if listing else _ABSENT


class Evidence:
    """All that the graph's sources say about one project's versions."""

    def __init__(self, session: Session, timeline: Timeline) -> None:
        self.timeline = timeline
        self._providers: list[Provider] = [NotesProvider(session, timeline)]

    def decide(self, changes: Sequence[Change], version: Version) -> dict[Change, Verdict]:
        """Each provider sees all the changes at once, so that it can fetch for them together."""
        found = (provider.findings(changes, version) for provider in self._providers)
        return {
            change: weigh(chain(*findings))
            for change, *findings in zip(changes, *found, strict=True)
        }

    def first_release_with(self, change: Change, version: Version) -> Version | None:
        """The lowest release from `version` on that has the change; a final one, if any does."""
        first = None
        for candidate in self.timeline.releases:
            if candidate >= version and self.decide([change], candidate)[change].listing:
                if self.timeline.is_published(candidate):
                    return candidate
                first = first or candidate
        return first
