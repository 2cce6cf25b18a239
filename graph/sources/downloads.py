"""Keeps a folder of downloads current. Only a whole, readable file replaces an older one."""

import contextlib
import json
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
import requests
import urllib3
import xxhash
from requests.adapters import HTTPAdapter

from relgraph.graph.sources.formats import read_source
from relgraph.graph.sources.git.github_files import GitHubFiles
from relgraph.graph.sources.unpacking import MAX_FILE_BYTES, text_of
from relgraph.graph.support.credentials import github_token
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source, replacing
from relgraph.graph.support.text import clean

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
    # Why it stopped with only some of the changelogs.
    throttled: str | None = None


class DownloadError(RelgraphError):
    pass


class _UnreachableError(DownloadError):
    """The host itself is failing, so its other files are not worth trying."""


class ThrottledError(_UnreachableError):
    pass


class _Session(requests.Session):
    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        """By itself, requests keeps a token on a redirect within one host."""
        if prepared_request.headers.get("Authorization", "").startswith("Bearer "):
            del prepared_request.headers["Authorization"]
        super().rebuild_auth(prepared_request, response)  # type: ignore[no-untyped-call]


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
        # None until GitHub has shown whether it takes the token.
        self._token_works: bool | None = None
        # requests takes proxies from HTTPS_PROXY, HTTP_PROXY and NO_PROXY by itself.
        self.http = _Session()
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
            except _UnreachableError as error:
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
        self.progress(f"Fetching {name.lstrip('.')}")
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

    def _request(self, url: str, headers: dict[str, str]) -> requests.Response:
        timeouts = (min(_CONNECT_SECONDS, self.timeout), self.timeout)
        get = partial(self.http.get, url, headers=headers, timeout=timeouts, stream=True)
        token = github_token(url) if self._token_works is not False else None
        if not token:
            return get()
        # As `auth`, since a .netrc would overrule a header.
        response = get(auth=partial(_signed, token))
        if response.ok:
            self._token_works = True
        elif self._token_works is None and response.status_code in (401, 404):
            # To a token that has expired, even a public file is not found.
            response.close()
            if (response := get()).ok:
                self._token_works = False
                self.summary.warnings.append("GitHub refused GITHUB_TOKEN, so it was not used.")
        return response

    def _download(self, url: str, headers: dict[str, str]) -> tuple[requests.Response, bytes]:
        address, url = url, clean(url)
        try:
            if _host(url) in self.refusals:
                raise ThrottledError(self.refusals[_host(url)])
            with self._request(address, headers) as response:
                status = response.status_code
                if _is_throttled(response):
                    self.refusals[_host(url)] = f"{url}: HTTP {status}. {_when_to_return(response)}"
                    raise ThrottledError(self.refusals[_host(url)])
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


def _identity(url: str, content: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(url.encode() + content)


def _host(url: str) -> str:
    return urlsplit(url).netloc


def _signed(token: str, request: requests.PreparedRequest) -> requests.PreparedRequest:
    request.headers["Authorization"] = f"Bearer {token}"
    return request


def _is_throttled(response: requests.Response) -> bool:
    """GitHub may say so with a 403."""
    headers = response.headers
    says_so = headers.get("X-RateLimit-Remaining") == "0" or "Retry-After" in headers
    return response.status_code == 429 or (response.status_code == 403 and says_so)


def _when_to_return(response: requests.Response) -> str:
    seconds, reset = (
        _Retry().get_retry_after(response.raw),
        response.headers.get("X-RateLimit-Reset", ""),
    )
    seconds = seconds or (max(int(reset[:12]) - time.time(), 0) if reset.isdecimal() else 0)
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
