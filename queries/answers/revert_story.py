"""Landed, reverted and landed again: the steps of a change, as a table and in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relgraph.queries.answers.answer import Table
from relgraph.queries.evidence.containment import Verdict
from relgraph.queries.store.changes import Change, sources
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.reverts import RevertLink
from relgraph.queries.store.session import Session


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
    entry: Entry
    # None for its first landing.
    link: RevertLink | None = None


def story_table(session: Session, project: str, steps: Sequence[Step]) -> Table:
    written = sources(session, (step.entry.iri for step in steps)) if steps else {}
    rows = [
        StoryRow(
            event=link.event if link else "landed again" if again else "landed",
            release=entry.release and str(entry.release),
            pr=entry.pr,
            confidence=link.confidence if link else entry.confidence,
            evidence=link.evidence if link else entry.evidence,
            source=written[entry.iri][1],
            text=written[entry.iri][0],
            project=project,
        )
        for index, (entry, link) in enumerate(steps)
        for again in [index > 0 and _follows_a_revert(steps[index - 1], entry)]
    ]
    return Table(StoryRow, rows, "What became of it", ("event", "release", "pr", "source", "text"))


def _follows_a_revert(before: Step, entry: Entry) -> bool:
    lines = {one.release and one.release.line for one in (before.entry, entry)}
    return bool(before.link and before.link.is_revert and len(lines) == 1)


def steps_in(verdict: Verdict) -> list[Step]:
    """Those that one version contains. None if the change simply landed."""
    steps = [Step(*revert) for revert in verdict.reverts]
    if verdict.reland:
        steps.append(Step(*verdict.reland))
    if steps and verdict.entry and verdict.entry is not steps[-1].entry:
        steps.insert(0, Step(verdict.entry))
    return steps


def all_steps(change: Change, links: list[RevertLink]) -> list[Step]:
    """In every line, by release. None if the change simply landed."""
    own = [
        Step(entry, link)
        for link in links
        if link.target.iri == change.iri
        for entry in link.first_entries
    ]
    merged = {one.release.line for one in change.landings if one.release}
    listed = (one for one in change.entries if not (one.release and one.release.line in merged))
    places = [*listed, *change.landings]
    landed = {
        (one.release and one.release.line, one.pr): Step(one)
        for one in sorted(places, key=lambda one: one.release in change.first_releases)
        if one.role != "repeat" and not one.partial
    }

    def moment(step: Step) -> tuple[object, ...]:
        release = step.entry.release
        time = step.entry.merged if all(one.entry.merged for one in own) else None
        is_pending = bool(step.entry.commit and not release)
        return is_pending, release.final if release else (), time or "", step.entry.pr or 0

    return sorted([*landed.values(), *own], key=moment) if own else []


def in_words(change: Change, links: list[RevertLink]) -> list[str]:
    """What became of a change, and what it did to others."""
    suffered = [str(link) for link in links if link.target.iri == change.iri]
    done = [link for link in links if link.by and link.by.iri == change.iri]
    return [*suffered, *(f"{link.action} {link.target.label}" for link in done)]


def note_old_format(session: Session) -> None:
    if session.format < 2:
        session.note(
            "This graph was built when relgraph found only the reverts that name a PR or quote its "
            "note. Run `relgraph build` again to find the others."
        )
