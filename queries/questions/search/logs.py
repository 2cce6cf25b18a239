"""Picks from a long pasted log the lines that tell most."""

import re
from collections import Counter

# Past `_LONG` lines it is no prose, and its end tells more than its start.
_LONGEST_LINE, _LONG = 1000, 100
# A text box turns line breaks into spaces, so a line also starts at what looks like a start.
_START = re.compile(
    r"\n| (?=[IWEF]\d{4} \d\d:|panic: |fatal error: |goroutine \d|\{\"|\d{4}-\d\d-\d\d[T ]\d\d:)"
)
_PIECE = re.compile(rf"\S.{{0,{_LONGEST_LINE}}}(?=\s|\Z)|\S{{1,{_LONGEST_LINE}}}")
# From the gravest on.
_LEVELS = (
    re.compile(
        r"(?i)\b(?:panic(?:ked)?|fatal?|crit(?:ical)?|sig(?:segv|abrt)|segfault)\b"
        r"|(?-i:\bF\d{4} |^[\w.]+(?:Error|Exception): )"
    ),
    re.compile(
        r"(?i)\b(?:err(?:or?)?(?!\W{1,3}(?:nil|null|none))|fail(?:ed|ure)?|exception|unable|cannot)\b"
        r"|(?-i:\bE\d{4} )"
    ),
    re.compile(r"(?i)\bwarn(?:ing)?\b|(?-i:\bW\d{4} )"),
)
_COLOUR = re.compile(r"␛\[[\d;]{0,20}m")
_ROUTINE, _REPEATED, _FEW = len(_LEVELS), 3, 3
# A function in a Go stack trace, other than Go's own.
_FRAME = re.compile(r"(?!runtime\.|panic\()[\w./-]+\.[\w(*).]+\(")
_SAYS_INFO = re.compile(r"\bI\d{4} \d\d:|\b(?:INFO|DEBUG?)\b|(?i:level\W{1,3}(?:info|debug))")


def lines_in(text: str) -> list[str]:
    return [piece for line in _START.split(_COLOUR.sub("", text)) for piece in _PIECE.findall(line)]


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
        is_a_log = sum(len(line) < _LONGEST_LINE / 2 for line in lines) > _LONG
        return sorted(reversed(ranks) if is_a_log else ranks, key=ranks.__getitem__)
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
