import json
import re
import signal

import psutil
import pytest
import rdflib
from support import NAMING_THE_GRAPH, RUNAWAY, interruptible, wait_until

import relgraph

COUNT = "SELECT (COUNT(*) AS ?n) { ?e rg:pullRequest/rg:number 127417 }"


def test_all_four_forms(sample):
    graph = sample.graph
    assert graph.sparql(COUNT) == [{"n": 6}]
    assert graph.sparql("ASK { [] rg:login 'carlory' }") is True
    assert len(graph.sparql("CONSTRUCT WHERE { ?p rg:cherryPickOf ?o . ?o rg:number 125767 }")) == 4
    assert isinstance(graph.sparql("DESCRIBE <https://github.com/carlory>"), rdflib.Graph)


def test_from_an_argument_a_file_or_standard_input(sample, tmp_path):
    (tmp_path / "q.rq").write_text(COUNT, "utf-16")
    for arguments, stdin in (
        ([COUNT], None),
        (["q.rq"], None),
        (["-f", "q.rq"], None),
        (["-"], COUNT),
        ([], COUNT),
    ):
        reply = json.loads(sample.run("sparql", *arguments, "--format", "json", stdin=stdin).stdout)
        assert reply["results"]["bindings"][0]["n"]["value"] == "6"


@pytest.mark.parametrize("form", ["json", "xml", "csv", "tsv"])
def test_w3c_result_formats(sample, tmp_path, form):
    sample.run("sparql", COUNT, "-o", f"out.{form}")
    with (tmp_path / f"out.{form}").open("rb") as file:
        assert [str(row.n) for row in rdflib.query.Result.parse(file, form)] == ["6"]


# Each has ‸ where its mistake is.
MISTAKES = [
    ("SELECT ‸?name (COUNT(*) AS ?n) {\n  ?s rg:name ?name\n}", "neither in GROUP BY"),
    (
        "SELECT ?s ‸?name (COUNT(*) AS ?n) {\n  ?s rg:name ?name\n}\nGROUP BY ?s",
        "?name is selected",
    ),
    ("SELECT * {\n  ?s ?p ?o\n}\nLIMIT ‸three\nOFFSET 2", "whole number"),
    ("SELECT * {\n  ?s rg:number ?n\n  FILTER (?n ‸== 5)\n}", "write = for =="),
    ('SELECT * {\n  ?s rg:name ‸"kubelet .\n  ?s rg:alias "x"\n}', "never closed"),
    ('SELECT * {\n  ?s rg:text ?t\n  FILTER (‸CONT(?t, "x"))\n}', "did you mean CONTAINS"),
    ("SELECT (‸CONT(*) AS ?n) {\n  ?s ?p ?o\n}", "did you mean COUNT"),
    ("‸SELEC ?s\nWHERE {\n  ?s ?p ?o\n}", "did you mean SELECT"),
    ("SELECT ?s\n‸WERE {\n  ?s ?p ?o\n}", "did you mean WHERE"),
    ("SELECT ?s {\n  ?s ‸nope:text ?t\n}", "nope: is not declared"),
    ("SELECT ?s {\n  ?s rg:text ?t\n  ‸?s rg:role ?r\n}", "a full stop is missing"),
    ("SELECT ?s {\n  ?s rg:text ?t\n  ‸rg:role ?r .\n}", "a semicolon is missing"),
    ("SELECT ?s ‸{\n  ?s rg:text ?t\n  OPTIONAL { ?s rg:role ?r }\n", "{ is never closed"),
    ("SELECT ?s {\n  ?s rg:number ?n\n  FILTER ‸(?n > 5\n}", "( is never closed"),
    ("SELECT ?s {\n  ?s ?p ?o\n}\n‸}\nLIMIT 1", "closes nothing"),
    ("SELECT ?s‸, ?t {\n  ?s rg:text ?t\n}", "no comma"),
    ("SELECT ‸COUNT(?s) {\n  ?s ?p ?o\n}", "AS ?name"),
    ("SELECT (COUNT(?s)‸) {\n  ?s ?p ?o\n}", "needs a name"),
    ("SELECT ?s {\n  ?s rg:name ‸kubelet .\n}", 'a text "kubelet"'),
    ("SELECT ?s {\n  ?s rg:number ?n\n  FILTER (?n > 1 ‸AND ?n < 9)\n}", "write && for AND"),
    ("SELECT ?s { ?s rg:name ‸kube-proxy }", 'a text is written "kube-proxy"'),
    ("SELECT ?s { ?s rg:version ‸v1.29.7. }", 'a text is written "v1.29.7"'),
    ("SELECT ?s { ?s rg:version ‸1.29.7 }", 'a text is written "1.29.7"'),
    ("SELECT ?s { ?s rg:author ‸https://github.com/ann }", "written <https://github.com/ann>"),
    ("SELECT ?s { ?s rg:sig ‸urn:relgraph:sig:node }", "written <urn:relgraph:sig:node>"),
    ("SELECT ?s { ?s a rg:Change‸, ?s rg:text ?t }", "not a comma"),
    ("SELECT ?s {\n  ?s ?p ?o\n}\nORDER ‸?s", "BY is missing"),
    (
        '# "a comment\r\nSELECT ?s {\r\n\t?s rg:text "é" FILTER (‸shout(?s))\r\n}',
        "no function shout",
    ),
]


