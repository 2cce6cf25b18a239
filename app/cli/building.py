"""The commands that make a graph: demo, fetch, build and check."""

import shlex
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import relgraph
from relgraph.api import building
from relgraph.cli import console
from relgraph.cli.asking import show_sheet, write_rows
from relgraph.cli.options import (
    format_option,
    graph_option,
    next_command,
    open_session,
    output_option,
    output_to,
    setting,
    timeout_option,
)
from relgraph.exports.answers import ANSWER_FORMATS
from relgraph.exports.tabular.sheets import sheet_of
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import Table
from relgraph.queries.catalogue import QUESTIONS
from relgraph.queries.store.connection import Connection
from relgraph.queries.store.session import Session

SAMPLE = Path(__file__).parent.parent / "sample"

_release_option = click.option(
    "--release", metavar="VERSION", help="The version of notes that name none."
)
_git_option = click.option(
    "--git",
    multiple=True,
    metavar="[OWNER/REPO=]PATH",
    type=click.Path(readable=False),
    help="A checkout or bare clone, whose history tells which PRs each version has. Repeatable.",
)


@click.command()
@click.argument("sources", nargs=-1, type=click.Path())
@output_to("Where the graph and the pages go.", "FOLDER", default="relgraph-demo")
def demo(sources: tuple[str, ...], output: Path) -> None:
    """Build the bundled sample, or SOURCES, in a folder of its own, and show what comes of it."""

    console.tell(
        str(relgraph.build(sources or SAMPLE, output / "graph", progress=console.progress))
    )
    from relgraph.queries.reports.examples import examples

    connection = Connection(output / "graph")
    graph = relgraph.Graph(connection)
    pr, author, sig = examples(Session(connection.current()))
    if pr:
        show_sheet(sheet_of(QUESTIONS["backports"], graph.backports(pr)), "table", None)
    pages = {
        "family.html": pr and graph.view(pr),
        "overview.html": graph.view(),
        "author.html": author and graph.report("author", author, format="html"),
        "sig.html": sig and graph.report("sig", sig, format="html"),
    }
    console.tell("")
    for name, page in pages.items():
        if page:
            console.deliver(page, output.resolve() / name)
    folder = shlex.quote(str(output / "graph"))
    console.tell(f"To ask it questions: export RELGRAPH_GRAPH={folder}")
    console.tell(f"To explore it: relgraph serve --graph {folder}")


def _address_option(name: str, what: str, parameter: str | None = None) -> Callable[[Any], Any]:
    variable = f"RELGRAPH_{name.upper()}_URL"
    return click.option(
        f"--{name.replace('_', '-')}-url",
        parameter or name,
        metavar="URL",
        envvar=variable,
        show_envvar=True,
        help=what,
    )


@click.command()
@_address_option("changelogs", "The folder with README.md and CHANGELOG-1.Y.md.")
@_address_option("downloads", "The host with release/release-notes-index.json.")
@_address_option("drafts", "The folder with release-1.Y/release-notes/.")
@_address_option("dates", "The file of release dates.")
@_address_option("vulndb", "The Go vulnerability database, with index/modules.json.")
@_address_option("cve_feed", "A zip archive of the CVE feed's repository, with vulns/.")
@_address_option("openapi", "The folder with v1.Y.0/api/openapi-spec/swagger.json.")
@_address_option("website", "The website's git repository, with the reference pages.")
@_address_option("keps", "The git repository with keps/.")
@click.option(
    "--git",
    is_flag=True,
    help="Keep a clone of Kubernetes' commits too. Once it is there, every fetch updates it.",
)
@_address_option("git", "The repository to clone.", "git_url")
@timeout_option(30, "Seconds to wait for a silent server.")
def fetch(timeout: float, git: bool, git_url: str | None, **addresses: str | None) -> None:
    """Download Kubernetes' changelogs, dates, advisories and references, for `build` to read."""

    from relgraph.graph.sources import fetch as fetching
    from relgraph.graph.sources.git.clone import KUBERNETES_URL, keep_clone

    clone = building.fetched_clone()
    # The history goes first, as a failed download of the notes ends the run.
    if git or clone.is_dir():
        try:
            is_new = keep_clone(clone, git_url or KUBERNETES_URL, timeout, console.progress)
            console.tell(f"{'Cloned' if is_new else 'Updated'} {clone}.")
        except relgraph.RelgraphError as error:
            if git:
                raise
            console.tell(f"Warning: {error}")
    console.progress("Fetching notes, dates, advisories and references")
    given = fetching.Addresses(**{name: url for name, url in addresses.items() if url is not None})
    summary = fetching.fetch(building.fetched_folder(), given, timeout, console.progress)
    for warning in summary.warnings:
        console.tell(f"Warning: {warning}")
    if summary.throttled:
        raise relgraph.RelgraphError(summary.throttled)
    console.tell(
        f"{counted(summary.downloaded, 'file')} downloaded and {summary.unchanged:,} unchanged, in "
        f"{summary.folder}. Next: relgraph build"
    )


