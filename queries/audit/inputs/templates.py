"""Makes a Jinja or Go template readable as far as it is the same for every rendering."""

import re

from relgraph.queries.audit.inputs.outputs import with_lines
from relgraph.queries.audit.inputs.uses import UNREAD, Use

NEEDS_RENDERING = "a template that has to be rendered first. Audit what it writes"
_HELM = re.compile(r"\{\{[^{}\n]{0,200}\.(?:Values|Release|Chart|Capabilities)\b")
# Rendered output can carry templates of its own, but only within blocks of text.
_IN_THE_STRUCTURE = re.compile(r"(?m)^(?:\{\{|(?:apiVersion:| {2}name:).*\{\{)")
_EXPRESSION = re.compile(r"\{\{.{0,500}?\}\}|<%=.{0,500}?%>")
_STATEMENT = re.compile(r"(?m)^[ \t]*(?:\{\{.*\}\}|\{%.*%\}|%\{.*\}|\{#.*#\})[ \t]*$")
_ONE_OF_TWO_VERSIONS = re.compile(
    r"(?m)^[ \t]*apiVersion:.*(?=\n[ \t]*(?:\{[{%]|%\{)[-~ ]*(?:el|end))"
)


def is_helm(text: str) -> bool:
    return "{{" in text and bool(_HELM.search(text) and _IN_THE_STRUCTURE.search(text))


def is_template(text: str) -> bool:
    return bool(_EXPRESSION.search(text) or _STATEMENT.search(text))


def without_expressions(text: str, for_statement: str = "#") -> str:
    """In a script, a comment lets a command go on in the next line, and an empty line does not."""
    return (
        _EXPRESSION.sub("$TEMPLATE", _STATEMENT.sub(for_statement, text))
        if is_template(text)
        else text
    )


def without_placeholders(text: str) -> tuple[str, list[Use]]:
    """With the first line that may add or leave out a part."""
    unread = [Use(UNREAD, NEEDS_RENDERING, n) for _, n in with_lines(_STATEMENT.finditer(text))]
    return without_expressions(_ONE_OF_TWO_VERSIONS.sub("apiVersion: $TEMPLATE", text), ""), unread[
        :1
    ]
