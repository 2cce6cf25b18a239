"""All the questions. Each module or package in questions/ is one, so none can be left out.

Each is imported when it is first used: to import them all takes longer than most answers do.
"""

from collections.abc import Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.lazy import Lazy
from relgraph.graph.support.text import excerpt
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import Question
from relgraph.queries.answers.parameters import convert
from relgraph.queries.store.session import Session

_FOLDER = Path(__file__).with_name("questions")
# Help and docs give these first, and then the others by name.
_FIRST = "status backports contains upgrade gaps search show history cves regressions experts"


def _load(name: str) -> Any:
    module = f"{name}.question" if (_FOLDER / name).is_dir() else name
    return getattr(import_module(f"{__package__}.questions.{module}"), name)


_NAMES = [*_FIRST.split(), *(module.name for module in iter_modules([str(_FOLDER)]))]
QUESTIONS = Lazy[Question[..., Any]]({name: partial(_load, name) for name in _NAMES})


def ask(
    session: Session,
    name: str,
    arguments: Mapping[str, object],
    whole: bool = False,
    is_local: bool = False,
) -> Answer[Any]:
    """With arguments as a form or a command line gives them. `whole` leaves no row out."""
    if name not in QUESTIONS:
        names = ", ".join(QUESTIONS)
        raise RelgraphError(f"There is no question '{excerpt(name)}'. Choose from: {names}.")
    question = QUESTIONS[name]
    converted = convert(question.all_parameters if is_local else question.parameters, arguments)
    if missing := [p.label for p in question.parameters if p.required and p.name not in converted]:
        raise RelgraphError(f"{name} needs {' and '.join(missing)}.")
    if whole and any(one.name == "everything" for one in question.parameters):
        converted["everything"] = True
    many = [one.name for one in question.parameters if one.positional and one.kind is list]
    return question.ask(session, *(converted.pop(many[0], ()) if many else ()), **converted)
