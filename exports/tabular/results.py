"""Writes the result of a SPARQL query in the W3C formats, or as a table."""

from pyoxigraph import QueryResultsFormat, RdfFormat, serialize

from relgraph.exports.tabular import cells, terminal
from relgraph.graph.errors import RelgraphError
from relgraph.graph.rdf.vocabulary import PREFIXES, Iri
from relgraph.queries.engine.results import Result

_SOLUTION_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
}
GRAPH_FORMATS = {
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "jsonld": RdfFormat.JSON_LD,
    "xml": RdfFormat.RDF_XML,
}
RESULT_FORMATS = ("table", "markdown", *dict.fromkeys([*_SOLUTION_FORMATS, *GRAPH_FORMATS]))


def standard(result: Result, form: str) -> bytes:
    """The result exactly as its standard has it."""
    if result.form == "graph":
        layout = GRAPH_FORMATS["jsonld" if form == "json" else form]
        return serialize(result.triples(), format=layout, prefixes=PREFIXES) or b""
    return (
        result.data
        if form == "json"
        else result.solutions().serialize(format=_SOLUTION_FORMATS[form]) or b""
    )


def write_result(result: Result, form: str | None, width: int | None = None) -> bytes:
    form = form or ("turtle" if result.form == "graph" else "table")
    if form in ("table", "markdown", "csv"):
        return _tabular(result, form, width).encode()
    allowed = ("json", *GRAPH_FORMATS) if result.form == "graph" else tuple(_SOLUTION_FORMATS)
    if form not in allowed:
        options = ", ".join(dict.fromkeys(("table", "markdown", "csv", *allowed)))
        raise RelgraphError(
            f"This kind of query cannot be written as {form}. Use one of: {options}."
        )
    return standard(result, form).rstrip(b"\n") + b"\n"


def short(value: object) -> str:
    if isinstance(value, Iri):
        for prefix, namespace in PREFIXES.items():
            if value.startswith(namespace):
                return f"{prefix}:{value.removeprefix(namespace)}"
    return str(value).lower() if isinstance(value, bool) else cells.display("", value)


def _tabular(result: Result, form: str, width: int | None) -> str:
    header, rows = result.table()
    if form == "csv":
        return cells.csv_text(header, rows)
    if result.form == "ask":
        return f"{short(rows[0][0])}\n"
    if form == "markdown":
        body = ([cells.markdown(short(value)) for value in row] for row in rows)
        return cells.markdown_table(header, body) + "\n"
    return (
        terminal.columns(header, [terminal.Line(list(map(short, row))) for row in rows], width)
        + "\n"
    )
