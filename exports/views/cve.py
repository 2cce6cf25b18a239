"""A CVE as release lanes: in each line, the versions that it affects and those with the fix."""

from relgraph.exports.views.scene import Scene, change_node, plain_node
from relgraph.graph.support.text import slug
from relgraph.queries.profiles.cve import project_statuses
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session


def cve_scene(session: Session, thing: Entity) -> Scene:
    found = project_statuses(session, thing)
    scene = Scene(thing.label, found[0].cve.text if found else "", layout="lanes")
    for in_project in found:
        project = in_project.project if found[1:] else ""
        for change in in_project.cve.changes:
            role = "fixes it" if change in in_project.cve.fixes else "names it"
            node = change_node(change)
            scene.nodes[change.iri] = node | {"role": "origin", "label": f"{node['label']}\n{role}"}
        scene.add_box("Changes", project, [change.iri for change in in_project.cve.changes])
        for line_range in in_project.line_ranges:
            keys: list[str] = []
            for span in line_range.spans:
                key = f"{in_project.project} {span.first}"
                status = f"{span.status}, inferred" if span.inferred else span.status
                scene.nodes[key] = plain_node("Release", f"{span.versions}\n{status}") | {
                    "iri": thing.iri,
                    "role": slug(span.status),
                    "facts": [["Evidence", span.evidence]],
                }
                for before in keys[-1:]:
                    scene.connect(before, key, arrows="to", width=2, backport=True)
                keys.append(key)
            scene.add_box(line_range.lines, project, keys)
    scene.key += [
        ("affected", "Affected"),
        ("fixed", "Fixed"),
        ("not-affected", "From before the flaw"),
        ("unknown", "The sources cannot tell"),
    ]
    return scene
