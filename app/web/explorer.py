"""The explorer's pages. Each is a GET whose whole state is in its URL."""

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.exports.answers import ANSWER_FORMATS, WHOLE_FORMATS, write_sheet
from relgraph.exports.html import pages
from relgraph.exports.html.home import home_context
from relgraph.exports.tabular.cells import heading
from relgraph.exports.tabular.sheets import sheet_of
from relgraph.exports.views.budget import DEFAULT_NODES
from relgraph.exports.views.choice import ViewRequest, scene_for
from relgraph.exports.views.page import scene_data, write_view
from relgraph.exports.views.view_filter import ViewFilter, view_filter_of
from relgraph.queries import catalogue
from relgraph.queries.answers.parameters import filter_parameters, filters_from
from relgraph.queries.catalogue import QUESTIONS
from relgraph.web.arguments import PAGE_ROWS, arguments_for, number
from relgraph.web.context import download, live, new_session, page, run_in_turn, status_of
from relgraph.web.page_cache import cached_page

routes = flask.Blueprint("explorer", __name__)


@routes.get("/")
@cached_page
def home() -> Reply:
    session = new_session()
    title = ", ".join(session.projects)
    return page("home.html", title, questions=QUESTIONS.values(), **home_context(session))


@routes.get("/assets/<name>")
def asset(name: str) -> Reply:
    if not pages.has_script(name):
        flask.abort(404)
    response = flask.Response(pages.asset(name), mimetype="text/javascript")
    response.add_etag()
    return response.make_conditional(flask.request)


@routes.get("/status", defaults={"name": "status"})
@routes.get("/ask/<name>")
@cached_page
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
        arguments, is_brief = arguments_for(question.parameters), not args.get("all")
        complete = all(
            "".join(arguments[one.name]).strip() for one in question.parameters if one.required
        )
        if complete and (args or name == "stats"):
            form = args.get("format", "")
            answer = catalogue.ask(new_session(), name, arguments, form in WHOLE_FORMATS)
            if form in ANSWER_FORMATS:
                is_brief = is_brief and form not in WHOLE_FORMATS
                content = write_sheet(sheet_of(question, answer, None, table, is_brief), form)
                return download(content, "-".join(filter(None, (name, table))), form)
            limit = PAGE_ROWS if limit is None and not question.has_brief else limit
            sheet = sheet_of(question, answer, limit, table, is_brief)
    except RelgraphError as problem:
        error, status = str(problem), status_of(problem)
    title = "Upgrade planner" if name == "upgrade" else heading(name)
    return page(
        "ask.html", title, question=question, answer=answer, sheet=sheet, error=error
    ), status


@routes.get("/view")
@cached_page
def view() -> Reply:
    args = flask.request.args
    subject = ViewRequest(
        args.getlist("thing"),
        filters_from(arguments_for(filter_parameters())),
        number("max-nodes") or DEFAULT_NODES,
        [args[end] for end in ("from", "to") if args.get(end)],
        bool(args.get("network")),
        run_in_turn(args["query"]) if args.get("query") else None,
    )
    session = new_session()
    if args.get("format") != "json":
        return write_view(session, scene_for(session, subject, ViewFilter()), **live())
    # The page asks again when its reader sets its filters or opens a node.
    asked = (args.get(name, "") for name in ("first", "last", "of-kind", "find"))
    scene = scene_for(session, subject, view_filter_of(session, *asked), args.getlist("open"))
    return flask.jsonify(scene_data(session, scene))
