"""A mapping that keeps slow imports out of a command that does not need them."""

from collections import UserDict
from collections.abc import Callable, Mapping
from typing import TypeVar, cast

T = TypeVar("T")


class Lazy(UserDict[str, T]):
    """Makes each value when it is first asked for."""

    def __init__(self, makers: Mapping[str, Callable[[], T]]) -> None:
        self._makers, self.data = dict(makers), cast(dict[str, T], dict.fromkeys(makers))

    def __getitem__(self, name: str) -> T:
        if self.data[name] is None:
            self.data[name] = self._makers[name]()
        return self.data[name]
