"""Writes each kind of page, from the profile, view, report or answer that the explorer shows."""

from typing import Any

from relgraph.exports.html.home import home_context
from relgraph.exports.html.things import thing_page
from relgraph.exports.reports import write_report
from relgraph.exports.site.contents import (
    CVE_FEED,
    HOME,
    OVERVIEW,
    line_feed,
    plan_page,
    report_page,
)
from relgraph.exports.site.paths import page_about, page_of, status_page
from relgraph.exports.site.site import Site
from relgraph.exports.site.versions import for_script
from relgraph.exports.tabular.sheets import sheet_of
from relgraph.exports.views.choice import ViewRequest, scene_for
from relgraph.exports.views.family import family_scene
from relgraph.exports.views.page import write_view
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.catalogue import QUESTIONS, ask
from relgraph.queries.profiles.lists import ListFilter
from relgraph.queries.reports.reporting import make_report
from relgraph.queries.store.changes import Change
from relgraph.queries.store.names import Entity
from relgraph.queries.store.tags import version_of

_WHOLE = ListFilter(page=None)


def write_home(site: Site) -> None:
    session = site.session()
    feed = CVE_FEED if site.contents.of_kind("Vulnerability") else None
    context = home_context(session)
    site.write_page(HOME, "home.html", ", ".join(session.projects), feed=feed, **context)
    scene = scene_for(session := site.session(), ViewRequest((), {}))
    site.write(OVERVIEW, write_view(session, scene, **site.links("../")))


def write_thing(site: Site, thing: Entity) -> None:
    page = thing_page(site.session(), thing, _WHOLE, _WHOLE)
    assert page
    context = page.context | _only_on_a_site(site, thing, page.context["profile"])
    site.write_page(page_of(thing.iri), page.template, page.title, **context)


def _only_on_a_site(site: Site, thing: Entity, profile: Any) -> dict[str, Any]:
    if thing.kind == "PullRequest":
        changes, tables = site.contents.prs[thing], []
        # The main series of a repository comes first.
        for project in sorted({one.project for one in changes}):
            versions = site.every_version(project)
            own = [one for one in changes if one.project == project]
            tables.append(for_script(versions, versions.of_pr(int(thing.name), own)))
        return {"answers": tables}
    if thing.kind == "Vulnerability":
        each = ((site.every_version(one.project), one.history) for one in profile.project_statuses)
        return {"answers": [for_script(versions, versions.of_cve(own)) for versions, own in each]}
    if thing.kind == "Release":
        return {"feed": f"../{line_feed(thing.project or '', version_of(thing.iri).line)}"}
    if thing.kind not in ("Sig", "Component"):
        return {}
    years = site.contents.report_years.get(thing.iri, ())
    return {
        "feed": f"../{page_about(thing.iri, 'feeds', '.xml')}",
        "yearly_reports": [(year, f"../{report_page(thing.iri, year)}") for year in years],
    }


def write_family(site: Site, change: Change) -> None:
    scene = family_scene(session := site.session(), change)
    site.write(page_about(change.iri, "view"), write_view(session, scene, **site.links("../")))


def write_yearly_report(site: Site, subject: tuple[Iri, int]) -> None:
    sig, year = subject
    report = make_report(site.session(), "sig", local_name(sig), None, None, year, None)
    site.write(report_page(sig, year), write_report(report, "html", **site.links("../")))


def write_status(site: Site, release: Entity) -> None:
    arguments = {"version": [release.name], "project": release.project}
    links = {"Its notes": f"../{page_of(release.iri)}"} | {
        f"The plan from {line_name(old)} to {line_name(new)}": f"../{plan_page(project, old, new)}"
        for project, old, new in site.contents.plans
        if (project, old) == (release.project, version_of(release.iri).line)
    }
    title = f"Status of {release.name}"
    _write_answer(site, status_page(release.iri), title, "status", arguments, links=links)


def write_plan(site: Site, step: tuple[str, Line, Line]) -> None:
    project, old, new = step
    arguments = {"from": line_name(old), "to": line_name(new), "project": project}
    title = "Upgrade from {from} to {to}".format_map(arguments)
    _write_answer(site, plan_page(*step), title, "upgrade", arguments)


def _write_answer(
    site: Site, path: str, title: str, name: str, arguments: dict[str, Any], **context: Any
) -> None:
    title += f" of {arguments['project']}" * (len(site.contents.timelines) > 1)
    try:
        sheet = sheet_of(QUESTIONS[name], ask(site.session(), name, arguments), is_brief=True)
    except RelgraphError as error:
        # As the command would, of a graph that is too old for it.
        site.write_page(path, "answer.html", title, error=str(error))
    else:
        sheet.notes = [note.partition(" Give the patch")[0] for note in sheet.notes]
        site.write_page(path, "answer.html", title, sheet=sheet, **context)
