"""A question's parameters, and the one conversion of arguments from any front end."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast, get_args

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import excerpt
from relgraph.queries.store.filters import Filters

# Marks a parameter whose words may be given one by one.
JOINED = object()
# Marks one that reaches a file or a cluster, which the explorer and an assistant must not.
LOCAL = object()


class Parameter(NamedTuple):
    name: str
    help: str
    # str, bool, float or list (of strings).
    kind: type
    positional: bool
    required: bool
    choices: tuple[str, ...] = ()
    joined: bool = False
    is_local: bool = False

    @property
    def label(self) -> str:
        """Its name outside Python, where `from` is no keyword."""
        return self.name.removesuffix("_version").replace("_", "-")


def parameter_of(name: str, annotation: Any, positional: bool, required: bool) -> Parameter:
    kind, help_text, *marks = get_args(annotation)
    options = get_args(kind) or (kind,)
    simple = next((option for option in options if option in (bool, float)), str)
    is_list = Sequence[str] in options
    return Parameter(
        name,
        help_text,
        list if is_list else simple,
        positional,
        required,
        tuple(mark for mark in marks if isinstance(mark, str)),
        JOINED in marks,
        LOCAL in marks,
    )


def filter_parameters() -> list[Parameter]:
    return [
        parameter_of(name, kind, False, False) for name, kind in Filters.__annotations__.items()
    ]


def convert(parameters: list[Parameter], arguments: Mapping[str, object]) -> dict[str, Any]:
    """Arguments by name or label, as values, texts or lists of texts. Empty ones are left out."""
    by_name = {key: one for one in parameters for key in (one.name, one.label)}
    converted = {}
    for key, given in arguments.items():
        if key not in by_name:
            names = ", ".join(one.name for one in parameters)
            raise RelgraphError(f"There is no argument '{excerpt(key)}'. Choose from: {names}.")
        listed = given if isinstance(given, list | tuple) else [given]
        if texts := [text for one in listed if one is not None and (text := str(one).strip())]:
            converted[by_name[key].name] = _value(by_name[key], texts)
    return converted


def _value(parameter: Parameter, texts: list[str]) -> object:
    if parameter.kind is list:
        return texts
    if parameter.joined:
        return " ".join(texts)
    if len(set(texts)) > 1:
        raise RelgraphError(f"{parameter.label} takes one value, not {len(texts)}.")
    if parameter.kind is bool:
        return texts[0].lower() not in ("0", "false", "no", "off")
    try:
        return parameter.kind(texts[0])
    except ValueError:
        raise RelgraphError(f"{parameter.label} must be a number.") from None


def filters_from(arguments: Mapping[str, object]) -> Filters:
    return cast(Filters, convert(filter_parameters(), arguments))
