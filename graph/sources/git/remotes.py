"""A repository's remotes, and which of them is the project's."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from relgraph.graph.sources.git.program import Repository
from relgraph.graph.sources.inputs import PROJECT_PATTERN
from relgraph.graph.support.errors import RelgraphError

# An ssh alias for a second account is often `github.com-work` or `github-work`.
_GITHUB = re.compile(
    rf"(?:github\.com(?:-[\w-]+)?(?::\d+)?[:/]|(?<![\w./-])(?:github|gh)(?:[-_][\w-]+)?:)"
    rf"({PROJECT_PATTERN}?)(?:\.git)?/?\Z",
    re.I | re.A,
)


@dataclass
class Remote:
    urls: list[str] = field(default_factory=list)
    refspecs: list[str] = field(default_factory=list)
    push_urls: list[str] = field(default_factory=list)

    @property
    def pushes_elsewhere(self) -> bool:
        pushed = Remote(self.push_urls)
        is_same = self.project and pushed.project == self.project
        return not (is_same or set(self.push_urls) <= set(self.urls))

    @property
    def project(self) -> str | None:
        return next((found[1].lower() for url in self.urls if (found := _GITHUB.search(url))), None)

    def is_of(self, project: str) -> bool:
        """On any host, as a mirror keeps the name."""
        ending = re.compile(rf"[:/]{re.escape(project)}(?:\.git)?/?\Z", re.I)
        return any(map(ending.search, self.urls))

    def branch_at(self, ref: str) -> str | None:
        """Its branch that a ref tracks. Open PRs are often fetched to among the branches."""
        sources = []
        for source, _, target in (one.lstrip("+").partition(":") for one in self.refspecs):
            if found := re.fullmatch(re.escape(target).replace(r"\*", "(.*)"), ref):
                sources.append(source.replace("*", "".join(found.groups())))
        branches = [one.removeprefix("refs/heads/") for one in sources]
        is_branch = branches and not any(one.startswith("refs/") for one in branches)
        return branches[0] if is_branch else None


def remotes_of(repository: Repository) -> dict[str, Remote]:
    remotes: dict[str, Remote] = defaultdict(Remote)
    for key, value in repository.settings(r"^remote\..*\.(url|fetch|pushurl)$"):
        name, _, setting = key.removeprefix("remote.").rpartition(".")
        own = remotes[name]
        {"url": own.urls, "fetch": own.refspecs, "pushurl": own.push_urls}[setting].append(value)
    # These have a short form such as `gh:owner/repo` written out.
    for line in repository.lines("remote", "--verbose"):
        if (found := re.match(r"(\S+)\t(.+) \(fetch\)", line)) and found[1] in remotes:
            remotes[found[1]].urls.append(found[2])
    return {name: remote for name, remote in remotes.items() if remote.urls}


def project_of(repository: Repository) -> str:
    on_github = {name: one for name, one in remotes_of(repository).items() if one.project}
    if project := next((one.project for one in _likeliest(on_github)), None):
        return project
    raise RelgraphError(
        f"{repository.shown}: no GitHub remote tells which project it belongs to. "
        f"Give it as --git OWNER/REPO={repository.shown}"
    )


def own_remotes(remotes: dict[str, Remote], project: str) -> list[Remote]:
    """Failing one of its name, one that may be a mirror. Another on GitHub may be a fork."""
    elsewhere = {name: one for name, one in remotes.items() if not one.project}
    named = {name: one for name, one in elsewhere.items() if one.is_of(project)}
    return [one for one in remotes.values() if one.project == project] or _likeliest(
        named or elsewhere
    )


def _likeliest(remotes: dict[str, Remote]) -> list[Remote]:
    """In a fork, the PR numbers are those of the upstream."""
    if usual := remotes.get("upstream") or remotes.get("origin"):
        return [usual]
    is_one = len({one.project or one.urls[0] for one in remotes.values()}) == 1
    return list(remotes.values()) if is_one else []
