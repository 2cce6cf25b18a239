"""Loads changes with their entries, and gives the columns that every row about a change has."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, cast

from relgraph.graph.model.versions import Line, Version
from relgraph.graph.rdf.vocabulary import GITHUB, RG, Iri, local_name, number_of, pr_iri
from relgraph.queries.store.backends.rows import Value
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.landings import load_landings, titles
from relgraph.queries.store.lookups import Lookups
from relgraph.queries.store.names import Entity, UnknownNameError
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import timeline_of

OF_A_PR = Query[tuple[Iri, str | None, int, str, float | None, str | None]]("family")
_OF_A_LANDING = Query[tuple[Iri]]("changes_of_landing")
ENTRIES_OF_A_PR = Query[tuple[Iri, str | None, int, str, int]]("contains")
_FACTS = Query[tuple[Iri, Iri, str]]("change_facts")
_ENTRIES = Query[
    tuple[Iri, Iri, str, Iri | None, Iri | None, str | None, float | None, Iri | None]
]("entries", Lookups.entries)
_LOGINS = Query[tuple[Iri, str]]("logins")
_SOURCES = Query[tuple[Iri, str, str, int]]("sources")
# Below this, a link was inferred from similar wording and is worth a look by the reader.
SURE = 0.9
RECENT_LINES = 4


@dataclass(eq=False)
class Change:
    """One fix or feature. Each of its lists is sorted."""

    iri: Iri
    project: str
    text: str
    origins: list[int]
    # The origin first.
    prs: list[int]
    kinds: list[str]
    sigs: list[Iri]
    components: list[Iri]
    keps: list[Iri]
    author_iris: list[Iri]
    action_required: bool
    fixes_regression: bool
    # The CVEs that its notes say it deals with.
    addresses: list[str]
    # What a mere bump moves to which version, such as "etcd 3.5.9".
    bump: str | None
    reverted_by: list[Iri]
    # Whether a revert or a re-land bears on it. `load_reverts` gives those.
    has_reverts: bool
    # For a revert, the changes that brought back what it took away.
    superseded_by: list[Iri]
    removes: list[Iri]
    new_defaults: list[Iri]
    blames: list[Iri]
    # Generated finals that leave it out, though one of their pre-releases lists it.
    missing_from: list[Version]
    # No note tells of it, and its text is its title in git.
    unlisted: bool
    # What implies its components, if its notes name none.
    component_evidence: str | None
    authors: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    # Where git has it.
    landings: list[Entry] = field(default_factory=list)
    tags: Container[Version] = ()

    @property
    def appearances(self) -> list[Entry]:
        """Its entries, or for lack of any its landings."""
        return self.entries or self.landings

    @cached_property
    def merged_prs(self) -> set[int | None]:
        return {one.pr for one in self.landings if one.iri.startswith(GITHUB)}

    @property
    def url(self) -> str | None:
        return pr_iri(self.project, self.prs[0]) if self.prs else None

    @property
    def label(self) -> str:
        return f"#{self.prs[0]}" if self.prs else self._other_label

    @property
    def _other_label(self) -> str:
        if not self.unlisted:
            return "a note with no PR"
        carrier = next((one.pr for one in self.landings if one.pr), None)
        return f"#{carrier}" if carrier else local_name(self.iri).replace("-", " ")

    @property
    def byline(self) -> str:
        return f"{self.label} by @{', @'.join(self.authors)}" if self.authors else self.label

    @cached_property
    def releases(self) -> list[Version]:
        return [entry.release for entry in self.appearances if entry.release]

    @cached_property
    def main_line(self) -> Line | None:
        merged = (one.release for one in self.landings if one.role == "origin" and one.release)
        releases = chain(self.releases, merged)
        return next((release.line for release in releases if release.on_main), None)

    @cached_property
    def backported_to(self) -> list[Line]:
        cherry_picks = (found.release for found in self.appearances if found.role == "backport")
        return sorted({release.line for release in cherry_picks if release})

    @cached_property
    def backporters(self) -> list[str]:
        return [entry.backporter for entry in self.entries if entry.backporter]

    @cached_property
    def first_releases(self) -> list[Version]:
        """In each line, the first final release to have it, or else the first pre-release."""
        if not self.landings:
            return sorted(_first_in_lines(self.entries).values())
        # An entry stands if git lacks its PR or its tag, whatever git has in that line.
        merged = _first_in_lines(self.landings)
        listed = (
            one
            for one in self.entries
            if one.pr not in self.merged_prs
            or not (one.release and one.release in self.tags and one.release.line in merged)
        )
        return sorted(_first_in_lines([*listed, *self.landings]).values())

    @cached_property
    def new_in(self) -> Version | None:
        """Where it counts as new: its release on the main branch, or else its newest line's."""
        first = _first_in_lines(self.entries).values() if self.landings else ()
        return max(first or self.first_releases, default=None)

    @cached_property
    def order(self) -> tuple[object, ...]:
        home = self.new_in
        return self.project, home.final if home else (), self.prs, self.iri

    def only_in_older_lines(self, version: Version) -> Version | None:
        """Its newest release, if only the patches of lines older than this version list it."""
        on_main = self.main_line or any(one.role == "origin" for one in self.landings)
        newest = self.releases[-1] if self.releases and not on_main else None
        return newest if newest and newest.line < version.line else None

    def columns(self) -> dict[str, Any]:
        """The arguments of a ChangeRow."""
        return {
            "prs": self.prs,
            "text": self.text,
            "url": self.url,
            "releases": list(map(str, self.first_releases)),
            "kinds": list(self.kinds),
            "sigs": list(map(local_name, self.sigs)),
            "components": list(map(local_name, self.components)),
            "authors": self.authors,
            "action_required": self.action_required,
            "project": self.project,
            "change": self.iri,
        }


