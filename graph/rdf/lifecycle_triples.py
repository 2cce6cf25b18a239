"""Writes the lifecycles of APIs, flags, gates, fields, metrics, KEPs and lines as RDF."""

from datetime import date

from relgraph.graph.annotate.records import Step
from relgraph.graph.model.lifecycles import (
    API,
    FIELD,
    FLAG,
    GATE,
    INTERFACES,
    KEP,
    METRIC,
    Kep,
    Milestone,
    Phase,
    Thing,
)
from relgraph.graph.model.versions import Line, line_name, line_number
from relgraph.graph.rdf.entry_triples import EntryWriter
from relgraph.graph.rdf.vocabulary import Iri, iri, thing_iri
from relgraph.graph.support.text import digest

_CLASSES = {API: "Api", GATE: "FeatureGate", METRIC: "Metric"}


def write_lifecycles(entries: EntryWriter) -> None:
    writer, lifecycles = entries.writer, entries.annotated.lifecycles
    written = {step.milestone: _write_step(entries, step) for step in lifecycles.steps}
    for thing, phases in lifecycles.phases.items():
        for phase in phases:
            _write_phase(entries, thing, phase, written)
    for thing, summary in lifecycles.summaries.items():
        writer.add(
            _thing(entries, thing),
            introducedIn=_name(summary.introduced),
            deprecatedIn=_name(summary.deprecated),
            lockedIn=_name(summary.locked),
            removedIn=_name(summary.removed),
            replacement=summary.replacement,
        )
    for one in lifecycles.references:
        parts = filter(None, (one.source, one.kind, one.component, line_name(one.line)))
        writer.add(
            iri("reference", entries.project, *parts),
            "Reference",
            project=entries.home,
            statedBy=one.source,
            covers=one.kind,
            program=one.component,
            inLine=line_name(one.line),
            exact=one.is_exact,
            sourceFile=one.file,
        )
    for kep in lifecycles.keps:
        _write_kep(entries, kep)
    # Where two files differ, the later date is the kinder one to a cluster that is told of it.
    for end in reversed(lifecycles.ends):
        writer.once(
            iri("line", entries.project, line_name(end.line)),
            "ReleaseLine",
            project=entries.home,
            inLine=line_name(end.line),
            endOfLife=date.fromisoformat(end.date),
            sourceFile=end.file,
            sourceLine=end.place,
        )


def _name(line: Line | None) -> str | None:
    return line_name(line) if line else None


def _thing(entries: EntryWriter, thing: Thing) -> Iri:
    writer, project = entries.writer, entries.project
    if thing.kind == KEP:
        return writer.named("Kep", thing.name)
    if thing.kind in _CLASSES:
        return writer.named(_CLASSES[thing.kind], thing.name, project)
    if thing.kind in INTERFACES:
        node = thing_iri(project, thing)
        return writer.once(
            node, "Interface", name=thing.name, category=thing.kind, project=entries.home
        )
    api = thing.name.rpartition(" ")[0] if thing.kind == FIELD else ""
    return writer.once(
        thing_iri(project, thing),
        "Field" if thing.kind == FIELD else "ComponentFlag",
        name=thing.name,
        label=f"{thing.component} {thing.name}" if thing.component else None,
        project=entries.home,
        program=thing.component,
        ofFlag=writer.named("Flag", thing.name, project) if thing.kind == FLAG else None,
        ofApi=writer.named("Api", api, project) if api else None,
    )


def _write_step(entries: EntryWriter, step: Step) -> Iri:
    one, thing = step.milestone, _thing(entries, step.milestone.thing)
    by = step.by and entries.change_iri(step.by)
    node = entries.writer.once(
        iri("milestone", entries.project, line_name(one.line), digest(*one[:4], by)),
        "Milestone",
        event=one.event,
        inLine=line_name(one.line),
        lineNumber=line_number(one.line),
        statedBy=one.source,
        program=one.thing.component,
        default=one.value,
        replacement=one.replacement,
        remark=one.remark,
        by=by,
        namedBy=list(map(entries.change_iri, step.named_by)),
        sourceFile=one.file,
        sourceLine=one.place,
    )
    entries.writer.add(thing, milestone=node)
    return node


def _write_phase(
    entries: EntryWriter, thing: Thing, phase: Phase, milestones: dict[Milestone, Iri]
) -> None:
    node = entries.writer.add(
        iri("phase", entries.project, line_name(phase.line), digest(*thing, phase.setting)),
        "Phase",
        inLine=line_name(phase.line),
        state=phase.state,
        certain=phase.is_certain,
        setting=phase.setting,
        program=thing.component,
        evidence=phase.reason or None,
        restsOn=[milestones[one] for one in phase.grounds],
        since=_name(phase.since),
        replacement=phase.replacement,
    )
    entries.writer.add(_thing(entries, thing), phase=node)


def _write_kep(entries: EntryWriter, kep: Kep) -> None:
    writer, known = entries.writer, entries.annotated.lifecycles.summaries
    node = writer.named("Kep", f"KEP-{kep.number}")
    if writer.is_first(node, "details"):
        gates = (Thing(GATE, name) for name in kep.gates)
        writer.add(
            node,
            title=kep.title,
            owningSig=kep.sig and entries.sig(kep.sig),
            targetStage=kep.stage,
            progress=kep.progress,
            gatedBy=[_thing(entries, gate) for gate in gates if gate in known],
            sourceFile=kep.file,
        )
