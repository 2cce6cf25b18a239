"""Finds the node that a user means by `#125767`, `@Carlory`, `SIG Network` or `kube proxy`."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from relgraph.graph.model.projects import repository_in
from relgraph.graph.model.versions import line_name
from relgraph.graph.rdf.vocabulary import GITHUB, RG, Iri, local_name, release_iri, term
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import capitalised, excerpt, name_key
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import git_histories
from relgraph.queries.store.timeline import timeline_of
from relgraph.queries.store.typed_versions import (
    TypedVersion,
    WhichProjectError,
    find_project,
    one_version,
    timeline_for,
    typed_version,
)

# In the order in which a bare name is tried, each with the prefix that settles a doubt.
NAMED_KINDS = {
    "Component": "component",
    "Sig": "sig",
    "FeatureGate": "gate",
    "Module": "module",
    "Metric": "metric",
    "Flag": "flag",
    "Kep": "kep",
    "Vulnerability": "cve",
    "Project": "project",
    "Author": "author",
    "Api": "api",
    "Interface": "interface",
}
ANY_KIND = (*NAMED_KINDS, "PullRequest", "Release", "Node")

VULNERABILITY = r"cve-\d|go-\d{4}-|ghsa-|pysec-|rustsec-"

_NOUNS = {
    "Reland": "re-land",
    "Api": "API",
    "Sig": "SIG",
    "Kep": "KEP",
    "Vulnerability": "CVE",
    "PullRequest": "PR",
}
_PR = re.compile(
    r"(?:(?:https?://)?(?:www\.)?github\.com/(?P<linked>[\w.-]+/[\w.-]+)/(?:pull|issues)/"
    r"|(?P<named>[\w.-]+/[\w.-]+)#|pr ?#?|#)?(?P<number>\d{1,9})(?:[/#?]\S*)?",
    re.I | re.ASCII,
)
_SHAPES = (
    (r"@|https://github\.com/(?:apps/)?(?=[\w-]+/?$)", "Author"),
    (r"sig[ /_-]", "Sig"),
    (rf"(?={VULNERABILITY})", "Vulnerability"),
    (r"(?=kep[- ]?\d)", "Kep"),
    (r"(?=--)", "Flag"),
    *((f"{prefix}:", kind) for kind, prefix in NAMED_KINDS.items()),
)


_PULL_REQUEST = Query[tuple[Iri, Iri]]("pull_request")
_NAMES = Query[tuple[Iri, Iri, str, str | None, Iri | None, str | None]]("names")
_AUTHORS = Query[tuple[Iri, str]]("authors")
_DESCRIPTIONS = Query[tuple[Iri, Iri, str]]("descriptions")


class UnknownNameError(RelgraphError):
    """The graph has nothing of that name."""


class Entity(NamedTuple):
    """A node that people can name: a PR, author, SIG, component, release, CVE and so on."""

    kind: str
    iri: Iri
    name: str
    label: str
    project: str | None = None


def noun(kind: str) -> str:
    return _NOUNS.get(kind) or re.sub(r"(?<=.)([A-Z])", r" \1", kind).lower()


def find(
    session: Session,
    typed: str | int,
    kinds: Collection[str] = ANY_KIND,
    project: str | None = None,
) -> Entity:
    """The one node of these kinds that was meant. A doubt between projects is an error."""
    text = str(typed).strip()
    if "Node" in kinds and text.strip("<>").startswith(("urn:relgraph:", GITHUB)):
        node = Iri(text.strip("<>"))
        if re.fullmatch(r"[\w:/.%~+-]+", node, re.ASCII) and (found := describe(session, [node])):
            return found[node]
    if "PullRequest" in kinds and (is_pr(text) or len(kinds) == 1):
        return single_match(find_prs(session, text, project), text)
    version = typed_version(text) if "Release" in kinds else None
    # A module such as gopkg.in/yaml.v2 looks like a tag with a prefix.
    if version and re.search(r"\d\.\d|^v\d", text.lower()) and not _is_other_name(session, version):
        timeline = timeline_for(session, [version], project)
        release = one_version(session, version, timeline)
        if release not in timeline.tags and (reason := timeline.why_unknown(release)):
            lines = ", ".join(map(line_name, list(timeline.known_lines)[-8:]))
            raise UnknownNameError(f"{capitalised(reason)}. Its last lines are {lines}.")
        node = release_iri(timeline.project, release)
        return Entity("Release", node, str(release), str(release), timeline.project)
    return _find_named(session, text, [kind for kind in NAMED_KINDS if kind in kinds], project)


def _is_other_name(session: Session, typed: TypedVersion) -> bool:
    timelines = (timeline_of(session, project) for project in session.projects)
    return bool(typed.tag and typed.tag.series) and not any(map(typed.named_in, timelines))


def is_pr(text: str) -> bool:
    return bool(_PR.fullmatch(text.strip()))


def find_prs(session: Session, text: str, project: str | None) -> list[Entity]:
    """The PR of that number in each project that has one."""
    typed = _PR.fullmatch(str(text).strip())
    if not typed:
        raise RelgraphError(f"'{excerpt(str(text))}' is not a PR. Give its number or its URL.")
    linked, chosen = (
        find_project(session, name) for name in (typed["linked"] or typed["named"], project)
    )
    if linked and chosen and linked != repository_in(chosen):
        raise RelgraphError(f"That PR is in {linked}, but --project says {chosen}.")
    number = int(typed["number"])
    found = [
        Entity("PullRequest", node, str(number), f"#{number}", home.removeprefix(GITHUB))
        for node, home in sorted(session.run(_PULL_REQUEST, number=[number]))
    ]
    found = [
        entity for entity in found if repository_in(linked or chosen or "") in ("", entity.project)
    ]
    if not found and git_histories(session):
        raise UnknownNameError(
            f"Neither a note nor a commit in the graph names #{number}. It may be an issue, still "
            "open, merged by rebase, or newer than the history."
        )
    if not found:
        raise UnknownNameError(
            f"No note in the graph lists #{number}. Many PRs have no release note, so this does "
            "not tell whether it was merged or backported."
        )
    return found


def single_match(entities: list[Entity], text: str) -> Entity:
    if len(entities) > 1:
        projects = [entity.project or entity.name for entity in entities]
        raise WhichProjectError(f"Several projects have '{excerpt(text)}'.", projects)
    return entities[0]


def _find_named(session: Session, text: str, kinds: list[str], project: str | None) -> Entity:
    name = text
    for shape, kind in _SHAPES:
        if kind in kinds and (prefix := re.match(shape, text, re.I)):
            name, kinds = text[prefix.end() :], [kind]
            break
    if kinds == ["Kep"] and name.isdigit():
        name = f"KEP-{name}"
    home, key = find_project(session, project), name_key(name)
    candidates = entities_of_kinds(session, kinds, home)
    by_key = session.cached(("keys", home, *kinds), lambda: _by_key(candidates))
    # The name as written, then in any spelling, then an alias.
    for matches in (
        lambda entity, _: name.lower() == entity.name.lower(),
        lambda entity, _: key in map(name_key, (entity.name, entity.label)),
        lambda entity, aliases: key in map(name_key, aliases),
    ):
        near = by_key.get(key, ()) if name else ()
        if found := [entity for entity in near if matches(entity, candidates[entity])]:
            return _choose(session, found, name, kinds)
    raise NoSuchNameError(name, kinds, candidates)


def _by_key(candidates: dict[Entity, list[str]]) -> dict[str, list[Entity]]:
    found = defaultdict(list)
    for entity, aliases in candidates.items():
        for key in set(map(name_key, (entity.name, entity.label, *aliases))):
            found[key].append(entity)
    return found


def _choose(session: Session, found: list[Entity], name: str, kinds: list[str]) -> Entity:
    found.sort(key=lambda entity: (kinds.index(entity.kind), entity.name != name, entity))
    best = found[0]
    single_match(
        list({entity.project: entity for entity in found if entity.kind == best.kind}.values()),
        name,
    )
    if others := [f"{NAMED_KINDS[entity.kind]}:{entity.name}" for entity in found[1:]]:
        session.note(
            f"Read '{name}' as the {noun(best.kind)} {best.name}. It could also be "
            f"{', '.join(others)}."
        )
    return best


class NoSuchNameError(UnknownNameError):
    """It looks for near names only when asked, as that takes longer than most answers."""

    def __init__(self, name: str, kinds: list[str], candidates: Collection[Entity]) -> None:
        super().__init__(name)
        self._name, self._kinds, self._candidates = name, kinds, candidates

    @cached_property
    def near(self) -> list[Entity]:
        import difflib

        names = {name_key(entity.name): entity for entity in self._candidates}
        key = name_key(self._name)[:100]
        containing = sorted((other for other in names if key and key in other), key=len)
        close = [*difflib.get_close_matches(key, names, n=4, cutoff=0.7), *containing]
        return [names[other] for other in list(dict.fromkeys(close))[:5]]

    @property
    def problem(self) -> str:
        kinds = self._kinds
        what = f"no {noun(kinds[0])}" if len(kinds) == 1 else "nothing"
        message = f"The graph has {what} called '{excerpt(self._name)}'."
        if not self.near and 1 < len(kinds) < len(NAMED_KINDS):
            return f"{message} Give the name of a {' or '.join(map(noun, kinds))}."
        return message

    def __str__(self) -> str:
        hint = ", ".join(entity.name for entity in self.near)
        return f"{self.problem} Did you mean: {hint}?" if hint else self.problem

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return UnknownNameError, (str(self),)


def entities_of_kinds(
    session: Session, kinds: list[str], project: str | None
) -> dict[Entity, list[str]]:
    """Every node of these kinds, with its aliases."""
    return session.cached(("names", project, *kinds), lambda: _named(session, kinds, project))


def _named(session: Session, kinds: list[str], project: str | None) -> dict[Entity, list[str]]:
    found: dict[Entity, list[str]] = {}
    others = (term(kind) for kind in kinds if kind != "Author")
    for node, kind, name, label, home, alias in session.run(_NAMES, type=others):
        owner = home and home.removeprefix(GITHUB)
        if not (project and owner and owner != project):
            entity = Entity(local_name(kind), node, name, label or name, owner)
            found.setdefault(entity, []).extend(filter(None, [alias]))
    authors = session.run_cached(_AUTHORS) if "Author" in kinds else ()
    return found | {Entity("Author", node, login, f"@{login}"): [] for node, login in authors}


def describe(session: Session, nodes: Collection[Iri], whole: bool = False) -> dict[Iri, Entity]:
    """A kind and a label for each node that the graph has. A long text is cut, unless `whole`."""
    known: dict[Iri, Entity] = {} if whole else session.cached(_DESCRIPTIONS, dict)
    known.update(_describe(session, {node for node in nodes if node not in known}, whole))
    return {node: known[node] for node in sorted(nodes) if node in known}


def _describe(session: Session, nodes: Collection[Iri], whole: bool) -> dict[Iri, Entity]:
    stated: dict[Iri, dict[str, str]] = defaultdict(dict)
    for node, relation, value in sorted(session.run(_DESCRIPTIONS, node=sorted(nodes))):
        stated[node][local_name(relation)] = value
    found = {}
    for node, facts in ((node, facts) for node, facts in stated.items() if "type" in facts):
        kind, login, label, home = (
            facts["type"].removeprefix(RG),
            *map(facts.get, ("login", "label", "project")),
        )
        name, text = facts.get("name") or login or local_name(node), _words(kind, facts)
        if kind in ("PullRequest", "Issue"):
            label = f"#{name}"
        elif kind == "Author":
            label = f"@{login}"
        elif kind in ("Revert", "Reland"):
            label = f"{noun(kind)} of #{node.split('/')[-2]}"
        elif kind == "Landing":
            label = f"commit {name}"
        elif kind in ("GateStage", "Advisory", "ModuleRange"):
            label = " ".join(node.split("/")[-2:])
        label = label or (text if whole or not text else excerpt(text, 100)) or name
        found[node] = Entity(kind, node, name, label, home and home.removeprefix(GITHUB))
    return found


def _words(kind: str, facts: dict[str, str]) -> str | None:
    if "module" in facts:
        return unquote(facts["module"].split(":", 3)[3])
    if "inLine" in facts and (what := facts.get("event") or facts.get("state")):
        return f"{what} in {facts['inLine']}"
    names = ("description",) if kind == "KnownIssue" else ("text", "summary", "message")
    return next(filter(None, map(facts.get, names)), None)
