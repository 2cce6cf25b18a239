"""Loads reverts and re-lands, with the changes at both ends."""

from collections.abc import Collection
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.records.changes import SURE, Change, load_changes
from relgraph.queries.records.listings import Listing
from relgraph.queries.records.tags import version_of

_TURNS = Query[tuple[Iri, Iri, Iri, Iri | None, float, str, bool | None, str | None, Iri | None]](
    __file__, "turns"
)

# Below this, other notes fit the revert's words as well.
LIKELY = 0.7


class Turn(NamedTuple):
    """One change taking another back, or bringing it back."""

    is_revert: bool
    target: Change
    # None for a revert with no note. Its one listing is then made from what tells of it.
    by: Change | None
    listings: list[Listing]
    confidence: float
    evidence: str
    partial: bool = False

    @property
    def label(self) -> str:
        pr = self.listings[0].pr
        return self.by.label if self.by else f"#{pr}" if pr else "a change with no note"

    @property
    def event(self) -> str:
        """What happened to the target."""
        return self._hedged("reverted" if self.is_revert else "landed again")

    @property
    def deed(self) -> str:
        """What the other change does to it."""
        return self._hedged("reverts" if self.is_revert else "brings back")

    def _hedged(self, verb: str) -> str:
        doubt = (
            ""
            if self.confidence >= SURE
            else "likely "
            if self.confidence >= LIKELY
            else "possibly "
        )
        return doubt + "partly " * self.partial + verb

    @property
    def first_listings(self) -> list[Listing]:
        """One for each line."""
        if not self.by or not self.by.releases:
            return self.listings[:1]
        places = [*self.by.landings, *self.by.listings]
        first = [next(one for one in places if one.release == v) for v in self.by.first_releases]
        return first or self.listings[:1]

    def __str__(self) -> str:
        where = ", ".join(
            str(one.release or ("no release yet" if one.commit else "an unknown release"))
            for one in self.first_listings
        )
        return f"{self.event} {'by' if self.is_revert else 'as'} {self.label} in {where}"


def load_turns(session: Session, changes: Collection[Change]) -> list[Turn]:
    """Those that have one of these changes at either end, oldest first."""
    rows = sorted(set(session.run(_TURNS, change=sorted(one.iri for one in changes))), key=str)
    described = {(row[2], row[3]) for row in rows}
    # Format 1 has the bare link, made only from a number or a quote.
    bare = [
        (one.iri, by) for one in changes for by in one.reverted_by if (one.iri, by) not in described
    ]
    loaded = {one.iri: one for one in changes}
    others = {node for pair in (*described, *bare) for node in pair if node and node not in loaded}
    loaded |= {one.iri: one for one in load_changes(session, others)}
    turns = [
        Turn(True, loaded[target], loaded[by], loaded[by].appearances, 1.0, "it says so")
        for target, by in bare
    ]
    for node, relation, target, by, confidence, evidence, in_part, version, pr in rows:
        if by:
            listings = loaded[by].appearances
        else:
            number = int(local_name(pr)) if pr else None
            listings = [Listing(version_of(version or ""), number, "revert", 1.0, "", None, node)]
        turns.append(
            Turn(
                local_name(relation) == "revert",
                loaded[target],
                loaded[by] if by else None,
                listings,
                float(confidence),
                evidence,
                bool(in_part),
            )
        )
    return sorted(turns, key=lambda turn: (turn.listings[0].order, turn.target.order))
