"""Loads the changes to dependencies as they are listed: by module, or by release."""

from typing import NamedTuple

from relgraph.graph.model.versions import Version, loose_order
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, number_of
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

MODULE_HISTORY = Query[tuple[Iri, Iri | None, str, str | None, str | None, str, int, Iri | None]](
    "history_module"
)
_MODULES = Query[tuple[str, str, str | None, str | None, Iri]]("modules")


class ModuleChange(NamedTuple):
    project: str
    release: Version | None
    action: str
    old: str | None
    new: str | None
    source: str
    pr: int | None


class ModuleStep(NamedTuple):
    module: str
    action: str
    old: str | None
    new: str | None
    iri: Iri


def module_history(session: Session, module: Iri) -> list[ModuleChange]:
    """By project, oldest first."""
    found = [
        ModuleChange(
            project.removeprefix(GITHUB),
            version_of(release) if release else None,
            action,
            old,
            new,
            f"{file}:{line}",
            number_of(pr) if pr else None,
        )
        for project, release, action, old, new, file, line, pr in session.run(
            MODULE_HISTORY, module=[module]
        )
    ]
    return sorted(
        found,
        key=lambda one: (
            one.project,
            one.release or (),
            one.pr or 0,
            loose_order(one.new or ""),
            str(one),
        ),
    )


def modules_of_release(session: Session, release: Iri) -> list[ModuleStep]:
    return [ModuleStep(*row) for row in sorted(session.run(_MODULES, release=[release]), key=str)]
