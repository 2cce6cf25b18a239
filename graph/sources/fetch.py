"""Downloads Kubernetes' changelogs, JSON and release dates into a cache."""

import contextlib
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import requests
import urllib3
from requests.adapters import HTTPAdapter

from relgraph.graph.errors import RelgraphError, reason
from relgraph.graph.files import locked, replacing
from relgraph.graph.model import Source
from relgraph.graph.sources.formats import read_source
from relgraph.graph.sources.unpacking import MAX_FILE_BYTES, text_of
from relgraph.graph.versions import parse_version

_GITHUB = "https://raw.githubusercontent.com"
_DRAFT, _FIRST_DRAFT = "release-notes-draft.json", 21
_CONNECT_SECONDS, _LONGEST_WAIT = 5, 60
_VALIDATORS = ".validators.json"


class Addresses(NamedTuple):
    changelogs: str = f"{_GITHUB}/kubernetes/kubernetes/master/CHANGELOG"
    downloads: str = "https://dl.k8s.io"
    drafts: str = f"{_GITHUB}/kubernetes/sig-release/master/releases"
    dates: str = f"{_GITHUB}/endoflife-date/release-data/main/releases/kubernetes.json"


@dataclass
class FetchSummary:
    folder: Path
    downloaded: int = 0
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)


class _FailedError(RelgraphError):
    pass


class _UnreachableError(_FailedError):
    """The host itself is failing, so its other files are not worth trying."""


def fetch(
    folder: Path, addresses: Addresses, timeout: float, progress: Callable[[str], None]
) -> FetchSummary:
    try:
        with locked(folder, progress):
            fetcher = _Fetcher(folder, timeout, progress)
            try:
                fetcher.fetch_all(Addresses(*(url.rstrip("/") for url in addresses)))
            finally:
                fetcher.save_validators()
            return fetcher.summary
    except _FailedError as error:
        raise RelgraphError(f"{error} The cache in {folder} is kept.") from error
    except OSError as error:
        raise RelgraphError(f"Cannot write to {folder}: {reason(error)}.") from error


