"""Tells which project's release a Go module version stands for."""

import re
from functools import lru_cache

from relgraph.graph.lexicon.tables import table
from relgraph.graph.versions import Version, parse_version


@lru_cache(maxsize=8192)
def _repository(module: str) -> str | None:
    path = re.sub(r"/v\d+$", "", module.lower())
    if path.startswith("github.com/"):
        return "/".join(path.split("/")[1:3])
    for pattern, repository in table("modules")["repositories"].items():
        if found := re.fullmatch(pattern, path):
            return found.expand(repository)
    return None


def release_named(module: str, written: str | None) -> tuple[str, Version] | None:
    repository = _repository(module)
    version = parse_version((written or "").removesuffix("+incompatible"))
    if not repository or not version:
        return None
    if version.major == 0 and version.minor < 100:
        version = version._replace(major=table("modules")["major_behind_v0"].get(repository, 0))
    return repository, version
