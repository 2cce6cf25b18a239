"""Reads CSV as spreadsheets save it."""

import csv
import io
from functools import partial
from pathlib import Path

from relgraph.graph.sources.inputs import Input
from relgraph.graph.sources.unpacking import text_of
from relgraph.graph.support.errors import RelgraphError

_DELIMITERS = ",;\t"
# Each row that is not blank, with its line.
NumberedRows = list[tuple[int, list[str]]]


def readings_of(path: str) -> tuple[str, list[NumberedRows]]:
    """The file's name for messages, and its rows with each of the usual delimiters."""
    source = Input(None if path == "-" else Path(path), None)
    text = text_of(source.read(), source.shown, may_be_mail=False)
    try:
        return source.shown, [_rows(text, delimiter) for delimiter in _DELIMITERS]
    except csv.Error as error:
        raise RelgraphError(f"{source.shown}: not CSV: {error}.") from error


def _rows(text: str, delimiter: str) -> NumberedRows:
    lines = io.StringIO(text).readlines()
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    rows, place = [], 0
    while place < len(lines):
        reader = read(map(lines.__getitem__, range(place, len(lines))), strict=True)
        try:
            row, length = next(reader), reader.line_num
        except csv.Error:
            # A stray quote would otherwise swallow the rows after it.
            row, length = next(read([lines[place]])), 1
        rows.append((place + 1, [" ".join(cell.split()) for cell in row]))
        place += length
    return [(line, row) for line, row in rows if any(row)]


def cell(row: list[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""
