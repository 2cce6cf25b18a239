"""Chooses the profile for a thing."""

from relgraph.queries.engine.session import Session
from relgraph.queries.profiles.change import change_profile
from relgraph.queries.profiles.cve import cve_profile
from relgraph.queries.profiles.group import group_profile
from relgraph.queries.profiles.life import life_profile
from relgraph.queries.profiles.lists import Wish
from relgraph.queries.profiles.module import module_profile
from relgraph.queries.profiles.release import release_profile
from relgraph.queries.records.names import Entity

_LIVES = ("FeatureGate", "Flag", "ComponentFlag", "Field", "Api", "Metric", "Kep", "Interface")


def profile_of(
    session: Session, thing: Entity, wish: Wish, modules: Wish
) -> tuple[str, object] | None:
    """The name of its sort of page, and what goes on it. None if it has only its triples."""
    if thing.kind in ("Change", "PullRequest", "Issue"):
        return "change", change_profile(session, thing, wish)
    if thing.kind == "Vulnerability":
        return "cve", cve_profile(session, thing, wish)
    if thing.kind == "Release":
        return "release", release_profile(session, thing, wish, modules)
    if thing.kind in ("Component", "Sig", "Author", "Project"):
        return "group", group_profile(session, thing, wish)
    if thing.kind == "Module":
        return "module", module_profile(session, thing, wish)
    return ("life", life_profile(session, thing, wish)) if thing.kind in _LIVES else None
