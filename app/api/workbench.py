"""What front ends ask of a graph, beyond the methods that every release must keep."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from relgraph.api.building import PathLike
from relgraph.api.graph import Graph, connect
from relgraph.graph.rdf.vocabulary import GRAPH
from relgraph.queries.engine.results import Limits, Result
from relgraph.queries.engine.session import Session
from relgraph.queries.questions.answer import Answer
from relgraph.queries.records.filters import Filters
from relgraph.queries.records.names import Entity, entities_of_kinds, find
from relgraph.queries.records.timeline import timeline_of

if TYPE_CHECKING:
    from relgraph.graph.model import Diagnostic, Progress

T = TypeVar("T")


class Workbench(Graph):
    def _session(self) -> Session:
        """Front ends alter no row, so each question can use the changes that others loaded."""
        session = super()._session()
        session.changes = session.remembered("changes", dict)
        return session

    def remembered(self, key: object, make: Callable[[], T]) -> T:
        """A front end's own value, kept until the graph changes."""
        return self._session().remembered(key, make)

    @property
    def is_sample(self) -> bool:
        return self._session().is_sample

    @property
    def projects(self) -> list[str]:
        return self._session().projects

    def find(self, name: str, project: str | None = None) -> tuple[Entity, list[str]]:
        """What a name stands for, and notes on how it was read."""
        session = self._session()
        return find(session, name, project=project), session.notes

    def names(self, kinds: list[str]) -> set[str]:
        return {entity.name for entity in entities_of_kinds(self._session(), kinds, None)}

    def versions(self) -> set[str]:
        session = self._session()
        return {str(v) for name in session.projects for v in timeline_of(session, name).known}

    def diagnostics(self) -> "set[Diagnostic]":
        from relgraph.queries.records.diagnostics import load_diagnostics

        return load_diagnostics(self._session())

    def highlights(self) -> tuple[str | None, str | None, str | None]:
        from relgraph.queries.reports.highlights import highlights

        return highlights(self._session())

    def audit_text(self, from_version: str, to_version: str, text: str) -> Answer[Any]:
        from relgraph.queries.clusters.files import Pasted
        from relgraph.queries.questions.audit.question import audit

        pasted = Pasted("pasted", text.encode("utf-8", "replace"))
        return audit.ask(self._session(), from_version, to_version, [pasted])

    def run(self, query: str, limits: Limits) -> Result:
        return self._session().backend.run(query, limits)

    def view_page(
        self, names: Sequence[str], filters: Filters, max_nodes: int, page: Mapping[str, object]
    ) -> str:
        """`page` adds to the template's context, as the explorer does for its navigation."""
        from relgraph.exports.views.page import scene_for, write_view

        session = self._session()
        return write_view(session, scene_for(session, names, filters, max_nodes), **page)

    def result_page(self, result: Result, max_nodes: int, page: Mapping[str, object]) -> str:
        from relgraph.exports.views.constructed import constructed_scene
        from relgraph.exports.views.page import write_view

        session = self._session()
        return write_view(session, constructed_scene(session, result, max_nodes), **page)

    def report_page(
        self,
        kind: str,
        name: str | None,
        *,
        since: str | None,
        until: str | None,
        year: int | None,
        project: str | None,
        page: Mapping[str, object],
    ) -> str:
        from relgraph.exports.reports import write_report
        from relgraph.queries.reports.reporting import make_report

        report = make_report(self._session(), kind, name, since, until, year, project)
        return write_report(report, "html", **page)

    def neighbours(self, name: str) -> dict[str, list[dict[str, object]]]:
        from relgraph.exports.views.page import neighbours

        return neighbours(self._session(), name)

    def push(self, url: str, named_graph: str, progress: "Progress") -> int:
        """Returns the number of triples."""
        from relgraph.exports.formats.push import push

        return push(self._ntriples({}), url, named_graph, progress)


def open_workbench(
    graph: PathLike | None, endpoint: str | None = None, named_graph: str | None = None
) -> Workbench:
    return Workbench(connect(graph, endpoint, named_graph or GRAPH))
