"""HTTP to a triple store, with credentials from the environment."""

import os
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean, excerpt
from relgraph.queries.store.limits import LimitError

_CONNECT_SECONDS = 10


class TripleStore:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.username or parts.password:
            raise RelgraphError(
                "Put credentials in RELGRAPH_USER and RELGRAPH_PASSWORD, not in the URL."
            )
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise RelgraphError(f"'{excerpt(clean(url))}' is not an http or https address.")
        self._address, self.url = url, clean(url)
        self.http = requests.Session()
        whole, token = (
            os.environ.get(f"RELGRAPH_{n}", "").strip() for n in ("AUTHORIZATION", "TOKEN")
        )
        if header := whole or (token and f"Bearer {token}"):
            if not (header.isascii() and header.isprintable()):
                name = "AUTHORIZATION" if whole else "TOKEN"
                raise RelgraphError(f"RELGRAPH_{name} has a character that no header can carry.")
            self.http.headers["Authorization"] = header

    def send(self, method: str, seconds: float, **options: Any) -> requests.Response:
        options |= {"timeout": (_CONNECT_SECONDS, seconds), "allow_redirects": False}
        try:
            response = self.http.request(method, self._address, **options)
            user = os.environ.get("RELGRAPH_USER")
            if response.status_code == 401 and user and not self.http.auth:
                # The server's challenge says which scheme it takes.
                digest = "digest" in response.headers.get("WWW-Authenticate", "").lower()
                password = os.environ.get("RELGRAPH_PASSWORD", "")
                self.http.auth = (
                    HTTPDigestAuth(user, password)
                    if digest
                    else HTTPBasicAuth(user.encode(), password.encode())
                )
                response = self.http.request(method, self._address, **options)
        except requests.Timeout as error:
            raise LimitError(f"{self.url} did not answer within {seconds:g} s.") from error
        except requests.RequestException as error:
            cut_off = isinstance(error, requests.exceptions.ChunkedEncodingError)
            cause = (
                "the reply was cut off" if cut_off else "cannot connect, or the connection broke"
            )
            raise RelgraphError(f"{self.url}: {cause}.") from error
        if response.status_code in (401, 403):
            raise RelgraphError(
                f"{self.url} refused the credentials (HTTP {response.status_code}). Set "
                "RELGRAPH_USER and RELGRAPH_PASSWORD, or RELGRAPH_TOKEN, or RELGRAPH_AUTHORIZATION."
            )
        if response.status_code >= 300:
            detail = excerpt(clean(response.headers.get("Location") or response.text[:9999]), 300)
            raise RelgraphError(f"{self.url} answered HTTP {response.status_code}: {detail}")
        return response
