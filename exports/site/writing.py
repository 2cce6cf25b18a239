"""Writes a whole site, sharing its pages among processes."""

import gc
import gzip
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from relgraph.exports.html.pages import SITE_ASSETS, asset
from relgraph.exports.site import pages, search
from relgraph.exports.site.feeds import sitemaps, write_feeds
from relgraph.exports.site.folder import files_in, replacing_site
from relgraph.exports.site.lists import write_lists
from relgraph.exports.site.site import Settings, Site
from relgraph.graph.storage.store import MANIFEST, PUBLISHED, open_stored
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean, digest, excerpt
from relgraph.graph.support.workers import workers
from relgraph.queries.store.names import Entity

# A smaller graph is done sooner than processes have each loaded it.
_WORTH_SHARING = 50_000


class Written(NamedTuple):
    pages: int
    size: int
    notes: list[str]


class _Stage(NamedTuple):
    name: str
    # Into how many jobs it is cut. Each is about as much work.
    jobs: int
    items: Callable[[Site], Sequence[Any]]
    write: Callable[[Site, Any], None]


def _copy_graph(site: Site) -> None:
    stored = site.settings.graph
    stored.read()
    (folder := site.settings.folder / PUBLISHED).mkdir()
    # It is downloaded often, so it is worth the time to pack it tighter than a build does.
    content = gzip.compress(gzip.decompress(stored.data.read_bytes()), 6, mtime=0)
    (folder / stored.data.name).write_bytes(content)
    (folder / MANIFEST).write_bytes(stored.manifest)


def _copy_assets(site: Site) -> None:
    for name in SITE_ASSETS:
        site.write(f"assets/{name}", asset(name))
    # GitHub Pages would otherwise run the files through Jekyll.
    site.write(".nojekyll", "")


def _single_parts(site: Site) -> list[Callable[[Site], None]]:
    parts = [_copy_graph, _copy_assets, pages.write_home, write_lists, write_feeds]
    return [*[search.write_word_index] * site.settings.has_search, *parts, search.write_lookup]


def _changes(site: Site) -> list[Entity]:
    without_pr = (one for one in site.contents.changes if not one.prs)
    others = [Entity("Change", one.iri, one.label, one.label, one.project) for one in without_pr]
    return [*site.contents.alike_together(), *others]


def _named(site: Site) -> list[Entity]:
    """In no order of kind, as some kinds take far longer than others."""
    return sorted(site.contents.named, key=lambda one: digest(one.iri))


def _yearly_reports(site: Site) -> list[Any]:
    return [(sig, year) for sig, years in site.contents.report_years.items() for year in years]


_STAGES = (
    _Stage("search, feeds and lists", 7, _single_parts, lambda site, write: write(site)),
    _Stage("changes", 40, _changes, pages.write_thing),
    _Stage("names", 30, _named, pages.write_thing),
    _Stage("releases", 6, lambda site: site.contents.releases, pages.write_thing),
    _Stage("statuses", 10, lambda site: site.contents.releases, pages.write_status),
    _Stage("upgrade plans", 6, lambda site: site.contents.plans, pages.write_plan),
    _Stage("reports", 10, _yearly_reports, pages.write_yearly_report),
    _Stage("views", 6, lambda site: site.contents.families, pages.write_family),
)


def write_site(
    graph: Path, folder: Path, base_url: str | None, progress: Callable[[str], None]
) -> Written:
    stored, base_url = open_stored(graph), _checked(base_url)
    has_search, notes = search.has_pagefind(), []
    with replacing_site(folder) as new, workers(stored.triples > _WORTH_SHARING) as helpers:
        settings = Settings(stored, new, base_url, has_search, date.today())
        jobs = [(place, n) for place, stage in enumerate(_STAGES) for n in range(stage.jobs)]
        done = helpers.map(partial(_do, settings), jobs)
        for count, (place, part) in enumerate(jobs):
            if part % 10 == 0:
                progress(f"Writing {_STAGES[place].name} ({count / len(jobs):.0%} done)")
            next(done)
        files = files_in(new)
        written = [file for file in files if file.endswith(".html")]
        for path, text in sitemaps(base_url, written).items() if base_url else ():
            (new / path).write_text(text, "utf-8")
        size = sum((new / file).stat().st_size for file in files)
    if not has_search:
        notes.append(
            "The site finds numbers and names, but not symptoms. That needs the extra `site`. In a "
            "clone: pip install '.[site]'"
        )
    if not base_url:
        notes.append("There is no sitemap, as that needs --base-url.")
    return Written(len(written), size, notes)


def _checked(base_url: str | None) -> str | None:
    if not base_url:
        return None
    try:
        parts = urlsplit(base_url := base_url.strip())
        is_plain = not (parts.query or parts.fragment or "@" in parts.netloc or " " in base_url)
    except ValueError:
        is_plain = False
    if not is_plain or parts.scheme not in ("http", "https") or not parts.hostname:
        shown = excerpt(clean(base_url))
        raise RelgraphError(f"--base-url takes https://HOST/PATH/ and no more, not '{shown}'.")
    return base_url.rstrip("/") + "/"


@lru_cache(maxsize=1)
def _site(settings: Settings) -> Site:
    site = Site(settings)
    # The graph's objects last, so the collector need only look at what pages leave behind.
    gc.freeze()
    gc.enable()
    return site


@lru_cache(maxsize=1)
def _items(site: Site, stage: _Stage) -> Sequence[Any]:
    return stage.items(site)


def _do(settings: Settings, job: tuple[int, int]) -> None:
    site, stage, part = _site(settings), _STAGES[job[0]], job[1]
    items = _items(site, stage)
    for item in items[len(items) * part // stage.jobs : len(items) * (part + 1) // stage.jobs]:
        stage.write(site, item)
