"""A mapping that keeps slow imports out of a command that does not need them."""

from collections.abc import Callable, Iterator, MutableMapping
from typing import TypeVar

T = TypeVar("T")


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
