"""Runs `git` so that a repository can neither start a program nor cause a download."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.text import clean, excerpt

# These say where git's own files and settings are. Any other GIT_ variable could lead elsewhere.
_KEPT = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_SSL", "GIT_PROXY", "GIT_HTTP")
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "log.showSignature=false",
    # The folder was named, and git looks in no other, so nothing can slip a repository in.
    "safe.bareRepository=all",
    # Only this version lets a client ask for one file by its hash.
    "protocol.version=2",
    "color.ui=never",
)
_CHUNK = 2**16


def git_command(*arguments: str) -> list[str]:
    program = shutil.which("git")
    if not program:
        raise RelgraphError("Reading a history needs the `git` program, which is not on the PATH.")
    return [program, "--no-pager", *(part for one in _SETTINGS for part in ("-c", one)), *arguments]


def git_environment(folder: Path, protocols: str = "none") -> dict[str, str]:
    own = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT)
    }
    return own | {
        # A folder inside some checkout is not that checkout.
        "GIT_CEILING_DIRECTORIES": str(folder.resolve().parent),
        # Before git 2.45, only the lack of a protocol stops a lazy download.
        "GIT_ALLOW_PROTOCOL": protocols,
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "GIT_GRAFT_FILE": str(folder.resolve() / "no-grafts" / "none"),
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }


def complaint(errors: str) -> str:
    """The line of git's output that names the cause."""
    lines = [line for line in errors.splitlines() if line.startswith(("fatal:", "error:"))]
    cause = lines[0].partition(":")[2] if lines else errors or "it gave no cause"
    return excerpt(clean(cause), 300).rstrip(".")


class Repository:
    def __init__(self, path: Path) -> None:
        self.path, self.shown = path, clean(str(path))
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
            problem = "a file, not a git repository" if os.path.lexists(path) else "no such folder"
            raise RelgraphError(f"{self.shown}: {problem}.")

    def lines(self, *arguments: str) -> list[str]:
        """A command that finds nothing exits with 1, which is no error."""
        return list(self.records(b"\n", *arguments, most_status=1))

    def settings(self, pattern: str) -> list[tuple[str, str]]:
        """The repository's own, by name."""
        lines = self.lines("config", "--local", "--includes", "--get-regexp", pattern)
        return [line.partition(" ")[::2] for line in lines]

    def records(
        self, end: bytes, *arguments: str, given: Iterable[str] = (), most_status: int = 0
    ) -> Iterator[str]:
        """A command's output as it comes, cut at each `end` byte. It reads the lines `given`."""
        with tempfile.TemporaryFile() as errors, tempfile.TemporaryFile() as lines:
            lines.writelines(f"{line}\n".encode() for line in given)
            lines.seek(0)
            try:
                process = subprocess.Popen(
                    git_command(*arguments),
                    cwd=self.path,
                    env=git_environment(self.path),
                    stdin=lines,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                )
            except OSError as error:
                raise RelgraphError(f"{self.shown}: {reason(error)}.") from error
            with process:
                assert process.stdout
                begun: list[bytes] = []
                while chunk := process.stdout.read(_CHUNK):
                    *ended, rest = chunk.split(end)
                    for part in ended:
                        yield b"".join([*begun, part]).decode("utf-8", "replace")
                        begun.clear()
                    begun.append(rest)
                if any(begun):
                    yield b"".join(begun).decode("utf-8", "replace")
            if not 0 <= process.returncode <= most_status:
                errors.seek(0)
                cause = complaint(errors.read(_CHUNK).decode("utf-8", "replace"))
                if cause.startswith("not a git repository"):
                    raise RelgraphError(
                        f"{self.shown}: not a git repository. Give the top folder of a checkout, "
                        "or a bare clone."
                    )
                raise RelgraphError(f"{self.shown}: git cannot read it: {cause}.")
