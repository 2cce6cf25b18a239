"""One entity through the releases."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Unpack

from relgraph.graph.model.lifecycles import NOTES
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, Version
from relgraph.graph.rdf.vocabulary import pr_iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.answers.lifecycle import in_a_sentence, source_of, steps_of, words_of
from relgraph.queries.answers.revert_story import in_words
from relgraph.queries.store.advisories import load_cves
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.filters import Filters, Selection, by_label, select
from relgraph.queries.store.gates import stages_of_gate
from relgraph.queries.store.matching import WITH_SUMMARIES, about, changes_about, matching
from relgraph.queries.store.milestones import Step
from relgraph.queries.store.modules import MODULE_HISTORY, module_history
from relgraph.queries.store.names import Entity, find, noun
from relgraph.queries.store.reverts import load_reverts
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import timeline_of

_KINDS = (
    "Component",
    "Sig",
    "FeatureGate",
    "Module",
    "Metric",
    "Flag",
    "Kep",
    "Vulnerability",
    "Author",
    "Api",
    "Interface",
    "PullRequest",
)


@dataclass(frozen=True, kw_only=True)
class HistoryRow:
    release: str | None
    date: str | None
    # A gate's new stage, what happened to a module, or the change's kinds.
    event: str
    old: str | None = None
    new: str | None = None
    # The first release in each line.
    releases: list[str]
    prs: list[int]
    text: str
    url: str | None
    project: str
    # Whether it was reverted or landed again, or did that to another change.
    story: str | None = None
    # What says so besides the notes, with its file and line.
    source: str | None = None


@question(
    HistoryRow,
    "release date event old new prs story source text",
    explain=(WITH_SUMMARIES, MODULE_HISTORY),
)
def history(
    session: Session,
    thing: Annotated[
        str, "A component, API, feature gate, flag, metric, KEP, Go module, CVE, author or PR."
    ],
    **filters: Unpack[Filters],
) -> Answer[HistoryRow]:
    """Follow a component, API, feature gate, flag, metric, KEP or Go module through the releases.

    >>> [(row.release, row.event) for row in graph.history("SidecarContainers")][:2]
    [('v1.28.0', 'alpha'), ('v1.29.0', 'beta')]
    """
    node = find(session, thing, _KINDS, filters.get("project"))
    selection = select(session, filters, node.project)
    if node.kind == "Module":
        if by_label(filters):
            raise RelgraphError("A module's history takes only --since, --until and --project.")
        rows = _module_rows(session, node, selection)
        return Answer(rows, f"{node.label} (module): {counted(len(rows), 'version change')}.")
    stages = stages_of_gate(session, node.iri)
    found = matching(session, about(node, selection), WITH_SUMMARIES)
    changes = load_changes(session, found or changes_about(session, node, selection))
    if node.kind != "Author" and not selection.restricts:
        changes = _with_their_reverts(session, changes)
    links = load_reverts(session, changes)
    rows = [
        _row(
            session,
            change.project,
            change.new_in,
            event=", ".join(stages[change.iri] or change.kinds),
            releases=list(map(str, change.first_releases)),
            prs=change.prs,
            text=change.text,
            url=change.url,
            story="; ".join(in_words(change, links)) or None,
        )
        for change in changes
    ]
    headline = f"{node.label} ({noun(node.kind)}): {counted(len(rows), 'change')}, oldest first."
    if node.kind == "Vulnerability" and not by_label(filters):
        fixes = _advised_fixes(session, node, selection)
        if fixes:
            named = headline if rows else f"{node.label} (CVE): no note names it."
            releases = ", ".join(dict.fromkeys(str(row.release) for row in fixes))
            headline = f"{named}\nIts advisories say fixed in {releases}."
            rows = sorted([*rows, *fixes], key=_line_of)
    if steps := [step for step in steps_of(session, node) if _fits(step, selection, filters)]:
        rows = _with_steps(session, rows, steps)
    return Answer(rows, "\n".join([headline, *in_a_sentence(session, node)]))


def _row(session: Session, project: str, release: Version | None, **columns: Any) -> HistoryRow:
    usual: dict[str, Any] = {"releases": [str(release)] if release else [], "prs": [], "url": None}
    date = timeline_of(session, project).date(release)
    return HistoryRow(
        release=release and str(release), date=date, project=project, **usual | columns
    )


def _advised_fixes(session: Session, thing: Entity, selection: Selection) -> list[HistoryRow]:
    return [
        _row(session, project, version, event="fixed", text=cve.text, source=claims.citation)
        for project in session.projects
        if selection.project in (None, project)
        for cve in load_cves(session, project, just=thing.iri)
        for claims in cve.advisories
        for version in sorted(claims.fixed or claims.announced)
        if selection.versions is None or version in selection.versions
    ]


def _fits(step: Step, selection: Selection, filters: Filters) -> bool:
    """A reference has no labels. Only a flag's binary can stand for a component."""
    lines = {version.line for version in selection.versions or ()}
    if step.source == NOTES or (selection.versions is not None and step.line not in lines):
        return False
    others: Filters = {**filters, "component": None}
    is_named = any(step.program in words.split(" or ") for words in selection.words)
    return not by_label(filters) or (is_named and not by_label(others))


def _with_steps(session: Session, rows: list[HistoryRow], steps: list[Step]) -> list[HistoryRow]:
    """A step joins the note that says the same, and else stands first in its line."""
    own = []
    for step in steps:
        same = (
            index
            for index, row in enumerate(rows)
            if (row.event, _line_of(row), row.source) == (step.event, step.line, None)
        )
        if (index := next(same, None)) is not None:
            rows[index] = replace(rows[index], source=source_of(step))
            continue
        told = {"event": step.event, "text": words_of(step), "source": source_of(step)}
        own.append(_row(session, KUBERNETES, Version(*step.line), **told))
    return sorted([*own, *rows], key=_line_of)


def _line_of(row: HistoryRow) -> Line:
    return version_of(row.release).line if row.release else (0, 0)


def _with_their_reverts(session: Session, changes: list[Change]) -> list[Change]:
    """A revert belongs to the story even where its own note does not name the thing."""
    own = {change.iri: change for change in changes}
    links = load_reverts(session, [change for change in changes if change.has_reverts])
    added = {link.by.iri: link.by for link in links if link.by and link.target.iri in own}
    return sorted((added | own).values(), key=lambda change: change.order)


def _module_rows(session: Session, module: Entity, selection: Selection) -> list[HistoryRow]:
    found = [
        step
        for step in module_history(session, module.iri)
        if selection.project in (None, step.project)
        and (selection.versions is None or step.release in selection.versions)
    ]
    # A final repeats the net effect of its pre-releases.
    listed = {(step.project, step.release) for step in found}
    return [
        _row(
            session,
            project,
            release,
            event=action,
            old=old,
            new=new,
            text=source,
            **({"prs": [pr], "url": pr_iri(project, pr)} if pr else {}),
        )
        for project, release, action, old, new, source, pr in found
        if not (release and release.prerelease and (project, release.final) in listed)
    ]
