"""Writes one value so that it stays text: in a terminal, a spreadsheet or markdown."""

import csv
import io
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from relgraph.graph.support.text import clean, unlink

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

_FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]|[\t\r]")
_BOLD_LABEL = re.compile(r"\A\*\*([^*\n]{1,80})\*\*")
_MARKUP = re.compile(r"[\\|<>\[\]*&`~$]|(?<!\w)_|_(?!\w)")


def heading(column: str) -> str:
    special = {"prs": "PRs", "pr": "PR", "id": "ID", "cves": "CVEs", "sigs": "SIGs", "sig": "SIG"}
    special |= {"merged_prs": "Merged PRs", "held": "In your version"}
    return special.get(column) or column.replace("_", " ").capitalize()


def display(column: str, value: object, most: int | None = 3) -> str:
    """A value on one line, for a person. Of a list of PRs, only the first `most`."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if column in ("pr", "reverted_by", "relanded_as"):
        return f"#{value}"
    if isinstance(value, list) and column == "prs":
        more = [f"+{len(value) - most}"] if most and len(value) > most else []
        return " ".join([*(f"#{number}" for number in value[:most]), *more])
    if isinstance(value, list):
        return ", ".join(display("", item) for item in value)
    if isinstance(value, float):
        return f"{value:.0%}" if column == "share" else f"{value:.10g}"
    text = str(value)
    if column == "text":
        text = unlink(_BOLD_LABEL.sub(r"\1", text) if text.startswith("**") else text).replace(
            "`", ""
        )
    return " ".join(clean(text).split())


def markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def markdown_table(header: list[str], rows: Iterable[list[str]]) -> str:
    """The cells must be escaped already."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _exact(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return " ".join(map(str, value)) if isinstance(value, list) else value


def is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def spreadsheet(value: object) -> object:
    """A cell that no spreadsheet runs. To undo it, drop one `'` from a cell that has one added."""
    value = _exact(value)
    return f"'{value}" if isinstance(value, str) and is_formula(value) else value


def write_csv(
    header: list[str],
    rows: Iterable[Iterable[object]],
    output: "SupportsWrite[str]",
    exact: bool = False,
) -> None:
    writer = csv.writer(output)
    writer.writerow(header)
    writer.writerows(map(_exact if exact else spreadsheet, row) for row in rows)


def csv_text(header: list[str], rows: Iterable[Iterable[object]], exact: bool = False) -> str:
    output = io.StringIO()
    write_csv(header, rows, output, exact)
    return output.getvalue()
