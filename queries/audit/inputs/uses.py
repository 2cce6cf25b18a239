"""What a cluster's file can use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relgraph.graph.lexicon.in_tree import PROVIDERS
from relgraph.graph.model.api_names import API_VERSION
from relgraph.graph.model.lifecycles import FLAG, GATE, PLUGIN, PROVIDER

VERSION = "version"
# An API as a scrape names it, by its plural: `policy/v1beta1 podsecuritypolicies`.
REQUEST = "request"
# A gate's state as a scrape gives it, whether someone set it or not.
GATE_STATE = "gate state"
# An API version that `--runtime-config` names.
RUNTIME_CONFIG = "runtime config"
CSI_DRIVER = "driver"
# A file that a unit takes flags from, by its name.
NEEDED_FILE = "needed file"
# Something that was looked at and needs no verdict. Its name is the noun to count it by.
CHECKED = "checked"
# Something that the reader could not take in. Its name says what, and quotes no value.
UNREAD = "unread"

CONTROL_PLANE, AVOIDS, WATCHED, AS_SERVED = "control plane", "avoids", "watched", "as served"
_ADMISSION = ("--enable-admission-plugins", "--disable-admission-plugins", "--admission-control")
# Anything else may be a value that stands in the wrong place, so it is never shown.
_FLAG = re.compile(r"-*([A-Za-z][\w.-]{0,100})(?:[= ](.*))?", re.S)
_NAME = re.compile(r"(?=\w*[a-z])[A-Za-z][A-Za-z0-9]{0,80}")
_API = re.compile(rf"(?:([a-z][a-z0-9.]{{0,80}}/{API_VERSION})(?:/\w+)?|api/\w+|v1(?:/\w+)?)")


class Use(NamedTuple):
    kind: str
    name: str
    line: int
    component: str | None = None
    # What it is set to, or what else would do in its place. It is for the rules, and never shown.
    value: str | None = None
    # Where in the file, if the line does not show it.
    context: str | None = None
    # CONTROL_PLANE for a node, AVOIDS for a label, WATCHED for a request, AS_SERVED for an
    # object whose writer's API version is not known; the server's version for a gate's state.
    role: str | None = None


def flag_uses(name: str, value: str, line: int, binary: str) -> list[Use]:
    """The flag comes first. The binaries take `_` for `-` in its name."""
    if not (written := _FLAG.fullmatch(name.strip())):
        return [Use(UNREAD, f"an argument of {binary} that is no flag's name", line)]
    flag, value = "--" + written[1].replace("_", "-"), (written[2] or value).strip()
    # A flag with no value is followed by the next flag.
    value = "" if value.startswith("--") else value
    return [Use(FLAG, flag, line, binary, value), *_values(flag, value, line, binary)]


def _values(flag: str, value: str, line: int, binary: str) -> Iterator[Use]:
    if flag not in ("--feature-gates", "--runtime-config", "--cloud-provider", *_ADMISSION):
        return
    for setting in value.split(","):
        name, has_value, state = (part.strip(" \t\n\"'\\") for part in setting.partition("="))
        if not name or (flag == "--cloud-provider" and name == "external"):
            continue
        if flag == "--feature-gates" and has_value:
            yield gate_use(name.removeprefix("kube:"), state, line, binary)
        elif flag == "--cloud-provider" and name in PROVIDERS:
            yield Use(PROVIDER, name, line, binary)
        elif flag in _ADMISSION and _NAME.fullmatch(name):
            yield Use(PLUGIN, name, line, binary)
        elif flag == "--runtime-config" and (api := _API.fullmatch(name)):
            yield from [Use(RUNTIME_CONFIG, api[1], line, binary, state.lower())] if api[1] else ()
        else:
            yield _unread(f"a value of {flag}", name, line)


def _unread(what: str, written: str, line: int) -> Use:
    if variable := re.match(r"\$[({]?([A-Za-z_]\w{0,60})", written):
        return Use(UNREAD, f"{what} that comes from the variable {variable[1]}", line)
    return Use(UNREAD, f"{what} that is not in a form that the binary takes", line)


def gate_use(name: str, state: str, line: int, binary: str) -> Use:
    """Its value is None where the file gives a variable, or anything else but a truth value."""
    if not _NAME.fullmatch(name) and not re.fullmatch(r"[A-Z]{2,5}", name):
        return _unread("a feature gate", name, line)
    word = state.lower()
    is_on, is_off = (
        word in ("true", "t", "1", "yes", "on"),
        word in ("false", "f", "0", "no", "off"),
    )
    return Use(GATE, name, line, binary, "true" if is_on else "false" if is_off else None)
