"""Picks from a long pasted log the lines that tell most."""

import re
from collections import Counter

_LONGEST_LINE = 1000
# A text box turns line breaks into spaces, so a line also starts at what looks like a start.
_START = re.compile(
    r"\n| (?=[IWEF]\d{4} \d\d:|panic: |fatal error: |goroutine \d|\{\"|\d{4}-\d\d-\d\d[T ]\d\d:)"
)
_PIECE = re.compile(rf"\S.{{0,{_LONGEST_LINE}}}(?=\s|\Z)|\S{{1,{_LONGEST_LINE}}}")
# From the gravest on.
_LEVELS = (
    re.compile(r"(?i)\bpanic(?:ked)?\b|\bfatal\b|\bsig(?:segv|abrt)\b|\bsegfault|(?-i:\bF\d{4} )"),
    re.compile(r"(?i)\b(?:err(?:or)?|fail(?:ed|ure)?|exception|unable|cannot)\b|(?-i:\bE\d{4} )"),
    re.compile(r"(?i)\bwarn(?:ing)?\b|(?-i:\bW\d{4} )"),
)
_ROUTINE, _REPEATED, _FEW = len(_LEVELS), 3, 3
# A function in a Go stack trace, other than Go's own.
_FRAME = re.compile(r"(?!runtime\.|panic\()[\w./-]+\.[\w(*).]+\(")
_SAYS_INFO = re.compile(r"\bI\d{4} \d\d:|(?i:level\W{1,3}(?:info|debug))")


def lines_in(text: str) -> list[str]:
    return [piece for line in _START.split(text) for piece in _PIECE.findall(line)]


def telling_lines(lines: list[str]) -> list[str]:
    """Each message once: the gravest, and a few others that stand out. The best come first."""
    # Lines that differ only in their numbers and quoted names are one message.
    messages = [re.sub(r'(?<==)"[^" ]*"|(?<!\S)[^\s\d]*\d\S*', "", line) for line in lines]
    counts = Counter(messages)
    ranks = {
        line: (_level(line), counts[message] >= _REPEATED)
        for message, line in dict(zip(messages, lines, strict=True)).items()
    }
    best = min(ranks.values(), default=(_ROUTINE, False))
    if best[0] == _ROUTINE:
        return sorted(ranks, key=ranks.__getitem__)
    # What went wrong last is what it was pasted for.
    gravest = [line for line in reversed(ranks) if ranks[line] == best]
    rare = [line for line in reversed(ranks) if not ranks[line][1] and ranks[line] != best]
    others = [line for line in rare if ranks[line][0] < _ROUTINE or len(rare) <= _FEW]
    after = lines[len(lines) - lines[::-1].index(gravest[0]) :][: 3 * _FEW] if not best[0] else []
    frames = [line for line in after if _FRAME.match(line)]
    others.sort(key=ranks.__getitem__)
    return list(dict.fromkeys([*gravest, *frames[:_FEW], *others[:_FEW]]))


def _level(line: str) -> int:
    level = next((n for n, pattern in enumerate(_LEVELS) if pattern.search(line)), _ROUTINE)
    return _ROUTINE if level and _SAYS_INFO.search(line[:100]) else level
