"""Writes a site, serves it under a sub-path as a plain static host does, and reads it."""

import threading
from contextlib import contextmanager
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


def write_site(built, folder, *options):
    result = built.run("site", "-o", folder, *options)
    assert result.returncode == 0, result.stderr
    return folder


@contextmanager
def hosting(folder, asked=None):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            if asked is not None:
                asked.append(self.path)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        finally:
            server.shutdown()


def files_of(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def dead_links(folder):
    """Those that lead to no file of the site, or out of its folder."""
    dead = set()

    class Links(HTMLParser):
        def handle_starttag(self, tag, attributes):
            for name, value in attributes:
                parts = urlsplit(value or "")
                if name in ("href", "src", "action") and parts.path and not parts.scheme:
                    target = (page.parent / unquote(parts.path)).resolve()
                    if not (target.is_file() and target.is_relative_to(folder.resolve())):
                        dead.add((page.parent.name, value))

    for page in folder.rglob("*.html"):
        Links().feed(page.read_text("utf-8"))
    return dead


_LOOK_UP = """async (pairs) => {
  const { answer } = await import(new URL("assets/site-versions.js", location));
  const [found, tables, fetched, plainFetch] = [[], {}, {}, fetch];
  window.fetch = async (url) => (await (fetched[url] ??= plainFetch(url))).clone();
  for (const [path, version] of pairs) {
    tables[path] ??= JSON.parse(new DOMParser().parseFromString(await (await fetch(path)).text(), "text/html").getElementById("answers").textContent);
    const place = document.createElement("div");
    await answer(place, tables[path], version);
    const verdict = place.querySelector(".verdict");
    found.push([+verdict.className.at(-1), verdict.textContent, [...place.querySelectorAll("li")].map((one) => one.textContent).sort()]);
  }
  return found;
}"""


def disagreements(page, url, graph, pairs):
    """Between `contains` and what a page's script shows, for pairs of a version and a PR or CVE."""
    page.goto(url)
    paths = [[f"{'cve' if 'CVE' in str(a) else 'pr'}/{str(a).lower()}.html", v] for v, a in pairs]
    for (version, asked), shown in zip(pairs, page.evaluate(_LOOK_UP, paths), strict=True):
        answer = graph.contains(version, asked)
        if "knows no release" in shown[1] and answer.status == 2:
            continue
        if shown != [answer.status, answer.headline, sorted(answer.notes)]:
            yield version, asked, shown, answer.headline, answer.notes
