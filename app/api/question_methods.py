"""Makes each question a method of `Graph`. `make docs` writes their types beside this file."""

from collections.abc import Callable
from typing import Any, NamedTuple

from relgraph.queries.answers.declaration import HasSession
from relgraph.queries.catalogue import QUESTIONS


class _Method(NamedTuple):
    """As an attribute of a class, this is the question as a method."""

    name: str

    def __get__(self, graph: HasSession, owner: object = None) -> Callable[..., Any]:
        return QUESTIONS[self.name].__get__(graph, owner)


class QuestionMethods:
    pass


for _name in QUESTIONS:
    setattr(QuestionMethods, _name, _Method(_name))
