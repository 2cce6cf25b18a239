"""Orders a scene by time: its changes in a column for each release line, the rest around them."""

from collections import defaultdict

from relgraph.exports.views.scene import ProjectLine, Scene, line_label
from relgraph.graph.model.versions import Version
from relgraph.queries.store.changes import Change

_MOST_COLUMNS = 10


def arrange_by_time(scene: Scene, lines: frozenset[ProjectLine] | None = None) -> None:
    """A change stands where it was new, or else in the last of `lines` to list it."""

    def place(change: Change) -> Version | None:
        inside = [
            v for v in change.first_releases if not lines or (change.project, v.line) in lines
        ]
        return change.new_in if change.new_in in inside else max(inside, default=change.new_in)

    arrange_by_release(scene, {change: place(change) for change in scene.changes})


def arrange_by_release(scene: Scene, places: dict[Change, Version | None]) -> None:
    """If all are in one line, each of its releases is a column."""
    by_release = len({(one.project, v.line) for one, v in places.items() if v}) == 1
    columns: dict[tuple[str, tuple[object, ...], str], list[str]] = defaultdict(list)
    for change, version in places.items():
        if not version:
            columns["", (), "Not known"].append(change.iri)
        elif by_release:
            columns[change.project, version.final, str(version.final)].append(change.iri)
        else:
            name = line_label((change.project, version.line))
            columns[change.project, version.line, name].append(change.iri)
    scene.layout = "timeline"
    keys = sorted(columns)
    # The oldest share a column, where there would be too many to read.
    old = [key for key in keys[: 1 - _MOST_COLUMNS] if key[0] and key[0] == keys[-1][0]]
    for key in keys:
        if key not in old[:-1]:
            shared = old if key in old and old[1:] else [key]
            name = f"up to {key[2]}" if shared[1:] else key[2]
            scene.add_box(name, "", [node for one in shared for node in columns[one]])
    others = [key for key, node in scene.nodes.items() if "kinds" not in node]
    authors = [key for key in others if scene.nodes[key]["type"] == "Author"]
    scene.add_box("What they are about", "", [key for key in others if key not in authors], "above")
    scene.add_box("Who wrote them", "", authors, "below")
    scene.key.append(
        ("", f"Changes by {'release' if by_release else 'release line'}, oldest first")
    )
