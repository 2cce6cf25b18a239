"""Keeps a folder of downloads current. Only a whole, readable file replaces an older one."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
import requests
import xxhash

from relgraph.graph.sources.formats import read_source
from relgraph.graph.sources.git.github_files import GitHubFiles
from relgraph.graph.sources.http_client import (
    DownloadError,
    HttpClient,
    NotFoundError,
    ThrottledError,
    UnreachableError,
)
from relgraph.graph.sources.unpacking import MAX_FILE_BYTES, text_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source, replacing
from relgraph.graph.support.text import Detail, clean

_VALIDATORS, _UNFINISHED = ".validators.json", ".unfinished.json"
# For this long, a rerun does not ask again for what a run that was cut short has settled.
_RESUME_SECONDS = 6 * 3600


@dataclass
class FetchSummary:
    folder: Path
    downloaded: int = 0
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)
    # Why it stopped with only some of the changelogs.
    throttled: str | None = None


class Downloader:
    def __init__(self, folder: Path, timeout: float, progress: Callable[[str], None]) -> None:
        self.folder, self.timeout, self.progress = folder, timeout, progress
        self.summary = FetchSummary(folder)
        self.validators: dict[str, dict[str, str]] = {}
        with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
            kept = (folder / _VALIDATORS).read_bytes()
            self.validators = msgspec.json.decode(kept, type=dict[str, dict[str, str]])
        # When each address was last settled, by this run or by one that did not finish.
        self.settled: dict[str, float] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            earlier = dict(json.loads((folder / _UNFINISHED).read_bytes())).items()
            self.settled = {
                url: at for url, at in earlier if 0 <= time.time() - at < _RESUME_SECONDS
            }
        self.refusals: dict[str, str] = {}
        self._by_git = GitHubFiles(folder, timeout, progress)
        again = "Run `relgraph fetch` again {}; it goes on from here."
        self._client = HttpClient(timeout, again, self.summary.warnings.append)

    def save_state(self) -> None:
        kept = {url: at for url, at in self.settled.items() if _host(url) in self.refusals}
        with replacing(self.folder / _UNFINISHED) as file:
            file.write(json.dumps(kept).encode())
        with replacing(self.folder / _VALIDATORS) as file:
            file.write(json.dumps(self.validators).encode())

    def get_all(self, files: dict[str, str]) -> Iterator[DownloadError]:
        """Those that are missing come first. Gives each failure, and stops where the host fails."""
        cloned = self._by_git.get(files.values())
        order = sorted(files, key=lambda name: (self.folder / name).exists())
        for count, name in enumerate(order, 1):
            try:
                self._get(files[name], name, cloned)
            except UnreachableError as error:
                left = len(files) - count
                yield type(error)(f"{error}" + f" {left} more files were not tried." * bool(left))
                return
            except DownloadError as error:
                yield error

    def get_optional(self, files: dict[str, str]) -> None:
        self.summary.warnings += map(str, self.get_all(files))

    def get(self, url: str, name: str) -> bytes:
        """A name that starts with a dot is a listing, which builds do not read."""
        return self._get(url, name, self._by_git.get([url]))

    def _get(self, url: str, name: str, cloned: dict[str, bytes | None]) -> bytes:
        self.progress(Detail(f"Fetching {name.lstrip('.')}"))
        if url not in cloned:
            return self._get_by_http(url, name)
        if (content := cloned[url]) is None:
            raise DownloadError(f"{url}: no such file.")
        self.put(url, name, content)
        self.validators.pop(name, None)
        return content

    def _get_by_http(self, url: str, name: str) -> bytes:
        path, shown = self.folder / name, clean(url)
        if shown in self.settled and not path.exists():
            raise DownloadError(f"{shown}: HTTP 404.")
        if shown in self.settled:
            self.summary.unchanged += not name.startswith(".")
            return path.read_bytes()
        headers = dict(self.validators.get(name, {}))
        # A cached file that was damaged is asked for anew.
        if not path.exists() or headers.pop("of", None) != _identity(shown, path.read_bytes()):
            headers = {}
        response, content = self._download(url, headers)
        if response.status_code == 304 and headers:
            self.settled[shown] = time.time()
            self.summary.unchanged += not name.startswith(".")
            return path.read_bytes()
        self._store(shown, name, content)
        self.settled[shown] = time.time()
        given = {
            "If-None-Match": response.headers.get("ETag"),
            "If-Modified-Since": response.headers.get("Last-Modified"),
        }
        given["of"] = _identity(shown, content)
        self.validators[name] = {key: one for key, one in given.items() if one}
        return content

    def put(self, origin: str, name: str, content: bytes) -> None:
        """Keep a file that came inside another."""
        path = self.folder / name
        if path.is_file() and path.read_bytes() == content:
            self.summary.unchanged += not name.startswith(".")
        else:
            self._store(origin, name, content)

    def _store(self, origin: str, name: str, content: bytes) -> None:
        if not name.startswith("."):
            _check_readable(origin, name, content)
            self.summary.downloaded += 1
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content)

    def _download(self, url: str, headers: dict[str, str]) -> tuple[requests.Response, bytes]:
        shown = clean(url)
        if _host(shown) in self.refusals:
            raise ThrottledError(self.refusals[_host(shown)])
        try:
            return self._client.get(url, headers, MAX_FILE_BYTES)
        except NotFoundError:
            self.settled[shown] = time.time()
            raise
        except ThrottledError as error:
            self.refusals[_host(shown)] = str(error)
            raise


def _identity(url: str, content: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(url.encode() + content)


def _host(url: str) -> str:
    return urlsplit(url).netloc


def _check_readable(url: str, name: str, content: bytes) -> None:
    """A proxy's login page must not replace a good file."""
    try:
        read_source(Source(url, name, text_of(content, url)))
    except RelgraphError as error:
        raise DownloadError(str(error)) from error


@contextlib.contextmanager
def as_warning(downloader: Downloader) -> Iterator[None]:
    """For an optional source, whose failure must not end the fetch."""
    try:
        yield
    except RelgraphError as error:
        downloader.summary.warnings.append(str(error))
