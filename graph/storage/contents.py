"""Tells what a stored graph has that its replacement lacks, in any format and with no index."""

import gzip
import io
import re
from collections import defaultdict
from urllib.parse import unquote

from relgraph.graph.rdf.vocabulary import GITHUB, RG
from relgraph.graph.support.text import counted

# The term that only each kind of source gives.
_SOURCES = {
    "Entry": "release notes",
    "tag": "git history",
    "date": "release dates",
    "feed": "OSV advisories",
    "Reference": "references",
    "endOfLife": "support dates",
}
_TERM = re.compile(rf"<{RG}(Project|Release|{'|'.join(_SOURCES)})>".encode())
_PROJECT = re.compile(rf"<(?:{GITHUB}|urn:relgraph:[\w-]+:)([^/>]+/[^/>]+)[^>]*".encode())

# Each project's terms of those, and the IRIs of its releases.
Contents = dict[str, set[str]]


def contents_of(gzipped: bytes) -> Contents:
    found: Contents = defaultdict(set)
    with gzip.open(io.BytesIO(gzipped)) as lines:
        while piece := lines.read(2**22) + lines.readline():
            for term in _TERM.finditer(piece):
                if project := _PROJECT.match(piece, piece.rfind(b"\n", 0, term.start()) + 1):
                    fact = project[0] if term[1] == b"Release" else term[1]
                    found[unquote(project[1])].add(fact.decode())
    return {project: terms for project, terms in found.items() if "Project" in terms}


def losses(old: Contents, new: Contents) -> list[str]:
    gone = []
    for project, had in sorted(old.items()):
        if (has := new.get(project)) is None:
            gone.append(project)
            continue
        kinds = [kind for term, kind in _SOURCES.items() if term in had - has]
        if (fewer := sum(one.startswith("<") for one in had - has)) and "Entry" in has:
            kinds.append(counted(fewer, "release"))
        gone += [f"{', '.join(kinds)} of {project}"] if kinds else []
    return gone
