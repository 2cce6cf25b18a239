"""Chooses the profile for a thing."""

from typing import Any

from relgraph.queries.profiles.change import change_profile
from relgraph.queries.profiles.cve import cve_profile
from relgraph.queries.profiles.group import group_profile
from relgraph.queries.profiles.lifecycle import lifecycle_profile
from relgraph.queries.profiles.lists import ListFilter
from relgraph.queries.profiles.module import module_profile
from relgraph.queries.profiles.release import release_profile
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session

_WITH_LIFECYCLE = (
    "FeatureGate",
    "Flag",
    "ComponentFlag",
    "Field",
    "Api",
    "Metric",
    "Kep",
    "Interface",
)


def profile_of(
    session: Session, thing: Entity, list_filter: ListFilter, modules: ListFilter
) -> tuple[str, Any] | None:
    """The name of its sort of page, and what goes on it. None if it has only its triples."""
    if thing.kind in ("Change", "PullRequest", "Issue"):
        return "change", change_profile(session, thing, list_filter)
    if thing.kind == "Vulnerability":
        return "cve", cve_profile(session, thing, list_filter)
    if thing.kind == "Release":
        return "release", release_profile(session, thing, list_filter, modules)
    if thing.kind in ("Component", "Sig", "Author", "Project"):
        return "group", group_profile(session, thing, list_filter)
    if thing.kind == "Module":
        return "module", module_profile(session, thing, list_filter)
    return (
        ("lifecycle", lifecycle_profile(session, thing, list_filter))
        if thing.kind in _WITH_LIFECYCLE
        else None
    )
