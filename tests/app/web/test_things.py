"""The page of each kind of thing."""

import re

import pytest
from support import Built, advisory, history, note, release, serving, write_files

from relgraph.queries.sparql.results import Limits
from relgraph.queries.store.connection import Connection
from relgraph.web import create_app


def reader(built):
    client = create_app(Connection(built.folder), Limits(), []).test_client()

    def read(path, **query):
        return client.get(path, query_string=query or None, follow_redirects=True).text

    return read


def words(html):
    main = html[html.index("<main") :]
    return " ".join(re.sub(r"<[^>]+>", " ", main).replace("&#39;", "'").split())


@pytest.fixture(scope="module")
def read(sample):
    return reader(sample)


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("busy")
    fixes = [note(f"Kubelet: mended `pump{n}`.", 71000 + n, sigs="Node") for n in range(60)]
    notes = (
        release("v1.31.0", *fixes)
        + release("v1.31.0-rc.0", *fixes)
        + release("v1.30.0", note("Kubelet: a new dial.", 70001, "test-bob"), kind="Feature")
        + release("v1.30.1", more=advisory("CVE-2030-0001", ["v1.30.0"], ["v1.30.1"]))
    )
    return Built(write_files(folder, notes), folder / "graph")


@pytest.mark.parametrize(
    ("thing", "opening"),
    [
        (
            "126044",
            ["A cherry-pick of #125767", "First release in each line", "v1.29.7 2024-07-16"],
        ),
        ("123513", ["Reverted by #126139", "Landed again as #126469", "Is it in my version?"]),
        (
            "CVE-2024-5321",
            ["Fixed in v1.30.3 , v1.29.7", "Affected v1.29.0 to v1.29.6", "advisory"],
        ),
        ("v1.29.7", ["Released 2024-07-16", "Previous v1.29.6", "Next v1.29.8", "CVE-2024-5321"]),
        ("v1.31.0", ["Previous v1.30.0", "Required actions", "Changes by kind"]),
        ("kubelet", ["Report", "Changes in each line", "Recent changes", "Experts"]),
        ("sig/network", ["Collaboration network", "Partner SIGs", "#127417"]),
        ("@carlory", ["Changes in each line", "SIG Storage", "#125767"]),
        ("SidecarContainers", ["Its lifecycle 1.28 alpha", "1.29 beta", "SidecarContainers.md"]),
        ("batch/v1beta1 CronJob", ["Its lifecycle", "removed"]),
        ("golang.org/x/net", ["Changes of its version", "v0.23.0"]),
    ],
)
def test_a_page_opens_with_what_a_visitor_came_for(read, thing, opening):
    said = words(read("/node", thing=thing))
    assert [part for part in opening if part not in said] == []
    assert "sourceLine" not in said and "`" not in said


def test_the_triples_are_behind_a_link(read):
    (link,) = re.findall(r'href="([^"]+)">Triples', read("/node", thing="v1.29.7"))
    assert "sourceLine" in read(link.replace("&amp;", "&"))


def test_a_change_and_its_pr_have_one_page(read):
    change = "urn:relgraph:change:kubernetes/kubernetes/125767"
    assert (
        words(read("/node", thing=change)).partition("Triples")[2]
        == words(read("/node", thing=125767)).partition("Triples")[2]
    )


@pytest.mark.parametrize(
    ("thing", "version", "answer"),
    [
        (126044, "1.29.7", "Yes: v1.29.7 has #126044"),
        (126044, "1.29.6", "The nearest release that has it is v1.29.7"),
        ("CVE-2024-5321", "1.30.3", "Yes: v1.30.3 has a fix"),
        (126044, "soon", "'soon' is not a version"),
    ],
)
def test_the_box_answers_for_a_version(read, thing, version, answer):
    assert answer in words(read("/node", thing=thing, version=version))


def test_a_list_has_each_change_once_in_pages_that_can_be_filtered(busy):
    def listed(**query):
        return re.findall(r'class="number"><a [^>]+>#(\d+)', reader(busy)("/node", **query))

    pages = [listed(thing="kubelet", page=page) for page in (1, 2, 3)]
    assert list(map(len, pages)) == [25, 25, 11]
    assert sorted(number for page in pages for number in page) == [
        "70001",
        *(str(71000 + n) for n in range(60)),
    ]
    assert listed(thing="kubelet", page=99) == pages[2]
    for wish in ({"kind": "feature"}, {"line": "1.30"}, {"words": "DIAL"}, {"words": "#70001"}):
        assert listed(thing="kubelet", **wish) == ["70001"]


