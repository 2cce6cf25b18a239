"""The row, headline and status that a change and a CVE share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, NOT_LISTED, Answer
from relgraph.queries.answers.revert_story import Step, story_table
from relgraph.queries.evidence.containment import Containment
from relgraph.queries.evidence.cves.claim import NOT_AFFECTED
from relgraph.queries.evidence.whole_line import depends_on_patch
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

YES, NO, UNSURE = Containment.YES.value, Containment.NO.value, Containment.UNKNOWN.value
UNLISTED = Containment.NOT_LISTED.value
A_FIX_FOR = "a fix for "
# From the best to the worst.
_STATUS = {
    NOT_AFFECTED: ANSWERED,
    YES: ANSWERED,
    UNSURE: CANNOT_TELL,
    UNLISTED: NOT_LISTED,
    NO: NOT_LISTED,
}


@dataclass(frozen=True, kw_only=True)
class ContainsRow:
    answer: str
    version: str
    # The release whose entry proves a "yes".
    release: str | None = None
    pr: int | None = None
    # The nearest release that has it, when this version does not.
    nearest: str | None = None
    evidence: str
    confidence: float | None = None
    source: str | None = None
    prs: list[int]
    text: str
    url: str | None = None
    project: str
    # The revert that the version contains, and what brought the change back.
    reverted_by: int | None = None
    relanded_as: int | None = None
    # With git, the commit that brings it.
    commit: str | None = None


def for_all_patches(rows: Mapping[Version, ContainsRow]) -> ContainsRow:
    """For a bare line, the newest patch's row if the others agree with it."""
    newest = rows[max(rows)]
    came_in = version_of(newest.release) if newest.release else None
    difference = depends_on_patch({one: row.answer for one, row in rows.items()}, came_in)
    if not difference:
        return newest
    return replace(
        newest,
        answer=UNSURE,
        version=line_name(max(rows).line),
        nearest=next((row.version for row in rows.values() if row.answer == YES), newest.nearest),
        evidence=f"{difference}; in {newest.version}: {newest.evidence}",
    )


def contains_answer(
    session: Session,
    rows: list[ContainsRow],
    subject: str,
    version: Version,
    steps: Sequence[Step] = (),
) -> Answer[ContainsRow]:
    # A cherry-pick of several changes is there only if all of them are.
    worst = max(rows, key=lambda row: list(_STATUS).index(row.answer))
    note_support(session, worst.project, version)
    tables = {"story": story_table(session, worst.project, steps)}
    return Answer(rows, _headline(worst, subject), _STATUS[worst.answer], tables)


def _headline(row: ContainsRow, subject: str) -> str:
    if row.answer == YES:
        return f"Yes: {row.version} has {subject}: {row.evidence}."
    if row.answer == NOT_AFFECTED:
        return f"Not affected: {row.version} does not need {subject}: {row.evidence}."
    if row.answer == UNSURE:
        back = (
            f" The nearest release that has it is {row.nearest}."
            if row.nearest and (row.release or not row.url) and row.nearest not in row.evidence
            else ""
        )
        return f"Cannot tell whether {row.version} has {subject}: {row.evidence}.{back}"
    nearest = (
        f"The nearest release that has it is {row.nearest}"
        if row.nearest
        else f"No later release {'has' if row.answer == NO else 'lists'} it"
    )
    if subject.startswith(A_FIX_FOR):
        fixed = f"It is fixed in {row.nearest}" if row.nearest else "No later release has a fix"
        return f"Affected: {row.version} lacks {subject}: {row.evidence}. {fixed}."
    if row.answer == NO:
        return f"No: {row.version} does not have {subject}: {row.evidence}. {nearest}."
    return f"Not listed: {row.version} does not list {subject}: {row.evidence}. {nearest}."
