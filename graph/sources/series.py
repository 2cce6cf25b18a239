"""Keeps apart the series of one repository, such as the tags `api/v0.17.2` and `cli/v5.4.2`."""

import re
from collections import Counter, defaultdict
from pathlib import PurePath

from relgraph.graph.model.records import Document
from relgraph.graph.support.json_text import is_json
from relgraph.graph.support.text import slug


def by_series(projects: dict[str, list[Document]]) -> dict[str, list[Document]]:
    """The main series keeps the project's name, and each other one gets `#` and its own."""
    found: dict[str, list[Document]] = {}
    for project, documents in projects.items():
        series: dict[str, list[Document]] = defaultdict(list)
        _name_by_folder(documents)
        for document in documents:
            series[_name(project, document)].append(document)
        main = max(
            sorted(series), key=lambda name: (_is_main(name, series[name]), _size(series[name]))
        )
        for name in sorted(series.keys() - {main}):
            if not name or _is_renamed(series[main], series[name]):
                series[main] += series.pop(name)
        found |= {project if name == main else f"{project}#{name}": series[name] for name in series}
    return dict(sorted(found.items()))


def _name_by_folder(documents: list[Document]) -> None:
    """Changelogs of one name that share no note are those of different packages."""
    whole = [one for one in documents if one.stands_alone and not one.series and one.notes]
    paths = {PurePath(one.source.path) for one in whole if not is_json(one.source.text)}
    names = Counter(path.name for path in paths)
    texts = Counter(text for one in whole for text in {note.text for note in one.notes})
    for document in whole if len(paths) > 1 else ():
        path = PurePath(document.source.path)
        is_copy = 2 * sum(texts[note.text] > 1 for note in document.notes) > len(document.notes)
        is_top = all(path.parent in other.parents for other in paths)
        if names[path.name] > 1 and not (is_copy or is_top or re.search(r"\d", path.parent.name)):
            document.series = path.parent.name


def _name(project: str, document: Document) -> str:
    name = slug(re.sub(r"^@[\w.-]+/", "", document.series))
    return "" if name == slug(project.partition("/")[2]) else name


def _is_main(name: str, documents: list[Document]) -> bool:
    return not name and bool(_size(documents))


def _size(documents: list[Document]) -> int:
    return sum(len(document.releases) for document in documents)


def _is_renamed(main: list[Document], other: list[Document]) -> bool:
    """Whether one goes on where the other ends, in numbers and in time."""
    groups = [
        sorted((v, r.date or "") for document in own for v, r in document.releases.items())
        for own in (main, other)
    ]
    if not all(groups):
        return True
    earlier, later = sorted(groups)
    (last, last_day), (first, first_day) = earlier[-1], later[0]
    follows = last < first and (first.major == last.major or first[:3] == (last.major + 1, 0, 0))
    is_near = first.major > last.major or first.minor <= last.minor + 1
    return follows and is_near and (not (last_day and first_day) or last_day <= first_day)
