"""Remakes the README's screenshots from the sample. Needs Chromium on the PATH."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import relgraph

ROOT = Path(__file__).resolve().parent.parent
PICTURES = (
    ("change", "node?thing=125767&version=1.29.7", "light"),
    ("family", "view?thing=125767", "light"),
    ("upgrade", "view?from=1.28&to=1.32", "dark"),
    ("home", "", "light"),
    ("report", "report/sig?name=node&year=2024", "light"),
)


def photograph(site: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for name, path, scheme in PICTURES:
            page = browser.new_page(viewport={"width": 1200, "height": 760}, color_scheme=scheme)
            page.goto(site + path)
            if path.startswith("view"):
                page.wait_for_selector("body[data-ready]")
            page.screenshot(path=ROOT / f"docs/images/{name}.png")


with tempfile.TemporaryDirectory() as scratch:
    relgraph.build(ROOT / "app/sample", scratch)
    command = [sys.executable, "-m", "relgraph", "serve", "--port", "0", "--graph", scratch]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            photograph(next(m[0] for line in server.stderr if (m := re.search(r"http\S+/", line))))
        finally:
            server.kill()
