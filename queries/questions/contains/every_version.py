"""The answers of `contains` for all of a project's versions, for a page that only looks them up.

Most versions get the same words, so each distinct answer is worked out for just one of them.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.answers.answer import Answer
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.evidence.cves.status import CveHistory
from relgraph.queries.evidence.whole_line import depends_on_patch
from relgraph.queries.questions.contains.answer import ContainsRow
from relgraph.queries.questions.contains.change import Asked, change_answer
from relgraph.queries.questions.contains.cve import cve_answer
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.changes import Change
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import TypedVersion, patches_meant, require_version


class Choice(NamedTuple):
    """A release, or a whole line, that someone may ask about."""

    name: str
    typed: TypedVersion
    patches: list[Version]
    # What every answer about it says, such as that it is out of support.
    notes: list[str]


class Said(NamedTuple):
    status: int
    # In two parts if the name of the choice's last patch goes between them.
    headline: tuple[str, ...]
    notes: tuple[str, ...]


class Answers(NamedTuple):
    distinct: list[Said]
    # For each choice, the place of its answer among those.
    places: Sequence[int]


class EveryVersion:
    def __init__(self, session: Session, project: str) -> None:
        self._session, self._evidence = session, Evidence(session, project)
        self.timeline = timeline = self._evidence.timeline
        lines = map(line_name, timeline.known_lines)
        self.choices = [
            *map(self._choice, map(str, timeline.known)),
            *(self._choice(name) for name in lines if require_version(name).is_line_of(timeline)),
        ]
        self._groups: dict[Hashable, tuple[list[Choice], list[int]]] = {}

    def _choice(self, name: str) -> Choice:
        session, typed = Session(self._session.backend), require_version(name)
        patches = patches_meant(session, typed, self.timeline)
        note_support(session, self.timeline.project, patches[-1])
        return Choice(name, typed, patches, session.notes)

    def of_pr(self, number: int, changes: list[Change]) -> Answers:
        key = tuple(map(Evidence.all_that_decides, changes))
        if key not in self._groups:
            self._groups[key] = self._grouped(changes)
        examples, places = self._groups[key]
        asked = Asked(f"#{number}", self.timeline, number, changes)
        ask = partial(self._said, lambda session, typed: change_answer(session, asked, typed))
        return Answers([*map(ask, examples)], places)

    def of_cve(self, cve: Cve) -> Answers:
        history, distinct = CveHistory(self._evidence, cve), dict[Said, int]()
        ask = partial(self._said, lambda session, typed: cve_answer(session, history, typed))
        places = [distinct.setdefault(ask(choice), len(distinct)) for choice in self.choices]
        return Answers(list(distinct), places)

    def _said(
        self, ask: Callable[[Session, TypedVersion], Answer[ContainsRow]], choice: Choice
    ) -> Said:
        session = Session(self._session.backend)
        answer = ask(session, choice.typed)
        is_of_a_patch = all(row.version == str(choice.patches[-1]) for row in answer)
        parts = answer.headline.split(str(choice.patches[-1]), int(is_of_a_patch))
        notes = (note for note in session.notes if note not in choice.notes)
        return Said(answer.status, tuple(parts), tuple(notes))

    def _grouped(self, changes: list[Change]) -> tuple[list[Choice], list[int]]:
        """One choice for each distinct answer, and for every choice the place of its own."""
        verdicts = {one: self._evidence.decide(changes, one) for one in self.timeline.known}
        groups: dict[Hashable, int] = {}
        examples, places = list[Choice](), []
        for choice in self.choices:
            last = choice.patches[-1]
            key: Hashable = tuple(self._worded_from(*pair, last) for pair in verdicts[last].items())
            if choice.typed.is_line_of(self.timeline) and any(
                _differ({one: verdicts[one][change] for one in choice.patches})
                for change in changes
            ):
                key = choice.name
            if key not in groups:
                groups[key] = len(examples)
                examples.append(choice)
            places.append(groups[key])
        return examples, places

    def _worded_from(self, change: Change, verdict: Verdict, version: Version) -> object:
        """All that `change_row` takes from a version, but for its name."""
        entry = verdict.reland.entry if verdict.reland else verdict.entry
        return (
            verdict._replace(reverts=(), reland=None),
            entry,
            *(one.entry for one in verdict.reverts),
            None if verdict.in_effect else self._evidence.first_release_with(change, version),
            bool(change.only_in_older_lines(version)),
            entry and entry.release and entry.release.line == version.line,
        )


def _differ(verdicts: dict[Version, Verdict]) -> bool:
    last = verdicts[max(verdicts)]
    entry = last.reland.entry if last.reland else last.entry
    answers = {version: verdict.answer.value for version, verdict in verdicts.items()}
    return bool(depends_on_patch(answers, entry.release if entry else None))
