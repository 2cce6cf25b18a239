"""Writes one project's entries, changes and PRs as RDF."""

from functools import cache

from relgraph.graph.annotate.records import (
    AboutChange,
    AboutEntry,
    AnnotatedProject,
    Mention,
    Named,
)
from relgraph.graph.linking.changes import Change, Entry
from relgraph.graph.model.projects import GO, repository_in
from relgraph.graph.model.records import Note, Subject
from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.advisory_triples import write_module_range
from relgraph.graph.rdf.vocabulary import (
    Iri,
    author_iri,
    iri,
    issue_iri,
    pr_iri,
    project_iri,
    release_iri,
)
from relgraph.graph.rdf.writer import Writer, statements
from relgraph.graph.support.text import digest, says_nothing

_OWN_CLASSES = {"flag": "Flag", "gate": "FeatureGate", "metric": "Metric"}


class EntryWriter:
    def __init__(self, writer: Writer, annotated: AnnotatedProject, projects: set[str]) -> None:
        """`projects` are all those in the build."""
        self.writer, self.annotated, self.projects = writer, annotated, projects
        self.linked = annotated.linked
        self.project = self.linked.project.name
        self.home = project_iri(self.project)
        self.iris = self._entry_iris()
        # Each is named many times.
        self.pr, self.change_iri = cache(self._pr), cache(self._change_iri)
        self.component, self.sig = cache(self._component), cache(self._sig)
        self._labels: dict[Change, list[str]] = {}
        self._go_moves: dict[tuple[Version | str, str], int] = {}

    def write(self) -> None:
        for change, about in self.annotated.changes.items():
            self._write_change(change, about)
        for note, entry in self.linked.entries.items():
            self._write_entry(entry, self.annotated.entries[note])
        for unit, grounds in self.annotated.cherry_picks.items():
            targets = [(link, self.pr(link.target.number)) for link in unit.links if unit.prs]
            for number in unit.prs:
                self.writer.add(
                    self.pr(number),
                    cherryPickOf=[pr for link, pr in targets if not link.sibling],
                    siblingOf=[pr for link, pr in targets if link.sibling],
                    **grounds._asdict(),
                )

    def _entry_iris(self) -> dict[Note, Iri]:
        iris: dict[Note, Iri] = {}
        taken: set[Iri] = set()
        for note in self.linked.entries:
            release = note.release or ("unreleased" if note.unreleased else "unknown")
            name = digest(note.prs, note.text)
            name = f"{note.prs[0]}-{name}" if note.prs else name
            node = iri("entry", self.project, release, name)
            if node in taken:
                node = Iri(f"{node}-{digest(*note.section)}")
            taken.add(node)
            iris[note] = node
        return iris

    def _change_iri(self, change: Change) -> Iri:
        return iri("change", self.project, change.root.key)

    def _pr(self, number: int, project: str | None = None) -> Iri:
        project = repository_in(project or self.project)
        home = project_iri(project) if project in self.projects else None
        return self.writer.once(pr_iri(project, number), "PullRequest", number=number, project=home)

    def mention(self, mention: Mention) -> Iri:
        if mention.is_pr:
            return self.pr(mention.number, mention.project)
        node = issue_iri(mention.project, mention.number)
        return self.writer.once(node, "Issue", number=mention.number)

    def _component(self, name: str) -> Iri:
        node = iri("component", self.project, name)
        if self.writer.is_first(node, "definition"):
            definition = self.annotated.components[name]
            self.writer.add(
                self.writer.named("Component", name, self.project),
                label=definition.label or name,
                alias=list(definition.aliases),
                parent=definition.parent and self.component(definition.parent),
            )
        return node

    def _sig(self, name: str) -> Iri:
        return self.writer.once(
            iri("sig", name), "Sig", name=name, label=self.annotated.sig_labels[name]
        )

    def _subject(self, subject: Subject) -> Iri:
        category, name, is_described = subject
        if category in _OWN_CLASSES and not is_described:
            return self.writer.named(_OWN_CLASSES[category], name, self.project)
        node = iri("interface", self.project, category, name)
        return self.writer.once(node, "Interface", name=name, category=category, project=self.home)

    def _write_change(self, change: Change, about: AboutChange) -> None:
        labels = {
            "sig": set(map(self.sig, change.labels.sigs)),
            "component": set(map(self.component, about.components)),
            "area": set(change.labels.areas),
            "kep": {self.writer.named("Kep", f"KEP-{number}") for number in about.keps},
            "actionRequired": {True} if change.labels.action_required else set(),
        }
        self._labels[change] = statements(None, labels)
        self.writer.add_statements(self.change_iri(change), self._labels[change])
        self.writer.add(
            self.change_iri(change),
            "Change",
            project=self.home,
            summary=about.summary,
            componentEvidence=about.component_evidence,
            addresses=[self.writer.named("Vulnerability", cve) for cve in about.addresses],
            words=f" {' '.join(about.words)} ",
            origin=[self.pr(number) for number in change.root.prs if change.has_origin],
            includes=[self.pr(number) for unit in change.units for number in unit.prs],
            removes=list(map(self._subject, about.removes)),
            changesDefaultOf=list(map(self._subject, about.new_defaults)),
            saysNothing=says_nothing(about.summary) or None,
            fixesRegression=about.fixes_regression or None,
            blames=list(map(self.change_iri, about.blames)),
            moduleRange=[write_module_range(self.writer, span) for span in about.fixing_versions],
            originalAuthor=list(map(author_iri, change.authors)),
            kind=about.kinds,
            missingFromFinal=[
                release_iri(self.project, version) for version in change.missing_from
            ],
            bump=about.bump and " ".join(about.bump),
        )

    def _write_entry(self, entry: Entry, about: AboutEntry) -> None:
        note, node = entry.note, self.iris[entry.note]
        self.writer.add(
            node,
            "Entry",
            text=note.text,
            release=note.release and release_iri(self.project, note.release),
            pullRequest=list(map(self.pr, note.prs)),
            author=list(map(author_iri, note.authors)),
            backporter=list(map(author_iri, about.backporters)),
            change=list(map(self.change_iri, entry.changes)),
            role=entry.role,
            backportOf=[self.iris[origin] for origin in entry.backport_of],
            kind=about.kinds,
            section=" › ".join(note.section) or None,
            partial=note.partial or None,
            unreleased=note.unreleased or None,
            commit=note.commits,
            mentions=list(map(self.mention, about.mentions)),
            reverts=list(map(self.pr, entry.reverts)),
            sourceFile=note.file,
            sourceLine=note.line,
            **about.grounds._asdict(),
        )
        for change in entry.changes:
            self.writer.add_statements(node, self._labels[change])
        if any(about.named):
            self._write_named(note, node, about.named)

    def _write_named(self, note: Note, entry: Iri, named: Named) -> None:
        node = self.writer.named
        self.writer.add(
            entry,
            vulnerability=[node("Vulnerability", cve) for cve in named.cves],
            featureGate=[node("FeatureGate", name, self.project) for name in named.gates],
            movesTo=[self._stage(name, stage) for name, stage in named.gates.items() if stage],
            flag=[node("Flag", name, self.project) for name in named.flags],
            metric=[node("Metric", name, self.project) for name in named.metrics],
            api=[node("Api", name, self.project) for name in named.apis],
        )
        for alias, cve in named.aliases.items():
            self.writer.add(node("Vulnerability", cve), alias=alias)
        if regression := named.regression:
            since = regression.introduced and str(regression.introduced)
            self.writer.add(entry, regressionSince=since, condition=regression.condition)
        if named.go_version:
            self.writer.once(
                self._go_move(note, named.go_version),
                "DependencyChange",
                project=self.home,
                release=note.release and release_iri(self.project, note.release),
                module=node("Module", GO),
                action="changed",
                newVersion=named.go_version,
                entry=entry,
                sourceFile=note.file,
                sourceLine=note.line,
            )

    def _go_move(self, note: Note, version: str) -> Iri:
        """A release can go back to a version that it had moved to before."""
        release, pr = note.release or "unknown", min(note.prs, default=None)
        is_again = pr and self._go_moves.setdefault((release, version), pr) != pr
        return iri("dependency", self.project, release, GO + version + f"-{pr}" * bool(is_again))

    def _stage(self, gate: str, stage: str) -> Iri:
        return self.writer.once(
            iri("gate-stage", self.project, gate, stage),
            "GateStage",
            featureGate=self.writer.named("FeatureGate", gate, self.project),
            stage=stage,
        )
