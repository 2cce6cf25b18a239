"""Infers whether a project keeps one running history or release branches.

In a running history a patch passes into the next line. On a branch it does not, and the main branch
gets the fix by itself.
"""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import PurePath

from relgraph.graph.linking.similarity import is_distinctive
from relgraph.graph.model.projects import BRANCHES, KUBERNETES, RUNNING
from relgraph.graph.model.records import Note, Project, Release
from relgraph.graph.model.versions import Line, Version
from relgraph.graph.sources.checks import by_release
from relgraph.graph.support.text import words

# Of a project's patches, or of a patch's notes. A few are exceptions, such as those of an LTS line.
_TELLING_SHARE = 0.3
# With this many lines of patches before the first sign of a branch, the project began without any.
_LINES_OF_AN_ERA = 3
# With this many patches and no sign of a branch, a high PR number in one is chance.
_ENOUGH_PATCHES = 5
_MOST_COPIES = 12
_SAYS_BACKPORT = re.compile(r"(?i)[(\[](?:back-?port|cherry.pick|release-\d)|^automated cherry")


def infer_branching(project: Project, stated: str | None) -> None:
    if project.git and not project.releases:
        return
    patches = _Patches(project)
    signs = {patch: sign for patch in patches.following if (sign := patches.sign_of_branch(patch))}
    judged = len(patches.following)
    counts = ", ".join(f"{n} {sign}" for sign, n in Counter(signs.values()).most_common())
    evidence = f"{len(signs)} of {judged} patches before a later line show a branch"
    history = BRANCHES if signs and len(signs) >= _TELLING_SHARE * judged else RUNNING
    if project.name == KUBERNETES or (not judged and patches.of_one_line):
        history, signs = BRANCHES, {}
        evidence, counts = "its notes are written for each release branch", ""
    project.history = stated or history
    project.history_evidence = (
        "stated by corrections" if stated else evidence + (f": {counts}" if counts else "")
    )
    is_settled = bool(stated) or (not signs and judged >= _ENOUGH_PATCHES)
    first_branch = min((patch.line for patch in signs if not stated), default=(0, 0))
    early = {patch.line for patch in patches.following if patch.line < first_branch}
    for version, release in project.releases.items():
        runs = project.history == RUNNING or (
            len(early) >= _LINES_OF_AN_ERA and version.line in early
        )
        release.carried_forward = (
            runs and not version.on_main and patches.came_in_time(version, is_settled)
        )


class _Patches:
    def __init__(self, project: Project) -> None:
        self.releases, self.notes = project.releases, by_release(project.notes)
        # For each patch, the first release of the next line: its final, if the notes have that.
        self.following: dict[Version, Release] = {}
        opening: dict[Line, Version] = {}
        for version in sorted(self.releases, key=lambda one: (one.prerelease and one.on_main, one)):
            opening.setdefault(version.line, version)
        lines = sorted(opening)
        next_line = dict(pairwise(lines))
        for version in sorted(self.releases):
            if not version.on_main and version.line in next_line:
                self.following[version] = self.releases[opening[next_line[version.line]]]
        self.listed: dict[object, list[tuple[Version, Note]]] = defaultdict(list)
        for version, notes in self.notes.items() if project.name != KUBERNETES else ():
            for note in notes:
                for key in _keys(note):
                    self.listed[key].append((version, note))
        self.of_one_line = any(
            one.generated or _is_for_a_line(one) for one in self.releases.values()
        )

    def sign_of_branch(self, patch: Version) -> str | None:
        release, following = self.releases[patch], self.following[patch]
        notes = self.notes.get(patch, [])
        if release.date and following.date and release.date > following.date:
            return "came out after the next line"
        if any(note.picked_from or _SAYS_BACKPORT.search(note.text) for note in notes):
            return "state backports"
        repeated = sum(self._is_repeated(note, patch, following.version.line) for note in notes)
        if repeated and repeated >= _TELLING_SHARE * len(notes):
            return "are listed again in the next line"
        since = following.since
        if since and since.line == patch.line and since.on_main and not since.prerelease:
            return "are passed over by the next line's notes"
        return "are in a file for their line" if _is_for_a_line(release) else None

    def _is_repeated(self, note: Note, patch: Version, line: Line) -> bool:
        """A number in other words is a follow-up; words that came before are a formula."""
        own = set(words(note.text))
        for key in _keys(note):
            entries = self.listed[key]
            if len(entries) > _MOST_COPIES or any(v.on_main and v < patch for v, _ in entries):
                continue
            again = (set(words(other.text)) for version, other in entries if version.line == line)
            if any(2 * len(own & other) > min(len(own), len(other)) for other in again):
                return True
        return False

    def came_in_time(self, patch: Version, is_settled: bool) -> bool:
        """Whether it came before the next line did: by its notes' start, dates or PR numbers."""
        release, following = self.releases[patch], self.following.get(patch)
        if not following:
            return True
        if following.since and following.since.line == patch.line:
            return patch <= following.since
        if following.date and release.date:
            return release.date <= following.date
        own, later = (
            [number for note in self.notes.get(version, ()) for number in note.prs]
            for version in (patch, following.version)
        )
        return is_settled or not (own and later) or min(own) <= max(later)


def _keys(note: Note) -> list[object]:
    wording = words(note.text)
    return [*note.prs, *([wording] if is_distinctive(wording) else [])]


def _is_for_a_line(release: Release) -> bool:
    """`CHANGELOG-3.5.md`."""
    line = rf"(?<![\d.]){release.version.major}\.{release.version.minor}(?!\.?\d)"
    return bool(re.search(line, PurePath(release.file).name))
