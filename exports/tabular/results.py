"""Writes the result of a SPARQL query in the W3C formats, or as a table."""

import codecs
import re
import shutil
import tempfile
from typing import IO

from pyoxigraph import QueryResultsFormat, RdfFormat, serialize

from relgraph.exports.tabular import cells, terminal
from relgraph.graph.rdf.vocabulary import PREFIXES, Iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.sparql.results import Result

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


def standard(result: Result, form: str, file: IO[bytes]) -> None:
    """Write the result exactly as its standard has it."""
    if result.form == "graph":
        layout = GRAPH_FORMATS["jsonld" if form == "json" else form]
        serialize(result.triples(), file, layout, prefixes=PREFIXES)
    elif form == "json":
        shutil.copyfileobj(result.rewound(), file)
    else:
        result.solutions().serialize(file, _SOLUTION_FORMATS[form])


def write_result(
    result: Result, form: str | None, file: IO[bytes], width: int | None = None
) -> None:
    form = form or ("turtle" if result.form == "graph" else "table")
    allowed = ("json", *GRAPH_FORMATS) if result.form == "graph" else tuple(_SOLUTION_FORMATS)
    if form == "csv":
        cells.write_csv(*result.stream(), codecs.getwriter("utf-8")(file))
    elif form == "tsv" and form in allowed:
        _guarded_tsv(result, file)
    elif form in ("table", "markdown"):
        file.write(_tabular(result, form, width).encode())
    elif form in allowed:
        # Through a file of its own, as pyoxigraph would turn a failed write into another error.
        with tempfile.TemporaryFile() as whole:
            standard(result, form, whole)
            whole.seek(max(whole.tell() - 1, 0))
            whole.write(b"" if whole.read() == b"\n" else b"\n")
            whole.seek(0)
            shutil.copyfileobj(whole, file)
    else:
        options = ", ".join(dict.fromkeys(("table", "markdown", "csv", *allowed)))
        raise RelgraphError(
            f"This kind of query cannot be written as {form}. Use one of: {options}."
        )


def _guarded_tsv(result: Result, file: IO[bytes]) -> None:
    """A spreadsheet drops the quotes around a literal, and then runs what is a formula."""

    def guarded(literal: re.Match[str]) -> str:
        return f"\"'{literal[1]}" if cells.is_formula(literal[1]) else literal[0]

    with tempfile.TemporaryFile() as whole:
        standard(result, "tsv", whole)
        whole.seek(0)
        for line in whole:
            text = re.sub(r'(?<![^\t])"([^\t]*)', guarded, line.decode().removesuffix("\n"))
            file.write(f"{text}\n".encode())


def short(value: object) -> str:
    if isinstance(value, Iri):
        for prefix, namespace in PREFIXES.items():
            if value.startswith(namespace):
                return f"{prefix}:{value.removeprefix(namespace)}"
    return str(value).lower() if isinstance(value, bool) else cells.display("", value)


def _tabular(result: Result, form: str, width: int | None) -> str:
    header, rows = result.table()
    if result.form == "ask":
        return f"{short(rows[0][0])}\n"
    if form == "markdown":
        body = ([cells.markdown(short(value)) for value in row] for row in rows)
        return cells.markdown_table(header, body) + "\n"
    return (
        terminal.columns(header, [terminal.Line(list(map(short, row))) for row in rows], width)
        + "\n"
    )
