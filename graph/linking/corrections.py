"""The user's corrections: of links, misplaced notes, histories, logins and components."""

from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn

from relgraph.graph.lexicon.components import Definition
from relgraph.graph.model.records import Project
from relgraph.graph.model.versions import Version
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean, prose


class Rule(NamedTuple):
    """The PRs of a join, the origin first; of a separation; of a revert or a re-land, its own
    first; or of a move, the wrong and then the right one."""

    prs: tuple[int, ...]
    project: str | None
    evidence: str
    # For a revert or a re-land: it is none.
    denied: bool = False
    # For a move: only the entries in this release, or with these words.
    release: Version | None = None
    text: str = ""


@dataclass
class Corrections:
    file: str = ""
    joins: list[Rule] = field(default_factory=list)
    separations: list[Rule] = field(default_factory=list)
    reverts: list[Rule] = field(default_factory=list)
    relands: list[Rule] = field(default_factory=list)
    moves: list[Rule] = field(default_factory=list)
    histories: dict[str, str] = field(default_factory=dict)
    logins: dict[str, str] = field(default_factory=dict)
    components: dict[str, dict[str, Definition]] = field(default_factory=dict)

    def fail(self, problem: str) -> NoReturn:
        raise RelgraphError(f"{self.file}: {clean(problem)}.")

    def bind(self, projects: list[Project]) -> None:
        """Give each rule its project, and refuse one that names what the notes do not have."""
        listed = {p.name: {number for note in p.notes for number in note.prs} for p in projects}
        for name in self.components.keys() - listed.keys():
            self.fail(f"components are given for {name}, which is not in the input")
        for name in self.histories.keys() - listed.keys():
            self.fail(f"a history is given for {name}, which is not in the input")
        self.moves = [self._bound(rule, rule.prs[:1], listed) for rule in self.moves]
        for project in projects:
            for rule in self.of(project.name).moves:
                self._move(project, rule)
            listed[project.name] = {number for note in project.notes for number in note.prs}
        # The origin of a join may lie outside the input.
        self.joins = [self._bound(rule, rule.prs[1:], listed) for rule in self.joins]
        self.separations = [self._bound(rule, rule.prs, listed) for rule in self.separations]
        self.relands = [self._bound(rule, rule.prs, listed) for rule in self.relands]
        # A revert may have no note, if the rule says which release has it.
        self.reverts = [
            self._bound(rule, rule.prs[bool(rule.release) :], listed) for rule in self.reverts
        ]
        self._refuse_contradictions()

    def of(self, project: str) -> "Corrections":
        """The rules about one project's PRs."""

        def own(rules: list[Rule]) -> list[Rule]:
            return [rule for rule in rules if rule.project == project]

        lists = (self.joins, self.separations, self.reverts, self.relands, self.moves)
        joins, separations, reverts, relands, moves = map(own, lists)
        return Corrections(self.file, joins, separations, reverts, relands, moves)

    def named_prs(self) -> set[int]:
        rules = (*self.joins, *self.separations, *self.reverts, *self.relands)
        return {number for rule in rules for number in rule.prs}

    def _bound(self, rule: Rule, needed: tuple[int, ...], listed: dict[str, set[int]]) -> Rule:
        options = [
            name
            for name, numbers in listed.items()
            if numbers.issuperset(needed) and rule.project in (None, name)
        ]
        numbers = ", ".join(f"#{number}" for number in sorted(needed))
        if not options:
            self.fail(f"{rule.project or 'the input'} does not list all of {numbers}")
        if len(options) > 1:
            self.fail(f"{' and '.join(options)} both list {numbers}; add `project`")
        return rule._replace(project=options[0])

    def _move(self, project: Project, rule: Rule) -> None:
        wrong, right = rule.prs
        notes = [
            note
            for note in project.notes
            if wrong in note.prs
            and rule.release in (None, note.release)
            and prose(rule.text).lower() in prose(note.text).lower()
        ]
        if not notes:
            self.fail(f"no note of #{wrong} fits the `release` and `text` of its move")
        for note in notes:
            note.prs = tuple(dict.fromkeys(right if n == wrong else n for n in note.prs))
            note.corrections.append(f"listed under #{wrong}; moved {rule.evidence}")

    def _refuse_contradictions(self) -> None:
        for rules in (self.reverts, self.relands):
            said: dict[tuple[str | None, int, int], bool] = {}
            for rule in rules:
                for target in rule.prs[1:]:
                    if (
                        said.setdefault((rule.project, rule.prs[0], target), rule.denied)
                        != rule.denied
                    ):
                        self.fail(
                            f"what #{rule.prs[0]} does to #{target} is both stated and denied"
                        )
        cherry_picks = {(join.project, pick) for join in self.joins for pick in join.prs[1:]}
        families: dict[tuple[str | None, int], set[int]] = {}
        for join in self.joins:
            if (join.project, join.prs[0]) in cherry_picks:
                self.fail(f"#{join.prs[0]} is given both as an origin and as a cherry-pick")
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