@pytest.mark.parametrize(("marked", "cause"), MISTAKES)
def test_a_syntax_error_is_shown_at_its_place_with_its_cause(sample, marked, cause):
    before = marked.partition("‸")[0].split("\n")
    with pytest.raises(relgraph.RelgraphError) as raised:
        sample.graph.sparql(marked.replace("‸", ""))
    assert f"line {len(before)}, column {len(before[-1]) + 1}: " in str(raised.value)
    assert cause in str(raised.value)


def test_a_syntax_error_that_cannot_be_placed_gets_no_place(sample):
    result = sample.run("sparql", "SELECT * {\n  ?s ?p ?o BIND (1 AS ?s)\n}")
    assert result.returncode == 2 and "expected" not in result.stderr


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("SELECT * { ?s rg:auther ?a }", "no rg:auther. Did you mean rg:author?"),
        ("SELECT (COUNT(*) AS ?n) { ?s a rg:SIG }", "Did you mean rg:Sig?"),
        ("ASK FROM <urn:test:other> { ?s ?p ?o }", "The only graph here is"),
        ('SELECT * { ?s rg:text "rg:auther" } # rg:nope', None),
    ],
)
def test_a_term_that_does_not_exist_gets_the_nearest(sample, query, advice):
    said = sample.run("sparql", query).stderr
    assert advice in said if advice else "Note" not in said


@pytest.mark.parametrize("query", NAMING_THE_GRAPH)
def test_a_query_may_name_the_graph(sample, query):
    assert sample.graph.sparql(query)[0]["n"] == 126044


def test_the_graphs_name_in_a_text_is_left_alone(sample):
    text = "FROM <urn:relgraph:graph> GRAPH ?g {"
    assert sample.graph.sparql(f'SELECT ("{text}" AS ?t) {{}}') == [{"t": text}]


@pytest.mark.parametrize(
    "update",
    [
        "DROP ALL",
        "# SELECT\nINSERT DATA { <a:a> <a:b> 1 }",
        "DELETE { ?s ?p ?o } WHERE { SELECT * { ?s ?p ?o } }",
    ],
)
def test_updates_are_refused(sample, update):
    with pytest.raises(relgraph.RelgraphError, match="Updates are refused"):
        sample.graph.sparql(update)


@pytest.fixture
def other_server(httpserver):
    """Its address, and the requests that it got."""
    body = '{"head":{"vars":["s"]},"results":{"bindings":[{"s":{"type":"literal","value":"far"}}]}}'
    httpserver.expect_request(re.compile("")).respond_with_data(
        body, content_type="application/sparql-results+json"
    )
    return httpserver.url_for("")[:-1], httpserver.log


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK{sErViCe<URL>{?s ?p ?o}}",
        "ASK { ?a ?b 1SERVICE SILENT<URL>{?s ?p ?o} }",
        "PREFIX : <URL> ASK { FILTER(1<2)SERVICE:x#>\n{?s ?p ?o} }",
        "ASK { ?a ?b trueSERVICE<URL>{?s ?p ?o} }",
        "ASK { \\u0053ERVICE <URL> { ?s ?p ?o } }",
    ],
)
def test_service_is_refused_however_it_is_written(sample, other_server, query):
    url, calls = other_server
    with pytest.raises(relgraph.RelgraphError):
        sample.graph.sparql(query.replace("URL", f"{url}/"))
    assert calls == []


def test_service_is_allowed_by_a_flag_and_as_a_mere_word(sample, other_server):
    query = f"SELECT ?s {{ SERVICE <{other_server[0]}/> {{ ?s ?p ?o }} }}"
    assert "--allow-service" in sample.run("sparql", query).stderr
    assert "far" in sample.run("sparql", query, "--allow-service").stdout
    words = 'SELECT ?service { BIND ("SERVICE <x> {}" AS ?service) } # SERVICE <x> {}'
    assert sample.graph.sparql(words) == [{"service": "SERVICE <x> {}"}]


def test_a_runaway_query_is_stopped(sample):
    with pytest.raises(relgraph.RelgraphError, match="time limit"):
        sample.graph.sparql(RUNAWAY, timeout=0.5)


def test_a_query_nested_too_deeply_is_an_error(sample):
    with pytest.raises(relgraph.RelgraphError):
        sample.graph.sparql("ASK " + "{" * 200_000)


@pytest.mark.parametrize(("ending", "exit_code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_ending_the_command_ends_its_query(sample, ending, exit_code):
    with interruptible("sparql", RUNAWAY, "--graph", sample.folder) as process:
        (worker,) = wait_until(psutil.Process(process.pid).children)
        wait_until(lambda: worker.cpu_times().user > 0.3)
        process.send_signal(ending)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == exit_code
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
