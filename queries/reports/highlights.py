"""The few things that a report leads with, each with the reason that it was chosen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.kinds import REMOVAL
from relgraph.graph.model.lifecycles import ALPHA, BETA, NOTES, STABLE, STAGES
from relgraph.graph.model.versions import line_name, parse_line
from relgraph.graph.rdf.vocabulary import Iri, iri, local_name
from relgraph.graph.support.text import joined, opening, prose, unlink
from relgraph.queries.reports.features import NEW, Features, says_stage, sort_of
from relgraph.queries.reports.figures import Item, KepStep
from relgraph.queries.reports.keps import first_stages
from relgraph.queries.store.changes import Change
from relgraph.queries.store.gates import stage_steps, stages_of_changes
from relgraph.queries.store.session import Session

_FEWEST, _MOST, _LONGEST = 5, 10, 220
_CVE, _REGRESSION, _ACTION, _PROMOTION, _BACKPORT, _FEATURE, _FIX = range(7)
# In order of weight, with how many of each go before any of the next.
_QUOTAS: dict[str | int, int] = {
    STABLE: 3,
    _CVE: 2,
    BETA: 2,
    _REGRESSION: 2,
    _ACTION: 1,
    ALPHA: 1,
    _PROMOTION: 0,
}
_FILLERS = (_BACKPORT, _FEATURE, _FIX)
_PROMOTES = re.compile(
    r"(?i)^.{0,100}\b(?:is now|(?:promot|graduat)\w+ .{0,80}?to) (?:beta|GA|stable)\b(?! in \D*\d)"
)
_LABEL = re.compile(r"(?i)^\W*\baction[ -]required\b\W*(?=\w)|\*\*|`|^'|'$")


def in_words(change: Change, width: int = _LONGEST) -> str:
    return opening(_LABEL.sub("", " ".join(unlink(change.text).split())), width)


def kep_number(kep: Iri | None) -> int | None:
    return int(local_name(kep).removeprefix("KEP-")) if kep else None


def highlights_of(
    session: Session, changes: Sequence[Change], steps: Sequence[KepStep], features: Features
) -> list[Item]:
    """`changes` are the subject's own work, newest first, each with a note that says something."""
    found: dict[str | int, list[Item]] = defaultdict(list)
    told = {step.number for step in steps}
    others = [
        one
        for one in changes
        if kep_number(features.kep_of(one)) not in told and not features.is_of_another_sig(one)
    ]
    candidates: list[tuple[str | int, Item]] = [
        *_of_keps(changes, steps, features),
        *_of_gates(session, others, features),
        *((sort, Item("", "", [change])) for change in changes for sort in _sorts_of(change)),
    ]
    for sort, item in candidates:
        found[sort].append(item)
    for items in found.values():
        items.sort(
            key=lambda one: (
                not one.kep,
                all(map(_is_about_a_gate, one.changes)) and not one.lead,
                -len(one.changes),
                -sum(len(c.backported_to) for c in one.changes),
            )
        )
    chosen: dict[str | int, list[Item]] = defaultdict(list)
    taken: set[object] = set()

    def take(sort: str | int, quota: int, total: int) -> None:
        for item in found[sort]:
            if len(chosen[sort]) >= quota or sum(map(len, chosen.values())) >= total:
                return
            if taken.isdisjoint(keys := {*item.changes, item.kep} - {None}):
                chosen[sort].append(item)
                taken.update(keys)

    for sort, quota in _QUOTAS.items():
        take(sort, quota, _MOST)
    for sort in _QUOTAS:
        take(sort, _MOST, _MOST)
    for sort in _FILLERS:
        take(sort, _FEWEST, _FEWEST)
    return [
        # Only those that are chosen are put in words.
        item._replace(
            lead=item.lead or _reason(sort, item.changes[0]),
            text=item.text or in_words(item.changes[0]),
        )
        for sort, items in chosen.items()
        for item in items
    ]


def _is_about_a_gate(change: Change) -> bool:
    """Few users have set a gate that goes, or will set one that comes."""
    return bool(re.search(r"(?i)\bfeature[ -]gate", change.text[:_LONGEST]))


def _of_keps(
    changes: Sequence[Change], steps: Sequence[KepStep], features: Features
) -> Iterator[tuple[str, Item]]:
    by_kep = defaultdict(list)
    for change in changes:
        by_kep[features.kep_of(change)].append(change)
    # The steps are in order of stage, so each KEP is told at its highest.
    for step in {one.name: one for one in steps if one.is_sure}.values():
        line = parse_line(step.line)
        own = sorted(
            (one for one in by_kep[iri("kep", step.name)] if (one.main_line or line) <= line),
            key=lambda one: (one.main_line != line, not says_stage(one.text, step.stage)),
        )
        if text := step.title or (own and in_words(own[0])):
            lead = f"Reached {step.stage} in {step.line}"
            yield step.stage, Item(lead, str(text), own, step.number)


def _of_gates(
    session: Session, changes: Sequence[Change], features: Features
) -> Iterator[tuple[str, Item]]:
    """A note often recalls an earlier stage, so the gate's own history must agree with it."""
    named = {one: gate for one in changes if one.main_line and (gate := features.gate_of(one))}
    stages = stages_of_changes(session, (change.iri for change in named))
    gates = {change: gate for change, gate in named.items() if change.iri in stages}
    steps = stage_steps(session, gates.values())
    for change, gate in gates.items():
        reached = first_stages(steps.get(gate, ()))
        if all(step.source == NOTES for step in steps.get(gate, ())):
            # With no page to check it by, only what the note opens with is believed.
            first = clauses(prose(change.text))[0]
            is_move = local_name(gate) in first and not re.search(r"(?i)deprecat|remov", first)
            reached = {one: at for one, at in reached.items() if is_move and says_stage(first, one)}
        for stage in STAGES:
            line = change.main_line
            if line and stage in stages[change.iri] and reached.get(stage) == line:
                lead = f"{local_name(gate)} reached {stage} in {line_name(line)}"
                kep = kep_number(features.kep_of(change))
                yield stage, Item(lead, "", [change], kep)


def _sorts_of(change: Change) -> Iterator[int]:
    is_new = sort_of(change) == NEW
    if change.action_required:
        yield _ACTION
    if change.fixes_regression and change.backported_to[1:]:
        yield _REGRESSION
    if change.bump:
        return
    if change.addresses:
        yield _CVE
    if is_new and not change.removes and _PROMOTES.match(change.text):
        yield _PROMOTION
    yield _BACKPORT if change.backported_to else _FEATURE if is_new else _FIX


def _reason(sort: str | int, change: Change) -> str:
    since = f" in {line_name(change.new_in.line)}" if change.new_in else ""
    verb = "Mitigated" if "mitigat" in change.text.lower() else "Fixed"
    lines = joined(line_name(one.line) for one in change.first_releases)
    reasons: dict[str | int, str] = {
        _CVE: f"{verb} {joined(change.addresses)}",
        _REGRESSION: f"A regression, fixed in {lines}",
        _ACTION: f"A removal that users had to act on{since}"
        if REMOVAL in change.kinds
        else f"Users had to act{since}",
        _PROMOTION: f"Promoted{since}",
        _BACKPORT: f"Backported to {joined(map(line_name, change.backported_to))}",
        _FEATURE: f"New{since}",
        _FIX: f"{'Fixed' if 'bug' in change.kinds else 'Changed'}{since}",
    }
    return reasons[sort]
