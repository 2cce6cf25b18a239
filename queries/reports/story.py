"""What a report says in words. Each sentence is a template, and keeps the changes behind it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from relgraph.graph.model.lifecycles import STAGES
from relgraph.graph.rdf.vocabulary import local_name
from relgraph.graph.support.text import capitalised, counted, joined, says_nothing
from relgraph.queries.reports.features import FIXES, NEW, Features, sort_of
from relgraph.queries.reports.figures import KepStep, Report, Sentence
from relgraph.queries.reports.highlights import highlights_of, kep_number
from relgraph.queries.reports.keps import kep_steps
from relgraph.queries.reports.subject import Subject
from relgraph.queries.reports.themes import themes_of
from relgraph.queries.store.changes import Change

_MOST_AREAS = 3


def with_story(report: Report, subject: Subject) -> Report:
    features, period = Features(subject), report.period
    changes = subject.within(period)[::-1]
    silent = dict.fromkeys(one for one in changes if says_nothing(one.text))
    telling = [one for one in changes if one not in silent]
    own = list(filter(features.is_own, telling))
    steps = kep_steps(subject, period, features)
    chiefly = [one for one in own if features.is_own(one, may_be_shared=False)]
    highlights = highlights_of(subject.session, chiefly, steps, features)
    told = {change for item in highlights for change in item.changes}
    asides = (
        (
            [one for one in telling if not features.is_own(one)],
            "Labelled for this SIG too, and mainly the work of others: {}.",
        ),
        (subject.reverted(period)[::-1], "Reverted, and so not counted: {}."),
        (list(silent), "With a note that says nothing: {}."),
    )
    return replace(
        report,
        keps=steps,
        opening=list(_opening(report, subject, own, steps, features)),
        highlights=highlights,
        themes=themes_of(subject, [one for one in own if one not in told], features),
        asides=[
            Sentence(text.format(counted(len(own), "change")), own) for own, text in asides if own
        ],
    )


def _opening(
    report: Report,
    subject: Subject,
    own: Sequence[Change],
    steps: Sequence[KepStep],
    features: Features,
) -> Iterator[Sentence]:
    period, changes = report.period, subject.within(report.period)
    yield Sentence(_total(report, subject), changes)
    kinds = [[one for one in own if sort_of(one) == sort] for sort in (NEW, FIXES)]
    nouns = ("feature or API change", NEW), ("bug fix", FIXES)
    if parts := [counted(len(one), *noun) for one, noun in zip(kinds, nouns, strict=True) if one]:
        whose = (
            "Among them"
            if all(map(features.is_own, changes))
            else f"Among the {len(own):,} that are its own work"
        )
        verb = "is" if len(kinds[0] or kinds[1]) == 1 else "are"
        yield Sentence(f"{whose} {verb} {', and '.join(parts)}.", [*kinds[0], *kinds[1]])
    reached = Counter(step.stage for step in steps if step.is_sure)
    if parts := [f"{counted(reached[s], 'KEP')} reached {s}" for s in STAGES[::-1] if reached[s]]:
        numbers = {step.number for step in steps if step.is_sure}
        behind = [one for one in own if kep_number(features.kep_of(one)) in numbers]
        yield Sentence(f"{joined(parts)}.", behind)
    above = subject.nodes.union(*(subject.parents[node] for node in subject.nodes))
    areas = Counter(node for one in own for node in features.areas_of(one) if node not in above)
    if busiest := [(node, n) for node, n in areas.most_common(_MOST_AREAS) if n > 1]:
        names = joined(f"{local_name(node)} ({n})" for node, n in busiest)
        behind = [one for one in own if any(node in features.areas_of(one) for node, _ in busiest)]
        yield Sentence(f"The most changes went to {names}.", behind)
    if picked := [one for one in subject.picked_for_others if period.has(one.iri)]:
        count = counted(len(picked), "change")
        yield Sentence(f"They also backported {count} that others wrote.", picked)


def _total(report: Report, subject: Subject) -> str:
    period, (_, now, before) = report.period, report.sections[0].figures[0]
    when = period.name if period.name.startswith(("from", "to")) else f"in {period.name}"
    count = counted(len(now.changes), "change")
    if subject.is_people:
        said = f"the release notes credit {subject.label} with {count}"
    else:
        people = {login for one in subject.within(period) for login in subject.authors(one)}
        by = f" by {counted(len(people), 'author')}" * bool(people)
        said = f"the release notes list {count}{by} for {subject.label}"
    against = ""
    if before and period.previous:
        name = period.previous.name
        against = f", against {before.value:,} {'in ' * (not name.startswith('from'))}{name}"
    return capitalised(f"{when}, {said}{against}.")
