"""The explorer's pages. Each is a GET whose whole state is in its URL."""

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.api import templates
from relgraph.api.inputs import filters_from
from relgraph.api.toolkit import (
    ANSWER_FORMATS,
    DEFAULT_NODES,
    QUESTIONS,
    filter_parameters,
    heading,
    sheet_of,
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
    args = flask.request.args
    try:
        limit, table = number("limit"), args.get("table") or None
        if limit is not None and limit < 0:
            raise RelgraphError("A limit is a number of rows, or 0 for all of them.")
        if table and table not in question.tables:
            raise RelgraphError(f"Its side tables are: {', '.join(question.tables) or 'none'}.")
        arguments = arguments_for(question.parameters)
        complete = all(
            "".join(arguments[one.name]).strip() for one in question.parameters if one.required
        )
        if complete and (args or name == "stats"):
            answer = graph().ask(name, **arguments)
            if (form := args.get("format", "")) in ANSWER_FORMATS:
                content = write_sheet(sheet_of(question, answer, None, table), form)
                return download(content, "-".join(filter(None, (name, table))), form)
            limit = PAGE_ROWS if limit is None and name != "upgrade" else limit
            sheet = sheet_of(question, answer, limit, table)
    except RelgraphError as problem:
        error, status = str(problem), status_of(problem)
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
