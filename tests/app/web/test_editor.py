"""The SPARQL editor in Chromium."""

import pytest
from support import serving, write_files


@pytest.fixture(scope="module")
def site(sample):
    with serving(sample.folder) as url:
        yield url


@pytest.fixture
def editor(site, page):
    page.goto(f"{site}/editor")

    def write(query):
        page.click("#ace")
        page.keyboard.press("Control+a")
        page.keyboard.type(query)

    return write


def test_it_highlights_and_completes_the_vocabulary(editor, page):
    editor("SELECT * { ?pick rg:cherryP")
    page.wait_for_selector(".ace_autocomplete >> text=ickOf")
    page.keyboard.press("Enter")
    page.keyboard.type(" ?origin . ?origin rg:number 125767 }")
    colours = [
        page.eval_on_selector(f"#ace .ace_{kind}", "(one) => getComputedStyle(one).color")
        for kind in ("keyword", "variable")
    ]
    assert colours[0] != colours[1]
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("h2:text-is('3 rows')")
    page.click("text=Draw as a graph")
    page.wait_for_selector("body[data-ready]")
    assert page.locator("#list li").count() == 4


def test_the_cursor_goes_to_a_syntax_error_and_tab_leaves_the_editor(editor, page):
    editor("SELECT ?p {\n?p ?q oops }")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".error")
    page.wait_for_load_state()
    page.keyboard.type("?")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector("h2:has-text('rows')")
    assert "%3Foops" in page.url


def test_a_download_runs_the_query_as_it_now_stands(editor, page):
    editor('SELECT ("first" AS ?x) {}')
    page.click("button.primary")
    page.wait_for_selector("td:text-is('first')")
    editor('SELECT ("second" AS ?x) {}')
    with page.expect_download() as download:
        page.click("button:text-is('csv')")
    assert download.value.path().read_text().split() == ["x", "second"]


def test_plain_values_cannot_be_drawn_and_stay_in_the_editor(editor, page):
    editor("SELECT (1 AS ?x) { OPTIONAL { ?s rg:nubmer ?n } }")
    page.click("text=Draw as a graph")
    page.wait_for_selector("text=nothing to draw")
    assert "Did you mean rg:number?" in page.inner_text("main")
    assert "nubmer" in page.inner_text("#ace")


def test_without_the_extra_a_plain_text_box_does_the_same(sample, page, tmp_path, monkeypatch):
    write_files(tmp_path, {"sitecustomize.py": "import sys; sys.modules['django_ace'] = None"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with serving(sample.folder) as url:
        assert page.request.get(f"{url}/assets/ace.js").status == 404
        page.goto(f"{url}/editor")
        page.click("textarea")
        page.keyboard.type("SELECT ?p {\n?p rg:number oops } LIMIT 2")
        page.keyboard.press("Control+Enter")
        page.wait_for_selector(".error")
        page.wait_for_load_state()
        page.keyboard.type("?")
        page.keyboard.press("Control+Enter")
        page.wait_for_selector("h2:text-is('2 rows')")
        assert "extra editor" in page.inner_text("main")


@pytest.mark.parametrize(
    "typed", ["rg:Change", "rg:change", "rg:line", "rg:lineNumber", "rg:Changex\b"]
)
def test_enter_after_a_whole_term_ends_the_line(editor, page, typed):
    editor("?c a rg:")
    page.wait_for_selector(".ace_autocomplete")
    for key in typed[3:]:
        page.keyboard.press("Backspace" if key == "\b" else key, delay=60)
    page.keyboard.press("Enter")
    assert page.input_value("textarea[name=query]") == f"?c a {typed.removesuffix('x' + chr(8))}\n"


def test_back_shows_and_sends_the_first_query(editor, page):
    for name in ("first", "second"):
        editor(f'SELECT ("{name}" AS ?x) {{}}')
        page.click("button.primary")
        page.wait_for_selector(f"td:text-is('{name}')")
    page.go_back()
    page.wait_for_selector("#ace >> text=first")
    with page.expect_navigation():
        page.click("button.primary")
    assert page.inner_text("td") == "first"


def test_sorting_lines_as_text_points_to_their_numbers(editor, page):
    editor("SELECT ?line { [] rg:line ?line } ORDER BY DESC(?line)")
    page.click("button.primary")
    assert "rg:lineNumber" in page.inner_text(".verdict")


def test_a_capital_is_completed_to_a_class(editor, page):
    editor("?c a rg:")
    page.wait_for_selector(".ace_autocomplete")
    page.keyboard.type("Chang", delay=60)
    page.keyboard.press("Enter")
    assert page.input_value("textarea[name=query]") == "?c a rg:Change"
