"""With `--emulated-version`, a binary has the gates and the beta APIs of an earlier line."""

import re
from collections import Counter

from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import FLAG, GATE_LIST, REMOVED, STAGES, Thing
from relgraph.graph.model.versions import Line, line_name
from relgraph.queries.audit.inputs.files import ClusterFile
from relgraph.queries.evidence.lifecycles.judge import Judge
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import (
    BREAKS,
    DEPRECATED_USE,
    REVIEW,
    Ruling,
    ruling,
)

FLAG_NAME = "--emulated-version"
_FIRST_LINE, _MOST_BEHIND = (1, 31), 3
_WRITTEN = re.compile(r"(?:^|,|(?<![\w-])kube=)v?1\.(\d{1,3})(?![\d])")


def _line_in(value: str) -> Line | None:
    return (1, int(found[1])) if (found := _WRITTEN.search(value)) else None


def _oldest(context: UpgradeContext) -> Line:
    return max(_FIRST_LINE, (1, context.end.minor - _MOST_BEHIND))


def by_binary(file: ClusterFile, context: UpgradeContext) -> dict[str | None, Line]:
    """Only where every command of that binary in the file emulates the same line."""
    found: dict[str | None, list[Line | None]] = {}
    for use in (one for one in file.uses if one.name == FLAG_NAME):
        found.setdefault(use.component, []).append(_line_in(use.value or ""))
    commands = Counter(
        (one.component, one.name) for one in set(file.uses) if found and one.kind == FLAG
    )
    return {
        binary: lines[0]
        for binary, lines in found.items()
        if lines[0] and len(set(lines)) == 1 and _oldest(context) <= lines[0] <= context.end.line
        if commands[binary, "--feature-gates"] <= len(lines)
    }


def of_all_servers(files: list[ClusterFile], context: UpgradeContext) -> Line | None:
    server = "kube-apiserver"
    own = (
        file
        for file in files
        if any((use.kind, use.component) == (FLAG, server) for use in file.uses)
    )
    lines = {by_binary(file, context).get(server) for file in own}
    return lines.pop() if len(lines) == 1 else None


def of_flag(context: UpgradeContext, value: str) -> Ruling | None:
    line, oldest = _line_in(value), _oldest(context)
    if not value:
        return None
    if not line:
        return Ruling(
            REVIEW, "The line that it emulates is a variable, or no version.", may_break=True
        )
    if oldest <= line <= context.end.line:
        return None
    words = f"A binary of {context.target} emulates only {line_name(oldest)} to {context.target}."
    return Ruling(BREAKS, words, context.end.line)


def of_gate(judge: Judge, gate: Thing, setting: str | None, emulated: Line | None) -> Ruling:
    """A gate that the binary no longer has is gone for every line that it emulates."""
    found = judge.rule(gate, setting)
    if not emulated or found.state == REMOVED:
        return found
    steps = judge.context.lifecycle(gate).steps
    first = next((one for one in steps if one.source == GATE_LIST and one.event in STAGES), None)
    if first and emulated < first.line:
        words = f"It cannot be set while the binary emulates {line_name(emulated)}"
        return ruling(BREAKS, words, first)
    return judge.rule(gate, setting, emulated)


def of_api(judge: Judge, api: Thing, emulated: Line | None) -> Ruling:
    found = judge.rule(api)
    is_kept = emulated and found.verdict == BREAKS and "beta" in ApiName.of(api.name).version
    if emulated and is_kept and judge.rule(api, line=emulated).verdict not in (BREAKS, REVIEW):
        words = f"Served only while the API server emulates {line_name(emulated)}. {found.evidence}"
        return found._replace(verdict=DEPRECATED_USE, evidence=words)
    return found
