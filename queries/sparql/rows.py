"""The rows of a SELECT, for Python and notebooks."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from relgraph.graph.support.frames import data_frame, table_html

if TYPE_CHECKING:
    import pandas


class Rows(list[dict[str, Any]]):
    """A list with a dict for each row."""

    def __init__(self, rows: Iterable[dict[str, Any]] = (), columns: Sequence[str] = ()) -> None:
        super().__init__(rows)
        self._columns = list(columns)

    def to_pandas(self) -> "pandas.DataFrame":
        """Its rows as a DataFrame. pandas is not installed with relgraph."""
        return data_frame(self, self._columns or None)

    def _repr_html_(self) -> str:
        return table_html(["No rows."] * (not self), self._columns, self)