def _first_in_lines(entries: Iterable[Entry]) -> dict[Line, Version]:
    fresh = [
        one.release for one in entries if one.release and one.role != "repeat" and not one.partial
    ]
    if len(fresh) == 1:
        return {fresh[0].line: fresh[0]}
    first: dict[Line, Version] = {}
    for release in sorted(fresh, key=lambda release: (release.prerelease, release)):
        first.setdefault(release.line, release)
    return first


@dataclass(frozen=True, kw_only=True)
class ChangeRow:
    prs: list[int]
    text: str
    url: str | None
    # The first release in each line.
    releases: list[str]
    kinds: list[str]
    sigs: list[str]
    components: list[str]
    authors: list[str]
    action_required: bool
    project: str
    change: str


def load_changes(session: Session, nodes: Iterable[Iri]) -> list[Change]:
    """The changes, oldest first."""
    wanted, loaded = set(nodes), session.changes
    # Not `wanted - loaded.keys()`, which goes through all that is loaded.
    if fresh := wanted.difference(loaded):
        loaded.update(_load(session, fresh))
    return sorted((loaded[node] for node in wanted), key=lambda change: change.order)


def _load(session: Session, nodes: Iterable[Iri]) -> dict[Iri, Change]:
    changes = {node: _change(node, facts) for node, facts in _facts(session, nodes).items()}
    rows = session.run(_ENTRIES, change=changes)
    people = {author for change in changes.values() for author in change.author_iris}
    login = logins(session, people | {row[-1] for row in rows if row[-1]})
    for node, iri, role, release, pr, evidence, confidence, backporter in rows:
        number = number_of(pr) if pr else None
        # A note that several changes share names the PRs of them all.
        if not number or number in changes[node].prs:
            changes[node].entries.append(
                Entry(
                    version_of(release) if release else None,
                    number,
                    role,
                    1.0 if confidence is None else float(confidence),
                    evidence or "",
                    login.get(backporter) if backporter else None,
                    iri,
                )
            )
    for node, landings in load_landings(session, changes).items():
        changes[node].landings = landings
        changes[node].tags = timeline_of(session, changes[node].project).tags
    for change in changes.values():
        change.entries.sort(key=lambda entry: entry.order)
        change.authors = [login[author] for author in change.author_iris]
    return changes


