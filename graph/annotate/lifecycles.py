"""Joins what the references and the notes say of each thing's lifecycle."""

import re
from collections import defaultdict
from collections.abc import Iterator

from relgraph.graph.annotate.lifecycle_summary import summarise
from relgraph.graph.annotate.note_milestones import NoteReader
from relgraph.graph.annotate.phases.weighing import weigh
from relgraph.graph.annotate.records import AboutChange, Lifecycles, Named, Step
from relgraph.graph.annotate.reference_diffs import differences, one_for_each_line
from relgraph.graph.lexicon.api_versions import KnownApis
from relgraph.graph.lexicon.in_tree import VOLUMES
from relgraph.graph.lexicon.kinds import KNOWN_ISSUE
from relgraph.graph.linking.changes import Change
from relgraph.graph.model.lifecycles import (
    API,
    DROPPED,
    GATE,
    GATE_LIST,
    GATE_PAGE,
    INTERFACES,
    KEP,
    LISTED,
    MIGRATED,
    NOTES,
    REMOVED,
    STAGES,
    VOLUME,
    Edition,
    Editions,
    EndOfLife,
    Kep,
    LifecycleRecord,
    Milestone,
    Reference,
    Thing,
)
from relgraph.graph.model.records import Note
from relgraph.graph.model.versions import Line, Version

_OTHER_HINTS = re.compile(r"klog|v\d(?:alpha|beta)|enam|eplaced|->|→|\.io/|lugin|rovider")
_TELLS_OF_AN_END = re.compile(r"(?i)remov|no longer|dropp|delet|deprecat|renam|replac")


class Documented:
    """What the sources other than notes say."""

    def __init__(self, records: list[LifecycleRecord]) -> None:
        self.references = one_for_each_line([one for one in records if isinstance(one, Reference)])
        stated = _of_newest_list([one for one in records if isinstance(one, Milestone)])
        stated += list(_migrations(stated))
        self.milestones = sorted([*stated, *differences(self.references)], key=_order)
        self.references += _reach_of_gate_pages(stated)
        self.keps = sorted((one for one in records if isinstance(one, Kep)), key=lambda k: k.file)
        self.ends = sorted(one for one in records if isinstance(one, EndOfLife))

    def names(self, kind: str) -> set[str]:
        return {one.thing.name for one in self.milestones if one.thing.kind == kind}


def _order(milestone: Milestone) -> tuple[object, ...]:
    return milestone.line, milestone.file, milestone.place, str(milestone)


def _of_newest_list(milestones: list[Milestone]) -> list[Milestone]:
    """Every list of gates repeats a gate's past, and may correct it."""
    listed = [one for one in milestones if one.source == GATE_LIST]
    reach: dict[str, tuple[Line, int]] = {}
    for one in listed:
        line, count = reach.get(one.file, (one.line, 0))
        reach[one.file] = max(line, one.line), count + 1
    newest = {one.thing: one.file for one in sorted(listed, key=lambda m: (reach[m.file], m.file))}
    return [one for one in milestones if one.source != GATE_LIST or one.file == newest[one.thing]]


def _migrations(milestones: list[Milestone]) -> Iterator[Milestone]:
    """A volume plugin hands over to its CSI driver in the line that switches its gate on."""
    for name, volume in VOLUMES.items():
        stages = (
            one for one in milestones if one.thing.name == volume.gate and one.event in STAGES
        )
        if on := min((one for one in stages if one.value == "true"), key=_order, default=None):
            remark = f"{volume.gate} is on by default"
            yield on._replace(thing=Thing(VOLUME, name), event=MIGRATED, value=None, remark=remark)


def _reach_of_gate_pages(milestones: list[Milestone]) -> list[Reference]:
    """The pages speak for every line up to the last in which one of them has something happen."""
    staged = [one for one in milestones if one.source == GATE_PAGE and one.thing.kind == GATE]
    last = max(staged, key=_order, default=None)
    return [Reference(GATE_PAGE, GATE, None, last.line, last.file, {})] if last else []


def lifecycles_of(
    documented: Documented,
    apis: KnownApis,
    changes: dict[Change, AboutChange],
    named: dict[str, Named],
    reverted: set[Change],
) -> Lifecycles:
    reader = NoteReader((one.thing for one in documented.milestones), apis)
    steps: list[Step] = []
    naming: dict[tuple[Thing, Line], list[Change]] = defaultdict(list)
    for change, about in changes.items():
        note = _first_entry(change) if _may_tell(about, named) else None
        if not (note and note.release) or KNOWN_ISSUE in about.kinds:
            continue
        line, own = note.release.line, named[about.summary]
        for thing in (*reader.things(about, own), *(Thing(KEP, f"KEP-{n}") for n in about.keps)):
            naming[thing, line].append(change)
        # "The PodSecurityPolicy admission plugin is removed" names the kind, and no version.
        for api in (api for subject in about.removes for api in apis.of_kind(subject.name)):
            naming[Thing(API, api), line].append(change)
        for fact in sorted(reader.facts(about, own, change.labels.action_required), key=str):
            milestone = Milestone(*fact[:2], line, NOTES, note.file, note.line, *fact[2:])
            steps.append(Step(milestone, change, []))
    steps += _with_changes(documented.milestones, naming)
    doubted = {
        one.milestone for one in steps if one.by and (one.by.missing_from or one.by in reverted)
    }
    editions = Editions((Edition(*one[:4]), one.is_exact) for one in documented.references)
    phases = weigh((step.milestone for step in steps), editions, doubted)
    by_thing: dict[Thing, list[Milestone]] = defaultdict(list)
    for one in sorted({step.milestone for step in steps} - doubted, key=_order):
        by_thing[one.thing].append(one)
    summaries = {
        thing: summarise(own, phases.get(thing, []))
        for thing, own in by_thing.items()
        # Several programs can share one node, as kubeadm's gates do with the binaries'.
        if not (thing.component and thing.kind in (GATE, *INTERFACES))
    }
    return Lifecycles(
        steps, phases, summaries, documented.references, documented.keps, documented.ends
    )


def _may_tell(about: AboutChange, named: dict[str, Named]) -> bool:
    """Most notes do not, and are spared the slower patterns."""
    own = named[about.summary]
    things = (
        about.removes,
        about.new_defaults,
        about.keps,
        own.flags,
        own.gates,
        own.metrics,
        own.apis,
    )
    return any(things) or bool(_OTHER_HINTS.search(about.summary))


def _first_entry(change: Change) -> Note | None:
    """On the main branch where it has one, and there in a final release."""

    def order(note: Note) -> tuple[object, ...]:
        release = note.release or Version(0, 0)
        return not release.on_main, release.line, release.prerelease, release, note.file, note.line

    return min((note for note in change.own_notes if note.release), key=order, default=None)


def _with_changes(
    milestones: list[Milestone], naming: dict[tuple[Thing, Line], list[Change]]
) -> Iterator[Step]:
    for one in milestones:
        changes = [] if one.event == LISTED else naming.get((one.thing, one.line), [])
        if one.event in (REMOVED, DROPPED):
            changes = [
                change for change in changes if _TELLS_OF_AN_END.search(change.summary(False))
            ]
        yield Step(one, None, changes)
