"""The stored graph: a manifest, and the compressed N-Triples that it names.

The data file is named for its content, so replacing the manifest is the one step that switches a
folder from the old graph to the new.
"""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import FORMAT_VERSION
from relgraph.graph.storage.migrations import migrate
from relgraph.graph.support.errors import RelgraphError, reason

MANIFEST = "manifest.json"
# The folder in which a site has its graph.
PUBLISHED = "graph"


class Stored(NamedTuple):
    """One build of a graph."""

    folder: Path
    sha256: str
    triples: int
    format: int = FORMAT_VERSION

    @property
    def data(self) -> Path:
        return self.folder / f"graph-{self.sha256[:16]}.nt.gz"

    @property
    def manifest(self) -> bytes:
        fields = {"format": self.format, "data": self.data.name, "sha256": self.sha256}
        return json.dumps(fields | {"triples": self.triples}, indent=2).encode() + b"\n"

    def read(self) -> bytes:
        """The N-Triples, checked against the manifest, in today's format."""
        import gzip
        import hashlib
        import zlib

        try:
            content = gzip.decompress(self.data.read_bytes())
        except (OSError, EOFError, zlib.error) as error:
            cause = reason(error) if isinstance(error, OSError) else "it is cut off or damaged"
            raise RelgraphError(f"{self.data}: {cause}. Run `relgraph build` again.") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise RelgraphError(f"{self.data}: it was altered. Run `relgraph build` again.")
        return migrate(content, self.format)


def graph_folder(given: str | os.PathLike[str] | None) -> Path:
    """The folder given, else `RELGRAPH_GRAPH`, else the user's data folder."""
    if chosen := given or os.environ.get("RELGRAPH_GRAPH"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("relgraph") / "graph"


def open_stored(folder: Path) -> Stored:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        version = manifest["format"]
        if version > FORMAT_VERSION:
            raise RelgraphError(
                f"The graph in {folder} has format {version}, and this relgraph reads up to format "
                f"{FORMAT_VERSION}. Upgrade relgraph, or build the graph again."
            )
        if not re.fullmatch("[0-9a-f]{64}", manifest["sha256"]):
            raise ValueError
        return Stored(folder, manifest["sha256"], int(manifest["triples"]), version)
    except (FileNotFoundError, NotADirectoryError):
        raise RelgraphError(
            f"There is no graph in {folder} yet. Try the sample with `relgraph demo`, get "
            "Kubernetes with `relgraph fetch` and `relgraph build`, or a published graph with "
            "`relgraph pull URL`. For notes of your own: `relgraph build PATH`."
        ) from None
    except OSError as error:
        raise RelgraphError(f"{path}: {reason(error)}.") from error
    except (ValueError, KeyError, TypeError) as error:
        check_own_folder(folder)
        raise RelgraphError(f"{path} is damaged. Run `relgraph build` again.") from error


def check_own_folder(folder: Path) -> None:
    """Refuse a folder whose manifest is another program's. An empty or cut-off one is ours."""
    path = folder / MANIFEST
    if not path.exists() or any(folder.glob("graph-*.nt.gz")):
        return
    try:
        opening = b"".join(path.read_bytes()[:100].strip(b"\0").split())
    except OSError as error:
        raise RelgraphError(f"{path}: {reason(error)}.") from error
    if not (
        b'{"format":'.startswith(opening) or re.match(rb'\{"format":\d+(?:,"d|,?"?\Z)', opening)
    ):
        raise RelgraphError(
            f"{path} is not a graph that this relgraph wrote. Choose another folder with --graph."
        )
