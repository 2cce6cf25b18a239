"""Downloads one address, within limits of size and time, and words each failure for a person."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from relgraph.graph.support.credentials import github_token
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean

_CONNECT_SECONDS, _LONGEST_WAIT = 5, 60


class DownloadError(RelgraphError):
    pass


class NotFoundError(DownloadError):
    pass


class UnreachableError(DownloadError):
    """The host itself is failing, so its other files are not worth trying."""


class ThrottledError(UnreachableError):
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


class HttpClient:
    def __init__(self, timeout: float, come_back: str, warn: Callable[[str], None]) -> None:
        """`come_back` is what to tell a user who is throttled, with `{}` for when."""
        self._timeout, self._come_back, self._warn = timeout, come_back, warn
        # None until GitHub has shown whether it takes the token.
        self._token_works: bool | None = None
        # requests takes proxies from HTTPS_PROXY, HTTP_PROXY and NO_PROXY by itself.
        self._session = _Session()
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
            self._session.mount(scheme, HTTPAdapter(max_retries=retries))

    def _request(self, url: str, headers: dict[str, str]) -> requests.Response:
        timeouts = (min(_CONNECT_SECONDS, self._timeout), self._timeout)
        get = partial(self._session.get, url, headers=headers, timeout=timeouts, stream=True)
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
                self._warn("GitHub refused GITHUB_TOKEN, so it was not used.")
        return response

    def get(
        self, address: str, headers: dict[str, str], most_bytes: int, is_gzip: bool = False
    ) -> tuple[requests.Response, bytes]:
        """Some hosts call a .gz file's own compression its encoding. With `is_gzip`, it stays."""
        url = clean(address)
        headers = headers | ({"Accept-Encoding": "identity"} if is_gzip else {})
        try:
            with self._request(address, headers) as response:
                status = response.status_code
                if _is_throttled(response):
                    advice = self._come_back.format(_when_to_return(response))
                    raise ThrottledError(f"{url}: HTTP {status}. {advice}")
                if status not in (200, 304):
                    kind = UnreachableError if status >= 500 else DownloadError
                    raise (NotFoundError if status == 404 else kind)(f"{url}: HTTP {status}.")
                return response, self._body(url, response, most_bytes, is_gzip)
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
            raise UnreachableError(f"{url}: {cause}{'' if cause.endswith('?') else '.'}") from error

    def _body(self, url: str, response: requests.Response, most_bytes: int, is_gzip: bool) -> bytes:
        too_large = DownloadError(f"{url}: larger than the limit of {most_bytes // 2**20} MiB.")
        if (response.raw.length_remaining or 0) > most_bytes:
            raise too_large
        # The socket's timeout alone would let a server drip bytes for ever.
        deadline = time.monotonic() + 10 * self._timeout
        content = bytearray()
        while chunk := response.raw.read1(2**16, decode_content=not is_gzip):
            content += chunk
            if len(content) > most_bytes:
                raise too_large
            if time.monotonic() > deadline:
                raise UnreachableError(f"{url}: timed out.")
        return bytes(content)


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
    return f"in {math.ceil(seconds / 60)} min" if seconds else "later"
