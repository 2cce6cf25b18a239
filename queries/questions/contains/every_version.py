"""The answers of `contains` for all of a project's versions, for a page that only looks them up.

Most versions get the same words, so each distinct answer is worked out for just one of them.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.answers.answer import Answer
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.evidence.cves.status import CveHistory
from relgraph.queries.evidence.whole_line import depends_on_patch
from relgraph.queries.questions.contains.answer import ContainsRow
from relgraph.queries.questions.contains.change import Asked, affected_since, change_answer
from relgraph.queries.questions.contains.cve import cve_answer, cve_row
from relgraph.queries.store.changes import Change
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.filters import NO_FILTERS
from relgraph.queries.store.regressions import load_regressions
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import TypedVersion, patches_meant, require_version


class Choice(NamedTuple):
    """A release, or a whole line, that someone may ask about."""

    name: str
    typed: TypedVersion
    is_line: bool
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
        fixes = load_regressions(session, project, NO_FILTERS)
        self._fixes = {fix.change: fix for fix in fixes}

    def _choice(self, name: str) -> Choice:
        session, typed = Session(self._session.backend), require_version(name)
        patches = patches_meant(session, typed, self.timeline)
        note_support(session, self.timeline.project, patches[-1])
        return Choice(name, typed, typed.is_line_of(self.timeline), patches, session.notes)

    def of_pr(self, number: int, changes: list[Change]) -> Answers:
        fixes = [self._fixes[one] for one in changes if one in self._fixes]
        key = (*map(Evidence.all_that_decides, changes), *(tuple(fix.origins) for fix in fixes))
        if key not in self._groups:
            self._groups[key] = self._grouped(zip(*map(self._keys, changes), strict=True))
        examples, places = self._groups[key]
        asked = Asked(f"#{number}", self.timeline, number, changes, fixes=fixes)
        ask = partial(self._said, lambda session, typed: change_answer(session, asked, typed))
        return Answers([*map(ask, examples)], places)

    def of_cve(self, history: CveHistory) -> Answers:
        rows = {version: cve_row(history, version) for version in self.timeline.known}

        def key_of(choice: Choice) -> Hashable:
            row = rows[choice.patches[-1]]
            is_even = len({rows[one].answer for one in choice.patches}) == 1
            return (row.answer, row.evidence, row.nearest) if is_even else choice.name

        examples, places = self._grouped(map(key_of, self.choices))
        ask = partial(self._said, lambda session, typed: cve_answer(session, history, typed))
        return Answers([*map(ask, examples)], places)

    def _said(
        self, ask: Callable[[Session, TypedVersion], Answer[ContainsRow]], choice: Choice
    ) -> Said:
        session = Session(self._session.backend)
        answer = ask(session, choice.typed)
        is_of_a_patch = all(row.version == str(choice.patches[-1]) for row in answer)
        parts = answer.headline.split(str(choice.patches[-1]), int(is_of_a_patch))
        notes = (note for note in session.notes if note not in choice.notes)
        return Said(answer.status, tuple(parts), tuple(notes))

    def _grouped(self, keys: Iterable[Hashable]) -> tuple[list[Choice], list[int]]:
        """One choice for each distinct answer, and for every choice the place of its own."""
        groups: dict[Hashable, int] = {}
        examples, places = list[Choice](), []
        for choice, key in zip(self.choices, keys, strict=True):
            place = groups.setdefault(key, len(groups))
            if place == len(examples):
                examples.append(choice)
            places.append(place)
        return examples, places

    def _keys(self, change: Change) -> Iterator[object]:
        """For each choice, all that `change_answer` takes from the version, but for its name."""
        evidence, fix = self._evidence, self._fixes.get(change)
        verdicts = evidence.decide_for_all(change)
        nearest = evidence.first_releases_with(change, verdicts)
        for choice in self.choices:
            version = choice.patches[-1]
            verdict = verdicts[version]
            entry = verdict.reland.entry if verdict.reland else verdict.entry
            if choice.is_line and _differ({one: verdicts[one] for one in choice.patches}):
                yield choice.name
                continue
            yield (
                verdict._replace(reverts=(), reland=None) if change.has_reverts else verdict,
                entry,
                tuple(one.entry for one in verdict.reverts) if verdict.reverts else (),
                nearest.get(version),
                bool(change.only_in_older_lines(version)),
                entry and entry.release and entry.release.line == version.line,
                fix and affected_since(evidence, fix, verdict, version),
            )


def _differ(verdicts: dict[Version, Verdict]) -> bool:
    last = verdicts[max(verdicts)]
    entry = last.reland.entry if last.reland else last.entry
    answers = {version: verdict.answer.value for version, verdict in verdicts.items()}
    return bool(depends_on_patch(answers, entry.release if entry else None))
