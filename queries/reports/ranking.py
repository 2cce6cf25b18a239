"""Ranks all the authors, teams, SIGs or components by their changes."""

from collections import defaultdict
from collections.abc import Collection

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.reports.counting import counting_of_all
from relgraph.queries.reports.figures import Count, Ranked, Ranking, count_of, counting_rules
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.teams import find_people, note_lacking
from relgraph.queries.store.filters import Filters, select
from relgraph.queries.store.labels import KINDS, RELATIONS, backported, bots, labels_by_change
from relgraph.queries.store.matching import matching
from relgraph.queries.store.names import entities_of_kinds
from relgraph.queries.store.session import Session


def rank_all(session: Session, kind: str, period: Period, project: str | None) -> Ranking:
    ranker, automated = _Ranker(session, kind, period, project), bots(session)
    rows = [
        Ranked(entity.name, entity.project, counts)
        for entity in entities_of_kinds(session, [KINDS[kind]], project)
        if entity.iri not in automated and (counts := ranker.counts([entity.iri]))["changes"].value
    ]
    return ranker.ranking(kind, rows)


def rank_teams(
    session: Session, teams: dict[str, list[str]], period: Period, project: str | None
) -> Ranking:
    ranker = _Ranker(session, "author", period, project)
    found = {team: find_people(session, logins) for team, logins in teams.items()}
    note_lacking(session, [login for _, lacking in found.values() for login in lacking])
    rows = [
        Ranked(team, None, ranker.counts([one.iri for one in people]))
        for team, (people, _) in found.items()
    ]
    return ranker.ranking("team", rows)


class _Ranker:
    def __init__(self, session: Session, kind: str, period: Period, project: str | None) -> None:
        self._session, self._kind, self._period = session, kind, period
        self._scope = select(session, Filters(project=project))
        self._labels = labels_by_change(session, RELATIONS[kind], self._scope)
        self._picked, self._counting = backported(session), counting_of_all(session)
        self._urgent = set(matching(session, select(session, Filters(action_required=True))))
        self._changes: dict[Iri, list[Iri]] = defaultdict(list)
        for change, nodes in self._labels.items():
            for node in nodes:
                self._changes[node].append(change)

    def counts(self, nodes: Collection[Iri]) -> dict[str, Count]:
        period, counting = self._period, self._counting
        every = [change for node in nodes for change in self._changes[node]]
        inside = list(filter(period.has, every))
        own = counting.counted(inside)
        counts = {"changes": count_of(own)}
        if self._kind == "sig":
            shared = round(sum(1 / len(self._labels[change]) for change in own), 1)
            counts["shared"] = Count(shared, tuple(own), is_measure=True)
        counts["backported"] = count_of([change for change in own if change in self._picked])
        counts["action_required"] = count_of([change for change in own if change in self._urgent])
        if period.previous:
            counts["previous"] = count_of(counting.counted(filter(period.previous.has, every)))
        counts["reverted"] = count_of(sorted(counting.reverted.intersection(inside)))
        return counts

    def ranking(self, kind: str, rows: list[Ranked]) -> Ranking:
        session, period = self._session, self._period
        first = "shared" if kind == "sig" else "changes"
        rows.sort(key=lambda row: (-row.counts[first].value, row.name.lower(), row.project or ""))
        everything = self._counting.counted(filter(period.has, matching(session, self._scope)))
        labelled = sum(change in self._labels for change in everything)
        rules = [
            f"Ranked by the {first} column. Label coverage: {labelled:,} of the period's "
            f"{len(everything):,} changes have a known {'SIG' if kind == 'sig' else self._kind}.",
            *counting_rules(period, kind),
        ]
        return Ranking(kind, period, rows, rules, session.notes, session.is_sample)
