"""Loads changes with their listings, and gives the columns that every row about a change has."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TypedDict, cast

from relgraph.graph.rdf.vocabulary import GITHUB, RG, Iri, local_name, pr_iri
from relgraph.graph.versions import Line, Version
from relgraph.queries.engine.rows import Value
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.records.landings import load_landings, titles
from relgraph.queries.records.listings import Listing
from relgraph.queries.records.names import Entity, UnknownNameError
from relgraph.queries.records.tags import version_of
from relgraph.queries.records.timeline import timeline_of

OF_A_PR = Query[tuple[Iri, str | None, int, str, float | None, str | None]](__file__, "family")
OF_A_LANDING = Query[tuple[Iri]](__file__, "changes_of_landing")
_FACTS = Query[tuple[Iri, Iri, str]](__file__, "change_facts")
_LISTINGS = Query[
    tuple[Iri, Iri, str, Iri | None, Iri | None, str | None, float | None, Iri | None]
](
    __file__,
    "listings",
    lambda tables, change: tables.rows(
        "entry", change, "role release pullRequest evidence confidence backporter"
    ),
)
_LOGINS = Query[tuple[Iri, str]](__file__, "logins", lambda tables, author: tables.logins(author))
_SOURCES = Query[tuple[Iri, str, str, int]](__file__, "sources")
# Below this, a link was inferred from similar wording and is worth a look by the reader.
SURE = 0.9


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
    # The CVEs that its notes say it deals with.
    addresses: list[str]
    # What a mere bump moves to which version, such as "etcd 3.5.9".
    bump: str | None
    reverted_by: list[Iri]
    # Whether a revert or a re-land bears on it. `load_turns` gives those.
    has_turns: bool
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
    listings: list[Listing] = field(default_factory=list)
    # Where git has it.
    landings: list[Listing] = field(default_factory=list)
    tags: Container[Version] = ()

    @property
    def appearances(self) -> list[Listing]:
        """Its listings, or for lack of any its landings."""
        return self.listings or self.landings

    @cached_property
    def merged_prs(self) -> set[int | None]:
        return {one.pr for one in self.landings if one.entry.startswith(GITHUB)}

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
        return [listing.release for listing in self.appearances if listing.release]

    @cached_property
    def main_line(self) -> Line | None:
        merged = (one.release for one in self.landings if one.role == "origin" and one.release)
        releases = chain(self.releases, merged)
        return next((release.line for release in releases if release.on_main), None)

    @cached_property
    def backported_to(self) -> list[Line]:
        picks = (found.release for found in self.appearances if found.role == "backport")
        return sorted({release.line for release in picks if release})

    @cached_property
    def backporters(self) -> list[str]:
        return [listing.backporter for listing in self.listings if listing.backporter]

    @cached_property
    def first_releases(self) -> list[Version]:
        """In each line, the first final release to have it, or else the first pre-release."""
        if not self.landings:
            return sorted(_first_in_lines(self.listings).values())
        # A listing stands if git lacks its PR or its tag, whatever git has in that line.
        merged = _first_in_lines(self.landings)
        listed = (
            one
            for one in self.listings
            if one.pr not in self.merged_prs
            or not (one.release and one.release in self.tags and one.release.line in merged)
        )
        return sorted(_first_in_lines([*listed, *self.landings]).values())

    @cached_property
    def home(self) -> Version | None:
        """Where it counts as new: its release on the main branch, or else its newest line's."""
        first = _first_in_lines(self.listings).values() if self.landings else ()
        return max(first or self.first_releases, default=None)

    @cached_property
    def order(self) -> tuple[object, ...]:
        home = self.home
        return self.project, home.final if home else (), self.prs, self.iri

    def left_behind(self, version: Version) -> Version | None:
        """Its newest release, if only the patches of lines older than this version list it."""
        on_main = self.main_line or any(one.role == "origin" for one in self.landings)
        newest = self.releases[-1] if self.releases and not on_main else None
        return newest if newest and newest.line < version.line else None

    def columns(self) -> "ChangeColumns":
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


def _first_in_lines(listings: Iterable[Listing]) -> dict[Line, Version]:
    fresh = [
        one.release for one in listings if one.release and one.role != "repeat" and not one.partial
    ]
    if len(fresh) == 1:
        return {fresh[0].line: fresh[0]}
    first: dict[Line, Version] = {}
    for release in sorted(fresh, key=lambda release: (release.prerelease, release)):
        first.setdefault(release.line, release)
    return first


