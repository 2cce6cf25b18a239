"""Landed, reverted and landed again: the steps of a change, as a table and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.decision import Verdict
from relgraph.queries.questions.answer import Table
from relgraph.queries.records.changes import Change, sources
from relgraph.queries.records.listings import Listing
from relgraph.queries.records.turns import Turn


@dataclass(frozen=True, kw_only=True)
class StoryRow:
    # landed, reverted or landed again; after "likely", "possibly" or "partly" where that applies.
    event: str
    release: str | None
    pr: int | None
    confidence: float
    evidence: str
    source: str
    text: str
    project: str


class Step(NamedTuple):
    listing: Listing
    # None for its first landing.
    turn: Turn | None = None


def story_table(session: Session, project: str, steps: Sequence[Step]) -> Table:
    written = sources(session, (step.listing.entry for step in steps))
    rows = [
        StoryRow(
            event=turn.event if turn else "landed again" if again else "landed",
            release=listing.release and str(listing.release),
            pr=listing.pr,
            confidence=turn.confidence if turn else listing.confidence,
            evidence=turn.evidence if turn else listing.evidence,
            source=written[listing.entry][1],
            text=written[listing.entry][0],
            project=project,
        )
        for index, (listing, turn) in enumerate(steps)
        for again in [index > 0 and _follows_a_revert(steps[index - 1], listing)]
    ]
    return Table(StoryRow, rows, "What became of it", ("event", "release", "pr", "source", "text"))


def _follows_a_revert(before: Step, listing: Listing) -> bool:
    lines = {one.release and one.release.line for one in (before.listing, listing)}
    return bool(before.turn and before.turn.is_revert and len(lines) == 1)


def steps_in(verdict: Verdict) -> list[Step]:
    """Those that one version holds. None if the change simply landed."""
    steps = [Step(*revert) for revert in verdict.reverts]
    if verdict.reland:
        steps.append(Step(*verdict.reland))
    if steps and verdict.listing and verdict.listing is not steps[-1].listing:
        steps.insert(0, Step(verdict.listing))
    return steps


def all_steps(change: Change, turns: list[Turn]) -> list[Step]:
    """In every line, by release. None if the change simply landed."""
    own = [
        Step(listing, turn)
        for turn in turns
        if turn.target.iri == change.iri
        for listing in turn.first_listings
    ]
    merged = {one.release.line for one in change.landings if one.release}
    listed = (one for one in change.listings if not (one.release and one.release.line in merged))
    places = [*listed, *change.landings]
    landed = {
        (one.release and one.release.line, one.pr): Step(one)
        for one in sorted(places, key=lambda one: one.release in change.first_releases)
        if one.role != "repeat" and not one.partial
    }

    def moment(step: Step) -> tuple[object, ...]:
        release = step.listing.release
        time = step.listing.merged if all(one.listing.merged for one in own) else None
        is_pending = bool(step.listing.commit and not release)
        return is_pending, release.final if release else (), time or "", step.listing.pr or 0

    return sorted([*landed.values(), *own], key=moment) if own else []


def in_words(change: Change, turns: list[Turn]) -> list[str]:
    """What became of a change, and what it did to others."""
    suffered = [str(turn) for turn in turns if turn.target.iri == change.iri]
    done = [turn for turn in turns if turn.by and turn.by.iri == change.iri]
    return [*suffered, *(f"{turn.deed} {turn.target.label}" for turn in done)]


def note_old_format(session: Session) -> None:
    if session.format < 2:
        session.note(
            "This graph was built when relgraph found only the reverts that name a PR or quote its "
            "note. Run `relgraph build` again to find the others."
        )
