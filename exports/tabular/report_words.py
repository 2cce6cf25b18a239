"""What a report's markdown and its page word alike."""

from collections.abc import Iterator
from itertools import groupby

from relgraph.graph.support.text import counted
from relgraph.queries.reports.figures import Figure, Item, KepStep, Report

KEP_URL = "https://github.com/kubernetes/enhancements/issues/"
UNCONFIRMED = "Planned, with no gate or note to confirm it"
LINKED_PRS = 3
_MOST_PEOPLE = {"Top authors": 8, "First-time contributors": 40, "Backporters": 5}
_LEADS = {
    "Top authors": "Most changes",
    "First-time contributors": "First-time contributors",
    "Backporters": "Backported the work of others",
}


def size_of(theme: Item) -> str:
    return f"{counted(len(theme.changes), 'change')}, such as: " if theme.changes[1:] else ""


def reached(report: Report) -> list[tuple[str, list[KepStep]]]:
    steps = (step for step in report.keps if step.is_sure)
    return [(stage, list(own)) for stage, own in groupby(steps, lambda step: step.stage)]


def people_lines(report: Report) -> Iterator[tuple[str, list[Figure], int]]:
    """Each line's lead, its people, and how many more there are."""
    for title, most in _MOST_PEOPLE.items():
        if figures := report.figures_of(title):
            yield _LEADS[title], figures[:most], len(figures[most:])


def share_of(report: Report, member: Figure) -> str:
    return f"{member.now.value / (report.sections[0].figures[0].now.value or 1):.0%}"
