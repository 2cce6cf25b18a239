"""The pages that are files, in Chromium."""

import pytest
from support import HOSTILE, drawn_nodes, note, release


def test_a_family_has_its_origin_on_top_and_tells_inferred_links(sample, show):
    page = show(sample.graph.view("#126044"))
    boxes = sorted(drawn_nodes(page), key=lambda node: node["y"])
    assert [box["label"].split("\n")[0] for box in boxes] == [
        "v1.31.0 · #125767",
        "v1.30.3 · #126043",
        "v1.29.7 · #126044",
        "v1.28.12 · #126045",
    ]
    assert page.evaluate("edges.map((edge) => edge.dashes)") == [True] * 3
    assert (
        show(sample.graph.view(127417)).evaluate("edges.map((edge) => edge.dashes)") == [False] * 4
    )
    assert "Sample data" in page.inner_text(".sample")


def test_a_click_shows_the_note_its_evidence_and_its_link(sample, show):
    page = show(sample.graph.view(125767))
    place = page.evaluate("network.canvasToDOM(network.getPosition('v1.29.7 126044'))")
    page.click("#graph", position=place)
    assert "same text as #125767" in page.inner_text("#panel")
    assert page.get_attribute("#panel a", "href").endswith("/pull/126044")


def test_legend_range_search_and_keyboard(sample, show):
    page = show(sample.graph.view("sig/network"))
    everything = len(drawn_nodes(page))
    page.uncheck("#legend input[value=Author]")
    assert "Author" not in {node["type"] for node in drawn_nodes(page)}
    page.select_option("#from", "1.32")
    assert 0 < len(drawn_nodes(page)) < everything / 2
    page.click("#search")
    page.keyboard.type("truncated")
    page.keyboard.press("Enter")
    assert page.inner_text("#panel h2") == "#127417"
    lit = {node["label"] for node in drawn_nodes(page) if node["opacity"] == 1}
    assert {"#127417", "SIG Network", "Endpoints controller"} <= lit and "#127780" not in lit
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert page.inner_text("#panel h2") == "#127417" and not page.is_checked(
        "#legend input[value=Author]"
    )


@pytest.mark.parametrize(
    "things", [(), ("@carlory", "kubelet"), ("v1.29.7",), ("CVE-2024-5321",), (122030,)]
)
def test_views_draw_and_are_repeatable(sample, show, things):
    html = sample.graph.view(*things)
    assert html == sample.graph.view(*things)
    assert drawn_nodes(show(html))


def test_a_view_says_what_it_leaves_out(sample, show):
    page = show(sample.graph.view(kind="bug", max_nodes=20))
    assert len(drawn_nodes(page)) <= 20 and "Left out" in page.inner_text(".notes")


def test_a_view_of_a_construct_query(sample, show, tmp_path):
    sample.run("view", "--query", "CONSTRUCT WHERE { ?p rg:cherryPickOf ?o . ?o rg:number 125767 }")
    page = show((tmp_path / "view.html").read_text("utf-8"))
    assert {node["label"] for node in drawn_nodes(page)} == {
        "#125767",
        "#126043",
        "#126044",
        "#126045",
    }


def test_narrow_dark_and_printed(sample, show):
    upgrade = sample.run("upgrade", "1.28.15", "1.31.2", "--format", "html").stdout
    for html in (sample.graph.view(), sample.graph.report("sig", "node", format="html"), upgrade):
        page = show(html)
        page.emulate_media(media="screen")
        page.set_viewport_size({"width": 380, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        backgrounds = []
        for media in ("screen", "print"):
            page.emulate_media(media=media, color_scheme="dark")
            backgrounds.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert backgrounds == ["rgb(20, 24, 29)", "rgb(255, 255, 255)"]


def test_hostile_notes_stay_text(build, show):
    built = build(
        release("v1.30.0", note(HOSTILE, 70001, sigs="Node"))
        + release("v1.29.1", note(HOSTILE, 70001))
        + release("v1.29.0")
    )
    upgrade = built.run("upgrade", "1.29.0", "1.30.0", "--format", "html").stdout
    for html in (
        built.graph.view(70001),
        built.graph.view("kubelet"),
        built.graph.report("sig", "node", format="html"),
        upgrade,
    ):
        page = show(html)
        for button in page.locator("#list button", has_text="#70001").all():
            button.click()
        text = page.inner_text("main")
        assert all(
            part in text for part in ("<script>window.hacked=1</script>", "{{ 7*7 }}", "␛[31m")
        )
        assert page.evaluate("window.hacked") is None
        assert page.locator("main img, a[href^='javascript']").count() == 0


@pytest.mark.parametrize("things", [(), ("#125767",), ("sig/node",), ("v1.30.0",)])
def test_views_of_the_real_data(real, show, things):
    assert 4 <= len(drawn_nodes(show(real.graph.view(*things)))) <= 80


def test_a_report_of_the_real_data(real, show):
    page = show(real.graph.report("sig", "network", year=2024, format="html"))
    assert page.locator(".chart svg").count() == 2 and page.locator(".sample").count() == 0


def test_a_family_shows_landed_reverted_and_landed_again(sample, show):
    page = show(sample.graph.view(123513))
    boxes = sorted(drawn_nodes(page), key=lambda node: node["x"])
    assert [box["label"].split("\n")[1] for box in boxes] == ["origin", "reverted", "landed again"]
    page.click(
        "#graph",
        position=page.evaluate(
            "id => network.canvasToDOM(network.getPosition(id))", boxes[1]["id"]
        ),
    )
    assert "Reverted the move" in page.inner_text("#panel")
