"""Takes projects and versions as people type them, and as clusters report them."""

import re
from typing import NamedTuple

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.tags import PRERELEASE_PATTERN, Tag, parse_tag, says_prerelease
from relgraph.graph.model.versions import VERSION_PATTERN, Version, line_name, parse_version
from relgraph.graph.rdf.vocabulary import GITHUB
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import excerpt
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline, timeline_of

VENDORS_PATCH = "Vendors add patches of their own, so the vendor may have patched more."
_TYPED = re.compile(
    rf"(?P<line>v?\d{{1,5}}\.\d{{1,4}})(?:\.[x*])?|(?P<full>{VERSION_PATTERN})(?P<vendor>[-+_]\S+)?",
    re.ASCII,
)


class WhichProjectError(RelgraphError):
    def __init__(self, problem: str, projects: list[str]) -> None:
        super().__init__(problem, projects)
        self.problem, self.projects = problem, projects

    def __str__(self) -> str:
        return f"{self.problem} Add --project with one of: {', '.join(self.projects)}."


class TypedVersion(NamedTuple):
    version: Version
    # "1.29" rather than "1.29.7".
    whole_line: bool
    vendor: str | None
    # All of it as a release's name, in which a suffix is no vendor's.
    tag: Tag | None = None

    def named_in(self, timeline: Timeline) -> Version | None:
        """The release that has just this name."""
        if not self.tag:
            return None
        is_own = self.tag.version in timeline.known and not (self.whole_line or self.tag.series)
        return self.tag.version if is_own else timeline.aliases.get(self.tag.text.removeprefix("v"))

    def is_line_of(self, timeline: Timeline) -> bool:
        is_known = self.version.line in timeline.known_lines
        return self.whole_line and is_known and not self.named_in(timeline)


def typed_version(text: str) -> TypedVersion | None:
    found, tag = _TYPED.fullmatch(text.strip().lower()), parse_tag(text)
    version = parse_version(found["line"] or found["full"]) if found else None
    if not found or not version:
        is_tag = tag and (tag.parts > 1 or not tag.series)
        return TypedVersion(tag.version, False, None, tag) if tag and is_tag else None
    whole_line = (found["line"] or found["full"]).count(".") == 1 and not version.prerelease
    return TypedVersion(version, whole_line and not found["vendor"], found["vendor"], tag)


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

    def fit(project: str) -> tuple[int, ...]:
        timeline = timeline_of(session, project)
        lines = [typed for typed in versions if typed.version.line in timeline.known_lines]
        exact = [typed for typed in lines if typed.whole_line or typed.version in timeline.known]
        named = sum(bool(typed.named_in(timeline)) for typed in versions if not typed.whole_line)
        # A version with no prefix means a repository's main series, if that has it.
        return named, len(lines), len(exact), "#" not in project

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
        raise WhichProjectError(f"Cannot tell which project {shown} belongs to.", options)
    return timeline_of(session, options[0])


def one_version(session: Session, typed: TypedVersion, timeline: Timeline) -> Version:
    """The release that was meant, with a note on how it was read."""
    version = typed.version
    if named := typed.named_in(timeline):
        if typed.tag and named != typed.tag.version:
            session.note(f"{typed.tag.text} is another name of {named}.")
        version = named
    elif typed.tag and typed.tag.series:
        _check_series(typed.tag, timeline)
    elif typed.is_line_of(timeline):
        version = timeline.newest(version.line)
        session.note(
            f"Read {line_name(version.line)} as {version}, the newest of that line in the graph. "
            "Give the patch number for an exact answer."
        )
    else:
        version = _without_vendor(session, typed, timeline)
    if version in timeline.releases and (status := timeline.releases[version].status):
        session.note(f"{version} {_STATUS_NOTES[status]}.")
    return version


def patches_meant(session: Session, typed: TypedVersion, timeline: Timeline) -> list[Version]:
    """Each release of a bare line that someone could run, or else the one release."""
    if not typed.is_line_of(timeline):
        return [one_version(session, typed, timeline)]
    line = typed.version.line
    own = timeline.known_lines[line]
    patches = list(filter(timeline.is_published, own)) or own
    span = " to ".join(map(str, dict.fromkeys((patches[0], patches[-1]))))
    session.note(f"Read {line_name(line)} as each of its releases in the graph: {span}.")
    return patches


def _check_series(tag: Tag, timeline: Timeline) -> None:
    """A prefix may be left out of a changelog's headings, but it may not be another one."""
    known = {own.series for own in map(parse_tag, timeline.aliases) if own and own.series}
    if timeline.tags and not known:
        raise RelgraphError(f"The graph has no tag '{excerpt(tag.text)}' of {timeline.project}.")
    if known and tag.series not in known:
        raise RelgraphError(
            f"The graph has no tag '{excerpt(tag.text)}'. Those of {timeline.project} begin with "
            f"{' or '.join(sorted(known))}."
        )


def _without_vendor(session: Session, typed: TypedVersion, timeline: Timeline) -> Version:
    version = typed.version
    builds = [
        one
        for one in timeline.known_lines.get(version.line, ())
        if one.build.text.startswith("+") and one._replace(build=version.build) == version
    ]
    if not typed.vendor:
        if builds and version not in timeline.known:
            session.note(f"Read {version} as {builds[0]}, its first build.")
            return builds[0]
        return version
    if typed.tag and timeline.project != KUBERNETES:
        has_free_names = any(one.label.text for one in timeline.known)
        is_early = typed.tag.version.prerelease and (
            has_free_names or says_prerelease(typed.vendor)
        )
        if builds or is_early:
            return typed.tag.version
    session.note(f"Read {version}{typed.vendor} as {version}. {VENDORS_PATCH}")
    return version


def suffix_is_a_vendors(timeline: Timeline) -> str | None:
    """For a script: a pattern of suffixes that `_without_vendor` surely drops, if there are any."""
    if timeline.project == KUBERNETES:
        return r"^[-+_]\S+$"
    has_own_suffixes = any(one.label.text or one.build.text for one in timeline.known)
    return None if has_own_suffixes else rf"^(?!.*(?:{PRERELEASE_PATTERN}))[-+_]\S+$"


_STATUS_NOTES = {
    "draft": "is known from draft notes only",
    "excerpt": "is known from a part of its notes only",
    "unreleased": "is not released yet",
    "yanked": "was yanked",
}


def find_release(session: Session, text: str, project: str | None) -> tuple[Timeline, Version]:
    typed = require_version(text)
    timeline = timeline_for(session, [typed], project)
    return timeline, one_version(session, typed, timeline)
