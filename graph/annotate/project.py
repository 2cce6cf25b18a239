"""Annotates whole projects: their entries, releases, advisories and people."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from relgraph.graph.annotate.changes import ChangeReader
from relgraph.graph.annotate.implied_components import with_implied_components
from relgraph.graph.annotate.labels import learn_components
from relgraph.graph.annotate.lifecycles import Documented, lifecycles_of
from relgraph.graph.annotate.records import (
    AboutChange,
    AboutEntry,
    AboutIssue,
    AnnotatedProject,
    LinkEvidence,
    Mention,
    Named,
    Person,
)
from relgraph.graph.annotate.wordings import Wordings
from relgraph.graph.lexicon.components import Components
from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, REMOVAL
from relgraph.graph.lexicon.known_issue_fixes import named_fix_in
from relgraph.graph.lexicon.mentions import Reference, references_in
from relgraph.graph.lexicon.modules import release_named
from relgraph.graph.lexicon.people import is_bot
from relgraph.graph.lexicon.sigs import sig_label
from relgraph.graph.linking.changes import Change, Entry
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.project import Linked
from relgraph.graph.linking.units import Link
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Advisory, Note, Project
from relgraph.graph.model.versions import Version
from relgraph.graph.sources.checks import by_release, plausible_numbers
from relgraph.graph.support.workers import Workers


class Prepared(NamedTuple):
    finder: Components
    documented: Documented
    wordings: Callable[[], Wordings]


def prepare(project: Project, corrections: Corrections, workers: Workers) -> Prepared:
    """Start on what needs no links, so that it is done while they are made."""
    learned = {} if project.name == KUBERNETES else learn_components(project.notes)
    finder = Components(project.name, corrections.components.get(project.name, {}), learned)
    documented = Documented(project.lifecycle)
    texts = list(dict.fromkeys(note.text for note in project.notes))
    aliases = dict(sorted((name, a.identifier) for a in project.advisories for name in a.aliases))
    wordings = Wordings(finder, documented, aliases)
    return Prepared(finder, documented, workers.start(wordings.read, texts))


def annotate(projects: list[Linked], prepared: list[Prepared]) -> list[AnnotatedProject]:
    by_name = {linked.project.name: linked.project for linked in projects}
    listed = {name: {n for note in p.notes for n in note.prs} for name, p in by_name.items()}
    return [
        _annotate(linked, own, by_name, listed)
        for linked, own in zip(projects, prepared, strict=True)
    ]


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
    prepared: Prepared,
    projects: dict[str, Project],
    listed: dict[str, set[int]],
) -> AnnotatedProject:
    project, repository = linked.project, linked.project.repository
    finder, documented, said = prepared.finder, prepared.documented, prepared.wordings()
    components = {note: finder.of(note, said[note.text].components) for note in project.notes}
    named = {text: one.named for text, one in said.items()}
    reader = ChangeReader(linked, components, said)
    changes = {change: reader.about(change) for change in linked.changes}
    if project.name == KUBERNETES:
        changes = with_implied_components(changes, named, documented, finder)
    entries = {}
    for note, entry in linked.entries.items():
        added = sorted(components[note] & finder.added.keys())
        remarks = [*note.corrections, *(f"component {name} by corrections" for name in added)]
        entries[note] = AboutEntry(
            _with_subjects(named[note.text], [changes[change] for change in entry.changes]),
            _kinds(entry, changes),
            _mentions(said[note.text].references, note, repository, listed),
            _backporters(entry),
            _link_evidence(entry.links, remarks),
        )
    sigs = {name for note in project.notes for name in note.sigs}
    sigs.update(kep.sig for kep in documented.keps if kep.sig)
    return AnnotatedProject(
        linked,
        changes,
        entries,
        cherry_picks={unit: _link_evidence(unit.links, []) for unit in linked.units if unit.links},
        known_issues={
            issue: AboutIssue(
                named_fix_in(issue.text, project.name, issue.release),
                _mentions(references_in(issue.text), None, repository, listed),
            )
            for issue in project.known_issues
        },
        superseded=_superseded(linked),
        advisories=[
            (advisory, _advised(finder, advisory))
            for advisory in sorted(project.advisories, key=_authority, reverse=True)
        ],
        components=finder.definitions,
        sig_labels={name: sig_label(name) for name in sigs},
        highest_numbers=_highest_numbers(project),
        module_releases=_module_releases(project, projects),
        lifecycles=lifecycles_of(
            documented,
            said.apis,
            changes if project.name == KUBERNETES else {},
            named,
            {link.target for link in linked.reverts} - {link.target for link in linked.relands},
        ),
    )


def _authority(advisory: Advisory) -> tuple[object, ...]:
    """The newest notes have the latest wording. Of the feeds, those that rate it word it best."""
    return not advisory.source, advisory.release or (), bool(advisory.score), advisory.file


def _advised(finder: Components, advisory: Advisory) -> set[str]:
    text = ", ".join(sorted(advisory.components))
    return finder.of(Note(text, "", 0), finder.in_text(text))


def _with_subjects(named: Named, changes: list[AboutChange]) -> Named:
    """A note can remove a gate or a metric without the words by which those are otherwise known."""
    for about in changes:
        for category, name, is_described in about.removes:
            if category == "gate" and not is_described:
                named = named._replace(gates={name: "removed", **named.gates})
            elif category == "metric" and not is_described:
                named = named._replace(metrics={name, *named.metrics})
    return named


def _kinds(entry: Entry, changes: dict[Change, AboutChange]) -> set[str]:
    inherited = {kind for change in entry.changes for kind in changes[change].kinds}
    return (entry.note.kinds or inherited) | (inherited & {REMOVAL, DEFAULT_CHANGE})


def _superseded(linked: Linked) -> dict[Change, set[Change]]:
    relands: dict[Change, set[Change]] = defaultdict(set)
    for link in linked.relands:
        if isinstance(link.by, Change):
            relands[link.target].add(link.by)
    found: dict[Change, set[Change]] = defaultdict(set)
    for link in linked.reverts:
        if isinstance(link.by, Change):
            found[link.by] |= relands[link.target] - {link.by}
    return found


def _mentions(
    references: set[Reference], note: Note | None, project: str, listed: dict[str, set[int]]
) -> set[Mention]:
    found = set()
    for repository, number, kind in references:
        home = repository or project
        found.add(Mention(home, number, kind == "pull" or number in listed.get(home, ())))
    if note and (found or note.links):
        found.update(Mention(link.repository or project, link.number, True) for link in note.links)
        found -= {Mention(project, number, True) for number in note.prs}
    return found


def _backporters(entry: Entry) -> set[str]:
    if entry.role != "backport":
        return set()
    original = {login.lower() for change in entry.changes for login in change.authors}
    return {login for login in entry.note.authors if login.lower() not in original}


def _link_evidence(links: list[Link], remarks: list[str]) -> LinkEvidence:
    evidence = "; ".join(dict.fromkeys([*(link.evidence for link in links), *remarks])) or None
    if not links:
        return LinkEvidence(None, None, evidence)
    weakest = min(links, key=lambda link: link.confidence)
    return LinkEvidence(weakest.method, weakest.confidence, evidence)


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
