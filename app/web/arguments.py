"""Reads a request's arguments, and asks a question with them."""

import flask

from relgraph import RelgraphError
from relgraph.exports.tabular.sheets import Sheet, sheet_of
from relgraph.queries.answers.parameters import Parameter
from relgraph.queries.catalogue import QUESTIONS, ask
from relgraph.web.context import new_session

PAGE_ROWS = 200


def number(name: str) -> int | None:
    text = flask.request.args.get(name, "").strip()
    try:
        return int(text) if text else None
    except ValueError:
        raise RelgraphError(f"{name} must be a number.") from None


def arguments_for(parameters: list[Parameter]) -> dict[str, list[str]]:
    return {one.name: flask.request.args.getlist(one.label) for one in parameters}


def sheet_for(name: str, notes: list[str], limit: int | None = None, **arguments: object) -> Sheet:
    """`notes` say how the request was read before the question was asked."""
    sheet = sheet_of(QUESTIONS[name], ask(new_session(), name, arguments), limit)
    sheet.notes = list(dict.fromkeys([*notes, *sheet.notes]))
    return sheet
