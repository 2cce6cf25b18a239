"""Writes an upgrade's plan as text and markdown, and lays it out for a page."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from relgraph.exports.tabular import cells, sheets
from relgraph.exports.tabular.sheets import Sheet

_NARROWEST = 40


class Section(NamedTuple):
    title: str
    # The rows of each step. The closing command has no hop and no steps.
    steps: dict[str, list[Any]]
    command: str | None = None


def sections(rows: Sequence[Any]) -> Iterator[Section]:
    for (hop, patch), group in groupby(rows, attrgetter("hop", "patch")):
        own = list(group)
        if not hop:
            yield Section(own[0].step, {}, own[0].summary)
        else:
            steps = {step: list(lines) for step, lines in groupby(own, attrgetter("step"))}
            yield Section(f"To {hop}" + f": land on {patch}" * bool(patch), steps)


def shown_prs(row: Any) -> list[int]:
    """A line that folds the routine would be longer for its PRs than for its words."""
    return [] if row.folds else row.prs


def as_text(sheet: Sheet, rows: Sequence[Any], width: int | None) -> str:
    lines = sheets.opening_of(sheet)
    for title, steps, command in sections(rows):
        lines += ["", f"== {title}", *filter(None, [command])]
        for step, own in steps.items():
            lines += [f"{step}:", *(_wrapped(_plain(row), width) for row in own)]
    return "\n".join(lines) + "\n"


def _plain(row: Any) -> str:
    who, prs = f"[{row.who}]" * bool(row.who), cells.display("prs", shown_prs(row))
    return " ".join(filter(None, (who, prs, cells.display("", row.summary))))


def _wrapped(text: str, width: int | None) -> str:
    if not width or width < _NARROWEST:
        return f"  - {text}"
    return textwrap.fill(
        text,
        width,
        initial_indent="  - ",
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def as_markdown(sheet: Sheet, rows: Sequence[Any]) -> str:
    parts = [sheets.as_markdown(replace(sheet, tables=[])).rstrip()]
    for title, steps, command in sections(rows):
        parts += [f"## {cells.markdown(title)}", *[f"    {command}"] * bool(command)]
        parts += ["\n".join([f"**{step}**", *map(_bullet, own)]) for step, own in steps.items()]
    return "\n\n".join(parts) + "\n"


def _bullet(row: Any) -> str:
    links = " ".join(f"[#{number}]({sheets.pr_url(row)}{number})" for number in shown_prs(row))
    said = cells.markdown(cells.display("", row.summary))
    return " ".join(filter(None, ("-", f"*{row.who}:*" * bool(row.who), said, links)))
