"""Finds the node that a user means by `#125767`, `@Carlory`, `SIG Network` or `kube proxy`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from relgraph.graph.errors import RelgraphError
from relgraph.graph.text import excerpt, name_key
from relgraph.graph.versions import line_name
from relgraph.graph.vocabulary import GITHUB, RG, Iri, local_name, release_iri, term
from relgraph.queries.session import Session
from relgraph.queries.typed_versions import find_project, one_version, timeline_for, typed_version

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
}
ANY_KIND = (*NAMED_KINDS, "PullRequest", "Release", "Node")

_NOUNS = {"Sig": "SIG", "Kep": "KEP", "Vulnerability": "CVE", "PullRequest": "PR"}
_PR = re.compile(
    r"(?:(?:https?://)?(?:www\.)?github\.com/(?P<linked>[\w.-]+/[\w.-]+)/(?:pull|issues)/"
    r"|(?P<named>[\w.-]+/[\w.-]+)#|pr ?#?|#)?(?P<number>\d{1,9})(?:[/#?]\S*)?",
    re.I | re.ASCII,
)
_SHAPES = (
    (r"@|https://github\.com/(?:apps/)?(?=[\w-]+/?$)", "Author"),
    (r"sig[ /_-]", "Sig"),
    (r"(?=cve-\d)", "Vulnerability"),
    (r"(?=kep[- ]?\d)", "Kep"),
    (r"(?=--)", "Flag"),
    *((f"{prefix}:", kind) for kind, prefix in NAMED_KINDS.items()),
)


class UnknownNameError(RelgraphError):
    """The graph has nothing of that name."""


class Thing(NamedTuple):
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
) -> Thing:
    """The one node of these kinds that was meant. A doubt between projects is an error."""
    text = str(typed).strip()
    if "Node" in kinds and text.strip("<>").startswith(("urn:relgraph:", GITHUB)):
        node = Iri(text.strip("<>"))
        if re.fullmatch(r"[\w:/.%~+-]+", node, re.ASCII) and (found := describe(session, [node])):
            return found[node]
    if "PullRequest" in kinds and (_PR.fullmatch(text) or len(kinds) == 1):
        return only(find_prs(session, text, project), text)
    if "Release" in kinds and (version := typed_version(text)):
        known = timeline_for(session, [version], project)
        release = one_version(session, version, known)
        if reason := known.why_unknown(release):
            lines = ", ".join(map(line_name, list(known.lines)[-8:]))
            raise UnknownNameError(f"{reason[0].upper()}{reason[1:]}. Its last lines are {lines}.")
        node = release_iri(known.project, release)
        return Thing("Release", node, str(release), str(release), known.project)
    return _find_named(session, text, [kind for kind in NAMED_KINDS if kind in kinds], project)


def find_prs(session: Session, text: str, project: str | None) -> list[Thing]:
    """The PR of that number in each project that has one."""
    typed = _PR.fullmatch(str(text).strip())
    if not typed:
        raise RelgraphError(f"'{excerpt(str(text))}' is not a PR. Give its number or its URL.")
    linked, chosen = (
        find_project(session, name) for name in (typed["linked"] or typed["named"], project)
    )
    if linked and chosen and linked != chosen:
        raise RelgraphError(f"That PR is in {linked}, but --project says {chosen}.")
    number = int(typed["number"])
    found = [
        Thing("PullRequest", node, str(number), f"#{number}", home.removeprefix(GITHUB))
        for node, home in sorted(session.run("lookups/pull_request", number=[number]))
    ]
    found = [thing for thing in found if (linked or chosen) in (None, thing.project)]
    if not found:
        raise UnknownNameError(
            f"No note in the graph lists #{number}. Many PRs have no release note, so this does "
            "not tell whether it was merged or backported."
        )
    return found


def only(things: list[Thing], text: str) -> Thing:
    if len(things) > 1:
        projects = ", ".join(thing.project or thing.name for thing in things)
        raise RelgraphError(
            f"Several projects have '{excerpt(text)}'. Add --project with one of: {projects}."
        )
    return things[0]


def _find_named(session: Session, text: str, kinds: list[str], project: str | None) -> Thing:
    name = text
    for shape, kind in _SHAPES:
        if kind in kinds and (prefix := re.match(shape, text, re.I)):
            name, kinds = text[prefix.end() :], [kind]
            break
    if kinds == ["Kep"] and name.isdigit():
        name = f"KEP-{name}"
    known = catalogue(session, kinds, find_project(session, project))
    key = name_key(name)
    # The name as written, then in any spelling, then an alias.
    for matches in (
        lambda thing, _: name.lower() == thing.name.lower(),
        lambda thing, _: key in map(name_key, (thing.name, thing.label)),
        lambda thing, aliases: key in map(name_key, aliases),
    ):
        if found := [thing for thing, aliases in known.items() if name and matches(thing, aliases)]:
            return _choose(session, found, name, kinds)
    raise UnknownNameError(_suggest(name, kinds, list(known)))


def _choose(session: Session, found: list[Thing], name: str, kinds: list[str]) -> Thing:
    found.sort(key=lambda thing: (kinds.index(thing.kind), thing.name != name, thing))
    best = found[0]
    only(list({thing.project: thing for thing in found if thing.kind == best.kind}.values()), name)
    if others := [f"{NAMED_KINDS[thing.kind]}:{thing.name}" for thing in found[1:]]:
        session.note(
            f"Read '{name}' as the {noun(best.kind)} {best.name}. It could also be "
            f"{', '.join(others)}."
        )
    return best


def _suggest(name: str, kinds: list[str], known: list[Thing]) -> str:
    import difflib

    names = {name_key(thing.name): thing.name for thing in known}
    key = name_key(name)[:100]
    containing = sorted((other for other in names if key and key in other), key=len)
    close = [*difflib.get_close_matches(key, names, n=4, cutoff=0.7), *containing]
    what = f"no {noun(kinds[0])}" if len(kinds) == 1 else "nothing"
    hint = ", ".join(names[other] for other in list(dict.fromkeys(close))[:5])
    message = f"The graph has {what} called '{excerpt(name)}'."
    if not hint and 1 < len(kinds) < len(NAMED_KINDS):
        return f"{message} Give the name of a {' or '.join(map(noun, kinds))}."
    return f"{message} Did you mean: {hint}?" if hint else message


def catalogue(session: Session, kinds: list[str], project: str | None) -> dict[Thing, list[str]]:
    """Every node of these kinds, with its aliases."""
    found: dict[Thing, list[str]] = {}
    rows = session.remembered(
        ("names", *kinds), lambda: session.run("lookups/names", type=map(term, kinds))
    )
    for node, kind, name, login, label, home, alias in rows:
        home = home and home.removeprefix(GITHUB)
        if not (project and home and home != project):
            thing = Thing(local_name(kind), node, name or login, label or name or f"@{login}", home)
            found.setdefault(thing, []).extend(filter(None, [alias]))
    return found


def describe(session: Session, nodes: Collection[Iri]) -> dict[Iri, Thing]:
    """A kind and a label for each of these nodes that the graph has."""
    found = {}
    for node, kind, name, login, label, home, text in session.run(
        "lookups/labels", node=sorted(nodes)
    ):
        kind = kind.removeprefix(RG)
        name = name or login or local_name(node)
        if kind in ("PullRequest", "Issue"):
            label = f"#{name}"
        elif kind == "Author":
            label = f"@{login}"
        elif kind in ("GateStage", "Advisory"):
            label = " ".join(node.split("/")[-2:])
        label = label or (excerpt(text, 100) if text else name)
        found[node] = Thing(kind, node, name, label, home and home.removeprefix(GITHUB))
    return found
