"""Which pages a site has, so that a link is made only to one that is there."""

from collections import defaultdict
from functools import cache, cached_property
from itertools import pairwise

from relgraph.exports.site.paths import page_about, page_of, stem_of
from relgraph.graph.model.projects import repository_in
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, pr_iri, release_iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.profiles.home import first_day
from relgraph.queries.store.changes import Change
from relgraph.queries.store.matching import all_changes
from relgraph.queries.store.names import NAMED_KINDS, Entity, entities_of_kinds, find
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

HOME, SEARCH, OVERVIEW = "index.html", "search/index.html", "view/overview.html"
CVE_FEED = "feeds/cves.xml"


def list_page(name: str) -> str:
    return f"list/{name}.html"


def line_feed(project: str, line: Line) -> str:
    return f"feeds/line-{stem_of(line_name(line), project)}.xml"


def report_page(sig: Iri, year: int) -> str:
    return page_about(sig, "report", f"-{year}.html")


def plan_page(project: str, old: Line, new: Line) -> str:
    return f"upgrade/{stem_of(f'{line_name(old)}-to-{line_name(new)}', project)}.html"


class Contents:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.timelines = {name: timeline_of(session, name) for name in session.projects}
        self.changes = all_changes(session)
        # With their aliases.
        self.named = entities_of_kinds(session, list(NAMED_KINDS), None)
        self.releases = [
            Entity("Release", release_iri(project, version), str(version), str(version), project)
            for project, timeline in self.timelines.items()
            for version in timeline.known
        ]
        self.prs: dict[Entity, list[Change]] = defaultdict(list)
        self._pages = {one.iri: page_of(one.iri) for one in (*self.named, *self.releases)}
        for change in self.changes:
            for number in change.prs:
                node, home = pr_iri(change.project, number), repository_in(change.project)
                self.prs[Entity("PullRequest", node, str(number), f"#{number}", home)].append(
                    change
                )
                self._pages[node] = page_of(node)
            self._pages[change.iri] = page_of(change.url or change.iri)
        self.families = [
            one for one in self.changes if one.backported_to or one.has_reverts or one.prs[1:]
        ]
        self._views = {one.iri: page_about(one.iri, "view") for one in self.families}
        for pr, own in self.prs.items():
            if view := self._views.get(own[0].iri):
                self._views[pr.iri] = view
        self.page_of = cache(self._page_of)

    def _page_of(self, thing: str, project: str | None = None) -> str | None:
        """Of an IRI, or of a name as a row gives it."""
        if thing.startswith(("urn:", GITHUB)):
            return self._pages.get(Iri(thing))
        try:
            return self._pages.get(find(Session(self._session.backend), thing, project=project).iri)
        except RelgraphError:
            return None

    def view_of(self, node: Iri) -> str | None:
        return self._views.get(node)

    def of_kind(self, kind: str) -> list[Entity]:
        own = (one for one in self.named if one.kind == kind)
        return sorted(own, key=lambda one: (one.label.lower(), one))

    def alike_together(self) -> list[Entity]:
        """The PRs, in an order that lets each process work out the fewest answers."""
        groups = defaultdict(list)
        for pr, own in self.prs.items():
            groups[*map(Evidence.all_that_decides, own)].append(pr)
        return [pr for group in groups.values() for pr in group]

    @cached_property
    def plans(self) -> list[tuple[str, Line, Line]]:
        return [
            (project, *pair)
            for project, timeline in self.timelines.items()
            for pair in pairwise(timeline.known_lines)
        ]

    @cached_property
    def report_years(self) -> dict[Iri, list[int]]:
        """For each SIG, the years in which it has a change, newest first."""
        years = defaultdict(set)
        for change in (one for one in self.changes if not one.unlisted):
            if day := first_day(self.timelines[change.project], change):
                for sig in change.sigs:
                    years[sig].add(int(day[:4]))
        return {sig: sorted(years[sig], reverse=True) for sig in sorted(years)}
