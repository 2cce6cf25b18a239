"""A result as a row: what it matched, whether it lasted, and whether a version has it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.evidence.regressions import known_issues_of
from relgraph.queries.evidence.vulnerabilities import FIXED, exposure, first_fixed
from relgraph.queries.questions.contains.rows import NO, UNLISTED, change_row
from relgraph.queries.records.advisories import load_cves
from relgraph.queries.records.changes import Change, ChangeRow
from relgraph.queries.records.known_issues import load_known_issues
from relgraph.queries.records.tags import version_of
from relgraph.queries.records.timeline import timeline_of
from relgraph.queries.records.turns import load_turns

_ISSUE = Query[tuple[Iri | None, str, str]](__file__, "known_issue")


@dataclass(frozen=True, kw_only=True)
class SearchRow(ChangeRow):
    score: float | None = None
    # True for a PR with no note.
    unlisted: bool
    # The words of the query that it has. `typed~other` stands for a synonym or a part.
    matched: list[str] = field(default_factory=list)
    all_words: bool | None = None
    # Its reverts and re-lands, in any line.
    reverted: str | None = None
    # With a version: what `contains` answers, why, and the nearest release that has it.
    held: str | None = None
    evidence: str | None = None
    nearest: str | None = None


def change_rows(
    session: Session, changes: Sequence[Change], version: Version | None
) -> dict[Iri, SearchRow]:
    turns = defaultdict(list)
    for turn in load_turns(session, [change for change in changes if change.has_turns]):
        turns[turn.target.iri].append(str(turn))
    rows = {
        change.iri: SearchRow(
            **change.columns(),
            unlisted=change.unlisted,
            reverted=", then ".join(turns[change.iri]) or None,
        )
        for change in changes
    }
    if version and changes:
        evidence = Evidence(session, timeline_of(session, changes[0].project))
        # The caveats of each single answer would bury those of the search.
        aside = Session(session.backend)
        for change, verdict in evidence.decide(changes, version).items():
            asked = next(iter(change.prs), None)
            said = change_row(aside, evidence, change, verdict, asked, version, 0)
            rows[change.iri] = replace(
                rows[change.iri], held=said.answer, evidence=said.evidence, nearest=said.nearest
            )
        if {row.held for row in rows.values()} & {UNLISTED, NO}:
            session.note(
                f"A fix that {version} does not list may be there with no note, or not be needed "
                "there. `contains` gives the whole answer for one."
            )
    return rows


@dataclass(frozen=True, kw_only=True)
class WarningRow:
    # A CVE, or the release whose notes tell of a known issue.
    name: str
    # With a version: whether it is affected or open, or fixed, and the nearest fix.
    status: str | None = None
    nearest: str | None = None
    matched: list[str]
    text: str
    source: str | None
    project: str
    iri: str


def warning_rows(
    session: Session, found: Mapping[tuple[Iri, str], list[str]], version: Version | None
) -> list[WarningRow]:
    """`found` has the matched words of each CVE or known issue in each project."""
    return [
        (_cve_row if node.startswith("urn:relgraph:cve:") else _issue_row)(
            session, node, project, matched, version
        )
        for (node, project), matched in found.items()
    ]


def _cve_row(
    session: Session, node: Iri, project: str, matched: list[str], version: Version | None
) -> WarningRow:
    (cve,) = load_cves(session, project, just=node)
    row = WarningRow(
        name=cve.id, matched=matched, text=cve.text, source=cve.source, project=project, iri=node
    )
    if not version:
        return row
    evidence = Evidence(session, timeline_of(session, project))
    status = exposure(evidence, cve, version).status
    nearest = None if status == FIXED else first_fixed(evidence, cve, version)
    return replace(row, status=status, nearest=nearest and str(nearest))


def _issue_row(
    session: Session, node: Iri, project: str, matched: list[str], version: Version | None
) -> WarningRow:
    release, text, source = session.run(_ISSUE, issue=[node])[0]
    row = WarningRow(
        name=f"Known issue of {local_name(release) if release else 'an unknown release'}",
        matched=matched,
        text=text,
        source=source,
        project=project,
        iri=node,
    )
    if not (version and release and version_of(release).line == version.line):
        return row
    timeline = timeline_of(session, project)
    same = [
        one for one in load_known_issues(session, timeline, version.line) if one.source == source
    ]
    for warned in known_issues_of(Evidence(session, timeline), same, version):
        nearest = warned.fixed_in if warned.is_open else None
        status = "open" if warned.is_open else FIXED
        row = replace(row, status=status, nearest=nearest and str(nearest))
    return row
