"""What a cluster's file can use."""

from typing import NamedTuple

from relgraph.graph.model.lifecycles import FLAG, GATE

VERSION = "version"
# An API as a scrape names it, by its plural: `policy/v1beta1 podsecuritypolicies`.
REQUEST = "request"
# Something that the reader could not take in. Its name says what.
UNREAD = "unread"


class Use(NamedTuple):
    kind: str
    name: str
    line: int
    component: str | None = None
    # What a gate is set to, the version of a node, or the line that a scrape says removes an API.
    value: str | None = None
    # Where in the file, if the line does not show it.
    context: str | None = None


def flag_uses(name: str, value: str, line: int, binary: str) -> list[Use]:
    """The binaries take `_` for `-` in a flag's name."""
    flag = "--" + name.lstrip("-").replace("_", "-")
    uses = [Use(FLAG, flag, line, binary)]
    for setting in value.split(",") if flag == "--feature-gates" else ():
        gate, _, state = (part.strip(" \t\n\"'\\") for part in setting.partition("="))
        if any(mark in gate for mark in "${"):
            uses.append(Use(UNREAD, f"feature gates in the variable {gate}", line))
        elif gate:
            uses.append(gate_use(gate.removeprefix("kube:"), state, line, binary))
    return uses


def gate_use(name: str, state: str, line: int, binary: str) -> Use:
    """Its value is None where the file gives a variable, or anything else but a truth value."""
    word = state.lower()
    is_on, is_off = (
        word in ("true", "t", "1", "yes", "on"),
        word in ("false", "f", "0", "no", "off"),
    )
    return Use(GATE, name, line, binary, "true" if is_on else "false" if is_off else None)
