"""Making a graph. Whatever is slow to import is imported where it is used."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import cache_folder

if TYPE_CHECKING:
    from relgraph.graph.summary import BuildSummary

PathLike = str | os.PathLike[str]


def fetched_folder() -> Path:
    return cache_folder() / "kubernetes"


def fetched_clone() -> Path:
    return cache_folder() / "kubernetes.git"


def listed(paths: PathLike | Iterable[PathLike]) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def with_fetched(
    sources: list[PathLike], git: list[PathLike]
) -> tuple[list[PathLike], list[PathLike]]:
    """With no sources, a build reads what was fetched. Another project's history stands alone."""
    from relgraph.graph.sources.git.reading import find_repositories

    if sources or (git and KUBERNETES not in find_repositories(git)):
        return sources, git
    if not git and fetched_clone().is_dir():
        git = [f"{KUBERNETES}={fetched_clone()}"]
    has_notes = any((fetched_folder() / "CHANGELOG").glob("*.md"))
    if not has_notes and not git:
        raise RelgraphError(
            "No source was given and nothing has been fetched. Give files or folders, or run "
            "`relgraph fetch` first."
        )
    return [fetched_folder()] if has_notes else [], git


def build(
    sources: PathLike | Iterable[PathLike] = (),
    graph: PathLike | None = None,
    *,
    git: PathLike | Iterable[PathLike] = (),
    release: str | None = None,
    corrections: PathLike | None = None,
    progress: Callable[[str], None] | None = None,
) -> "BuildSummary":
    """Read release notes and git histories, and replace the graph stored in the folder `graph`.

    Args:
        sources: Files, folders or `-`, each optionally after `OWNER/REPO=`. With none, what
            `relgraph fetch` got is read, unless `git` is of other projects only.
        graph: The folder. Default: `$RELGRAPH_GRAPH`, else the user's data folder.
        git: Checkouts or bare clones, each optionally after `OWNER/REPO=`.
        release: The version of any notes that do not name theirs.
        corrections: A TOML file that overrules what relgraph infers.
        progress: Called with a line of text at each step.

    >>> _ = Path("v1.0.0.md").write_text("- Mends the valve (#12)")
    >>> relgraph.build("acme/pump=v1.0.0.md", "pump").projects["acme/pump"]["changes"]
    1
    """
    from relgraph.graph.pipeline import build_graph

    inputs = with_fetched(listed(sources), listed(git))
    return build_graph(*inputs, graph, release, corrections, progress or (lambda _: None), False)
