"""A site in Chromium, under a sub-path."""

import random
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from histories import STORY_NOTES, story
from sites import dead_links, disagreements, hosting, write_site
from support import HOSTILE, Built, history, note, release, write_files

SPELLINGS = ["v{}", "{}", "V{} ", "v{}-eks-a737599", "{}+k3s1", "v{}-gke.1200"]


@pytest.fixture(scope="module")
def url(sample, tmp_path_factory):
    with hosting(write_site(sample, tmp_path_factory.mktemp("site") / "notes")) as address:
        yield address


def visit(page, address):
    page.goto(address)
    page.wait_for_selector("body[data-loaded]")


def seeded_pairs(built, count):
    """Half are of a release near to one that lists it, and a third of changes with a revert."""
    rng = random.Random(1)
    versions = sorted(v for (v,) in built.rows("SELECT ?v { [] rg:version ?v }"))
    numbers = (
        "?c rg:includes/rg:number ?n . OPTIONAL { [] rg:change ?c ; rg:release/rg:line ?line }"
    )
    listed = sorted(built.rows(f"SELECT ?n ?line {{ {numbers} }}"), key=str)
    reverted = sorted(
        built.rows(f"SELECT ?n ?line {{ ?c rg:revertedBy|^rg:revertedBy [] . {numbers} }}"), key=str
    )
    cves = sorted(
        built.rows(
            "SELECT ?n ?line { [] a rg:Vulnerability ; rg:name ?n FILTER STRSTARTS(?n, 'CVE') }"
        )
    )
    for _ in range(count):
        asked, line = rng.choice(rng.choice([listed] * 3 + [reverted] * 2 + [cves or listed]))
        near = (
            [one for one in versions if one.startswith(f"v{line}.")] if rng.random() < 0.5 else []
        )
        version = rng.choice(near or versions)[1:]
        line = version.rsplit(".", version.count(".") - 1)[0]
        lines = [line, f"v{line}.x", f"{line}.99", f"{line}-gke.1"]
        yield (
            rng.choice(SPELLINGS).format(version) if rng.random() < 0.8 else rng.choice(lines),
            asked,
        )


def test_a_thousand_pairs_get_the_answer_of_contains(sample, url, page):
    pairs = list(seeded_pairs(sample, 1000))
    assert {sample.graph.contains(*pair).status for pair in pairs[:100]} == {0, 1, 2}
    assert list(disagreements(page, url, sample.graph, pairs)) == []


def test_so_do_those_of_real_notes(corpus, page, tmp_path):
    notes = [corpus / f"kubernetes/CHANGELOG/CHANGELOG-1.{n}.md" for n in (30, 31)]
    built = Built(
        [*notes, corpus / "reference/release-dates.json", corpus / "advisories"], tmp_path / "g"
    )
    with hosting(write_site(built, tmp_path / "real")) as address:
        assert (
            list(disagreements(page, address, built.graph, list(seeded_pairs(built, 1000)))) == []
        )
    assert dead_links(tmp_path / "real") == set()


def test_so_does_every_pair_of_a_graph_with_git(page, tmp_path):
    built = Built(
        write_files(tmp_path, STORY_NOTES), tmp_path / "g", git=story(tmp_path / "clone").save()
    )
    versions = built.rows("SELECT DISTINCT ?v { [] rg:version|rg:line ?v }")
    pairs = [
        (v, n)
        for (v,) in versions
        for (n,) in built.rows("SELECT DISTINCT ?n { [] rg:includes/rg:number ?n }")
    ]
    with hosting(write_site(built, tmp_path / "site")) as address:
        assert len(pairs) > 100 and list(disagreements(page, address, built.graph, pairs)) == []
    assert dead_links(tmp_path / "site") == set()


def test_another_projects_pre_release_is_not_taken_for_a_vendors_build(build, page, tmp_path):
    built = build("## 1.1.0\n\n- Adds a valve (#2)\n\n## 1.0.0\n\n- First (#1)\n", "acme/pump")
    with hosting(write_site(built, tmp_path / "site")) as address:
        for version, start in (("1.1.0-ubuntu1", "Yes"), ("1.1.0-SNAPSHOT", "Cannot tell")):
            visit(page, f"{address}pr/acme~pump~2.html?version={version}")
            assert page.inner_text("#answer").startswith(start)
            assert built.graph.contains(version, 2).headline.startswith(start)


def test_from_the_home_page_to_an_answer_by_keyboard(url, page):
    page.set_viewport_size({"width": 390, "height": 700})
    visit(page, url)
    page.get_by_role("link", name="Ask about your version").press("Enter")
    for text in ("v1.29.6-eks-a1", "#126044"):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.keyboard.press("Enter")
    page.wait_for_selector("#answer >> text=The nearest release that has it is v1.29.7")
    assert "the vendor may have patched more" in page.inner_text("#answer")
    page.get_by_label("Your version").fill("1.29.7")
    page.keyboard.press("Enter")
    page.wait_for_selector("#answer >> text=Yes: v1.29.7")
    page.get_by_role("navigation", name="More about it").get_by_role("link", name="Graph").click()
    page.wait_for_selector("body[data-ready]")
    page.get_by_role("link", name="Its page").click()
    page.wait_for_selector("h1:text-is('#125767')")


