"""Keeps a folder of downloads current. Only a whole, readable file replaces an older one."""

import contextlib
import json
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from relgraph.graph.sources.formats import read_source
from relgraph.graph.sources.unpacking import MAX_FILE_BYTES, text_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source, replacing

_CONNECT_SECONDS, _LONGEST_WAIT = 5, 60

_VALIDATORS, _UNFINISHED = ".validators.json", ".unfinished.json"
# For this long, a rerun does not ask again for what a run that was cut short has settled.
_RESUME_SECONDS = 6 * 3600


@dataclass
class FetchSummary:
    folder: Path
    downloaded: int = 0
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)


class DownloadError(RelgraphError):
    pass


class _UnreachableError(DownloadError):
    """The host itself is failing, so its other files are not worth trying."""


class _Retry(urllib3.Retry):
    """Gives up, rather than come back before the server said to."""

    def increment(self, *arguments: Any, **named: Any) -> "_Retry":
        response = named.get("response")
        if response and (self.get_retry_after(response) or 0) > _LONGEST_WAIT:
            raise urllib3.exceptions.MaxRetryError(named["_pool"], "")
        return super().increment(*arguments, **named)


class Downloader:
    def __init__(self, folder: Path, timeout: float, progress: Callable[[str], None]) -> None:
        self.folder, self.timeout, self.progress = folder, timeout, progress
        self.summary = FetchSummary(folder)
        self.validators: dict[str, dict[str, str]] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self.validators = dict(json.loads((folder / _VALIDATORS).read_bytes()))
        # When each address was last settled, by this run or by one that did not finish.
        self.settled: dict[str, float] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            earlier = dict(json.loads((folder / _UNFINISHED).read_bytes())).items()
            self.settled = {
                url: at for url, at in earlier if 0 <= time.time() - at < _RESUME_SECONDS
            }
        self.refusals: dict[str, str] = {}
        # requests takes proxies from HTTPS_PROXY, HTTP_PROXY and NO_PROXY by itself.
        self.http = requests.Session()
        retries = _Retry(
            total=3,
            connect=1,
            read=1,
            other=0,
            backoff_factor=0.3,
            status_forcelist=(429, 500, 502, 503, 504),
            raise_on_status=False,
        )
        for scheme in ("http://", "https://"):
            self.http.mount(scheme, HTTPAdapter(max_retries=retries))

    def save_state(self) -> None:
        kept = {
            url: at for url, at in self.settled.items() if urlsplit(url).netloc in self.refusals
        }
        with replacing(self.folder / _UNFINISHED) as file:
            file.write(json.dumps(kept).encode())
        with replacing(self.folder / _VALIDATORS) as file:
            file.write(json.dumps(self.validators).encode())

    def missing_first(self, files: dict[str, str]) -> dict[str, str]:
        return dict(sorted(files.items(), key=lambda pair: (self.folder / pair[0]).exists()))

    def get_optional(self, files: dict[str, str]) -> None:
        for count, (name, url) in enumerate(self.missing_first(files).items(), 1):
            try:
                self.get(url, name)
            except _UnreachableError as error:
                rest = (
                    f" {len(files) - count} more files from there were not tried."
                    if len(files) > count
                    else ""
                )
                self.summary.warnings.append(f"{error}{rest}")
                return
            except DownloadError as error:
                self.summary.warnings.append(str(error))

    def get(self, url: str, name: str) -> bytes:
        """A name that starts with a dot is a listing, which builds do not read."""
        self.progress(f"Fetching {name.lstrip('.')}")
        path = self.folder / name
        if url in self.settled and not path.exists():
            raise DownloadError(f"{url}: HTTP 404.")
        if url in self.settled:
            self.summary.unchanged += not name.startswith(".")
            return path.read_bytes()
        known = self.validators.get(name, {}) if path.exists() else {}
        headers = {
            key: value for key, value in known.items() if key != "url" and known["url"] == url
        }
        response, content = self._download(url, headers)
        if response.status_code == 304 and headers:
            self.settled[url] = time.time()
            self.summary.unchanged += not name.startswith(".")
            return path.read_bytes()
        self._store(url, name, content)
        self.settled[url] = time.time()
        given = {
            "If-None-Match": response.headers.get("ETag"),
            "If-Modified-Since": response.headers.get("Last-Modified"),
        }
        self.validators[name] = {"url": url} | {key: value for key, value in given.items() if value}
        return content

    def put(self, origin: str, name: str, content: bytes) -> None:
        """Keep a file that came inside another."""
        path = self.folder / name
        if path.is_file() and path.read_bytes() == content:
            self.summary.unchanged += 1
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
        timeouts = (min(_CONNECT_SECONDS, self.timeout), self.timeout)
        try:
            host = urlsplit(url).netloc
            if host in self.refusals:
                raise _UnreachableError(self.refusals[host])
            with self.http.get(url, headers=headers, timeout=timeouts, stream=True) as response:
                status = response.status_code
                if status == 429:
                    self.refusals[host] = f"{url}: HTTP 429. {_when_to_return(response)}"
                    raise _UnreachableError(self.refusals[host])
                if status == 404:
                    self.settled[url] = time.time()
                if status not in (200, 304):
                    kind = _UnreachableError if status >= 500 else DownloadError
                    raise kind(f"{url}: HTTP {status}.")
                return response, self._body(url, response)
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            if isinstance(error, requests.exceptions.ProxyError):
                cause = "cannot reach the proxy"
            elif isinstance(error, requests.exceptions.SSLError):
                cause = "its certificate is not trusted (see REQUESTS_CA_BUNDLE)"
            elif isinstance(error, ValueError):
                cause = "not a usable http or https address"
            elif "timed out" in str(error):
                cause = "timed out"
            elif isinstance(error, requests.ConnectionError):
                cause = "cannot connect; is the network down?"
            else:
                raise DownloadError(f"{url}: the download was cut off.") from error
            raise _UnreachableError(
                f"{url}: {cause}{'' if cause.endswith('?') else '.'}"
            ) from error

    def _body(self, url: str, response: requests.Response) -> bytes:
        # The socket's timeout alone would let a server drip bytes for ever.
        deadline = time.monotonic() + 10 * self.timeout
        content = bytearray()
        while chunk := response.raw.read1(2**16, decode_content=True):
            content += chunk
            if len(content) > MAX_FILE_BYTES:
                raise DownloadError(
                    f"{url}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB."
                )
            if time.monotonic() > deadline:
                raise _UnreachableError(f"{url}: timed out.")
        return bytes(content)


def _when_to_return(response: requests.Response) -> str:
    seconds = _Retry().get_retry_after(response.raw)
    when = f"in {math.ceil(seconds / 60)} min" if seconds else "later"
    return f"Run `relgraph fetch` again {when}; it goes on from here."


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
