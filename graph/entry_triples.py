"""Writes one project's entries, changes and PRs as RDF, with what their texts name."""

from relgraph.graph.linking.bumps import GO, bump_in, mere_bump
from relgraph.graph.linking.changes import Change, Entry, Linked
from relgraph.graph.linking.gates import gates_in, learn_gates
from relgraph.graph.linking.mentions import (
    Reference,
    cves_addressed,
    cves_in,
    flags_in,
    keps_in,
    metrics_in,
    references_in,
)
from relgraph.graph.linking.sigs import sig_label
from relgraph.graph.linking.units import Link, digest
from relgraph.graph.model import Note
from relgraph.graph.text import prose, words
from relgraph.graph.vocabulary import (
    Iri,
    author_iri,
    iri,
    issue_iri,
    pr_iri,
    project_iri,
    release_iri,
)
from relgraph.graph.writer import Writer


def _link_properties(links: list[Link], remarks: list[str]) -> dict[str, object]:
    weakest = min(links, key=lambda link: link.confidence, default=None)
    reasons = dict.fromkeys([*(link.evidence for link in links), *remarks])
    return {
        "method": weakest and weakest.method,
        "confidence": weakest and weakest.confidence,
        "evidence": "; ".join(reasons) or None,
    }


class EntryWriter:
    def __init__(self, writer: Writer, linked: Linked, listed: dict[str, set[int]]) -> None:
        """`listed` has the PR numbers of every project in the build."""
        self.writer, self.linked, self.listed = writer, linked, listed
        self.project = linked.project.name
        self.home = project_iri(self.project)
        self.gates = learn_gates(prose(note.text) for note in linked.entries)
        self.iris = self._entry_iris()
        self._named_in: dict[str, dict[str, list[Iri]]] = {}
        self._labels: dict[Change, dict[str, set[object]]] = {}

    def write(self) -> None:
        for change in self.linked.changes:
            self._write_change(change)
        for entry in self.linked.entries.values():
            self._write_entry(entry)
        for unit in self.linked.units:
            for number in unit.prs if unit.links else ():
                targets = [(link, self._pr(link.target.number)) for link in unit.links]
                self.writer.add(
                    self._pr(number),
                    cherryPickOf=[pr for link, pr in targets if not link.sibling],
                    siblingOf=[pr for link, pr in targets if link.sibling],
                    **_link_properties(unit.links, []),
                )

    def components_named(self, names: set[str]) -> list[Iri]:
        note = Note(", ".join(sorted(names)), "", 0)
        return [self._component(name) for name in self.linked.components.of(note)]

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
        project = project or self.project
        home = project_iri(project) if project in self.listed else None
        return self.writer.once(pr_iri(project, number), "PullRequest", number=number, project=home)

    def _reference(self, reference: Reference) -> Iri:
        project = reference.repository or self.project
        if reference.kind == "pull" or reference.number in self.listed.get(project, ()):
            return self._pr(reference.number, project)
        node = issue_iri(project, reference.number)
        return self.writer.once(node, "Issue", number=reference.number)

    def _component(self, name: str) -> Iri:
        node = iri("component", self.project, name)
        if node not in self.writer.described:
            self.writer.described.add(node)
            definition = self.linked.components.definitions[name]
            self.writer.add(
                self.writer.named("Component", name, self.project),
                label=definition.label or name,
                alias=list(definition.aliases),
                parent=definition.parent and self._component(definition.parent),
            )
        return node

    def _sig(self, name: str) -> Iri:
        return self.writer.once(iri("sig", name), "Sig", name=name, label=sig_label(name))

    def _write_change(self, change: Change) -> None:
        texts = list(dict.fromkeys(note.text for note in change.own_notes))
        keps = change.labels.keps.union(*map(keps_in, texts))
        labels = self._labels[change] = {
            "sig": set(map(self._sig, change.labels.sigs)),
            "component": set(map(self._component, change.components)),
            "area": set(change.labels.areas),
            "kep": {self.writer.named("Kep", f"KEP-{number}") for number in keps},
            "actionRequired": {True} if change.labels.action_required else set(),
        }
        summary = change.summary
        bump = mere_bump(prose(summary))
        is_warning = change.labels.kinds == {"known-issue"}
        addressed = set() if is_warning else set().union(*map(cves_addressed, texts))
        every_word = sorted({word for text in texts for word in words(text)})
        self.writer.add(
            self._change_iri(change),
            "Change",
            project=self.home,
            summary=summary,
            addresses=[self.writer.named("Vulnerability", cve) for cve in addressed],
            words=f" {' '.join(every_word)} ",
            origin=[self._pr(number) for number in change.root.prs if change.has_origin],
            includes=[self._pr(number) for unit in change.units for number in unit.prs],
            revertedBy=list(map(self._change_iri, change.reverted_by)),
            originalAuthor=list(map(author_iri, change.authors)),
            kind=change.labels.kinds,
            missingFromFinal=[
                release_iri(self.project, version) for version in change.missing_from
            ],
            bump=bump and f"{bump.subject} {bump.version}",
            **labels,
        )

    def _write_entry(self, entry: Entry) -> None:
        note, node = entry.note, self.iris[entry.note]
        authors = set(map(author_iri, note.authors))
        original = {author_iri(login) for change in entry.changes for login in change.authors}
        references = references_in(note.text)
        references.update(Reference(link.repository, link.number, "pull") for link in note.links)
        own = {self._pr(number) for number in note.prs}
        inherited_kinds = {kind for change in entry.changes for kind in change.labels.kinds}
        added = sorted(entry.components & self.linked.components.added.keys())
        remarks = [*note.corrections, *(f"component {name} by corrections" for name in added)]
        self.writer.add(
            node,
            "Entry",
            text=note.text,
            release=note.release and release_iri(self.project, note.release),
            pullRequest=own,
            author=authors,
            backporter=authors - original if entry.role == "backport" else None,
            change=list(map(self._change_iri, entry.changes)),
            role=entry.role,
            backportOf=[self.iris[origin] for origin in entry.backport_of],
            kind=note.kinds or inherited_kinds,
            section=" › ".join(note.section) or None,
            partial=note.partial or None,
            unreleased=note.unreleased or None,
            commit=note.commits,
            mentions=set(map(self._reference, references)) - own,
            reverts=list(map(self._pr, entry.reverts)),
            sourceFile=note.file,
            sourceLine=note.line,
            **_link_properties(entry.links, remarks),
            **self._named(note.text),
        )
        for change in entry.changes:
            self.writer.add(node, **self._labels[change])
        self._write_toolchain(note, node)

    def _named(self, text: str) -> dict[str, list[Iri]]:
        """Most texts are listed several times, and searched once."""
        if text not in self._named_in:
            plain, named = prose(text), self.writer.named
            gates = gates_in(plain, self.gates)
            found = {
                "vulnerability": [named("Vulnerability", cve) for cve in cves_in(text)],
                "featureGate": [named("FeatureGate", name, self.project) for name in gates],
                "movesTo": [self._stage(name, stage) for name, stage in gates.items() if stage],
                "flag": [named("Flag", name, self.project) for name in flags_in(plain)],
                "metric": [named("Metric", name, self.project) for name in metrics_in(plain)],
            }
            self._named_in[text] = {name: nodes for name, nodes in found.items() if nodes}
        return self._named_in[text]

    def _stage(self, gate: str, stage: str) -> Iri:
        return self.writer.once(
            iri("gate-stage", self.project, gate, stage),
            "GateStage",
            featureGate=self.writer.named("FeatureGate", gate, self.project),
            stage=stage,
        )

    def _write_toolchain(self, note: Note, entry: Iri) -> None:
        bump = bump_in(prose(note.text)) if "go" in note.text[:120].lower() else None
        if bump and bump.subject == GO:
            self.writer.once(
                iri("dependency", self.project, note.release or "unknown", f"go{bump.version}"),
                "DependencyChange",
                project=self.home,
                release=note.release and release_iri(self.project, note.release),
                module=self.writer.named("Module", GO),
                action="changed",
                newVersion=bump.version,
                entry=entry,
                sourceFile=note.file,
                sourceLine=note.line,
            )