@click.command()
@click.argument("sources", nargs=-1, type=click.Path(readable=False))
@_git_option
@_release_option
@click.option(
    "--corrections",
    metavar="FILE",
    help="A TOML file of corrections to backports, reverts, notes, logins and components.",
)
@click.option(
    "--restore",
    is_flag=True,
    help="Build nothing; bring back the graph that the last build replaced.",
)
@graph_option
def build(
    sources: tuple[str, ...],
    git: tuple[str, ...],
    release: str | None,
    corrections: str | None,
    restore: bool,
) -> None:
    """Read release notes, with any dates, advisories, references and git, and replace the graph.

    A source is a file, a folder or - for standard input, optionally after OWNER/REPO=. With none,
    what `relgraph fetch` got is read, unless --git is of other projects only.
    """
    from relgraph.graph.pipeline import build_graph
    from relgraph.graph.storage import saving, store

    if restore and (sources or git or release or corrections):
        raise click.UsageError("--restore builds nothing, so it takes no sources.")
    if restore:
        saving.restore(folder := store.graph_folder(setting("graph")), console.progress)
        console.tell(f"Restored the earlier graph in {folder}. The same command swaps them again.")
        return
    inputs = building.with_fetched([*sources], [*git])
    summary = build_graph(*inputs, setting("graph"), release, corrections, console.progress, True)
    console.tell(str(summary))
    console.tell(f"Next: {next_command('serve')} to explore it, or {next_command('stats')}")


@click.command()
@click.argument("sources", nargs=-1, type=click.Path(readable=False))
@_git_option
@_release_option
@click.option("--code", multiple=True, help="Only oddities of this kind, such as label-url.")
@format_option(ANSWER_FORMATS)
@output_option
@graph_option
def check(
    sources: tuple[str, ...],
    git: tuple[str, ...],
    release: str | None,
    code: tuple[str, ...],
    form: str | None,
    output: Path | None,
) -> None:
    """Report what is odd in SOURCES, or in the input of the stored graph, with file and line."""
    from relgraph.graph.model.records import Diagnostic

    if sources or git:
        from relgraph.graph.pipeline import examine_sources

        reading = examine_sources(sources, git, release)
        for problem in reading.skipped:
            console.tell(f"Skipped {problem}")
        found = {row for project in reading.projects for row in project.diagnostics}
        sample = reading.sample
    else:
        from relgraph.queries.store.diagnostics import load_diagnostics

        session = open_session()
        found, sample = (load_diagnostics(session), session.is_sample)
    counts = Counter(row.code for row in sorted(found))
    headline = (
        ", ".join(f"{count:,} {name}" for name, count in counts.most_common()) or "Nothing odd"
    )
    rows = sorted(row for row in found if not code or row.code in code)
    write_rows(Table(Diagnostic, rows), form, output, f"{headline}.", sample)
