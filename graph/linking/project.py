"""Links one project's notes, step by step."""

from dataclasses import dataclass

from relgraph.graph.linking.backports import link_backports
from relgraph.graph.linking.changes import Change, Entry, make_changes
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.history import settle_history
from relgraph.graph.linking.relands import corrected_relands, find_relands
from relgraph.graph.linking.reverts import corrected_reverts, detach_own_reverts, find_reverts
from relgraph.graph.linking.similarity import WordIndex
from relgraph.graph.linking.turns import Families, Turn, mark_entries, report_aimless
from relgraph.graph.linking.units import Unit, detach_reused_numbers, make_units
from relgraph.graph.model import Note, Project


@dataclass
class Linked:
    project: Project
    entries: dict[Note, Entry]
    changes: list[Change]
    units: list[Unit]
    families: Families
    reverts: list[Turn]
    relands: list[Turn]


def link_project(project: Project, corrections: Corrections) -> Linked:
    rules = corrections.of(project.name)
    settle_history(project, corrections.histories.get(project.name))
    detach_own_reverts(project)
    detach_reused_numbers(project)
    listed = make_units(project.notes, rules.named_prs())
    index = WordIndex(listed)
    # Reverts go first, as one can read just like a pick of what it takes back.
    reverting = corrected_reverts(find_reverts(project, listed), listed, rules)
    opposed = [(one.by, one.target) for one in reverting if isinstance(one.by, Unit)]
    units = link_backports(listed, project.releases, index, rules, opposed)
    changes, entries = make_changes(project, units)
    families = Families(changes)
    reverts = families.turns(reverting, rules.reverts)
    relanding = corrected_relands(find_relands(reverting, listed, index), listed, rules)
    reverted = {turn.target for turn in reverts}
    relands = [
        turn
        for turn in families.turns(relanding, rules.relands)
        if turn.target in reverted or turn.method == "correction"
    ]
    mark_entries(entries, reverting, reverts, families)
    report_aimless(project, changes, entries, [*reverts, *relands], rules.reverts)
    for turn in relands:
        if isinstance(turn.by, Change):
            # A final has no need to list the same note twice.
            turn.by.missing_from -= {note.release for note in turn.target.notes}
    return Linked(project, entries, changes, units, families, reverts, relands)
