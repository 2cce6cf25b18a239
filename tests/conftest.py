import os
from pathlib import Path

import pytest
from pytest_httpserver import HTTPServer
from references import WORLD
from support import SAMPLE, Built, need, write_files

import relgraph


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's graph, cache or cluster, or goes through a proxy."""
    monkeypatch.setenv("RELGRAPH_GRAPH", str(tmp_path / "graph"))
    monkeypatch.setenv("RELGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "kubeconfig"))
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        credentials = name in (
            "RELGRAPH_USER",
            "RELGRAPH_PASSWORD",
            "RELGRAPH_TOKEN",
            "RELGRAPH_AUTHORIZATION",
            "GITHUB_TOKEN",
        )
        if name.lower().endswith("_proxy") or name == "RELGRAPH_DEBUG" or credentials:
            monkeypatch.delenv(name)


@pytest.fixture
def build(tmp_path):
    """Build a text, or a dict of file names and texts."""

    def build_files(files, project=None, **options):
        paths = write_files(tmp_path / "input", files)
        sources = [f"{project}={path}" if project else path for path in paths]
        return Built(sources, tmp_path / "graph", **options)

    return build_files


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return Built([SAMPLE], tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """Notes and every kind of reference, for 1.29 to 1.31."""
    folder = tmp_path_factory.mktemp("world")
    write_files(folder / "input", WORLD)
    return Built([folder / "input"], folder / "graph")


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("RELGRAPH_CORPUS")
    if not folder:
        pytest.skip("RELGRAPH_CORPUS does not name a folder of real release notes")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def markdown_only(corpus, tmp_path_factory):
    return Built([corpus / "kubernetes/CHANGELOG"], tmp_path_factory.mktemp("markdown"))


@pytest.fixture(scope="session")
def real(corpus, tmp_path_factory):
    """All of Kubernetes, with its dates and advisories, and etcd."""
    sources = ["kubernetes", "reference/release-dates.json", "advisories", "other/etcd-io__etcd"]
    return Built([corpus / source for source in sources], tmp_path_factory.mktemp("real"))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = need("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error, a dialog or a request to another host."""
    page = browser.new_page(viewport={"width": 1280, "height": 800}, has_touch=True)
    page.set_default_timeout(20_000)
    problems = []

    def guard(route):
        if route.request.url.startswith(("file:", "data:", "http://127.0.0.1:")):
            route.continue_()
        else:
            problems.append(route.request.url)
            route.abort()

    page.route("**/*", guard)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda m: "Content Security Policy" in m.text and problems.append(m.text))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def show(page, tmp_path):
    """Open a page that is a file."""

    def open_page(html):
        path = tmp_path / f"page{len(list(tmp_path.glob('page*')))}.html"
        path.write_text(html, "utf-8")
        page.goto(path.as_uri())
        if 'id="graph"' in html:
            page.wait_for_selector("body[data-ready]")
        return page

    return open_page


def pytest_report_header():
    return f"relgraph from {Path(relgraph.__file__).resolve().parent}"


@pytest.fixture
def httpserver():
    """One for each test, and with threads, so that a silent reply holds up no other."""
    with HTTPServer("127.0.0.1", threaded=True) as server:
        yield server