def test_a_version_leads_to_its_status(url, page, sample):
    visit(page, url)
    page.get_by_label("My version").fill("1.29.6-gke.1")
    page.keyboard.press("Enter")
    page.wait_for_selector("#read-as >> text=vendor may have patched more")
    assert f"Go to: {sample.graph.status('1.29.6')[0].patch}" in page.inner_text("main")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("https://github.com/kubernetes/kubernetes/pull/126044/files", "h1:text-is('#126044')"),
        ("cve-2024-5321", "h1:text-is('CVE-2024-5321')"),
        ("@Carlory", "h1:text-is('@carlory')"),
        ("1.29.7", "h1:text-is('v1.29.7')"),
        ("kube proxy", "h2:text-is('By that name') + ul a[href$='component/kube-proxy.html']"),
        (
            "windows container logs zzzz",
            "h2:text-is('In the notes') + ul li:first-child:has-text('logs')",
        ),
        ("4", ".verdict:has-text('does not tell whether it was merged')"),
        ("v9.9.9", ".verdict:has-text('Cannot tell')"),
    ],
)
def test_search(url, page, typed, shown):
    visit(page, url)
    page.fill("nav input", typed)
    page.keyboard.press("Enter")
    page.wait_for_selector(shown)
    assert page.url.startswith(url)


def test_without_pagefind_it_says_so_and_finds_numbers_and_names(
    build, page, tmp_path, monkeypatch
):
    write_files(tmp_path, {"sitecustomize.py": "import sys; sys.modules['pagefind'] = None"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    result = build(history(("v1.30.0", "Kubelet: mended the pump.", 70001))).run("site")
    assert result.returncode == 0 and "extra `site`" in result.stderr
    with hosting(tmp_path / "public") as address:
        for typed, shown in (("70001", "h1:text('#70001')"), ("kubelet", "h1:text('kubelet')"), ("pump", "text=without Pagefind")):  # fmt: skip
            page.goto(f"{address}search/?q={typed}")
            page.wait_for_selector(shown)


def test_a_list_is_filtered_and_unfolded(build, page, tmp_path):
    notes = release("v1.30.0", *(note(f"Kubelet: mended pump{n}.", 70000 + n) for n in range(30)))
    notes += release("v1.29.0", note("Kubelet: a new dial.", 69000), kind="Feature")
    with hosting(write_site(build(notes), tmp_path / "site")) as address:
        visit(page, f"{address}component/kubelet.html")
        items = page.locator(".changes > li:visible")
        assert items.count() == 25
        page.get_by_role("button", name="Show all 31").click()
        assert items.count() == 31
        page.click(".activity a[aria-label^='1.29']")
        page.wait_for_selector("#changes h2:has-text('1 of 31')")
        assert "dial" in items.inner_text()
        page.get_by_label("Line").select_option("")
        page.get_by_label("Words or PR").fill("#70007")
        page.keyboard.press("Enter")
        page.wait_for_selector(".changes > li:visible:has-text('pump7')")


def test_notes_and_typed_words_stay_text(build, page, tmp_path):
    notes = "".join(release(v, note(HOSTILE, 70001, sigs="Node")) for v in ("v1.30.0", "v1.29.1"))
    attack = "<img src=x onerror=window.hacked=1>"
    with hosting(write_site(build(notes), tmp_path / "site")) as address:
        for path in ("", f"pr/70001.html?version={attack}", "release/v1.30.0.html", "view/change-70001.html", f"search/?q=script {attack}", f"status/v1.30.0.html?asked={attack}"):  # fmt: skip
            visit(page, address + path)
            assert page.locator("img, a[href^=javascript]").count() == 0, path
            assert re.search("<script>|<img", page.text_content("main")), path


def test_a_page_from_before_a_new_build_gives_no_answer(url, page):
    page.route("**/data/versions-*", lambda route: route.fulfill(status=404))
    visit(page, f"{url}pr/125767.html?version=1.29.7")
    assert "reload the page" in page.inner_text("#answer")


@pytest.mark.parametrize(
    "path",
    ["", "pr/126044.html?version=1.29", "list/releases.html", "search/?q=kubelet", "status/v1.29.6.html", "release/v1.29.7.html", "upgrade/1.29-to-1.30.html", "report/sig-node-2024.html"],
)  # fmt: skip
def test_pages_fit_a_phone_and_are_accessible(url, page, path):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, url + path)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert Axe().run(page).generate_snapshot() == ""


def test_a_search_with_my_version_leads_with_what_that_lacks(build, page, tmp_path):
    notes = history(
        ("v1.31.0", "Mended the pump, the pump.", 71000),
        ("v1.30.1", "Mended a pump that leaks by night.", 60000),
        "v1.30.0",
    )
    with hosting(
        write_site(build(notes + history(("v1.29.0", "A dial.", 50000))), tmp_path / "site")
    ) as address:
        for version, first in (("1.30.1", "#71000"), ("1.31.0", "#60000")):
            visit(page, f"{address}search/?q=pump&version={version}")
            lacked, had = page.locator("#found li").all_inner_texts()
            assert lacked.startswith(first) and "Not listed" in lacked and "Yes: " in had
