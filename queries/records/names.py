"""Finds the node that a user means by `#125767`, `@Carlory`, `SIG Network` or `kube proxy`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from relgraph.graph.errors import RelgraphError
from relgraph.graph.projects import repository_in
from relgraph.graph.rdf.vocabulary import GITHUB, RG, Iri, local_name, release_iri, term
from relgraph.graph.text import excerpt, name_key
from relgraph.graph.versions import line_name
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.records.tags import git_histories
from relgraph.queries.records.timeline import timeline_of
from relgraph.queries.records.typed_versions import (
    TypedVersion,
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


_PULL_REQUEST = Query[tuple[Iri, Iri]](__file__, "pull_request")
_NAMES = Query[tuple[Iri, Iri, str | None, str | None, str | None, Iri | None, str | None]](
    __file__,
    "names",
    lambda tables, type: [
        (node, kind, *facts)
        for kind, node, *facts in tables.rows("named", type, "name login label project alias")
    ],
)
_DESCRIPTIONS = Query[tuple[Iri, Iri, str | None, str | None, str | None, Iri | None, str | None]](
    __file__, "descriptions"
)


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
    if "PullRequest" in kinds and (_PR.fullmatch(text) or len(kinds) == 1):
        return single_match(find_prs(session, text, project), text)
    version = typed_version(text) if "Release" in kinds else None
    # A module such as gopkg.in/yaml.v2 looks like a tag with a prefix.
    if version and re.search(r"\d\.\d|^v\d", text.lower()) and not _is_other_name(session, version):
        timeline = timeline_for(session, [version], project)
        release = one_version(session, version, timeline)
        if release not in timeline.tags and (reason := timeline.why_unknown(release)):
            lines = ", ".join(map(line_name, list(timeline.known_lines)[-8:]))
            raise UnknownNameError(f"{reason[0].upper()}{reason[1:]}. Its last lines are {lines}.")
        node = release_iri(timeline.project, release)
        return Entity("Release", node, str(release), str(release), timeline.project)
    return _find_named(session, text, [kind for kind in NAMED_KINDS if kind in kinds], project)


def _is_other_name(session: Session, typed: TypedVersion) -> bool:
    timelines = (timeline_of(session, project) for project in session.projects)
    return bool(typed.tag and typed.tag.series) and not any(map(typed.named_in, timelines))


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
        projects = ", ".join(entity.project or entity.name for entity in entities)
        raise RelgraphError(
            f"Several projects have '{excerpt(text)}'. Add --project with one of: {projects}."
        )
    return entities[0]


def _find_named(session: Session, text: str, kinds: list[str], project: str | None) -> Entity:
    name = text
    for shape, kind in _SHAPES:
        if kind in kinds and (prefix := re.match(shape, text, re.I)):
            name, kinds = text[prefix.end() :], [kind]
            break
    if kinds == ["Kep"] and name.isdigit():
        name = f"KEP-{name}"
    candidates = entities_of_kinds(session, kinds, find_project(session, project))
    key = name_key(name)
    # The name as written, then in any spelling, then an alias.
    for matches in (
        lambda entity, _: name.lower() == entity.name.lower(),
        lambda entity, _: key in map(name_key, (entity.name, entity.label)),
        lambda entity, aliases: key in map(name_key, aliases),
    ):
        if found := [
            entity for entity, aliases in candidates.items() if name and matches(entity, aliases)
        ]:
            return _choose(session, found, name, kinds)
    raise UnknownNameError(_suggest(name, kinds, list(candidates)))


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


def _suggest(name: str, kinds: list[str], candidates: list[Entity]) -> str:
    import difflib

    names = {name_key(entity.name): entity.name for entity in candidates}
    key = name_key(name)[:100]
    containing = sorted((other for other in names if key and key in other), key=len)
    close = [*difflib.get_close_matches(key, names, n=4, cutoff=0.7), *containing]
    what = f"no {noun(kinds[0])}" if len(kinds) == 1 else "nothing"
    hint = ", ".join(names[other] for other in list(dict.fromkeys(close))[:5])
    message = f"The graph has {what} called '{excerpt(name)}'."
    if not hint and 1 < len(kinds) < len(NAMED_KINDS):
        return f"{message} Give the name of a {' or '.join(map(noun, kinds))}."
    return f"{message} Did you mean: {hint}?" if hint else message


def entities_of_kinds(
    session: Session, kinds: list[str], project: str | None
) -> dict[Entity, list[str]]:
    """Every node of these kinds, with its aliases."""
    found: dict[Entity, list[str]] = {}
    rows = session.remembered(("names", *kinds), lambda: session.run(_NAMES, type=map(term, kinds)))
    for node, kind, name, login, label, home, alias in rows:
        owner = home and home.removeprefix(GITHUB)
        if not (project and owner and owner != project):
            entity = Entity(
                local_name(kind), node, name or login or "", label or name or f"@{login}", owner
            )
            found.setdefault(entity, []).extend(filter(None, [alias]))
    return found


def describe(session: Session, nodes: Collection[Iri]) -> dict[Iri, Entity]:
    """A kind and a label for each of these nodes that the graph has."""
    found = {}
    for node, class_iri, name, login, label, home, text in session.run(
        _DESCRIPTIONS, node=sorted(nodes)
    ):
        kind = class_iri.removeprefix(RG)
        name = name or login or local_name(node)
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
        label = label or (excerpt(text, 100) if text else name)
        found[node] = Entity(kind, node, name, label, home and home.removeprefix(GITHUB))
    return found
