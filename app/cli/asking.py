"""The commands that ask: one for each declared question, and SPARQL."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from relgraph import RelgraphError
from relgraph.cli import console
from relgraph.cli.options import (
    SECONDS,
    F,
    click_parameter,
    format_option,
    open_session,
    output_option,
    source_options,
)
from relgraph.exports.answers import ANSWER_FORMATS, DATA_FORMATS, write_sheet
from relgraph.exports.tabular.results import RESULT_FORMATS, write_result
from relgraph.exports.tabular.sheets import Sheet, sheet_of
from relgraph.graph.rdf.vocabulary import ONTOLOGY, SHAPES
from relgraph.queries import catalogue
from relgraph.queries.answers.answer import Table
from relgraph.queries.answers.declaration import Question
from relgraph.queries.catalogue import QUESTIONS
from relgraph.queries.sparql.examples import Example, all_examples, example
from relgraph.queries.sparql.results import Limits
from relgraph.queries.sparql.running import run_query
from relgraph.queries.sparql.terms import Term, all_terms
from relgraph.queries.store.session import SAMPLE_NOTICE


def show_sheet(sheet: Sheet, form: str, output: Path | None) -> None:
    console.deliver(write_sheet(sheet, form, console.width(output)), output)
    tell_about(sheet, form in DATA_FORMATS or bool(output))


def tell_about(sheet: Sheet, with_headline: bool) -> None:
    if with_headline:
        for line in filter(None, (SAMPLE_NOTICE * sheet.sample, sheet.headline)):
            console.tell(line)
    for note in sheet.notes:
        console.tell(f"Note: {note}")


def write_rows(
    table: Table, form: str | None, output: Path | None, headline: str = "", sample: bool = False
) -> None:
    sheet = Sheet("relgraph", headline, [table], table, [], sample)
    show_sheet(sheet, console.format_of(form, output, ANSWER_FORMATS) or "table", output)


def _explain_option(question: Question[..., Any]) -> Callable[[F], F]:
    if not question.explain:
        return lambda command: command
    return click.option(
        "--explain", is_flag=True, help="Print the SPARQL behind the answer instead."
    )


class _TakesAnyText(click.Command):
    """Its text may begin with a dash, as a flag or a pasted bullet does."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [name for one in self.get_params(ctx) for name in one.opts if name[0] == "-"]

        def is_text(argument: str) -> bool:
            import difflib

            name = argument.partition("=")[0]
            if re.search(r"\s", name):
                return True
            # A misspelt option is still refused.
            is_short = name[:2] in options
            return not (is_short or difflib.get_close_matches(name, options, cutoff=0.8))

        # After a space, click sees no option in it.
        return super().parse_args(
            ctx,
            [
                f" {one}"
                if re.match("-[^-]|--.", one) and one not in options and is_text(one)
                else one
                for one in args
            ],
        )


def question_command(name: str) -> click.Command:
    question = QUESTIONS[name]

    @format_option(ANSWER_FORMATS)
    @output_option
    @click.option(
        "--limit", type=click.IntRange(min=0), help="Show at most this many rows; 0 for all."
    )
    @_explain_option(question)
    @source_options
    def ask(
        form: str | None,
        output: Path | None,
        limit: int | None,
        explain: bool = False,
        table: str | None = None,
        **arguments: Any,
    ) -> None:
        answer = catalogue.ask(open_session(), question.name, arguments)
        if explain:
            console.deliver(answer.sparql, output)
            return
        form = console.format_of(form, output, ANSWER_FORMATS) or "table"
        if limit is None and form == "table" and console.to_terminal(output):
            limit = question.preview
        show_sheet(sheet_of(question, answer, limit, table), form, output)
        sys.exit(answer.status)

    parameters = list(map(click_parameter, question.parameters))
    if question.tables:
        parameters.append(
            click.Option(
                ["--table"],
                type=click.Choice(question.tables),
                help="Give only this side table, in any format.",
            )
        )
    arguments = [
        f"{one.label.upper()}: {one.help}" for one in question.parameters if one.positional
    ]
    return click.command(
        question.name,
        _TakesAnyText if any(one.joined for one in question.parameters) else click.Command,
        help="\n\n".join([question.help, *arguments]),
        short_help=question.help.partition("\n")[0],
        params=parameters,
        # So that a flag can be the thing asked about: `relgraph history --cloud-provider`.
        context_settings={"ignore_unknown_options": question.name in ("history", "show")},
    )(ask)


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
@click.option(
    "--timeout",
    type=SECONDS,
    default=Limits().seconds,
    show_default=True,
    help="Seconds before the query is stopped.",
)
@click.option("--allow-service", is_flag=True, help="Let SERVICE call other servers.")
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

    session = open_session()
    text = example(example_name).query if example_name else read_query(query, file)
    result = run_query(session.backend, text, Limits(timeout, allow_service=allow_service))
    form = console.format_of(form, output, RESULT_FORMATS)
    with console.destination(output) as stream:
        write_result(result, form, stream, console.width(output))
    from relgraph.queries.sparql.advice import advice_on

    for advice in advice_on(text, result, session.backend.named_graph):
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
        console.deliver(example(name).query, output)
    else:
        write_rows(
            Table(Example, all_examples(), shown=("name", "description")),
            form,
            output,
        )


@click.command()
@format_option(ANSWER_FORMATS)
@output_option
@click.option("--ontology", is_flag=True, help="Print the OWL ontology as Turtle instead.")
@click.option("--shapes", is_flag=True, help="Print the SHACL shapes as Turtle instead.")
def vocabulary(form: str | None, output: Path | None, ontology: bool, shapes: bool) -> None:
    """List the classes and properties that queries can use."""

    if ontology or shapes:
        console.deliver((SHAPES if shapes else ONTOLOGY).read_bytes(), output)
    else:
        write_rows(Table(Term, all_terms()), form, output)