def _facts(session: Session, nodes: Iterable[Iri]) -> dict[Iri, dict[str, list[str]]]:
    wanted = sorted(set(nodes))
    if tables := session.lookups:
        return tables.facts(wanted)
    stated: dict[Iri, dict[str, list[str]]] = {node: {} for node in wanted}
    for node, relation, value in session.run(_FACTS, change=wanted):
        stated[node].setdefault(relation[len(RG) :], []).append(value)
    return stated


def _change(node: Iri, facts: dict[str, list[str]]) -> Change:
    def nodes(relation: str) -> list[Iri]:
        return cast(list[Iri], sorted(facts[relation])) if relation in facts else []

    origins = sorted(map(number_of, nodes("origin")))
    return Change(
        iri=node,
        project=facts["project"][0].removeprefix(GITHUB),
        text=facts["summary"][0],
        origins=origins,
        prs=list(dict.fromkeys([*origins, *sorted(map(number_of, nodes("includes")))])),
        kinds=sorted(facts.get("kind", ())),
        sigs=nodes("sig"),
        components=nodes("component"),
        keps=nodes("kep"),
        author_iris=nodes("originalAuthor"),
        action_required="actionRequired" in facts,
        fixes_regression="fixesRegression" in facts,
        addresses=list(map(local_name, nodes("addresses"))),
        bump=min(facts.get("bump", ()), default=None),
        reverted_by=nodes("revertedBy"),
        has_reverts=not facts.keys().isdisjoint(("revertedBy", "revert", "reland", "supersededBy")),
        superseded_by=nodes("supersededBy"),
        removes=nodes("removes"),
        new_defaults=nodes("changesDefaultOf"),
        blames=nodes("blames"),
        missing_from=list(map(version_of, nodes("missingFromFinal"))),
        unlisted="unlisted" in facts,
        component_evidence=min(facts.get("componentEvidence", ()), default=None),
    )


def logins(session: Session, authors: Iterable[Iri]) -> dict[Iri, str]:
    return {row[0]: row[1] for row in session.run(_LOGINS, author=sorted(authors))}


def changes_of_pr(
    session: Session, pr: Entity, query: Query[tuple[Iri, *tuple[Value, ...]]] = OF_A_PR
) -> list[Change]:
    """The change that a PR belongs to; several for a cherry-pick of several origins."""
    rows = [*session.run(query, pr=[pr.iri]), *session.run(_OF_A_LANDING, node=[pr.iri])]
    changes = load_changes(session, (row[0] for row in rows))
    if not changes:
        raise UnknownNameError(
            f"Notes mention {pr.label}, but none lists it, so they cannot tell where it is. "
            f"`relgraph show {pr.name}` gives the mentions."
        )
    return changes


def sources(session: Session, entries: Iterable[Iri]) -> dict[Iri, tuple[str, str]]:
    """Each entry's own text, and its file and line, or its commit."""
    known: dict[Iri, tuple[str, str]] = session.cached(_SOURCES, dict)
    wanted = set(entries)
    fresh = sorted(one for one in wanted if one not in known)
    rows = session.run(_SOURCES, entry=fresh)
    known.update({entry: (text, f"{file}:{line}") for entry, text, file, line in rows})
    known.update(titles(session, [one for one in fresh if one not in known]))
    return {one: known[one] for one in wanted if one in known}


def changes_of_landings(session: Session, nodes: list[Iri]) -> list[Change]:
    """The changes that these PRs or commits belong to."""
    return load_changes(session, (row[0] for row in session.run(_OF_A_LANDING, node=nodes)))


def recent_changes(session: Session, changes: list[Change]) -> list[Change]:
    """Those that are new in the last release lines of their project."""
    projects = {change.project for change in changes}
    lines = {name: list(timeline_of(session, name).lines)[-RECENT_LINES:] for name in projects}
    return [one for one in changes if one.new_in and one.new_in.line in lines[one.project]]
