"""Keeps a bare clone that has commits and tags, and no trees or files."""

import re
import shutil
import subprocess
from pathlib import Path

from relgraph.graph.model.records import Progress
from relgraph.graph.sources.git.program import complaint, git_command, git_environment
from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import locked
from relgraph.graph.support.text import clean, excerpt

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
                run_remote(folder, url, timeout, progress, "remote", "set-url", "origin", url)
                run_remote(folder, url, timeout, progress, *_UPDATE)
                return False
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                run_remote(partial, url, timeout, progress, *_CLONE, "--", url, ".")
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
            return True
    except OSError as error:
        raise RelgraphError(f"Cannot write to {folder}: {reason(error)}.") from error


def run_remote(folder: Path, url: str, timeout: float, progress: Progress, *arguments: str) -> None:
    settings = ("http.lowSpeedLimit=1", f"http.lowSpeedTime={max(round(timeout), 1)}", "gc.auto=0")
    said: list[str] = []
    with subprocess.Popen(
        git_command(*(part for one in settings for part in ("-c", one)), *arguments),
        cwd=folder,
        env=git_environment(folder, ":".join(_PROTOCOLS)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stderr or ():
            if re.match(r"(?:remote: )?[A-Z][a-z]+ [a-z]+: +\d", line):
                progress(f"git: {excerpt(clean(line.removeprefix('remote: ')))}")
            elif len(said) < 100:
                said.append(line)
    if process.returncode:
        shown = clean(re.sub(r"//[^/]*@", "//", url))
        raise RelgraphError(f"git cannot fetch {shown}: {complaint(''.join(said))}.")
