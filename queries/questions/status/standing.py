"""How one version stands: its support, its patch, what affects it, and its exit status."""

import datetime
from functools import cached_property

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.answers.advice import patch_for
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, NOT_LISTED
from relgraph.queries.evidence.problems import Problems
from relgraph.queries.evidence.target import Targets
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.changes import Change
from relgraph.queries.store.counts import later_patches
from relgraph.queries.store.end_of_life import ends_of_life, had_ended

NEEDS_A_PATCH = NOT_LISTED
_MOST_DAYS_BETWEEN_PATCHES = 60


class Standing:
    def __init__(self, targets: Targets, version: Version, since: str | None) -> None:
        """With `since`, only what came out on that day or later counts."""
        self.targets, self.version, self.since = targets, version, since
        self.timeline, session = targets.evidence.timeline, targets.evidence.session
        self.target = patch_for(targets, version)
        self.end_of_life = ends_of_life(session, self.timeline.project).get(version.line)
        today = datetime.date.today().isoformat()
        has_ended = had_ended(session, self.timeline.project, version.line, today)
        self.supported = not has_ended if self.end_of_life else None
        self._all = targets.known.of(version)

    @cached_property
    def problems(self) -> Problems:
        own = self._all
        return Problems(
            {cve: found for cve, found in own.cves.items() if self._is_new(cve)},
            {fix: found for fix, found in own.regressions.items() if self._is_new(fix)},
            [one for one in own.known_issues if self._is_since(one.issue.release)],
            set(filter(self._is_new, own.doubts)),
            set(filter(self._is_new, own.security_fixes)),
        )

    @cached_property
    def later_patches(self) -> list[Version]:
        later = self.targets.patches_of(self.version.line)
        return [one for one in later if one > self.version and self._is_since(one)]

    @cached_property
    def undated(self) -> list[Cve]:
        """Those that `since` leaves out, as no release dates them."""
        return [cve for cve in self._all.cves if self.since and not _fixed_in(cve)]

    @cached_property
    def next_release(self) -> Version | str | None:
        """The patch to land on in the next line, or that line where the graph lacks it."""
        line = self.targets.next_line(self.version.line)
        if not (line and self.target):
            return None
        found = self.targets.patch_in(self.target.release, line)
        return found.release if found else line_name(line)

    @cached_property
    def status(self) -> int:
        is_replaced = self.timeline.is_yanked(self.version) and self.later_patches
        if is_replaced or any(map(self._is_fixed_later, self.problems.affecting)):
            return NEEDS_A_PATCH
        return CANNOT_TELL if self.doubt else ANSWERED

    @cached_property
    def doubt(self) -> str | None:
        """Why it cannot be said that no later patch is needed."""
        if not self.target:
            return self.timeline.why_unknown(self.version)
        if self.timeline.is_yanked(self.target.release):
            return f"{self.target.release} was yanked"
        newest = self.timeline.newest(self.version.line)
        if reason := self.timeline.why_incomplete(self.version) or self.timeline.why_incomplete(
            newest
        ):
            return reason
        if reason := self._why_behind(newest):
            return reason
        later = self.target.problems.values()
        names = [
            *(one for one in self.problems.doubts if self._is_fixed_later(one)),
            *(one for one in self.problems.affecting if any(one in own.doubts for own in later)),
        ]
        labels = sorted(one.id if isinstance(one, Cve) else one.label for one in names)
        return (
            f"the sources do not settle whether a later patch is needed for {', '.join(labels)}"
            if labels
            else None
        )

    def _why_behind(self, newest: Version) -> str | None:
        """What came out since the graph's sources were fetched may fix more."""
        timeline, since = self.timeline, self.since
        if since and self.end_of_life and self.end_of_life < since:
            return None
        out = later_patches(self.targets.evidence.session, timeline.project)
        if patch := next((one for one in out if one.line == newest.line and one > newest), None):
            return f"{patch} is out, and the graph has no notes for it"
        if since and self.end_of_life and (last := timeline.newest_date):
            quiet = datetime.date.fromisoformat(since) - datetime.date.fromisoformat(last)
            if quiet.days > _MOST_DAYS_BETWEEN_PATCHES:
                return f"the graph has no release after {last}, so it may be out of date"
        return None

    def first_fix(self, problem: Cve | Change) -> Version | None:
        """In its line, or else in a higher one."""
        later = self.target.problems.items() if self.target else ()
        own = next((patch for patch, known in later if known.is_free_of(problem)), None)
        last = max(self.target.problems) if self.target else self.version
        return own or self.targets.known.first_fix_after(problem, last)

    def _is_fixed_later(self, problem: Cve | Change) -> bool:
        later = self.target.problems.values() if self.target else ()
        return any(own.is_free_of(problem) for own in later)

    def _is_new(self, problem: Cve | Change) -> bool:
        """It is news when its first fix comes out, and again when this line gets one."""
        if not self.since:
            return True
        fixes = _fixed_in(problem)
        own = [one for one in fixes if one.line == self.version.line and one > self.version]
        return any(map(self._is_since, own)) or bool(fixes and all(map(self._is_since, fixes)))

    def _is_since(self, release: Version) -> bool:
        """One with no date is new, unless a later release or the end of its line is older."""
        if not self.since:
            return True
        later = (one for one in self.timeline.known_lines.get(release.line, ()) if one >= release)
        day = next(filter(None, map(self.timeline.date_or_finals, later)), None)
        ends = ends_of_life(self.targets.evidence.session, self.timeline.project)
        day = day or ends.get(release.line)
        return day >= self.since if day else release.line >= min(self.timeline.known_lines)


def _fixed_in(problem: Cve | Change) -> set[Version]:
    if isinstance(problem, Change):
        return set(problem.first_releases)
    stated = (fix for one in problem.advisories for fix in one.fixed or one.announced)
    return {*stated, *(one for fix in problem.fixes for one in fix.first_releases)}
