"""Which changes count as work done. Reports and rankings both go by it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.support.text import says_nothing
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.losses import is_wholly_reverted
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.matching import reverted_changes, saying_nothing
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

# The cherry-picks of one fix are opened together, so their numbers lie close.
_CLOSE = 50


class Counting:
    def __init__(self, session: Session, changes: Sequence[Change]) -> None:
        """It can count these changes, and any that are neither reverted nor silent."""
        self.reverted = _reverted(session, [one for one in changes if one.has_reverts])
        self._first_sibling = {
            one.iri: group[0].iri
            for group in _siblings([one for one in changes if says_nothing(one.text)])
            for one in group
        }

    def counted(self, changes: Iterable[Iri]) -> list[Iri]:
        """Less the reverted, and with one of each group of siblings."""
        kept: dict[Iri, Iri] = {}
        for change in changes:
            if change not in self.reverted:
                kept.setdefault(self._first_sibling.get(change, change), change)
        return list(kept.values())


def counting_of_all(session: Session) -> Counting:
    nodes = [*reverted_changes(session), *saying_nothing(session)]
    return Counting(session, load_changes(session, nodes))


def _reverted(session: Session, changes: list[Change]) -> set[Iri]:
    """A revert in one release branch leaves a change that lives on elsewhere."""
    due: dict[tuple[str, Version], list[Change]] = defaultdict(list)
    for change in (one for one in changes if one.releases):
        known = timeline_of(session, change.project).known_lines
        for line in [max(known)] if change.main_line else {one.line for one in change.releases}:
            due[change.project, known[line][-1]].append(change)
    evidence = {project: Evidence(session, project) for project in {project for project, _ in due}}
    verdicts = [
        (change.iri, is_wholly_reverted(verdict))
        for (project, newest), own in due.items()
        for change, verdict in evidence[project].decide(own, newest).items()
    ]
    return {node for node, _ in verdicts} - {node for node, is_gone in verdicts if not is_gone}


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
