"""What a site's search reads: a table of numbers and names, and Pagefind's index of the notes."""

import importlib.util
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path

from relgraph.exports.site.contents import SEARCH
from relgraph.exports.site.paths import page_of
from relgraph.exports.site.site import Site
from relgraph.exports.site.versions import version_file
from relgraph.exports.tabular.cells import display
from relgraph.graph.rdf.vocabulary import iri, local_name
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import digest, excerpt, opening, says_nothing
from relgraph.queries.store.advisories import load_cves
from relgraph.queries.store.gates import load_keps
from relgraph.queries.store.names import noun

# Pagefind also writes search boxes of its own, which no page loads.
_UNUSED = ("pagefind-*ui.*", "pagefind-highlight.js")


def has_pagefind() -> bool:
    return all(map(importlib.util.find_spec, ("pagefind", "pagefind_bin")))


def write_lookup(site: Site) -> None:
    contents = site.contents
    prs: dict[str | None, dict[str, str]] = defaultdict(dict)
    for pr in contents.prs:
        prs[pr.project][pr.name] = page_of(pr.iri)
    names = [
        [page_of(one.iri), one.label, noun(one.kind), one.name, *sorted(aliases)]
        for one, aliases in sorted(contents.named.items())
    ]
    text = json.dumps({"prs": prs, "names": names}, separators=(",", ":"), sort_keys=True)
    site.write(path := f"data/names-{digest(text)}.json", text)
    versions = dict(version_file(site.every_version(project)) for project in contents.timelines)
    for file in versions.items():
        site.write(*file)
    site.write_page(SEARCH, "site/search.html", "Search", names_url=path, versions_urls=[*versions])


def write_word_index(site: Site) -> None:
    """From stand-ins that have only the words: the real pages would take far longer to parse."""
    from pagefind.service import get_executable

    output = site.settings.folder / "pagefind"
    with tempfile.TemporaryDirectory(dir=site.settings.folder.parent) as scratch:
        for path, html in _stand_ins(site).items():
            (file := Path(scratch, path)).parent.mkdir(exist_ok=True)
            file.write_bytes(html.encode("utf-8", "replace"))
        program = [str(get_executable()), "--site", ".", "--output-path", str(output), "--quiet"]
        done = subprocess.run(program, cwd=scratch, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace")
        raise RelgraphError(f"Pagefind failed: {excerpt(said, 300)}")
    for pattern in _UNUSED:
        for file in output.glob(pattern):
            file.unlink()


def _stand_ins(site: Site) -> dict[str, str]:
    records = defaultdict(list)
    for path, *record in _records(site):
        records[path].append(record)
    return {
        path: '<html lang="en"><head><meta charset="utf-8">'
        + "".join(
            f'<meta data-pagefind-meta="{name}[content]" content="{escape(value)}">'
            for name, value in zip(("title", "note", "releases"), own[0], strict=False)
        )
        + f"</head><body>{escape(' '.join(record[-1] for record in own))}</body></html>"
        for path, own in records.items()
    }


def _records(site: Site) -> Iterator[tuple[str, str, str, str, str]]:
    """A page, what a result shows of it, and the words that find it."""
    contents = site.contents
    for project in contents.timelines:
        name = f"{project} " * (len(contents.timelines) > 1)
        yield page_of(f"https://github.com/{project}"), project, "", "", project
        for cve in load_cves(site.session(), project):
            yield page_of(iri("cve", cve.id)), cve.id, opening(cve.text, 300), "", cve.text
        for change in (one for one in contents.changes if one.project == project):
            if not says_nothing(text := display("text", change.text)):
                words = " ".join([text, *map(local_name, change.components)])
                firsts = ", ".join(map(str, reversed(change.first_releases)))
                path = page_of(change.url or change.iri)
                yield path, name + change.label, opening(text, 300), firsts, words
    for kep, facts in load_keps(site.session()).items():
        if facts.title:
            yield page_of(kep), local_name(kep), facts.title, "", facts.title
