"""The explorer's pages. Each is a GET whose whole state is in its URL."""

import contextlib
from functools import partial
from typing import Any

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.api import templates
from relgraph.api.inputs import filters_from
from relgraph.api.toolkit import (
    ANSWER_FORMATS,
    DEFAULT_NODES,
    KINDS,
    KINDS_WITH_CHANGES,
    QUESTIONS,
    RESULT_FORMATS,
    Parameter,
    Sheet,
    all_examples,
    all_terms,
    example,
    filter_parameters,
    heading,
    sheet_of,
    short,
    write_result,
    write_sheet,
)
from relgraph.web.context import download, graph, live, page, run_query, status_of
from relgraph.web.recent import kept

routes = flask.Blueprint("explorer", __name__)

_PAGE_ROWS = 200


def _number(name: str) -> int | None:
    text = flask.request.args.get(name, "").strip()
    try:
        return int(text) if text else None
    except ValueError:
        raise RelgraphError(f"{name} must be a number.") from None


def _arguments(parameters: list[Parameter]) -> dict[str, list[str]]:
    return {one.name: flask.request.args.getlist(one.label) for one in parameters}


def _sheet(name: str, notes: list[str], limit: int | None = None, **arguments: object) -> Sheet:
    """`notes` say how the request was read before the question was asked."""
    sheet = sheet_of(QUESTIONS[name], graph().ask(name, **arguments), limit)
    sheet.notes = list(dict.fromkeys([*notes, *sheet.notes]))
    return sheet


@routes.get("/")
def home() -> Reply:
    projects = graph().projects
    return page("home.html", "Explorer", questions=QUESTIONS.values(), projects=projects)


@routes.get("/assets/<name>")
def asset(name: str) -> Reply:
    if name not in templates.SCRIPTS:
        flask.abort(404)
    response = flask.Response(templates.asset(name), mimetype="text/javascript")
    response.add_etag()
    return response.make_conditional(flask.request)


@routes.get("/search")
@kept
def search() -> Reply:
    """Both readings of what was typed: as a name, and as words."""
    typed = flask.request.args.get("q", "").strip()
    thing, sheet, error = None, None, None
    notes: list[str] = []
    with contextlib.suppress(RelgraphError):
        thing, notes = graph().find(typed)
    try:
        sheet = _sheet("search", notes, _PAGE_ROWS, words=typed)
    except RelgraphError as problem:
        error = str(problem)
    if thing and (thing.kind in ("PullRequest", "Release") or not (sheet and sheet.main.rows)):
        return flask.redirect(flask.url_for(".node", thing=thing.iri))
    return page("search.html", "Search", thing=thing, sheet=sheet, error=error)


@routes.get("/ask/<name>")
@kept
def ask(name: str) -> Reply:
    question = QUESTIONS.get(name) or flask.abort(404)
    answer, sheet, error, status = None, None, None, 200
    try:
        arguments = _arguments(question.parameters)
        complete = all(
            "".join(arguments[one.name]).strip() for one in question.parameters if one.required
        )
        if complete and (flask.request.args or name == "stats"):
            answer = graph().ask(name, **arguments)
    except RelgraphError as problem:
        error, status = str(problem), status_of(problem)
    form = flask.request.args.get("format")
    if answer is not None and form in ANSWER_FORMATS:
        return download(write_sheet(sheet_of(question, answer), str(form)), name, str(form))
    if answer is not None:
        limit = _number("limit")
        sheet = sheet_of(
            question, answer, _PAGE_ROWS if limit is None and name != "upgrade" else limit
        )
    title = "Upgrade planner" if name == "upgrade" else heading(name)
    return page(
        "ask.html", title, question=question, answer=answer, sheet=sheet, error=error
    ), status


@routes.get("/node")
@kept
def node() -> Reply:
    args = flask.request.args
    thing, notes = graph().find(args.get("thing", ""), args.get("project"))
    family = None
    if thing.kind == "PullRequest":
        with contextlib.suppress(RelgraphError):
            family = _sheet("backports", notes, pr=thing.iri)
    sheet = _sheet("show", notes, thing=thing.iri, everything="everything" in args)
    has_view = bool(family) or (
        thing.kind in (*KINDS_WITH_CHANGES, "Change") and thing.kind != "PullRequest"
    )
    return page(
        "node.html",
        thing.label,
        thing=thing,
        family=family,
        sheet=sheet,
        has_view=has_view,
        has_report=thing.kind in KINDS.values(),
    )


@routes.get("/view")
@kept
def view() -> Reply:
    args = flask.request.args
    budget = _number("max-nodes") or DEFAULT_NODES
    if args.get("query"):
        return graph().result_page(run_query(args["query"]), budget, live())
    filters = filters_from(_arguments(filter_parameters()))
    return graph().view_page(args.getlist("thing"), filters, budget, live())


@routes.get("/neighbours")
def expand() -> Reply:
    return graph().neighbours(flask.request.args.get("thing", ""))


@routes.get("/report/<kind>")
@kept
def report(kind: str) -> Reply:
    name, since, until, project, form = (
        flask.request.args.get(key, "").strip() or None
        for key in ("name", "since", "until", "project", "format")
    )
    period: dict[str, Any] = {"since": since, "until": until, "year": _number("year")}
    if form and form != "html":
        return download(
            graph().report(kind, name, project=project, format=form, **period), "report", form
        )
    return graph().report_page(kind, name, project=project, page=live(), **period)


@routes.get("/editor")
def editor() -> Reply:
    args = flask.request.args
    query = example(args["example"]).query if "example" in args else args.get("query", "")
    context: dict[str, Any] = {"query": query, "examples": all_examples(), "terms": all_terms()}
    status = 200
    try:
        if query.strip():
            result = run_query(query)
            if (form := args.get("format")) in RESULT_FORMATS:
                return download(partial(write_result, result, form), "result", str(form))
            header, rows = result.table()
            context |= {
                "form": result.form,
                "header": header,
                "rows": rows[: 5 * _PAGE_ROWS],
                "total": len(rows),
            }
    except RelgraphError as problem:
        context["error"], status = problem, status_of(problem)
    return page("editor.html", "SPARQL", short=short, **context), status
