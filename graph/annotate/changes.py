"""Works out what a change is about, from all its listings."""

import re

from relgraph.graph.annotate.records import AboutChange, Named
from relgraph.graph.lexicon.bumps import mere_bump
from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.cves import cves_addressed
from relgraph.graph.lexicon.defaults import changed_defaults_in
from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, KNOWN_ISSUE, REMOVAL
from relgraph.graph.lexicon.mentions import keps_in
from relgraph.graph.lexicon.modules import module_named
from relgraph.graph.lexicon.regressions import Regression
from relgraph.graph.lexicon.removals import removals_in
from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.project import Linked
from relgraph.graph.model import Note
from relgraph.graph.projects import KUBERNETES
from relgraph.graph.text import prose, words
from relgraph.graph.versions import ModuleRange, module_order


class ChangeReader:
    def __init__(
        self,
        linked: Linked,
        components: dict[Note, set[str]],
        named: dict[str, Named],
        gates: set[str],
    ) -> None:
        self.project, self.families = linked.project, linked.families
        self.components, self.named, self.gates = components, named, gates
        self.modules = {one.module for one in self.project.dependencies}
        self.new_versions = {
            (one.release, one.module): one.new for one in self.project.dependencies
        }

    def about(self, change: Change) -> AboutChange:
        # Kubernetes' hand-written releases say one thing in several ways, not several things.
        notes, summary = change.own_notes, change.summary(self.project.name != KUBERNETES)
        texts = list(dict.fromkeys(note.text for note in notes))
        is_warning = change.labels.kinds == {KNOWN_ISSUE}
        plain = "" if is_warning else prose(summary)
        removes = removals_in(plain, self.gates)
        new_defaults = changed_defaults_in(plain, self.gates)
        derived = [REMOVAL] * bool(removes) + [DEFAULT_CHANGE] * (new_defaults is not None)
        regressions = [
            found for text in texts if (found := self.named[text].regression) and not is_warning
        ]
        addresses = set() if is_warning else set().union(*map(cves_addressed, texts))
        return AboutChange(
            summary,
            change.labels.kinds.union(derived),
            components={name for note in notes for name in self.components[note]},
            keps=change.labels.keps.union(*map(keps_in, texts)),
            addresses=addresses,
            bump=mere_bump(prose(summary)),
            words=sorted({word for text in texts for word in words(text)}),
            removes=removes,
            new_defaults=new_defaults or [],
            fixes_regression=bool(regressions),
            blames=self._blamed(regressions) - {change},
            fixing_versions=set(filter(None, map(self._fixing_version, notes)))
            if addresses
            else set(),
        )

    def _blamed(self, regressions: list[Regression]) -> set[Change]:
        return {
            change
            for regression in regressions
            for home, number in regression.blamed
            if home in ("", self.project.repository)
            for change in self.families.of_number(number)
        }

    def _fixing_version(self, note: Note) -> ModuleRange | None:
        """As the note gives it, or else as its release's list of dependencies does."""
        plain = prose(note.text)[:600]
        module = module_named(plain, self.modules)
        if not module:
            return None
        written = re.findall(
            r"(?<![\w.-])(?:v|go)?(\d{1,9}\.\d{1,9}(?:\.\d{1,9})?(?:-[\w.-]{1,40}\w)?)",
            clauses(plain)[0],
        )
        version = max(
            written, key=module_order, default=self.new_versions.get((note.release, module))
        )
        return (
            ModuleRange(module, None, version.removeprefix("v"))
            if version and module_order(version)
            else None
        )
