"""A gate, flag, API, metric or KEP: what happened to it in each line, and the changes along it."""

from collections import defaultdict
from typing import NamedTuple

from relgraph.graph.lifecycles import NOTES
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.versions import Line, line_name
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.profiles.cve import facts_of
from relgraph.queries.profiles.lists import ChangeList, Wish, change_list
from relgraph.queries.questions.history import STAGES
from relgraph.queries.questions.lives import in_a_sentence, source_of, steps_of, words_of
from relgraph.queries.records.changes import Change, load_changes
from relgraph.queries.records.matching import KINDS_WITH_CHANGES, changes_about
from relgraph.queries.records.names import Entity, describe

_KEPS = Query[tuple[Iri]](__file__, "keps_of_gate")


class Event(NamedTuple):
    name: str
    program: str | None
    # What a reference adds, or else the change whose note says it.
    remark: str
    by: Change | None
    source: str


class Moment(NamedTuple):
    line: str
    events: list[Event]
    # Those that came on the main branch in this line.
    changes: list[Change]


class LifeProfile(NamedTuple):
    outline: list[str]
    related: list[Entity]
    # Oldest first.
    moments: list[Moment]
    changes: ChangeList


def life_profile(session: Session, thing: Entity, wish: Wish) -> LifeProfile:
    steps, facts = steps_of(session, thing), facts_of(session, thing.iri)
    nodes = changes_about(session, thing) if thing.kind in KINDS_WITH_CHANGES else []
    named = (one for step in steps for one in (step.by, *step.named_by) if one)
    changes = load_changes(session, [*nodes, *(one.iri for one in named)])
    events: dict[Line, list[Event]] = defaultdict(list)
    for step in steps:
        remark = "" if step.by else words_of(step._replace(program=None))
        events[step.line].append(Event(step.event, step.program, remark, step.by, source_of(step)))
    stages = defaultdict(list)
    for node, stage in sorted(session.run(STAGES, gate=[thing.iri])):
        stages[node].append(stage)
    along: dict[Line, list[Change]] = defaultdict(list)
    for change in changes:
        if home := change.home:
            along[home.line].append(change)
            told = {(one.name, one.by) for one in events[home.line]}
            said = stages[change.iri]
            # Another program may have a flag of the same name, so flags go by their steps alone.
            if thing.kind != "Flag":
                said += ["removed"] * (thing.iri in change.removes)
                said += ["new default"] * (thing.iri in change.new_defaults)
            events[home.line] += [
                Event(name, None, "", change, NOTES)
                for name in dict.fromkeys(said)
                if (name, change) not in told
            ]
    ties = ("owningSig", "gatedBy", "ofFlag", "ofApi")
    related = [Iri(node) for tie in ties for node in facts.get(tie, ())]
    related += [node for (node,) in session.run(_KEPS, gate=[thing.iri])]
    if all(step.source == NOTES for step in steps):
        session.note("Only notes speak of it here, and they leave steps out.")
    return LifeProfile(
        in_a_sentence(session, thing),
        list(describe(session, related).values()),
        [Moment(line_name(line), events[line], along[line]) for line in sorted({*events, *along})],
        change_list(session, changes[::-1], wish),
    )
