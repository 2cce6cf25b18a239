"""The commands for users' own SPARQL: sparql, examples and vocabulary."""

import sys
from pathlib import Path

import click

from relgraph.cli import console
from relgraph.cli.asking import write_rows
from relgraph.cli.options import (
    format_option,
    open_session,
    output_option,
    service_option,
    source_options,
    timeout_option,
)
from relgraph.exports.answers import ANSWER_FORMATS
from relgraph.exports.tabular.results import RESULT_FORMATS, write_result
from relgraph.graph.rdf.vocabulary import ONTOLOGY, SHAPES
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.answers.answer import Table
from relgraph.queries.sparql.advice import advice_on
from relgraph.queries.sparql.examples import Example, all_examples, example
from relgraph.queries.sparql.results import Limits
from relgraph.queries.sparql.running import run_query
from relgraph.queries.sparql.terms import Term, all_terms
from relgraph.queries.store.session import SAMPLE_NOTICE


def read_query(query: str | None, file: str | None) -> str:
    """From the argument, a file that either names, or standard input."""

    if query and file:
        raise RelgraphError("Give the query as an argument or with --file, not both.")
    if query and query != "-" and not (query.endswith((".rq", ".sparql")) and "{" not in query):
        return query
    path = file or query
    if not path and sys.stdin.isatty():
        raise RelgraphError("Give a query, a file or standard input. `relgraph examples` has some.")
    from relgraph.graph.sources.inputs import Input
    from relgraph.graph.sources.unpacking import text_of

    source = Input(Path(path) if path and path != "-" else None, None)
    return text_of(source.read(), source.shown)


@click.command()
@click.argument("query", required=False)
@click.option("-f", "--file", metavar="FILE", help="Read the query from this file.")
@click.option("--example", "example_name", metavar="NAME", help="Run one of `relgraph examples`.")
@format_option(RESULT_FORMATS)
@output_option
@timeout_option(Limits().seconds)
@service_option
@source_options
def sparql(
    query: str | None,
    file: str | None,
    example_name: str | None,
    form: str | None,
    output: Path | None,
    timeout: float,
    allow_service: bool,
) -> None:
    """Run a SPARQL 1.1 SELECT, ASK, CONSTRUCT or DESCRIBE query.

    QUERY is the text, a .rq file, or - for standard input. The prefixes rg, rdf, rdfs and xsd are
    predeclared. A graph comes as Turtle unless --format says otherwise.
    """

    form = console.format_of(form, output, RESULT_FORMATS)
    session = open_session()
    text = example(example_name).query if example_name else read_query(query, file)
    result = run_query(session.backend, text, Limits(timeout, allow_service=allow_service))
    with console.destination(output) as stream:
        write_result(result, form, stream, console.width(output))
    for advice in advice_on(session, text, result):
        console.tell(f"Note: {advice}")
    if session.is_sample:
        console.tell(SAMPLE_NOTICE)


@click.command()
@click.argument("name", required=False)
@format_option(ANSWER_FORMATS)
@output_option
def examples(name: str | None, form: str | None, output: Path | None) -> None:
    """List the example queries, or print one. `relgraph sparql --example NAME` runs it."""

    if name:
        console.format_of(None, output, ("sparql",))
        console.deliver(example(name).query, output)
    else:
        write_rows(Table(Example, all_examples(), shown=("name", "description")), form, output)


@click.command()
@format_option(ANSWER_FORMATS)
@output_option
@click.option("--ontology", is_flag=True, help="Print the OWL ontology as Turtle instead.")
@click.option("--shapes", is_flag=True, help="Print the SHACL shapes as Turtle instead.")
def vocabulary(form: str | None, output: Path | None, ontology: bool, shapes: bool) -> None:
    """List the classes and properties that queries can use."""

    if ontology or shapes:
        console.format_of(None, output, ("turtle",))
        console.deliver((SHAPES if shapes else ONTOLOGY).read_bytes(), output)
    else:
        write_rows(Table(Term, all_terms()), form, output)
