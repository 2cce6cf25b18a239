"""Works out what a change is about, from all its entries."""

import re

from relgraph.graph.annotate.records import AboutChange
from relgraph.graph.annotate.wordings import Wordings
from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.cves import leaves_unfixed
from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, KNOWN_ISSUE, REMOVAL, SECURITY
from relgraph.graph.lexicon.modules import module_named
from relgraph.graph.lexicon.regressions import Regression
from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.project import Linked
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Note
from relgraph.graph.model.versions import ModuleRange, module_order
from relgraph.graph.support.text import prose, words


class ChangeReader:
    def __init__(self, linked: Linked, components: dict[Note, set[str]], said: Wordings) -> None:
        self.project, self.families = linked.project, linked.families
        self.components, self.said = components, said
        self.modules = {one.module for one in self.project.dependencies}
        self.new_versions = {
            (one.release, one.module): one.new for one in self.project.dependencies
        }

    def about(self, change: Change) -> AboutChange:
        # Kubernetes' hand-written releases say one thing in several ways, not several things.
        notes, summary = change.own_notes, change.summary(self.project.name != KUBERNETES)
        texts = list(dict.fromkeys(note.text for note in notes))
        is_warning = change.labels.kinds == {KNOWN_ISSUE}
        said, own = [self.said[text] for text in texts], self.said[summary]
        removes, new_defaults = ([], None) if is_warning else (own.removes, own.new_defaults)
        derived = [REMOVAL] * bool(removes) + [DEFAULT_CHANGE] * (new_defaults is not None)
        claims = [] if is_warning else said
        regressions = [one.named.regression for one in claims if one.named.regression]
        addresses = set().union(*[one.addresses for one in claims])
        if SECURITY in change.labels.kinds and not addresses:
            # Under that heading, a note need not say that it fixes what it names.
            addresses = set().union(
                *[one.named.cves for one in claims if not leaves_unfixed(summary)]
            )
        return AboutChange(
            summary,
            change.labels.kinds.union(derived),
            components={name for note in notes for name in self.components[note]},
            keps=change.labels.keps.union(*[one.keps for one in said]),
            addresses=addresses,
            bump=own.bump,
            words=sorted(set().union(*map(words, texts))),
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
