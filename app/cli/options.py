"""The options that commands share, and completion of the names in the graph."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from relgraph import RelgraphError
from relgraph.graph.rdf.vocabulary import GRAPH
from relgraph.queries.answers.parameters import Parameter, filter_parameters
from relgraph.queries.store.connection import Connection
from relgraph.queries.store.names import entities_of_kinds
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

F = TypeVar("F", bound=Callable[..., Any])


_COMPLETED_KINDS = {
    "sig": ["Sig"],
    "component": ["Component"],
    "author": ["Author"],
    "project": ["Project"],
    "thing": ["Component", "Sig", "FeatureGate", "Module", "Vulnerability"],
}
_VERSIONS = ("version", "from_version", "to_version", "since", "until")


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    """These options may stand before or after the command's name."""
    if value is not None:
        context.meta[str(option.name)] = value


def only_one(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    if len(set(values)) > 1:
        raise click.BadParameter(f"it takes one value, not {len(values)}.", param=option)
    return values[0] if values else None


def setting(name: str) -> Any:
    return click.get_current_context().meta.get(name)


def _shared(flag: str, metavar: str, description: str) -> Callable[[F], F]:
    return click.option(
        flag, metavar=metavar, help=description, callback=_remember, expose_value=False
    )


def graph_option(command: F) -> F:
    description = "The graph's folder. Default: $RELGRAPH_GRAPH, else the user's data folder."
    return _shared("--graph", "FOLDER", description)(command)


def named_graph_option(command: F) -> F:
    return _shared("--named-graph", "IRI", f"The graph's name in the store. Default: {GRAPH}.")(
        command
    )


def source_options(command: F) -> F:
    endpoint: Callable[[F], F] = _shared(
        "--endpoint", "URL", "Ask this SPARQL endpoint, not the local graph."
    )
    return graph_option(endpoint(named_graph_option(command)))


def output_to(meaning: str, metavar: str = "FILE", **more: Any) -> Callable[[F], F]:
    kind = click.Path(path_type=Path)
    return click.option(
        "-o", "--output", type=kind, metavar=metavar, help=meaning, show_default=True, **more
    )


def output_option(command: F) -> F:
    return output_to("Write to this file. Its name can tell the format.")(command)


def timeout_option(
    default: float, meaning: str = "Seconds before a query is stopped."
) -> Callable[[F], F]:
    seconds = click.FloatRange(min=0, min_open=True)
    return click.option("--timeout", type=seconds, default=default, show_default=True, help=meaning)


def service_option(command: F) -> F:
    return click.option("--allow-service", is_flag=True, help="Let SERVICE call other servers.")(
        command
    )


def format_option(formats: tuple[str, ...]) -> Callable[[F], F]:
    return click.option(
        "--format", "form", type=click.Choice(formats), help=f"Default: {formats[0]}."
    )


def connect() -> Connection:
    return Connection(setting("graph"), setting("endpoint"), setting("named_graph"))


def open_session() -> Session:
    return Session(connect().current())


def _complete(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    try:
        session = Session(Connection(context.meta.get("graph")).current())
        if parameter.name not in _VERSIONS:
            kinds = _COMPLETED_KINDS.get(str(parameter.name), [])
            names = {entity.name for entity in entities_of_kinds(session, kinds, None)}
        else:
            known = (str(v) for name in session.projects for v in timeline_of(session, name).known)
            names = {name if start[:1] in "v" else name[1:] for name in known}
    except RelgraphError:
        return []
    return sorted(name for name in names if name.lower().startswith(start.lower()))


def click_parameter(parameter: Parameter) -> click.Parameter:
    name = parameter.name
    if parameter.positional:
        metavar = parameter.label.upper() if parameter.required else f"[{parameter.label.upper()}]"
        is_many = parameter.kind is list
        return click.Argument(
            [name],
            required=parameter.required,
            nargs=-1 if parameter.joined or is_many else 1,
            metavar=metavar + "..." * is_many,
            shell_complete=_complete,
        )
    flag = f"--{parameter.label}"
    if parameter.kind is bool:
        return click.Option([flag], is_flag=True, help=parameter.help)
    if parameter.choices:
        return click.Option([flag], type=click.Choice(parameter.choices), help=parameter.help)
    return click.Option(
        [flag],
        metavar="FLOAT" if parameter.kind is float else None,
        # Given twice, one that takes one value is refused. Click would keep the last.
        multiple=True,
        help=parameter.help,
        shell_complete=_complete,
    )


def with_filters(command: click.Command) -> click.Command:
    command.params += map(click_parameter, filter_parameters())
    return command


def next_command(name: str) -> str:
    """As the user would have to type it, for the same graph."""
    folder = setting("graph")
    return f"`relgraph {name}{f' --graph {shlex.quote(str(folder))}' if folder else ''}`"
