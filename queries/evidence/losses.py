"""Whether a version certainly lacks a fix that another has: an upgrade's loss, or a line's gap."""

from collections import defaultdict
from collections.abc import Sequence

from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import says_nothing
from relgraph.queries.evidence.containment import Containment, Evidence, Verdict
from relgraph.queries.evidence.patch_by_patch import releases_of, to_judge
from relgraph.queries.store.changes import Change
from relgraph.queries.store.dependencies import bumps_of
from relgraph.queries.store.reverts import LIKELY


def is_certainly_missing(
    change: Change,
    verdict: Verdict,
    version: Version,
    back_in: Version | None = None,
    is_downgrade: bool = False,
) -> bool:
    """`back_in` is the lowest later release that has the change."""
    if says_nothing(change.text):
        return False
    if is_downgrade and change.main_line and not verdict.entry:
        return True
    if verdict.revert:
        return verdict.revert.link.confidence >= LIKELY
    if verdict.is_disputed:
        return False
    comes_later = bool(back_in and back_in.line == version.line)
    return comes_later or git_shows_missing(change, verdict, version)


def losses_along(
    evidence: Evidence, changes: Sequence[Change], patches: Sequence[Version]
) -> dict[Change, list[range]]:
    """For each change that some of a line's patches certainly lack, the places of those."""
    timeline, verdicts = evidence.timeline, defaultdict(list)
    due = to_judge(timeline, changes, lambda one: None if one.bump else releases_of([one]), patches)
    for place, (patch, own) in enumerate(due):
        for change, verdict in evidence.decide(own, patch).items():
            verdicts[change].append((place, verdict))
    bumps, losses = bumps_of(evidence.session, timeline), defaultdict(list)
    for change, steps in verdicts.items():
        back, stop = None, len(patches)
        for place, verdict in reversed(steps):
            if verdict.in_effect:
                back = patches[place]
            elif is_certainly_missing(change, verdict, patches[place], back) and (
                verdict.entry or not bumps.supersedes(patches[place], change)
            ):
                losses[change].append(range(place, stop))
            stop = place
    return dict(losses)


def git_shows_missing(change: Change, verdict: Verdict, version: Version) -> bool:
    """A branch's own PR may have a counterpart on the main branch that git does not tie to it."""
    return verdict.answer is Containment.NO and not change.only_in_older_lines(version)


def is_wholly_reverted(verdict: Verdict) -> bool:
    """And by a revert that can hardly mean another change."""
    revert = verdict.revert
    return bool(revert and revert.link.confidence >= LIKELY and not revert.link.partial)
