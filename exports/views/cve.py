"""A CVE as release lanes: in each line, the versions that it affects and those with the fix."""

from relgraph.exports.views.scene import Scene, change_node, plain_node
from relgraph.queries.engine.session import Session
from relgraph.queries.profiles.cve import reaches
from relgraph.queries.records.names import Entity


def cve_scene(session: Session, thing: Entity) -> Scene:
    found = reaches(session, thing)
    scene = Scene(thing.label, found[0].cve.text if found else "", layout="lanes")
    for reach in found:
        project = reach.project if found[1:] else ""
        for change in reach.cve.changes:
            role = "fixes it" if change in reach.cve.fixes else "names it"
            node = change_node(change)
            scene.nodes[change.iri] = node | {"role": "origin", "label": f"{node['label']}\n{role}"}
        scene.add_box("Changes", project, [change.iri for change in reach.cve.changes])
        for stretch in reach.stretches:
            keys: list[str] = []
            for span in stretch.spans:
                key = f"{reach.project} {span.first}"
                status = f"{span.status}, inferred" if span.inferred else span.status
                scene.nodes[key] = plain_node("Release", f"{span.versions}\n{status}") | {
                    "iri": thing.iri,
                    "role": span.status,
                    "facts": [["Evidence", span.evidence]],
                }
                for before in keys[-1:]:
                    scene.connect(before, key, arrows="to", width=2, backport=True)
                keys.append(key)
            scene.add_box(stretch.lines, project, keys)
    scene.key += [
        ("affected", "Affected"),
        ("fixed", "Fixed"),
        ("unknown", "The sources cannot tell"),
    ]
    return scene
