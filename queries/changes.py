"""Loads changes with their listings, and gives the columns that every row about a change has."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from relgraph.graph.versions import Line, Version
from relgraph.graph.vocabulary import GITHUB, RG, Iri, local_name, pr_iri
from relgraph.queries.names import Thing, UnknownNameError
from relgraph.queries.session import Session, values
from relgraph.queries.timeline import version_of


class Listing(NamedTuple):
    """A change as one release lists it under one PR."""

    release: Version | None
    pr: int | None
    role: str
    confidence: float
    evidence: str
    backporter: str | None
    entry: Iri

    @property
    def order(self) -> tuple[object, ...]:
        return (
            self.release is None,
            self.release or (),
            self.pr or 0,
            self.entry,
            self.backporter or "",
        )

    def __str__(self) -> str:
        where = str(self.release or "an unknown release")
        return f"{where} as #{self.pr}" if self.pr else where


@dataclass(eq=False)
class Change:
    iri: Iri
    # Its properties in the graph, each with a sorted list of values.
    facts: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    listings: list[Listing] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)

    def names(self, relation: str) -> list[str]:
        return [local_name(node) for node in self.facts[relation]]

    @property
    def project(self) -> str:
        return str(self.facts["project"][0]).removeprefix(GITHUB)

    @property
    def text(self) -> str:
        return str(self.facts["summary"][0])

    @property
    def action_required(self) -> bool:
        return bool(self.facts["actionRequired"])

    @property
    def origins(self) -> list[int]:
        return sorted(map(int, self.names("origin")))

    @property
    def prs(self) -> list[int]:
        """The origin first."""
        return list(dict.fromkeys([*self.origins, *sorted(map(int, self.names("includes")))]))

    @property
    def url(self) -> str | None:
        return pr_iri(self.project, self.prs[0]) if self.facts["includes"] else None

    @property
    def label(self) -> str:
        return f"#{self.prs[0]}" if self.facts["includes"] else "a note with no PR"

    @property
    def byline(self) -> str:
        return f"{self.label} by @{', @'.join(self.authors)}" if self.authors else self.label

    @property
    def releases(self) -> list[Version]:
        return [listing.release for listing in self.listings if listing.release]

    @property
    def main_line(self) -> Line | None:
        return next((release.line for release in self.releases if release.on_main), None)

    @property
    def backported_to(self) -> list[Line]:
        picks = (found.release for found in self.listings if found.role == "backport")
        return sorted({release.line for release in picks if release})

    @property
    def first_releases(self) -> list[Version]:
        """In each line, the first final release to list it, or else the first pre-release."""
        first: dict[Line, Version] = {}
        fresh = [
            found.release for found in self.listings if found.release and found.role != "repeat"
        ]
        for release in sorted(fresh, key=lambda release: (release.prerelease, release)):
            first.setdefault(release.line, release)
        return sorted(first.values())

    @property
    def home(self) -> Version | None:
        """Where it counts as new: its release on the main branch, or else its newest line's."""
        return self.first_releases[-1] if self.releases else None

    @property
    def order(self) -> tuple[object, ...]:
        home = self.home
        return self.project, home.final if home else (), self.prs, self.iri

    def columns(self) -> dict[str, Any]:
        """The fields of a ChangeRow."""
        return {
            "prs": self.prs,
            "text": self.text,
            "url": self.url,
            "releases": list(map(str, self.first_releases)),
            "kinds": list(self.facts["kind"]),
            "sigs": self.names("sig"),
            "components": self.names("component"),
            "authors": self.authors,
            "action_required": self.action_required,
            "project": self.project,
            "change": self.iri,
        }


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
    changes = {node: Change(node) for node in sorted(set(nodes))}
    for node, relation, value in session.run("lookups/change_facts", change=changes):
        changes[node].facts[relation[len(RG) :]].append(value)
    rows = session.run("lookups/listings", change=changes)
    people = {author for change in changes.values() for author in change.facts["originalAuthor"]}
    login = logins(session, people | {row[-1] for row in rows if row[-1]})
    for node, entry, role, release, pr, evidence, confidence, backporter in rows:
        # A note that several changes share names the PRs of them all.
        if not pr or pr in changes[node].facts["includes"]:
            changes[node].listings.append(
                Listing(
                    release and version_of(release),
                    pr and int(local_name(pr)),
                    role,
                    1.0 if confidence is None else float(confidence),
                    evidence or "",
                    login.get(backporter),
                    entry,
                )
            )
    for change in changes.values():
        for facts in change.facts.values():
            facts.sort()
        change.listings.sort(key=lambda listing: listing.order)
        change.authors = [login[author] for author in change.facts["originalAuthor"]]
    return sorted(changes.values(), key=lambda change: change.order)


def logins(session: Session, authors: Iterable[Iri]) -> dict[Iri, str]:
    return {row[0]: row[1] for row in session.run("lookups/logins", author=sorted(authors))}


def changes_of_pr(session: Session, pr: Thing, query: str = "backports") -> list[Change]:
    """The change that a PR belongs to; several for a pick of several origins."""
    changes = load_changes(session, (row[0] for row in session.run(query, pr=[pr.iri])))
    if not changes:
        raise UnknownNameError(
            f"Notes mention {pr.label}, but none lists it, so they cannot tell where it is. "
            f"`relgraph show {pr.name}` gives the mentions."
        )
    return changes


# How a change is tied to each kind of thing: directly, or through one of its entries.
_RELATIONS = {
    "Sig": "sig",
    "Component": "component",
    "Author": "originalAuthor",
    "Kep": "kep",
    "PullRequest": "includes",
    "Project": "project",
}
_ENTRY_RELATIONS = {
    "FeatureGate": "featureGate",
    "Flag": "flag",
    "Metric": "metric",
    "Vulnerability": "vulnerability",
    "Release": "release",
}
KINDS_WITH_CHANGES = (*_RELATIONS, *_ENTRY_RELATIONS)


def about(thing: Thing) -> str:
    """The SPARQL pattern that ties `?change` to a thing."""
    binding = f"  {values('thing', [thing.iri])}\n"
    if thing.kind in _RELATIONS:
        return f"{binding}  ?change rg:{_RELATIONS[thing.kind]} ?thing .\n"
    return f"{binding}  ?naming rg:{_ENTRY_RELATIONS[thing.kind]} ?thing ; rg:change ?change .\n"


def matching(session: Session, patterns: str, query: str = "lookups/changes") -> list[Iri]:
    """The changes that fit these patterns."""
    return sorted({row[0] for row in session.run(query, patterns)})


def sources(session: Session, entries: Iterable[Iri]) -> dict[Iri, tuple[str, str]]:
    """Each entry's own text, and its file and line."""
    rows = session.run("lookups/sources", entry=sorted(set(entries)))
    return {entry: (text, f"{file}:{line}") for entry, text, file, line in rows}
