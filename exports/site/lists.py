"""The pages that list the others, for a reader with no name to look up."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relgraph.exports.site.contents import CVE_FEED, line_feed, list_page, plan_page, report_page
from relgraph.exports.site.paths import page_of
from relgraph.exports.site.site import Site
from relgraph.graph.model.versions import line_name
from relgraph.graph.rdf.vocabulary import iri, release_iri
from relgraph.graph.support.text import capitalised, opening
from relgraph.queries.store.advisories import load_cves
from relgraph.queries.store.gates import load_keps
from relgraph.queries.store.names import NAMED_KINDS, noun


class _Link(NamedTuple):
    label: str
    path: str
    remark: str = ""

    @property
    def address(self) -> str:
        return f"../{self.path}"


class _Group(NamedTuple):
    title: str
    links: list[_Link]
    feed: str | None = None


def write_lists(site: Site) -> None:
    contents, written = site.contents, []

    def write(name: str, title: str, groups: Iterable[_Group], feed: str | None = None) -> None:
        filled = [group for group in groups if group.links]
        if filled or name == "releases":
            site.write_page(list_page(name), "site/list.html", title, groups=filled, feed=feed)
            written.append(_Link(title, list_page(name)))

    write("releases", "Releases", _releases(site))
    write("upgrades", "Upgrade plans", _plans(site))
    write("reports", "Yearly reports", _reports(site))
    write("cve", "CVEs", _cves(site), f"../{CVE_FEED}")
    titles = {node: facts.title or "" for node, facts in load_keps(site.session()).items()}
    for kind, name in NAMED_KINDS.items():
        if kind != "Vulnerability":
            own = contents.of_kind(kind)
            links = [_Link(one.label, page_of(one.iri), titles.get(one.iri, "")) for one in own]
            write(name, f"{capitalised(noun(kind))}s", [_Group("", links)])
    write("all", "Browse", [_Group("", list(written))])


def _of(site: Site, project: str) -> str:
    return f" of {project}" * (len(site.contents.timelines) > 1)


def _releases(site: Site) -> Iterator[_Group]:
    for project, timeline in site.contents.timelines.items():
        for line, own in reversed(timeline.known_lines.items()):
            links = [_Link(str(one), page_of(release_iri(project, one))) for one in reversed(own)]
            feed = f"../{line_feed(project, line)}"
            yield _Group(line_name(line) + _of(site, project), links, feed)


def _plans(site: Site) -> Iterator[_Group]:
    for project in site.contents.timelines:
        own = (step for step in reversed(site.contents.plans) if step[0] == project)
        links = [_Link(" to ".join(map(line_name, one[1:])), plan_page(*one)) for one in own]
        yield _Group(project, links)


def _reports(site: Site) -> Iterator[_Group]:
    for sig in site.contents.of_kind("Sig"):
        years = site.contents.report_years.get(sig.iri, ())
        yield _Group(sig.label, [_Link(str(year), report_page(sig.iri, year)) for year in years])


def _cves(site: Site) -> Iterator[_Group]:
    for project in site.contents.timelines:
        cves = load_cves(site.session(), project)[::-1]
        for title, is_apart in ((project, False), (f"Dependencies of {project}", True)):
            own = (one for one in cves if one.is_only_of_a_dependency == is_apart)
            links = [_Link(c.id, page_of(iri("cve", c.id)), opening(c.text, 140)) for c in own]
            yield _Group(title, links)
