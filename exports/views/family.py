"""A backport family as release lanes: the origin on top, and arrows to its picks and reverts."""

from relgraph.exports.html.notes import note_html
from relgraph.exports.tabular import cells
from relgraph.exports.views.scene import Box, Scene, SceneNode, plain_node
from relgraph.graph.rdf.vocabulary import pr_iri
from relgraph.graph.tags import parse_release
from relgraph.graph.text import counted, opening
from relgraph.graph.versions import Line, line_name
from relgraph.queries.engine.session import Session
from relgraph.queries.questions.backports import BackportRow, add_family_notes, family_rows
from relgraph.queries.questions.story import Step, all_steps, in_words, story_table
from relgraph.queries.records.changes import Change
from relgraph.queries.records.timeline import timeline_of
from relgraph.queries.records.turns import load_turns


def family_scene(session: Session, change: Change) -> Scene:
    scene = Scene(change.byline, opening(cells.display("text", change.text), 220), layout="lanes")
    add_family_notes(session, change)
    turns = _turns_by_line(session, change)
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
        # A patch's notes can give the origin's number for what git knows as a pick.
        picked_in = {row.release for row in lane if row.commit}
        lane[:] = [row for row in lane if row.commit or row.release not in picked_in]
    scene.nodes["origin"] = _origin_node(change, origins)
    top = change.main_line if origins else None
    remark = (
        "and later lines"
        if top and turns
        else "and all later lines"
        if top
        else "not released yet"
        if origins and change.landings
        else "release unknown"
        if origins
        else "not in the notes"
    )
    scene.add_box(f"{line_name(top)} (main)" if top else "Origin", remark, ["origin"])
    _add_turns(session, scene, change, turns.pop(top, []) if top else [], "origin")
    for line in turns:
        lanes.setdefault(line, [])
    picked = [line for line in lanes if line]
    newest = top or max(picked, default=None)
    # Lines between the origin and its oldest pick get a lane too, so that a gap shows.
    between = [
        line
        for line in timeline_of(session, change.project).known_lines
        if picked and newest and min(picked) <= line < newest
    ]
    absent = "not picked" if change.landings else "not listed"
    for line in [*sorted({*picked, *between}, reverse=True), *([None] if None in lanes else [])]:
        own = lanes.get(line, [])
        remark = f"from {own[0].release}" if own and line else "" if own else absent
        keys = [f"{row.release} {row.pr}" for row in own]
        for key, row in zip(keys, own, strict=True):
            scene.nodes[key] = _listing_node(change, row)
            if row.role == "backport":
                scene.connect(
                    "origin", key, arrows="to", width=2, backport=True, dashes=row.confidence < 1
                )
        later = turns.get(line, [])
        remarks = [remark] * bool(own or not later) + [
            f"{step.turn.event} in {step.listing.release}" for step in later if step.turn
        ]
        unplaced = "Unreleased" if change.landings else "Unknown release"
        name, remark = line_name(line) if line else unplaced, ", ".join(filter(None, remarks))
        scene.boxes.append(Box(name=name, remark=remark, members=keys, band=""))
        _add_turns(session, scene, change, later, ["origin", *keys][-1])
    scene.key += [
        ("line", "Certain: the same PR number, or a note or commit says so"),
        ("line dashed", "Inferred from the text"),
    ]
    if not any(lanes.values()):
        session.note(f"No backport of it is {'in git' if change.landings else 'listed'}.")
    return scene


def _turns_by_line(session: Session, change: Change) -> dict[Line | None, list[Step]]:
    turns = load_turns(session, [change])
    for fate in in_words(change, turns):
        session.note(f"{fate[0].upper()}{fate[1:]}.")
    by_line: dict[Line | None, list[Step]] = {}
    for step in all_steps(change, turns):
        if step.turn:
            by_line.setdefault(step.listing.release and step.listing.release.line, []).append(step)
    return by_line


def _add_turns(
    session: Session, scene: Scene, change: Change, steps: list[Step], last: str
) -> None:
    """Puts them in the newest lane, each with an arrow from the step before."""
    for step, row in zip(steps, story_table(session, change.project, steps).rows, strict=True):
        assert step.turn
        key = f"{row.event} {row.release} {row.pr}"
        name = " · ".join(filter(None, [row.release, cells.display("pr", row.pr)]))
        scene.nodes[key] = {
            "iri": step.turn.by.iri if step.turn.by else step.listing.entry,
            "type": "Change",
            "role": "revert" if step.turn.is_revert else "reland",
            "label": f"{name}\n{row.event}",
            "summary": "",
            "html": str(note_html(row.text)),
            "facts": [["Evidence", row.evidence], ["Read from", row.source]],
            "links": [[f"#{row.pr} on GitHub", pr_iri(change.project, row.pr)]] if row.pr else [],
            "size": 1,
        }
        scene.boxes[-1]["members"].append(key)
        scene.connect(last, key, arrows="to", width=2, backport=True, dashes=row.confidence < 1)
        last = key


def _origin_node(change: Change, origins: list[BackportRow]) -> SceneNode:
    if origins:
        return _listing_node(change, origins[0])
    name = f"#{change.origins[0]}" if change.origins and change.backported_to else "Origin"
    return plain_node("Change", f"{name}\nno listing on main") | {"role": "unknown", "size": 2}


def _after(days: int | None, event: str) -> str | None:
    if days is None:
        return None
    return f"{counted(abs(days), 'day')} {'before' if days < 0 else 'after'} {event}"


def _listing_node(change: Change, row: BackportRow) -> SceneNode:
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
        "Picked": _after(row.days_to_pick, "its origin"),
        "Released": ", ".join(filter(None, [row.date, _after(row.days_to_release, "the merge")])),
        "Backported by": row.backporter,
        "Read from": row.source,
    }
    name = " · ".join(filter(None, [row.release, cells.display("pr", row.pr)]))
    return {
        "iri": row.url or change.iri,
        "type": "Change",
        "role": row.role,
        "label": f"{name}\n{'this branch only' if row.role == 'branch-only' else how}",
        "summary": "",
        "html": str(note_html(row.text)),
        "facts": [[name, value] for name, value in facts.items() if value],
        "links": [[f"#{row.pr} on GitHub", row.url]] if row.url else [],
        "size": 2 if row.role == "origin" else 1,
    }
