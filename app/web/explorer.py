"""The explorer's pages. Each is a GET whose whole state is in its URL."""

import contextlib
from typing import Any

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph.exports import answers, pages
from relgraph.exports.cells import heading
from relgraph.exports.reports import write_report
from relgraph.exports.results import FORMATS, short, write_result
from relgraph.exports.views.constructed import constructed_scene
from relgraph.exports.views.page import neighbours, scene_for, write_view
from relgraph.exports.views.scene import DEFAULT_NODES
from relgraph.graph.errors import RelgraphError
from relgraph.queries.catalogue import QUESTIONS
from relgraph.queries.changes import KINDS_WITH_CHANGES
from relgraph.queries.collaboration import KINDS
from relgraph.queries.examples import all_examples, example
from relgraph.queries.names import find
from relgraph.queries.question import Parameter, filter_parameters
from relgraph.queries.reporting import make_report
from relgraph.queries.terms import all_terms
from relgraph.web.context import download, live, page, run_query, session, status_of

routes = flask.Blueprint("explorer", __name__)

_PAGE_ROWS = 200


def _number(name: str, kind: type[Any] = int) -> Any:
    text = flask.request.args.get(name, "").strip()
    try:
        return kind(text) if text else None
    except ValueError:
        raise RelgraphError(f"{name} must be a number.") from None


def _arguments(parameters: list[Parameter]) -> Any:
    found: dict[str, Any] = {}
    for parameter in parameters:
        texts = [
            text.strip() for text in flask.request.args.getlist(parameter.label) if text.strip()
        ]
        if texts and parameter.kind is float:
            found[parameter.name] = _number(parameter.label, float)
        elif texts and parameter.kind is bool:
            found[parameter.name] = texts[0] not in ("0", "false")
        elif texts:
            found[parameter.name] = texts if parameter.kind is list else texts[0]
    return found


def _sheet(name: str, limit: int | None = None, **arguments: Any) -> answers.Sheet:
    question = QUESTIONS[name]
    return answers.sheet_of(question, question.ask(session(), **arguments), limit)


@routes.get("/")
def home() -> Reply:
    projects = session().projects
    return page("home.html", "Explorer", questions=QUESTIONS.values(), projects=projects)


@routes.get("/assets/<name>")
def asset(name: str) -> Reply:
    if name not in pages.SCRIPTS:
        flask.abort(404)
    response = flask.Response(pages.asset(name), mimetype="text/javascript")
    response.add_etag()
    return response.make_conditional(flask.request)


@routes.get("/search")
def search() -> Reply:
    """Both readings of what was typed: as a name, and as words."""
    typed = flask.request.args.get("q", "").strip()
    thing, sheet, error = None, None, None
    with contextlib.suppress(RelgraphError):
        thing = find(session(), typed) if typed else None
    try:
        sheet = _sheet("search", _PAGE_ROWS, words=typed)
    except RelgraphError as problem:
        error = str(problem)
    if thing and (thing.kind in ("PullRequest", "Release") or not (sheet and sheet.main.rows)):
        return flask.redirect(flask.url_for(".node", thing=thing.iri))
    return page("search.html", "Search", thing=thing, sheet=sheet, error=error)


@routes.get("/ask/<name>")
def ask(name: str) -> Reply:
    question = QUESTIONS.get(name) or flask.abort(404)
    answer, sheet, error, status = None, None, None, 200
    try:
        arguments = _arguments(question.parameters)
        complete = all(one.name in arguments for one in question.parameters if one.required)
        if complete and (flask.request.args or name == "stats"):
            answer = question.ask(session(), **arguments)
    except RelgraphError as problem:
        error, status = str(problem), status_of(problem)
    form = flask.request.args.get("format")
    if answer is not None and form in answers.FORMATS:
        return download(
            answers.write_sheet(answers.sheet_of(question, answer), str(form)), name, str(form)
        )
    if answer is not None:
        limit = _number("limit")
        sheet = answers.sheet_of(
            question, answer, _PAGE_ROWS if limit is None and name != "upgrade" else limit
        )
    title = "Upgrade planner" if name == "upgrade" else heading(name)
    return page(
        "ask.html", title, question=question, answer=answer, sheet=sheet, error=error
    ), status


@routes.get("/node")
def node() -> Reply:
    args = flask.request.args
    thing = find(session(), args.get("thing", ""), project=args.get("project"))
    family = None
    if thing.kind == "PullRequest":
        with contextlib.suppress(RelgraphError):
            family = _sheet("backports", pr=thing.iri)
    sheet = _sheet("show", thing=thing.iri, everything="everything" in args)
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
def view() -> Reply:
    args = flask.request.args
    budget = _number("max-nodes") or DEFAULT_NODES
    if args.get("query"):
        scene = constructed_scene(session(), run_query(args["query"]), budget)
    else:
        scene = scene_for(session(), args.getlist("thing"), _arguments(filter_parameters()), budget)
    return write_view(session(), scene, **live())


@routes.get("/neighbours")
def expand() -> Reply:
    return neighbours(session(), flask.request.args.get("thing", ""))


@routes.get("/report/<kind>")
def report(kind: str) -> Reply:
    name, since, until, project, form = (
        flask.request.args.get(key, "").strip() or None
        for key in ("name", "since", "until", "project", "format")
    )
    made = make_report(session(), kind, name, since, until, _number("year"), project)
    if form and form != "html":
        return download(write_report(made, form), "report", form)
    return write_report(made, "html", **live())


@routes.get("/editor")
def editor() -> Reply:
    args = flask.request.args
    query = example(args["example"]).query if "example" in args else args.get("query", "")
    context: dict[str, Any] = {"query": query, "examples": all_examples(), "terms": all_terms()}
    status = 200
    session()
    try:
        if query.strip():
            result = run_query(query)
            if (form := args.get("format")) in FORMATS:
                return download(write_result(result, form), "result", str(form))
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
