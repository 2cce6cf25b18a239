"""What best shows off a graph: its widest backport family, and its busiest author and SIG."""

from collections import Counter

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.store.changes import load_changes
from relgraph.queries.store.labels import backported, labels_by_change
from relgraph.queries.store.matching import matching
from relgraph.queries.store.session import Session


def examples(session: Session) -> tuple[str | None, str | None, str | None]:
    """A PR's URL, a login and a SIG's name; None where the graph has none."""
    changes = load_changes(session, backported(session) or matching(session)[:50])
    # An origin with cherry-picks of their own numbers shows the most; a version bump, the least.
    widest = max(
        (change for change in changes if change.prs),
        key=lambda c: (bool(c.main_line), not c.bump, min(len(c.prs), 4), c.prs[0]),
        default=None,
    )
    pr = widest.url if widest else None
    return pr, _busiest(session, "originalAuthor"), _busiest(session, "sig")


def _busiest(session: Session, relation: str) -> str | None:
    counts: Counter[Iri] = Counter()
    for nodes in labels_by_change(session, relation).values():
        counts.update(nodes[:1] if len(nodes) == 1 else ())
    return next((local_name(node) for node, _ in counts.most_common(1)), None)
