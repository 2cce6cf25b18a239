"""Finds what is odd in a project's notes as a whole, where no single line shows it."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from relgraph.graph.model.records import Note, Project
from relgraph.graph.model.versions import Version, line_name

_FEWEST_TO_JUDGE = 3
# Young projects double their PR numbers within a release.
_SMALLEST_TYPICAL_NUMBER = 5000


def check_project(project: Project) -> None:
    _check_pr_numbers(project)
    _check_repeats(project)
    _check_advisories(project)
    _check_missing_releases(project)
    _check_dates(project)
    for release in project.releases.values():
        if release.unread:
            project.report(release, "unread-release", release.unread)
    for note in project.notes:
        if note.partial:
            project.report(note, "partial", "the note is cut off; what is there was kept")


def plausible_numbers(notes: list[Note]) -> range:
    """The PR numbers that could stand in the same release as these notes."""
    numbers = [number for note in notes for number in note.prs]
    if len(numbers) < _FEWEST_TO_JUDGE or median(numbers) < _SMALLEST_TYPICAL_NUMBER:
        return range(10**10)
    return range(int(median(numbers) / 4), int(median(numbers) * 1.6))


def by_release(notes: list[Note]) -> dict[Version, list[Note]]:
    grouped = defaultdict(list)
    for note in notes:
        if note.release:
            grouped[note.release].append(note)
    return grouped


def _check_pr_numbers(project: Project) -> None:
    for version, notes in by_release(project.notes).items():
        plausible = plausible_numbers(notes)
        for note in notes:
            for number in note.prs:
                if number not in plausible:
                    message = f"#{number} is far from the other PR numbers of {version}"
                    project.report(note, "implausible-pr", message)


def _check_repeats(project: Project) -> None:
    first_listed: dict[tuple[object, ...], Version] = {}
    for version, notes in sorted(by_release(project.notes).items()):
        for note in notes if not (version.on_main or version.prerelease) else ():
            first = first_listed.setdefault((version.line, note.prs), version)
            if note.prs and first != version:
                project.report(note, "repeated", f"#{note.prs[0]} was already listed in {first}")


def _check_advisories(project: Project) -> None:
    for advisory in (one for one in project.advisories if not one.source):
        for fixed in advisory.fixed:
            for first, last in advisory.affected:
                if last and (first or fixed) <= fixed <= last:
                    message = f"{advisory.identifier}: {fixed} is listed as both affected and fixed"
                    project.report(advisory, "cve-conflict", message)


def _check_dates(project: Project) -> None:
    dated = [release for _, release in sorted(project.releases.items()) if release.date]
    for earlier, later in pairwise(dated):
        if earlier.version.line == later.version.line and str(earlier.date) > str(later.date):
            message = f"{earlier.version} is dated after {later.version}, which then cannot have it"
            project.report(earlier, "date-order", message)


def _check_missing_releases(project: Project) -> None:
    versions = sorted(project.releases)
    for earlier, version in pairwise(versions):
        release = project.releases[version]
        missing = None
        if version.line == earlier.line and version.patch > earlier.patch + 1:
            missing = _span(Version(*version.line, earlier.patch + 1), version)
        elif version.line != earlier.line and version.patch:
            missing = _span(Version(*version.line), version)
        elif release.since and release.since > earlier and not release.since.prerelease:
            missing = str(release.since)
        if missing:
            project.report(release, "missing-release", f"no notes for {missing}")
        if version.major == earlier.major and version.minor > earlier.minor + 1:
            lines = {line_name((version.major, n)) for n in (earlier.minor + 1, version.minor - 1)}
            span = " to ".join(sorted(lines, key=lambda name: (len(name), name)))
            project.report(release, "missing-release", f"no notes for line {span}")


def _span(first: Version, following: Version) -> str:
    last = Version(*following.line, following.patch - 1)
    return str(first) if first == last else f"{first} to {last}"
