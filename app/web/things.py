"""The page of each thing, and the search that leads to it."""

import re

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.exports.html.things import thing_page
from relgraph.queries.profiles.lists import ListFilter
from relgraph.queries.store.names import find
from relgraph.web.arguments import PAGE_ROWS, number, sheet_for
from relgraph.web.context import help_with, new_session, page
from relgraph.web.page_cache import cached_page

routes = flask.Blueprint("things", __name__)

# A number, a version, a login, a CVE or a link can only be meant as a name.
_SURELY_A_NAME = re.compile(
    r"(?i)(?:pr ?)?#?v?[\d.]+\S*|@\S+|(?:cve|kep)-\d\S*|\S+#\d+|https://\S+"
)
_LONGEST_NAME = 3


@routes.get("/search")
@cached_page
def search() -> Reply:
    """Both readings of what was typed: as a name, and as words."""
    typed, version = (flask.request.args.get(name, "").strip() for name in ("q", "version"))
    thing, sheet, error, unknown = None, None, None, None
    session = new_session()
    try:
        thing = find(session, typed) if typed else None
    except RelgraphError as problem:
        unknown = problem
    try:
        sheet = sheet_for(
            "search", session.notes if thing else [], PAGE_ROWS, words=typed, version=version
        )
    except RelgraphError as problem:
        error = str(problem)
    best = next(iter(sheet.main.rows), None) if sheet else None
    has_all_words = bool(best and best.all_words)
    is_name = bool(_SURELY_A_NAME.fullmatch(typed))
    if thing and not version and (is_name or thing.kind == "Release" or not has_all_words):
        # As it was typed, so that its page says how that was read.
        return flask.redirect(flask.url_for(".node", thing=typed))
    advice = {}
    count = len(typed.split())
    # "kubelt leak" is a symptom with a slip in it, where the best result has both words.
    is_symptom = has_all_words or bool(best and len(best.matched) >= count > 1)
    if unknown and (is_name or (not is_symptom and count <= _LONGEST_NAME)):
        advice = help_with(unknown, typed)
        advice = advice if is_name or advice["choices"] else {}
    return page(
        "search.html", f"Search: {typed}", thing=thing, sheet=sheet, error=error, advice=advice
    )


@routes.get("/node")
@cached_page
def node() -> Reply:
    args, session = flask.request.args, new_session()
    thing = find(session, args.get("thing", ""), project=args.get("project"))
    wants_triples = "triples" in args or "everything" in args
    found = None if wants_triples else thing_page(session, thing, *_list_filters())
    if not found:
        sheet = sheet_for("show", session.notes, thing=thing.iri, everything="everything" in args)
        context = {"thing": thing, "sheet": sheet, "raw": wants_triples}
        return page("things/triples.html", thing.label, **context)
    verdict, error = None, None
    if found.asked and args.get("version", "").strip():
        try:
            version, project = args["version"], args.get("project")
            verdict = sheet_for("contains", [], version=version, pr=found.asked, project=project)
        except RelgraphError as problem:
            error = str(problem)
    return page(found.template, found.title, verdict=verdict, error=error, **found.context)


def _list_filters() -> tuple[ListFilter, ListFilter]:
    """For a page's list of changes, and for its list of modules."""
    words, kind, line, module = (
        flask.request.args.get(name, "") for name in ("words", "kind", "line", "module")
    )
    return ListFilter(words, kind, line, number("page") or 1), ListFilter(
        module, page=number("module-page") or 1
    )
