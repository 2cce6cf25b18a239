"""Recognises a note that changes a default, as against one that tells of a default."""

import re
from collections.abc import Collection

from relgraph.graph.lexicon.clauses import OPENING, clauses
from relgraph.graph.lexicon.mentions import flags_in
from relgraph.graph.lexicon.subjects import subjects_in
from relgraph.graph.model.records import Subject

_DEFAULT = r"(?<![\w/-])default(?![\w/-])"
_CHANGED = re.compile(
    "|".join(
        (
            rf"\b(?:now|no longer|starts? using)\b.{{0,120}}(?:by|as (?:the|its)) {_DEFAULT}",
            r"\b(?:now|no longer|always|does not|will(?: now)?(?: be)?) (?:\w+ )?default(?:s|ed)?"
            r"(?: .{1,70})? to\b",
            rf"\b(?:is|are) now (?:the|its|our) (?:\w+ )?{_DEFAULT}|\bbecomes? the {_DEFAULT}",
            rf"{_DEFAULT}[^,:]{{0,110}}\b(?:changed|changes|increased|decreased|reduced|raised"
            r"|lowered|bumped|updated|upgraded|switched|is now|now is|are now|set to|moved to"
            r"|removed)\b(?! by default)",
            rf"{OPENING}(?:chang|increas|decreas|reduc|rais|lower|bump|updat|upgrad|downgrad"
            rf"|switch|revert|set|mak|made|remov|adjust)\w{{0,4}} (?:(?! (?:for|when|of|in"
            rf"|to) ).){{0,70}}?{_DEFAULT}",
            rf"{OPENING}(?:enabl|disabl|switch|turn|use|run|mak|made|set|chang|revert"
            rf"|mov)\w{{0,4}} .{{0,160}}(?:by|as(?: the)?) {_DEFAULT}",
            rf"^{_DEFAULT} .{{0,40}}no longer|\bno longer (?:\w+ ){{1,2}}{_DEFAULT}"
            r"|^remove[sd]? defaulting|\bno longer (?:\S+ ){0,3}default(?:ing|ed)\b",
            r"\bdefaults\b.{0,70}\b(?:changed|are now|are no longer)\b|^(?:set|chang"
            r"|updat)\w* defaults\b"
            r"|\bremoved? .{0,40}from (?:the )?defaults?\b",
            rf"\bby {_DEFAULT} now\b|\bnow (?:beta|GA),? and defaults to|\bbecomes the {_DEFAULT}"
            rf"|^new {_DEFAULT} ",
            rf"\bto default-(?:off|on)\b|^by {_DEFAULT},.{{0,60}}\b(?:now|no longer)\b"
            rf"|\bto the new {_DEFAULT}",
            rf"\bdefaults? to .{{0,80}}(?:instead of|rather than)|\b(?:previous|old"
            rf"|new) {_DEFAULT}(?: value)? (?:is|was|of)",
        )
    ),
    re.I,
)
_SWITCHED_ON = re.compile(
    rf"(?i)\b(?:enable[sd]?|on|active|available|true|served)\b.{{0,90}}\bby {_DEFAULT}"
)
_SWITCHED_OFF = re.compile(rf"(?i)\b(?:not (?:yet )?enabled|disabled|off) by {_DEFAULT}")
_STATED = re.compile(
    rf"(?i)(?<!be set )\bby {_DEFAULT}(?! [A-Z]{{3}})|\bdefaults? to\b|^{_DEFAULT} (?:\S+ ){{1,4}}"
    rf"(?:on|off|to)\b|^use (?:an? )?{_DEFAULT}"
)
_MATURES = re.compile(r"(?i)\b(?:graduat|promot)|\b(?:beta|GA)\b|\bnew implementation")
_UNCHANGED = re.compile(
    r"(?i)\b(?:still|remains?|continues?|lock(?:ed|s)?|descriptions?|documentation|help|warning"
    r"|will be removed|future|would|once)\b"
    rf"|\bby {_DEFAULT} (?:since|in v?\d)|\bhas been (?:on|enabled)\b.{{0,20}}since|\(?(?:off"
    rf"|disabled) by {_DEFAULT}\)|^fix(?:e[sd])? (?!.*\bby \w+ing\b)"
    rf"|\bin (?:the )?{_DEFAULT} (?:\S+ )?configuration|{_DEFAULT} (?:\w+ ){{0,3}}"
    r"(?:cluster)?roles?\b"
)
# A clause's scope, and what it says stays as it is.
_ASIDE = re.compile(
    r"(?i)^[\w /-]{1,40}: |\((?:beta, but )?(?:off|disabled) by default[^()]{0,200}\)|,? (?:and"
    r"|but) (?:\S{1,40} ){1,6}(?:still|remains?) .*"
)
_NEW = re.compile(
    r"(?i)^(?:[\w /-]{1,40}: )?(?:add(?:s|ed)?|introduc\w+|(?:a |one )?new(?! default"
    r"| .{0,30}clusters))\b"
    r"|\bnow (?:accepts"
    r"|supports)\b"
    r"|\bcan now\b"
)
_TOPIC = re.compile(
    rf"(?i){_DEFAULT} (?:values? )?(?:(?:of|for) )?(?!(?:to|and|in|on|for|instead|values?)\b)(.+?)"
    r"(?: (?:to|from|is|are|was|has|have|in|for|set|changed|now)\b|[,.(]? ?$|[,(])"
)


def changed_defaults_in(plain: str, gates: Collection[str]) -> list[Subject] | None:
    """What has a new default, as far as it is named. None if nothing has."""
    if "efault" not in plain:
        return None
    parts = [_ASIDE.sub("", part) for part in clauses(plain)]
    for index, clause in enumerate(parts):
        context = " ".join(parts[max(index - 1, 0) : index + 1])
        if "efault" in clause and not _UNCHANGED.search(clause) and _changes(parts, index, context):
            return (
                _gates(clause, gates)
                or _flags(clause)
                or _gates(context, gates)
                or _described(clause)
            )
    return None


def _changes(parts: list[str], index: int, context: str) -> bool:
    clause = parts[index]
    if (
        _SWITCHED_ON.search(clause)
        and _MATURES.search(context)
        and not _SWITCHED_OFF.search(clause)
    ):
        return True
    # The default of something new replaces none.
    if _NEW.search(parts[0]) and not re.search(r"\bbecomes the default", clause):
        return False
    # A note that opens with a default is news of it, unless it waits for a condition.
    is_the_news = (
        index == 0
        and _STATED.search(clause)
        and not re.search(r"(?i)\b(?:alpha(?! ?->| to)|prior to|(?<!-> )beta)\b", clause)
    )
    replaces = _STATED.search(clause) and re.search(
        r"(?i)instead of|in favou?r of|rather than", clause
    )
    return bool(is_the_news or replaces or _CHANGED.search(clause))


def _gates(text: str, gates: Collection[str]) -> list[Subject]:
    names = [name for name in re.findall(r"\w+", text) if name in gates]
    # Some gates share their name with a kind of object, and the longest name is then the gate.
    return [
        Subject("gate", name)
        for name in dict.fromkeys(names)
        if not any(name != other and name in other for other in names)
    ]


def _flags(text: str) -> list[Subject]:
    return [Subject("flag", name) for name in sorted(flags_in(text) - {"--feature-gates"})]


def _described(clause: str) -> list[Subject]:
    topic = _TOPIC.search(clause)
    return subjects_in(topic[1], ())[:1] if topic else []
