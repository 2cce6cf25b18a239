"""The pages of reports. One that cannot be made keeps its form, and offers what can."""

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.exports.reports import write_report
from relgraph.graph.model.versions import line_name
from relgraph.queries.reports.reporting import make_report
from relgraph.queries.store.labels import KINDS
from relgraph.queries.store.limits import LimitError
from relgraph.queries.store.names import NoSuchNameError, UnknownNameError
from relgraph.queries.store.timeline import timeline_of
from relgraph.web.arguments import number
from relgraph.web.context import download, link_with, live, new_session, page, status_of
from relgraph.web.page_cache import cached_page

routes = flask.Blueprint("reporting", __name__)

_RECENT_LINES = 3


@routes.get("/report/<kind>")
@cached_page
def report(kind: str) -> Reply:
    args = flask.request.args
    since, until, project, form = (
        args.get(key, "").strip() or None for key in ("since", "until", "project", "format")
    )
    name, in_full = ",".join(args.getlist("name")).strip() or None, bool(args.get("all"))
    try:
        made = make_report(new_session(), kind, name, since, until, number("year"), project)
        if form and form != "html":
            return download(write_report(made, form, in_full), "report", form)
        return write_report(made, "html", in_full, **live())
    except RelgraphError as error:
        if kind not in KINDS or isinstance(error, LimitError):
            raise
        return _refusal(kind, error), status_of(error)


def _refusal(kind: str, error: RelgraphError) -> str:
    message, choices = str(error), []
    if isinstance(error, NoSuchNameError):
        message = error.problem
        choices = [(one.label, link_with(name=one.name, format=None)) for one in error.near]
    if isinstance(error, UnknownNameError):
        offers = [("All of them, ranked", link_with(name=None, format=None))]
    else:
        offers = [(label, link_with(**changes)) for label, changes in _other_periods()]
    context = {"kind": kind, "error": message, "choices": choices, "offers": offers}
    return page("report_error.html", "That report cannot be made", **context)


def _other_periods() -> list[tuple[str, dict[str, object]]]:
    session = new_session()
    projects, cleared = session.projects, dict.fromkeys(("year", "since", "until", "format"))
    asked = flask.request.args.get("project")
    offers: list[tuple[str, dict[str, object]]] = []
    for project in [asked] if asked in projects else projects[:5]:
        timeline = timeline_of(session, str(project))
        year = max(filter(None, map(timeline.date, timeline.releases)), default="")[:4]
        own: dict[str, object] = {**cleared, "project": project if projects[1:] else None}
        of = f" of {project}" * bool(projects[1:])
        if recent := [*map(line_name, timeline.lines)][-_RECENT_LINES:]:
            offers.append((f"Lines {recent[0]} to {recent[-1]}{of}", own | {"since": recent[0]}))
        if year:
            offers.append((f"The year {year}{of}", own | {"year": year}))
    return [*offers, ("All releases", {**cleared, "project": asked if asked in projects else None})]
