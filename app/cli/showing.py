"""The commands that show or hand on the graph: view, report, serve, export and push."""

import importlib.util
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from relgraph import RelgraphError
from relgraph.api.graph import Graph
from relgraph.cli import console
from relgraph.cli.options import (
    F,
    connect,
    format_option,
    graph_option,
    named_graph_option,
    only_one,
    open_session,
    output_option,
    output_to,
    service_option,
    setting,
    source_options,
    timeout_option,
    with_filters,
)
from relgraph.cli.sparql import read_query
from relgraph.exports.answers import REPORT_FORMATS
from relgraph.exports.views.budget import DEFAULT_NODES, MOST_NODES
from relgraph.graph.rdf.vocabulary import GRAPH
from relgraph.queries.answers.parameters import filters_from
from relgraph.queries.sparql.results import Limits
from relgraph.queries.sparql.running import run_query
from relgraph.queries.store.connection import stored_triples
from relgraph.queries.store.session import SAMPLE_NOTICE, Session


@with_filters
@click.command()
@click.argument("things", nargs=-1)
@click.option(
    "--query", metavar="SPARQL", help="Draw what this CONSTRUCT query, or .rq file, gives."
)
@click.option(
    "--upgrade", nargs=2, metavar="FROM TO", help="Draw this upgrade as a map of components."
)
@click.option("--network", is_flag=True, help="Draw who works with whom in one SIG or component.")
@click.option(
    "--max-nodes",
    type=int,
    default=DEFAULT_NODES,
    show_default=True,
    help=f"Keep the most important nodes, up to {MOST_NODES}.",
)
@output_to("The page to write.", default="view.html")
@source_options
def view(
    things: tuple[str, ...],
    query: str | None,
    upgrade: tuple[str, str] | None,
    network: bool,
    max_nodes: int,
    output: Path,
    **filters: Any,
) -> None:
    """Draw THINGS as an interactive page that works offline.

    A thing is a PR, author, SIG, component, release, CVE or other name. One PR gives its backport
    family; nothing at all gives an overview of SIGs and components.
    """
    console.format_of(None, output, ("html",))
    if (
        len(things) == 1
        and not query
        and re.search(r"(?is)^\s*(construct|describe|prefix)\b.*[{<]|\.rq$", things[0])
    ):
        query, things = things[0], ()
    from relgraph.exports.views.choice import ViewRequest, scene_for
    from relgraph.exports.views.page import write_view

    if query and (things or upgrade or network or any(filters.values())):
        raise RelgraphError(
            "A query says by itself what to draw: give no things or filters with it."
        )
    session = open_session()
    result = run_query(session.backend, read_query(query, None), Limits()) if query else None
    subject = ViewRequest(things, filters_from(filters), max_nodes, upgrade or (), network, result)
    console.deliver(write_view(session, scene_for(session, subject)), output)


@click.command()
@click.argument("kind", type=click.Choice(["author", "team", "sig", "component"]))
@click.argument("name", required=False)
@click.option(
    "--teams", metavar="FILE", help="For a team: CSV with a login and a team in each row."
)
@click.option("--all", is_flag=True, help="Add the full lists. JSON and CSV always have them.")
@click.option(
    "--since",
    multiple=True,
    callback=only_one,
    help="The first version, line or date of the period.",
)
@click.option(
    "--until",
    multiple=True,
    callback=only_one,
    help="The last version, line or date of the period.",
)
@click.option("--year", type=int, help="A calendar year instead. Needs release dates.")
@click.option("--project", help="The project, as OWNER/REPO or REPO.")
@format_option(REPORT_FORMATS)
@output_option
@source_options
def report(
    kind: str, name: str | None, form: str | None, output: Path | None, **period: Any
) -> None:
    """Write the impact report of an author, team, SIG or component. With no NAME, rank them all.

    Several authors, as a,b,c, get one report.
    """
    form = console.format_of(form, output, REPORT_FORMATS) or "markdown"
    console.deliver(Graph(connect()).report(kind, name, format=form, **period), output)


def _megabytes_option(flag: str, default: int, what: str) -> Callable[[F], F]:
    kind, meaning = click.IntRange(min=1), f"{what} at which a query is stopped."
    return click.option(
        flag, type=kind, default=default, show_default=True, metavar="MB", help=meaning
    )


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 picks a free port.",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="Another name by which browsers reach the server.",
)
@click.option(
    "--allow-origin",
    multiple=True,
    metavar="ORIGIN",
    help="A site whose scripts may read /sparql, such as https://example.org, or * for any.",
)
@service_option
@timeout_option(30)
@_megabytes_option("--max-memory", 1024, "Memory")
@_megabytes_option("--max-result", 32, "Result size")
@graph_option
def serve(
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    allow_service: bool,
    timeout: float,
    max_memory: int,
    max_result: int,
) -> None:
    """Serve the explorer and a read-only SPARQL endpoint."""
    from relgraph.web import create_app, listen

    app = create_app(
        connect(),
        Limits(timeout, max_memory, max_result, allow_service),
        [host, *allow_host],
        allow_origin,
    )
    listen(app, host, port, lambda url: console.tell(f"Serving {url} (Ctrl-C stops it)"))


@with_filters
@click.command()
@output_to("A name that ends in .ttl, .nt, .jsonld, .graphml, .gexf or .csv.", required=True)
@click.option(
    "--exact", is_flag=True, help="For an importer: CSV with no guard against spreadsheet formulas."
)
@graph_option
def export(output: Path, exact: bool, **filters: Any) -> None:
    """Write the graph, or the part that the filters choose, for another tool."""
    connection = connect()
    for path in Graph(connection).export(output, exact=exact, **filters_from(filters)):
        console.tell(f"Wrote {path}")
    if Session(connection.current()).is_sample:
        console.tell(SAMPLE_NOTICE)


@click.command()
@click.argument("url")
@named_graph_option
@graph_option
def push(url: str) -> None:
    """Load the graph into a triple store, replacing one named graph there.

    URL is the store's Graph Store Protocol address. Credentials come from RELGRAPH_USER and
    RELGRAPH_PASSWORD, or RELGRAPH_TOKEN, or the whole header in RELGRAPH_AUTHORIZATION.
    """

    from relgraph.exports.formats.push import push as push_triples

    name = setting("named_graph") or GRAPH
    count = push_triples(stored_triples(open_session()), url, name, console.progress)
    console.tell(f"{name} now has the graph's {count:,} triples. Ask it with --endpoint.")


@click.command()
@source_options
def mcp() -> None:
    """Offer the questions to an AI assistant, by the Model Context Protocol.

    It speaks on standard input and output, and only reads the graph.
    """
    if not importlib.util.find_spec("mcp"):
        raise RelgraphError("This needs the extra `mcp`. In a clone: pip install '.[mcp]'")
    from relgraph.mcp import serve as serve_tools

    serve_tools(connect())
