"""Making a graph. Whatever is slow to import is imported where it is used."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from relgraph.graph.errors import RelgraphError
from relgraph.graph.files import cache_folder
from relgraph.graph.storage.store import graph_folder

if TYPE_CHECKING:
    from relgraph.graph.pipeline import BuildSummary, Reading
    from relgraph.graph.sources.downloads import FetchSummary

PathLike = str | os.PathLike[str]


def fetched_folder() -> Path:
    return cache_folder() / "kubernetes"


def default_sources() -> list[Path]:
    if not any((fetched_folder() / "CHANGELOG").glob("*.md")):
        raise RelgraphError(
            "No source was given and nothing has been fetched. Give files or folders, or run "
            "`relgraph fetch` first."
        )
    return [fetched_folder()]


def build(
    sources: PathLike | Iterable[PathLike] = (),
    graph: PathLike | None = None,
    *,
    release: str | None = None,
    corrections: PathLike | None = None,
    progress: Callable[[str], None] | None = None,
) -> "BuildSummary":
    """Read release notes, and replace the graph stored in the folder `graph`.

    Args:
        sources: Files, folders or `-`, each optionally after `OWNER/REPO=`. With none, the files
            of `relgraph fetch` are read.
        graph: The folder. Default: `$RELGRAPH_GRAPH`, else the user's data folder.
        release: The version of any notes that do not name theirs.
        corrections: A TOML file that overrules what relgraph infers.
        progress: Called with a line of text at each step.

    >>> _ = Path("v1.0.0.md").write_text("- Mends the valve (#12)")
    >>> relgraph.build("acme/pump=v1.0.0.md", "pump").projects["acme/pump"]["changes"]
    1
    """
    from relgraph.graph.pipeline import build_graph

    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    return build_graph(
        given or default_sources(),
        graph_folder(graph),
        release,
        Path(corrections) if corrections else None,
        progress or (lambda _: None),
    )


def examine(sources: Iterable[PathLike], release: str | None) -> "Reading":
    """What a build would find in the sources, with nothing stored."""
    from relgraph.graph.pipeline import examine_sources

    return examine_sources(sources, release)


def fetch(
    timeout: float, progress: Callable[[str], None], **addresses: str | None
) -> "FetchSummary":
    from relgraph.graph.sources import fetch as fetching

    given = {name: url for name, url in addresses.items() if url is not None}
    return fetching.fetch(fetched_folder(), fetching.Addresses(**given), timeout, progress)
