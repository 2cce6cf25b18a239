"""Declares a question once, for the command line, the Python API, the web and the docs."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, wraps
from typing import (
    Any,
    Concatenate,
    Generic,
    NamedTuple,
    ParamSpec,
    Protocol,
    TypeVar,
    get_args,
    overload,
)

from relgraph.queries.filters import Filters
from relgraph.queries.session import Session, with_prefixes

R = TypeVar("R")
P = ParamSpec("P")

ANSWERED, NOT_LISTED, CANNOT_TELL = 0, 1, 2


@dataclass(frozen=True)
class Table:
    """Rows, and how to show them to a person. JSON and CSV have every field of the row."""

    row_type: type[Any]
    rows: Sequence[Any]
    title: str = ""
    shown: tuple[str, ...] = ()
    group_by: str | None = None
    # Whether it stands above the answer's own rows.
    leads: bool = False

    @property
    def columns(self) -> list[str]:
        return [column.name for column in fields(self.row_type)]


@dataclass(frozen=True)
class Answer(Sequence[R]):
    """A sequence of typed rows, with what to know when reading them.

    `status` is 0 for an answer or "yes", 1 for "not listed" and 2 when the notes cannot tell.
    """

    rows: list[R]
    headline: str = ""
    status: int = ANSWERED
    tables: dict[str, Table] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    sparql: str = field(default="", repr=False)
    sample: bool = False

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[R]: ...
    def __getitem__(self, index: int | slice) -> R | Sequence[R]:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[R]:
        return iter(self.rows)


class Parameter(NamedTuple):
    name: str
    help: str
    # str, bool, float or list (of strings).
    kind: type
    positional: bool
    required: bool
    choices: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """Its name outside Python, where `from` is no keyword."""
        return self.name.removesuffix("_version").replace("_", "-")


class HasSession(Protocol):
    def _session(self) -> Session: ...


def _parameter(name: str, annotation: Any, positional: bool, required: bool) -> Parameter:
    kind, help_text, *choices = get_args(annotation)
    options = get_args(kind) or (kind,)
    simple = next((option for option in options if option in (bool, float)), str)
    is_list = Sequence[str] in options
    return Parameter(
        name, help_text, list if is_list else simple, positional, required, tuple(choices)
    )


def filter_parameters() -> list[Parameter]:
    return [_parameter(name, kind, False, False) for name, kind in Filters.__annotations__.items()]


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

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def help(self) -> str:
        return inspect.getdoc(self.function) or ""

    @cached_property
    def parameters(self) -> list[Parameter]:
        found = []
        for declared in list(inspect.signature(self.function).parameters.values())[1:]:
            if declared.kind is declared.VAR_KEYWORD:
                found += filter_parameters()
            else:
                positional = declared.kind is not declared.KEYWORD_ONLY
                required = declared.default is declared.empty
                found.append(_parameter(declared.name, declared.annotation, positional, required))
        return found

    def table(self, answer: Answer[R]) -> Table:
        return Table(self.row_type, answer.rows, shown=self.shown, group_by=self.group_by)

    def ask(self, session: Session, /, *args: P.args, **kwargs: P.kwargs) -> Answer[R]:
        answer = self.function(session, *args, **kwargs)
        sparql = with_prefixes(session.queries[self.name])
        return replace(answer, notes=session.notes, sparql=sparql, sample=session.is_sample)

    def __get__(self, graph: HasSession, owner: object = None) -> Callable[P, Answer[R]]:
        """As an attribute of a class, a question is a method."""

        @wraps(self.function)
        def method(*args: P.args, **kwargs: P.kwargs) -> Answer[R]:
            return self.ask(graph._session(), *args, **kwargs)

        signature = inspect.signature(self.function)
        own = list(signature.parameters.values())[1:]
        method.__dict__["__signature__"] = signature.replace(parameters=own)
        return method


def question(
    row_type: type[R],
    shown: str,
    group_by: str | None = None,
    preview: int | None = None,
    tables: tuple[str, ...] = (),
) -> Callable[[Callable[Concatenate[Session, P], Answer[R]]], Question[P, R]]:
    """Declare a function as a question. `shown` names the columns of its table."""
    return lambda function: Question(
        function, row_type, tuple(shown.split()), group_by, preview, tables
    )
