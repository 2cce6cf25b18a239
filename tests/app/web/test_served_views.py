"""Views in Chromium, driven with real keys, clicks and swipes."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from support import Built, drawn_nodes, note, release, serving, wait_until, write_files

PHONE = {"width": 390, "height": 700}


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    """More changes than a view keeps. Those of 1.29 are the first to be left out."""
    folder = tmp_path_factory.mktemp("plant")

    def fixes(first, count, part):
        return [
            note(f"{part}: mended pump{n}.", n, f"test-{n % 7}", "Node")
            for n in range(first, first + count)
        ]

    notes = (
        release("v1.31.0", *fixes(72000, 90, "Kubelet"))
        + release("v1.31.0", note("Kubectl: removed the --steam flag.", 72500), kind="Deprecation")
        + release("v1.30.0", *fixes(71000, 10, "Kubelet"), *fixes(71100, 20, "Kubeadm"))
        + release("v1.29.0", *fixes(70000, 9, "Kubelet"))
        + release("v1.29.0", note("Kubelet: a new dial.", 70500, sigs="Node"), kind="Feature")
        + release("v1.30.1", note("Kubelet: mended pump72001.", 73001, "test-bob", "Node"))
    )
    return Built(write_files(folder, notes), folder / "graph")


@pytest.fixture(scope="module")
def site(plant):
    with serving(plant.folder) as url:
        yield url


@pytest.fixture(scope="module")
def sample_site(sample):
    with serving(sample.folder) as url:
        yield url


def visit(page, address):
    page.goto(address)
    page.wait_for_selector("body[data-ready]")


def changes(page):
    page.wait_for_selector("#graph[aria-busy=false]")
    return sorted(node["label"] for node in drawn_nodes(page) if node["type"].endswith("Change"))


def focused(page):
    return page.evaluate("document.activeElement.id || document.activeElement.textContent")


def choose_by_key(page, select, start):
    page.focus(select)
    page.keyboard.type(start)


def test_find_takes_typing_reaches_the_whole_graph_and_lets_the_focus_go(site, page):
    visit(page, f"{site}/view?thing=kubelet")
    assert "#70003" not in changes(page)
    page.click("#search")
    page.keyboard.type("pump70003\n")
    page.wait_for_selector("#panel h2:text-is('#70003')")
    assert (changes(page), focused(page)) == (["#70003"], "search")
    page.keyboard.press("Tab")
    assert focused(page) == "kind"


def test_find_knows_the_number_of_a_cherry_pick(site, plant, page, show):
    for open_view in (
        lambda: visit(page, f"{site}/view?thing=kubelet"),
        lambda: show(plant.graph.view("kubelet")),
    ):
        open_view()
        page.click("#search")
        page.keyboard.type("73001\n")
        page.wait_for_selector("#panel h2:text-is('#72001')")


def test_served_filters_reach_the_whole_graph_and_a_file_says_what_it_holds(
    site, plant, page, show
):
    visit(page, f"{site}/view?thing=kubelet")
    assert "of 110 that fit" in page.inner_text("#count")
    choose_by_key(page, "#to", "1.29")
    assert len(changes(page)) == 10 and page.inner_text("#count") == "10 changes drawn."
    choose_by_key(page, "#kind", "f")
    assert changes(page) == ["#70500"]
    show(plant.graph.view("kubelet"))
    assert f"this file has {len(changes(page))} of 110 changes" in page.inner_text("#count")


def test_an_expansion_keeps_to_the_range_is_counted_and_is_in_the_url(site, page):
    visit(page, f"{site}/view?thing=kubelet#from=1.30&to=1.30")
    before = changes(page)
    page.click("#list button:has-text('SIG Node')")
    added = set(changes(page)) - set(before)
    assert len(added) == 15 and all(label.startswith("#711") for label in added)
    assert page.inner_text("#count").startswith(f"{len(before) + 15} changes drawn")
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert set(changes(page)) == {*before, *added}


def test_a_failed_expansion_can_be_tried_again(site, page):
    visit(page, f"{site}/view?thing=kubelet")
    before = len(changes(page))
    page.route("**/*format=json*", lambda route: route.abort(), times=1)
    page.click("#list button:has-text('SIG Node')")
    page.click("text=Try again")
    assert len(changes(page)) == before + 15 and page.is_hidden("#failure")


@pytest.mark.parametrize("size", [{"width": 1280, "height": 700}, PHONE])
def test_details_open_in_sight_and_escape_closes_them_and_the_focus_stays(site, page, size):
    page.set_viewport_size(size)
    visit(page, f"{site}/view?thing=kubelet")
    page.locator("#list button").last.focus()
    name = focused(page)
    page.keyboard.press("Enter")
    title = page.locator("#panel h2").bounding_box()
    assert 0 <= title["y"] < size["height"] - title["height"] and focused(page) == name
    page.keyboard.press("Escape")
    assert page.locator("#panel h2").count() == 0 and focused(page) == name


def test_a_url_is_followed_in_a_tab_that_shows_the_view(site, page):
    visit(page, f"{site}/view?thing=kubelet")
    page.goto(f"{site}/view?thing=kubelet#kind=feature&hide=Author")
    page.wait_for_selector("#count:text-is('1 change drawn.')")
    assert page.input_value("#kind") == "feature"
    assert not page.is_checked("#legend [value=Author]")


def test_time_runs_along_one_axis(site, page):
    visit(page, f"{site}/view?thing=kubelet#to=1.30")
    places = [(one["label"], one["x"]) for one in drawn_nodes(page) if one["type"] == "Change"]
    assert max(x for n, x in places if n < "#71") < min(x for n, x in places if n > "#71")
    assert page.evaluate("boxes.filter((box) => !box.band).map((box) => box.name)") == [
        "1.29",
        "1.30",
    ]


def test_an_upgrade_is_a_map_that_opens_into_its_changes(site, plant, page, show, tmp_path):
    plant.run("view", "--upgrade", "1.30.0", "1.31.0", "-o", tmp_path / "map.html")
    for open_view in (
        lambda: visit(page, f"{site}/view?from=1.30.0&to=1.31.0"),
        lambda: show((tmp_path / "map.html").read_text("utf-8")),
    ):
        open_view()
        parts = {node["label"]: node for node in drawn_nodes(page)}
        assert (parts["kubelet"]["badge"], parts["kubectl"]["badge"]) == (0, 1)
        assert parts["kubelet"]["size"] > parts["kubectl"]["size"]
        assert sorted(page.evaluate("boxes.map((box) => box.name)")) == ["Nodes", "Tools"]
        place = page.evaluate(
            "id => network.canvasToDOM(network.getPosition(id))", parts["kubectl"]["id"]
        )
        page.click("#graph", position=place)
        page.click("#list button:has-text('#72500')")
        assert changes(page) == ["#72500"] and "removal" in page.inner_text("#panel")
        page.go_back()
        page.wait_for_selector("#list button:has-text('kubelet (90)')")


def test_a_filtered_map_says_that_its_counts_are_not_the_whole(site, page):
    visit(page, f"{site}/view?from=1.30.0&to=1.31.0")
    assert "shows only" not in page.inner_text("#lead")
    page.click("#search")
    page.keyboard.type("kubelet")
    page.wait_for_selector("#lead:has-text('shows only the 90 of 91 changes')")


def test_a_person_who_is_found_in_a_network_stays_among_the_others(sample_site, page):
    visit(page, f"{sample_site}/view?thing=sig/network&network=on")
    everyone = len(drawn_nodes(page))
    page.click("#search")
    page.keyboard.type("aojea")
    page.wait_for_selector("#graph[aria-busy=false]")
    assert len(drawn_nodes(page)) == everyone > 1
    assert page.inner_text("#list").count("@") == 1


def test_a_network_groups_people_by_their_work_and_ties_a_backporter(build, show):
    work = [
        ("Kubelet", "ann", 3),
        ("Kubelet", "bob", 2),
        ("Kubeadm", "cy", 2),
        ("Kubeadm", "di", 1),
    ]
    notes = [
        note(f"{part}: mended {name}{n}.", 70000 + 10 * place + n, f"test-{name}", "Node")
        for place, (part, name, count) in enumerate(work)
        for n in range(count)
    ]
    pick = note("Kubelet: mended ann0.", 70000, "test-di", "Node")
    built = build(release("v1.30.0", *notes) + release("v1.29.1", pick))
    page = show(built.graph.view("sig/node", network=True))
    assert page.evaluate(
        "boxes.map((box) => [box.name, box.nodes.map((n) => n.label)]).sort()"
    ) == [
        ["Mostly kubeadm", ["@test-cy", "@test-di"]],
        ["Mostly kubelet", ["@test-ann", "@test-bob"]],
    ]
    page.click("#list button:has-text('@test-di')")
    said = page.inner_text("#panel")
    assert (
        "With @test-cy\nkubeadm" in said and "With @test-ann\n1 change that one backported" in said
    )
    assert built.run("view", "@test-di", "--network").returncode == 2


VIEWS = [
    "/view",
    "/view?thing=125767",
    "/view?thing=sig/node",
    "/view?thing=sig/node&network=1",
    "/view?thing=CVE-2024-5321",
    "/view?from=1.28.15&to=1.31.2",
]
PAGES = [
    *(f"/node?thing={name}" for name in ("123513&version=1.31.0", "CVE-2024-5321", "v1.31.0")),
    *(f"/node?thing={name}" for name in ("kubelet", "SidecarContainers", "golang.org/x/net")),
    *("/", "/node?thing=kubelet&triples=1", "/node?thing=kubelt", "/search?q=kubelet+crash"),
    *("/ask/upgrade?from=1.28.15&to=1.31.2", "/ask/cves?version=1.29.6", "/audit"),
    *("/report/sig?name=node&since=1.30", "/report/author", "/editor?example=top-authors"),
]


@pytest.mark.parametrize("path", VIEWS)
def test_each_view_has_a_legend_and_an_image(sample_site, page, path):
    visit(page, sample_site + path)
    assert page.inner_text(".tools.key").removeprefix("Legend").strip()
    with page.expect_download() as download:
        page.click("text=Download image")
    image = download.value.path().read_bytes()
    assert image.startswith(b"\x89PNG") and len(image) > 15_000


def test_on_a_phone_a_family_can_be_read_and_a_swipe_scrolls_the_page(sample_site, page):
    page.set_viewport_size(PHONE)
    visit(page, f"{sample_site}/view?thing=125767")
    assert page.evaluate("network.getScale()") > 0.9 and page.is_visible("#fit")
    touch = page.context.new_cdp_session(page)
    for kind, y in (("Start", 650), *(("Move", y) for y in range(640, 400, -20)), ("End", 0)):
        points = [{"x": 200, "y": y}] if y else []
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    page.wait_for_function("() => scrollY > 100")


@pytest.mark.parametrize("path", VIEWS + PAGES)
def test_every_page_fits_a_phone_and_passes_axe(sample_site, page, path):
    for size, scheme in ((PHONE, "dark"), ({"width": 1280, "height": 800}, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        visit(page, sample_site + path) if path in VIEWS else page.goto(sample_site + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        cells = "[...document.querySelectorAll('.rows td')]"
        assert page.evaluate(
            f"{cells}.every((td) => td.getBoundingClientRect().right <= innerWidth)"
        )
        found = Axe().run(page).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in found] == []


def is_in_sight(page, label):
    return page.evaluate(
        """(label) => {
          const { x, y } = network.canvasToDOM(network.getPosition(scene.nodes.find((one) => one.label === label).id));
          const { left, top, right, bottom } = document.getElementById("graph").getBoundingClientRect();
          return x > 0 && y > 0 && left + x < right && top + y > 0 && top + y < Math.min(bottom, innerHeight);
        }""",
        label,
    )


@pytest.mark.parametrize(
    "view", ["thing=sig/network", "thing=sig/node&network=1", "", "from=1.29&to=1.31"]
)
def test_each_node_is_found_by_its_label(sample_site, page, view):
    visit(page, f"{sample_site}/view?{view}")
    labels = [node["label"] for node in drawn_nodes(page)]
    for label in {one[:3]: one for one in labels}.values():
        page.fill("#search", label.upper())
        page.wait_for_selector("#graph[aria-busy=false]")
        assert label in page.inner_text("#list li") and is_in_sight(page, label)


@pytest.mark.parametrize("size", [{"width": 1280, "height": 800}, PHONE])
def test_a_sig_that_is_not_drawn_is_found_and_brought_into_sight(build, page, size):
    notes = [
        note(f"Mended the sig api machinery of pump{n}.", 70000 + n, sigs="Network")
        for n in range(90)
    ]
    notes.append(note("Swept up.", 60000, sigs="API Machinery, Apps, Auth and Network"))
    page.set_viewport_size(size)
    with serving(build(release("v1.30.0", *notes)).folder) as url:
        visit(page, f"{url}/view?thing=sig/network")
        for _ in range(6):
            page.click("#zoom-in")
        page.click("#search")
        page.keyboard.type("SIG API Machinery")
        page.wait_for_selector("#list-title:has-text('(1)')")
        assert "SIG API Machinery" in page.text_content("#list")
        page.keyboard.press("Enter")
        page.wait_for_selector("#panel h2:text-is('SIG API Machinery')")
        page.wait_for_selector("#graph[aria-busy=false]")
        wait_until(lambda: is_in_sight(page, "SIG API Machinery"), 10)
