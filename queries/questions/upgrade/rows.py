"""The changes that differ between two versions, each under its topic."""

from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote

from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, KNOWN_ISSUE, REMOVAL, SECURITY
from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.support.text import Detail, says_nothing
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.evidence.losses import is_certainly_missing, is_wholly_reverted
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.changes import SURE, Change, ChangeRow
from relgraph.queries.store.dependencies import bumps_of
from relgraph.queries.store.filters import Selection
from relgraph.queries.store.matching import changes_that_may_differ

LOST, ACTION, REMOVALS, DEFAULTS = "Lost", "Action required", "Removals", "Changed defaults"
DEPRECATED, CVE_FIXES, SECURITY_FIXES = "Deprecations", "CVE fixes", "Security fixes"
BY_KIND = {
    KNOWN_ISSUE: "Known issues",
    "api-change": "API changes",
    "feature": "Features",
    "bug": "Bug fixes",
}
_OTHER, _UNCERTAIN = "Other changes", "Possibly reverted"
_DISPUTED, _UNLISTED = "Not confirmed by git", "Merged with no note"
UNCONFIRMED, _LOST_EMPTY = "Not confirmed in the target", "Not in the target, with an empty note"
_URGENT = (LOST, ACTION, REMOVALS, DEFAULTS, DEPRECATED, CVE_FIXES, SECURITY_FIXES)
_TOPICS = (
    *_URGENT,
    *BY_KIND.values(),
    _OTHER,
    _UNLISTED,
    _UNCERTAIN,
    _DISPUTED,
    UNCONFIRMED,
    _LOST_EMPTY,
)


@dataclass(frozen=True, kw_only=True)
class UpgradeRow(ChangeRow):
    effect: str
    # The release that brings it, or that had it.
    release: str
    # The minor version whose step brings it.
    hop: str
    topic: str
    group: str
    # A certain loss, required action, removal, changed default, deprecation or CVE fix.
    urgent: bool
    # For a loss, the lowest release from the target on that has it again.
    back_in: str | None
    cves: list[str]
    evidence: str
    # True for a loss that the target's line reverts or lists only in a later patch, or git shows.
    certain: bool
    # What it removes, or gives a new default.
    affects: list[str]
    # True for a PR with no note.
    unlisted: bool
    # For a loss, the revert that the target has.
    reverted_by: int | None


class Comparison:
    def __init__(self, evidence: Evidence, start: Version, end: Version) -> None:
        self.session, self.evidence, self.start, self.end = evidence.session, evidence, start, end
        # On what `rows` did not count.
        self.remarks: list[Detail] = []

    def rows(self, selection: Selection, cves: list[Cve]) -> list[UpgradeRow]:
        timeline, start, end = self.evidence.timeline, self.start, self.end
        differing = timeline.contained_in(start) ^ timeline.contained_in(end)
        # A patch that is carried forward still leaves its backports behind.
        older = timeline.lines.get(min(start, end).line, ())
        differing.update(v for v in older if timeline.releases[v].carried_forward)
        tags = timeline.tags.contained_in(start) ^ timeline.tags.contained_in(end)
        if start not in timeline.tags or end not in timeline.tags:
            tags = set()
        changes = changes_that_may_differ(self.session, timeline, differing, tags, selection)
        before, after = (self.evidence.decide(changes, version) for version in (start, end))
        named: dict[Iri, list[str]] = defaultdict(list)
        for cve in cves:
            for change in cve.changes:
                named[change.iri].append(cve.id)
        rows, superseded, reverted = [], [], []
        for change in changes:
            had, has = before[change], after[change]
            if change.unlisted and not tags:
                continue
            if (
                had.in_effect
                and not has.entry
                and bumps_of(self.session, timeline).supersedes(end, change)
            ):
                superseded.append(change.label)
            elif not had.entry and is_wholly_reverted(has):
                reverted += [change.label] * (not change.unlisted)
            elif had.in_effect != has.in_effect or (has.entry and not had.entry):
                rows.append(self._row(change, had, has, named[change.iri]))
        for labels, reason in (
            (superseded, f"Not counted as lost, as {end} has these versions or higher"),
            (reverted, "Not counted as gained, as they came and were reverted on the way"),
        ):
            if labels:
                self.remarks.append(Detail(f"{reason}: {', '.join(labels)}."))
        return sorted(rows, key=_order)

    def _row(self, change: Change, before: Verdict, after: Verdict, cves: list[str]) -> UpgradeRow:
        found = after if after.entry else before
        entry = found.reland.entry if found.reland else found.entry
        assert entry and entry.release
        evidence = found.doubt or found.story
        if entry.confidence < SURE:
            evidence += f"; inferred: {entry.evidence}"
        is_lost, back, certain = before.in_effect, None, False
        if is_lost:
            back = self.evidence.first_release_with(change, self.end)
            certain = is_certainly_missing(change, after, self.end, back, self.start > self.end)
            topic = LOST if certain else _LOST_EMPTY if says_nothing(change.text) else UNCONFIRMED
            if after.denial and not after.entry:
                evidence += f"; the tag of {self.end} leads to neither it nor a cherry-pick of it"
            elif not after.entry:
                evidence += f"; the notes up to {self.end} do not list it"
        else:
            topic = _topic(change, after)
        # What the start had reverted comes back with the target's line.
        is_regained = not is_lost and before.revert and not after.reland
        hop = line_name(self.end.line if is_regained else entry.release.line)
        return UpgradeRow(
            **change.columns(),
            unlisted=change.unlisted,
            effect="lost" if is_lost else "gained",
            release=str(entry.release),
            hop=hop,
            topic=topic,
            group=topic if is_lost else f"{topic} in {hop}",
            urgent=topic in _URGENT,
            back_in=back and str(back),
            cves=cves,
            evidence=evidence,
            certain=certain,
            reverted_by=after.reverts[0].entry.pr if is_lost and after.reverts else None,
            affects=list(dict.fromkeys(map(_name, (*change.removes, *change.new_defaults)))),
        )


def _name(node: Iri) -> str:
    """The name may have slashes of its own."""
    parts = 3 if node.startswith("urn:relgraph:interface:") else 2
    return unquote(node.split("/", parts)[parts])


def _topic(change: Change, verdict: Verdict) -> str:
    kinds = change.kinds
    for applies, topic in (
        (change.action_required, ACTION),
        (REMOVAL in kinds, REMOVALS),
        (DEFAULT_CHANGE in kinds, DEFAULTS),
        ("deprecation" in kinds, DEPRECATED),
        (change.addresses, CVE_FIXES),
        (SECURITY in kinds, SECURITY_FIXES),
        (verdict.is_disputed, _DISPUTED),
        (verdict.doubt, _UNCERTAIN),
        (change.unlisted, _UNLISTED),
    ):
        if applies:
            return topic
    return next((topic for kind, topic in BY_KIND.items() if kind in kinds), _OTHER)


def hop_order(hop: str) -> list[int]:
    return [int(part) for part in hop.split(".")]


def _order(row: UpgradeRow) -> tuple[object, ...]:
    """What needs a decision, by topic; the rest, by minor version; then the unconfirmed."""
    place = _TOPICS.index(row.topic)
    if row.effect == "lost":
        return 0 if row.certain else 3, place, [], row.prs
    hop = hop_order(row.hop)
    return (1, place, hop, row.prs) if row.urgent else (2, hop, place, row.prs)
