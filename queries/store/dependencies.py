"""The net change in dependencies between two versions, and which bumps a version supersedes."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from relgraph.graph.model.projects import GO
from relgraph.graph.model.versions import Version, loose_order
from relgraph.graph.rdf.vocabulary import Iri, local_name, number_of, project_of
from relgraph.queries.store.changes import Change
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import Timeline

_DEPENDENCIES = Query[tuple[Iri, str, str | None, str | None, Iri | None, Iri | None]](
    "dependencies"
)
_MODULE_STEPS = Query[tuple[Iri, str | None, str | None]]("module_steps")
_MODULE_VERSIONS = Query[tuple[Iri, str]]("module_versions")
_BUMPS = Query[tuple[Iri, str, Iri | None]]("bumps")


class _Step(NamedTuple):
    release: Version
    old: str | None
    new: str | None
    old_release: Iri | None = None
    new_release: Iri | None = None


class _Move(NamedTuple):
    release: Version
    number: str
    pr: int


class UpgradeCommand(str):
    """The command that lists a dependency's own changes, with its arguments for a page to use."""

    project: str
    old: str
    new: str


@dataclass(frozen=True, kw_only=True)
class DependencyRow:
    module: str
    action: str
    old: str | None
    new: str | None
    # Only where that module's project is in the graph.
    see: UpgradeCommand | None


def _step_order(step: _Step) -> tuple[object, ...]:
    """Of a removal and an addition in one release, the addition stands."""
    return step.release, step.new is not None, loose_order(step.new or ""), step.old or ""


def _steps(session: Session, timeline: Timeline, releases: set[Version]) -> dict[str, list[_Step]]:
    loaded: dict[Iri, list[tuple[str, _Step]]] = session.cached(_DEPENDENCIES, dict)
    wanted = timeline.iris(sorted(releases))
    fresh: dict[Iri, list[tuple[str, _Step]]] = {one: [] for one in wanted if one not in loaded}
    rows = session.run(_DEPENDENCIES, release=fresh)
    for release, module, old, new, old_release, new_release in rows:
        step = _Step(version_of(release), old, new, old_release, new_release)
        fresh[release].append((module, step))
    loaded.update(fresh)
    steps = defaultdict(list)
    for module, step in chain.from_iterable(map(loaded.__getitem__, wanted)):
        steps[module].append(step)
    for history in steps.values():
        history.sort(key=_step_order)
    return steps


def net_dependencies(
    session: Session, timeline: Timeline, start: Version, end: Version
) -> list[DependencyRow]:
    had, has = timeline.contained_in(start), timeline.contained_in(end)
    left, gained = (_steps(session, timeline, side) for side in (had - has, has - had))
    rows = []
    for module in sorted({*left, *gained} - {GO}):
        old, old_release = _state(left.get(module), gained.get(module))
        new, new_release = _state(gained.get(module), left.get(module))
        if old != new:
            action = "added" if not old else "removed" if not new else "changed"
            rows.append(
                DependencyRow(
                    module=module,
                    action=action,
                    old=old,
                    new=new,
                    see=_command(old_release, new_release),
                )
            )
    bumps = bumps_of(session, timeline)
    old, new = (bumps.latest(GO, version) for version in (start, end))
    if old != new and new:
        rows.insert(0, DependencyRow(module=GO, action="changed", old=old, new=new, see=None))
    return rows


def _state(own: list[_Step] | None, other: list[_Step] | None) -> tuple[str | None, Iri | None]:
    """A side's version: its own last step, or else what the other side's first step began from."""
    if own:
        return own[-1].new, own[-1].new_release
    assert other
    return other[0].old, other[0].old_release


def _command(old: Iri | None, new: Iri | None) -> UpgradeCommand | None:
    if not old or not new:
        return None
    arguments = local_name(old), local_name(new), project_of(new)
    command = UpgradeCommand("relgraph upgrade {} {} --project {}".format(*arguments))
    command.old, command.new, command.project = arguments
    return command


class Bumps:
    """Every version that a project's notes move a tool, image or module to."""

    def __init__(self, session: Session, timeline: Timeline) -> None:
        self._session, self._timeline = session, timeline
        self.highest, self.latest = map(lru_cache(2**12), (self._highest, self._latest))
        self.moves, self._highest_first = map(lru_cache(2**12), (self._load, self._ranked))

    def _load(self, subject: str) -> list[_Move]:
        rows = self._session.run(_BUMPS, subject=[subject])
        listed = self._session.run(_MODULE_VERSIONS, name=[subject]) if rows else []
        # A commit hash has no order.
        return [
            _Move(version_of(release), number, number_of(pr) if pr else 0)
            for release, number, pr in (*rows, *((*row, None) for row in listed))
            if project_of(release) == self._timeline.project and "." in number
        ]

    def _highest(self, subject: str, version: Version) -> str | None:
        contained = (
            number
            for release, number, _ in self._highest_first(subject)
            if release <= version and self._timeline.contains(version, release)
        )
        return next(contained, None)

    def _ranked(self, subject: str) -> list[_Move]:
        moves = sorted(self.moves(subject), key=lambda move: move.number)
        return sorted(moves, key=lambda move: loose_order(move.number), reverse=True)

    def _latest(self, subject: str, version: Version) -> str | None:
        """Lower than the highest where a later release, or a later PR of one, went back."""
        contained = (
            (one.release, one.pr, loose_order(one.number), one.number)
            for one in self.moves(subject)
            if self._timeline.contains(version, one.release)
        )
        return last[-1] if (last := max(contained, default=None)) else None

    def supersedes(self, version: Version, change: Change) -> bool:
        """Whether the version has what the change bumps, at the same number or a higher one."""
        if not change.bump:
            return False
        subject, _, number = change.bump.partition(" ")
        highest = self.highest(subject, version)
        return highest is not None and loose_order(highest) >= loose_order(number)


def bumps_of(session: Session, timeline: Timeline) -> Bumps:
    return session.cached((Bumps, timeline.project), lambda: Bumps(session, timeline))


def module_version(
    session: Session, timeline: Timeline, module: str, version: Version
) -> str | None:
    """The version of a module, or of Go, that a release has."""
    if module == GO:
        return bumps_of(session, timeline).latest(GO, version)
    if version not in timeline.known:
        return _version_by_steps(session, timeline, module, version)
    key = _MODULE_STEPS, timeline.project, module, version
    return session.cached(key, lambda: _version_by_steps(session, timeline, module, version))


def _version_by_steps(
    session: Session, timeline: Timeline, module: str, version: Version
) -> str | None:
    steps = _steps_of(session, timeline, module)
    if own := next(
        (one for one in reversed(steps) if timeline.contains(version, one.release)), None
    ):
        return None if timeline.missing(version, after=own.release.final) else own.new
    return next((step.old for step in steps if step.release.line == version.line), None)


def moves_of(session: Session, timeline: Timeline, module: str) -> list[Version]:
    """The releases that change its version."""
    if module == GO:
        return [one.release for one in bumps_of(session, timeline).moves(GO)]
    return [step.release for step in _steps_of(session, timeline, module)]


def _steps_of(session: Session, timeline: Timeline, module: str) -> list[_Step]:
    def load() -> list[_Step]:
        rows = session.run(_MODULE_STEPS, name=[module])
        own = (row for row in rows if project_of(row[0]) == timeline.project)
        return sorted((_Step(version_of(one), old, new) for one, old, new in own), key=_step_order)

    return session.cached((_MODULE_STEPS, timeline.project, module), load)
