"""The net change in dependencies between two versions, and which bumps a version supersedes."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from relgraph.graph.versions import Version, loose_order
from relgraph.graph.vocabulary import Iri, local_name, project_of
from relgraph.queries.changes import Change
from relgraph.queries.session import Session
from relgraph.queries.timeline import Timeline, version_of

_TOOLCHAIN = "go"


class _Step(NamedTuple):
    release: Version
    old: str | None
    new: str | None
    old_release: Iri | None
    new_release: Iri | None


@dataclass(frozen=True, kw_only=True)
class DependencyRow:
    module: str
    action: str
    old: str | None
    new: str | None
    # The command that lists that module's own changes, when its project is in the graph.
    see: str | None


def _steps(session: Session, known: Timeline, releases: set[Version]) -> dict[str, list[_Step]]:
    steps = defaultdict(list)
    rows = session.run("lookups/dependencies", release=known.iris(sorted(releases)))
    for release, module, *rest in rows:
        steps[module].append(_Step(version_of(release), *rest))
    for history in steps.values():
        # Of a removal and an addition in one release, the addition stands.
        history.sort(
            key=lambda step: (
                step.release,
                step.new is not None,
                loose_order(step.new or ""),
                step.old or "",
            )
        )
    return steps


def net_dependencies(
    session: Session, known: Timeline, start: Version, end: Version
) -> list[DependencyRow]:
    had, has = known.held_by(start), known.held_by(end)
    left, gained = (_steps(session, known, side) for side in (had - has, has - had))
    rows = []
    for module in sorted({*left, *gained} - {_TOOLCHAIN}):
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
    bumps = bumps_of(session, known)
    old, new = (bumps.highest(_TOOLCHAIN, version) for version in (start, end))
    if old != new and new:
        rows.insert(
            0, DependencyRow(module=_TOOLCHAIN, action="changed", old=old, new=new, see=None)
        )
    return rows


def _state(own: list[_Step] | None, other: list[_Step] | None) -> tuple[str | None, Iri | None]:
    """A side's version: its own last step, or else what the other side's first step began from."""
    if own:
        return own[-1].new, own[-1].new_release
    assert other
    return other[0].old, other[0].old_release


def _command(old: Iri | None, new: Iri | None) -> str | None:
    if not old or not new:
        return None
    return f"relgraph upgrade {local_name(old)} {local_name(new)} --project {project_of(new)}"


class Bumps:
    """Every version that a project's notes move a tool, image or module to."""

    def __init__(self, session: Session, known: Timeline) -> None:
        self._known = known
        self._moves: dict[str, list[tuple[Version, str]]] = defaultdict(list)
        self._highest: dict[tuple[str, Version], str | None] = {}
        for bump, release in session.run("lookups/bumps"):
            self._add(release, *bump.split(" "))
        for module, release, number in session.run(
            "lookups/module_versions", name=sorted(self._moves)
        ):
            self._add(release, module, number)

    def _add(self, release: Iri, subject: str, number: str) -> None:
        # A commit hash has no order.
        if project_of(release) == self._known.project and "." in number:
            self._moves[subject].append((version_of(release), number))

    def highest(self, subject: str, version: Version) -> str | None:
        if (subject, version) not in self._highest:
            moves = self._moves.get(subject, ())
            held = {number for release, number in moves if self._known.holds(version, release)}
            self._highest[subject, version] = max(sorted(held), key=loose_order, default=None)
        return self._highest[subject, version]

    def supersedes(self, version: Version, change: Change) -> bool:
        """Whether the version has what the change bumps, at the same number or a higher one."""
        for bump in change.facts["bump"]:
            subject, _, number = bump.partition(" ")
            highest = self.highest(subject, version)
            return highest is not None and loose_order(highest) >= loose_order(number)
        return False


def bumps_of(session: Session, known: Timeline) -> Bumps:
    return session.remembered((Bumps, known.project), lambda: Bumps(session, known))
