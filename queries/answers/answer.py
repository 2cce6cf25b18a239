"""What a question gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar, overload

from relgraph.graph.support.frames import data_frame, table_html
from relgraph.queries.store.session import SAMPLE_NOTICE

if TYPE_CHECKING:
    import pandas

R = TypeVar("R")

ANSWERED, NOT_LISTED, CANNOT_TELL = 0, 1, 2
INCOMPLETE = "Incomplete answer. "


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
    # Whether it stands after the answer's urgent rows, and before the others.
    urgent: bool = False
    # It restates the rows, so it is not shown beside them.
    in_brief_only: bool = False
    # It can be as long as the answer's own rows, so a person is shown no more of it than of those.
    is_limited: bool = False
    # Why the graph cannot fill it, so that its lack of rows means nothing.
    unknown: str | None = None

    @property
    def columns(self) -> list[str]:
        named = getattr(self.row_type, "_fields", None)
        return list(named or (column.name for column in fields(self.row_type)))


@dataclass(frozen=True)
class Answer(Sequence[R]):
    """A sequence of typed rows, with what to know when reading them.

    Attributes:
        rows: Dataclasses with the question's columns.
        headline: The answer in a sentence or two.
        status: 0 for an answer or "yes", 1 for "not listed", 2 when the sources cannot tell.
        tables: The side tables by name, each with its `rows`.
        notes: How the arguments were read, and what the answer cannot know.
        sparql: The main query behind it; empty if no one query stands for the question.
        sample: Whether it comes from the bundled sample.

    >>> answer = graph.backports(126044)
    >>> answer.status, answer[0].release
    (0, 'v1.31.0-beta.0')
    """

    rows: list[R]
    headline: str = ""
    status: int = ANSWERED
    tables: dict[str, Table] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    sparql: str = field(default="", repr=False)
    sample: bool = False
    # False where the graph or the input lacks a part of what the answer needs.
    is_complete: bool = field(default=True, repr=False)
    # What a person is shown in place of the rows and side tables, unless all is asked for.
    brief: list[Table] | None = field(default=None, repr=False, compare=False)
    # Its rows' type and the columns for a person, which are known even when it has no rows.
    _table: Table | None = field(default=None, repr=False, compare=False)

    def to_pandas(self) -> "pandas.DataFrame":
        """Its rows as a DataFrame, with every column. pandas is not installed with relgraph."""
        names = self._table.columns if self._table else None
        return data_frame([vars(row) for row in self.rows], names)

    def _repr_html_(self) -> str | None:
        said = [SAMPLE_NOTICE * self.sample, self.headline, *(f"Note: {one}" for one in self.notes)]
        if not self._table:
            return None
        columns = [*filter(None, [self._table.group_by]), *self._table.shown]
        return table_html(said, list(dict.fromkeys(columns)), [*map(vars, self.rows)])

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
