import io
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
import rdflib
import requests
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, TURTLE, URLENCODED, XML, SPARQLWrapper
from support import HOSTILE, RUNAWAY, note, release, serving, wait_until

from relgraph.queries.sparql.results import Limits
from relgraph.queries.store.connection import Connection
from relgraph.web import create_app

NUMBER = "SELECT ?n { <https://github.com/kubernetes/kubernetes/pull/126044> rg:number ?n }"


@pytest.fixture(scope="module")
def site(sample):
    with serving(sample.folder, "--timeout", "4", "--max-result", "1") as url:
        yield url


@pytest.mark.parametrize(
    ("method", "encoding"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)]
)
def test_sparqlwrapper(site, method, encoding):
    client = SPARQLWrapper(f"{site}/sparql", returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(encoding)
    client.setQuery(NUMBER)
    assert client.queryAndConvert()["results"]["bindings"][0]["n"]["value"] == "126044"
    client.setReturnFormat(XML)
    assert "126044" in client.queryAndConvert().toxml()
    client.setQuery("DESCRIBE <https://github.com/carlory>")
    client.setReturnFormat(TURTLE)
    assert len(rdflib.Graph().parse(data=client.queryAndConvert())) == 2


def test_rdflib_store(site):
    graph = rdflib.Graph(SPARQLStore(f"{site}/sparql"))
    assert [row.n.value for row in graph.query(NUMBER)] == [126044]
    assert (rdflib.URIRef("https://github.com/carlory"), None, None) in graph


@pytest.mark.parametrize(
    ("accept", "kind", "form"),
    [
        ("*/*", "application/sparql-results+json", "json"),
        ("application/sparql-results+json;q=0.2, text/csv", "text/csv", "csv"),
        ("text/tab-separated-values; charset=utf-8", "text/tab-separated-values", "tsv"),
        ("application/xml", "application/xml", "xml"),
    ],
)
def test_content_negotiation(site, accept, kind, form):
    reply = requests.get(f"{site}/sparql", {"query": NUMBER}, headers={"Accept": accept})
    assert reply.headers["Content-Type"].split(";")[0] == kind
    assert [str(row.n) for row in rdflib.query.Result.parse(io.BytesIO(reply.content), form)] == [
        "126044"
    ]


def test_javas_default_accept_header_gets_results(site):
    java = "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2"
    reply = requests.get(f"{site}/sparql", {"query": NUMBER}, headers={"Accept": java})
    assert reply.json()["results"]["bindings"]


def test_the_protocols_dataset_overrides_from(site):
    elsewhere = NUMBER.replace("{", "FROM <urn:test:other> {")

    def rows(**more):
        return len(
            requests.get(f"{site}/sparql", {"query": elsewhere, **more}).json()["results"][
                "bindings"
            ]
        )

    assert (rows(), rows(**{"default-graph-uri": "urn:relgraph:graph"})) == (0, 1)


def test_a_wrong_method_is_told_the_right_ones(site):
    for path in ("/sparql", "/node"):
        reply = requests.put(site + path)
        assert reply.status_code == 405 and "GET" in reply.headers["Allow"]


def test_no_query_gives_a_service_description_and_relative_iris_have_a_base(site):
    service = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    described = rdflib.Graph().parse(data=requests.get(f"{site}/sparql").text, format="turtle")
    assert [str(one) for one in described.objects(None, service.endpoint)] == [f"{site}/sparql"]
    reply = requests.get(f"{site}/sparql", {"query": "SELECT (<here> AS ?x) {}"})
    assert reply.json()["results"]["bindings"][0]["x"]["value"] == f"{site}/here"


def test_only_an_allowed_origin_may_read_results(site, sample):
    def allowed(url, origin, method="GET", path="/sparql"):
        reply = requests.request(
            method, url + path, params={"query": NUMBER}, headers={"Origin": origin}
        )
        return reply.headers.get("Access-Control-Allow-Origin")

    friend = "https://friend.invalid"
    assert allowed(site, friend) is None
    with serving(sample.folder, "--allow-origin", "HTTPS://Friend.invalid/") as url:
        assert allowed(url, friend) == allowed(url, friend, "OPTIONS") == friend
        assert allowed(url, "https://other.invalid") is allowed(url, friend, path="/") is None
    assert "not an origin" in sample.run("serve", "--allow-origin", "friend.invalid").stderr


def test_a_type_that_cannot_be_given(site):
    reply = requests.get(f"{site}/sparql", {"query": NUMBER}, headers={"Accept": "image/png"})
    assert reply.status_code == 406 and "text/csv" in reply.text


@pytest.mark.parametrize(
    ("data", "status", "message"),
    [
        ({"update": "DROP ALL"}, 403, "read-only"),
        ({"query": "DROP ALL"}, 400, "read-only"),
        ({"query": "SELEC * {}"}, 400, "line 1"),
        ({"query": ["ASK {}", "ASK {}"]}, 400, "exactly one"),
        ({"query": "ASK { SERVICE <SITE/sparql> {} }"}, 400, "SERVICE is refused"),
        ({"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"}, 503, "size limit"),
        ({"query": RUNAWAY}, 503, "time limit"),
    ],
)
def test_refusals(site, data, status, message):
    data = {
        key: value.replace("SITE", site) if isinstance(value, str) else value
        for key, value in data.items()
    }
    reply = requests.post(f"{site}/sparql", data)
    assert reply.status_code == status and message in reply.text


def test_others_are_served_beside_a_runaway_query(sample):
    before = set(psutil.Process().children(recursive=True))
    with serving(sample.folder, "--timeout", "600") as url, ThreadPoolExecutor(1) as pool:
        (server,) = set(psutil.Process().children(recursive=True)) - before
        runaway = pool.submit(requests.get, f"{url}/sparql", {"query": RUNAWAY})
        try:
            (worker,) = wait_until(server.children)
            for _ in range(3):
                assert "126044" in requests.get(f"{url}/sparql", {"query": NUMBER}, timeout=30).text
            assert worker.is_running() and not runaway.done()
        finally:
            server.kill()


def test_idle_connections_do_not_stall_others(site):
    idle = [socket.create_connection(("127.0.0.1", urlsplit(site).port)) for _ in range(150)]
    try:
        assert requests.get(site, timeout=60).status_code == 200
    finally:
        for connection in idle:
            connection.close()


def test_the_memory_limit(sample):
    with serving(sample.folder, "--max-memory", "100") as url:
        reply = requests.get(
            f"{url}/sparql", {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?c"}
        )
    assert reply.status_code == 503 and "memory limit" in reply.text


def test_host_check_and_content_security_policy(site):
    assert requests.get(site, headers={"Host": "elsewhere.invalid"}).status_code == 400
    policy = requests.get(site, headers={"Host": "localhost:1"}).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "script-src 'self';" in policy


def test_every_kind_of_node_has_a_page(site, sample):
    for kind, node in sample.rows(
        "SELECT ?kind (SAMPLE(?node) AS ?one) { ?node a ?kind } GROUP BY ?kind"
    ):
        assert requests.get(f"{site}/node", {"thing": node}).status_code == 200, kind


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/ask/upgrade?from=1.28.15&to=1.29.7", 200, "#127417"),
        ("/ask/upgrade?from=1.28.15&to=1.29.7&format=csv", 200, "action_required"),
        ("/ask/search?sig=network&action-required=&kind=bug", 200, "#127417"),
        ("/ask/backports?pr=1", 404, "No note in the graph"),
        ("/ask/backports?pr=126044&min-confidence=x", 400, "must be a number"),
        ("/ask/regressions?version=1.31.2", 200, "#128182"),
        ("/ask/contains?version=1.31.0&pr=123513", 200, "landed again"),
        ("/node?thing=v1.31.2", 200, "/ask/regressions?version=v1.31.2"),
        ("/ask/upgrade?from=1.28.15&to=1.29.7&limit=-1", 400, "A limit is a number of rows"),
        ("/ask/upgrade?from=1.28.15&to=1.29.7&all=on", 200, "table=hops&amp;format=csv"),
        ("/ask/upgrade?from=1.28.15&to=1.29.7&table=hops&format=csv", 200, "hop,gained"),
        ("/ask/upgrade?from=1.28.15&to=1.29.7&table=x", 400, "Its side tables are"),
        ("/ask/upgrade?from=1.28.15&to=1.39.0&format=json-full", 200, '"status": 2'),
        ("/ask/stats", 200, "v1.32.1"),
        ("/ask/nothing", 404, "not found"),
        ("/search?q=126044", 200, "same text as #125767"),
        ("/search?q=kubelet", 200, "Go to"),
        ("/search?q=", 200, "Give some words"),
        ("/report/sig", 200, "SIG Network"),
        ("/report/sig?name=network&year=2024", 200, "Top authors"),
        ("/report/sig?name=network&format=markdown", 200, "## Highlights"),
        ("/editor?example=top-authors", 200, "carlory"),
        ("/editor?example=top-authors&format=csv", 200, "login,changes"),
        ("/assets/..%2Fpages.py", 404, "not found"),
    ],
)
def test_pages(site, path, status, text):
    reply = requests.get(site + path)
    assert reply.status_code == status and text in reply.text