class _Fetcher:
    def __init__(self, folder: Path, timeout: float, progress: Callable[[str], None]) -> None:
        self.folder, self.timeout, self.progress = folder, timeout, progress
        self.summary = FetchSummary(folder)
        self.validators: dict[str, dict[str, str]] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self.validators = dict(json.loads((folder / _VALIDATORS).read_bytes()))
        # requests takes proxies from HTTPS_PROXY, HTTP_PROXY and NO_PROXY by itself.
        self.http = requests.Session()
        retries = urllib3.Retry(
            total=3,
            connect=1,
            read=1,
            other=0,
            backoff_factor=0.3,
            status_forcelist=(429, 500, 502, 503, 504),
            raise_on_status=False,
            retry_after_max=_LONGEST_WAIT,
        )
        for scheme in ("http://", "https://"):
            self.http.mount(scheme, HTTPAdapter(max_retries=retries))

    def save_validators(self) -> None:
        with replacing(self.folder / _VALIDATORS) as file:
            file.write(json.dumps(self.validators).encode())

    def fetch_all(self, addresses: Addresses) -> None:
        minors = self._changelogs(addresses.changelogs)
        self._optional({"release-dates.json": addresses.dates})
        lines = [f"release-1.{minor}" for minor in minors if minor >= _FIRST_DRAFT]
        self._optional(
            {
                f"drafts/{line}/{_DRAFT}": f"{addresses.drafts}/{line}/release-notes/{_DRAFT}"
                for line in lines
            }
        )
        self._optional(self._json_files(addresses.downloads))

    def _changelogs(self, base: str) -> list[int]:
        listing = self._get(f"{base}/README.md", ".README.md").decode("utf-8", "replace")
        minors = sorted(
            {int(minor) for minor in re.findall(r"CHANGELOG-1\.(\d{1,3})\.md", listing)}
        )
        if not minors:
            raise _FailedError(f"{base}/README.md lists no changelogs.")
        for minor in minors:
            self._get(f"{base}/CHANGELOG-1.{minor}.md", f"CHANGELOG/CHANGELOG-1.{minor}.md")
        # A new line's file can appear before the README lists it.
        with contextlib.suppress(_FailedError):
            for minor in range(minors[-1] + 1, minors[-1] + 4):
                self._get(f"{base}/CHANGELOG-1.{minor}.md", f"CHANGELOG/CHANGELOG-1.{minor}.md")
                minors.append(minor)
        return minors

    def _json_files(self, base: str) -> dict[str, str]:
        url = f"{base}/release/release-notes-index.json"
        try:
            index = dict(json.loads(self._get(url, ".index.json")))
        except _FailedError as error:
            self.summary.warnings.append(str(error))
            return {}
        except (ValueError, TypeError):
            self.summary.warnings.append(f"{url}: not a JSON index of releases.")
            return {}
        files = {}
        for name, address in index.items():
            # The index says which files there are. It never chooses the host, or the local name.
            path = re.fullmatch(
                r"(?:gs|https?)://[^/]+/(?:[\w-]+/)?(release/[\w./+-]+)", str(address)
            )
            version = parse_version(str(name))
            if version and path and ".." not in path[1]:
                files[f"json/release-notes-{str(version)[1:]}.json"] = f"{base}/{path[1]}"
            else:
                self.summary.warnings.append(f"{url}: cannot use the entry for {name!a}.")
        return files

    def _optional(self, files: dict[str, str]) -> None:
        for count, (name, url) in enumerate(files.items(), 1):
            try:
                self._get(url, name)
            except _UnreachableError as error:
                rest = (
                    f" {len(files) - count} more files from there were not tried."
                    if len(files) > count
                    else ""
                )
                self.summary.warnings.append(f"{error}{rest}")
                return
            except _FailedError as error:
                self.summary.warnings.append(str(error))

    def _get(self, url: str, name: str) -> bytes:
        """A name that starts with a dot is a listing, which builds do not read."""
        self.progress(f"Fetching {name.lstrip('.')}")
        path = self.folder / name
        known = self.validators.get(name, {}) if path.exists() else {}
        headers = {
            key: value for key, value in known.items() if key != "url" and known["url"] == url
        }
        response, content = self._download(url, headers)
        if response.status_code == 304 and headers:
            self.summary.unchanged += not name.startswith(".")
            return path.read_bytes()
        if not name.startswith("."):
            _check_readable(url, name, content)
            self.summary.downloaded += 1
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content)
        given = {
            "If-None-Match": response.headers.get("ETag"),
            "If-Modified-Since": response.headers.get("Last-Modified"),
        }
        self.validators[name] = {"url": url} | {key: value for key, value in given.items() if value}
        return content

    def _download(self, url: str, headers: dict[str, str]) -> tuple[requests.Response, bytes]:
        timeouts = (min(_CONNECT_SECONDS, self.timeout), self.timeout)
        try:
            with self.http.get(url, headers=headers, timeout=timeouts, stream=True) as response:
                status = response.status_code
                if status not in (200, 304):
                    kind = _UnreachableError if status == 429 or status >= 500 else _FailedError
                    raise kind(f"{url}: HTTP {status}.")
                return response, self._body(url, response)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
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
                raise _FailedError(f"{url}: the download was cut off.") from error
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
                raise _FailedError(
                    f"{url}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB."
                )
            if time.monotonic() > deadline:
                raise _UnreachableError(f"{url}: timed out.")
        return bytes(content)


def _check_readable(url: str, name: str, content: bytes) -> None:
    """A proxy's login page must not replace a good file."""
    try:
        read_source(Source(url, name, text_of(content, url)))
    except RelgraphError as error:
        raise _FailedError(str(error)) from error
