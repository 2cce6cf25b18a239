"""What front ends ask of a graph, beyond the methods that every release must keep."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from relgraph.api.building import PathLike
from relgraph.api.graph import Graph, connect
from relgraph.graph.rdf.vocabulary import GRAPH
from relgraph.graph.versions import line_name
from relgraph.queries.engine.dataset import AS_WRITTEN, Dataset
from relgraph.queries.engine.results import Limits, Result
from relgraph.queries.engine.session import Session
from relgraph.queries.questions.answer import Answer
from relgraph.queries.records.names import Entity, entities_of_kinds, find
from relgraph.queries.records.timeline import timeline_of

if TYPE_CHECKING:
    from relgraph.exports.views.choice import Subject
    from relgraph.graph.model import Diagnostic, Progress

T = TypeVar("T")


class Workbench(Graph):
    _follows_folder = True

    def _session(self) -> Session:
        """Front ends alter no row, so each question can use the changes that others loaded."""
        session = super()._session() if self._follows_folder else Session(self._backend)
        session.changes = session.remembered("changes", dict)
        return session

    def as_now(self) -> "Workbench":
        """The graph as it is now, which answers without looking for a newer build."""
        fixed = Workbench(self._session().backend)
        fixed._follows_folder = False
        return fixed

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

    def run(self, query: str, limits: Limits, dataset: Dataset = AS_WRITTEN) -> Result:
        return self._session().backend.run(query, limits, dataset)

    def advice_on(self, query: str, result: Result) -> list[str]:
        from relgraph.queries.records.advice import advice_on

        return advice_on(query, result, self._backend.named_graph)

    def periods(self, project: str) -> tuple[list[str], str | None]:
        """A project's lines, and the last year in which it has a dated release."""
        timeline = timeline_of(self._session(), project)
        last_day = max(filter(None, map(timeline.date, timeline.releases)), default=None)
        return list(map(line_name, timeline.lines)), last_day and last_day[:4]

    def view_page(self, subject: "Subject", page: Mapping[str, object]) -> str:
        """`page` adds to the template's context, as the explorer does for its navigation."""
        from relgraph.exports.views.choice import scene_for
        from relgraph.exports.views.narrowing import Narrowing
        from relgraph.exports.views.page import write_view

        session = self._session()
        return write_view(
            session, scene_for(session, subject, Narrowing() if page else None), **page
        )

    def scene(self, subject: "Subject", state: Mapping[str, str], opened: Sequence[str]) -> object:
        """What a served view draws after its reader has set its filters or opened nodes."""
        from relgraph.exports.views.choice import scene_for
        from relgraph.exports.views.narrowing import narrowing_of
        from relgraph.exports.views.page import scene_data

        session = self._session()
        asked = (state.get(name, "") for name in ("first", "last", "of-kind", "find"))
        return scene_data(
            session, scene_for(session, subject, narrowing_of(session, *asked), opened)
        )

    def profile(
        self, thing: Entity, wishes: Mapping[str, str], pages: tuple[int, int]
    ) -> tuple[str, Any, list[str]] | None:
        """The sort of a thing's page, what goes on it, and notes. `pages` are of its two lists."""
        from relgraph.queries.profiles.choice import profile_of
        from relgraph.queries.profiles.lists import Wish

        session = self._session()
        words, kind, line, module = (wishes.get(n, "") for n in ("words", "kind", "line", "module"))
        found = profile_of(
            session, thing, Wish(words, kind, line, pages[0]), Wish(module, page=pages[1])
        )
        return (*found, session.notes) if found else None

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

    def neighbours(self, name: str) -> dict[str, object]:
        from relgraph.exports.views.choice import neighbours

        return neighbours(self._session(), name)

    def push(self, url: str, named_graph: str, progress: "Progress") -> int:
        """Returns the number of triples."""
        from relgraph.exports.formats.push import push

        return push(self._ntriples({}), url, named_graph, progress)


def open_workbench(
    graph: PathLike | None, endpoint: str | None = None, named_graph: str | None = None
) -> Workbench:
    return Workbench(connect(graph, endpoint, named_graph or GRAPH))
