"""Picks out the branches and tags that are the project's, and not a fork's or a user's own."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from relgraph.graph.model.records import Project
from relgraph.graph.model.tags import parse_release
from relgraph.graph.sources.git.program import Repository
from relgraph.graph.sources.git.remotes import own_remotes, remotes_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted

MAX_REFS = 50_000
_MADE_HERE = re.compile(
    r"commit|revert|cherry-pick|am:|rebase.*\((?:pick|squash|fixup)|.*Merge made"
)
_LOCAL, _REMOTE, _TAG = "refs/heads/", "refs/remotes/", "refs/tags/"


class Branch(NamedTuple):
    name: str
    commit: str


class Refs(NamedTuple):
    branches: list[Branch]
    # The commit of each tag that is a version.
    tags: dict[str, str]
    # What was left out that a user would miss, in words.
    warnings: list[str]


def own_refs(repository: Repository, project: Project) -> Refs:
    refs = _refs(repository)
    tags = {
        name: commit
        for ref, commit in refs.items()
        if ref.startswith(_TAG) and parse_release(name := ref.removeprefix(_TAG))
    }
    branches = {ref: commit for ref, commit in refs.items() if not ref.startswith(_TAG)}
    remotes = remotes_of(repository)
    chosen = own_remotes(remotes, project.name)
    own = {
        ref: Branch(tracked, fetched)
        for remote in chosen
        for ref, commit in branches.items()
        if ref.startswith(_REMOTE) and (tracked := remote.branch_at(ref))
        if (fetched := _as_fetched(repository, ref, commit) if remote.pushes_elsewhere else commit)
    }
    if not own and (not remotes or _is_bare(repository)):
        return Refs([Branch(_short(ref), commit) for ref, commit in branches.items()], tags, [])
    if not own and chosen and any(ref.startswith(_REMOTE) for ref in branches):
        raise RelgraphError(
            f"{repository.shown}: it has another remote's branches, and none of {project.name}. "
            "Run `git fetch --all` there."
        )
    if not own:
        warning = (
            f"has no branch from a remote that is {project.name}, so only its tags are read. "
            "Add that remote if need be, and run `git fetch` on it."
        )
        # A fork can have tags of its own, which the project's notes do not know.
        noted = {name: one for name, one in tags.items() if parse_release(name) in project.releases}
        return Refs([], noted or tags, [warning])
    others = {
        ref: commit
        for ref, commit in branches.items()
        if ref.startswith(_LOCAL) or any(one.branch_at(ref) for one in remotes.values())
    }
    foreign = _foreign(repository, tags.values(), others, [one.commit for one in own.values()])
    kept = {name: commit for name, commit in tags.items() if commit not in foreign}
    warning = (
        f"has {counted(len(tags) - len(kept), 'version tag')} on commits that are not known to be "
        f"those of {project.name}. Such tags are not read."
    )
    return Refs(list(own.values()), kept, [warning] * (kept != tags))


def _reflog(repository: Repository, ref: str) -> list[tuple[str, str]]:
    """Each commit that the ref has been at, and what moved it there. The newest comes first."""
    arguments = (
        "--walk-reflogs",
        "--no-mailmap",
        "--encoding=UTF-8",
        "--ignore-missing",
        "--format=%H %gs",
        ref,
        "--",
    )
    return [line.partition(" ")[::2] for line in repository.lines("log", *arguments)]


def _as_fetched(repository: Repository, ref: str, commit: str) -> str | None:
    """A push to a fork moves the ref too."""
    moves = _reflog(repository, ref)
    return next((one for one, why in moves if why != "update by push"), None if moves else commit)


def _refs(repository: Repository) -> dict[str, str]:
    """What each name leads to. For an annotated tag, a second line with ^{} gives the commit."""
    lines = (line.split(" ", 1) for line in repository.lines("show-ref", "--head", "--dereference"))
    refs = {
        name.removesuffix("^{}"): target
        for target, name in lines
        if name.startswith(("HEAD", _LOCAL, _REMOTE, _TAG))
    }
    if len(refs) > MAX_REFS:
        raise RelgraphError(f"{repository.shown}: the limit is {MAX_REFS:,} branches and tags.")
    return refs


def _is_bare(repository: Repository) -> bool:
    return repository.lines("config", "--local", "--type=bool", "core.bare") == ["true"]


def _short(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith(_REMOTE) else 2)[-1]


def _foreign(
    repository: Repository, tagged: Collection[str], others: dict[str, str], own: list[str]
) -> set[str]:
    """The tagged commits that a fork's branch has, or that were made here and never pushed."""

    def reached(tips: Iterable[str], *bases: str) -> set[str]:
        given = [*tips, *(f"^{commit}" for commit in (*own, *bases))]
        return set(repository.records(b"\n", "rev-list", "--stdin", given=given)) & set(tagged)

    if not (aside := reached(tagged)):
        return set()
    made_here = (one for one, why in _reflog(repository, "HEAD") if _MADE_HERE.match(why))
    forks = (commit for ref, commit in others.items() if ref.startswith(_REMOTE))
    foreign = aside.intersection(made_here) | reached(forks)
    for ref in (one for one in others if one.startswith(_LOCAL)):
        # A branch may have been started from the tag of a release whose branch is gone.
        start = [commit for commit, _ in _reflog(repository, ref)[-1:]]
        foreign |= reached([others[ref]], *start)
    return foreign