def test_a_rebuilt_graph_is_cherry_picked_up(build):
    built = build(release("v1.30.0", note("Before.", 70001)))
    with serving(built.folder) as url:
        assert "Before." in requests.get(f"{url}/ask/backports?pr=70001").text
        build(release("v1.30.0", note("After.", 70001)))
        assert "After." in requests.get(f"{url}/ask/backports?pr=70001").text
        assert (
            "After." in requests.get(f"{url}/sparql", {"query": "SELECT ?t { [] rg:text ?t }"}).text
        )


def test_queries_in_turn_share_a_worker_and_get_only_their_own_results(sample):
    with serving(sample.folder) as url:
        said = [
            requests.get(f"{url}/sparql", {"query": query}, headers={"Accept": "text/csv"}).text
            for query in ("SELECT ?t { [] rg:text ?t }", NUMBER, "SELECT oops", NUMBER)
        ]
    assert said[1].split() == said[3].split() == ["n", "126044"]
    assert "Syntax error" in said[2]


def test_a_page_is_kept_but_a_users_query_runs_again(sample):
    client = create_app(Connection(sample.folder), Limits(), []).test_client()
    gone = {"waitress.client_disconnected": lambda: True}
    upgrade = "/ask/upgrade?from=1.28.15&to=1.29.7"
    # No work is done for a client that has left, so only a kept page can be given to one.
    assert "client has left" in client.get(upgrade, environ_overrides=gone).text
    first = client.get(upgrade).text
    assert "#127417" in first and client.get(upgrade, environ_overrides=gone).text == first
    drawn = (
        "/view?query=CONSTRUCT { ?s rg:name ?id } { ?s rg:number 126044 BIND (STRUUID() AS ?id) }"
    )
    assert client.get(drawn).text != client.get(drawn).text


