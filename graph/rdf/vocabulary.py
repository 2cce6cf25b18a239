"""The graph's namespace and IRIs. ontology.ttl documents the terms; shapes.ttl constrains them."""

from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote, unquote

from relgraph.graph.model.lifecycles import GATE, INTERFACES, KEP, Thing
from relgraph.graph.model.projects import repository_in

RG = "urn:relgraph:vocab:"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = {"rg": RG, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}

GITHUB = "https://github.com/"
GRAPH = "urn:relgraph:graph"
FORMAT_VERSION = 3

ONTOLOGY = Path(__file__).with_name("ontology.ttl")
SHAPES = Path(__file__).with_name("shapes.ttl")


class Iri(str):
    """A string that names a node, as against one that is text."""

    __slots__ = ()


@lru_cache(maxsize=2**14)
def iri(kind: str, *parts: object) -> Iri:
    """`iri("release", "etcd-io/etcd", "v3.5.0")` is `urn:relgraph:release:etcd-io/etcd/v3.5.0`."""
    return Iri(f"urn:relgraph:{kind}:{quote('/'.join(map(str, parts)), errors='replace')}")


@lru_cache(maxsize=2**8)
def project_iri(project: str) -> Iri:
    return Iri(GITHUB + project)


def release_iri(project: str, version: object) -> Iri:
    return iri("release", project, version)


def thing_iri(project: str, thing: Thing) -> Iri:
    if thing.kind == KEP:
        return iri(KEP, thing.name)
    if thing.kind in INTERFACES:
        return iri("interface", project, thing.kind, thing.name)
    # The notes' own node for a gate knows no component.
    component = thing.component if thing.kind != GATE else None
    return iri(thing.kind, *filter(None, (project, component, thing.name)))


def pr_iri(project: str, number: int) -> Iri:
    return Iri(f"{GITHUB}{repository_in(project)}/pull/{number}")


def issue_iri(project: str, number: int) -> Iri:
    return Iri(f"{GITHUB}{repository_in(project)}/issues/{number}")


@lru_cache(maxsize=2**12)
def author_iri(login: str) -> Iri:
    login = login.lower()
    app = login.removesuffix("[bot]")
    return Iri(GITHUB + quote(login if app == login else f"apps/{app}", errors="replace"))


@cache
def term(name: str) -> Iri:
    return Iri(RG + name)


@lru_cache(maxsize=2**12)
def local_name(node: str) -> str:
    """The last part of an IRI: a term's name, a PR's number, a release's version."""
    return unquote(node[max(node.rfind("/"), node.rfind(":"), node.rfind("#")) + 1 :])


def number_of(pr: str) -> int:
    return int(pr.rpartition("/")[2])


def project_of(node: str) -> str:
    """The project in the IRI of something that belongs to one, such as a change or a release."""
    return unquote("/".join(node.split(":", 3)[3].split("/")[:2]))


def literal(value: object) -> str:
    """A value in N-Triples, which is also SPARQL."""
    if isinstance(value, Iri):
        return f"<{value}>"
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"'
    if isinstance(value, bool):
        return f'"{str(value).lower()}"^^<{XSD}boolean>'
    if isinstance(value, int):
        return f'"{value}"^^<{XSD}integer>'
    if isinstance(value, float):
        return f'"{value:g}"^^<{XSD}decimal>'
    if isinstance(value, datetime):
        return f'"{value.isoformat().replace("+00:00", "Z")}"^^<{XSD}dateTime>'
    return f'"{value}"^^<{XSD}date>'
