"""Reads and validates the TOML file of corrections."""

import re
import tomllib
from pathlib import Path
from typing import Annotated

import msgspec

from relgraph.graph.lexicon.components import Definition, built_in_components
from relgraph.graph.lexicon.people import LOGIN
from relgraph.graph.linking.corrections import Corrections, Rule
from relgraph.graph.model.projects import BRANCHES, KUBERNETES, RUNNING
from relgraph.graph.model.tags import parse_release
from relgraph.graph.model.versions import Version
from relgraph.graph.sources.inputs import Input
from relgraph.graph.sources.unpacking import text_of
from relgraph.graph.support.text import clean, excerpt, slug

# msgspec's words for an error, and ours.
_PLAIN_WORDS = (
    (r"Object contains unknown field (`.*`)\Z", r"unknown table \1"),
    (
        r"Expected `array`, got `object` - at `\$\.(\w+)`",
        r"write each rule under its own [[\1]], with two brackets",
    ),
    (r"Object contains unknown field", "unknown key"),
    (r"Object missing required field", "it needs"),
    (r"Expected `int.*(?= - at)", "must be a PR number"),
    (r"Expected `str.*(?= - at)", "must be text in quotes"),
    (r"Expected `bool.*(?= - at)", "must be true or false"),
    (r"Expected `array.*(?= - at)", "must be a list in brackets"),
    (r"Expected `object.*(?= - at)", "must be a table"),
    (r"(.*) - at `\$\.(.*)`", r"\2: \1"),
)

_Pr = Annotated[int, msgspec.Meta(gt=0, lt=10**9)]


class _Rule(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    project: str = ""
    reason: str = ""


class _Join(_Rule):
    origin: _Pr
    picks: list[_Pr]


class _Separate(_Rule):
    prs: list[_Pr]


class _RevertOrReland(_Rule):
    """A revert or a re-land."""

    pr: _Pr
    of: list[_Pr]
    deny: bool = False


class _Revert(_RevertOrReland):
    release: str | None = None


class _Move(_Rule):
    wrong: _Pr = msgspec.field(name="from")
    right: _Pr = msgspec.field(name="to")
    release: str | None = None
    text: str = ""


class _Component(msgspec.Struct, forbid_unknown_fields=True):
    label: str | None = None
    aliases: tuple[str, ...] = ()
    parent: str | None = None
    project: str = KUBERNETES


class _File(msgspec.Struct, forbid_unknown_fields=True):
    join: tuple[_Join, ...] = ()
    separate: tuple[_Separate, ...] = ()
    revert: tuple[_Revert, ...] = ()
    reland: tuple[_RevertOrReland, ...] = ()
    move: tuple[_Move, ...] = ()
    history: dict[str, str] = msgspec.field(default_factory=dict)
    logins: dict[str, str] = msgspec.field(default_factory=dict)
    components: dict[str, _Component] = msgspec.field(default_factory=dict)


def load_corrections(path: Path) -> Corrections:
    item = Input(path, None)
    corrections = Corrections(item.shown)
    data = item.read()
    try:
        text = text_of(data, item.shown) if data.strip() else ""
        content = msgspec.convert(tomllib.loads(text), _File)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        corrections.fail(f"not valid TOML: {error}")
    except msgspec.ValidationError as error:
        corrections.fail(_in_plain_words(str(error)))
    corrections.joins = [_rule(corrections, one, one.origin, *one.picks) for one in content.join]
    corrections.separations = [_rule(corrections, one, *one.prs) for one in content.separate]
    corrections.reverts = [
        _rule(corrections, one, one.pr, *one.of)._replace(
            denied=one.deny, release=_version(corrections, one.release)
        )
        for one in content.revert
    ]
    corrections.relands = [
        _rule(corrections, one, one.pr, *one.of)._replace(denied=one.deny) for one in content.reland
    ]
    corrections.moves = [
        _rule(corrections, one, one.wrong, one.right)._replace(
            release=_version(corrections, one.release), text=one.text
        )
        for one in content.move
    ]
    for project, history in content.history.items():
        if history.lower() not in (RUNNING, BRANCHES):
            corrections.fail(f'[history]: `{project}` must be "{RUNNING}" or "{BRANCHES}"')
        corrections.histories[project.lower()] = history.lower()
    _read_logins(corrections, content.logins)
    _read_components(corrections, content.components)
    return corrections


def _in_plain_words(problem: str) -> str:
    for pattern, words in _PLAIN_WORDS:
        problem = re.sub(pattern, words, problem)
    if problem.startswith("unknown table"):
        return f"{problem}; use {', '.join(_File.__struct_fields__)}"
    # People count from 1.
    return re.sub(r"\[(\d+)\]\.?", lambda index: f" number {int(index[1]) + 1} ", problem).replace(
        " :", ":"
    )


def _rule(corrections: Corrections, table: _Rule, *prs: int) -> Rule:
    if len(set(prs)) < max(len(prs), 2):
        corrections.fail(f"the rule for {list(prs)} needs two or more different PR numbers")
    reason = f": {clean(table.reason)}" if table.reason else ""
    return Rule(prs, table.project.lower() or None, f"by corrections{reason}")


def _version(corrections: Corrections, written: str | None) -> Version | None:
    version = parse_release(written) if written and written.count(".") > 1 else None
    if written is not None and not version:
        corrections.fail(f"the release '{excerpt(written)}' is not a version like v1.29.7")
    return version


def _read_logins(corrections: Corrections, logins: dict[str, str]) -> None:
    for old, new in logins.items():
        if not all(re.fullmatch(f"@?{LOGIN}", login) for login in (old, new)):
            corrections.fail(f"[logins]: `{old}` must be one GitHub login, merged into another")
        corrections.logins[old.lstrip("@").lower()] = new.lstrip("@")
    for old, new in corrections.logins.items():
        if new.lower() in corrections.logins and new.lower() != old:
            corrections.fail(f"[logins]: `{new}` is itself merged; name the final login")


def _read_components(corrections: Corrections, tables: dict[str, _Component]) -> None:
    for name, table in tables.items():
        if not name or name != slug(name):
            corrections.fail(f"[components.{name}]: use lower-case words joined by dashes")
        own = corrections.components.setdefault(table.project.lower(), {})
        own[name] = Definition(table.label and clean(table.label), table.aliases, table.parent)
    for project, own in corrections.components.items():
        defined = built_in_components(project) | own
        for name in own:
            ancestors = [name]
            while parent := defined[ancestors[-1]].parent:
                if parent not in defined or parent in ancestors:
                    problem = "is its own ancestor" if parent in defined else "is no component"
                    corrections.fail(f"[components.{name}]: the parent `{parent}` {problem}")
                ancestors.append(parent)
