"""Takes projects and versions as people type them, and as clusters report them."""

import re
from typing import NamedTuple

from relgraph.graph.errors import RelgraphError
from relgraph.graph.rdf.vocabulary import GITHUB
from relgraph.graph.text import excerpt
from relgraph.graph.versions import VERSION_PATTERN, Version, line_name, parse_version
from relgraph.queries.engine.session import Session
from relgraph.queries.records.timeline import Timeline, timeline_of

_TYPED = re.compile(
    rf"(?P<line>v?\d{{1,5}}\.\d{{1,4}})(?:\.[x*])?|(?P<full>{VERSION_PATTERN})(?P<vendor>[-+_]\S+)?",
    re.ASCII,
)


class TypedVersion(NamedTuple):
    version: Version
    # "1.29" rather than "1.29.7".
    whole_line: bool
    vendor: str | None


def typed_version(text: str) -> TypedVersion | None:
    found = _TYPED.fullmatch(text.strip().lower())
    version = parse_version(found["line"] or found["full"]) if found else None
    if not found or not version:
        return None
    whole_line = (found["line"] or found["full"]).count(".") == 1 and not version.prerelease
    return TypedVersion(version, whole_line, found["vendor"])


def require_version(text: str) -> TypedVersion:
    if typed := typed_version(str(text)):
        return typed
    raise RelgraphError(
        f"'{excerpt(str(text))}' is not a version like v1.29.7, or a line like 1.29."
    )


def find_project(session: Session, name: str | None) -> str | None:
    """The project that a user means by `etcd`, `etcd-io/etcd` or its URL."""
    if not name:
        return None
    wanted = name.strip().lower().removeprefix(GITHUB).strip("/").replace("k8s", "kubernetes")
    exact = [one for one in session.projects if one == name.strip().lower()]
    found = exact or [one for one in session.projects if wanted in (one, one.split("/")[1])]
    if len(found) != 1:
        problem = "Several projects are called" if found else "The graph has no project"
        choices = ", ".join(found or session.projects)
        raise RelgraphError(f"{problem} '{excerpt(name)}'. Choose from: {choices}.")
    return found[0]


def projects_with(session: Session, versions: list[TypedVersion], among: list[str]) -> list[str]:
    """Those that have all these releases; failing that, the most of them, or of their lines."""
    if len(among) == 1:
        return among

    def fit(project: str) -> tuple[int, int]:
        timeline = timeline_of(session, project)
        lines = [typed for typed in versions if typed.version.line in timeline.lines]
        exact = [typed for typed in lines if typed.whole_line or typed.version in timeline.releases]
        return len(lines), len(exact)

    fits = {project: fit(project) for project in among}
    return [project for project in among if fits[project] == max(fits.values())]


def timeline_for(
    session: Session,
    versions: list[TypedVersion],
    project: str | None,
    among: list[str] | None = None,
) -> Timeline:
    """The one project that these versions belong to. Where several could, that is an error."""
    named = find_project(session, project)
    options = [named] if named else projects_with(session, versions, among or session.projects)
    if len(options) > 1:
        shown = " and ".join(
            line_name(typed.version.line) if typed.whole_line else str(typed.version)
            for typed in versions
        )
        raise RelgraphError(
            f"Cannot tell which project {shown} belongs to. Add --project with one of: "
            f"{', '.join(options)}."
        )
    return timeline_of(session, options[0])


def one_version(session: Session, typed: TypedVersion, timeline: Timeline) -> Version:
    """The release that was meant, with a note on how it was read."""
    version = typed.version
    if typed.whole_line and version.line in timeline.lines:
        version = timeline.newest(version.line)
        session.note(
            f"Read {line_name(version.line)} as {version}, the newest of that line in the graph. "
            "Give the patch number for an exact answer."
        )
    if typed.vendor:
        session.note(
            f"Read {version}{typed.vendor} as {version}. Vendors add patches of their own, "
            "which these notes do not show."
        )
    if version in timeline.releases and (status := timeline.releases[version].status):
        session.note(f"{version} {_STATUS_NOTES[status]}.")
    return version


_STATUS_NOTES = {
    "draft": "is known from draft notes only",
    "excerpt": "is known from a part of its notes only",
    "unreleased": "is not released yet",
    "yanked": "was yanked",
}
