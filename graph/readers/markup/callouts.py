"""Rewrites the boxes of site generators as GitHub's callouts, keeping every line at its number."""

import re

_KINDS = "note|tip|info|hint|warning|important|attention|caution|danger|error"
# As `{{< warning >}}`, `{% hint style="warning" %}` or `<div class="alert alert-warning">`.
_TAG = (
    r"(?:\{\{[%<] ?|\{% ?|<)(?:(?:alert|hint|notice|callout|admonition|div|aside)\b[^<>%]{0,80}?)?"
    rf"\b({_KINDS})\b[^<>%]{{0,80}}[%>]\}}{{0,2}}"
)
# reStructuredText's and MkDocs' end where the indent does; the others at a mark.
_INDENTED = re.compile(
    rf"(?i)( *)(?:\.\. ({_KINDS}|admonition)::|(?:!!!|\?\?\?\+?) ({_KINDS})\b) ?\"?(.*?)\"?"
)
_FENCED = re.compile(rf"(?i)( *)(?::::+ ?\{{?({_KINDS})\b\}}?|(?:{_TAG})) ?\[?(.*?)\]?")
_CLOSING = re.compile(
    rf"(?i)(?:^ *:::+|\{{\{{[%<] ?/\w+ ?[%>]\}}\}}|\{{% ?end\w+ ?%\}}"
    rf"|</(?:div|aside|callout|{_KINDS})>)\Z"
)
_OPTION = re.compile(r" +:(?:class|name|collapsible): ?.*")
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
        last = next((n for n, line in [(start, title), *following] if _CLOSING.search(line)), start)
        title, lines[last] = _CLOSING.sub("", title), _CLOSING.sub("", lines[last])
        end = last + 1
    else:
        outside = (n for n, line in following if line and not line.startswith(f"{margin} "))
        end = next(outside, start + 1 + len(following))
    while end > start + 1 and not lines[end - 1]:
        end -= 1
    lines[start] = f"{margin}> {title if kind == 'ADMONITION' else f'[!{kind}] {title}'}".rstrip()
    for index in range(start + 1, end):
        text = "" if _OPTION.fullmatch(lines[index]) else lines[index].strip()
        lines[index] = f"{margin}> {text}".rstrip()
    return True
