"""A gate, flag, API, metric or KEP: what happened to it in each line, and the changes along it."""

from collections import defaultdict
from typing import NamedTuple

from relgraph.graph.model.lifecycles import NOTES
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.answers.lifecycle import in_a_sentence, source_of, steps_of, words_of
from relgraph.queries.profiles.lists import ChangeList, ListFilter, change_list
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.gates import keps_of_gate, stages_of_gate
from relgraph.queries.store.matching import KINDS_WITH_CHANGES, changes_about
from relgraph.queries.store.names import Entity, describe
from relgraph.queries.store.nodes import facts_of
from relgraph.queries.store.session import Session


class Event(NamedTuple):
    name: str
    program: str | None
    # What a reference adds, or else the change whose note says it.
    remark: str
    by: Change | None
    source: str


class LineEvents(NamedTuple):
    line: str
    events: list[Event]
    # Those that came on the main branch in this line.
    changes: list[Change]


class LifecycleProfile(NamedTuple):
    outline: list[str]
    related: list[Entity]
    # Oldest first.
    lines: list[LineEvents]
    changes: ChangeList


def lifecycle_profile(session: Session, thing: Entity, list_filter: ListFilter) -> LifecycleProfile:
    steps, facts = steps_of(session, thing), facts_of(session, thing.iri)
    nodes = changes_about(session, thing) if thing.kind in KINDS_WITH_CHANGES else []
    named = (one for step in steps for one in (step.by, *step.named_by) if one)
    changes = load_changes(session, [*nodes, *(one.iri for one in named)])
    events: dict[Line, list[Event]] = defaultdict(list)
    for step in steps:
        remark = "" if step.by else words_of(step._replace(program=None))
        events[step.line].append(Event(step.event, step.program, remark, step.by, source_of(step)))
    stages = stages_of_gate(session, thing.iri)
    along: dict[Line, list[Change]] = defaultdict(list)
    for change in changes:
        if home := change.new_in:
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
    related += keps_of_gate(session, thing.iri)
    if all(step.source == NOTES for step in steps):
        session.note("Only notes speak of it here, and they leave steps out.")
    return LifecycleProfile(
        in_a_sentence(session, thing),
        list(describe(session, related).values()),
        [
            LineEvents(line_name(line), events[line], along[line])
            for line in sorted({*events, *along})
        ],
        change_list(session, changes[::-1], list_filter),
    )
