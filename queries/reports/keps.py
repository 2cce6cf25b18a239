"""A SIG's KEPs by the stage that each reached, as Kubernetes' annual reports list them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from relgraph.graph.model.lifecycles import ALPHA, NOTES, STAGES
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.reports.features import NEW, Features, says_stage, sort_of
from relgraph.queries.reports.figures import KepStep
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.subject import Subject
from relgraph.queries.store.changes import load_changes
from relgraph.queries.store.gates import StageStep, stage_steps, stages_of_changes
from relgraph.queries.store.labels import changes_by_name
from relgraph.queries.store.tags import version_of

# The line in which each stage was first reached.
Stages = dict[str, Line]


def kep_steps(subject: Subject, period: Period, features: Features) -> list[KepStep]:
    """Those of the lines that opened in the period. Without the KEPs' files, notes stand in."""
    if subject.kind != "sig" or period.releases is None:
        return []
    versions = (version_of(node) for node in period.releases)
    lines = {version.line for version in versions if version.on_main and not version.prerelease}
    owned = any(facts.sig in subject.nodes for facts in features.keps.values())
    found = _of_files(subject, period, features, lines) if owned else _of_notes(subject, period)
    names = {*map(line_name, lines)}
    # Of the stages that a file puts in one line, the last is the one that counts.
    last = {
        (one.name, one.line, one.is_sure): one
        for one in sorted(found, key=lambda one: STAGES.index(one.stage))
        if one.line in names
    }
    return sorted(last.values(), key=lambda one: (STAGES.index(one.stage), one.number, one.line))


def _of_files(
    subject: Subject, period: Period, features: Features, lines: set[Line]
) -> Iterator[KepStep]:
    owned = {kep: facts for kep, facts in features.keps.items() if facts.sig in subject.nodes}
    sharing = Counter(gate for facts in features.keps.values() for gate in facts.gates)
    steps = stage_steps(
        subject.session, [*owned, *(g for one in owned.values() for g in one.gates)]
    )
    for kep, facts in owned.items():
        stated = {step.event: step for step in steps.get(kep, ())}
        # A gate that many KEPs share can confirm a stage, but has a history of its own.
        histories = [steps.get(gate, ()) for gate in facts.gates if sharing[gate] == 1]
        own = [*map(first_stages, histories)]
        # Notes leave steps out, so only a gate's page or list shows that a stage never came.
        is_whole = any(one.source != NOTES for history in histories for one in history)
        # A KEP with several gates has reached a stage when the first of them has.
        reached = dict(sorted((pair for stages in own for pair in stages.items()), reverse=True))
        moves = {(one.event, one.line) for gate in facts.gates for one in steps.get(gate, ())}
        for stage in STAGES:
            step, line = stated.get(stage), reached.get(stage)
            # A gate is often added some versions before its feature is there to try.
            is_early = stage == ALPHA and step and line and line < step.line
            if step and (stage, step.line) in moves:
                line, is_sure = step.line, True
            elif step and (is_early or not (is_whole or line)):
                noted = (one for one in features.changes_of(kep) if one.main_line == step.line)
                is_sure = not step.remark or any(says_stage(one.text, stage) for one in noted)
                line = step.line
                if stage == ALPHA and not is_sure and (came := _first_code(features, kep, line)):
                    line, is_sure = came, True
            else:
                is_sure = True
            telling = [
                one
                for one in features.changes_of(kep)
                if one.main_line == line and says_stage(one.text, stage)
            ]
            if telling and all(map(subject.is_reverted, telling)):
                continue
            if line and line in lines and not _came_later(subject, period, facts.gates, line):
                yield KepStep(local_name(kep), facts.title, stage, line_name(line), is_sure)


def _first_code(features: Features, kep: Iri, planned: Line) -> Line | None:
    """A note that links the KEP and adds a feature shows its alpha, even if it does not say so."""
    lines = (one.main_line for one in features.changes_of(kep) if sort_of(one) == NEW)
    return min((line for line in lines if line and line >= planned), default=None)


def _came_later(subject: Subject, period: Period, gates: list[Iri], line: Line) -> bool:
    """A gate can be backported to a line long after that opened."""
    naming = changes_by_name(subject.session, "featureGate")
    nodes = [Iri(change) for gate in gates for change in naming.get(gate, ())]
    if any(map(period.has, nodes)):
        return False
    releases = [v for one in load_changes(subject.session, nodes) for v in one.first_releases]
    first = min((one for one in releases if one.line <= line), default=None)
    return bool(first and first.line == line and not first.on_main)


def first_stages(steps: Sequence[StageStep]) -> Stages:
    """A gate's own page or list goes before the notes."""
    listed = [step for step in steps if step.source != NOTES]
    return {step.event: step.line for step in reversed(listed or steps)}


def _of_notes(subject: Subject, period: Period) -> Iterator[KepStep]:
    changes = {one.iri: one for one in subject.within(period) if one.keps}
    for node, stages in stages_of_changes(subject.session, changes).items():
        for kep in changes[node].keps:
            if line := changes[node].main_line:
                yield from (
                    KepStep(local_name(kep), None, stage, line_name(line), True)
                    for stage in stages
                    if stage in STAGES
                )
