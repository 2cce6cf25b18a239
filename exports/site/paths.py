"""The path of each page. It follows from the thing's IRI alone, so it is the same in each build.

Every page but the home page is in one folder under the root, so all link to one another alike.
"""

import re
from functools import lru_cache
from urllib.parse import unquote

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.rdf.vocabulary import GITHUB
from relgraph.graph.support.text import digest

_SAFE = re.compile(r"[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)")
_LONGEST = 100
_OF_NO_PROJECT = ("sig", "cve", "kep", "module")


def stem_of(name: str, project: str = KUBERNETES) -> str:
    """A file's name, distinct from all others even where case is ignored."""
    parts = [name] if project == KUBERNETES else [*project.split("/"), name]
    stem = "~".join(parts)
    if all(map(_SAFE.fullmatch, parts)) and len(stem) <= _LONGEST and not _DEVICE.match(stem):
        return stem
    readable = "-".join(re.findall("[a-z0-9]+", stem.lower()))[: _LONGEST - 20]
    return f"{readable or 'x'}~~{digest(project, name)}"


@lru_cache(maxsize=2**16)
def place_of(node: str) -> tuple[str, str]:
    """Its folder, and its name in there."""
    if node.startswith(GITHUB):
        rest = unquote(node.removeprefix(GITHUB))
        if found := re.fullmatch(r"([^#]+)/pull/(\d+)", rest):
            return "pr", stem_of(found[2], found[1])
        is_author = "/" not in rest or rest.startswith("apps/")
        return "author" if is_author else "project", stem_of(rest)
    _, _, kind, rest = node.split(":", 3)
    if kind in _OF_NO_PROJECT:
        name = unquote(rest)
        return kind, stem_of(name.lower() if kind in ("cve", "kep") and name.isupper() else name)
    owner, repository, name = map(unquote, rest.split("/", 2))
    if kind == "flag":
        name = name[2:] if name.startswith("--") else f" {name}"
    return kind, stem_of(name, f"{owner}/{repository}")


def page_of(node: str) -> str:
    return "{}/{}.html".format(*place_of(node))


def page_about(node: str, folder: str, ending: str = ".html") -> str:
    """A further page or file of a thing, such as its view or its feed."""
    return "{}/{}-{}{}".format(folder, *place_of(node), ending)


def status_page(release: str) -> str:
    return f"status/{place_of(release)[1]}.html"
