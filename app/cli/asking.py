"""One command for each declared question."""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import click

from relgraph.cli import console
from relgraph.cli.options import (
    F,
    click_parameter,
    format_option,
    open_session,
    output_option,
    source_options,
)
from relgraph.exports.answers import ANSWER_FORMATS, DATA_FORMATS, WHOLE_FORMATS, write_sheet
from relgraph.exports.tabular.sheets import Sheet, sheet_of
from relgraph.graph.support.text import clean, excerpt
from relgraph.queries import catalogue
from relgraph.queries.answers.answer import Table
from relgraph.queries.answers.declaration import Question
from relgraph.queries.catalogue import QUESTIONS
from relgraph.queries.store.names import UnknownNameError, find
from relgraph.queries.store.session import SAMPLE_NOTICE, Session
from relgraph.queries.store.typed_versions import WhichProjectError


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
        options = {name: one for one in self.get_params(ctx) for name in one.opts if name[0] == "-"}
        given, marked = iter(args), []
        for argument in given:
            name = argument.partition("=")[0]
            if argument == "--":
                marked += [argument, *given]
            elif option := options.get(argument):
                marked += [argument, *islice(given, not getattr(option, "is_flag", False))]
            elif name in options or not re.match("-[^-]|--.", argument):
                marked.append(argument)
            elif re.search(r"\s", name) or re.fullmatch(r"-[\d.]+", name):
                # After a space, click sees no option in it.
                marked.append(f" {argument}")
            elif name[:2] in options:
                marked.append(argument)
            else:
                ctx.meta.setdefault("flags", []).append(name)
                marked.append(f" {argument}")
        return super().parse_args(ctx, marked)


def _refuse_unknown_options(session: Session) -> None:
    """What looks like an option is a search word only if it is a flag that the graph knows."""
    context = click.get_current_context()
    for name in context.meta.get("flags", ()):
        try:
            find(session, f"flag:--{name.lstrip('-')}", ["Flag"])
        except WhichProjectError:
            continue
        except UnknownNameError:
            import difflib

            own = (one for known in context.command.get_params(context) for one in known.opts)
            near = difflib.get_close_matches(name, [one for one in own if one[0] == "-"], 1, 0.75)
            hint = f" Did you mean {near[0]}?" if near else ""
            raise click.UsageError(
                f"No such option: {excerpt(clean(name))}.{hint} To search for it, put it after --."
            ) from None


def _page_of(
    session: Session, limit: int | None, thing: str, everything: bool, project: str | None
) -> Sheet | None:
    from relgraph.exports.tabular.things import sheet_of_thing

    sheet = sheet_of_thing(session, find(session, thing, project=project), everything or limit == 0)
    if sheet and limit:
        sheet.tables = [replace(table, rows=table.rows[:limit]) for table in sheet.tables]
    return sheet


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
        in_full: bool = False,
        triples: bool = False,
        **arguments: Any,
    ) -> None:
        form = (
            console.format_of(form, output, ("sparql",) if explain else ANSWER_FORMATS) or "table"
        )
        session = open_session()
        _refuse_unknown_options(session)
        is_for_reading = not (form in WHOLE_FORMATS or explain or table or triples)
        if name == "show" and is_for_reading and (page := _page_of(session, limit, **arguments)):
            show_sheet(page, form, output)
            return
        answer = catalogue.ask(
            session, question.name, arguments, form in WHOLE_FORMATS, is_local=True
        )
        if explain:
            console.deliver(answer.sparql, output)
            return
        if limit is None and form == "table" and console.to_terminal(output):
            limit = question.preview
        is_brief = not in_full and form not in WHOLE_FORMATS
        show_sheet(sheet_of(question, answer, limit, table, is_brief), form, output)
        sys.exit(answer.status)

    parameters = list(map(click_parameter, question.all_parameters))
    if question.has_brief:
        meaning = "Show every row and side table. JSON and CSV always have every row."
        parameters.append(click.Option(["--all", "in_full"], is_flag=True, help=meaning))
    if name == "show":
        meaning = "List its properties and neighbours instead, as JSON and CSV do."
        parameters.append(click.Option(["--triples"], is_flag=True, help=meaning))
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
