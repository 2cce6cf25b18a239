"""The command that audits a cluster's files."""

import sys
from pathlib import Path

import click

from relgraph.cli import console
from relgraph.cli.asking import tell_about
from relgraph.cli.options import format_option, open_session, output_option, source_options
from relgraph.exports.answers import AUDIT_FORMATS
from relgraph.exports.audits import write_audit
from relgraph.exports.tabular.sheets import sheet_of


@click.command()
@click.argument("from_version", metavar="FROM")
@click.argument("to_version", metavar="TO")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--cluster", is_flag=True, help="Read the live cluster, with your kubectl.")
@click.option("--context", metavar="NAME", help="With --cluster, this context of the kubeconfig.")
@click.option(
    "--timeout",
    type=click.FloatRange(1, 3600),
    default=60,
    metavar="SECONDS",
    help="With --cluster, the longest wait for one answer. Default: 60.",
)
@format_option(AUDIT_FORMATS)
@output_option
@click.option("--table", type=click.Choice(["files"]), help="Give only this side table.")
@source_options
def audit(
    from_version: str,
    to_version: str,
    paths: tuple[str, ...],
    cluster: bool,
    context: str | None,
    timeout: float,
    form: str | None,
    output: Path | None,
    table: str | None,
) -> None:
    """Find what an upgrade breaks in a cluster or its files, and which change did it.

    FROM is the version that runs now, and TO the one to move to. A PATH is a file, a folder or -
    for standard input: manifests, unit files, kubeadm and kubelet configuration, alert rules,
    dashboards, node lists or a scrape. Only --cluster contacts a cluster, and it only reads.

    Exits with 1 if anything breaks, else 2 if it cannot rule that out: nothing was checked,
    something went unread, or the sources cannot tell. Else 0.
    """
    from relgraph.queries.audit.inputs.cluster import Cluster
    from relgraph.queries.audit.question import audit as question

    form = console.format_of(form, output, AUDIT_FORMATS) or "table"
    if table and form == "sarif":
        raise click.UsageError("SARIF holds the whole audit, so it takes no --table.")
    if context is not None and not (cluster and context):
        raise click.UsageError("--context takes a name, and goes with --cluster.")
    live = Cluster(context, timeout, console.progress) if cluster else None
    answer = question.ask(open_session(), from_version, to_version, paths, live)
    console.end_progress()
    sheet = sheet_of(question, answer, None, table)
    console.deliver(write_audit(sheet, form, console.width(output)), output)
    tell_about(sheet, form in ("json", "csv", "sarif") or bool(output))
    if not table and (form in ("json", "csv")):
        for row in answer.tables["files"].rows:
            console.tell(f"{row.file}: {row.status}: {row.reason}")
    sys.exit(answer.status)
