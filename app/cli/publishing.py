"""The commands by which one build serves many people: site and pull."""

from pathlib import Path

import click

from relgraph.cli import console
from relgraph.cli.options import graph_option, next_command, output_to, setting, timeout_option
from relgraph.graph.storage.store import graph_folder


@click.command()
@output_to(
    "The folder to write. It must be new, empty, or an earlier site.", "FOLDER", default="public"
)
@click.option(
    "--base-url",
    metavar="URL",
    help="Where the site will be. The sitemap needs it, and feeds use it.",
)
@graph_option
def site(output: Path, base_url: str | None) -> None:
    """Write the graph as a static site, which others can read, search and pull from."""
    from relgraph.exports.site.writing import write_site

    written = write_site(graph_folder(setting("graph")), output, base_url, console.progress)
    for note in written.notes:
        console.tell(f"Note: {note}")
    console.tell(f"Wrote {written.pages:,} pages, {written.size / 1e6:,.0f} MB in all, to {output}")


@click.command()
@click.argument("url")
@timeout_option(30, "Seconds to wait for a silent server.")
@graph_option
def pull(url: str, timeout: float) -> None:
    """Download the graph of a site that `relgraph site` wrote, and replace yours with it."""
    from relgraph.graph.storage import pulling
    from relgraph.graph.summary import replacement_in_words

    folder = graph_folder(setting("graph"))
    stored, is_new, replaced = pulling.pull(url, folder, timeout, console.progress)
    if replaced:
        console.tell(replacement_in_words(replaced.folder, replaced.gone))
    said = "Stored the graph in {}" if is_new else "The graph in {} is up to date"
    console.tell(
        f"{said.format(folder)}: {stored.triples:,} triples. Next: {next_command('serve')}"
    )
