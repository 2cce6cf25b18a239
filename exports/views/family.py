"""A backport family as release lanes: the origin on top, then its cherry-picks and reverts."""

from collections.abc import Mapping

from relgraph.exports.html.notes import note_html
from relgraph.exports.tabular import cells
from relgraph.exports.views.scene import Box, Scene, SceneNode, facts_from, plain_node
from relgraph.graph.model.tags import parse_release
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.rdf.vocabulary import pr_iri
from relgraph.graph.support.text import capitalised, counted, opening
from relgraph.queries.answers.revert_story import Step, StoryRow, all_steps, in_words, story_table
from relgraph.queries.questions.backports import BackportRow, add_family_notes, family_rows
from relgraph.queries.store.changes import Change
from relgraph.queries.store.reverts import load_reverts
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of


def family_scene(session: Session, change: Change) -> Scene:
    scene = Scene(change.byline, opening(cells.display("text", change.text), 220), layout="lanes")
    add_family_notes(session, change)
    links = _reverts_by_line(session, change)
    lanes: dict[Line | None, list[BackportRow]] = {}
    rows = [row for row in family_rows(session, change) if row.role != "repeat"]
    origins = sorted(
        (row for row in rows if row.role == "origin"), key=lambda row: not row.first_in_line
    )
    for row in sorted(rows, key=lambda row: not row.first_in_line):
        version = parse_release(row.release or "")
        lane = lanes.setdefault(version and version.line, []) if row.role != "origin" else None
        if lane is not None and row.pr not in (other.pr for other in lane):
            lane.append(row)
    for lane in lanes.values():
        # A patch's notes can give the origin's number for what git knows as a cherry-pick.
        picked_in = {row.release for row in lane if row.commit}
        lane[:] = [row for row in lane if row.commit or row.release not in picked_in]
    scene.nodes["origin"] = _origin_node(change, origins)
    top = change.main_line if origins else None
    remark = (
        "and later lines"
        if top and links
        else "and all later lines"
        if top
        else "not released yet"
        if origins and change.landings
        else "release unknown"
        if origins
        else "not in the notes"
    )
    scene.add_box(f"{line_name(top)} (main)" if top else "Origin", remark, ["origin"])
    _add_reverts(session, scene, change, links.pop(top, []) if top else [], "origin")
    for line in links:
        lanes.setdefault(line, [])
    picked = [line for line in lanes if line]
    newest = top or max(picked, default=None)
    # Lines between the origin and its oldest backport get a lane too, so that a gap shows.
    between = [
        line
        for line in timeline_of(session, change.project).known_lines
        if picked and newest and min(picked) <= line < newest
    ]
    absent = "no cherry-pick" if change.landings else "not listed"
    for line in [*sorted({*picked, *between}, reverse=True), *([None] if None in lanes else [])]:
        own = lanes.get(line, [])
        remark = f"from {own[0].release}" if own and line else "" if own else absent
        keys = [f"{row.release} {row.pr}" for row in own]
        for key, row in zip(keys, own, strict=True):
            scene.nodes[key] = _entry_node(change, row)
            if row.role == "backport":
                scene.connect(
                    "origin", key, arrows="to", width=2, backport=True, dashes=row.confidence < 1
                )
        later = links.get(line, [])
        remarks = [remark] * bool(own or not later) + [
            f"{step.link.event} in {step.entry.release}" for step in later if step.link
        ]
        unplaced = "Unreleased" if change.landings else "Unknown release"
        name, remark = line_name(line) if line else unplaced, ", ".join(filter(None, remarks))
        scene.boxes.append(Box(name=name, remark=remark, members=keys, band=""))
        _add_reverts(session, scene, change, later, ["origin", *keys][-1])
    scene.key += [
        ("line", "Certain: the same PR number, or a note or commit says so"),
        ("line dashed", "Inferred from the text"),
    ]
    if not any(lanes.values()):
        session.note(f"No backport of it is {'in git' if change.landings else 'listed'}.")
    return scene


def _reverts_by_line(session: Session, change: Change) -> dict[Line | None, list[Step]]:
    links = load_reverts(session, [change])
    for sentence in in_words(change, links):
        session.note(f"{capitalised(sentence)}.")
    by_line: dict[Line | None, list[Step]] = {}
    for step in all_steps(change, links):
        if step.link:
            by_line.setdefault(step.entry.release and step.entry.release.line, []).append(step)
    return by_line


def _add_reverts(
    session: Session, scene: Scene, change: Change, steps: list[Step], last: str
) -> None:
    """Puts them in the newest lane, each with an arrow from the step before."""
    for step, row in zip(steps, story_table(session, change.project, steps).rows, strict=True):
        assert step.link
        key = f"{row.event} {row.release} {row.pr}"
        facts = {"Evidence": row.evidence, "Read from": row.source}
        scene.nodes[key] = _release_node(change, row, row.event, facts) | {
            "iri": step.link.by.iri if step.link.by else step.entry.iri,
            "role": "revert" if step.link.is_revert else "reland",
        }
        scene.boxes[-1]["members"].append(key)
        scene.connect(last, key, arrows="to", width=2, backport=True, dashes=row.confidence < 1)
        last = key


def _origin_node(change: Change, origins: list[BackportRow]) -> SceneNode:
    if origins:
        return _entry_node(change, origins[0])
    name = f"#{change.origins[0]}" if change.origins and change.backported_to else "Origin"
    return plain_node("Change", f"{name}\nno note on main") | {"role": "unknown", "size": 2}


def _after(days: int | None, event: str) -> str | None:
    if days is None:
        return None
    return f"{counted(abs(days), 'day')} {'before' if days < 0 else 'after'} {event}"


def _entry_node(change: Change, row: BackportRow) -> SceneNode:
    how = (
        "origin"
        if row.role == "origin"
        else "certain"
        if row.confidence == 1
        else f"inferred, {row.confidence}"
    )
    facts = {
        "Evidence": row.evidence,
        "Merged": row.merged,
        "Cherry-picked": _after(row.days_to_pick, "its origin"),
        "Released": ", ".join(filter(None, [row.date, _after(row.days_to_release, "the merge")])),
        "Backported by": row.backporter,
        "Read from": row.source,
    }
    label = "this branch only" if row.role == "branch-only" else how
    return _release_node(change, row, label, facts) | {
        "iri": row.url or change.iri,
        "role": row.role,
        "size": 2 if row.role == "origin" else 1,
    }


def _release_node(
    change: Change, row: BackportRow | StoryRow, remark: str, facts: Mapping[str, str | None]
) -> SceneNode:
    name = " · ".join(filter(None, [row.release, cells.display("pr", row.pr)]))
    return plain_node("Change", f"{name}\n{remark}") | {
        "html": str(note_html(row.text)),
        "facts": facts_from(facts),
        "links": [[f"#{row.pr} on GitHub", pr_iri(change.project, row.pr)]] if row.pr else [],
    }
