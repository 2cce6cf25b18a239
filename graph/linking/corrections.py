"""The user's corrections: PRs to join or separate, logins to merge, components to add."""

from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from relgraph.graph.errors import RelgraphError
from relgraph.graph.lexicon.components import Definition
from relgraph.graph.model import Project
from relgraph.graph.text import clean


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
