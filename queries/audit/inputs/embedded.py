"""Takes here-documents and manifests out of the text around them. That text keeps its lines."""

import json
import re
import textwrap
from collections.abc import Iterator

from relgraph.queries.audit.inputs.outputs import with_lines
from relgraph.queries.audit.inputs.unrendered import API_VERSION_KEY
from relgraph.queries.audit.inputs.uses import UNREAD, Use

_HERE_DOCUMENT = re.compile(r"""(?<!<)<<([-~]?)[ \t]*\\?["']?([A-Za-z_][\w.-]{0,60})""")
_WRITTEN_TO = re.compile(r"""(?:>|\btee (?:-a )?)[ \t]*["']?([\w./-]{1,200})""")
_OPENS = re.compile(r"""([ \t]*)["']?(?:apiVersion|kind|groups|expr)["']?:(?:\s|$)""")
_YAML_LINE = re.compile(r"""- |-$|#|["']?[\w./-]{1,200}["']?:(?:\s|$)|\{[{%]|%\{""")
_ENCODED_PART = re.compile(r"(?im)^Content-Transfer-Encoding: *(?:base64|quoted)")
_JSON = re.compile(r'\{\s*"')
_A_VERSION = re.compile(
    r"""(?m)^(?![ \t]*#)(?!.*\b(?:grep|sed|awk|yq|jq|jsonpath)\b).*?""" + API_VERSION_KEY
)


def here_documents(script: str) -> tuple[list[tuple[int, str, str]], str]:
    """Each with the number of lines before it, and the file that it is written to."""
    if "<<" not in script:
        return [], script
    lines, found, index = script.split("\n"), [], 0
    # Without this, every opening that is never closed would be a search to the end.
    last = {line.strip(): number for number, line in enumerate(lines)}
    while index < len(lines):
        command, index = lines[index], index + 1
        opening = None if command.lstrip().startswith("#") else _HERE_DOCUMENT.search(command)
        if opening and last.get(opening[2], -1) >= index:
            end = next(n for n in range(index, len(lines)) if lines[n].strip() == opening[2])
            body = [one.lstrip("\t") if opening[1] else one for one in lines[index:end]]
            target = _WRITTEN_TO.search(command)
            name = target[1] if target and target[1] != "/dev/null" else ""
            found.append((index, textwrap.dedent("\n".join(body)) + "\n", name))
            lines[index : end + 1] = [""] * (end + 1 - index)
            index = end + 1
    return found, "\n".join(lines)


def manifests(text: str) -> tuple[list[tuple[int, str]], str]:
    """Each with the number of lines before it."""
    found, text = _json_objects(text) if '"apiVersion"' in text else ([], text)
    lines, index, floor = text.split("\n"), 0, 0
    while index < len(lines):
        opening, index = _OPENS.match(lines[index]), index + 1
        if not opening:
            continue
        start, indent = index - 1, opening[1]
        # `kubectl get` sorts keys, and a file can open with `metadata`.
        while start > floor and _belongs(lines[start - 1], indent):
            start -= 1
        while start < index - 1 and not _is_key(lines[start], indent):
            start += 1
        while index < len(lines) and _belongs(lines[index], indent):
            index += 1
        found.append(
            (start, "".join(f"{one.removeprefix(indent)}\n" for one in lines[start:index]))
        )
        lines[start:index], floor = [""] * (index - start), index
    return found, "\n".join(lines)


def _is_key(line: str, indent: str) -> bool:
    return line.startswith(indent) and bool(_YAML_LINE.match(line, len(indent)))


def _belongs(line: str, indent: str) -> bool:
    is_deeper = line.startswith((f"{indent} ", "{%", "{{"))
    return not line.strip() or is_deeper or _is_key(line, indent)


def _json_objects(text: str) -> tuple[list[tuple[int, str]], str]:
    found, kept, decoder, done, position, line = [], [], json.JSONDecoder(), 0, 0, 0
    # Each failure costs a pass over the text, and `left_over` reports what is not found.
    for _ in range(1000):
        if not (opening := _JSON.search(text, position)):
            break
        try:
            position = decoder.raw_decode(text, opening.start())[1]
        except (ValueError, RecursionError):
            position = opening.end()
            continue
        body = text[opening.start() : position]
        line += text.count("\n", done, opening.start())
        found.append((line, body))
        kept += [text[done : opening.start()], "\n" * body.count("\n")]
        done, line = position, line + body.count("\n")
    return found, "".join([*kept, text[done:]])


def left_over(text: str) -> Iterator[Use]:
    for _, line in with_lines(_A_VERSION.finditer(text) if "apiVersion" in text else ()):
        yield Use(UNREAD, "a manifest that cannot be told from the text around it", line)
    for _, line in with_lines(_ENCODED_PART.finditer(text) if "Content-" in text else ()):
        yield Use(UNREAD, "an encoded part of a MIME message. Decode it first", line)
