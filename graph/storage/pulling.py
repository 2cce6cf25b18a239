"""Downloads a graph that someone else built, checks it, and switches to it as a build does."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple
from urllib.parse import urljoin, urlsplit

import msgspec

from relgraph.graph.rdf.vocabulary import FORMAT_VERSION, RG
from relgraph.graph.sources.http_client import HttpClient, NotFoundError
from relgraph.graph.storage.indexing import NotAGraphError
from relgraph.graph.storage.saving import Packed, Replaced, check_destination, save
from relgraph.graph.storage.store import MANIFEST, PUBLISHED, Stored, open_stored
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean, excerpt

_MIB = 2**20
# All of Kubernetes is 9 MiB, or 130 unpacked.
MOST_DOWNLOADED, MOST_UNPACKED, MOST_TRIPLES = 200 * _MIB, 2048 * _MIB, 10_000_000
_LONGEST_TRIPLE = 16 * _MIB
_FORMAT = re.compile(rf'<{RG}formatVersion> "(\d{{1,9}})"'.encode())


class _Format(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1)]


class _Manifest(_Format):
    data: str
    sha256: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
    triples: Annotated[int, msgspec.Meta(ge=1)]


class Pulled(NamedTuple):
    stored: Stored
    is_new: bool
    replaced: Replaced | None = None


def pull(url: str, folder: Path, timeout: float, progress: Callable[[str], None]) -> Pulled:
    check_destination(folder)
    client = HttpClient(timeout, "Try again {}.", progress)
    address, content = _get_manifest(client, url)
    stored = _described(content, clean(address), folder)
    with suppress(RelgraphError):
        if open_stored(folder) == stored and stored.read():
            return Pulled(stored, is_new=False)
    address = urljoin(address, stored.data.name)
    progress(f"Downloading {clean(address)}")
    _, gzipped = client.get(address, {}, MOST_DOWNLOADED, is_gzip=True)
    try:
        _check(gzipped, stored)
        progress("Indexing")
        packed = Packed(gzipped, stored.sha256, stored.triples, stored.format, is_own=False)
        return Pulled(stored, True, save(folder, packed, progress))
    except NotAGraphError as error:
        raise RelgraphError(
            f"{clean(address)}: {error}. Any earlier graph is unchanged."
        ) from error


def _get_manifest(client: HttpClient, url: str) -> tuple[str, bytes]:
    """From the address of a site, of its home page, of a graph's folder, or of the manifest."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https"):
        raise RelgraphError(f"'{excerpt(clean(url))}' is not an address like https://HOST/PATH/.")
    path = parts.path.removesuffix("index.html").rstrip("/")
    is_manifest = path.endswith(f"/{MANIFEST}")
    for end in [""] if is_manifest else [f"/{PUBLISHED}/{MANIFEST}", f"/{MANIFEST}"]:
        address = parts._replace(path=path + end, query="", fragment="").geturl()
        with suppress(NotFoundError):
            # A cache's old manifest would name a file that the site no longer has.
            return address, client.get(address, {"Cache-Control": "no-cache"}, _MIB)[1]
    raise RelgraphError(
        f"{clean(url)} has no {MANIFEST} (HTTP 404). Give the address of a site that "
        "`relgraph site` wrote."
    )


def _described(content: bytes, shown: str, folder: Path) -> Stored:
    if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        raise RelgraphError(
            f"{shown} is a web page, not a graph's manifest. The address may be wrong, or behind "
            "a login."
        )
    try:
        # A later format may have other fields.
        if (version := msgspec.json.decode(content, type=_Format).format) > FORMAT_VERSION:
            raise RelgraphError(
                f"The graph at {shown} has format {version}, and this relgraph reads up to format "
                f"{FORMAT_VERSION}. Upgrade relgraph."
            )
        manifest = msgspec.json.decode(content, type=_Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise RelgraphError(f"{shown} is not a graph's manifest: {error}.") from error
    stored = Stored(folder, manifest.sha256, manifest.triples, manifest.format)
    if manifest.data != stored.data.name:
        raise RelgraphError(
            f"{shown} names the file '{excerpt(manifest.data)}'. Only {stored.data.name}, in the "
            "same folder, is taken."
        )
    if stored.triples > MOST_TRIPLES:
        raise RelgraphError(f"{shown}: the graph is over the limit of {MOST_TRIPLES:,} triples.")
    return stored


def _check(gzipped: bytes, stored: Stored) -> None:
    """Piece by piece, as a small download can unpack to any size."""
    checksum, size, triples, formats = hashlib.sha256(), 0, 0, set[int]()
    try:
        with gzip.open(io.BytesIO(gzipped)) as lines:
            while piece := lines.read(_MIB) + lines.readline(_LONGEST_TRIPLE):
                size, triples = size + len(piece), triples + piece.count(b"\n")
                if size > MOST_UNPACKED:
                    raise NotAGraphError(f"it unpacks to over {MOST_UNPACKED // _MIB:,} MiB")
                if len(piece) == _MIB + _LONGEST_TRIPLE:
                    raise NotAGraphError(f"it has a line of over {_LONGEST_TRIPLE // _MIB} MiB")
                if triples > stored.triples:
                    break
                checksum.update(piece)
                formats.update(map(int, _FORMAT.findall(piece)))
    except (OSError, EOFError, zlib.error) as error:
        is_page = gzipped.lstrip().startswith(b"<")
        cause = "it is a web page, or not compressed" if is_page else "it is cut off or damaged"
        raise NotAGraphError(cause) from error
    if (checksum.hexdigest(), triples) != (stored.sha256, stored.triples):
        raise NotAGraphError("it does not have the checksum and size that the manifest gives")
    if formats != {stored.format}:
        raise NotAGraphError(f"it is not a graph of format {stored.format}")
