"""Tells what form a cluster's file has, and reads it as that."""

import re
from functools import partial

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.json_text import is_json
from relgraph.graph.support.yaml_tree import MAX_ALIASED, YamlError, read_yaml
from relgraph.queries.audit.inputs.commands import in_script
from relgraph.queries.audit.inputs.manifests import Manifests
from relgraph.queries.audit.inputs.outputs import in_scrape, in_table, is_scrape
from relgraph.queries.audit.inputs.uses import UNREAD, Use

_DEEPEST_FILE_IN_A_FILE = 3
_YAML_NAME = re.compile(r"(?i)\.(?:ya?ml|json|manifest|tpl)(?:\.gz)?$")
_SCRIPT_NAME = re.compile(r"(?i)\.(?:sh|bash|service|env)$")
_YAML_KEY = re.compile(
    r"""(?m)^[ \t]*(?:- |--- )?\{? ?["']?"""
    r"""(?:apiVersion|kind|groups|expr|command|args|serverVersion)["']? ?:"""
)
# What comes along when a file is copied from a terminal or a page.
_PROMPT = re.compile(r"\A\s*(?:(?:[$%] )?kubectl |```|//).*|\n```\s*\Z")
_HELM = re.compile(r"\{\{[^{}\n]{0,200}\.(?:Values|Release|Chart|Capabilities)\b")
_HERE_DOCUMENT = re.compile(r"""<<-?\s?["']?(\w+)["']?.{0,500}\n""")


def uses_in(text: str, name: str, watched: frozenset[str], depth: int = 0) -> list[Use]:
    """`name` tells the form where the text does not, and is for errors."""
    is_yaml_name = bool(_YAML_NAME.search(name))
    if is_scrape(text) and not _YAML_KEY.search(text):
        return list(in_scrape(text))
    is_script = _SCRIPT_NAME.search(name) or text.startswith("#!")
    if not is_script and (is_json(text) or _YAML_KEY.search(text)):
        return _in_yaml(text, name, watched, depth)
    if uses := list(in_table(text)):
        return uses
    if is_yaml_name:
        return [] if depth else _in_yaml(text, name, watched, depth)
    return _in_script(text, name, watched, depth)


def _in_yaml(text: str, name: str, watched: frozenset[str], depth: int) -> list[Use]:
    text = _PROMPT.sub(lambda found: "\n" * found[0].count("\n"), text)
    manifests = Manifests(text, watched, partial(_in_inner_file, watched, depth + 1))
    template = RelgraphError(
        f"{name}: this is a template that has not been rendered. Audit the output of "
        "`helm template` instead."
    )
    # Rendered output can carry templates of its own, but only within blocks of text.
    if (
        not depth
        and _HELM.search(text)
        and re.search(r"(?m)^(?:\{\{|(?:apiVersion:| {2}name:).*\{\{)", text)
    ):
        raise template
    try:
        # A file within a file gets no allowance of its own, or many small ones would add up.
        for document in read_yaml(text, name, len(text) if depth else MAX_ALIASED):
            manifests.read(document)
    except YamlError as error:
        if re.search(r"\{\{-? ?(?!\$labels|\$value)[.\w$]", text) and not is_json(text):
            raise template from error
        raise
    return [use for use in manifests.uses if use.name not in manifests.recorded]


def _in_inner_file(watched: frozenset[str], depth: int, text: str, name: str) -> list[Use]:
    if depth > _DEEPEST_FILE_IN_A_FILE:
        return [Use(UNREAD, f"{name}, which lies more than {depth - 1} files deep", 1)]
    try:
        return uses_in(text, name, watched, depth)
    except RelgraphError as error:
        # A program's own settings or templates need not be YAML.
        if "{{" in text or not (_YAML_NAME.search(name) or "apiVersion" in text):
            return []
        return [Use(UNREAD, f"the file within it, {str(error).rstrip('.')}", 1)]


def _in_script(script: str, name: str, watched: frozenset[str], depth: int) -> list[Use]:
    """What a script writes or applies in a here-document is a file of its own."""
    uses, own, position, line = [], [], 0, 0
    while opening := _HERE_DOCUMENT.search(script, position):
        closing = re.compile(rf"(?m)^\s?{opening[1]}$").search(script, opening.end())
        if not closing:
            break
        own.append(script[position : opening.end()])
        body, position = script[opening.end() : closing.start()], closing.start()
        line += own[-1].count("\n")
        inner = _in_inner_file(watched, depth + 1, body, name.removesuffix(".sh") + ".part")
        uses += [use._replace(line=line + use.line) for use in inner]
        own.append("\n" * body.count("\n"))
        line += len(own[-1])
    return uses + in_script("".join([*own, script[position:]]), name)
