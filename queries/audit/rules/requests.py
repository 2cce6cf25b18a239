"""Verdicts on what an API server is asked to serve, and on what its metrics show."""

from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import ABSENT, ALPHA, NEW_DEFAULT, NOTES, STAGES, Thing
from relgraph.graph.model.versions import line_name, parse_version
from relgraph.queries.audit.inputs.uses import WATCHED, Use
from relgraph.queries.evidence.lifecycles.judge import Judge
from relgraph.queries.evidence.lifecycles.verdicts import (
    BREAKS,
    DEPRECATED_USE,
    FINE,
    REVIEW,
    UNCHECKED,
    WORKS,
    Ruling,
    unknown,
)


def of_request(judge: Judge, found: Ruling, use: Use) -> Ruling:
    """The server itself calls the API deprecated, and may say which line removes it."""
    version = parse_version(use.value or "")
    if found.verdict not in (BREAKS, DEPRECATED_USE):
        said = (
            f"says that {line_name(version.line)} removes it" if version else "calls it deprecated"
        )
        if version and version.line <= judge.context.end.line:
            verdict = REVIEW if found.verdict == FINE else BREAKS
            found = Ruling(verdict, f"The scrape {said}.", version.line, may_break=True)
        else:
            found = Ruling(DEPRECATED_USE, f"The scrape {said}.")
    if use.role == WATCHED and found.verdict in (BREAKS, REVIEW):
        words = "The cluster's own controllers list it too, so its objects decide."
        return found._replace(verdict=REVIEW, evidence=f"{words} {found.evidence}", may_break=False)
    return found


def of_runtime_config(judge: Judge, version: Thing, setting: str | None) -> Ruling:
    """A server refuses a version that it does not know, but knows many that it no longer serves."""
    found, api = judge.rule(version), ApiName.of(version.name)
    if found == UNCHECKED and judge.apis.groups:
        return unknown(version.name, "this API version", ())
    if found.verdict != BREAKS or found.state == ABSENT:
        return found
    if "alpha" in api.version:
        if judge.apis.has_later_alpha(api):
            return found
        words = f"The API server may refuse to start with it. {found.evidence}"
        return found._replace(verdict=REVIEW, evidence=words, may_break=True)
    was_served = judge.rule(version, line=judge.context.start.line).verdict != BREAKS
    is_relied_on = was_served and setting != "false"
    words = f"The API server starts, and the setting has no effect. {found.evidence}"
    verdict = REVIEW if is_relied_on else DEPRECATED_USE
    return found._replace(verdict=verdict, evidence=words, may_break=is_relied_on)


def of_gate_state(judge: Judge, gate: Thing, use: Use, all_alpha: bool) -> Ruling:
    """A scrape has every gate. Only one that is not at its default can have been named."""
    state, start = use.value, (parse_version(use.role or "") or judge.context.start).line
    steps = [one for one in judge.context.lifecycle(gate).steps if one.line <= start]
    stages = [one.event for one in steps if one.event in STAGES and one.source != NOTES]
    defaults = judge.defaults(gate, start)
    if not defaults or state in defaults or (all_alpha and stages[-1:] == [ALPHA]):
        return WORKS
    found = judge.rule(gate, state)
    # A patch release can change a default, which no reference shows.
    is_patched = any(
        one.source == NOTES and one.line >= start and one.event == NEW_DEFAULT
        for one in judge.context.lifecycle(gate).steps
    )
    return (
        found._replace(verdict=REVIEW, may_break=True)
        if is_patched and found.verdict == BREAKS
        else found
    )
