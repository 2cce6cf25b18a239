"""Tells what a stored graph has that its replacement lacks, in any format and with no index."""

import gzip
import io
import re
from collections import Counter, defaultdict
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
_PROJECT = re.compile(rf"<(?:{GITHUB}|urn:relgraph:[\w-]+:)([^/>]+/[^/>]+)".encode())

# How often each project has each of those terms.
Contents = dict[str, Counter[str]]


def contents_of(gzipped: bytes) -> Contents:
    found: Contents = defaultdict(Counter)
    with gzip.open(io.BytesIO(gzipped)) as lines:
        while piece := lines.read(2**22) + lines.readline():
            for term in _TERM.finditer(piece):
                if project := _PROJECT.match(piece, piece.rfind(b"\n", 0, term.start()) + 1):
                    found[unquote(project[1])][term[1].decode()] += 1
    return {project: terms for project, terms in found.items() if terms["Project"]}


def losses(old: Contents, new: Contents) -> list[str]:
    gone = []
    for project, had in sorted(old.items()):
        if (has := new.get(project)) is None:
            gone.append(project)
            continue
        kinds = [kind for term, kind in _SOURCES.items() if had[term] and not has[term]]
        if (fewer := had["Release"] - has["Release"]) > 0 and has["Entry"]:
            kinds.append(counted(fewer, "release"))
        gone += [f"{', '.join(kinds)} of {project}"] if kinds else []
    return gone
