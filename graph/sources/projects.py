"""Decides which project each file of release notes belongs to."""

import re
from collections import Counter, defaultdict
from pathlib import PurePath

from relgraph.graph.model.records import Document
from relgraph.graph.sources.inputs import Input
from relgraph.graph.support.errors import RelgraphError

_OWN_LINK = re.compile(
    r"github\.com/([\w.-]{1,100}/[\w.-]{1,100})/(?:pull/|issues/|commit/|milestone/)", re.ASCII
)
_FEWEST_LINKS = 2
_CLEAR_MAJORITY = 0.6


def by_project(
    documents: list[tuple[Input, Document]], histories: list[str]
) -> dict[str, list[Document]]:
    """A file that does not tell its project takes its folder's, or that of the only history."""
    told = [item.project or d.project or credited_repository(d) for item, d in documents]
    neighbours: dict[PurePath, list[tuple[Document, str | None]]] = defaultdict(list)
    for (item, document), project in zip(documents, told, strict=True):
        if not item.project and not document.default_project and not document.stands_alone:
            neighbours[PurePath(document.source.path).parent].append((document, project))
    of_folder = {folder: _folder_project(members) for folder, members in neighbours.items()}
    projects: dict[str, list[Document]] = defaultdict(list)
    for (item, document), project in zip(documents, told, strict=True):
        project = project or document.default_project
        if not project and document.stands_alone:
            project = _linked_project([document])
        elif not project:
            project = of_folder[PurePath(document.source.path).parent]
        if not project and len(histories) == 1 and set(told) <= {None, *histories}:
            project = histories[0]
        if not project:
            where = item.path.parent if item.found and item.path else item.path or "-"
            raise RelgraphError(
                f"{item.shown}: its links do not tell which project it belongs to. "
                f"Give it as OWNER/REPO={where}"
            )
        projects[project].append(document)
    return dict(sorted(projects.items()))


def _majority(votes: Counter[str], fewest: int) -> str | None:
    for name, count in votes.most_common(1):
        if count >= fewest and count >= _CLEAR_MAJORITY * votes.total():
            return name
    return None


def credited_repository(document: Document) -> str | None:
    """The repository of the notes' own PRs, if most of them are links."""
    links = [link for note in document.notes for link in note.links if not link.is_qualified]
    votes = Counter(link.repository for link in links if link.repository)
    return _majority(votes, 1) if 2 * votes.total() > len(links) else None


def _folder_project(members: list[tuple[Document, str | None]]) -> str | None:
    # Files named for one release each are one project's; two CHANGELOGs need not be.
    per_release = [(d, project) for d, project in members if re.search(r"\d\.\d", d.source.name)]
    if len(members) > 1 and len(per_release) < len(members):
        return None
    told = {project for _, project in members if project}
    if told:
        return told.pop() if len(told) == 1 else None
    return _linked_project([document for document, _ in members])


def _linked_project(documents: list[Document]) -> str | None:
    texts = (document.source.text for document in documents)
    votes = Counter(name.lower() for text in texts for name in _OWN_LINK.findall(text))
    return _majority(votes, _FEWEST_LINKS)
