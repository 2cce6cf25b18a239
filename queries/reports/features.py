"""Which KEP each change is part of, and whether it is a SIG's own work."""

import re
from collections import defaultdict
from functools import cache, cached_property

from relgraph.graph.model.lifecycles import ALPHA, BETA, STABLE
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.reports.subject import Subject
from relgraph.queries.store.changes import Change
from relgraph.queries.store.gates import load_keps
from relgraph.queries.store.labels import changes_by_label, most_specific

NEW, FIXES, OTHERS = "features and API changes", "bug fixes", "other changes"
_STAGE_WORDS = {ALPHA: "alpha", BETA: "beta", STABLE: r"stable|GA\b|general(?:ly)? availab"}
# A note that names more gates is a clean-up of them all, and a change with more SIGs a sweep.
_MOST_GATES, _MOST_SIGS = 2, 3
# How much of a component's work is a SIG's, for that component to count as one of its own.
_OWN_SHARE = 0.25
_ALONE_SHARE = 0.05


def sort_of(change: Change) -> str:
    is_fix = "bug" in change.kinds or change.fixes_regression
    if "feature" in change.kinds or ("api-change" in change.kinds and not is_fix):
        return NEW
    return FIXES if is_fix else OTHERS


def says_stage(text: str, stage: str) -> bool:
    return bool(re.search(rf"(?i)\b(?:{_STAGE_WORDS[stage]})", text))


class Features:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.keps = load_keps(subject.session)
        # Each is asked many times about each change.
        self.kep_of, self.areas_of = cache(self._kep_of), cache(self._areas_of)
        self._by_gate: dict[Iri, list[Iri]] = defaultdict(list)
        for kep, facts in self.keps.items():
            for gate in facts.gates:
                self._by_gate[gate].append(kep)

    def gate_of(self, change: Change) -> Iri | None:
        gates = self._subject.gates(change)
        return gates[0] if 0 < len(gates) <= _MOST_GATES else None

    def _kep_of(self, change: Change) -> Iri | None:
        """The one that it links to, or else the only one that its gate has."""
        gate = self.gate_of(change)
        by_gate = self._by_gate.get(gate, []) if gate else []
        return next(iter(change.keps or (by_gate if len(by_gate) == 1 else ())), None)

    def changes_of(self, kep: Iri) -> list[Change]:
        return self._by_kep.get(kep, [])

    def title_of(self, kep: Iri) -> str | None:
        return self.keps[kep].title if kep in self.keps else None

    def _areas_of(self, change: Change) -> list[Iri]:
        return most_specific(change.components, self._subject.parents)

    def is_of_another_sig(self, change: Change) -> bool:
        owner = self._owner(change)
        return bool(self._subject.kind == "sig" and owner and owner not in self._subject.nodes)

    def _owner(self, change: Change) -> str | None:
        kep = self.kep_of(change)
        return self.keps[kep].sig if kep in self.keps else None

    def is_own(self, change: Change, may_be_shared: bool = True) -> bool:
        """False for one that only brushes the SIG, as a Go bump with ten labels does."""
        if self._subject.kind != "sig" or len(change.sigs) == 1:
            return True
        if owner := self._owner(change):
            return owner in self._subject.nodes
        if change.bump:
            return False
        if may_be_shared and len(change.sigs) == 2 and self._often_stands_alone:
            return True
        if areas := self.areas_of(change):
            return not self._own_areas.isdisjoint(areas)
        is_plausible = len(change.sigs) <= _MOST_SIGS and self._often_stands_alone
        return is_plausible and (may_be_shared or self._is_authors_sig(change))

    def _is_authors_sig(self, change: Change) -> bool:
        """Whether, of the change's SIGs, its authors have worked the most in this one."""
        session = self._subject.session
        sigs, authors = (changes_by_label(session, one) for one in ("sig", "originalAuthor"))
        work = set().union(*(authors.get(one, ()) for one in change.author_iris))
        (most, first), (fewer, _), *_ = sorted(
            ((len(work & sigs[sig]), sig) for sig in change.sigs), reverse=True
        )
        return first in self._subject.nodes and most > fewer

    @cached_property
    def _often_stands_alone(self) -> bool:
        """False for a label such as SIG Testing's, which any change to a test gets."""
        changes = self._subject.changes
        return sum(len(one.sigs) == 1 for one in changes) >= int(_ALONE_SHARE * len(changes))

    @cached_property
    def _by_kep(self) -> dict[Iri, list[Change]]:
        found = defaultdict(list)
        for change in self._subject.changes:
            if kep := self.kep_of(change):
                found[kep].append(change)
        return found

    @cached_property
    def _own_areas(self) -> set[Iri]:
        subject = self._subject
        sigs, components = (changes_by_label(subject.session, one) for one in ("sig", "component"))
        labelled = set().union(*sigs.values())
        shares: dict[Iri, float] = defaultdict(float)
        for change in subject.changes:
            for node in change.components:
                shares[node] += 1 / len(change.sigs)
        return {
            node
            for node, share in shares.items()
            if share >= _OWN_SHARE * len(labelled & components[node])
        }