def test_a_cve_that_only_an_advisory_names_has_its_fix_everywhere(busy):
    assert "Fixed in v1.30.1" in words(reader(busy)("/node", thing="CVE-2030-0001"))
    answer = busy.graph.history("CVE-2030-0001")
    assert [(row.release, row.event) for row in answer] == [("v1.30.1", "fixed")]
    assert "fixed in v1.30.1" in answer.headline
    assert r"v1.30.1\nfixed" in busy.graph.view("CVE-2030-0001")


def test_a_release_gives_the_versions_of_its_dependencies(build):
    changed = "## Dependencies\n\n### Changed\n- example.invalid/pump: v1.0.0 → v1.1.0\n"
    said = words(reader(build(release("v1.30.0", more=changed)))("/node", thing="v1.30.0"))
    assert "example.invalid/pump changed v1.0.0 v1.1.0" in said


def test_a_pr_that_notes_only_mention_says_so(build):
    built = build(history(("v1.30.0", "Follows up on PR #60001.", 70001)))
    said = words(reader(built)("/node", thing=60001))
    assert "No note lists #60001" in said and "Notes that mention it 1 #70001" in said


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("999999", "No note in the graph lists #999999"),
        ("kubelt", "Did you mean: kubelet (component)"),
        ("1.29", "Read 1.29 as v1.29.13"),
        ("1.99", "Its last lines are"),
    ],
)
def test_search_helps_as_a_page_does(read, typed, advice):
    assert advice in words(read("/node", thing=typed))
    assert advice in words(read("/search", q=typed))


def test_search_gives_no_advice_for_names_or_the_command_line_on_a_symptom(read):
    said = words(read("/search", q="kubelt pods"))
    assert "did you mean 'kubelet'" in said and "nothing called" not in said
    assert "in the field for a version" in words(read("/search", q="kubelet pods v1.29.7"))


def test_a_number_that_two_projects_have_offers_both(tmp_path):
    (notes,) = write_files(tmp_path, "## 1.0.0\n\n- Mends the valve (#12)\n")
    read = reader(Built([f"acme/pump={notes}", f"acme/fan={notes}"], tmp_path / "graph"))
    for html in (read("/node", thing=12), read("/search", q=12)):
        assert "thing=12&amp;project=acme%2Ffan" in html and "--project" not in html


@pytest.mark.parametrize(
    "path",
    [
        "/search?q=",
        "/ask/search?since=1.31&until=1.29",
        "/ask/history?thing=golang.org/x/net&sig=node",
        "/ask/search?words=kubelet&limit=1&version=1.28.1",
        "/ask/cves?version=1.29.6",
        "/editor?query=ASK { SERVICE <urn:test:x> {} }",
        "/view?thing=golang.org/x/net",
    ],
)
def test_no_page_names_a_command_line_option(read, path):
    said = words(read(path))
    assert not re.search(r"--(since|until|sig|project|allow-\w+|unlisted)|`|a limit of 0", said)


def test_a_number_leads_to_its_page_and_github_is_a_click_further(sample, page):
    with serving(sample.folder) as url:
        page.goto(url)
        page.click("[role=search] input")
        page.keyboard.type("endpoints get truncated\n")
        page.click("main a:text-is('#127417')")
        assert page.inner_text("h1") == "#127417"
        assert page.get_attribute("text=On GitHub", "href").endswith("/pull/127417")
        page.click("[name=version]")
        page.keyboard.type("1.29.7\n")
        assert "v1.29.10" in page.inner_text(".box .verdict")
        page.click(".chips >> text=SIG Network")
        page.click(".activity a:has-text('1.28')")
        page.wait_for_url("**line=1.28*")
        assert page.input_value("[name=line]") == "1.28"
        assert "#127417" in page.inner_text(".changes")


def test_a_release_shows_its_own_number_with_the_origin_beside_it(sample, page):
    with serving(sample.folder) as url:
        page.goto(f"{url}/node?thing=v1.29.7")
        assert page.locator(".changes .number", has_text="125767").inner_text().split() == [
            "#126044",
            "from",
            "#125767",
        ]
        page.goto(f"{url}/node?thing=v1.31.0&words=125767")
        assert page.inner_text("#changes .number") == "#125767"


def test_the_home_page_shows_the_project_and_leads_into_the_graph(sample, page):
    with serving(sample.folder) as url:
        page.goto(url)
        line = page.locator(".lines tr", has_text="v1.29.13").inner_text()
        assert "ended 2025-02-28" in line
        for heading, first in (("Recent CVEs", "CVE-202"), ("Recent regressions", "regression"), ("Most backported", "v1.28.")):  # fmt: skip
            assert first in page.locator(f"h3:has-text('{heading}') + ul li").first.inner_text()
        page.click(".picture")
        page.wait_for_selector("body[data-ready]")
