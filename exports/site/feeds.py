"""Atom feeds (RFC 4287) and the sitemap. All their text is marked as plain text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from relgraph.exports.site.contents import CVE_FEED, HOME, line_feed, list_page
from relgraph.exports.site.paths import page_about, page_of
from relgraph.exports.site.site import Site
from relgraph.exports.tabular.cells import display
from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.rdf.vocabulary import Iri, iri, release_iri
from relgraph.graph.support.text import clean, counted, opening, says_nothing
from relgraph.queries.profiles.home import first_day
from relgraph.queries.profiles.lists import numbers_in
from relgraph.queries.profiles.release import brings_the_fix
from relgraph.queries.store.advisories import Cve, load_cves
from relgraph.queries.store.changes import Change
from relgraph.queries.store.reverts import reverts_of
from relgraph.queries.store.session import SAMPLE_NOTICE
from relgraph.queries.store.timeline import Timeline

_MOST_ENTRIES, _MOST_NOTES, _MOST_IN_A_SITEMAP = 50, 40, 50_000
_SITEMAPS = "http://www.sitemaps.org/schemas/sitemap/0.9"


class _Entry(NamedTuple):
    id: str
    title: str
    page: str
    day: str | None
    text: str


def write_feeds(site: Site) -> None:
    contents = site.contents
    changes: dict[Iri, list[Change]] = defaultdict(list)
    for change in (one for one in contents.changes if not one.unlisted):
        releases = (release_iri(change.project, one) for one in set(change.releases))
        for node in (*change.sigs, *change.components, *releases):
            changes[node].append(change)
    for project, timeline in contents.timelines.items():
        known = load_cves(site.session(), project)
        for line, own in timeline.known_lines.items():
            entries = (
                _of_release(timeline, one, changes[release_iri(project, one)], known) for one in own
            )
            title = f"{project} {line_name(line)}: releases"
            _write(site, line_feed(project, line), title, list_page("releases"), entries)
    for thing in (*contents.of_kind("Sig"), *contents.of_kind("Component")):
        reverts = reverts_of(site.session(), changes[thing.iri])
        entries = (_of_change(site, one, reverts.get(one.iri, [])) for one in changes[thing.iri])
        path = page_about(thing.iri, "feeds", ".xml")
        _write(site, path, f"{thing.label}: changes", page_of(thing.iri), entries)
    cves = {
        cve.id: _of_cve(timeline, cve)
        for project, timeline in contents.timelines.items()
        for cve in load_cves(site.session(), project)
        if not cve.is_only_of_a_dependency
    }
    _write(site, CVE_FEED, f"CVEs of {', '.join(contents.timelines)}", HOME, cves.values())


def _of_release(
    timeline: Timeline, version: Version, changes: list[Change], cves: list[Cve]
) -> _Entry:
    fixed = [cve for cve in cves if brings_the_fix(version, cve)]
    changes = [one for one in changes if not says_nothing(one.text)]
    urgent_first = sorted(changes, key=lambda one: not (one.action_required or one.addresses))
    lines = [
        f"{display('prs', numbers_in(one, version))} {opening(display('text', one.text), 200)}"
        for one in urgent_first[:_MOST_NOTES]
    ]
    lines += [f"And {len(changes) - len(lines):,} more."] * (len(changes) > len(lines))
    node = release_iri(timeline.project, version)
    lines[:0] = [f"Fixes {cve.id}: {opening(cve.text, 200)}" for cve in fixed]
    told = [counted(len(changes), "change")] * bool(changes) + [f"fixes {cve.id}" for cve in fixed]
    title = f"{version}: {', '.join(told)}" if told else str(version)
    return _Entry(node, title, page_of(node), timeline.date_or_finals(version), "\n".join(lines))


def _of_change(site: Site, change: Change, reverts: list[str]) -> _Entry:
    text, firsts = display("text", change.text), ", ".join(map(str, change.first_releases))
    facts = [f"First in {firsts}."] * bool(firsts) + [f"It was {one}." for one in reverts]
    return _Entry(
        change.iri,
        f"{display('prs', change.prs[:1])} {opening(text, 100)}".strip(),
        page_of(change.url or change.iri),
        first_day(site.contents.timelines[change.project], change),
        "\n".join([text, *facts]),
    )


def _of_cve(timeline: Timeline, cve: Cve) -> _Entry:
    named = [one for claims in cve.advisories for one in (*claims.fixed, *claims.announced)]
    named += [one for change in cve.changes for one in change.first_releases]
    day = min(filter(None, map(timeline.date_or_finals, named)), default=None)
    # One with no fix in the graph is placed by the year in its name.
    year = cve.id.split("-")[1] if cve.id.startswith(("CVE-", "GO-")) else ""
    if not day and year.isdecimal() and year < (timeline.newest_date or "")[:4]:
        day = f"{year}-01-01"
    severity = f" ({cve.severity})" if cve.severity else ""
    node = iri("cve", cve.id)
    return _Entry(
        node, f"{cve.id}{severity}: {opening(cve.text, 100)}", page_of(node), day, cve.text
    )


def _write(site: Site, path: str, title: str, page: str, oldest_first: Iterable[_Entry]) -> None:
    root = site.settings.base_url or "../"

    def day_of(entry: _Entry | None) -> str:
        """Atom needs a time, and readers show an entry again if that moves each day."""
        return f"{(entry and entry.day) or site.newest_day or '1970-01-01'}T00:00:00Z"

    entries = sorted(oldest_first, key=day_of)[::-1][:_MOST_ENTRIES]
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(feed, id=f"{site.settings.base_url or 'urn:relgraph:'}{path}", title=title)
    _add(feed, updated=day_of(next(iter(entries), None)))
    _add(feed, rights=f"From {'; '.join(site.links('../')['site']['sources'])}.")
    if site.is_sample:
        _add(feed, subtitle=SAMPLE_NOTICE)
    _add(SubElement(feed, "author"), name="relgraph")
    SubElement(feed, "link", rel="self", href=root + path)
    SubElement(feed, "link", href=root + page)
    for one in entries:
        entry = SubElement(feed, "entry")
        _add(entry, id=one.id, title=one.title, updated=day_of(one), summary=one.text or one.title)
        SubElement(entry, "link", href=root + one.page)
    site.write(path, _xml(feed))


def sitemaps(base_url: str, pages: Sequence[str]) -> dict[str, str]:
    """By path. Over the protocol's limit, sitemap.xml is an index of several."""
    starts = range(0, len(pages), _MOST_IN_A_SITEMAP)
    files = {
        f"sitemap-{n}.xml": _sitemap("urlset", "url", base_url, pages[at : at + _MOST_IN_A_SITEMAP])
        for n, at in enumerate(starts, 1)
    }
    if len(files) == 1:
        return {"sitemap.xml": files.popitem()[1]}
    return files | {"sitemap.xml": _sitemap("sitemapindex", "sitemap", base_url, files)}


def _sitemap(kind: str, item: str, base_url: str, paths: Iterable[str]) -> str:
    whole = Element(kind, xmlns=_SITEMAPS)
    for path in paths:
        _add(SubElement(whole, item), loc=base_url + path)
    return _xml(whole)


def _add(parent: Element, **texts: str) -> None:
    for name, text in texts.items():
        SubElement(parent, name).text = clean(text)


def _xml(root: Element) -> str:
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}\n'
