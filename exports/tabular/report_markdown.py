"""Writes a report or a ranking as markdown."""

from collections.abc import Iterator, Sequence

from relgraph.exports.tabular import cells
from relgraph.exports.tabular import report_words as words
from relgraph.exports.tabular.cells import markdown as escape
from relgraph.graph.support.text import excerpt
from relgraph.queries.reports.figures import (
    Count,
    Figure,
    Item,
    Ranking,
    Report,
    Sentence,
    count_of,
    number,
)
from relgraph.queries.store.changes import Change
from relgraph.queries.store.labels import origin_numbers
from relgraph.queries.store.session import SAMPLE_NOTICE


class _Lists:
    """Gives a figure one link, to a line with its PRs or people."""

    def __init__(self) -> None:
        self._anchors: dict[str, str] = {}
        self._lines: list[str] = []

    def linked(self, text: str, count: Count, name: str) -> str:
        if not (listed := _listed(count)):
            return text
        if listed not in self._anchors:
            anchor = self._anchors[listed] = f"list-{len(self._anchors) + 1}"
            self._lines.append(f'- <a id="{anchor}"></a>{escape(name)}: {listed}')
        return f"[{text}](#{self._anchors[listed]})"

    def figure(self, count: Count, name: str) -> str:
        return self.linked(number(count), count, name)

    def aside(self, aside: Sentence) -> str:
        what, _, size = aside.text.partition(": ")
        return f"{escape(what)}: {self.linked(size[:-1], count_of(aside.changes), what)}."

    def section(self) -> list[str]:
        return _section("What the figures count", "\n".join(self._lines))


def _listed(count: Count) -> str:
    if count.members is not None:
        return escape(", ".join(name for name, _ in count.members))
    prs = origin_numbers(count.changes)
    rest = len(count.changes) - len(prs)
    return " ".join([*(f"#{pr}" for pr in prs), *[f"({rest} with no PR)"] * bool(rest)])


def report_markdown(report: Report | Ranking, title: str, in_full: bool) -> str:
    lists = _Lists()
    parts = [f"# {escape(title)}: {report.period.name}"]
    parts += [f"> {escape(note)}" for note in [SAMPLE_NOTICE] * report.sample + report.notes]
    if isinstance(report, Ranking):
        parts.append(_ranking(report, lists if in_full else None))
    else:
        parts += _report(report, lists, in_full)
    parts += lists.section()
    parts += _section("How this is counted", _bullets(report.rules))
    return "\n\n".join(parts) + "\n"


def _section(title: str, *parts: str) -> list[str]:
    return [f"## {title}", *filter(None, parts)] if any(parts) else []


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _ranking(ranking: Ranking, lists: _Lists | None) -> str:
    names = list(ranking.rows[0].counts) if ranking.rows else []
    several = len({row.project for row in ranking.rows}) > 1
    rows = []
    for place, row in enumerate(ranking.rows, 1):
        name = f"{row.name} ({row.project})" if several else row.name
        changes, *others = row.counts.values()
        total = lists.figure(changes, name) if lists else number(changes)
        rows.append([str(place), escape(name), total, *map(number, others)])
    return cells.markdown_table(["Rank", "Name", *map(cells.heading, names)], rows)


def _report(report: Report, lists: _Lists, in_full: bool) -> Iterator[str]:
    yield " ".join(escape(sentence.text) for sentence in report.opening)
    yield from _section("Highlights", _bullets([_item(one) for one in report.highlights]))
    yield from _section(f"KEP work in {report.period.name}", *_keps(report))
    themes = [_item(one, words.size_of(one)) for one in report.themes]
    asides = map(lists.aside, report.asides)
    yield from _section("Themes" if themes else "Apart", _bullets(themes), " ".join(asides))
    yield from _section("People", _people(report, lists))
    if not in_full:
        yield from _section("Figures", _figures(report, report.main_figures, lists))
        return
    for section in (one for one in report.sections if one.title != "Members"):
        table = _figures(report, section.figures, lists)
        yield from _section(section.title, escape(section.remark), table)
    if changes := [*map(_change, report.own_changes)]:
        header = ["PR", "Releases", "Kinds", "Authors", "Note"]
        yield from _section("The changes", cells.markdown_table(header, changes))


def _pr(change: Change) -> str:
    return f"[#{change.prs[0]}]({change.url})" if change.prs else ""


def _item(item: Item, size: str = "") -> str:
    shown = item.changes[: 1 if size else words.LINKED_PRS]
    links = [f"[KEP-{item.kep}]({words.KEP_URL}{item.kep})"] if item.kep else []
    links += filter(None, map(_pr, shown))
    ending = f" ({', '.join(links)})" if links else ""
    return f"**{escape(item.lead)}**: {size}{escape(item.text)}{ending}"


def _keps(report: Report) -> tuple[str, str]:
    lines = []
    for stage, steps in words.reached(report):
        lines.append(f"- {stage.capitalize()}")
        for step in steps:
            name = escape(" - ".join(filter(None, (str(step.number), step.title))))
            lines.append(f"  - [{name}]({words.KEP_URL}{step.number}) - v{step.line}")
    planned = ", ".join(
        f"[{step.name}]({words.KEP_URL}{step.number}) ({step.stage}, {step.line})"
        for step in report.keps
        if not step.is_sure
    )
    return "\n".join(lines), planned and f"{words.UNCONFIRMED}: {planned}."


def _people(report: Report, lists: _Lists) -> str:
    if members := report.figures_of("Members"):
        rows = (
            [escape(one.label), lists.figure(one.now, one.label), words.share_of(report, one)]
            for one in members
        )
        return cells.markdown_table(["Member", "Changes", "Share"], rows)
    return _bullets(
        [
            f"{lead}: {', '.join(f'{escape(one.label)} ({number(one.now)})' for one in shown)}"
            + f", and {more:,} more" * bool(more)
            for lead, shown, more in words.people_lines(report)
        ]
    )


def _figures(report: Report, figures: list[Figure], lists: _Lists) -> str:
    previous = report.period.previous if any(one.previous for one in figures) else None
    header = ["", report.period.name, *([previous.name] if previous else [])]
    rows = (
        [escape(label), lists.figure(now, label), *([number(before)] if previous else [])]
        for label, now, before in figures
    )
    return cells.markdown_table(header, rows)


def _change(change: Change) -> list[str]:
    plain = (list(map(str, change.first_releases)), change.kinds, change.authors)
    note = excerpt(cells.display("text", change.text), 200)
    return [_pr(change), *(escape(", ".join(names)) for names in plain), escape(note)]
