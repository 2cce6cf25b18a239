"""A release: its place in its line, what to heed, and what it brings."""

from typing import NamedTuple

from relgraph.graph.model.versions import Version
from relgraph.queries.answers.advice import go_to, patch_for
from relgraph.queries.evidence.regressions import KnownIssueStatus, known_issues_of
from relgraph.queries.evidence.target import targets_of
from relgraph.queries.profiles.lists import (
    ChangeList,
    ListFilter,
    Paged,
    change_list,
    has_words,
    numbers_in,
    paged,
)
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.end_of_life import ends_of_life
from relgraph.queries.store.matching import changes_about
from relgraph.queries.store.modules import ModuleStep, modules_of_release
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import Timeline, timeline_of


class ReleaseProfile(NamedTuple):
    version: Version
    date: str | None
    status: str | None
    end_of_life: str | None
    previous: Version | None
    next: Version | None
    # That of its line.
    newest: Version
    # Which patch to take, as `status` words it.
    advice: str
    known_issues: list[KnownIssueStatus]
    # Those that it fixes, by an advisory or a note.
    cves: list[Cve]
    actions: list[Change]
    changes: ChangeList
    modules: Paged[ModuleStep]


def release_profile(
    session: Session, thing: Entity, list_filter: ListFilter, modules: ListFilter
) -> ReleaseProfile:
    version, timeline = version_of(thing.iri), timeline_of(session, thing.project or "")
    changes = load_changes(session, changes_about(session, thing))
    changes.sort(key=lambda change: numbers_in(change, version)[:1] or change.prs, reverse=True)
    facts, targets = timeline.releases.get(version), targets_of(session, timeline.project)
    if reason := timeline.why_unknown(version) or timeline.unread.get(version):
        session.note(f"This is not all that it brings: {reason}.")
    steps = modules_of_release(session, thing.iri)
    fitting = [step for step in steps if has_words(step.module.lower(), modules.words)]
    return ReleaseProfile(
        version,
        timeline.date(version),
        facts.status if facts else None,
        ends_of_life(session, timeline.project).get(version.line),
        *_neighbours(timeline, version),
        timeline.newest(version.line),
        go_to(timeline, version, patch_for(targets, version)),
        known_issues_of(targets.evidence, targets.known.issues(version.line), version),
        [cve for cve in targets.known.cves if brings_the_fix(version, cve)],
        [change for change in changes if change.action_required],
        change_list(session, changes, list_filter),
        paged(fitting, len(steps), modules.page),
    )


def _neighbours(timeline: Timeline, version: Version) -> tuple[Version | None, Version | None]:
    """A final's are finals. An x.y.0 follows the x.y.0 before it, as its notes do."""
    peers = [one for one in timeline.known if version.prerelease or not one.prerelease]
    own = [one for one in peers if one.line == version.line]
    main = [one for one in peers if one.on_main]
    earlier = [one for one in own if one < version] or [one for one in main if one < version]
    return max(earlier, default=None), min((one for one in own if one > version), default=None)


def brings_the_fix(version: Version, cve: Cve) -> bool:
    advised = any(version in (claims.fixed or claims.announced) for claims in cve.advisories)
    return advised or any(version in change.first_releases for change in cve.fixes)
