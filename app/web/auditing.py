"""The audit's page. It takes text and never a path, and by POST, so that no URL holds the text."""

from typing import Any

import flask

from relgraph import RelgraphError
from relgraph.exports.answers import AUDIT_FORMATS
from relgraph.exports.audits import page_context, write_audit
from relgraph.exports.tabular.sheets import sheet_of
from relgraph.queries.audit import question
from relgraph.web.context import download, new_session, page, status_of

routes = flask.Blueprint("auditing", __name__)

_DOWNLOADS = [form for form in AUDIT_FORMATS if form != "table"]


@routes.route("/audit", methods=("GET", "POST"))
def audit() -> flask.Response:
    is_asked = flask.request.method == "POST"
    form = flask.request.form if is_asked else flask.request.args
    context: dict[str, Any] = {"form": form, "formats": _DOWNLOADS}
    status = 200
    try:
        if is_asked:
            start, end, text = (form.get(name, "") for name in ("from", "to", "text"))
            sheet = sheet_of(question.audit, question.audit_text(new_session(), start, end, text))
            if (wanted := form.get("format", "")) in _DOWNLOADS:
                return download(write_audit(sheet, wanted), "audit", wanted)
            context |= page_context(sheet)
    except RelgraphError as problem:
        context["error"], status = str(problem), status_of(problem)
    return flask.Response(page("paste.html", "Upgrade audit", **context), status)


@routes.after_request
def keep_nothing(response: flask.Response) -> flask.Response:
    response.cache_control.no_store = True
    return response
