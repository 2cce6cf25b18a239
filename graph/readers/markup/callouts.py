"""Rewrites the boxes of site generators as GitHub's callouts, keeping every line at its number."""

import re

_KINDS = "note|tip|info|hint|warning|important|attention|caution|danger|error"
# reStructuredText's and MkDocs' end where the indent does; Docusaurus' and Hugo's at a mark.
_INDENTED = re.compile(
    rf"(?i)( *)(?:\.\. ({_KINDS}|admonition)::|(?:!!!|\?\?\?\+?) ({_KINDS})\b) ?\"?(.*?)\"?"
)
_FENCED = re.compile(
    rf"(?i)( *)(?::::+ ?\{{?({_KINDS})\b\}}?|\{{\{{[%<] ?({_KINDS}) ?[%>]\}}\}}) ?\[?(.*?)\]?"
)
_CLOSING = re.compile(r" *(?::::+|\{\{[%<] ?/\w+ ?[%>]\}\})")
_LONGEST = 200


def rewrite_box(lines: list[str], start: int) -> bool:
    """Whether a box opens at that line."""
    found = _INDENTED.fullmatch(lines[start]) or _FENCED.fullmatch(lines[start])
    if not found:
        return False
    margin, kind, title = found[1], (found[2] or found[3]).upper(), found[4]
    kind = "DANGER" if kind == "ERROR" else kind
    following = list(enumerate(lines[start + 1 : start + _LONGEST], start + 1))
    if found.re is _FENCED:
        end = next((n for n, line in following if _CLOSING.fullmatch(line)), start)
        lines[end] = ""
    else:
        outside = (n for n, line in following if line and not line.startswith(f"{margin} "))
        end = next(outside, start + 1 + len(following))
    while end > start + 1 and not lines[end - 1]:
        end -= 1
    lines[start] = f"{margin}> {title if kind == 'ADMONITION' else f'[!{kind}] {title}'}".rstrip()
    for index in range(start + 1, end):
        lines[index] = f"{margin}> {lines[index].strip()}".rstrip()
    return True
