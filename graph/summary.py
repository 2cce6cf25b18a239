"""What a build tells of itself."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from relgraph.graph.linking.git.joining import Joined
from relgraph.graph.linking.project import Linked
from relgraph.graph.model.lifecycles import (
    API,
    FLAG,
    GATE,
    METRIC,
    EndOfLife,
    Kep,
    LifecycleRecord,
    Milestone,
    Reference,
)
from relgraph.graph.model.records import Project
from relgraph.graph.support.text import counted

_MOST_OF_A_KIND = 4


@dataclass(frozen=True)
class BuildSummary:
    """What a build found, and what it could not use."""

    folder: Path
    files: int
    # Counts by project, and then by "releases", "entries", "changes" and so on.
    projects: dict[str, dict[str, int]]
    diagnostics: dict[str, int]
    skipped: list[str]
    triples: int
    sample: bool
    # What limits the answers, such as a shallow clone.
    warnings: list[str] = field(default_factory=list)
    # Where the graph that it replaced is kept, and the projects and sources that only that has.
    replaced: Path | None = None
    gone: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        projects = [
            f"{name}: " + (", ".join(_count(n, what) for what, n in own.items() if n) or "no notes")
            for name, own in self.projects.items()
        ]
        skipped = [f"Skipped {problem}" for problem in self.skipped]
        lines = _first(skipped, "{} more were skipped. `relgraph check SOURCES` names them.")
        if self.warnings:
            first, *others = self.warnings
            lines += [f"Warning: {one}" for one in (first, " ".join(others)) if one]
        lines += _first(projects, "And {} more projects. `relgraph stats` has them all.")
        if self.diagnostics:
            kinds = ", ".join(f"{number:,} {code}" for code, number in self.diagnostics.items())
            lines.append(f"Not used, or odd: {kinds}. `relgraph check` gives files and lines.")
        what = "the sample graph" if self.sample else "the graph"
        histories = sum("tags" in counts for counts in self.projects.values())
        inputs = [counted(self.files, "file")] * bool(self.files)
        inputs += [counted(histories, "git history", "git histories")] * bool(histories)
        size = f"{counted(self.triples, 'triple')} from {' and '.join(inputs)}"
        lines.append(f"Stored {what} in {self.folder}: {size}.")
        if self.replaced:
            lines.append(replacement_in_words(self.replaced, self.gone))
        return "\n".join(lines)


def _count(number: int, plural: str) -> str:
    one = re.sub(r"s\b", "", re.sub(r"ies\b", "y", plural, count=1), count=1)
    return counted(number, one, plural)


def _first(lines: list[str], about_the_rest: str) -> list[str]:
    if len(lines) <= _MOST_OF_A_KIND:
        return lines
    return [*lines[: _MOST_OF_A_KIND - 1], about_the_rest.format(len(lines) - _MOST_OF_A_KIND + 1)]


def replacement_in_words(kept_in: Path, gone: list[str]) -> str:
    warning = f"Warning: gone with the graph that it replaced: {'; '.join(gone)}.\n" * bool(gone)
    return (
        f"{warning}The earlier graph is kept in {kept_in} until the next build. To get it "
        f"back: relgraph build --restore --graph {shlex.quote(str(kept_in.parent))}"
    )


def warnings_about(projects: list[Project]) -> Iterator[str]:
    for project in (one for one in projects if one.git):
        assert project.git
        name = project.git.name
        yield from (f"{name} {warning}" for warning in project.git.warnings)
        if project.git.is_shallow:
            yield (
                f"{name} is a shallow clone, so it cannot show that a version lacks a PR. "
                "`git fetch --unshallow` completes it."
            )
        if not project.git.by_number:
            yield f"no commit of {name} names a PR, as GitHub's merges and squashes do."
        repository = project.name.partition("/")[2]
        for other in () if project.releases else projects:
            if other.releases and other.name.endswith(f"/{repository}"):
                yield (
                    f"{name} is taken for {project.name}, and the notes are of {other.name}. "
                    f"If that is one project, give --git {other.name}=PATH"
                )


def counts_of(linked: Linked) -> dict[str, int]:
    project = linked.project
    return (
        {
            "releases": len(project.releases),
            "entries": len(linked.entries),
            "changes": len(linked.changes),
            "PRs": len({number for note in project.notes for number in note.prs}),
            "authors": len({login.lower() for note in project.notes for login in note.authors}),
            "backport entries": sum(entry.role == "backport" for entry in linked.entries.values()),
            "reverts": len({link.by for link in linked.reverts}),
            "known issues": len(project.known_issues),
            "dependency changes": len(project.dependencies),
            "CVE advisories": len({advisory.identifier for advisory in project.advisories}),
            "entries with no known release": sum(not note.release for note in project.notes),
        }
        | (_git_counts(linked.git) if linked.git else {})
        | _lifecycle_counts(project.lifecycle)
    )


def _lifecycle_counts(records: list[LifecycleRecord]) -> dict[str, int]:
    things = {one.thing for one in records if isinstance(one, Milestone)}
    things.update(*(one.items for one in records if isinstance(one, Reference)))
    kinds = Counter(thing.kind for thing in things)
    counts = {
        "APIs": kinds[API],
        "flags": kinds[FLAG],
        "feature gates": kinds[GATE],
        "metrics": kinds[METRIC],
        "KEPs": len({one.number for one in records if isinstance(one, Kep)}),
        "ends of life": len({one.line for one in records if isinstance(one, EndOfLife)}),
    }
    return counts if records else {}


def _git_counts(joined: Joined) -> dict[str, int]:
    return {
        "commits": len(joined.history.commits),
        "tags": len(joined.history.tags),
        "merged PRs": len(joined.history.by_number),
        "changes with no note": sum(map(str.isdecimal, joined.unlisted)),
    }
