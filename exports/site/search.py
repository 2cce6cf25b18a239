"""What a site's search reads: a table of numbers and names, and Pagefind's index of the notes."""

import importlib.util
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

from relgraph.exports.site.contents import SEARCH
from relgraph.exports.site.paths import page_of
from relgraph.exports.site.site import Site
from relgraph.exports.site.versions import version_file
from relgraph.exports.tabular.cells import display
from relgraph.graph.rdf.vocabulary import iri, local_name, project_iri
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


class _Record(NamedTuple):
    path: str
    # What a result shows.
    title: str
    note: str
    releases: str = ""
    # What finds it, beside its note, and how much that counts.
    words: str = ""
    weight: float = 1.0


def _stand_ins(site: Site) -> dict[str, str]:
    records = defaultdict(list)
    for record in _records(site):
        records[record.path].append(record)
    return {path: _stand_in(own) for path, own in records.items()}


def _stand_in(records: list[_Record]) -> str:
    first = records[0]
    shown = {"title": first.title, "note": opening(first.note, 300), "releases": first.releases}
    head = "".join(
        f'<meta data-pagefind-meta="{name}[content]" content="{escape(value)}">'
        for name, value in shown.items()
    )
    words = escape(" ".join(f"{one.note} {one.words}" for one in records))
    body = f'<p data-pagefind-weight="{first.weight:.1f}">{words}</p>'
    return f'<html lang="en"><head><meta charset="utf-8">{head}</head><body>{body}</body></html>'


def _records(site: Site) -> Iterator[_Record]:
    contents = site.contents
    for project in contents.timelines:
        name = f"{project} " * (len(contents.timelines) > 1)
        # Pagefind fails if it has nothing to index.
        yield _Record(page_of(project_iri(project)), project, "", words=project)
        for cve in load_cves(site.session(), project):
            yield _Record(page_of(iri("cve", cve.id)), cve.id, cve.text)
        changes = [one for one in contents.changes if one.project == project]
        for age, change in enumerate(reversed(changes)):
            if says_nothing(text := display("text", change.text)):
                continue
            firsts = ", ".join(map(str, reversed(change.first_releases)))
            yield _Record(
                page_of(change.url or change.iri),
                name + change.label,
                text,
                firsts + "; there is a revert of it" * bool(firsts and change.reverted_by),
                " ".join(map(local_name, change.components)),
                # Of two notes that fit as well, the newer is more likely the one wanted.
                2 - 1.7 * age / len(changes),
            )
    for kep, facts in load_keps(site.session()).items():
        if facts.title:
            yield _Record(page_of(kep), local_name(kep), facts.title)
