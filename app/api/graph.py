"""Asking a graph. Whatever is slow to import is imported where it is used."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from relgraph.api.building import PathLike, listed
from relgraph.api.question_methods import QuestionMethods
from relgraph.exports.html.inline import Page
from relgraph.exports.views.budget import DEFAULT_NODES
from relgraph.graph.rdf.vocabulary import GRAPH, PREFIXES
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries import catalogue
from relgraph.queries.answers.answer import Answer
from relgraph.queries.sparql.results import Limits
from relgraph.queries.sparql.rows import Rows
from relgraph.queries.sparql.running import run_query
from relgraph.queries.store.connection import Connection
from relgraph.queries.store.filters import Filters
from relgraph.queries.store.session import Session

if TYPE_CHECKING:
    import networkx
    import rdflib

    from relgraph.queries.audit.rows import AuditRow


def open(
    graph: PathLike | None = None, *, endpoint: str | None = None, named_graph: str = GRAPH
) -> "Graph":
    """Open the graph stored in a folder, or one that was pushed to a SPARQL endpoint.

    Args:
        graph: The folder. Default: `$RELGRAPH_GRAPH`, else the user's data folder.
        endpoint: The URL of a SPARQL endpoint to ask instead.
        named_graph: The graph's name at that endpoint.

    >>> relgraph.open(folder).stats()[0].project
    'kubernetes/kubernetes'
    """
    return Graph(Connection(graph, endpoint, named_graph))


class Graph(QuestionMethods):
    """A stored graph, from `relgraph.open`. It follows its folder when that is built again.

    Each question is a method, and `ask` takes any of them by name.

    >>> graph.contains("v1.29.7", 125767).status
    0
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _session(self) -> Session:
        return Session(self._connection.current(), shares_changes=False)

    def _ntriples(self, filters: Filters) -> bytes:
        from relgraph.exports.formats.subgraph import filtered

        return filtered(self._session(), filters)

    def ask(self, name: str, /, **arguments: object) -> Answer[Any]:
        """Ask a question by name, with arguments as a form or a command line gives them.

        Args:
            name: The question, such as `contains`.
            arguments: Its parameters, by their names in Python or on the command line. Numbers and
                switches may be text. Empty values are left out.

        >>> graph.ask("contains", version="1.29.7", pr="#125767", min_confidence="0.9").status
        0
        """
        return catalogue.ask(self._session(), name, arguments)

    def audit(
        self,
        from_version: str,
        to_version: str,
        *paths: PathLike | Iterable[PathLike],
        cluster: bool = False,
        context: str | None = None,
    ) -> "Answer[AuditRow]":
        """Find what an upgrade breaks in a cluster or its files, and which change did it.

        The status is 1 if anything breaks, else 2 if that cannot be ruled out, else 0.

        Args:
            from_version: The version that runs now.
            to_version: The version to move to.
            paths: Files, folders or `-` for standard input, one by one or in a list.
            cluster: Whether to read the live cluster too, with `kubectl`.
            context: The context of the kubeconfig, for `cluster`. Default: the current one.

        >>> _ = Path("job.yaml").write_text("apiVersion: batch/v1beta1\\nkind: CronJob")
        >>> [(row.verdict, row.replacement) for row in graph.audit("1.28", "1.30", "job.yaml")]
        [('breaks', 'batch/v1 CronJob')]
        """
        from relgraph.queries.audit.inputs.cluster import Cluster
        from relgraph.queries.audit.question import audit

        if context is not None and not (cluster and context):
            raise RelgraphError("context takes a name, and goes with cluster=True.")
        live = Cluster(context) if cluster else None
        given = [path for one in paths for path in listed(one)]
        return audit.ask(self._session(), from_version, to_version, given, live)

    def sparql(
        self, query: str, *, timeout: float = Limits().seconds, allow_service: bool = False
    ) -> "Rows | bool | rdflib.Graph":
        """Run SPARQL: a dict for each row of a SELECT, a bool for ASK, else an rdflib graph.

        The list of rows has `to_pandas()`, and shows as a table in a notebook.

        Args:
            query: SPARQL 1.1, with `rg`, `rdf`, `rdfs` and `xsd` predeclared.
            timeout: Seconds before the query is stopped.
            allow_service: Whether SERVICE may call other servers.

        >>> graph.sparql("SELECT ?day { [] rg:version 'v1.29.7' ; rg:date ?day }")
        [{'day': '2024-07-16'}]
        """
        limits = Limits(seconds=timeout, allow_service=allow_service)
        result = run_query(self._connection.current(), query, limits)
        if result.form == "graph":
            return _rdflib_graph(result.data)
        header, rows = result.table()
        if result.form == "ask":
            return bool(rows[0][0])
        return Rows((dict(zip(header, row, strict=True)) for row in rows), header)

    def to_rdflib(self, **filters: Unpack[Filters]) -> "rdflib.Graph":
        """The graph, or the part that the filters choose, in memory.

        Args:
            filters: `sig`, `component`, `author`, `kind`, `since`, `until`, `action_required` and
                `project`, as the questions take them.

        >>> len(graph.to_rdflib(sig="network")) < len(graph.to_rdflib())
        True
        """
        return _rdflib_graph(self._ntriples(filters))

    def to_networkx(
        self, network: str | None = None, **filters: Unpack[Filters]
    ) -> "networkx.Graph[str]":
        """Nodes are IRIs, with their literals as attributes. Each edge has a `relation`.

        Args:
            network: A weighted network instead: `authors`, `sigs` or `authors-components`.
            filters: `sig`, `component`, `author`, `kind`, `since`, `until`, `action_required` and
                `project`, as the questions take them.

        >>> graph.to_networkx().nodes["urn:relgraph:sig:network"]["label"]
        'SIG Network'
        """
        from relgraph.exports.formats.networks import network_of
        from relgraph.exports.formats.property_graph import to_networkx

        if network is not None:
            return network_of(self._session(), network, filters)
        return to_networkx(self._ntriples(filters))

    def export(
        self, path: PathLike, *, exact: bool = False, **filters: Unpack[Filters]
    ) -> list[Path]:
        """Write the graph in the format that the file's name tells. Returns the files written.

        Args:
            path: A name that ends in .ttl, .nt, .jsonld, .graphml, .gexf or .csv.
            exact: For an importer: CSV with no guard against spreadsheet formulas.
            filters: `sig`, `component`, `author`, `kind`, `since`, `until`, `action_required` and
                `project`, as the questions take them.

        >>> [path.name for path in graph.export("node.csv", sig="node")]
        ['node.nodes.csv', 'node.edges.csv']
        """
        from relgraph.exports.formats import writer_for

        return writer_for(Path(path), exact)(self._ntriples(filters), Path(path))

    def view(
        self,
        *things: str | int,
        max_nodes: int = DEFAULT_NODES,
        upgrade: tuple[str, str] | None = None,
        network: bool = False,
        **filters: Unpack[Filters],
    ) -> str:
        """The HTML page of a graph view. With no things and no filters, the overview.

        Args:
            things: PRs, authors, SIGs, components or other names. One PR gives its family.
            max_nodes: How many of the most important nodes to keep, up to 500.
            upgrade: Two versions, to draw that upgrade as a map of components instead.
            network: Draw who works with whom in the one SIG or component that is given.
            filters: `sig`, `component`, `author`, `kind`, `since`, `until`, `action_required` and
                `project`, as the questions take them.

        >>> "#126044" in graph.view(125767)
        True
        """
        from relgraph.exports.views.choice import ViewRequest, scene_for
        from relgraph.exports.views.page import write_view

        session, subject = (
            self._session(),
            ViewRequest(things, filters, max_nodes, upgrade or (), network),
        )
        return Page(write_view(session, scene_for(session, subject)))

    def report(
        self,
        kind: str,
        name: str | Iterable[str] | None = None,
        *,
        teams: PathLike | None = None,
        all: bool = False,
        since: str | None = None,
        until: str | None = None,
        year: int | None = None,
        project: str | None = None,
        format: str = "markdown",
    ) -> str:
        """The report of an author, team, SIG or component; with no name, a ranking of them all.

        Args:
            kind: `author`, `team`, `sig` or `component`.
            name: Which one. Several authors, as a list or with commas, get one report.
            teams: For a team, a CSV file with a login and a team in each row.
            all: Whether markdown and HTML show the full lists too.
            since: The first version, line or date of the period.
            until: The last version, line or date of the period.
            year: A calendar year instead. Needs release dates.
            project: The project, as OWNER/REPO or REPO.
            format: `markdown`, `html`, `json` or `csv`.

        >>> graph.report("sig", "network", year=2024).splitlines()[0]
        '# SIG Network: 2024'
        """
        from relgraph.exports.reports import write_report
        from relgraph.queries.reports.reporting import make_report

        names = name if isinstance(name, str | None) else ",".join(name)
        is_whole = all or format != "markdown"
        made = make_report(
            self._session(), kind, names, since, until, year, project, teams, is_whole
        )
        text = write_report(made, format, all)
        return Page(text) if format == "html" else text


def _rdflib_graph(ntriples: bytes) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph()
    graph.bind("rg", PREFIXES["rg"])
    return graph.parse(data=ntriples, format="nt")
