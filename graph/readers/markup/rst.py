"""Rewrites reStructuredText as markdown, keeping every line at its number."""

import re
from functools import partial

from relgraph.graph.readers.markup.callouts import rewrite_box
from relgraph.graph.support.files import Source

_UNDERLINE = re.compile(r"([-=~^*+#\"'`.])\1{2,}")
_SIGN = re.compile(r"^\.\. (?:\w|_)|<http\S{1,300}>`_|:(?:issue|pr|gh|ref|class|func):`", re.M)
_CODE = re.compile(r" *\.\. (?:code|code-block|sourcecode)::.*|(?! *\.\. ).*::")
_VERSION_NOTE = re.compile(
    r"(?i)( *)\.\. (?:version-?)?(added|changed|deprecated|removed):: ?(?:v?\d\S{0,20} ?)?(.*)"
)
_INLINE = (
    (re.compile(r"`([^`<>]{1,300}?)\s{1,40}<([^`<>\s]{1,500})>`__?"), r"[\1](\2)"),
    # Beside a PR, an issue is only mentioned.
    (re.compile(r":issue:`#?(\d{1,9})`(?=[^\n]{0,80}:(?:pr|pull):)"), r"issue #\1"),
    (re.compile(r":(?:issue|pr|pull|gh|ghpull|ghissue|github|bug):`#?(\d{1,9})`"), r"#\1"),
    (re.compile(r":(?:user|ghuser):`(?:[^`<]{0,80}<)?@?([\w-]{1,39})>?`"), r"@\1"),
    (re.compile(r":cve:`(?:CVE-)?([\d-]{6,14})`"), r"CVE-\1"),
    (re.compile(r":ghsa:`(?:GHSA-)?([\w-]{14})`"), r"GHSA-\1"),
    (re.compile(r":pep:`(\d{1,5})`"), r"PEP \1"),
    (re.compile(r"(?<![\w`]):[\w:-]{1,30}:`~?([^`]{1,200})`"), r"`\1`"),
    (re.compile(r"`(#\d{1,9})`_"), r"\1"),
    (re.compile(r"(?<!`)``(?!`)"), "`"),
)


def is_rst(source: Source) -> bool:
    if source.name.lower().endswith((".rst", ".rest")):
        return True
    return bool(_SIGN.search(source.text)) and not re.search(r"^#{1,3} \S", source.text, re.M)


def as_markdown(text: str) -> str:
    lines = text.split("\n")
    _mark_titles(lines)
    index = 0
    while index < len(lines):
        line = lines[index]
        if told := _VERSION_NOTE.fullmatch(line):
            lines[index] = f"{told[1]}- {told[2].capitalize()}: {told[3]}".rstrip()
        elif rewrite_box(lines, index):
            pass
        elif _CODE.fullmatch(line):
            index = _fence(lines, index)
        elif line.startswith(".. ") or line == "..":
            end = _block_end(lines, index, 0)
            lines[index:end] = [""] * (end - index)
            index = end - 1
        index += 1
    text = "\n".join(lines)
    for pattern, replacement in _INLINE:
        # A link may wrap before its address.
        text = pattern.sub(partial(_keeping_lines, replacement), text)
    return text


def _keeping_lines(replacement: str, found: re.Match[str]) -> str:
    new = found.expand(replacement)
    return "\n  " * (found[0].count("\n") - new.count("\n")) + new


def _mark_titles(lines: list[str]) -> None:
    """A title's level is the order in which its kind of underline first came."""
    levels: dict[tuple[str, bool], int] = {}
    for index in range(1, len(lines)):
        title, underline = lines[index - 1].strip(), lines[index]
        if title and _UNDERLINE.fullmatch(underline) and not _UNDERLINE.fullmatch(title):
            overlined = index > 1 and lines[index - 2] == underline
            level = levels.setdefault((underline[0], overlined), min(len(levels) + 1, 6))
            lines[index - 1], lines[index] = f"{'#' * level} {title}", ""
            if overlined:
                lines[index - 2] = ""


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _block_end(lines: list[str], opening: int, margin: int) -> int:
    """The index after the last line that is indented beyond the margin."""
    end = opening + 1
    for index in range(opening + 1, len(lines)):
        if lines[index] and _indent(lines[index]) <= margin:
            break
        end = index + 1 if lines[index] else end
    return end


def _fence(lines: list[str], opening: int) -> int:
    """The blank lines around a literal block become its fences. Returns the last line's index."""
    margin = _indent(re.sub(r"^( *)[-*] ", r"\1  ", lines[opening]))
    end = _block_end(lines, opening, margin)
    if end - opening < 3 or (end < len(lines) and lines[end]):
        return opening
    is_directive = lines[opening].lstrip().startswith(".. ")
    lines[opening] = "" if is_directive else lines[opening][:-1]
    lines[opening + 1] = " " * margin + "```"
    lines[end : end + 1] = [" " * margin + "```"]
    return end
