"""Picks out the branches and tags that are the project's, and not a fork's or a user's own."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from relgraph.graph.model.records import Project
from relgraph.graph.model.tags import parse_release
from relgraph.graph.sources.git.program import Repository
from relgraph.graph.sources.git.remotes import own_remotes, remotes_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted

MAX_REFS = 50_000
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
    if not remotes or _is_bare(repository):
        return Refs([Branch(_short(ref), commit) for ref, commit in branches.items()], tags, [])
    own = {
        ref: Branch(tracked, commit)
        for remote in own_remotes(remotes, project.name)
        for ref, commit in branches.items()
        if (tracked := remote.branch_at(ref))
    }
    if not own:
        warning = (
            f"has no branch from a remote that is {project.name}, so only its tags are read. "
            "Add that remote if need be, and run `git fetch` on it."
        )
        return Refs([], tags, [warning])
    others = {
        ref: commit
        for ref, commit in branches.items()
        if ref not in own
        and (ref.startswith(_LOCAL) or any(one.branch_at(ref) for one in remotes.values()))
    }
    unnoted = {
        name: one for name, one in tags.items() if parse_release(name) not in project.releases
    }
    foreign = _foreign(repository, unnoted.values(), others, [one.commit for one in own.values()])
    kept = {name: one for name, one in tags.items() if name not in unnoted or one not in foreign}
    warning = (
        f"has {counted(len(tags) - len(kept), 'version tag')} on branches that are not those of "
        f"{project.name}. Such tags are not read."
    )
    return Refs(list(own.values()), kept, [warning] * (kept != tags))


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
    """Also for a work tree of a bare clone, whose local branches are the remote's."""
    return repository.lines("config", "--local", "--type=bool", "core.bare") == ["true"]


def _short(ref: str) -> str:
    return ref.split("/", 3 if ref.startswith(_REMOTE) else 2)[-1]


def _foreign(
    repository: Repository, tagged: Collection[str], others: dict[str, str], own: list[str]
) -> set[str]:
    """The tagged commits that a fork's branch has, or that were made on a local one."""

    def reached(tips: Iterable[str], *bases: str) -> set[str]:
        given = [*tips, *(f"^{commit}" for commit in (*own, *bases))]
        return set(repository.records(b"\n", "rev-list", "--stdin", given=given)) & set(tagged)

    if not reached(others.values()):
        return set()
    foreign = reached(commit for ref, commit in others.items() if ref.startswith(_REMOTE))
    for ref in (one for one in others if one.startswith(_LOCAL)):
        # A branch may have been started from the tag of a release whose branch is gone.
        start = repository.lines("rev-list", "--walk-reflogs", ref, "--")[-1:]
        foreign |= reached([others[ref]], *start)
    return foreign
