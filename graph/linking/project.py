"""Links one project's notes, step by step."""

from dataclasses import dataclass

from relgraph.graph.linking.backports import link_backports
from relgraph.graph.linking.branching import infer_branching
from relgraph.graph.linking.changes import Change, Entry, make_changes
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.git.joining import Joined, Joiner, report_disagreements
from relgraph.graph.linking.git.links import GitLinks
from relgraph.graph.linking.git.reconcile import keyed_reverts, reconcile, unlisted_targets
from relgraph.graph.linking.relands import corrected_relands, find_relands
from relgraph.graph.linking.revert_links import (
    ChangeRevert,
    Families,
    mark_entries,
    report_missing_targets,
)
from relgraph.graph.linking.reverts import (
    Revert,
    corrected_reverts,
    detach_own_reverts,
    find_reverts,
)
from relgraph.graph.linking.similarity import WordIndex
from relgraph.graph.linking.units import Unit, detach_reused_numbers, make_units
from relgraph.graph.model.records import Note, Project


@dataclass
class Linked:
    project: Project
    entries: dict[Note, Entry]
    changes: list[Change]
    units: list[Unit]
    families: Families
    reverts: list[ChangeRevert]
    relands: list[ChangeRevert]
    git: Joined | None = None


def link_project(project: Project, corrections: Corrections) -> Linked:
    rules = corrections.of(project.name)
    infer_branching(project, corrections.histories.get(project.name))
    detach_own_reverts(project)
    detach_reused_numbers(project)
    git = GitLinks(project.git, project.notes) if project.git else None
    listed = make_units(project.notes, rules.named_prs() | (git.prs_apart() if git else set()))
    index = WordIndex(listed)
    # Reverts go first, as one can read just like a cherry-pick of what it reverts.
    reverting = corrected_reverts(find_reverts(project, listed), listed, rules)
    opposed = [(one.by, one.target) for one in reverting if isinstance(one.by, Unit)]
    units = link_backports(listed, project.releases, index, rules, opposed, git)
    changes, entries = make_changes(project, units)
    families = Families(changes)
    reverts = families.links(reverting, rules.reverts)
    relanding = corrected_relands(find_relands(reverting, listed, index), listed, rules)
    reverted = {link.target for link in reverts}
    relands = [
        link
        for link in families.links(relanding, rules.relands)
        if link.target in reverted or link.method == "correction"
    ]
    linked = Linked(project, entries, changes, units, families, reverts, relands)
    if git:
        _join(linked, git, reverting, rules)
    mark_entries(entries, reverting, linked.reverts, families)
    settled = {link.by for link in (*linked.reverts, *linked.relands)}
    by_git = {link.by for link in linked.git.reverts} if linked.git else set()
    unsettled = [one for one in changes if one not in settled and one.root.key not in by_git]
    report_missing_targets(project, unsettled, entries, rules.reverts)
    for link in linked.relands:
        if isinstance(link.by, Change):
            # A final has no need to list the same note twice.
            link.by.missing_from -= {note.release for note in link.target.notes}
    return linked


def _join(linked: Linked, git: GitLinks, reverting: list[Revert], rules: Corrections) -> None:
    joiner = Joiner(git, linked.families)
    reverts = keyed_reverts(joiner, git.revert_finder.reverts, rules.reverts)
    relands = keyed_reverts(joiner, git.revert_finder.relands, rules.relands)
    linked.reverts = reconcile(joiner, linked.reverts, reverts)
    linked.relands = reconcile(joiner, linked.relands, relands)
    for link in unlisted_targets(joiner, reverting):
        reverts.setdefault(link[:2], link)
    joiner.place_commits()
    linked.git = joiner.joined
    linked.git.reverts, linked.git.relands = list(reverts.values()), list(relands.values())
    report_disagreements(linked.project, linked.changes, linked.git)
