"""The tools: one for each declared question, the audit of a text, SPARQL and the vocabulary."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from relgraph import RelgraphError
from relgraph.exports.tabular.sheets import sheet_of, whole_answer
from relgraph.mcp.bounds import DEFAULT_ROWS, MOST_ROWS, bounded
from relgraph.queries.answers.parameters import Parameter, convert
from relgraph.queries.audit.question import audit, audit_text
from relgraph.queries.catalogue import QUESTIONS, ask
from relgraph.queries.sparql.advice import advice_on
from relgraph.queries.sparql.results import Limits
from relgraph.queries.sparql.running import run_query
from relgraph.queries.sparql.terms import all_terms
from relgraph.queries.store.connection import Connection
from relgraph.queries.store.session import SAMPLE_NOTICE, Session

Content = dict[str, Any]

_LIMITS = Limits(seconds=15, memory_mb=512, result_mb=8, keeps_worker=True)
_LONGEST_ARGUMENT = 2**20
_TYPES: dict[type, Content] = {
    str: {"type": "string"},
    bool: {"type": "boolean"},
    float: {"type": "number"},
    list: {"type": "array", "items": {"type": "string"}},
}
_PAGING = {
    "limit": {"minimum": 1, "maximum": MOST_ROWS, "description": f"Rows. Default: {DEFAULT_ROWS}."},
    "offset": {"minimum": 0, "description": "Rows to skip, in each table."},
}


class Tool(NamedTuple):
    help: str
    parameters: list[Parameter]
    answer: Callable[..., Content]

    @property
    def schema(self) -> Content:
        properties = {
            one.name: _TYPES[one.kind]
            | {"description": one.help}
            | ({"enum": list(one.choices)} if one.choices else {})
            for one in self.parameters
        }
        return {
            "type": "object",
            "properties": properties | {k: v | {"type": "integer"} for k, v in _PAGING.items()},
            "required": [one.name for one in self.parameters if one.required],
            "additionalProperties": False,
        }

    def call(self, connection: Connection, arguments: Content) -> Content:
        given = {"limit": DEFAULT_ROWS, "offset": 0} | arguments
        limit, offset = given.pop("limit"), given.pop("offset")
        if not (type(limit) is type(offset) is int and 0 < limit <= MOST_ROWS and offset >= 0):
            raise RelgraphError(f"limit is a number from 1 to {MOST_ROWS}, and offset one from 0.")
        if any(len(str(value)) > _LONGEST_ARGUMENT for value in given.values()):
            raise RelgraphError("An argument may have 1 MiB at most.")
        named = convert(self.parameters, given)
        if missing := [p.name for p in self.parameters if p.required and p.name not in named]:
            raise RelgraphError(f"Give {' and '.join(missing)}.")
        # As given, since converting strips the indent of a pasted file's first line.
        return bounded(self.answer(Session(connection.current()), **given), limit, offset)


def _ask(name: str, session: Session, /, **arguments: object) -> Content:
    return whole_answer(sheet_of(QUESTIONS[name], ask(session, name, arguments)))


def _audit(session: Session, /, text: object, **versions: object) -> Content:
    named = convert(_AUDIT, versions)
    answer = audit_text(session, named["from_version"], named["to_version"], str(text))
    return whole_answer(sheet_of(audit, answer))


def _sparql(session: Session, /, query: object) -> Content:
    result = run_query(session.backend, str(query), _LIMITS)
    header, rows = result.table()
    notes = [SAMPLE_NOTICE] * session.is_sample
    notes += advice_on(session, str(query), result)
    return {"notes": notes, "rows": [dict(zip(header, row, strict=True)) for row in rows]}


def _vocabulary(_: Session, /, words: object = "") -> Content:
    wanted = str(words).lower().split()
    terms = (asdict(term) for term in all_terms())
    return {"notes": [], "rows": [t for t in terms if all(w in str(t).lower() for w in wanted)]}


def _text(name: str, meaning: str, required: bool = True) -> Parameter:
    return Parameter(name, meaning, str, positional=True, required=required)


_AUDIT = [
    _text("from_version", "The version that runs now."),
    _text("to_version", "The version to move to."),
    _text("text", "The content of manifests, a unit file or a configuration. Never a path."),
]


def all_tools() -> dict[str, Tool]:
    questions = {
        name: Tool(
            question.help.replace("Exits with", "The status is"),
            question.parameters,
            partial(_ask, name),
        )
        for name, question in QUESTIONS.items()
    }
    return questions | {
        "audit": Tool(
            "Find what an upgrade breaks in the text of a cluster's file.", _AUDIT, _audit
        ),
        "sparql": Tool(
            f"Run a read-only SPARQL query, for {_LIMITS.seconds:g} s at most. The prefixes rg, "
            "rdf, rdfs and xsd are predeclared; `vocabulary` has the terms.",
            [_text("query", "SELECT, ASK, CONSTRUCT or DESCRIBE.")],
            _sparql,
        ),
        "vocabulary": Tool(
            "List the classes and properties that SPARQL can use.",
            [_text("words", "Only the terms that have these words.", required=False)],
            _vocabulary,
        ),
    }
