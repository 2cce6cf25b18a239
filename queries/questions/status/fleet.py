"""Reads the names and versions of a fleet: as typed, from a spreadsheet, or from a cluster."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean, slug
from relgraph.queries.store.typed_versions import typed_version

MOST_MEMBERS = 10_000
_NAME_COLUMNS = ("name", "cluster", "cluster-name", "context", "environment", "env")
_MOST_NODES_NAMED, _PAGE_OF_NODES, _TIMEOUT = 3, 250, 60


class Member(NamedTuple):
    name: str | None
    version: str
    # Its file and line, if it has those.
    place: str = ""
    # Why its version could not be had.
    problem: str | None = None


def typed_members(texts: Iterable[str]) -> list[Member]:
    """Each text has one or more of `VERSION` and `NAME=VERSION`."""
    members = []
    for text in map(clean, texts):
        # A name can have spaces, where it is all that an argument has.
        name, _, version = (part.strip() for part in text.rpartition("="))
        words = name.replace(",", " ").split()
        if (
            name
            and "=" not in name
            and " " not in version
            and not any(map(_is_version, words[:-1]))
        ):
            members.append(Member(name, version))
        else:
            pairs = (one.rpartition("=") for one in re.split(r"[\s,;]+", text) if one)
            members += [Member(name or None, version) for name, _, version in pairs]
    return members


def _is_version(text: str) -> bool:
    return bool(re.match(r"(?i)\s*v?\d+\.\d", text) and typed_version(text))


def read_fleet(path: str) -> list[Member]:
    from relgraph.graph.sources.spreadsheets import cell, readings_of

    shown, tables = readings_of(path)
    # The delimiter that gives the most rows a version is the one that was meant.
    rows = max(
        tables,
        key=lambda own: (
            sum(any(map(_is_version, row)) for _, row in own),
            sum(len(row) > 1 for _, row in own),
        ),
    )
    start, name, version = _columns([row for _, row in rows], shown)
    members = [
        Member(cell(row, name) or None, cell(row, version), f"{shown}:{line}")
        for line, row in rows[start:]
    ]
    if not members:
        raise RelgraphError(f"{shown}: it has a header and no rows.")
    return members


def _columns(rows: list[list[str]], shown: str) -> tuple[int, int | None, int]:
    """The first row of data, and the places of the name and the version. A title may be on top."""
    first = next((n for n, row in enumerate(rows) if any(map(_is_version, row))), len(rows))
    headers = [(n, [*map(slug, row)]) for n, row in enumerate(rows[:first])]
    for start, header in reversed(headers):
        exact = [n for n, title in enumerate(header) if title == "version"]
        versions = exact or [n for n, title in enumerate(header) if "version" in title.split("-")]
        if versions[1:]:
            titles = " and ".join(f"'{rows[start][n]}'" for n in versions)
            raise RelgraphError(
                f"{shown}: {titles} could each be meant. Call one of them 'version'."
            )
        if versions and (exact or header[1:]):
            names = (header.index(title) for title in _NAME_COLUMNS if title in header)
            others = (n for n in range(len(header)) if n != versions[0])
            return start + 1, next(names, next(others, None)), versions[0]
    places = [
        n for row in rows[first : first + 1] for n, cell in enumerate(row) if _is_version(cell)
    ]
    if len(places) != 1:
        raise RelgraphError(f"{shown}: give it a header with the columns 'name' and 'version'.")
    others = (n for n in range(len(rows[first])) if n != places[0])
    # Above the first version, a row that is as wide and no header is one that cannot be read.
    above = (
        n + 1 for n, row in headers if len(row) < len(rows[first]) or {*row} & {*_NAME_COLUMNS}
    )
    return max(above, default=0), next(others, None), places[0]


def cluster_members(context: str | None) -> Iterator[Member]:
    """The API server, and the nodes of each version."""
    from relgraph.graph.support.yaml_tree import node_of
    from relgraph.queries.audit.inputs.kubectl import ForbiddenError, Kubectl, KubectlError

    kubectl = Kubectl(context, _TIMEOUT)
    yield Member("server", clean(str(kubectl.server_version().get("gitVersion"))))
    nodes = defaultdict(list)
    try:
        for node in kubectl.items("/api/v1/nodes", _PAGE_OF_NODES):
            tree = node_of(node)
            version = tree.at("status", "nodeInfo", "kubeletVersion").text
            nodes[clean(version)].append(clean(tree.at("metadata", "name").text))
    except KubectlError as error:
        lacks = (
            isinstance(error, ForbiddenError) and "the account lacks the permission to list nodes"
        )
        yield Member("nodes", "", problem=lacks or str(error))
    for version, names in nodes.items():
        more = len(names) - _MOST_NODES_NAMED
        shown = ", ".join(names[:_MOST_NODES_NAMED]) + f" and {more:,} more" * (more > 0)
        yield Member(f"node{'s' * (len(names) > 1)} {shown}", version)
