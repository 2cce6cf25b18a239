import csv
import json
import re
from xml.etree import ElementTree

import networkx as nx
import pyshacl
import pytest
import rdflib
from histories import every_git_fact
from support import EVERY_FACT, HOSTILE, ROOT, SAMPLE, Built, note, release, write_files

import relgraph

RG = rdflib.Namespace("urn:relgraph:vocab:")
ODD = ['=HYPERLINK("x")', "'=already quoted", "@SUM(1)", "+1 → é\n  second line", HOSTILE]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    odd = release("v1.33.0", *(note(text, 131000 + n) for n, text in enumerate(ODD)))
    return Built(
        [SAMPLE, *write_files(folder, odd), *write_files(folder, EVERY_FACT)],
        folder / "graph",
        git=every_git_fact(folder / "clone"),
    )


@pytest.fixture(scope="module")
def triples(built):
    return built.graph.to_rdflib()


def facts_of_rdf(graph):
    def short(term):
        return re.split("[#:]", term)[-1]

    def plain(term):
        if getattr(term, "datatype", None) == rdflib.XSD.dateTime:
            return f"{term.toPython():%Y-%m-%dt%H:%M:%Sz}"
        return str(term.toPython()).lower().removesuffix(".0")

    return {
        (str(s), short(p), short(o) if p == rdflib.RDF.type else plain(o))
        for s, p, o in graph
        if p != rdflib.RDFS.label
    }


def facts_of_nodes(nodes, edges):
    facts = {
        (source, relation, target.lower().removesuffix(".0")) for source, relation, target in edges
    }
    for key, attributes in nodes.items():
        for name, value in attributes.items():
            is_list = name in ("kind", "area", "commit", "alias", "affectedText", "fixedText")
            is_list |= name in ("gitCommit", "ownCommit")
            for one in json.loads(value) if is_list else [value]:
                facts.add(
                    (key, name, one if name == "type" else str(one).lower().removesuffix(".0"))
                )
    return {fact for fact in facts if fact[1] != "label"}


@pytest.mark.parametrize("suffix", ["ttl", "nt", "jsonld"])
def test_rdf_reads_back_whole(built, triples, suffix):
    (path,) = built.graph.export(f"out.{suffix}")
    assert set(rdflib.Graph().parse(path)) == set(triples)


@pytest.mark.parametrize(("suffix", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_gephi_files_read_back_whole(built, triples, suffix, read):
    graph = read(*built.graph.export(f"out.{suffix}"))
    edges = [
        (source, relation, target) for source, target, relation in graph.edges(data="relation")
    ]
    assert facts_of_nodes(dict(graph.nodes(data=True)), edges) == facts_of_rdf(triples)


def test_csv_reads_back_whole_and_no_cell_is_a_formula(built, triples):
    nodes, edges = (
        [*csv.reader(path.open(newline="", encoding="utf-8"))]
        for path in built.graph.export("out.csv")
    )
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for row in nodes for cell in row)
    names = ["id", "type", *(name.split(":")[0] for name in nodes[0][2:])]
    restored = {
        row[0]: {
            name: re.sub(r"^'(?=['\s]*[=+@-])", "", cell)
            for name, cell in zip(names[1:], row[1:], strict=True)
            if cell
        }
        for row in nodes[1:]
    }
    assert facts_of_nodes(restored, edges[1:]) == facts_of_rdf(triples)


def test_exact_csv_has_every_text_as_it_is(built, triples, tmp_path):
    built.run("export", "--exact", "-o", "out.csv")
    nodes, edges = (
        [*csv.reader((tmp_path / f"out.{part}.csv").open(newline="", encoding="utf-8"))]
        for part in ("nodes", "edges")
    )
    names = ["type", *(name.split(":")[0] for name in nodes[0][2:])]
    read = {row[0]: {n: c for n, c in zip(names, row[1:], strict=True) if c} for row in nodes[1:]}
    assert any(node.get("name", "").startswith("--") for node in read.values())
    assert facts_of_nodes(read, edges[1:]) == facts_of_rdf(triples)


def test_no_two_gexf_edges_have_the_same_ends_and_kind(built):
    edges = ElementTree.parse(*built.graph.export("out.gexf")).findall(".//{*}edge")
    ends = [(edge.get("source"), edge.get("target"), edge.attrib["kind"]) for edge in edges]
    assert len({edge[:2] for edge in ends}) < len(set(ends)) == len(ends)


def test_a_filtered_export_is_closed_and_holds_only_its_changes(built):
    part = built.graph.to_rdflib(component="endpoints-controller", kind="bug")
    assert len(set(part.subjects(rdflib.RDF.type, RG.Change))) == 1
    linked = {o for _, p, o in part if isinstance(o, rdflib.URIRef) and p != rdflib.RDF.type}
    assert linked <= set(part.subjects())
    assert (None, RG.module, None) in built.graph.to_rdflib(since="1.28.9", until="1.28.9")


def test_an_unknown_suffix_is_refused(built):
    with pytest.raises(relgraph.RelgraphError, match=r"\.graphml"):
        built.graph.export("out.xlsx")


def test_networkx(built):
    graph = built.graph.to_networkx()
    pick = "https://github.com/kubernetes/kubernetes/pull/126044"
    targets = {relation: target for _, target, relation in graph.out_edges(pick, data="relation")}
    assert graph.nodes[targets["cherryPickOf"]]["number"] == 125767


def test_the_shapes_accept_the_graph_and_refuse_a_broken_one(triples):
    shapes = rdflib.Graph().parse(ROOT / "graph/rdf/shapes.ttl")
    conforms, _, text = pyshacl.validate(triples, shacl_graph=shapes)
    assert conforms, text[:2000]
    broken = triples + rdflib.Graph()
    broken.remove((None, RG.rank, None))
    assert not pyshacl.validate(broken, shacl_graph=shapes)[0]


def test_the_ontology_and_the_shapes_have_the_same_terms(triples):
    ontology, shapes = (
        rdflib.Graph().parse(ROOT / f"graph/rdf/{name}.ttl") for name in ("ontology", "shapes")
    )
    documented = set(ontology.subjects(rdflib.RDFS.comment)) - {rdflib.URIRef(RG)}
    assert documented == {
        *shapes.objects(None, rdflib.SH.path),
        *shapes.objects(None, rdflib.SH.targetClass),
    }
    assert {term for triple in triples for term in triple[1:] if term.startswith(RG)} <= documented
