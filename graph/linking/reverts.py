"""Links each revert to what it reverts."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.kinds import KNOWN_ISSUE
from relgraph.graph.lexicon.known_issue_fixes import named_fix_in
from relgraph.graph.lexicon.reverts import RESTORE, REVERT, StatedRevert, revert_in
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.rare_words import IGNORED, IN_A_NAMED_RELEASE, Target
from relgraph.graph.linking.revert_targets import TargetFinder
from relgraph.graph.linking.units import Unit, Wording, units_by_number
from relgraph.graph.model.records import Note, PrLink, Project
from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import prose, words

_MOST_SEARCHES = 12


class Unlisted(NamedTuple):
    """A revert with no note of its own, which a known issue or a correction tells of."""

    pr: int | None
    release: Version
    text: str
    file: str
    line: int

    @property
    def prs(self) -> tuple[int, ...]:
        return (self.pr,) if self.pr else ()


class Revert(NamedTuple):
    by: Unit | Unlisted
    target: Unit
    method: str
    confidence: float
    evidence: str
    topic: str | None = None
    partial: bool = False


# Who reverts something, in what words, and the release among whose notes to look for it.
_Claim = tuple[Unit | Unlisted, str, StatedRevert, Version | None]


def detach_own_reverts(project: Project) -> None:
    """A generator can list the revert of a PR under that PR's number. It is a change of its own."""
    entries: dict[int, list[Note]] = defaultdict(list)
    for note in project.notes:
        if len(note.prs) == 1:
            entries[note.prs[0]].append(note)
    for number, notes in entries.items():
        reverts = (
            {note: found for note in notes if (found := _stated_revert(note))}
            if len(notes) > 1
            else {}
        )
        wordings = {words(note.text) for note in notes if note not in reverts} if reverts else set()
        for note, found in reverts.items() if wordings else ():
            if (
                number in (n for _, n in found.prs)
                or words(found.quote or found.subject) in wordings
            ):
                note.prs = ()
                note.links.append(PrLink(number))


def _stated_revert(note: Note) -> StatedRevert | None:
    found = revert_in(note.text)
    return found if found and found.manner == REVERT else None


def find_reverts(project: Project, units: list[Unit]) -> list[Revert]:
    """A PR that is named but not listed gets a unit with no notes."""
    finder = TargetFinder(units, project.releases)
    by_number = units_by_number(units)
    found: dict[tuple[Unit | Unlisted, Unit], Revert] = {}
    surest: dict[Wording, Target] = {}
    for by, text, stated, release in (*_in_notes(units), *_in_known_issues(project, by_number)):
        own = by.prs
        targets = [
            Target(by_number.get(n) or Unit(str(n), (n,)), "number", 1.0, f"it names #{n}")
            for home, n in stated.prs
            if home in (None, project.repository) and n not in own
        ]
        if release and not targets:
            targets = finder.find(stated, text, release, min(own, default=0))
            # Each line's copy of a revert names other versions, and only some tell their target.
            wording = tuple(
                word for word in words(text) if word not in IGNORED and "." not in word
            )[:5]
            for target in targets:
                if target.method == "words" and target.confidence >= IN_A_NAMED_RELEASE:
                    surest.setdefault(wording, target)
            if wording in surest and all(one.confidence < IN_A_NAMED_RELEASE for one in targets):
                targets = [surest[wording]]
        for target in targets:
            if isinstance(by, Unlisted):
                target = target._replace(
                    evidence=f"the Known Issues of {release} say so; {target.evidence}"
                )
            if target.unit is not by:
                found.setdefault((by, target.unit), Revert(by, *target, stated.partial))
    return list(found.values())


def _in_notes(units: list[Unit]) -> Iterator[_Claim]:
    for unit in units:
        # Each line contains other notes, so each is searched, up to its first entry there.
        first: dict[object, tuple[Note, StatedRevert]] = {}
        for note in unit.own_notes:
            stated = revert_in(note.text) or (
                StatedRevert(REVERT, prose(note.text)) if "revert" in note.kinds else None
            )
            if stated and KNOWN_ISSUE not in note.kinds:
                key = note.release and note.release.line, stated
                if key not in first or (note.release or ()) < (first[key][0].release or ()):
                    first[key] = note, stated
        for note, stated in list(first.values())[:_MOST_SEARCHES]:
            yield unit, note.text, stated, note.release


def _in_known_issues(project: Project, by_number: dict[int, Unit]) -> Iterator[_Claim]:
    for issue in project.known_issues:
        stated = revert_in(issue.text)
        if not stated or stated.manner == RESTORE or not issue.release:
            continue
        prs, version = named_fix_in(issue.text, project.name, issue.release)
        # "The feature has been reverted" leans on what was said before.
        subject = f"{issue.title or clauses(prose(issue.text))[0]} {stated.subject}"
        stated = stated._replace(subject=subject)
        if prs and prs[0] in by_number:
            yield by_number[prs[0]], issue.text, stated, issue.release
        elif prs or version:
            version = version or issue.release.final._replace(patch=issue.release.patch + 1)
            by = Unlisted(prs[0] if prs else None, version, issue.text, issue.file, issue.line)
            yield by, issue.text, stated, issue.release


def corrected_reverts(
    found: list[Revert], units: list[Unit], corrections: Corrections
) -> list[Revert]:
    """A stated revert replaces all that was inferred for its PR."""
    by_number = units_by_number(units)
    stated = []
    for rule in corrections.reverts:
        pr, *targets = rule.prs
        by: Unit | Unlisted | None = by_number.get(pr)
        if not by and rule.release:
            by = Unlisted(
                pr, rule.release, f"Reverted {rule.evidence}", PurePath(corrections.file).name, 1
            )
        if by and not rule.denied:
            stated += [
                Revert(by, by_number[n], "correction", 1.0, f"stated {rule.evidence}")
                for n in targets
            ]
    restated = {rule.prs[0] for rule in corrections.reverts if not rule.denied}
    return [*stated, *(one for one in found if restated.isdisjoint(one.by.prs))]
