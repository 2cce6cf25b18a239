"""Turns a project's notes into entries, and the families of entries into changes."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from relgraph.graph.lexicon.people import is_bot
from relgraph.graph.linking.units import Link, Unit
from relgraph.graph.model.records import Note, Project
from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import says_nothing, words

# An entry that lists several changes takes the first of these that it is for any of them.
_ROLES = ("backport", "origin", "branch-only", "repeat")
_MOST_RELATED = 200


@dataclass(eq=False)
class Change:
    """One fix or feature. `root` is its origin, or a cherry-pick when the origin is unknown."""

    root: Unit
    units: list[Unit] = field(default_factory=list)
    labels: Note = field(default_factory=lambda: Note("", "", 0))
    authors: list[str] = field(default_factory=list)
    # Generated finals that leave it out, though one of their pre-releases lists it.
    missing_from: set[Version] = field(default_factory=set)

    @cached_property
    def notes(self) -> list[Note]:
        return [note for unit in self.units for note in self.among(unit.notes)]

    def among(self, notes: list[Note]) -> list[Note]:
        """A cherry-pick of several changes may give each its own note."""
        own = [note for note in notes if self.root.number in note.picked_from]
        return own or notes

    @cached_property
    def own_notes(self) -> list[Note]:
        """Its entries, less those that also speak of other changes."""
        alone = [unit for unit in self.units if len(unit.roots()) == 1 and unit.notes]
        return [note for unit in alone or self.units for note in self.among(unit.own_notes)]

    @property
    def has_origin(self) -> bool:
        """False for sibling cherry-picks, none of which is the original."""
        return not any(link.sibling for unit in self.units for link in unit.links)

    @cached_property
    def origin_note(self) -> Note | None:
        return _origin_note(self.root) if self.has_origin else None

    def summary(self, with_related: bool) -> str:
        """Its best note; `with_related`, also the others that its release has for the same PR."""
        notes = self.own_notes
        if len(texts := {note.text for note in notes}) == 1:
            return texts.pop()
        of_root = set(self.root.notes)
        best = min(notes, key=lambda n: (n not in of_root or says_nothing(n.text), _merit(n)))
        if not with_related:
            return best.text
        shown, related = [set(words(best.text))], [best]
        for note in [one for one in notes if one.release == best.release][:_MOST_RELATED]:
            own = set(words(note.text))
            if not any(own <= other for other in shown):
                shown.append(own)
                related.append(note)
        related.sort(key=lambda note: (not note.action_required, note.line))
        return "\n\n".join(note.text for note in related)


@dataclass(eq=False)
class Entry:
    note: Note
    changes: list[Change] = field(default_factory=list)
    role: str = _ROLES[-1]
    links: list[Link] = field(default_factory=list)
    backport_of: list[Note] = field(default_factory=list)
    # The PRs that its note reverts.
    reverts: set[int] = field(default_factory=set)


def make_changes(project: Project, units: list[Unit]) -> tuple[list[Change], dict[Note, Entry]]:
    """`units` have their backport links."""
    entries = {note: Entry(note) for note in project.notes}
    families: dict[Unit, list[Unit]] = defaultdict(list)
    for unit in units:
        for root in unit.roots():
            families[root].append(unit)
    changes = [Change(root, members) for root, members in families.items()]
    changes = [change for change in changes if change.notes]
    for change in changes:
        _describe(change, project)
        _assign_roles(change, entries, project)
    return changes, entries


def _merit(note: Note) -> tuple[object, ...]:
    """Sorts first the entry that best stands for a PR: whole, final, and on the main branch."""
    version = note.release or Version(10**6, 0, 1)
    aside = bool(note.kinds & {"known-issue"})
    return (
        says_nothing(note.text),
        note.partial,
        not version.on_main,
        version.line,
        version.prerelease,
        aside,
        version,
        -len(note.text),
        note.line,
    )


def _describe(change: Change, project: Project) -> None:
    for note in change.own_notes:
        change.labels.add_labels(note)
    if len(change.labels.kinds) > 1:
        change.labels.kinds.discard("uncategorized")
    change.authors = _authors(change)
    versions = {note.release for note in change.notes if note.release}
    first_line = min((version.line for version in versions if version.on_main), default=None)
    for version in versions:
        final = project.releases.get(version.final)
        # An alpha.1 that repeats the line before is rightly left out of its own final.
        repeats = version.on_main and version.line != first_line
        if (
            final
            and final.generated
            and not final.status
            and final.version not in versions
            and not repeats
        ):
            change.missing_from.add(final.version)


def _authors(change: Change) -> list[str]:
    """Who the origin's best entry names; failing that, the author of the earliest cherry-pick."""
    if change.root.notes and change.has_origin:
        candidates = sorted(change.root.own_notes, key=_merit)
    else:
        units = sorted(change.units, key=lambda unit: unit.number)
        candidates = [note for unit in units for note in change.among(unit.own_notes)]
    credited = [note.authors for note in candidates if note.authors]
    people = [logins for logins in credited if not all(map(is_bot, logins))]
    return next(iter(people or credited), [])


def _assign_roles(change: Change, entries: dict[Note, Entry], project: Project) -> None:
    for unit in change.units:
        for note in change.among(unit.notes):
            entry = entries[note]
            if change in entry.changes:
                continue
            entry.changes.append(change)
            links = _backport_links(change, unit, note.release)
            entry.links += links
            if links and (origin := change.origin_note) and origin is not note:
                entry.backport_of.append(origin)
            role = "backport" if links else _own_role(change.root, note.release, project)
            entry.role = min(entry.role, role, key=_ROLES.index)


def _backport_links(change: Change, unit: Unit, version: Version | None) -> list[Link]:
    """Why an entry is a backport of the change; nothing if it is not one."""
    root = change.root
    if unit is not root:
        return [link for link in unit.links if root in link.target.roots()]
    if not version or (root.main_line and version.line >= root.main_line):
        return []
    if root.main_line or len(root.lines) > 1:
        return [_same_number(root)]
    return [] if change.has_origin else [_mirrored(change)]


def _own_role(root: Unit, version: Version | None, project: Project) -> str:
    if version and root.main_line:
        return "origin" if version.on_main and version.line == root.main_line else "repeat"
    return "branch-only" if version and not project.releases[version].carried_forward else "origin"


def _origin_note(root: Unit) -> Note | None:
    """The origin's entry: on the main branch, or else with no known release."""
    on_main = [note for note in root.own_notes if note.release and note.release.on_main]
    on_main = on_main or [note for note in root.notes if note.release and note.release.on_main]
    return min(on_main or ([] if root.lines else root.notes), key=_merit, default=None)


def _same_number(root: Unit) -> Link:
    origin = _origin_note(root)
    where = (
        f"in {origin.release}" if origin else "in other lines; no note of the main branch lists it"
    )
    return Link(root, "same-number", 1.0, f"same PR number as {where}")


def _mirrored(change: Change) -> Link:
    """The link for the sibling that the others point at: the surest of theirs, turned round."""
    pairs = [(link, unit) for unit in change.units for link in unit.links]
    link, unit = max(pairs, key=lambda pair: pair[0].confidence)
    return link._replace(target=unit, evidence=link.evidence.replace(change.root.name, unit.name))
