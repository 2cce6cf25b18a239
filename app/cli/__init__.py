"""The command line: a thin skin on the library, and the only part that prints."""

import gc
import os
import sys

import click

from relgraph import RelgraphError
from relgraph.api.toolkit import reason
from relgraph.cli import asking, building, showing
from relgraph.cli.console import prepare_streams, tell
from relgraph.cli.options import graph_option

_ERROR, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        # Left to click, both of these would exit with 1, which here means "not listed".
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            tell("Interrupted.")
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_CLOSED_PIPE)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="relgraph")
@graph_option
def relgraph() -> None:
    """Turn release notes into a knowledge graph, and ask it questions.

    Start with `relgraph demo`. Exits with 0 for success or "yes", 1 for "not listed", and 2 for an
    error or "cannot tell".
    """


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a shell's completion script. In bash: eval "$(relgraph completion bash)"."""
    from click.shell_completion import shell_complete

    shell_complete(relgraph, {}, "relgraph", "_RELGRAPH_COMPLETE", f"{shell}_source")


for _command in (*building.COMMANDS, *asking.COMMANDS, *showing.COMMANDS, completion):
    relgraph.add_command(_command)


def main() -> None:
    prepare_streams()
    # Answers are made of many small objects and hardly any cycles.
    gc.set_threshold(100_000)
    try:
        relgraph(prog_name="relgraph")
    except Exception as error:
        if os.environ.get("RELGRAPH_DEBUG"):
            raise
        if isinstance(error, RelgraphError):
            tell(f"relgraph: {error}")
        elif isinstance(error, OSError):
            tell(f"relgraph: {error.filename or 'input or output failed'}: {reason(error)}.")
        else:
            tell(f"relgraph: this is a bug: {error!r}. RELGRAPH_DEBUG=1 shows where.")
        sys.exit(_ERROR)
