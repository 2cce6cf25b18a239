"""The user's corrections file: PRs to join or separate, logins to merge, components to add."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from relgraph.graph.decoding import clean, decode
from relgraph.graph.errors import RelgraphError
from relgraph.graph.inputs import Input
from relgraph.graph.linking.components import Definition, built_in_components
from relgraph.graph.model import KUBERNETES, Project
from relgraph.graph.readers.attribution import LOGIN
from relgraph.graph.text import slug

_FIELDS: dict[str, dict[str, Any]] = {
    "join": {"origin": int, "picks": [int], "project": str, "reason": str},
    "separate": {"prs": [int], "project": str, "reason": str},
    "components": {"label": str, "aliases": [str], "parent": str, "project": str},
}
_TYPE_NAMES = {int: "PR number", str: "text in quotes"}


class Rule(NamedTuple):
    """PRs to keep together, the origin first, or to keep apart."""

    prs: tuple[int, ...]
    project: str | None
    evidence: str


@dataclass
class Corrections:
    file: str = ""
    joins: list[Rule] = field(default_factory=list)
    separations: list[Rule] = field(default_factory=list)
    logins: dict[str, str] = field(default_factory=dict)
    components: dict[str, dict[str, Definition]] = field(default_factory=dict)

    def fail(self, problem: str) -> NoReturn:
        raise RelgraphError(f"{self.file}: {clean(problem)}.")

    def bind(self, projects: list[Project]) -> None:
        """Give each rule its project, and refuse one that names what the notes do not have."""
        listed = {p.name: {number for note in p.notes for number in note.prs} for p in projects}
        for name in self.components.keys() - listed.keys():
            self.fail(f"components are given for {name}, which is not in the input")
        # The origin of a join may lie outside the input.
        for rules, first in ((self.joins, 1), (self.separations, 0)):
            for index, rule in enumerate(rules):
                needed = set(rule.prs[first:])
                options = [
                    name
                    for name, numbers in listed.items()
                    if needed <= numbers and rule.project in (None, name)
                ]
                numbers = ", ".join(f"#{number}" for number in sorted(needed))
                if not options:
                    self.fail(f"{rule.project or 'the input'} does not list all of {numbers}")
                if len(options) > 1:
                    self.fail(f"{' and '.join(options)} both list {numbers}; add `project`")
                rules[index] = rule._replace(project=options[0])
        self._refuse_contradictions()

    def _refuse_contradictions(self) -> None:
        picks = {(join.project, pick) for join in self.joins for pick in join.prs[1:]}
        families: dict[tuple[str | None, int], set[int]] = {}
        for join in self.joins:
            if (join.project, join.prs[0]) in picks:
                self.fail(f"#{join.prs[0]} is given both as an origin and as a pick")
            family = families.setdefault((join.project, join.prs[0]), set())
            family.update(join.prs)
            for rule in self.separations:
                if rule.project == join.project and len(both := family & set(rule.prs)) > 1:
                    names = " and ".join(f"#{number}" for number in sorted(both))
                    self.fail(f"{names} are both joined and separated")

    def merge_logins(self, project: Project) -> None:
        for note in project.notes if self.logins else ():
            for index, login in enumerate(note.authors):
                if merged := self.logins.get(login.lower()):
                    note.authors[index] = merged
                    note.corrections.append(f"listed as @{login}; merged by corrections")


def load_corrections(path: Path) -> Corrections:
    item = Input(path, None)
    corrections = Corrections(item.shown)
    data = item.read()
    try:
        content = tomllib.loads(decode(data, item.shown)) if data.strip() else {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        corrections.fail(f"not valid TOML: {error}")
    for key in content.keys() - {*_FIELDS, "logins"}:
        corrections.fail(f"unknown table `{key}`; use join, separate, logins or components")
    for name, rules in (("join", corrections.joins), ("separate", corrections.separations)):
        tables = content.get(name, [])
        if not isinstance(tables, list):
            corrections.fail(f"write each rule under its own [[{name}]], with two brackets")
        rules += [_rule(corrections, name, n, table) for n, table in enumerate(tables, 1)]
    _read_logins(corrections, content.get("logins", {}))
    _read_components(corrections, content.get("components", {}))
    return corrections


def _validate(corrections: Corrections, kind: str, where: str, table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        corrections.fail(f"{where} must be a table")
    for key, value in table.items():
        expected = _FIELDS[kind].get(key)
        if expected is None:
            corrections.fail(f"{where}: unknown key `{key}`; use {', '.join(_FIELDS[kind])}")
        if isinstance(expected, list):
            if type(value) is not list or any(type(item) is not expected[0] for item in value):
                corrections.fail(f"{where}: `{key}` must be a list of {_TYPE_NAMES[expected[0]]}")
        elif type(value) is not expected:
            corrections.fail(f"{where}: `{key}` must be a {_TYPE_NAMES[expected]}")
    return table


def _rule(corrections: Corrections, kind: str, count: int, content: object) -> Rule:
    where = f"[[{kind}]] number {count}"
    table = _validate(corrections, kind, where, content)
    if kind == "join" and not {"origin", "picks"} <= table.keys():
        corrections.fail(f"{where} needs `origin` and `picks`")
    prs = (table["origin"], *table["picks"]) if kind == "join" else tuple(table.get("prs", ()))
    if len(set(prs)) < max(len(prs), 2) or not all(0 < number < 10**9 for number in prs):
        corrections.fail(f"{where} needs two or more different PR numbers")
    reason = f": {clean(table['reason'])}" if table.get("reason") else ""
    return Rule(prs, table.get("project", "").lower() or None, f"by corrections{reason}")


def _read_logins(corrections: Corrections, table: object) -> None:
    if not isinstance(table, dict):
        corrections.fail('[logins] must hold lines like old-login = "new-login"')
    for old, new in table.items():
        if not all(isinstance(n, str) and re.fullmatch(f"@?{LOGIN}", n) for n in (old, new)):
            corrections.fail(f"[logins]: `{old}` must be one GitHub login, merged into another")
        corrections.logins[old.lstrip("@").lower()] = new.lstrip("@")
    for old, new in corrections.logins.items():
        if new.lower() in corrections.logins and new.lower() != old:
            corrections.fail(f"[logins]: `{new}` is itself merged; name the final login")


def _read_components(corrections: Corrections, tables: object) -> None:
    if not isinstance(tables, dict):
        corrections.fail("write each component under [components.NAME]")
    for name, content in tables.items():
        table = _validate(corrections, "components", f"[components.{name}]", content)
        if not name or name != slug(name):
            corrections.fail(f"[components.{name}]: use lower-case words joined by dashes")
        own = corrections.components.setdefault(table.get("project", KUBERNETES).lower(), {})
        label = clean(table["label"]) if "label" in table else None
        own[name] = Definition(label, tuple(table.get("aliases", ())), table.get("parent"))
    for project, own in corrections.components.items():
        known = built_in_components(project) | own
        for name in own:
            ancestors = [name]
            while parent := known[ancestors[-1]].parent:
                if parent not in known or parent in ancestors:
                    problem = "is its own ancestor" if parent in known else "is no component"
                    corrections.fail(f"[components.{name}]: the parent `{parent}` {problem}")
                ancestors.append(parent)
