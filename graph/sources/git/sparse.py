"""Takes a few files from the tips of a large repository's branches, with no checkout."""

import re
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from relgraph.graph.model.records import Progress
from relgraph.graph.sources.git.clone import check_address, run_remote
from relgraph.graph.sources.git.program import Repository, git_command, git_environment
from relgraph.graph.sources.unpacking import MAX_FILE_BYTES
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean

# What the remote's own HEAD is called here.
DEFAULT = "default"
_FETCH = ("fetch", "--progress", "--no-tags", "--filter=blob:none")
# As many as a command line takes on any system.
_AT_ONCE = 500


class SparseClone:
    """A bare repository with the trees of each tip, and only the files that were asked for."""

    def __init__(self, folder: Path, url: str, timeout: float, progress: Progress) -> None:
        check_address(url)
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._local = folder, Repository(folder)
        self._remote = partial(run_remote, folder, url, timeout, progress)
        self._remote("init", "--bare", "--quiet", "--template=", "--object-format=sha1", ".")
        self._remote("config", "remote.origin.url", clean(url))

    def update(self, *patterns: str) -> list[str]:
        """Fetch the default branch and those that fit the patterns, and give their names."""
        others = (f"+refs/heads/{one}:refs/heads/{one}" for one in patterns)
        self._remote(*_FETCH, "--depth=1", "origin", f"+HEAD:refs/heads/{DEFAULT}", *others)
        return self._local.lines("for-each-ref", "--format=%(refname:short)", "refs/heads")

    def take(self, name: str) -> str:
        """Fetch one branch or tag, and give its ref here."""
        self._remote(*_FETCH, "--depth=1", "origin", f"+{name}:refs/taken/{name}")
        return f"refs/taken/{name}"

    def files(self, ref: str, *folders: str) -> Iterator[tuple[str, str]]:
        """Each regular file's path and hash."""
        for entry in self._local.records(b"\0", "ls-tree", "-rz", ref, "--", *folders):
            if found := re.fullmatch(r"100\d+ blob (\w+)\t(.+)", entry):
                yield found[2], found[1]

    def contents(self, hashes: set[str]) -> dict[str, bytes]:
        listed = ("cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
        missing = sorted(hashes.difference(self._local.lines(*listed)))
        for start in range(0, len(missing), _AT_ONCE):
            batch = missing[start : start + _AT_ONCE]
            self._remote("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "origin", *batch)
        with subprocess.Popen(
            git_command("cat-file", "--batch"),
            cwd=self._folder,
            env=git_environment(self._folder),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            return {one: _content(process, one) for one in sorted(hashes)}


def _content(process: "subprocess.Popen[bytes]", name: str) -> bytes:
    assert process.stdin and process.stdout
    process.stdin.write(f"{name}\n".encode())
    process.stdin.flush()
    size = process.stdout.readline().rpartition(b" ")[2].strip()
    if not size.isdigit() or int(size) > MAX_FILE_BYTES:
        raise RelgraphError(
            f"git did not get the file {name}, or it is over {MAX_FILE_BYTES // 2**20} MiB."
        )
    return bytes(process.stdout.read(int(size) + 1)[:-1])