def test_every_question_has_a_form_and_its_state_is_in_the_url(site, page):
    page.goto(site)
    forms = [
        link.get_attribute("href")
        for link in page.locator("#tasks + .cards a[href^='/ask/']").all()
    ]
    assert len(forms) == 14 and all(requests.get(site + form).status_code == 200 for form in forms)
    page.click("[name=version]")
    page.keyboard.type("v1.30.2")
    page.keyboard.press("Tab")
    page.keyboard.type("126044\n")
    page.wait_for_selector(".verdict")
    assert page.inner_text(".verdict").startswith("Not listed") and "pr=126044" in page.url


def test_hostile_notes_stay_text(build, page):
    built = build(release("v1.30.0", note(HOSTILE, 70001)))
    paths = [
        "/search?q=kubelet",
        "/node?thing=70001",
        "/node?thing=kubelet",
        "/node?thing=v1.30.0",
        "/view?thing=70001",
        "/editor?query=SELECT*{[]rg:text?t}",
        "/search?q=<script>window.hacked=1</script>",
    ]
    with serving(built.folder) as url:
        for path in paths:
            page.goto(url + path)
            typed = [field.input_value() for field in page.locator("main input").all()]
            assert "<script>window.hacked=1</script>" in " ".join([page.inner_text("main"), *typed])
            assert page.evaluate("window.hacked") is None
            assert page.locator("main img, a[href^='javascript']").count() == 0
