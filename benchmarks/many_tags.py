"""Writes a history with many tags, and its changelog, for `speed.py scale`."""

import subprocess
from itertools import count
from pathlib import Path

SHAPES = ("minors only", "patches only", "short branches", "long branches")
_PRS_OF_A_TAG = 3


class _History:
    def __init__(self) -> None:
        self.stream: list[str] = []
        self.notes: list[str] = []
        self.tips: dict[str, int] = {}
        self._marks = count(1)

    def release(self, version: str, branch: str, origins: list[int]) -> list[int]:
        """Of new PRs, and of cherry-picks of `origins`. One in three has no note."""
        numbers, listed = [], []
        for origin in [*origins, *[0] * (_PRS_OF_A_TAG - len(origins))]:
            numbers.append(number := 1000 + next(self._marks))
            title = f"Fix the part{origin or number} of the kiln"
            message = f"{f'Backport #{origin}: ' if origin else ''}{title} (#{number})"
            parent = f"from :{self.tips[branch]}\n" if branch in self.tips else ""
            self.stream.append(
                f"commit refs/heads/{branch}\nmark :{number}\n"
                f"committer N <n@example.invalid> {1_400_000_000 + number * 3600} +0000\n"
                f"data {len(message)}\n{message}\n{parent}\n"
            )
            self.tips[branch] = number
            listed.append(f"- {title}. (#{number})\n")
        self.stream.append(f"reset refs/tags/{version}\nfrom :{self.tips[branch]}\n\n")
        self.notes.append(f"## {version}\n\n{''.join(listed[:-1])}\n")
        return numbers


def write(folder: Path, shape: str, tags: int) -> tuple[list[str], list[str]]:
    """The arguments of a build, and the two ends of an upgrade over most of it."""
    history, has_branches = _History(), "branches" in shape
    patches = dict(zip(SHAPES, (1, tags, 10, tags // 4), strict=True))[shape]
    for line in range(tags // patches + has_branches):
        fixes = history.release(f"v1.{line}.0", "main", [])
        if has_branches:
            history.tips[f"release-1.{line}"] = history.tips["main"]
        for patch in range(1, patches):
            if has_branches and line:
                history.release(f"v1.{line - 1}.{patch}", f"release-1.{line - 1}", fixes[:1])
            elif not has_branches:
                history.release(f"v1.{line}.{patch}", "main", [])
    clone, notes = folder / "clone.git", folder / "CHANGELOG.md"
    subprocess.run(["git", "init", "--quiet", "--bare", clone], check=True)
    stream = "".join(history.stream).encode()
    subprocess.run(["git", "-C", clone, "fast-import", "--quiet"], input=stream, check=True)
    notes.write_text("".join(reversed(history.notes)), "utf-8")
    versions = [text.split()[1] for text in history.notes]
    ends = [versions[tags // 8], versions[-tags // 8]]
    return [f"acme/kiln={notes}", f"--git=acme/kiln={clone}"], ends
