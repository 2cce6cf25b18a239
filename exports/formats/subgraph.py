"""The part of a graph that filters choose: changes, their entries, and all that those name."""

from collections import defaultdict

from relgraph.graph.rdf.vocabulary import GRAPH, RG, Iri, project_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.connection import stored_triples
from relgraph.queries.store.filters import Filters, by_label, select
from relgraph.queries.store.matching import matching
from relgraph.queries.store.nodes import release_contents
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

_CHANGE, _HAS_RELEASE = (f"<{RG}{name}>".encode() for name in ("change", "hasRelease"))


def filtered(session: Session, filters: Filters) -> bytes:
    ntriples, selection = stored_triples(session), select(session, filters)
    if not selection.restricts:
        return ntriples
    # A project or a version range, unlike a label, also says which dependency changes are meant.
    also: list[Iri] = []
    changes = matching(session, selection)
    if not by_label(filters):
        timelines = (
            timeline_of(session, name)
            for name in sorted(set(map(project_of, changes)) | {*filter(None, [selection.project])})
        )
        whole = [node for one in timelines for node in one.iris(list(one.releases))]
        also = whole if selection.releases is None else selection.releases
        also = [*also, *release_contents(session, also)]
    if not changes and session.if_empty:
        raise RelgraphError(f"No change fits these filters. {session.if_empty[0]}")
    return _subgraph(ntriples, changes, also)


def _subgraph(ntriples: bytes, changes: list[Iri], also: list[Iri]) -> bytes:
    chosen = {f"<{change}>".encode() for change in changes}
    pending = [*chosen, *(f"<{node}>".encode() for node in (GRAPH, *also))]
    statements: dict[bytes, list[tuple[bytes, bytes]]] = defaultdict(list)
    for line in ntriples.split(b"\n")[:-1]:
        subject, predicate, value = line[:-2].split(b" ", 2)
        statements[subject].append((predicate, value))
        if predicate == _CHANGE and value in chosen:
            pending.append(subject)
    kept: set[bytes] = set()
    while pending:
        if (node := pending.pop()) not in kept:
            kept.add(node)
            pending += [
                v for p, v in statements.get(node, ()) if v in statements and p != _HAS_RELEASE
            ]
    return b"".join(
        b"%s %s %s .\n" % (subject, predicate, value)
        for subject in sorted(kept)
        for predicate, value in statements.get(subject, ())
        if predicate != _HAS_RELEASE or value in kept
    )
