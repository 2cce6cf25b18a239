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
from relgraph.graph.sources.git.release_tags import GitTag, release_tags
from relgraph.graph.sources.inputs import PROJECT_PATTERN
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean

MAX_COMMITS, MAX_REFS = 2_000_000, 50_000
_GITHUB_REMOTE = re.compile(
    rf"github\.com(?::\d+)?[:/]({PROJECT_PATTERN}?)(?:\.git)?/?\Z", re.I | re.A
)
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
        repository = Repository(Path(named[2] if named else text))
        repository.lines("rev-parse", "--git-dir")
        project = (named[1] if named else _project_of(repository)).lower()
        first = found.setdefault(project, repository)
        if not first.path.samefile(repository.path):
            raise RelgraphError(
                f"{first.shown} and {repository.shown} are both given as the history of "
                f"{project}. Give one."
            )
    return found


def _project_of(repository: Repository) -> str:
    lines = repository.lines("config", "--local", "--get-regexp", r"^remote\..*\.url$")
    remotes = {
        key.split(".")[1]: found[1].lower()
        for key, _, url in (line.partition(" ") for line in lines)
        if (found := _GITHUB_REMOTE.search(url))
    }
    # In a fork, the PR numbers are those of the upstream.
    project = remotes.get("upstream") or remotes.get("origin")
    if project or len(set(remotes.values())) == 1:
        return project or remotes.popitem()[1]
    raise RelgraphError(
        f"{repository.shown}: no GitHub remote tells which project it belongs to. "
        f"Give it as --git OWNER/REPO={repository.shown}"
    )


def read_history(repository: Repository, project: Project, progress: Progress) -> History:
    refs = _refs(repository)
    commits = _commits(repository, project.name.partition("/")[2], progress)
    _order_times(commits)
    refs = {name: target for name, target in refs.items() if target in commits}
    tags = release_tags(_tags(repository, refs, commits), project.releases)
    if not tags:
        raise RelgraphError(
            f"{repository.shown}: it has no tags that are versions, so it cannot tell what a "
            "release holds. `git fetch --tags` gets them."
        )
    age = {commit: -place for place, commit in enumerate(commits.values())}
    _find_bases(tags, commits)
    tags.sort(key=lambda tag: (age[tag.base or tag.commit], tag.version))
    branches = [commits[refs[name]] for name in _branches(refs, commits)]
    newest_first = sorted(tags, key=lambda tag: tag.version, reverse=True)
    _spread_reach(commits, [*(tag.commit for tag in tags), *dict.fromkeys(branches)])
    landings = find_landings(commits, [*branches, *(tag.commit for tag in newest_first)])
    is_shallow = repository.lines("rev-parse", "--is-shallow-repository") == ["true"]
    folder = repository.path.resolve()
    name = clean((folder.parent if folder.name == ".git" else folder).name)
    return History(name, is_shallow, tags, commits, landings)


def _refs(repository: Repository) -> dict[str, str]:
    """What each name leads to. For an annotated tag, a second line with ^{} gives the commit."""
    lines = (line.split(" ", 1) for line in repository.lines("show-ref", "--head", "--dereference"))
    refs = {
        name.removesuffix("^{}"): target
        for target, name in lines
        if name.startswith(("HEAD", "refs/heads/", "refs/remotes/", "refs/tags/"))
    }
    if len(refs) > MAX_REFS:
        raise RelgraphError(f"{repository.shown}: the limit is {MAX_REFS:,} branches and tags.")
    return refs


def _commits(repository: Repository, name: str, progress: Progress) -> dict[str, Commit]:
    """Each before its parents. Unlike `git log`, `rev-list` reads no .mailmap from a tree."""
    arguments = ("--topo-order", "--branches", "--remotes", "--tags", "--encoding=UTF-8", _FORMAT)
    commits: dict[str, Commit] = {}
    for record in repository.records(b"\0", "rev-list", "--no-commit-header", *arguments, "--"):
        if not record:
            continue
        hashes, time, authorship, subject, body = record.split("\n", 4)
        own, *parents = hashes.split()
        message = read_message(subject, body.strip(), name)
        identity = hash((authorship, subject))
        commits[own] = Commit(own, tuple(parents), _seconds(time), identity, message)
        if len(commits) % 20_000 == 0:
            progress(f"Reading {repository.shown}: {len(commits):,} commits")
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


def _tags(repository: Repository, refs: dict[str, str], commits: dict[str, Commit]) -> list[GitTag]:
    lines = repository.lines("for-each-ref", "--format=%(refname) %(creatordate:unix)", "refs/tags")
    return [
        GitTag(clean(name.removeprefix("refs/tags/")), commit, _seconds(time) or commit.time)
        for name, time in (line.rsplit(" ", 1) for line in lines)
        if (commit := commits.get(refs.get(name, "")))
    ]


def _branches(refs: dict[str, str], commits: dict[str, Commit]) -> list[str]:
    """The main one first, as a remote has it, since a checkout's own copy is often behind."""

    def order(name: str) -> tuple[object, ...]:
        last = name.split("/", 3 if name.startswith("refs/remotes/") else 2)[-1]
        return (
            (*_MAIN_NAMES, last).index(last),
            last == "HEAD" or bool(re.search(r"\d", last)),
            "/upstream/" not in name,
            not name.startswith("refs/remotes/"),
            -commits[refs[name]].time,
            name,
        )

    return sorted((name for name in refs if not name.startswith("refs/tags/")), key=order)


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
