"""The SPARQL editor's page."""

from functools import partial
from typing import Any

import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph import RelgraphError
from relgraph.exports.html.pages import ACE_SCRIPTS, has_script
from relgraph.exports.tabular.results import RESULT_FORMATS, short, write_result
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.sparql.advice import advice_on
from relgraph.queries.sparql.examples import all_examples, example
from relgraph.queries.sparql.syntax_errors import KEYWORDS
from relgraph.queries.sparql.terms import all_terms
from relgraph.web.context import download, new_session, page, run_in_turn, status_of

routes = flask.Blueprint("editor", __name__)

_MOST_ROWS = 1000


@routes.get("/editor")
def editor() -> Reply:
    args = flask.request.args
    query = example(args["example"]).query if "example" in args else args.get("query", "")
    context: dict[str, Any] = {"query": query, "examples": all_examples(), "terms": all_terms()}
    context["ace"] = [*filter(has_script, ACE_SCRIPTS)]
    status = 200
    try:
        if query.strip():
            result = run_in_turn(query)
            if (form := args.get("format")) in RESULT_FORMATS:
                return download(partial(write_result, result, form), "result", str(form))
            header, rows = result.table()
            notes = advice_on(new_session(), query, result)
            if "draw" in args:
                if any(isinstance(value, Iri) for row in rows for value in row):
                    return flask.redirect(flask.url_for("explorer.view", query=query))
                notes.append("There is nothing to draw: select a node, such as a change or a PR.")
            shown = {"header": header, "rows": rows[:_MOST_ROWS], "total": len(rows)}
            context |= {"form": result.form, "notes": notes, **shown}
    except RelgraphError as problem:
        context["error"], status = problem, status_of(problem)
    return page("editor.html", "SPARQL", short=short, keywords=KEYWORDS, **context), status
