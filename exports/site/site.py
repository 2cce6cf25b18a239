"""One process's part in writing a site: the graph, the links between pages, and the folder."""

from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from relgraph.exports.html.pages import asset, render
from relgraph.exports.site.contents import HOME, OVERVIEW, SEARCH, Contents, list_page
from relgraph.exports.site.paths import status_page
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, release_iri
from relgraph.graph.storage.store import Stored
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import digest
from relgraph.queries.questions.contains.every_version import EveryVersion
from relgraph.queries.store.backends.local import LocalBackend
from relgraph.queries.store.changes import sources
from relgraph.queries.store.session import Session
from relgraph.queries.store.source_names import credited_sources


class Settings(NamedTuple):
    graph: Stored
    folder: Path
    # It ends in a slash.
    base_url: str | None
    has_search: bool
    day: date


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings, self._backend = settings, LocalBackend(settings.graph.folder)
        if self._backend.index.stored != settings.graph:
            raise RelgraphError("The graph was replaced while the site was written. Try again.")
        self._targets: dict[str, Any] = {}
        self.contents = Contents(self.session())
        # One query is far quicker than one for each page.
        sources(self.session(), (e.iri for one in self.contents.changes for e in one.entries))
        self.every_version = cache(lambda project: EveryVersion(self.session(), project))
        self.links = cache(self._links)
        self._make = cache(lambda folder: folder.mkdir(parents=True, exist_ok=True))

    def session(self) -> Session:
        """Each page has notes of its own."""
        session = Session(self._backend)
        session.targets = self._targets
        return session

    def write(self, path: str, text: str) -> None:
        file = self.settings.folder / path
        self._make(file.parent)
        file.write_bytes(text.encode("utf-8", "replace"))

    def write_page(self, path: str, template: str, title: str, **context: Any) -> None:
        links = self.links("../" if "/" in path else "")
        self.write(path, render(template, title=title, sample=self.is_sample, **links, **context))

    @cached_property
    def is_sample(self) -> bool:
        return self.session().is_sample

    @cached_property
    def newest_day(self) -> str | None:
        days = (one.newest_date for one in self.contents.timelines.values())
        return max(filter(None, days), default=None)

    def _dates(self) -> str:
        timelines = self.contents.timelines.values()
        newest = [(one.date(v) or "", v, one.project) for one in timelines for v in one.known]
        written = f"Written on {self.settings.day}."
        if not newest:
            return written
        day, version, project = max(newest)
        of = f" of {project}" * (len(timelines) > 1)
        return f"{written} The newest release here is {version}{of}, of {day or 'no known date'}."

    def _links(self, root: str) -> dict[str, Any]:
        """What turns a page that could be a file into a page of a site."""
        contents = self.contents

        def relative(path: str | None) -> str | None:
            return path and root + path

        @cache
        def node_url(thing: str, project: str | None = None) -> str | None:
            on_github = thing if thing.startswith(GITHUB) else None
            return relative(contents.page_of(thing, project)) or on_github

        def view_url(node: Iri | None = None) -> str | None:
            return relative(contents.view_of(node) if node else OVERVIEW)

        menu = {
            "Releases": list_page("releases"),
            "CVEs": contents.of_kind("Vulnerability") and list_page("cve"),
            "Upgrade": contents.plans and list_page("upgrades"),
            "Graph": OVERVIEW,
            "Reports": contents.report_years and list_page("reports"),
            "Browse": list_page("all"),
        }
        return {
            "site": {
                "dates": self._dates(),
                "sources": credited_sources(self.session()),
                "has_search": self.settings.has_search,
                "base_url": self.settings.base_url,
            },
            "menu": {label: f"{root}{path}" for label, path in menu.items() if path},
            "home_url": root + HOME,
            "search_url": root + SEARCH,
            # A browser must not pair a new page with the script that it kept.
            "asset_url": cache(lambda name: f"{root}assets/{name}?{digest(asset(name))}"),
            "node_url": node_url,
            "release_url": lambda project, version: node_url(release_iri(project, version)),
            "view_url": view_url,
            "status_url": lambda *release: root + status_page(release_iri(*release)),
            "plan_url": lambda *_: None,
            # site.js filters a list by the same parameters as the explorer does.
            "args": {},
            "link_with": lambda **given: f"?{urlencode({k: v for k, v in given.items() if v})}",
        }
