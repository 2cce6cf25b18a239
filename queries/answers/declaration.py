"""Declares a question once, for the command line, the Python API, the web and the docs."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import Concatenate, Generic, ParamSpec, Protocol, TypeVar

from relgraph.queries.answers.answer import INCOMPLETE, Answer, Table
from relgraph.queries.answers.parameters import Parameter, filter_parameters, parameter_of
from relgraph.queries.store.backends.backend import with_prefixes
from relgraph.queries.store.backends.rows import Row
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

R = TypeVar("R")
P = ParamSpec("P")


class HasSession(Protocol):
    def _session(self) -> Session: ...


@dataclass(frozen=True)
class Question(Generic[P, R]):
    function: Callable[Concatenate[Session, P], Answer[R]]
    row_type: type[R]
    shown: tuple[str, ...]
    group_by: str | None
    # How many rows a table shows unless asked for more.
    preview: int | None
    # The names of its side tables.
    tables: tuple[str, ...]
    # The queries that can stand for it. The first of these that ran explains an answer.
    explain: tuple[Query[Row], ...]
    # Whether its answers can have a `brief`.
    has_brief: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def help(self) -> str:
        """Its docstring, less the example."""
        return (inspect.getdoc(self.function) or "").partition(">>>")[0].strip()

    @property
    def parameters(self) -> list[Parameter]:
        """Those that any front end may offer."""
        return [one for one in self.all_parameters if not one.is_local]

    @cached_property
    def all_parameters(self) -> list[Parameter]:
        found = []
        for declared in list(inspect.signature(self.function).parameters.values())[1:]:
            if declared.kind is declared.VAR_KEYWORD:
                found += filter_parameters()
            else:
                positional = declared.kind is not declared.KEYWORD_ONLY
                is_many = declared.kind is declared.VAR_POSITIONAL
                required = declared.default is declared.empty and not is_many
                found.append(parameter_of(declared.name, declared.annotation, positional, required))
        return found

    def table(self, answer: Answer[R]) -> Table:
        return Table(self.row_type, answer.rows, shown=self.shown, group_by=self.group_by)

    def ask(self, session: Session, /, *args: P.args, **kwargs: P.kwargs) -> Answer[R]:
        answer = self.function(session, *args, **kwargs)
        sparql = with_prefixes(next(filter(None, map(session.as_run, self.explain)), ""))
        return replace(
            answer,
            headline=answer.headline if answer.is_complete else INCOMPLETE + answer.headline,
            notes=session.notes + ([] if answer.rows else session.if_empty),
            sparql=sparql,
            sample=session.is_sample,
            _table=self.table(answer),
        )

    def __get__(self, graph: HasSession, owner: object = None) -> Callable[P, Answer[R]]:
        """As an attribute of a class, a question is a method."""

        @wraps(self.function)
        def method(*args: P.args, **kwargs: P.kwargs) -> Answer[R]:
            return self.ask(graph._session(), *args, **kwargs)

        signature = inspect.signature(self.function)
        own = list(signature.parameters.values())[1:]
        method.__dict__["__signature__"] = signature.replace(parameters=own)
        described = "".join(f"    {one.name}: {one.help}\n" for one in self.all_parameters)
        _, prompt, example = (inspect.getdoc(self.function) or "").partition(">>>")
        method.__doc__ = f"{self.help}\n\nArgs:\n{described}\n{prompt}{example}"
        return method


def question(
    row_type: type[R],
    shown: str,
    group_by: str | None = None,
    preview: int | None = None,
    tables: tuple[str, ...] = (),
    explain: tuple[Query[Row], ...] = (),
    has_brief: bool = False,
) -> Callable[[Callable[Concatenate[Session, P], Answer[R]]], Question[P, R]]:
    """Declare a function as a question. `shown` names the columns of its table."""
    return lambda function: Question(
        function, row_type, tuple(shown.split()), group_by, preview, tables, explain, has_brief
    )
