"""All the questions, in the order in which help and docs list them.

Each is imported when it is first used: to import them all takes longer than most answers do.
"""

from collections.abc import Callable, Iterator, MutableMapping
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from relgraph.queries.questions.declaration import HasSession, Question

T = TypeVar("T")

_MODULES = (
    *("backports", "contains.question", "upgrade.question", "gaps", "search.question", "show"),
    *("history", "cves", "regressions", "experts", "collaborators", "path", "stats"),
)


class Lazy(MutableMapping[str, T]):
    """Makes each value when it is first asked for."""

    def __init__(self, makers: dict[str, Callable[[], T]]) -> None:
        self._makers = makers

    def __getitem__(self, name: str) -> T:
        value = self[name] = self._makers[name]()
        return value

    def __setitem__(self, name: str, value: T) -> None:
        self._makers[name] = lambda: value

    def __delitem__(self, name: str) -> None:
        del self._makers[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def _load(module: str) -> Any:
    return getattr(import_module(f"{__package__}.{module}"), module.partition(".")[0])


QUESTIONS = Lazy[Question[..., Any]](
    {one.partition(".")[0]: partial(_load, one) for one in _MODULES}
)


class _Method(NamedTuple):
    """As an attribute of a class, this is the question as a method."""

    name: str

    def __get__(self, graph: HasSession, owner: object = None) -> Callable[..., Any]:
        return QUESTIONS[self.name].__get__(graph, owner)


if TYPE_CHECKING:
    from relgraph.queries.questions.backports import backports as backports
    from relgraph.queries.questions.collaborators import collaborators as collaborators
    from relgraph.queries.questions.contains.question import contains as contains
    from relgraph.queries.questions.cves import cves as cves
    from relgraph.queries.questions.experts import experts as experts
    from relgraph.queries.questions.gaps import gaps as gaps
    from relgraph.queries.questions.history import history as history
    from relgraph.queries.questions.path import path as path
    from relgraph.queries.questions.regressions import regressions as regressions
    from relgraph.queries.questions.search.question import search as search
    from relgraph.queries.questions.show import show as show
    from relgraph.queries.questions.stats import stats as stats
    from relgraph.queries.questions.upgrade.question import upgrade as upgrade
else:
    globals().update({name: _Method(name) for name in QUESTIONS})
