"""Keeps a bare clone that has commits and tags, and no trees or files."""

import base64
import re
import shutil
import subprocess
from pathlib import Path

from relgraph.graph.model.records import Progress
from relgraph.graph.sources.git.program import complaint, git_command, git_environment
from relgraph.graph.support.credentials import github_token
from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import locked
from relgraph.graph.support.text import Detail, clean, excerpt

KUBERNETES_URL = "https://github.com/kubernetes/kubernetes.git"
_PROTOCOLS = ("https", "http", "git", "file")
_REFS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_CLONE = ("clone", "--bare", "--filter=tree:0", "--template=", "--origin=origin", "--progress")
_UPDATE = ("fetch", "--progress", "--prune", "origin", *_REFS)


def check_address(url: str) -> None:
    if not re.match(rf"(?:{'|'.join(_PROTOCOLS)})://", url):
        raise RelgraphError(f"'{excerpt(clean(url))}' is not an https, http, git or file address.")


def keep_clone(folder: Path, url: str, timeout: float, progress: Progress) -> bool:
    """True if it is new. A clone that fails or is stopped leaves nothing for a build to read."""
    check_address(url)
    partial = folder.with_name(f"{folder.name}.partial")
    try:
        with locked(folder.with_name(f"{folder.name}.lock"), progress):
            if folder.is_dir():
                run_remote(
                    folder, url, timeout, progress, "remote", "set-url", "origin", clean(url)
                )
                run_remote(folder, url, timeout, progress, *_UPDATE)
                return False
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                run_remote(partial, url, timeout, progress, *_CLONE, "--", clean(url), ".")
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
            return True
    except OSError as error:
        raise RelgraphError(f"Cannot write to {folder}: {reason(error)}.") from error


def run_remote(folder: Path, url: str, timeout: float, progress: Progress, *arguments: str) -> None:
    """The repository is to keep `clean(url)`, which has no credentials. They are added here."""
    shown = clean(url)
    settings = {"http.lowSpeedLimit": "1", "http.lowSpeedTime": f"{max(round(timeout), 1)}"}
    settings |= {"gc.auto": "0"} | ({f"url.{url}.insteadOf": shown} if shown != url else {})
    if token := github_token(url):
        login = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        # git would send the header on to wherever it is redirected.
        signed = {"extraHeader": f"Authorization: Basic {login}", "followRedirects": "false"}
        own = {f"http.{url}.{name}": value for name, value in signed.items()}
        # The repository is public, so it can do without a token that has expired.
        if _failure(folder, settings | own, progress, arguments) is None:
            return
    if cause := _failure(folder, settings, progress, arguments):
        raise RelgraphError(f"git cannot fetch {shown}: {cause}.")


def _failure(
    folder: Path, settings: dict[str, str], progress: Progress, arguments: tuple[str, ...]
) -> str | None:
    said: list[str] = []
    with subprocess.Popen(
        git_command(*arguments),
        cwd=folder,
        env=_with_settings(git_environment(folder, ":".join(_PROTOCOLS)), settings),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stderr or ():
            if re.match(r"(?:remote: )?[A-Z][a-z]+ [a-z]+: +\d", line):
                progress(Detail(f"git: {excerpt(clean(line.removeprefix('remote: ')))}"))
            elif len(said) < 100:
                said.append(line)
    return complaint("".join(said)) if process.returncode else None


def _with_settings(environment: dict[str, str], settings: dict[str, str]) -> dict[str, str]:
    """Not as arguments, which any user of the machine can see."""
    count = environment.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    for place, (key, value) in enumerate(settings.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{place}": key, f"GIT_CONFIG_VALUE_{place}": value}
    return environment | {"GIT_CONFIG_COUNT": str(first + len(settings))}
