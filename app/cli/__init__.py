"""The command line: a thin skin on the library, and the only part that prints."""

import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module

import click

from relgraph import RelgraphError
from relgraph.cli.asking import question_command
from relgraph.cli.console import tell
from relgraph.cli.options import graph_option
from relgraph.cli.overview import EXAMPLES, TASKS
from relgraph.cli.streams import StreamFailed, prepare_streams
from relgraph.graph.support.errors import reason
from relgraph.graph.support.lazy import Lazy
from relgraph.queries.catalogue import QUESTIONS

_ERROR, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command = super().get_command(ctx, cmd_name)
        if command and cmd_name in EXAMPLES:
            command.epilog = f"\b\nExample:\n  {EXAMPLES[cmd_name]}"
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = [name for name in self.commands if name not in EXAMPLES]
        for task, names in (*TASKS.items(), *[("Others", others)] * bool(others)):
            with formatter.section(task):
                formatter.write_dl(
                    [(name.ljust(13), self.commands[name].get_short_help_str(99)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> object:
        # Left to click, these would exit with 1, which here means "not listed".
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            tell("Interrupted.")
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            sys.exit(_CLOSED_PIPE)
        except EOFError as error:
            raise RelgraphError(f"The input ended too soon: {error}.") from error


def _from(module: str, *names: str) -> dict[str, Callable[[], click.Command]]:
    def load(name: str) -> click.Command:
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    return {name: partial(load, name) for name in names}


@click.group(
    cls=_Commands,
    commands=Lazy(
        _from("building", "demo", "fetch", "build", "check")
        | _from("publishing", "pull", "site")
        | _from("auditing", "audit")
        | {name: partial(question_command, name) for name in QUESTIONS}
        | _from("sparql", "sparql", "examples", "vocabulary")
        | _from("showing", "view", "report", "serve", "export", "push", "mcp")
    ),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="relgraph")
@graph_option
def relgraph() -> None:
    """Turn release notes into a knowledge graph, and ask it questions.

    Start with `relgraph demo`. `relgraph COMMAND --help` has an example of each.

    Exits with 0 for success or "yes", 1 for "no" or "something breaks", and 2 for an error or
    "cannot tell".
    """


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a shell's completion script. In bash: eval "$(relgraph completion bash)"."""
    from click.shell_completion import shell_complete

    shell_complete(relgraph, {}, "relgraph", "_RELGRAPH_COMPLETE", f"{shell}_source")


relgraph.add_command(completion)


def main() -> None:
    prepare_streams()
    # Answers are made of many small objects and hardly any cycles.
    gc.set_threshold(100_000)
    try:
        try:
            _run()
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            # At exit, the collector would go through every object, only to free memory.
            gc.freeze()
    except StreamFailed as failure:
        if not failure.is_closed_pipe:
            with suppress(StreamFailed):
                tell(f"relgraph: cannot write the output: {reason(failure.error)}.")
        # A normal exit would try the stream again, and end with 120.
        os._exit(_CLOSED_PIPE if failure.is_closed_pipe else _ERROR)


def _run() -> None:
    try:
        relgraph(prog_name="relgraph")
    except Exception as error:
        if os.environ.get("RELGRAPH_DEBUG"):
            raise
        if isinstance(error, RelgraphError):
            tell(f"relgraph: {error}")
        elif isinstance(error, OSError):
            tell(f"relgraph: {error.filename or 'input or output failed'}: {reason(error)}.")
        elif isinstance(error, MemoryError):
            tell("relgraph: there is not enough memory for that.")
        else:
            tell(f"relgraph: this is a bug: {error!r}. RELGRAPH_DEBUG=1 shows where.")
        sys.exit(_ERROR)
