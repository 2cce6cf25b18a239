"""Loads reverts and re-lands, with the changes at both ends."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri, local_name, number_of
from relgraph.queries.store.changes import SURE, Change, load_changes
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

_Row = tuple[Iri, Iri, Iri, Iri | None, float, str, bool | None, str | None, Iri | None]
_REVERTS = Query[_Row]("reverts")
_LINKS = Query[tuple[Iri]]("revert_links")

# Below this, other notes fit the revert's words as well.
LIKELY = 0.7


class RevertLink(NamedTuple):
    """One change reverting another, or bringing it back."""

    is_revert: bool
    target: Change
    # None for a revert with no note. Its one entry is then made from what tells of it.
    by: Change | None
    entries: list[Entry]
    confidence: float
    evidence: str
    partial: bool = False

    @property
    def label(self) -> str:
        pr = self.entries[0].pr
        return self.by.label if self.by else f"#{pr}" if pr else "a change with no note"

    @property
    def event(self) -> str:
        """What happened to the target."""
        return self._hedged("reverted" if self.is_revert else "landed again")

    @property
    def action(self) -> str:
        """What the other change does to it."""
        return self._hedged("reverts" if self.is_revert else "brings back")

    def _hedged(self, verb: str) -> str:
        doubt = "likely " if self.confidence >= LIKELY else "possibly "
        return doubt * (self.confidence < SURE) + "partly " * self.partial + verb

    @property
    def first_entries(self) -> list[Entry]:
        """One for each line."""
        if not self.by or not self.by.releases:
            return self.entries[:1]
        places = [*self.by.landings, *self.by.entries]
        first = [next(one for one in places if one.release == v) for v in self.by.first_releases]
        return first or self.entries[:1]

    def __str__(self) -> str:
        where = ", ".join(
            str(one.release or ("no release yet" if one.commit else "an unknown release"))
            for one in self.first_entries
        )
        return f"{self.event} {'by' if self.is_revert else 'as'} {self.label} in {where}"


def load_reverts(session: Session, changes: Collection[Change]) -> list[RevertLink]:
    """Those that have one of these changes at either end, oldest first."""
    by_end = session.cached(_REVERTS, lambda: _by_either_end(session)) if changes else {}
    rows = sorted({row for one in changes for row in by_end.get(one.iri, ())}, key=str)
    described = {(row[2], row[3]) for row in rows}
    # Format 1 has the bare link, made only from a number or a quote.
    bare = [
        (one.iri, by) for one in changes for by in one.reverted_by if (one.iri, by) not in described
    ]
    loaded = {one.iri: one for one in changes}
    others = {node for pair in (*described, *bare) for node in pair if node and node not in loaded}
    loaded |= {one.iri: one for one in load_changes(session, others)}
    links = [
        RevertLink(True, loaded[target], loaded[by], loaded[by].appearances, 1.0, "it says so")
        for target, by in bare
    ]
    for node, relation, target, by, confidence, evidence, in_part, version, pr in rows:
        if by:
            entries = loaded[by].appearances
        else:
            number = number_of(pr) if pr else None
            entries = [Entry(version_of(version or ""), number, "revert", 1.0, "", None, node)]
        links.append(
            RevertLink(
                local_name(relation) == "revert",
                loaded[target],
                loaded[by] if by else None,
                entries,
                float(confidence),
                evidence,
                bool(in_part),
            )
        )
    return sorted(links, key=lambda link: (link.entries[0].order, link.target.order))


def _by_either_end(session: Session) -> dict[Iri, list[_Row]]:
    found: dict[Iri, list[_Row]] = {}
    for row in session.run(_REVERTS, link=sorted(link for (link,) in session.run(_LINKS))):
        for end in filter(None, row[2:4]):
            found.setdefault(end, []).append(row)
    return found


def reverts_of(session: Session, changes: Sequence[Change]) -> dict[Iri, list[str]]:
    """The reverts and re-lands of those that have any, in words."""
    reverts: dict[Iri, list[str]] = {}
    for link in load_reverts(session, [change for change in changes if change.has_reverts]):
        reverts.setdefault(link.target.iri, []).append(str(link))
    return reverts
