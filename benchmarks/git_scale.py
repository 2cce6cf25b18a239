"""Measures what a generated history adds to a build, and to `contains`.

python benchmarks/git_scale.py NOTES [--squash]

NOTES is a folder of Kubernetes changelogs. The history has 150,000 commits, 1,200 tags in 30 lines,
picks and reverts. A second one has a tenth of the commits. With --squash, each commit is a PR.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from speed import RELGRAPH, Bench, in_turns

import relgraph

_LINES, _PATCHES, _PRERELEASES = range(3, 33), 35, ("alpha.1", "alpha.2", "alpha.3", "beta.0")
_COMMITS, _PICKED, _REVERTED = 150_000, 0.1, 0.01
_WORDS = "fix add watch cache pod node volume proxy test lint race leak retry quota lease".split()  # noqa: SIM905


class Generator:
    """Writes what `git fast-import` reads."""

    def __init__(self, commits: int, squash: bool) -> None:
        self._squash = squash
        self._random, self._marks, self._numbers = random.Random(1), count(1), count(1000)
        self._tips: dict[str, int] = {}
        # A PR is two commits on average and a merge.
        self._per_line = round(commits / (1 if squash else 3) / (1 + _PICKED * 2) / len(_LINES))
        self._step = 10 * 365 * 86_400 // commits

    def _commit(self, branch: str, message: str, parents: list[int]) -> tuple[int, str]:
        mark = next(self._marks)
        person = f"Nobody <nobody@example.invalid> {1_420_000_000 + mark * self._step} +0000"
        links = "".join(
            f"{word} :{p}\n" for word, p in zip(("from", "merge"), parents, strict=False)
        )
        return mark, (
            f"commit refs/heads/{branch}\nmark :{mark}\nauthor {person}\ncommitter {person}\n"
            f"data {len(message)}\n{message}\n{links}\n"
        )

    def _merge(self, branch: str, number: int, source: str, title: str) -> Iterator[str]:
        base = side = self._tips[branch]
        if self._squash:
            self._tips[branch], text = self._commit(branch, f"{title} (#{number})", [base])
            yield text
            return
        for part in range(self._random.randint(1, 3)):
            side, text = self._commit(branch, f"{title}, step {part}\n\n{'Why. ' * 30}", [side])
            yield text
        message = f"Merge pull request #{number} from fork-{number % 900}/{source}\n\n{title}"
        self._tips[branch], text = self._commit(branch, message, [base, side])
        yield text

    def _tag(self, name: str, branch: str) -> str:
        return f"reset refs/tags/{name}\nfrom :{self._tips[branch]}\n\n"

    def _pull_request(self, open_lines: list[int]) -> Iterator[str]:
        number, chance = next(self._numbers), self._random.random()
        title = " ".join([*self._random.choices(_WORDS, k=6), f"case{number}"])
        yield from self._merge("master", number, "work", title)
        for line in open_lines[-self._random.randint(1, 3) :] if chance < _PICKED else ():
            source = f"automated-cherry-pick-of-#{number}-upstream-release-1.{line}"
            said = f"Automated cherry pick of #{number}: {title}"
            yield from self._merge(f"release-1.{line}", next(self._numbers), source, said)
        if chance > 1 - _REVERTED:
            undoing = f"revert-{number}-work", f'Revert "{title}"'
            yield from self._merge("master", next(self._numbers), *undoing)

    def stream(self) -> Iterator[str]:
        self._tips["master"], text = self._commit("master", "Begin", [])
        yield text
        patches: dict[int, int] = {}
        # Each line gets its patches while the next three are made.
        for line in range(_LINES.start, _LINES.stop + 3):
            open_lines = [one for one in patches if one >= line - 3]
            for part in range(12):
                share = (part + 1) * self._per_line // 12 - part * self._per_line // 12
                for _ in range(share if line in _LINES else 0):
                    yield from self._pull_request(open_lines)
                for older in (one for one in open_lines if patches[one] < _PATCHES):
                    patches[older] += 1
                    name, branch = f"v1.{older}.{patches[older]}", f"release-1.{older}"
                    self._tips[branch], text = self._commit(branch, name, [self._tips[branch]])
                    yield text + self._tag(name, branch)
                if line in _LINES and part % 3 == 1:
                    yield self._tag(f"v1.{line}.0-{_PRERELEASES[part // 3]}", "master")
            if line in _LINES:
                self._tips[f"release-1.{line}"], patches[line] = self._tips["master"], 0
                yield self._tag(f"v1.{line}.0", "master")


def generate(folder: Path, commits: int, squash: bool) -> str:
    def counted(*arguments: str) -> int:
        return subprocess.check_output(["git", "-C", folder, *arguments]).count(b"\n")

    subprocess.run(["git", "init", "--quiet", "--bare", folder], check=True)
    stream = "".join(Generator(commits, squash).stream()).encode()
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)
    return f"{counted('rev-list', '--all'):,} commits, {counted('tag'):,} tags"


def main(notes: Path, squash: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        bench = Bench(notes, scratch)
        print(f"no git: build {bench.build.seconds:.1f} s, {bench.build.megabytes:.0f} MB")
        added = []
        for size in (_COMMITS // 10, _COMMITS):
            clone, graph = scratch / f"{size}.git", scratch / f"graph-{size}"
            about = generate(clone, size, squash)
            build = bench.time_build([notes, "--git", f"kubernetes/kubernetes={clone}"], graph, 3)
            added.append(build.seconds - bench.build.seconds)
            memory = build.megabytes - bench.build.megabytes
            print(f"{about}: adds {added[-1]:.1f} s and {memory:.0f} MB", flush=True)
        print(f"ten times the commits adds {added[1] / added[0]:.1f} times the time")
        question = [*RELGRAPH, "contains", "v1.20.5", _held(graph), "--graph"]
        plain, with_git = in_turns([*question, bench.folder], [*question, graph])
        print(f"contains: {plain:.3f} s, with git {with_git:.3f} s; {with_git / plain:.2f} times")


def _held(graph: Path) -> int:
    """A picked PR that both the notes and git have in v1.20.5."""
    opened = relgraph.open(graph)
    rows = opened.sparql(
        "SELECT DISTINCT ?n { [] rg:pullRequest ?pr . ?pr rg:number ?n ; rg:mergeCommit [] . "
        "[] rg:cherryPickOf ?pr } ORDER BY DESC(?n) LIMIT 200"
    )
    return next(row["n"] for row in rows if opened.contains("v1.20.5", row["n"]).status == 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--squash" in sys.argv)