class ChangeColumns(TypedDict):
    """The arguments of a ChangeRow."""

    prs: list[int]
    text: str
    url: str | None
    releases: list[str]
    kinds: list[str]
    sigs: list[str]
    components: list[str]
    authors: list[str]
    action_required: bool
    project: str
    change: str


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
    if fresh := wanted - loaded.keys():
        loaded.update(_load(session, fresh))
    return sorted((loaded[node] for node in wanted), key=lambda change: change.order)


def _load(session: Session, nodes: Iterable[Iri]) -> dict[Iri, Change]:
    changes = {node: _change(node, facts) for node, facts in _facts(session, nodes).items()}
    rows = session.run(_LISTINGS, change=changes)
    people = {author for change in changes.values() for author in change.author_iris}
    login = logins(session, people | {row[-1] for row in rows if row[-1]})
    for node, entry, role, release, pr, evidence, confidence, backporter in rows:
        number = _number(pr) if pr else None
        # A note that several changes share names the PRs of them all.
        if not number or number in changes[node].prs:
            changes[node].listings.append(
                Listing(
                    version_of(release) if release else None,
                    number,
                    role,
                    1.0 if confidence is None else float(confidence),
                    evidence or "",
                    login.get(backporter) if backporter else None,
                    entry,
                )
            )
    for node, landings in load_landings(session, changes).items():
        changes[node].landings = landings
        changes[node].tags = timeline_of(session, changes[node].project).tags
    for change in changes.values():
        change.listings.sort(key=lambda listing: listing.order)
        change.authors = [login[author] for author in change.author_iris]
    return changes


def _facts(session: Session, nodes: Iterable[Iri]) -> dict[Iri, dict[str, list[str]]]:
    wanted = sorted(set(nodes))
    if tables := session.lookups:
        return {node: facts for node, _, facts in tables.facts("change", wanted)}
    stated: dict[Iri, dict[str, list[str]]] = {node: {} for node in wanted}
    for node, relation, value in session.run(_FACTS, change=wanted):
        stated[node].setdefault(relation[len(RG) :], []).append(value)
    return stated


def _number(pr: str) -> int:
    return int(pr.rpartition("/")[2])


def _change(node: Iri, facts: dict[str, list[str]]) -> Change:
    def nodes(relation: str) -> list[Iri]:
        return cast(list[Iri], sorted(facts[relation])) if relation in facts else []

    origins = sorted(map(_number, nodes("origin")))
    return Change(
        iri=node,
        project=facts["project"][0].removeprefix(GITHUB),
        text=facts["summary"][0],
        origins=origins,
        prs=list(dict.fromkeys([*origins, *sorted(map(_number, nodes("includes")))])),
        kinds=sorted(facts.get("kind", ())),
        sigs=nodes("sig"),
        components=nodes("component"),
        keps=nodes("kep"),
        author_iris=nodes("originalAuthor"),
        action_required="actionRequired" in facts,
        addresses=list(map(local_name, nodes("addresses"))),
        bump=min(facts.get("bump", ()), default=None),
        reverted_by=nodes("revertedBy"),
        has_turns=not facts.keys().isdisjoint(("revertedBy", "revert", "reland", "supersededBy")),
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
    """The change that a PR belongs to; several for a pick of several origins."""
    rows = [*session.run(query, pr=[pr.iri]), *session.run(OF_A_LANDING, node=[pr.iri])]
    changes = load_changes(session, (row[0] for row in rows))
    if not changes:
        raise UnknownNameError(
            f"Notes mention {pr.label}, but none lists it, so they cannot tell where it is. "
            f"`relgraph show {pr.name}` gives the mentions."
        )
    return changes


def sources(session: Session, entries: Iterable[Iri]) -> dict[Iri, tuple[str, str]]:
    """Each entry's own text, and its file and line, or its commit."""
    wanted = set(entries)
    rows = session.run(_SOURCES, entry=sorted(wanted))
    found = {entry: (text, f"{file}:{line}") for entry, text, file, line in rows}
    return found | titles(session, sorted(wanted - found.keys()))
