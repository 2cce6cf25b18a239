"""Ranks all the authors, SIGs or components by their changes."""

from collections import defaultdict

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.reports.figures import Count, Ranked, Ranking, count_of, counting_rules
from relgraph.queries.reports.periods import Period
from relgraph.queries.store.filters import Filters, select
from relgraph.queries.store.labels import KINDS, RELATIONS, backported, bots, labels_by_change
from relgraph.queries.store.matching import matching
from relgraph.queries.store.names import entities_of_kinds
from relgraph.queries.store.session import Session


def rank_all(session: Session, kind: str, period: Period, project: str | None) -> Ranking:
    scope = select(session, Filters(project=project))
    labels = labels_by_change(session, RELATIONS[kind], scope)
    picked = backported(session)
    urgent = set(matching(session, select(session, Filters(action_required=True))))
    changes: dict[Iri, list[Iri]] = defaultdict(list)
    for change, nodes in labels.items():
        for node in nodes:
            changes[node].append(change)
    automated = bots(session)
    rows = []
    for entity in entities_of_kinds(session, [KINDS[kind]], scope.project):
        own = [change for change in changes[entity.iri] if period.has(change)]
        if not own or entity.iri in automated:
            continue
        counts = {"changes": count_of(own)}
        if kind == "sig":
            counts["shared"] = Count(
                round(sum(1 / len(labels[c]) for c in own), 1), tuple(own), is_measure=True
            )
        counts["backported"] = count_of([change for change in own if change in picked])
        counts["action_required"] = count_of([change for change in own if change in urgent])
        if period.previous:
            counts["previous"] = count_of(list(filter(period.previous.has, changes[entity.iri])))
        rows.append(Ranked(entity.name, entity.project, counts))
    first = "shared" if kind == "sig" else "changes"
    rows.sort(key=lambda row: (-row.counts[first].value, row.name.lower(), row.project or ""))
    everything = [change for change in matching(session, scope) if period.has(change)]
    labelled = sum(change in labels for change in everything)
    rules = [
        f"Ranked by the {first} column. Label coverage: {labelled:,} of the period's "
        f"{len(everything):,} changes have a known {'SIG' if kind == 'sig' else kind}.",
        *counting_rules(period, kind),
    ]
    return Ranking(kind, period, rows, rules, session.notes, session.is_sample)
