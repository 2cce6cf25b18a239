"""Tells which project's release a Go module version stands for."""

import re
from collections.abc import Iterable
from functools import lru_cache

from relgraph.graph.lexicon.tables import table
from relgraph.graph.model.projects import GO
from relgraph.graph.model.versions import Version, parse_version

_BUMPED = re.compile(
    r"(?i)(?<!\S)(?:(?P<before>[\w.-]{1,60}(?:/[\w.-]{1,60}){1,6}) (?:(?:is|was|has been) )?"
    r"(?:bump|updat|upgrad)"
    r"|(?:bump|updat|upgrad|built)\w{0,3} (?:(?:the|fix|to|use|with|vendored"
    r"|dependency) ){0,3}(?P<after>go(?=\d)|[\w./-]{2,100}))"
)


@lru_cache(maxsize=8192)
def repository_of(module: str) -> str | None:
    path = re.sub(r"/v\d+$", "", module.lower())
    if path.startswith("github.com/"):
        return "/".join(path.split("/")[1:3])
    for pattern, repository in table("modules")["repositories"].items():
        if found := re.fullmatch(pattern, path):
            return found.expand(repository)
    return None


def release_named(module: str, written: str | None) -> tuple[str, Version] | None:
    repository = repository_of(module)
    version = parse_version((written or "").removesuffix("+incompatible"))
    if not repository or not version:
        return None
    if version.major == 0 and version.minor < 100:
        version = version._replace(major=table("modules")["major_behind_v0"].get(repository, 0))
    return repository, version


def module_named(text: str, modules: Iterable[str]) -> str | None:
    """The one dependency that a note bumps: by its path, or by the end of it, such as runc."""
    if not (found := _BUMPED.search(text)):
        return None
    written = (found["after"] or found["before"]).lower().replace("golang/x/", "golang.org/x/")
    if written in ("go", "golang"):
        return GO
    options = [one for one in modules if f"/{one.lower()}".endswith(f"/{written}")]
    return (
        options[0]
        if len(options) == 1
        else written
        if "." in written.partition("/")[0] and "/" in written
        else None
    )
