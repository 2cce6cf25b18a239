"""Tells what form a cluster's file has, and reads it as that. One file can mix several."""

import re
from collections.abc import Iterable
from functools import partial

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.json_text import is_json
from relgraph.graph.support.yaml_tree import MAX_ALIASED, Node, YamlError, read_yaml
from relgraph.queries.audit.inputs import embedded, templates
from relgraph.queries.audit.inputs.commands import in_script
from relgraph.queries.audit.inputs.manifests import Manifests, is_of_a_cluster
from relgraph.queries.audit.inputs.outputs import failures_in, in_scrape, in_table, is_scrape
from relgraph.queries.audit.inputs.unrendered import NEEDS_HELM
from relgraph.queries.audit.inputs.uses import UNREAD, Use

_DEEPEST_FILE_IN_A_FILE = 3
_YAML_NAME = re.compile(r"(?i)\.(?:ya?ml|json|manifest|tpl)(?:\.(?:gz|j2|jinja2?|tmpl|tftpl))?$")
_SCRIPT_NAME = re.compile(r"(?i)\.(?:sh|bash|service|env)$")
_YAML_KEY = re.compile(
    r"""(?m)^[ \t]*(?:- |--- )?\{? ?["']?(?:apiVersion|kind|groups|expr|command|args"""
    r"""|serverVersion|write_files|runcmd|tasks|hosts)["']? ?:"""
)
# What comes along when a file is copied from a terminal or a page.
_PROMPT = re.compile(r"\A\s*(?:(?:[$%] )?kubectl |```|//).*")
_NEXT_DOCUMENT = re.compile(r"(?m)^(?=---(?:\s|$))")


def uses_in(text: str, name: str, watched: frozenset[str], depth: int = 0) -> list[Use]:
    """`name` tells the form where the text does not, and is for errors."""
    is_yaml_name = bool(_YAML_NAME.search(name))
    is_script = _SCRIPT_NAME.search(name) or text.startswith("#!")
    failures, text = ([], text) if depth or is_script else failures_in(text, name, is_yaml_name)
    reader = _Reader(name, watched, depth)
    if is_script or not (is_yaml_name or is_json(text) or _YAML_KEY.search(text)):
        return failures + reader.in_text(text)
    return [*failures, *in_table(text), *reader.in_yaml(text, is_yaml_name)]


def uses_in_object(
    document: Node, watched: frozenset[str], api_version: str, kind: str
) -> list[Use]:
    manifests = Manifests("", "", watched, partial(_in_inner_file, watched, 1))
    manifests.read(document, api_version, kind)
    return manifests.uses


def _in_inner_file(watched: frozenset[str], depth: int, text: str, name: str) -> list[Use]:
    if depth > _DEEPEST_FILE_IN_A_FILE:
        words = f"a file that lies more than {depth - 1} files deep"
        return [Use(UNREAD, words, 1)] * is_of_a_cluster(text)
    try:
        uses = uses_in(text, name, watched, depth) if text.strip() else []
    except RelgraphError as error:
        uses = [_unread(error, name)]
    # A program's own settings or templates need not be YAML.
    is_ours = is_of_a_cluster(text) or (_YAML_NAME.search(name) and _YAML_KEY.search(text))
    return [use for use in uses if use.kind != UNREAD or is_ours]


def _unread(error: RelgraphError, name: str) -> Use:
    found = re.fullmatch(r"(?:(\d+):)? ?(.*?)\.?", str(error).removeprefix(f"{name}:"), re.S)
    assert found
    return Use(UNREAD, found[2], int(found[1] or 1))


def _moved(uses: Iterable[Use], lines: int) -> list[Use]:
    return [use._replace(line=use.line + lines) for use in uses]


class _Reader:
    def __init__(self, name: str, watched: frozenset[str], depth: int) -> None:
        self._name, self._watched, self._depth = name, watched, depth
        self._read_inner = partial(_in_inner_file, watched, depth + 1)

    def in_yaml(self, text: str, is_yaml_name: bool) -> list[Use]:
        """A document that cannot be read does not hide the others."""
        text = _PROMPT.sub(lambda found: "\n" * found[0].count("\n"), text)
        text = text.rstrip().removesuffix("```") if "```" in text[-200:] else text
        if not self._depth and templates.is_helm(text):
            return [Use(UNREAD, NEEDS_HELM.format("CHART"), 1)]
        try:
            # A file within a file gets no allowance of its own, or many small ones would add up.
            return self._parsed(text, len(text) if self._depth else MAX_ALIASED)
        except YamlError:
            uses, line = [], 0
            for document in _NEXT_DOCUMENT.split(text):
                uses += _moved(self._document(document, is_yaml_name or is_json(text)), line)
                line += document.count("\n")
            return uses

    def _parsed(self, text: str, most_aliased: int) -> list[Use]:
        manifests = Manifests(text, self._name, self._watched, self._read_inner)
        for document in read_yaml(text, self._name, most_aliased, splits_lists=True):
            manifests.read(document)
        return [use for use in manifests.uses if use.name not in manifests.recorded]

    def _document(self, text: str, is_only_yaml: bool) -> list[Use]:
        try:
            return self._parsed(text, len(text))
        except YamlError as error:
            if not is_only_yaml:
                return self.in_text(text)
            problem = _unread(error, self._name)
        if not templates.is_template(text):
            return [problem]
        rendered, unread = templates.without_placeholders(text)
        try:
            return unread + self._parsed(rendered, len(text))
        except YamlError:
            return [Use(UNREAD, templates.NEEDS_RENDERING, problem.line)]

    def in_text(self, text: str) -> list[Use]:
        """A script, a unit or pasted output, with any files that it holds."""
        uses, text = in_scrape(text) if is_scrape(text) else ([], text)
        documents, text = embedded.here_documents(text)
        for line, body, target in documents:
            uses += _moved(
                self._read_inner(body, target or self._name.removesuffix(".sh") + ".part"), line
            )
        manifests, text = embedded.manifests(text)
        for line, body in manifests:
            uses += _moved(self._document(body, True), line)
        uses += [*in_table(text), *embedded.left_over(text)]
        return uses + in_script(templates.without_expressions(text), self._name)
