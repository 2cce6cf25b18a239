"""Whom each of an upgrade's changes and breaks hits."""

import re
from collections.abc import Sequence

from relgraph.graph.lexicon import audience
from relgraph.graph.model.lifecycles import API, FIELD, FLAG, GATE, PROVIDER, Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import parse_line
from relgraph.graph.rdf.vocabulary import thing_iri
from relgraph.graph.support.text import prose
from relgraph.queries.questions.upgrade.breaks import BreakRow
from relgraph.queries.questions.upgrade.rows import UpgradeRow
from relgraph.queries.store.milestones import component_flags, load_steps
from relgraph.queries.store.session import Session

_GATE_LIKE = re.compile(r"\b[A-Z]\w*[a-z][A-Z]\w+")
# Notes on these seldom name the gate that they are behind.
_GATE_OF_A_COMPONENT = {"dra": "DynamicResourceAllocation"}


def audiences_of(session: Session, rows: Sequence[UpgradeRow]) -> dict[str, str]:
    """By change. Only Kubernetes has these audiences."""
    names = {
        row.change: {
            *_GATE_LIKE.findall(row.text),
            *filter(None, map(_GATE_OF_A_COMPONENT.get, row.components)),
        }
        for row in rows
        if row.project == KUBERNETES
    }
    nodes = {
        name: thing_iri(KUBERNETES, Thing(GATE, name)) for own in names.values() for name in own
    }
    steps = load_steps(session, nodes.values())

    def is_opt_in(row: UpgradeRow) -> bool:
        line = parse_line(row.hop)
        each = (
            [one.value for one in steps.get(nodes[name], ()) if one.value and one.line <= line]
            for name in names[row.change]
        )
        return {values[-1] for values in each if values} == {"false"}

    return {
        row.change: _audience_of_flags(session, row)
        or audience.audience_of(prose(row.text), row.components, is_opt_in(row))
        for row in rows
        if row.change in names
    }


def _audience_of_flags(session: Session, row: UpgradeRow) -> str | None:
    """For a note that names a flag and no binary."""
    flags = (f"--{name.lstrip('-')}" for name in row.affects if "-" in name and not row.components)
    nodes = (thing_iri(KUBERNETES, Thing(FLAG, name)) for name in flags)
    programs = {one for node in nodes for one in component_flags(session, node).values()}
    found = set(map(audience.audience_of_program, programs))
    return min(found, key=audience.AUDIENCES.index, default=None)


def audience_of_break(row: BreakRow) -> str:
    if row.name.startswith("kubeadm."):
        return audience.KUBEADM
    if row.kind in (API, FIELD) and "alpha" in row.name.split()[0]:
        return audience.ALPHA_USERS
    if row.kind == PROVIDER:
        return audience.CONTROL_PLANE
    return audience.audience_of_program(row.component)
