"""The pages of reports. One that cannot be made keeps its form, and offers what can."""

from typing import Any

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.api.templates import NoSuchNameError
from relgraph.api.toolkit import KINDS, LimitError, UnknownNameError
from relgraph.web.arguments import number
from relgraph.web.context import download, graph, link_with, live, page, status_of
from relgraph.web.recent import kept

routes = flask.Blueprint("reporting", __name__)

_RECENT_LINES = 3


@routes.get("/report/<kind>")
@kept
def report(kind: str) -> Reply:
    name, since, until, project, form = (
        flask.request.args.get(key, "").strip() or None
        for key in ("name", "since", "until", "project", "format")
    )
    try:
        period: dict[str, Any] = {"since": since, "until": until, "year": number("year")}
        if form and form != "html":
            content = graph().report(kind, name, project=project, format=form, **period)
            return download(content, "report", form)
        return graph().report_page(kind, name, project=project, page=live(), **period)
    except RelgraphError as problem:
        if kind not in KINDS or isinstance(problem, LimitError):
            raise
        return _refusal(kind, problem), status_of(problem)


def _refusal(kind: str, problem: RelgraphError) -> str:
    message, choices = str(problem), []
    if isinstance(problem, NoSuchNameError):
        message = message.partition(" Did you mean")[0]
        choices = [(one.label, link_with(name=one.name, format=None)) for one in problem.near]
    if isinstance(problem, UnknownNameError):
        offers = [("All of them, ranked", link_with(name=None, format=None))]
    else:
        offers = [(label, link_with(**changes)) for label, changes in _other_periods()]
    context = {"kind": kind, "error": message, "choices": choices, "offers": offers}
    return page("report_error.html", "That report cannot be made", **context)


def _other_periods() -> list[tuple[str, dict[str, object]]]:
    projects, cleared = graph().projects, dict.fromkeys(("year", "since", "until", "format"))
    asked = flask.request.args.get("project")
    offers: list[tuple[str, dict[str, object]]] = []
    for project in [asked] if asked in projects else projects[:5]:
        lines, year = graph().periods(str(project))
        own: dict[str, object] = {**cleared, "project": project if projects[1:] else None}
        of = f" of {project}" * bool(projects[1:])
        if recent := lines[-_RECENT_LINES:]:
            offers.append((f"Lines {recent[0]} to {recent[-1]}{of}", own | {"since": recent[0]}))
        if year:
            offers.append((f"The year {year}{of}", own | {"year": year}))
    return [*offers, ("All releases", {**cleared, "project": asked if asked in projects else None})]
