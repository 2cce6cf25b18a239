"""What the page of a thing shows, as an answer for a terminal or markdown."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import make_dataclass
from typing import Any

from relgraph.exports.tabular.cells import display
from relgraph.exports.tabular.sheets import Sheet
from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import capitalised
from relgraph.queries.answers.answer import Table
from relgraph.queries.profiles.change import ChangeProfile
from relgraph.queries.profiles.choice import profile_of
from relgraph.queries.profiles.cve import CveProfile
from relgraph.queries.profiles.group import GroupProfile
from relgraph.queries.profiles.lifecycle import LifecycleProfile
from relgraph.queries.profiles.lists import ChangeList, ListFilter, Paged, numbers_in
from relgraph.queries.profiles.release import ReleaseProfile
from relgraph.queries.store.changes import Change
from relgraph.queries.store.names import Entity, noun
from relgraph.queries.store.session import Session

# The lines of the headline, and the tables under it.
Parts = Iterator[str | Table]


def sheet_of_thing(session: Session, thing: Entity, is_whole: bool) -> Sheet | None:
    """None for a thing that has only its triples."""
    shown = ListFilter(page=None if is_whole else 1)
    if not (found := profile_of(session, thing, shown, shown)):
        return None
    parts = list(_PARTS[found[0]](found[1]))
    of = f" of {thing.project}" if thing.project and session.projects[1:] else ""
    lines = [f"{thing.label} ({noun(thing.kind)}{of})", *(p for p in parts if isinstance(p, str))]
    tables = [part for part in parts if isinstance(part, Table)]
    headline = "\n".join(filter(None, lines))
    return Sheet(thing.label, headline, tables, tables[0], session.notes, session.is_sample)


def _table(title: str, columns: str, rows: Iterable[Sequence[object]], **same: object) -> Table:
    names = columns.split()
    row_type = make_dataclass("Row", [*names, *same])
    return Table(row_type, [row_type(*row, **same) for row in rows], title, tuple(names))


def _of_rows(title: str, columns: str, rows: Sequence[Any]) -> Table:
    return Table(type(rows[0]) if rows else object, list(rows), title, tuple(columns.split()))


def _counted_title(title: str, shown: Paged[Any]) -> str:
    is_cut = len(shown.items) < shown.total
    return (
        f"{title}: {len(shown.items)} of {shown.total:,}; --everything has all" if is_cut else title
    )


def _changes(title: str, changes: Sequence[Change], release: Version | None = None) -> Table:
    rows = (
        (
            list(dict.fromkeys([*(numbers_in(one, release) if release else ()), *one.prs[:1]])),
            [*map(str, one.first_releases)],
            one.kinds
            + ["action required"] * one.action_required
            + ["has a revert"] * bool(one.reverted_by),
            one.text,
        )
        for one in changes
    )
    project = changes[0].project if len({one.project for one in changes}) == 1 else None
    return _table(title, "prs releases kinds text", rows, project=project)


def _list(title: str, changes: ChangeList, release: Version | None = None) -> Table:
    return _changes(_counted_title(title, changes.shown), changes.shown.items, release)


def _related(entities: Sequence[Entity]) -> str:
    return f"See also: {', '.join(one.label for one in entities)}" if entities else ""


def _of_a_change(profile: ChangeProfile) -> Parts:
    if not profile.families:
        yield "No note lists it, so the notes cannot tell which versions have it."
    for change, firsts, entries, reverts, story, related in profile.families:
        kinds = ["action required"] * change.action_required + change.kinds
        yield change.byline + f" ({', '.join(kinds)})" * bool(kinds) + ":"
        yield display("text", change.text)
        releases = (f"{one.release} ({one.date})" if one.date else one.release for one in firsts)
        yield f"First release in each line: {display('', [*releases]) or 'not known'}"
        yield from (f"{capitalised(sentence)}." for sentence in reverts)
        yield _related(related)
        yield _of_rows("What became of it", "event release pr source text", story)
        yield _of_rows("Its family", "release pr role confidence source evidence", entries)
    yield _list("Notes that mention it", profile.mentions)


def _of_a_cve(profile: CveProfile) -> Parts:
    for status in profile.project_statuses:
        rating = display("", [one for one in (status.cve.severity, status.cve.score) if one])
        yield display("text", status.cve.text) + f" ({rating})" * bool(rating)
        fixed, beyond = display("", status.fixed_in[::-1]), status.fixed_beyond
        yield f"Fixed in {fixed}." if fixed else "No release in the graph is known to bring a fix."
        yield f"An advisory also names {display('', beyond)} as fixed." * bool(beyond)
        spans = (
            (one.lines, span.status, span.versions, span.evidence)
            for one in status.line_ranges
            for span in one.spans
        )
        yield _table(f"In each line of {status.project}", "lines status versions evidence", spans)
        yield _table("What each source says", "source place affected fixed", status.sources)
    yield _list("Changes that name it", profile.changes)


def _of_a_release(profile: ReleaseProfile) -> Parts:
    end = f" Its line's end of life: {profile.end_of_life}." if profile.end_of_life else ""
    yield f"Released: {profile.date or 'date not known'}.{end}"
    yield profile.advice
    cves = ((one.id, one.severity, one.text) for one in profile.cves)
    yield _table("CVEs that it fixes", "id severity text", cves)
    issues = (
        ("open" if is_open else "fixed", fixed_in and str(fixed_in), issue.text)
        for issue, is_open, fixed_in in profile.known_issues
    )
    yield _table("Known issues", "status fixed_in text", issues)
    yield _changes("Required actions", profile.actions, profile.version)
    yield _list("Changes", profile.changes, profile.version)
    steps = ((one.module, one.action, one.old, one.new) for one in profile.modules.items)
    yield _table(_counted_title("Dependencies", profile.modules), "module action old new", steps)


def _of_a_group(profile: GroupProfile) -> Parts:
    yield from (f"A part of {one.label}." for one in profile.above)
    yield "; ".join(f"{label}: {value:,}" for label, value in profile.figures.items())
    for title, partners in profile.partners.items():
        rows = ((one.entity.label, one.recent, one.changes) for one in partners)
        yield _table(title, "name recent all", rows)
    yield _list("Recent changes", profile.changes)


def _of_a_lifecycle(profile: LifecycleProfile) -> Parts:
    yield from (*profile.outline, _related(profile.related))
    events = (
        (period.line, one.name, one.program, one.by and one.by.prs[:1], one.source, one.remark)
        for period in profile.lines
        for one in period.events
    )
    yield _table("Its lifecycle", "line event program prs source text", events)
    yield _list("Changes", profile.changes)


def _of_a_module(steps: Paged[Any]) -> Parts:
    title = _counted_title("Changes of its version", steps)
    yield _of_rows(title, "project release date event old new", steps.items)


_PARTS: dict[str, Callable[[Any], Parts]] = {
    "change": _of_a_change,
    "cve": _of_a_cve,
    "release": _of_a_release,
    "group": _of_a_group,
    "lifecycle": _of_a_lifecycle,
    "module": _of_a_module,
}
