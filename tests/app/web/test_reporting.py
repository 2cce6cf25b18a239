"""Reports in Chromium: each number leads to a list of its own."""

import json
import random

import pytest
import requests
from support import note, release, serving

# Clicks each number, and tells what it was called and what then shows.
EVERY_NUMBER = """async () => {
  const found = [];
  for (const link of document.querySelectorAll(".tiles a, .figures .number a")) {
    const changed = new Promise((go) => addEventListener("hashchange", go, { once: true }));
    link.click();
    await changed;
    const label = link.closest("tr")?.querySelector("th").textContent ?? link.closest("li").childNodes[1].textContent;
    const shown = document.querySelectorAll("#members li, #changes .scroll:not([hidden]) tbody tr:not([hidden])");
    found.push([label.trim(), link.textContent, document.getElementById("behind-label").textContent, shown.length]);
  }
  return found;
}"""


@pytest.fixture(scope="module")
def site(sample):
    with serving(sample.folder) as url:
        yield url


def check_numbers(page):
    figures = page.evaluate(EVERY_NUMBER)
    assert len(figures) > 10
    for label, number, title, shown in figures:
        said, _, measured = title.partition(", from ")
        assert label in said and said.endswith(f": {number}")
        assert shown == int((measured or number).split()[0].replace(",", "")), title


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_leads_to_a_list_with_its_own_name_and_count(sample, show, seed):
    chance = random.Random(seed)
    kind = ("sig", "author", "component")[seed % 3]
    period = chance.choice(
        [{}, {"year": 2024}, {"since": "1.30"}, {"since": "1.31", "until": "1.31"}]
    )
    ranking = json.loads(sample.graph.report(kind, format="json", **period))["ranking"]
    name = chance.choice(ranking[:8])["name"]
    check_numbers(show(sample.graph.report(kind, name, format="html", **period)))


def test_on_the_real_history_too(real, show):
    html = real.graph.report("sig", "network", since="1.30", until="1.32", format="html")
    check_numbers(show(html))


def test_the_changes_are_the_periods_and_back_undoes_a_click(site, page):
    page.goto(f"{site}/report/sig?name=node&since=1.31")
    assert not page.is_visible("#changes")
    page.click("#figures > summary")
    page.click("#list-of-changes > summary")
    total, rows = int(page.inner_text(".tiles strong")), page.locator("#changes tbody tr:visible")
    assert rows.count() == total < page.locator("#changes tbody tr").count()
    page.locator(".chart").last.locator(".color-1 a rect").first.click()
    page.wait_for_selector("#behind-label:has-text('By kind')")
    page.go_back()
    page.wait_for_selector(f"#behind-label:text-is('Changes: {total}')")
    assert rows.count() == total


def test_a_long_list_can_be_shown_whole(build, show):
    notes = [note(f"Mends valve {n}.", 70000 + n, f"test-{n}", "Node") for n in range(16)]
    page = show(
        build(release("v1.30.0", *notes)).graph.report("sig", "node", format="html", all=True)
    )
    section = page.locator("section", has_text="Top authors")
    assert section.locator("tr:visible").count() == 12
    section.locator("summary").click()
    assert section.locator("tr:visible").count() == 16


def test_a_number_in_a_ranking_leads_to_its_prs_and_back(site, page):
    page.goto(f"{site}/report/author")
    number = page.locator("tbody td a").first
    number.click()
    page.wait_for_selector("dialog a[href^='/node']")
    assert page.locator("dialog a").count() == int(number.inner_text())
    assert page.inner_text("dialog h2").startswith(page.inner_text("tbody th").strip())
    page.go_back()
    page.wait_for_selector("dialog", state="hidden")


def test_a_wrong_name_keeps_the_form_and_links_keep_the_period(site, page):
    page.goto(f"{site}/report/sig?name=netwrk&since=1.30&until=1.31")
    assert page.input_value("[name=name]") == "netwrk"
    page.click(".error a:text-is('SIG Network')")
    page.click("li:has-text('Most changes') a")
    assert "1.30 to 1.31" in page.inner_text(".kicker") and page.inner_text("h1").startswith("@")
    page.click("text=Components")
    assert "1.30 to 1.31" in page.inner_text(".kicker")


def test_a_year_without_dates_offers_what_would_work(build, page):
    built = build(release("v1.30.0", note("Mends it.", 70001, sigs="Node")))
    with serving(built.folder) as url:
        assert requests.get(f"{url}/report/sig?name=node&year=2024").status_code == 400
        page.goto(f"{url}/report/sig?name=node&year=2024")
        assert "release dates" in page.inner_text(".error")
        page.click("main li a")
        assert page.inner_text("h1") == "SIG Node" and page.inner_text(".tiles strong") == "1"


def test_a_list_of_logins_and_a_figure_that_unfolds_its_list(site, page):
    page.goto(f"{site}/report/author")
    page.fill("[name=name]", "aojea, @DanWinship")
    page.keyboard.press("Enter")
    page.wait_for_selector("h1:text-is('@aojea and @danwinship')")
    share = page.locator(".story td a").first
    share.click()
    page.wait_for_selector("#behind-label:has-text('Members')")
    assert page.locator("#changes tbody tr:visible").count() == int(share.inner_text())
