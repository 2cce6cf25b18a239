"""The question itself: the decision on top, then the plan, or the rows and tables behind it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Unpack

from relgraph.graph.lexicon.audience import MANAGED
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Version
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import Detail, counted
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.target import Targets
from relgraph.queries.questions.upgrade.advice import advice, target_of
from relgraph.queries.questions.upgrade.breaks import (
    BreakRow,
    breaks_between,
    breaks_table,
    that_fit,
)
from relgraph.queries.questions.upgrade.headline import note_limits, risks
from relgraph.queries.questions.upgrade.plan.audiences import audience_of_break, audiences_of
from relgraph.queries.questions.upgrade.plan.hops import Contents, Hop, hops_of, plan_table
from relgraph.queries.questions.upgrade.plan.row import PlanRow
from relgraph.queries.questions.upgrade.rows import UNCONFIRMED, Comparison, UpgradeRow
from relgraph.queries.questions.upgrade.tables import cves_that_fit, mark_unfiltered, side_tables
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.filters import Filters, Unlisted, by_label, note_unlisted, select
from relgraph.queries.store.matching import LISTED
from relgraph.queries.store.regressions import load_regressions
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import one_version, require_version, timeline_for


@question(
    UpgradeRow,
    "prs release back_in affects text",
    group_by="group",
    tables=("plan", "hops", "breaks", "cves", "dependencies", "known-issues", "regressions"),
    explain=(LISTED,),
    has_brief=True,
)
def upgrade(
    session: Session,
    from_version: Annotated[str, "The version that runs now."],
    to_version: Annotated[str, "The version to move to."],
    *,
    managed: Annotated[
        bool, "Leave out what a provider runs: the control plane's flags, etcd and kubeadm."
    ] = False,
    unlisted: Unlisted = False,
    **filters: Unpack[Filters],
) -> Answer[UpgradeRow]:
    """Plan an upgrade: the patch to land on in each hop, what to do, and what stops working.

    Its rows are all that the upgrade gains and loses. Exits with 2, after what it does know, if the
    graph lacks notes that the answer needs.

    >>> rows = graph.upgrade("v1.28.15", "v1.29.7", sig="network")
    >>> [(row.prs[0], row.back_in) for row in rows if row.certain]
    [(127417, 'v1.29.10')]
    """
    return Upgrade(session, (from_version, to_version), filters, unlisted, managed).answer()


class Upgrade:
    def __init__(
        self,
        session: Session,
        versions: Sequence[str],
        filters: Filters,
        unlisted: bool = False,
        managed: bool = False,
    ) -> None:
        self._session, self._filters, self._unlisted, self._managed = (
            session,
            filters,
            unlisted,
            managed,
        )
        typed = list(map(require_version, versions))
        self._timeline = timeline = timeline_for(session, typed, filters.get("project"))
        if managed and timeline.project != KUBERNETES:
            raise RelgraphError("--managed is for Kubernetes only.")
        self._start, self._end = (one_version(session, version, timeline) for version in typed)
        self._to_a_line = typed[1].is_line_of(timeline)
        self._selection = select(session, filters, timeline.project)
        self._targets = Targets(Evidence(session, timeline.project))
        self._fixes = load_regressions(session, timeline.project, self._selection)
        self._rows, self._left_out = self._changes()

    def answer(self, has_plan: bool = True) -> Answer[UpgradeRow]:
        session, timeline, start, end = self._session, self._timeline, self._start, self._end
        untagged = [version for version in (start, end) if version not in timeline.tags]
        if timeline.tags and untagged:
            session.note(f"This rests on the notes alone: git has no tag for {untagged[0]}.")
        # With no notes at all, the merged PRs are the whole of what can be asked for.
        is_git_alone = self._unlisted and not (
            timeline.releases or untagged or timeline.tags.is_shallow
        )
        complete = is_git_alone or note_limits(session, timeline, start, end)
        tables = self._tables()
        lines, advised = [self._counts(), *risks(session, self._rows, tables, end)], None
        note_support(session, timeline.project, end)
        note_support(session, timeline.project, start, Detail)
        if is_git_alone:
            session.note("The graph has no notes, so it cannot tell which of these need action.")
        elif complete and start < end:
            target = target_of(self._targets, start, end, self._to_a_line)
            shown = {row.change for row in self._rows} if self._selection.restricts else None
            lines += advice(self._targets, target, start, end, shown)
            advised = target.release
        if self._managed:
            left_out = counted(self._left_out, "change")
            lines.append(
                f"Left out, as a provider runs them: {left_out} to the control plane's settings, "
                "etcd and kubeadm."
            )
        # A downgrade, or PRs that no note tells of, can only be listed.
        is_planned = has_plan and start < end and not self._unlisted and session.format > 1
        tables["plan"] = (
            self._plan(tables["breaks"].rows, advised) if is_planned else self._no_plan()
        )
        headline, status = "\n".join(filter(None, lines)), ANSWERED if complete else CANNOT_TELL
        brief = [tables["plan"]] if is_planned else None
        return Answer(self._rows, headline, status, tables, is_complete=complete, brief=brief)

    def _changes(self) -> tuple[list[UpgradeRow], int]:
        """And how many are a provider's business."""
        session = self._session
        comparison = Comparison(self._targets.evidence, self._start, self._end)
        rows = comparison.rows(self._selection, self._targets.known.cves)
        for remark in comparison.remarks:
            session.note(remark)
        if not self._unlisted:
            note_unlisted(session, sum(row.unlisted for row in rows))
            rows = [row for row in rows if not row.unlisted]
        kept = self._the_users(rows)
        if unconfirmed := sum(row.topic == UNCONFIRMED for row in kept):
            session.note(
                f"{counted(unconfirmed, 'change')} of {self._start} could not be confirmed in "
                f"{self._end}, which may have no need of them, or list them in other words. They "
                "come last in the full list."
            )
        return kept, len(rows) - len(kept)

    def _the_users(self, rows: list[UpgradeRow]) -> list[UpgradeRow]:
        who = audiences_of(self._session, rows) if self._managed else {}
        return [row for row in rows if who.get(row.change) not in MANAGED]

    def _counts(self) -> str:
        gained = [row for row in self._rows if row.effect == "gained"]
        actions = sum(row.action_required for row in gained)
        lost = sum(row.certain for row in self._rows)
        marked = (
            f" {actions} of the gained {'is' if actions == 1 else 'are'} marked as needing action."
        )
        return (
            f"From {self._start} to {self._end}{self._selection.aside}, "
            f"{counted(len(gained), 'change is', 'changes are')} gained and "
            f"{f'{lost:,}' if lost else 'none'} lost.{marked * bool(actions)}"
        )

    def _tables(self) -> dict[str, Table]:
        session, known, project = self._session, self._targets.known, self._timeline.project
        start, end = self._start, self._end
        own = [cve for cve in known.cves if not cve.is_only_of_a_dependency]
        cves = cves_that_fit(session, own, self._filters, project)
        tables = side_tables(
            known.evidence, start, end, self._rows, cves, self._fixes, known.issues(end.line)
        )
        is_looked_for = project == KUBERNETES and start.line < end.line
        breaks = breaks_table(session, self._breaks(start, end), is_looked_for)
        tables = {"hops": tables["hops"], "breaks": breaks} | tables
        if by_label(self._filters):
            mark_unfiltered(session, tables, self._filters)
        return tables

    def _breaks(self, start: Version, end: Version) -> list[BreakRow]:
        found = breaks_between(self._session, self._timeline.project, start, end)
        own = [one for one in found if not (self._managed and audience_of_break(one) in MANAGED)]
        return that_fit(own, self._filters, self._rows)

    def _plan(self, breaks: Sequence[BreakRow], advised: Version | None) -> Table:
        hops = hops_of(self._targets, self._start, self._end, advised)
        contents = {hops[0]: Contents(self._rows, list(breaks))}
        if hops[1:]:
            # A backport comes with the first hop that has it. A replacement must be in its hop.
            ends = [self._start, *(hop.until or Version(*hop.line) for hop in hops)]
            contents = {
                hop: Contents(self._rows_of(hop), self._breaks(*own))
                for hop, own in zip(hops, pairwise(ends), strict=True)
            }
        fitting = {fix.change for fix in self._fixes}
        return plan_table(self._targets, self._start, contents, fitting.__contains__)

    def _rows_of(self, hop: Hop) -> list[UpgradeRow]:
        if not hop.until:
            return []
        comparison = Comparison(self._targets.evidence, hop.since, hop.until)
        rows = comparison.rows(self._selection, self._targets.known.cves)
        return self._the_users([row for row in rows if not row.unlisted])

    def _no_plan(self) -> Table:
        reason = (
            self._session.lacks(2, "what a plan needs")
            or "There is a plan only for an upgrade to a later version, without --unlisted."
        )
        return Table(PlanRow, [], in_brief_only=True, unknown=reason)
