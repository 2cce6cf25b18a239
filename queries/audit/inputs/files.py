"""Finds the files to audit, and reads each. One that cannot be read does not stop the others."""

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from relgraph.graph.model.lifecycles import FLAG
from relgraph.graph.sources.inputs import Input
from relgraph.graph.sources.unpacking import text_of
from relgraph.graph.support.errors import NotReleaseNotesError, RelgraphError, reason
from relgraph.graph.support.files import walk
from relgraph.graph.support.text import clean
from relgraph.queries.audit.inputs.contents import uses_in
from relgraph.queries.audit.inputs.outputs import DEPRECATED_REQUESTS, is_scrape
from relgraph.queries.audit.inputs.unrendered import (
    API_VERSION_KEY,
    NEEDS_HELM,
    NEEDS_HELMFILE,
    NEEDS_KUSTOMIZE,
)
from relgraph.queries.audit.inputs.uses import NEEDED_FILE, UNREAD, Use

# In a folder, these only quote manifests and commands, or are no text at all.
_NOT_OF_A_CLUSTER = re.compile(
    r"(?i)\.(?:md|rst|adoc|html?|png|jpe?g|gif|svg|ico|pdf|zip|tar|jar|exe|pyc)$"
)
_SOURCE_CODE = re.compile(r"(?i)\.(?:go|py|js|ts|java|rb)$")
# Programs that make manifests, with the command that prints those.
_GENERATORS = {
    "jsonnet": "jsonnet FILE",
    "libsonnet": "jsonnet FILE",
    "cue": "cue export",
    "tf": "",
}
_MAKES_OBJECTS = re.compile(
    r"apiVersion|\"(?:kubernetes_|helm_release|kubectl_manifest)|kubelet|k8s"
)
_SEEMS_OURS = re.compile(
    rf"""(?im)^[ \t]*+(?:- )?["']?(?:{API_VERSION_KEY}"""
    r"""|--(?:feature-gates|\w+-admission-plugins)\b"""
    r"|kube(?:let|-[a-z-]{5,20})[\"']?\n[ \t]*+(?:- )?[\"']?--)"
)
_MAY_BE_OURS = re.compile(
    rf"(?i)kube|k8s|helm|\bkind\W?:|\bexpr\W?:|\Aerror|{API_VERSION_KEY}"
    r"|connect(?:ion)? to the server|Error from server|server API group list"
)
# What tools keep for themselves.
_CACHES = (".git", ".hg", ".svn", ".venv", ".tox", ".terraform", ".cache", ".mypy_cache", ".idea")
_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "kustomization")
_MUST_BE_TEXT = re.compile(
    r"(?i)\.(?:ya?ml|json|manifest|service|conf|env|sh|txt|metrics)(?:\.gz)?$"
)
_OTHER_KIND = "by its name, it is no file of a cluster"


class Pasted(NamedTuple):
    """A file's content, in place of its path."""

    name: str
    content: bytes


Given = str | os.PathLike[str] | Pasted


class ClusterFile(NamedTuple):
    name: str
    uses: list[Use]
    # Why it could not be read, or why there is nothing in it to check.
    remark: str | None = None
    is_unread: bool = False
    lines: int = 1


def read_files(given: Iterable[Given], watched: frozenset[str]) -> Iterator[ClusterFile]:
    seen = set()
    for one in given:
        for item in [one] if isinstance(one, Pasted) else _expand(os.fspath(one)):
            if not isinstance(item, Input):
                yield _read(item, item.name, watched) if isinstance(item, Pasted) else item
            elif item.parts not in seen:
                seen.add(item.parts)
                yield _read(item, item.shown.replace(os.sep, "/"), watched)


def with_missing_files(files: list[ClusterFile]) -> Iterator[ClusterFile]:
    """A unit's environment file is unread, unless it or another file has that binary's flags."""
    names = {file.name.rpartition("/")[2] for file in files}
    givers: dict[str | None, set[str]] = defaultdict(set)
    for file in files:
        for use in (one for one in file.uses if one.kind == FLAG):
            givers[use.component].add(file.name)
    words = "the unit's EnvironmentFile, which has more flags. Give that file too"
    for file in files:
        needed = [one for one in file.uses if one.kind == NEEDED_FILE]
        missing = [
            Use(UNREAD, words, one.line)
            for one in needed
            if one.name not in names and givers[one.component] <= {file.name}
        ]
        yield (
            file._replace(uses=[u for u in file.uses if u.kind != NEEDED_FILE] + missing)
            if needed
            else file
        )


