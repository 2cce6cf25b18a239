"""Gets by git the files that a URL names on GitHub, which throttles downloads of single files."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from relgraph.graph.model.records import Progress
from relgraph.graph.sources.git.sparse import SparseClone
from relgraph.graph.support import credentials
from relgraph.graph.support.errors import RelgraphError

_PLACE = r"(\w[\w.-]*/\w[\w.-]*)/((?:refs/(?:heads|tags)/)?\w[\w.-]*)/([\w./-]+)"


class GitHubFiles:
    def __init__(self, folder: Path, timeout: float, progress: Progress) -> None:
        self._folder, self._timeout, self._progress = folder, timeout, progress
        # By repository, and by that and a branch or tag. None for one that git cannot get.
        self._clones: dict[str, SparseClone | None] = {}
        self._refs: dict[tuple[str, str], str | None] = {}

    def get(self, urls: Iterable[str]) -> dict[str, bytes | None]:
        """None for a file that is not there. What git cannot get is left out."""
        paths: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for url in urls if shutil.which("git") else ():
            if found := re.fullmatch(re.escape(credentials.GITHUB_FILES) + _PLACE, url):
                paths[found[1], found[2]][found[3]] = url
        contents: dict[str, bytes | None] = {}
        for (repository, name), own in paths.items():
            try:
                contents |= self._files(repository, name, own)
            except RelgraphError as error:
                self._refs[repository, name] = None
                if "find remote ref" not in str(error):
                    self._clones[repository] = None
                    self._progress(f"{error} Its files are downloaded one by one.")
        return contents

    def _files(self, repository: str, name: str, urls: dict[str, str]) -> dict[str, bytes | None]:
        if repository not in self._clones:
            folder = self._folder / f".{repository.replace('/', '-')}.git"
            url = f"{credentials.GITHUB_SITE}{repository}.git"
            self._clones[repository] = SparseClone(folder, url, self._timeout, self._progress)
        clone = self._clones[repository]
        if clone and (repository, name) not in self._refs:
            self._refs[repository, name] = clone.take(name)
        if not clone or not (ref := self._refs[repository, name]):
            return {}
        hashes = dict(clone.files(ref, *urls))
        contents = clone.contents(set(hashes.values()))
        return {url: contents.get(hashes.get(path, "")) for path, url in urls.items()}
