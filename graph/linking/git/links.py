"""All that a history says of its own PRs, and what of that bears on the notes' links."""

from relgraph.graph.linking.git.cherry_picks import CherryPicks, Origin
from relgraph.graph.linking.git.copies import Copies
from relgraph.graph.linking.git.reverts import GitReverts
from relgraph.graph.model.commits import History, Landing
from relgraph.graph.model.records import Note


class GitLinks:
    def __init__(self, history: History, notes: list[Note]) -> None:
        self.history, self._notes = history, notes
        self.copies = Copies(history)
        self.revert_finder = GitReverts(history, self.copies)
        # On a branch, what comes again is one more cherry-pick of the same origin.
        self.again = {link.by for link in self.revert_finder.relands if link.by.on_main}
        self._listed = {number for note in notes for number in note.prs}
        self.cherry_picks = CherryPicks(history, self.copies, self._listed, self.again)

    def prs_apart(self) -> set[int]:
        """Those that share a note, and did not travel together."""
        linked: set[Landing | int | None] = {*self.cherry_picks.elsewhere}
        linked.update(link.target for link in self.revert_finder.reverts)
        for number, origins in self.cherry_picks.origins.items():
            linked.update([number, *(origin.number for origin in origins)])
        apart: set[int] = set()
        for note in (note for note in self._notes if note.prs[1:]):
            landings = list(map(self.history.by_number.get, note.prs))
            reaches = {one.commit.reach for one in landings if one}
            if len(reaches) > 1 or not linked.isdisjoint([*landings, *note.prs]):
                apart.update(note.prs)
        return apart

    def origins_of_note(self, pick: int) -> list[Origin]:
        """A cherry-pick's note is not shared among origins with none, or it would count twice."""
        roots = self.cherry_picks.roots(pick)
        return [root for root in roots if root.number in self._listed] or roots[:1]

    def rules_out(self, pick: int, origin: int) -> bool:
        """Whether a PR was made on the main branch, or on one that had the other already."""
        own, other = map(self.history.by_number.get, (pick, origin))
        return bool(own and (own.on_main or (other and own.commit.follows(other.commit))))
