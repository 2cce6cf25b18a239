"""Reads a repository's commits and tags. No command here touches a tree or a file."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from relgraph.graph.model.commits import Commit, History, ReleaseTag
from relgraph.graph.model.records import Progress, Project
from relgraph.graph.readers.commit_messages import read_message
from relgraph.graph.sources.git.landings import find_landings
from relgraph.graph.sources.git.program import Repository
from relgraph.graph.sources.git.refs import Branch, Refs, own_refs
from relgraph.graph.sources.git.release_tags import GitTag, release_tags
from relgraph.graph.sources.git.remotes import project_of
from relgraph.graph.sources.inputs import PROJECT_PATTERN
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import Detail, clean

MAX_COMMITS = 2_000_000
_MAIN_NAMES = ("main", "master", "trunk", "develop")
_FORMAT = "--format=%x00%H %P%n%ct%n%at %an%n%s%n%b"
# The year 9999. A commit can claim any date.
_LAST_SECOND = 253_370_764_800
# A parent that is dated further ahead is simply misdated, and moves no other commit.
_MOST_SKEW = 30 * 24 * 3600


def find_repositories(
    arguments: Iterable[str | os.PathLike[str]],
) -> dict[str, Repository]:
    """Each argument is `PATH` or `OWNER/REPO=PATH`."""
    found: dict[str, Repository] = {}
    for argument in arguments:
        text = os.fspath(argument)
        named = re.fullmatch(rf"({PROJECT_PATTERN})=(.+)", text, re.S)
        named = None if os.path.lexists(text) else named
        if "://" in text and not os.path.lexists(text):
            raise RelgraphError(f"{clean(text)}: --git takes a folder. Clone the repository first.")
        repository = Repository(Path(named[2] if named else text))
        repository.lines("rev-parse", "--git-dir")
        project = (named[1] if named else project_of(repository)).lower()
        first = found.setdefault(project, repository)
        if not first.path.samefile(repository.path):
            raise RelgraphError(
                f"{first.shown} and {repository.shown} are both given as the history of "
                f"{project}. Give one."
            )
    return found


def read_history(repository: Repository, project: Project, progress: Progress) -> History:
    refs = own_refs(repository, project)
    commits = _commits(repository, refs, project.name.partition("/")[2], progress)
    _order_times(commits)
    tags = release_tags(_tags(repository, refs.tags, commits), project.releases)
    if not tags:
        raise RelgraphError(
            f"{repository.shown}: it has no tags that are versions, so it cannot tell what a "
            "release has. `git fetch --tags` gets them."
        )
    age = {commit: -place for place, commit in enumerate(commits.values())}
    _find_bases(tags, commits)
    tags.sort(key=lambda tag: (age[tag.base or tag.commit], tag.version))
    branches = _main_first(refs.branches, commits)
    newest_first = sorted(tags, key=lambda tag: tag.version, reverse=True)
    _spread_reach(commits, [*(tag.commit for tag in tags), *dict.fromkeys(branches)])
    main = branches or [tag.commit for tag in newest_first if tag.version.on_main][:1]
    landings = find_landings(commits, [*main, *(tag.commit for tag in newest_first)])
    is_shallow = repository.lines("rev-parse", "--is-shallow-repository") == ["true"]
    folder = repository.path.resolve()
    name = clean((folder.parent if folder.name == ".git" else folder).name)
    return History(name, is_shallow, tags, commits, landings, refs.warnings)


def _commits(
    repository: Repository, refs: Refs, name: str, progress: Progress
) -> dict[str, Commit]:
    """Each before its parents. Unlike `git log`, `rev-list` reads no .mailmap from a tree."""
    arguments = ("--no-commit-header", "--topo-order", "--encoding=UTF-8", _FORMAT, "--stdin")
    tips = sorted({*refs.tags.values(), *(branch.commit for branch in refs.branches)})
    commits: dict[str, Commit] = {}
    for record in repository.records(b"\0", "rev-list", *arguments, given=tips):
        if not record:
            continue
        hashes, time, authorship, subject, body = record.split("\n", 4)
        own, *parents = hashes.split()
        message = read_message(subject, body.strip(), name)
        identity = hash((authorship, subject))
        commits[own] = Commit(own, tuple(parents), _seconds(time), identity, message)
        if len(commits) % 20_000 == 0:
            progress(Detail(f"Reading {repository.shown}: {len(commits):,} commits"))
        if len(commits) > MAX_COMMITS:
            raise RelgraphError(f"{repository.shown}: the limit is {MAX_COMMITS:,} commits.")
    return commits


def _order_times(commits: dict[str, Commit]) -> None:
    """Clocks disagree, and a script makes several commits a second, but a revert must come last."""
    for commit in reversed(commits.values()):
        for parent in filter(None, map(commits.get, commit.parents)):
            if 0 <= parent.time - commit.time < _MOST_SKEW:
                commit.time = parent.time + 1


def _seconds(text: str) -> int:
    return min(int(text), _LAST_SECOND) if text.isdecimal() else 0


def _tags(repository: Repository, own: dict[str, str], commits: dict[str, Commit]) -> list[GitTag]:
    columns = "--format=%(refname:lstrip=2) %(creatordate:unix)"
    lines = repository.lines("for-each-ref", columns, "refs/tags")
    return [
        GitTag(clean(name), commit, _seconds(time) or commit.time)
        for name, time in (line.rsplit(" ", 1) for line in lines)
        if (commit := commits.get(own.get(name, "")))
    ]


def _main_first(branches: list[Branch], commits: dict[str, Commit]) -> list[Commit]:
    def order(branch: Branch) -> tuple[object, ...]:
        name = branch.name
        return (
            (*_MAIN_NAMES, name).index(name),
            name == "HEAD" or bool(re.search(r"\d", name)),
            -commits[branch.commit].time,
            name,
        )

    known = (one for one in branches if one.commit in commits)
    return [commits[one.commit] for one in sorted(known, key=order)]


def _find_bases(tags: list[ReleaseTag], commits: dict[str, Commit]) -> None:
    children = Counter(parent for commit in commits.values() for parent in commit.parents)
    tagged = {tag.commit for tag in tags}
    for tag in (one for one in tags if not children[one.commit.hash]):
        commit: Commit | None = tag.commit
        aside: list[Commit] = []
        while commit and len(commit.parents) == 1 and not commit.message.pr:
            aside.append(commit)
            commit = commits.get(commit.parents[0])
            if commit and children[commit.hash] > 1:
                tag.aside, tag.base = aside, commit
                break
            if commit in tagged:
                break


def _spread_reach(commits: dict[str, Commit], starts: list[Commit]) -> None:
    for place, commit in enumerate(starts):
        commit.reach |= 1 << place
    for commit in commits.values():
        for parent in filter(None, map(commits.get, commit.parents)):
            # Most commits have the reach of their child, and share one number with it.
            joined = parent.reach | commit.reach
            parent.reach = commit.reach if joined == commit.reach else joined
