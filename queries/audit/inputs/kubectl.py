"""Reads from a cluster with the user's own `kubectl`, so that every way to log in works."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from relgraph.graph.support.errors import RelgraphError, reason

# kubectl's own messages can quote a kubeconfig, so only their cause is passed on.
_CAUSES = {
    r"context .*(?:does not exist|not found)": "the kubeconfig has no such context",
    r"loading config|invalid configuration|or incomplete": "the kubeconfig cannot be used",
    r"getting credentials": "the kubeconfig's login program failed",
    r"Unauthorized|must be logged in": "the server does not accept the login",
    r"x509|certificate": "the server's certificate is not trusted",
    r"refused|no such host|no route|unreachable": "the server cannot be reached",
    r"(?i)timeout|deadline": "the server did not answer in time",
    r"\(Expired\)|\(Gone\)|too old": "the list changed for too long while it was read",
}


class KubectlError(RelgraphError):
    """Its message is the cause alone."""


class ForbiddenError(KubectlError):
    pass


class NotFoundError(KubectlError):
    pass


class Kubectl:
    def __init__(self, context: str | None, timeout: float) -> None:
        if not (program := shutil.which("kubectl")):
            raise RelgraphError("--cluster needs the `kubectl` program, which is not on the PATH.")
        self._timeout = timeout
        self._command = [program, f"--request-timeout={timeout:g}s"]
        self._command += [f"--context={context}"] if context else []

    def text(self, path: str) -> str:
        """`get --raw` can only read."""
        try:
            done = subprocess.run(
                [*self._command, "get", "--raw", path],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=self._timeout + 5,
            )
        except subprocess.TimeoutExpired:
            raise KubectlError("the server did not answer in time") from None
        except (OSError, ValueError) as error:
            cause = reason(error) if isinstance(error, OSError) else "its arguments are not valid"
            raise KubectlError(f"kubectl does not start: {cause}") from None
        if not done.returncode:
            return done.stdout.decode("utf-8", "replace")
        said = done.stderr.decode("utf-8", "replace")
        if "(Forbidden)" in said:
            raise ForbiddenError("the account may not read it")
        if "(NotFound)" in said:
            raise NotFoundError("the server does not have it")
        causes = (words for pattern, words in _CAUSES.items() if re.search(pattern, said))
        raise KubectlError(next(causes, "kubectl failed"))

    def json(self, path: str) -> dict[str, Any]:
        try:
            found = json.loads(self.text(path))
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise KubectlError("the answer is not that of an API server")
        return found

    def server_version(self) -> dict[str, Any]:
        """The first thing to ask, so a failure means that the cluster cannot be read at all."""
        try:
            return self.json("/version")
        except KubectlError as error:
            raise RelgraphError(
                f"Cannot read the cluster: {error}. `kubectl version` shows more."
            ) from None

    def items(self, path: str, page_size: int, **selectors: str) -> Iterator[Any]:
        query = {"limit": str(page_size), **selectors}
        while True:
            page = self.json(f"{path}?{urlencode(query)}")
            yield from page.get("items") or ()
            token = (page.get("metadata") or {}).get("continue")
            if not token:
                return
            if token == query.get("continue"):
                raise KubectlError("the server gives the same page again")
            query["continue"] = token