def _expand(given: str) -> Iterator[Input | ClusterFile]:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - Path.expanduser raises on "~name"
    if given == "-":
        yield Input(None, None)
    elif not given or not os.path.lexists(path):
        yield ClusterFile(clean(given), [], "no such file or folder", True)
    elif os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
        yield from list(_walk(path)) or [
            ClusterFile(clean(given), [], "the folder has no files", True)
        ]
    else:
        yield Input(path, None)


def _walk(folder: Path) -> Iterator[Input | ClusterFile]:
    errors: list[OSError] = []
    for parent, folders, files in walk(folder, errors.append):
        is_chart = "Chart.yaml" in files
        # A chart's templates and its subcharts are told of once, with the chart.
        left_out = (*_CACHES, "templates", "charts") if is_chart else _CACHES
        folders[:] = sorted(name for name in folders if name not in left_out)
        yield from (Input(Path(parent, name), None, found=True) for name in sorted(files))
    yield from (ClusterFile(clean(str(one.filename)), [], reason(one), True) for one in errors)


def _read(item: Input | Pasted, name: str, watched: frozenset[str]) -> ClusterFile:
    is_found = isinstance(item, Input) and item.found
    folder, _, base = name.rpartition("/")
    if base == "Chart.yaml" or base.lower() in _KUSTOMIZATIONS:
        advice = NEEDS_HELM if base == "Chart.yaml" else NEEDS_KUSTOMIZE
        return ClusterFile(name, [], advice.format(shlex.quote(folder or ".")), True)
    if re.search(r"-v?\d+\.\d+\.\d+\S*\.tgz$", base):
        return ClusterFile(name, [], NEEDS_HELM.format(shlex.quote(name)), True)
    if re.fullmatch(r"helmfile\.ya?ml(?:\.gotmpl)?", base):
        return ClusterFile(name, [], NEEDS_HELMFILE.format(shlex.quote(name)), True)
    if is_found and _NOT_OF_A_CLUSTER.search(name):
        return ClusterFile(name, [], _OTHER_KIND)
    try:
        if isinstance(item, Input) and item.found and item.path and not item.path.is_file():
            raise RelgraphError("it is not a regular file")
        content = item.content if isinstance(item, Pasted) else item.read()
        if not content.strip():
            # An empty pipe is most often a command that failed.
            return ClusterFile(name, [], "it is empty", not is_found)
        text = text_of(content, name, may_be_mail=False)
        del content
        if (command := _GENERATORS.get(base.rpartition(".")[2])) is not None:
            way = f"{command} | relgraph audit FROM TO -" if command else "audit with --cluster"
            words = f"a program that makes manifests, and has to be run first: {way}"
            return ClusterFile(name, [], words, bool(_MAKES_OBJECTS.search(text)))
        if is_found and _SOURCE_CODE.search(name):
            has_objects = bool(re.search(API_VERSION_KEY, text) and re.search(r"\bkind\W", text))
            words = "source code that has manifests. Audit what it makes, or name the file itself"
            return ClusterFile(name, [], words if has_objects else _OTHER_KIND, has_objects)
        uses = uses_in(text, name, watched)
    except RelgraphError as error:
        is_other = isinstance(error, NotReleaseNotesError) and not _MUST_BE_TEXT.search(name)
        cause = re.sub(r"^(\d+):", r"line \1:", str(error).removeprefix(f"{name}:").strip())
        return ClusterFile(name, [], cause.rstrip("."), not (is_found and is_other))
    # A repository has other programs' settings too, which need not be valid YAML.
    if is_found and all(use.kind == UNREAD for use in uses) and not _MAY_BE_OURS.search(text):
        uses = []
    if uses:
        return ClusterFile(name, uses, lines=text.count("\n") + 1)
    if _SEEMS_OURS.search(text) and re.search("(?i)kube|apiversion", text):
        words = "it looks like a cluster's configuration, but is in no form that an audit reads"
        return ClusterFile(name, [], words, True)
    if is_scrape(text):
        return ClusterFile(name, [], f"a scrape with no {DEPRECATED_REQUESTS}")
    return ClusterFile(name, [], "it has nothing in a form that an audit reads")
