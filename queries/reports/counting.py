"""Which changes count as work done. Reports and rankings both go by it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.losses import is_wholly_reverted
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.matching import reverted_changes, saying_nothing
from relgraph.queries.store.session import Session

# The cherry-picks of one fix are opened together, so their numbers lie close.
_CLOSE = 50


class Counting:
    def __init__(self, session: Session) -> None:
        candidates = load_changes(session, reverted_changes(session))
        self.reverted = {one.iri for one in candidates if _is_reverted(session, one)}
        self._first_sibling = {
            one.iri: group[0].iri
            for group in _siblings(load_changes(session, saying_nothing(session)))
            for one in group
        }

    def counted(self, changes: Iterable[Iri]) -> list[Iri]:
        """Less the reverted, and with one of each group of siblings."""
        kept: dict[Iri, Iri] = {}
        for change in changes:
            if change not in self.reverted:
                kept.setdefault(self._first_sibling.get(change, change), change)
        return list(kept.values())


def counting_of(session: Session) -> Counting:
    return session.cached(Counting, lambda: Counting(session))


def _is_reverted(session: Session, change: Change) -> bool:
    """A revert in one release branch leaves a change that lives on elsewhere."""
    if not change.releases:
        return False
    evidence = session.cached((Evidence, change.project), lambda: Evidence(session, change.project))
    known = evidence.timeline.known_lines
    lines = [max(known)] if change.main_line else {one.line for one in change.releases}
    verdicts = (evidence.decide([change], known[line][-1])[change] for line in lines)
    return all(map(is_wholly_reverted, verdicts))


def _siblings(silent: list[Change]) -> Iterator[list[Change]]:
    """One author's cherry-picks to several lines, which no words can link."""
    by_author = defaultdict(list)
    for change in silent:
        if change.prs and change.authors and change.releases:
            by_author[change.project, *change.authors].append(change)
    for own in by_author.values():
        groups: list[list[Change]] = []
        for change in sorted(own, key=lambda one: one.prs[0]):
            fitting = next((group for group in groups if _joins(change, group)), None)
            if fitting:
                fitting.append(change)
            else:
                groups.append([change])
        yield from groups


def _joins(change: Change, group: list[Change]) -> bool:
    taken = {release.line for one in group for release in one.releases}
    is_close = change.prs[0] - group[-1].prs[0] <= _CLOSE
    return is_close and not change.main_line and taken.isdisjoint(v.line for v in change.releases)
