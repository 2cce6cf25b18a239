"""Works out what each change, entry and release is about, as records for the RDF writers."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from relgraph.graph.lexicon.bumps import Bump, bump_in, mere_bump
from relgraph.graph.lexicon.components import Components, Definition
from relgraph.graph.lexicon.gates import gates_in, learn_gates
from relgraph.graph.lexicon.kinds import KNOWN_ISSUE
from relgraph.graph.lexicon.mentions import (
    cves_addressed,
    cves_in,
    flags_in,
    keps_in,
    metrics_in,
    references_in,
)
from relgraph.graph.lexicon.modules import release_named
from relgraph.graph.lexicon.people import is_bot
from relgraph.graph.lexicon.sigs import sig_label
from relgraph.graph.linking.changes import Change, Entry, Linked
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.units import Link, Unit
from relgraph.graph.model import GO, Advisory, Note, Project
from relgraph.graph.sources.checks import by_release, plausible_numbers
from relgraph.graph.text import prose, words
from relgraph.graph.versions import Version


class Named(NamedTuple):
    """What a text names."""

    cves: set[str]
    # Each gate with the stage that it moves to, where the text says.
    gates: dict[str, str | None]
    flags: set[str]
    metrics: set[str]
    go_version: str | None


class Mention(NamedTuple):
    project: str
    number: int
    is_pr: bool


class Grounds(NamedTuple):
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


class AboutEntry(NamedTuple):
    named: Named
    kinds: set[str]
    mentions: set[Mention]
    backporters: set[str]
    grounds: Grounds


class Person(NamedTuple):
    login: str
    is_bot: bool


@dataclass
class AnnotatedProject:
    """One project, with nothing left to decide."""

    linked: Linked
    changes: dict[Change, AboutChange]
    entries: dict[Note, AboutEntry]
    picks: dict[Unit, Grounds]
    advisories: list[tuple[Advisory, set[str]]]
    components: dict[str, Definition]
    sig_labels: dict[str, str]
    # Orders releases in time when there are no dates.
    highest_numbers: dict[Version, int]
    # The release of a project in the build that a module's version stands for.
    module_releases: dict[tuple[str, str | None], tuple[str, Version]]


def annotate(projects: list[Linked], corrections: Corrections) -> list[AnnotatedProject]:
    by_name = {linked.project.name: linked.project for linked in projects}
    listed = {name: {n for note in p.notes for n in note.prs} for name, p in by_name.items()}
    return [_annotate(linked, corrections, by_name, listed) for linked in projects]


def people(projects: list[Project]) -> list[Person]:
    """Each author once, in the most common spelling."""
    notes = (note for project in projects for note in project.notes)
    spellings = Counter(login for note in notes for login in note.authors)
    chosen: dict[str, str] = {}
    for login in sorted(spellings, key=lambda login: (-spellings[login], login)):
        chosen.setdefault(login.lower(), login)
    return [Person(login, is_bot(login)) for login in chosen.values()]


def _annotate(
    linked: Linked,
    corrections: Corrections,
    projects: dict[str, Project],
    listed: dict[str, set[int]],
) -> AnnotatedProject:
    project = linked.project
    finder = Components(project.name, corrections.components.get(project.name, {}))
    components = {note: finder.of(note) for note in project.notes}
    # Most texts are listed several times, and searched once.
    texts = dict.fromkeys(note.text for note in project.notes)
    gates = learn_gates(map(prose, texts))
    named = {text: _named(text, gates) for text in texts}
    changes = {change: _about_change(change, components) for change in linked.changes}
    entries = {}
    for note, entry in linked.entries.items():
        added = sorted(components[note] & finder.added.keys())
        remarks = [*note.corrections, *(f"component {name} by corrections" for name in added)]
        entries[note] = AboutEntry(
            named[note.text],
            note.kinds or {kind for change in entry.changes for kind in changes[change].kinds},
            _mentions(note, project.name, listed),
            _backporters(entry),
            _grounds(entry.links, remarks),
        )
    return AnnotatedProject(
        linked,
        changes,
        entries,
        picks={unit: _grounds(unit.links, []) for unit in linked.units if unit.links},
        advisories=[
            (advisory, finder.of(Note(", ".join(sorted(advisory.components)), "", 0)))
            for advisory in project.advisories
        ],
        components=finder.definitions,
        sig_labels={name: sig_label(name) for name in {s for n in project.notes for s in n.sigs}},
        highest_numbers=_highest_numbers(project),
        module_releases=_module_releases(project, projects),
    )


def _named(text: str, gates: set[str]) -> Named:
    plain = prose(text)
    bump = bump_in(plain) if "go" in text[:120].lower() else None
    go_version = bump.version if bump and bump.subject == GO else None
    return Named(
        cves_in(text), gates_in(plain, gates), flags_in(plain), metrics_in(plain), go_version
    )


def _about_change(change: Change, components: dict[Note, set[str]]) -> AboutChange:
    notes, summary = change.own_notes, change.summary
    texts = list(dict.fromkeys(note.text for note in notes))
    is_warning = change.labels.kinds == {KNOWN_ISSUE}
    return AboutChange(
        summary,
        change.labels.kinds,
        components={name for note in notes for name in components[note]},
        keps=change.labels.keps.union(*map(keps_in, texts)),
        addresses=set() if is_warning else set().union(*map(cves_addressed, texts)),
        bump=mere_bump(prose(summary)),
        words=sorted({word for text in texts for word in words(text)}),
    )


def _mentions(note: Note, project: str, listed: dict[str, set[int]]) -> set[Mention]:
    found = {Mention(link.repository or project, link.number, True) for link in note.links}
    for repository, number, kind in references_in(note.text):
        home = repository or project
        found.add(Mention(home, number, kind == "pull" or number in listed.get(home, ())))
    return found and found - {Mention(project, number, True) for number in note.prs}


def _backporters(entry: Entry) -> set[str]:
    if entry.role != "backport":
        return set()
    original = {login.lower() for change in entry.changes for login in change.authors}
    return {login for login in entry.note.authors if login.lower() not in original}


def _grounds(links: list[Link], remarks: list[str]) -> Grounds:
    evidence = "; ".join(dict.fromkeys([*(link.evidence for link in links), *remarks])) or None
    if not links:
        return Grounds(None, None, evidence)
    weakest = min(links, key=lambda link: link.confidence)
    return Grounds(weakest.method, weakest.confidence, evidence)


def _highest_numbers(project: Project) -> dict[Version, int]:
    highest = {}
    for version, notes in by_release(project.notes).items():
        plausible = plausible_numbers(notes)
        if numbers := [number for note in notes for number in note.prs if number in plausible]:
            highest[version] = max(numbers)
    return highest


def _module_releases(
    project: Project, projects: dict[str, Project]
) -> dict[tuple[str, str | None], tuple[str, Version]]:
    written = {(one.module, v) for one in project.dependencies for v in (one.old, one.new)}
    return {
        key: named
        for key in written
        if (named := release_named(*key))
        and named[0] in projects
        and named[1] in projects[named[0]].releases
    }
