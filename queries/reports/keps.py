"""A SIG's KEPs by the stage that each reached, as Kubernetes' annual reports list them."""

from relgraph.graph.model.lifecycles import STAGES
from relgraph.graph.model.versions import line_name
from relgraph.graph.rdf.vocabulary import local_name
from relgraph.queries.reports.figures import KepStep
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.subject import Subject
from relgraph.queries.store.gates import kep_titles, stages_of_changes
from relgraph.queries.store.milestones import load_steps
from relgraph.queries.store.tags import version_of


def kep_steps(subject: Subject, period: Period) -> list[KepStep]:
    """Those of the lines that opened in the period. Without the KEPs' files, notes stand in."""
    if subject.kind != "sig" or period.releases is None:
        return []
    versions = (version_of(node) for node in period.releases)
    lines = {version.line for version in versions if version.on_main and not version.prerelease}
    titles = kep_titles(subject.session, subject.entity.iri)
    found = [
        KepStep(local_name(kep), titles[kep], step.event, line_name(step.line), not step.remark)
        for kep, steps in load_steps(subject.session, titles).items()
        for step in steps
        if step.line in lines and step.event in STAGES
    ]
    if not all(one.is_sure for one in found):
        subject.session.note(
            "A KEP's file does not tell a stage that was reached from one that is planned. Those "
            "that it may not have reached are marked."
        )
    if not titles:
        changes = {one.iri: one for one in subject.within(period) if one.keps}
        found = [
            KepStep(local_name(kep), None, stage, line_name(line), True)
            for node, stages in stages_of_changes(subject.session, changes).items()
            for stage in stages
            for kep in changes[node].keps
            if (line := changes[node].main_line) in lines and line and stage in STAGES
        ]
        if changes:
            subject.session.note(
                "The graph has no KEP files for this SIG, so KEPs have no titles, and only the "
                "stages that notes give to their gates."
            )
    return sorted(set(found), key=lambda one: (STAGES.index(one.stage), one.number, one.line))
