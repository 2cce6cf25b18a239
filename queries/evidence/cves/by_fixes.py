"""What the changes that fix a CVE say of it, in the notes and in git."""

from relgraph.graph.lexicon.cves import withdraws_a_fix
from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.evidence.containment import Containment, Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, UNKNOWN, CveStatus
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.changes import Change
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.timeline import Timeline


def by_notes(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """The last word counts: a later note may have reverted the fix."""
    verdicts = evidence.decide(cve.changes, version)
    contained = [(found.entry, change) for change, found in verdicts.items() if found.entry]
    contained.sort(key=lambda pair: pair[0].order)
    fix, undone = None, None
    for entry, change in contained:
        if cve.id in change.addresses and verdicts[change].revert:
            undone = f"its fix is {verdicts[change].story}"
        elif cve.id in change.addresses and not verdicts[change].doubt:
            fix, undone = fix or entry, None
        elif fix and cve.id not in change.addresses and _is_revert(change):
            undone = f"fixed in {fix}, but a revert is {entry.event}"
    if undone:
        return CveStatus(UNKNOWN, undone)
    return CveStatus(FIXED, f"addressed by the note {fix.event}") if fix else None


def _is_revert(change: Change) -> bool:
    """Also where no link to its target was found. The patterns are slow to compile."""
    from relgraph.graph.lexicon.reverts import is_revert

    return "revert" in change.kinds or is_revert(change.text) or withdraws_a_fix(change.text)


def by_git(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """A tag with all the fixes is fixed. One with none is affected, if its line got one later."""
    verdicts = evidence.decide(cve.fixes, version)
    if disputed := [one.doubt for one in verdicts.values() if one.is_disputed]:
        return CveStatus(UNKNOWN, f"of its fix, {disputed[0]}")
    merged = [one.entry for one in verdicts.values() if one.entry and one.entry.commit]
    if verdicts and all(one.answer is Containment.YES for one in verdicts.values()) and merged:
        undone = by_notes(evidence, cve, version)
        if not undone or undone.status == FIXED:
            return CveStatus(FIXED, f"its fix is {merged[0].event}")
    later = [v for one in verdicts for v in one.first_releases if v.line == version.line]
    is_patched = later and not min(later).on_main
    if is_patched and all(one.answer is Containment.NO for one in verdicts.values()):
        return CveStatus(AFFECTED, f"its tag lacks the fix, which its line got in {min(later)}")
    return None


def by_age(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """A fix that was released before a line was cut is in that line."""
    stated = sorted({*cve.section.fixed, *cve.section.announced}) if cve.section else []
    early = [
        *(
            fix
            for fix in stated
            if stated[-1].line < version.line
            and evidence.timeline.came_before_cut(fix, version.line)
        ),
        *filter(None, (evidence.inherited_from(change, version) for change in cve.fixes)),
    ]
    early = [fix for fix in early if not evidence.timeline.may_predate(version, fix)]
    if not early:
        return None
    where = f" ({cve.section.citation})" if cve.section else ""
    cut = f"before {line_name(version.line)} was cut{where}"
    return CveStatus(FIXED, f"inferred: the fix was released in {max(early)}, {cut}", True)


def by_later_fix(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """A release that fixes a CVE shows that those just before it had the flaw."""
    timeline = evidence.timeline
    verdicts = evidence.decide(cve.fixes, version).values()
    if any(one.entry or one.uncovered for one in verdicts):
        return None
    later = sorted(one for fix in cve.fixes for one in fix.first_releases if one > version)
    if not later or not _is_next_for(timeline, version, later[0]):
        return None
    return CveStatus(AFFECTED, f"inferred: its fix is first listed in {later[0]}", True)


def _is_next_for(timeline: Timeline, version: Version, fixing: Version) -> bool:
    """A line that has a branch of its own, and got no fix there, may have needed none."""
    if fixing.line == version.line:
        return not fixing.on_main or version.prerelease
    between = [line for line in timeline.known_lines if version.line < line < fixing.line]
    last = timeline.known_lines.get(version.line, [version])[-1]
    return fixing.on_main and not between and timeline.contains(fixing, last)


def mitigation_only(evidence: Evidence, cve: Cve, version: Version) -> str | None:
    """In words, if the last that the version got is partial or must be switched on."""
    if not cve.mitigations:
        return None
    entries = [
        entry
        for change, verdict in evidence.decide(cve.fixes, version).items()
        if (verdict.in_effect or evidence.inherited_from(change, version))
        and (entry := _entry_for(evidence.timeline, change, version))
    ]
    limited = [one for one in entries if one.iri in cve.mitigations]
    last = max(limited, key=lambda one: one.order, default=None)
    if not (last and last.release):
        return None
    whole = [one.release for one in entries if one.release and one not in limited]
    whole += [fix for one in cve.advisories for fix in one.fixed if version.contains(fix, False)]
    if any(one.final > last.release.final for one in whole):
        return None
    limit, quote = cve.mitigations[last.iri]
    return f"it has only a mitigation that is {limit}, {last.event}: “{quote}”"


def _entry_for(timeline: Timeline, change: Change, version: Version) -> Entry | None:
    """The newest that the version contains. Failing that, a cherry-pick is like the other ones."""
    return max(
        (one for one in change.entries if one.release),
        key=lambda one: (
            timeline.contains(version, one.release or version),
            one.role == "backport",
            one.order,
        ),
        default=None,
    )
