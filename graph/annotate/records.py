"""What annotation hands to the RDF writers."""

from dataclasses import dataclass
from typing import NamedTuple

from relgraph.graph.annotate.lifecycle_summary import LifecycleSummary
from relgraph.graph.lexicon import mentions
from relgraph.graph.lexicon.bumps import Bump
from relgraph.graph.lexicon.components import Definition, InText
from relgraph.graph.lexicon.known_issue_fixes import NamedFix
from relgraph.graph.lexicon.regressions import Regression
from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.project import Linked
from relgraph.graph.linking.units import Unit
from relgraph.graph.model.lifecycles import EndOfLife, Kep, Milestone, Phase, Reference, Thing
from relgraph.graph.model.records import Advisory, KnownIssue, Note, Subject
from relgraph.graph.model.versions import ModuleRange, Version


class Named(NamedTuple):
    """What a text names."""

    cves: set[str]
    # Each gate with the stage that it moves to, where the text says.
    gates: dict[str, str | None]
    flags: set[str]
    metrics: set[str]
    go_version: str | None
    regression: Regression | None
    apis: set[str]
    # The CVE of each GHSA id.
    aliases: dict[str, str]


class TextFacts(NamedTuple):
    """All that a text tells by itself."""

    named: Named
    components: InText
    removes: list[Subject]
    new_defaults: list[Subject] | None
    keps: set[int]
    addresses: set[str]
    bump: Bump | None
    references: set[mentions.Reference]


class Mention(NamedTuple):
    project: str
    number: int
    is_pr: bool


class LinkEvidence(NamedTuple):
    """Why something is linked as it is. The weakest link gives the method and the confidence."""

    method: str | None
    confidence: float | None
    evidence: str | None


class AboutChange(NamedTuple):
    summary: str
    kinds: set[str]
    components: set[str]
    keps: set[int]
    addresses: set[str]
    bump: Bump | None
    words: list[str]
    removes: list[Subject]
    new_defaults: list[Subject]
    fixes_regression: bool
    blames: set[Change]
    # For the fix of a dependency's CVE, the versions that the notes say have it.
    fixing_versions: set[ModuleRange]
    # Why it has its components, if its notes name none.
    component_evidence: str | None = None

    @property
    def named_components(self) -> set[str]:
        """An implied component is too weak a ground to say whose flag a note removes."""
        return set() if self.component_evidence else self.components


class AboutEntry(NamedTuple):
    named: Named
    kinds: set[str]
    mentions: set[Mention]
    backporters: set[str]
    grounds: LinkEvidence


class AboutIssue(NamedTuple):
    fix: NamedFix
    mentions: set[Mention]


class Person(NamedTuple):
    login: str
    is_bot: bool


class Step(NamedTuple):
    milestone: Milestone
    # The change whose note states it.
    by: Change | None
    # For any other source, the changes of that line whose notes name the thing.
    named_by: list[Change]


class Lifecycles(NamedTuple):
    steps: list[Step]
    phases: dict[Thing, list[Phase]]
    summaries: dict[Thing, LifecycleSummary]
    references: list[Reference]
    keps: list[Kep]
    ends: list[EndOfLife]


@dataclass
class AnnotatedProject:
    """One project, with nothing left to decide."""

    linked: Linked
    changes: dict[Change, AboutChange]
    entries: dict[Note, AboutEntry]
    cherry_picks: dict[Unit, LinkEvidence]
    known_issues: dict[KnownIssue, AboutIssue]
    # Each revert whose target landed again, with what brought it back.
    superseded: dict[Change, set[Change]]
    # The one with the best title comes first.
    advisories: list[tuple[Advisory, set[str]]]
    components: dict[str, Definition]
    sig_labels: dict[str, str]
    # Orders releases in time when there are no dates.
    highest_numbers: dict[Version, int]
    # The release of a project in the build that a module's version stands for.
    module_releases: dict[tuple[str, str | None], tuple[str, Version]]
    lifecycles: Lifecycles
