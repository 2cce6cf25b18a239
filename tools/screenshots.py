"""Remakes the README's screenshots from the sample. Needs Chromium on the PATH."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import relgraph

ROOT = Path(__file__).resolve().parent.parent

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    relgraph.build(ROOT / "app/sample", scratch)
    graph = relgraph.open(scratch)
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
    )
    for name, html, height, scheme in (
        ("family", graph.view(125767), 620, "light"),
        ("view", graph.view("sig/network"), 760, "dark"),
        ("report", graph.report("sig", "node", year=2024, format="html"), 760, "light"),
    ):
        page = browser.new_page(viewport={"width": 1200, "height": height}, color_scheme=scheme)
        path = Path(scratch, f"{name}.html")
        path.write_text(html, "utf-8")
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready], .tiles")
        page.screenshot(path=ROOT / f"docs/images/{name}.png")
