"""Ranks all the authors, SIGs or components by their changes."""

from collections import defaultdict

from relgraph.graph.vocabulary import Iri
from relgraph.queries.changes import matching
from relgraph.queries.collaboration import KINDS, RELATIONS, bots, labels_by_change
from relgraph.queries.figures import Count, Ranked, Ranking, count_of, counting_rules
from relgraph.queries.filters import Filters, select
from relgraph.queries.names import catalogue
from relgraph.queries.periods import Period
from relgraph.queries.session import Session


def rank_all(session: Session, kind: str, period: Period, project: str | None) -> Ranking:
    scope = select(session, Filters(project=project))
    labels = labels_by_change(session, RELATIONS[kind], scope.sparql)
    backported = {change for (change,) in session.run("lookups/backported")}
    urgent = set(matching(session, select(session, Filters(action_required=True)).sparql))
    changes: dict[Iri, list[Iri]] = defaultdict(list)
    for change, nodes in labels.items():
        for node in nodes:
            changes[node].append(change)
    automated = bots(session)
    rows = []
    for thing in catalogue(session, [KINDS[kind]], scope.project):
        own = [change for change in changes[thing.iri] if period.has(change)]
        if not own or thing.iri in automated:
            continue
        counts = {"changes": count_of(own)}
        if kind == "sig":
            counts["shared"] = Count(round(sum(1 / len(labels[c]) for c in own), 1), tuple(own))
        counts["backported"] = count_of([change for change in own if change in backported])
        counts["action_required"] = count_of([change for change in own if change in urgent])
        if period.previous:
            counts["previous"] = count_of(list(filter(period.previous.has, changes[thing.iri])))
        rows.append(Ranked(thing.name, thing.project, counts))
    first = "shared" if kind == "sig" else "changes"
    rows.sort(key=lambda row: (-row.counts[first].value, row.name.lower(), row.project or ""))
    everything = [change for change in matching(session, scope.sparql) if period.has(change)]
    labelled = sum(change in labels for change in everything)
    rules = [
        f"Ranked by the {first} column. Label coverage: {labelled:,} of the period's "
        f"{len(everything):,} changes have a known {'SIG' if kind == 'sig' else kind}.",
        *counting_rules(period, kind),
    ]
    return Ranking(kind, period, rows, rules, session.notes, session.is_sample)
