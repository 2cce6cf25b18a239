"""The regressions that a version runs."""

from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import counted
from relgraph.queries.answers.advice import go_to, patch_for, still_open
from relgraph.queries.answers.answer import CANNOT_TELL, Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED
from relgraph.queries.evidence.regressions import RegressionStatus, regressions_of
from relgraph.queries.evidence.target import Targets
from relgraph.queries.store.changes import ChangeRow
from relgraph.queries.store.filters import Filters, select
from relgraph.queries.store.regressions import REGRESSIONS, load_regressions
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import find_release


@dataclass(frozen=True, kw_only=True)
class RegressionRow(ChangeRow):
    status: str
    introduced_in: str
    # The nearest release that fixes it: a later one if it is affected, else the one that did.
    fixed_in: str | None
    # Such as "in default 1.29 configurations".
    condition: str | None
    # The PRs that the note blames.
    caused_by: list[int]
    evidence: str


SHOWN = "prs introduced_in fixed_in condition text"


@question(RegressionRow, SHOWN, group_by="status", preview=40, explain=(REGRESSIONS,))
def regressions(
    session: Session,
    version: Annotated[str, "The version to look at."],
    **filters: Unpack[Filters],
) -> Answer[RegressionRow]:
    """List the regressions that the notes say came at or before a version, affected first.

    >>> [(row.prs[0], row.fixed_in) for row in graph.regressions("v1.31.2")]
    [(128182, 'v1.31.3')]
    """
    session.require_format(2, "regressions")
    timeline, wanted = find_release(session, version, filters.get("project"))
    selection = select(session, filters, timeline.project)
    evidence = Evidence(session, timeline.project)
    fixes = load_regressions(session, timeline.project, selection)
    found = regressions_of(evidence, fixes, wanted)
    rows = regression_rows(evidence, found, wanted)
    affecting = [one.fix for one in found if one.is_affected and not one.is_disputed]
    headline = (
        f"{wanted}{selection.aside} is affected by {len(affecting)} of the "
        f"{counted(len(rows), 'regression')} known to have come by then."
    )
    target = patch_for(Targets(evidence), wanted)
    fixed = [row.fixed_in for row in rows if row.status == AFFECTED]
    advice = [go_to(timeline, wanted, target)]
    advice += [still_open(target.release, fixed, "regression")] if target else []
    headline = "\n".join(filter(None, [headline, *advice]))
    if unclear := [one.fix.change.label for one in found if one.is_affected is None]:
        session.note(
            "Left out, as only older lines list the fix and this one may not have needed it: "
            f"{', '.join(unclear)}."
        )
    if unplaced := sum(not fix.origins for fix in fixes):
        session.note(
            f"Left out: {counted(unplaced, 'fix', 'fixes')} of a regression whose notes do not say "
            "when it came."
        )
    session.note(
        "A regression is known only once its fix has a note, so newer versions look better than "
        "they are."
    )
    if reason := timeline.why_incomplete(wanted):
        session.note(f"Cannot tell the whole answer: {reason}.")
        return Answer(rows, headline, CANNOT_TELL, is_complete=False)
    return Answer(rows, headline)


def regression_rows(
    evidence: Evidence, found: list[RegressionStatus], version: Version
) -> list[RegressionRow]:
    """Affected first, with the nearest fix on top; then the fixed, newest first."""
    affected = [
        one._replace(fixed_in=evidence.first_release_with(one.fix.change, version))
        for one in found
        if one.is_affected
    ]
    affected.sort(key=lambda one: (one.is_disputed, not one.fixed_in, one.fixed_in or ()))
    fixed = sorted(
        (one for one in found if one.is_affected is False),
        key=lambda one: one.fixed_in or (),
        reverse=True,
    )
    return [
        RegressionRow(
            **one.fix.change.columns(),
            status=one.status,
            introduced_in=str(one.origin.version),
            fixed_in=one.fixed_in and str(one.fixed_in),
            condition=one.condition,
            caused_by=[cause.prs[0] for cause in one.fix.blamed if cause.prs],
            evidence=one.evidence,
        )
        for one in (*affected, *fixed)
    ]
