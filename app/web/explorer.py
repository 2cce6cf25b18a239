"""The explorer's pages. Each is a GET whose whole state is in its URL."""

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
    QUESTIONS,
    RESULT_FORMATS,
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
from relgraph.web.arguments import PAGE_ROWS, arguments_for, number
from relgraph.web.context import download, graph, live, page, run_query, status_of
from relgraph.web.recent import kept

routes = flask.Blueprint("explorer", __name__)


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


@routes.get("/ask/<name>")
@kept
def ask(name: str) -> Reply:
    question = QUESTIONS.get(name) or flask.abort(404)
    answer, sheet, error, status = None, None, None, 200
    try:
        arguments = arguments_for(question.parameters)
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
        limit = number("limit")
        sheet = sheet_of(
            question, answer, PAGE_ROWS if limit is None and name != "upgrade" else limit
        )
    title = "Upgrade planner" if name == "upgrade" else heading(name)
    return page(
        "ask.html", title, question=question, answer=answer, sheet=sheet, error=error
    ), status


@routes.get("/view")
@kept
def view() -> Reply:
    args = flask.request.args
    subject = templates.Subject(
        args.getlist("thing"),
        filters_from(arguments_for(filter_parameters())),
        number("max-nodes") or DEFAULT_NODES,
        [args[end] for end in ("from", "to") if args.get(end)],
        bool(args.get("network")),
        run_query(args["query"]) if args.get("query") else None,
    )
    if args.get("format") == "json":
        return flask.jsonify(graph().scene(subject, args, args.getlist("open")))
    return graph().view_page(subject, live())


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
    period: dict[str, Any] = {"since": since, "until": until, "year": number("year")}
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
                "rows": rows[: 5 * PAGE_ROWS],
                "total": len(rows),
            }
    except RelgraphError as problem:
        context["error"], status = problem, status_of(problem)
    return page("editor.html", "SPARQL", short=short, **context), status
