"""The SPARQL editor's page."""

from functools import partial
from typing import Any

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.api.templates import KEYWORDS
from relgraph.api.toolkit import (
    RESULT_FORMATS,
    Iri,
    all_examples,
    all_terms,
    example,
    short,
    write_result,
)
from relgraph.web.context import download, graph, page, run_query, status_of

routes = flask.Blueprint("editor", __name__)

_MOST_ROWS = 1000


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
            notes = graph().advice_on(query, result)
            if "draw" in args:
                if any(isinstance(value, Iri) for row in rows for value in row):
                    return flask.redirect(flask.url_for("explorer.view", query=query))
                notes.append("There is nothing to draw: select a node, such as a change or a PR.")
            shown = {"header": header, "rows": rows[:_MOST_ROWS], "total": len(rows)}
            context |= {"form": result.form, "notes": notes, **shown}
    except RelgraphError as problem:
        context["error"], status = problem, status_of(problem)
    return page("editor.html", "SPARQL", short=short, keywords=KEYWORDS, **context), status
