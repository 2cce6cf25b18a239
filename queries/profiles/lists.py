"""A list of changes that a reader can narrow and page through."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from relgraph.graph.lexicon.sigs import sig_label
from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.store.changes import Change
from relgraph.queries.store.reverts import reverts_of
from relgraph.queries.store.session import Session

T = TypeVar("T")

PAGE_SIZE = 25
# They stand beside the kinds in a filter.
ACTION_REQUIRED, NO_KIND = "action required", "no kind given"


class ListFilter(NamedTuple):
    """Which part of a page's list is wanted."""

    words: str = ""
    kind: str = ""
    line: str = ""
    # None for the whole list on one page.
    page: int | None = 1


@dataclass
class Paged(Generic[T]):
    items: Sequence[T]
    # How many fit the filter, and how many there are in all.
    fitting: int
    total: int
    page: int
    pages: int

    @property
    def first(self) -> int:
        return (self.page - 1) * PAGE_SIZE + 1


def paged(fitting: Sequence[T], total: int, page: int | None) -> Paged[T]:
    if page is None:
        return Paged(fitting, len(fitting), total, 1, 1)
    pages = max(-(-len(fitting) // PAGE_SIZE), 1)
    page = min(max(page, 1), pages)
    return Paged(
        fitting[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], len(fitting), total, page, pages
    )


class ChangeList(NamedTuple):
    shown: Paged[Change]
    # What the list can be narrowed to, each with its number of changes.
    kinds: dict[str, int]
    lines: dict[str, int]
    # The reverts and re-lands of those shown, in words.
    reverts: dict[Iri, list[str]]


def kinds_of(change: Change) -> list[str]:
    return (change.kinds or [NO_KIND]) + [ACTION_REQUIRED] * change.action_required


def words_of(change: Change) -> str:
    """All that a filter by words looks at, in lower case."""
    names = [*map(local_name, (*change.sigs, *change.components))]
    labels = [*names, *map(sig_label, names[: len(change.sigs)])]
    numbers, logins = (f"#{n}" for n in change.prs), (f"@{login}" for login in change.authors)
    return " ".join([change.text, *numbers, *logins, *labels]).lower()


def has_words(text: str, wanted: str) -> bool:
    return all(word in text for word in wanted.lower().split())


def change_list(session: Session, changes: Sequence[Change], list_filter: ListFilter) -> ChangeList:
    """A change is in each line that lists it, as a backport too."""
    lines = {change: {release.line for release in change.releases} for change in changes}
    fitting = [
        change
        for change in changes
        if (not list_filter.kind or list_filter.kind in kinds_of(change))
        and (not list_filter.line or list_filter.line in map(line_name, lines[change]))
        and (not list_filter.words or has_words(words_of(change), list_filter.words))
    ]
    shown = paged(fitting, len(changes), list_filter.page)
    by_line = Counter(line for own in lines.values() for line in own)
    return ChangeList(
        shown,
        dict(Counter(kind for change in changes for kind in kinds_of(change)).most_common()),
        {line_name(line): by_line[line] for line in sorted(by_line, reverse=True)},
        reverts_of(session, shown.items),
    )


def numbers_in(change: Change, release: Version) -> list[int]:
    """The PRs under which a release has the change, its own cherry-pick first."""
    own = {one.pr for one in (*change.entries, *change.landings) if one.release == release}
    return sorted(filter(None, own), key=lambda number: (number in change.origins, number))
