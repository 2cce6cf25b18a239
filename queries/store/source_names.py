"""Names what a graph was built from, with the credit that each source's licence asks for."""

from relgraph.graph.model.lifecycles import (
    FLAG_PAGE,
    GATE_LIST,
    GATE_PAGE,
    GUIDE,
    KEP_FILE,
    METRIC_PAGE,
    NOTES,
    OPENAPI,
)
from relgraph.graph.model.projects import KUBERNETES
from relgraph.queries.store.counts import latest_published
from relgraph.queries.store.end_of_life import ends_of_life
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import git_histories
from relgraph.queries.store.timeline import timeline_of

_NAMES = Query[tuple[str]]("source_names")
_APACHE = "© The Kubernetes Authors, Apache-2.0"
_DOCUMENTATION = "the Kubernetes documentation (© The Kubernetes Authors, CC BY 4.0)"
_CREDITS = {
    **dict.fromkeys((FLAG_PAGE, GATE_PAGE, GUIDE, METRIC_PAGE), _DOCUMENTATION),
    **dict.fromkeys((OPENAPI, GATE_LIST), f"Kubernetes' API and gate definitions ({_APACHE})"),
    KEP_FILE: f"Kubernetes' enhancement proposals ({_APACHE})",
    "Go vulnerability database": "the Go vulnerability database (CC BY 4.0)",
    "GitHub advisory database": "the GitHub Advisory Database (CC BY 4.0)",
}


def credited_sources(session: Session) -> list[str]:
    found = []
    for project in session.projects:
        timeline, has_git = timeline_of(session, project), project in git_histories(session)
        kinds = ["release notes"] * bool(timeline.releases) + ["git history"] * has_git
        credit = _APACHE if project == KUBERNETES else "by its contributors"
        found += [f"the {' and '.join(kinds)} of {project} ({credit})"] * bool(kinds)
        found += [_DOCUMENTATION] * bool(ends_of_life(session, project))
        if project == KUBERNETES and latest_published(session, project):
            found.append("release dates (endoflife.date, MIT)")
    names = sorted(name for (name,) in session.run_cached(_NAMES) if name != NOTES)
    return list(dict.fromkeys([*found, *(_CREDITS.get(name, f"the {name}") for name in names)]))
