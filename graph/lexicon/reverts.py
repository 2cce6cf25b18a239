"""Recognises a note that reverts something, and what it says of that thing."""

import re
from functools import lru_cache
from typing import NamedTuple

from relgraph.graph.lexicon.clauses import CONDITIONAL, OPENING, clauses
from relgraph.graph.support.text import has_any, prose

_HINTS = (
    *("revert", "back", "undo", "undid", "demot", "downgrad", "disabl", "restor"),
    *("readd", "re-add", "undeprec", "un-deprec", "re-introduced"),
)
_ACTIVE = re.compile(
    rf"(?:{OPENING}(?:revert(?:s|ed)?(?:\([\w/-]{{1,40}}\))?!?|roll(?:s|ed)? back|rollback of|back"
    r"(?:s|ed) out|undoes|undid)"
    r"|(?:^|\bby |\()(?:reverting|rolling back|backing out|undo(?:ing)?)|\b(?:a|partial) (?:revert"
    r"|rollback) of)"
    r":? (?P<subject>.+)",
    re.I,
)
_PASSIVE = re.compile(
    r"(?P<subject>.+?) (?:is|are|was|were|(?:has|have)(?: now| thus)? been|(?:had|needed) to be)"
    r"(?: now| partially| partly| temporarily)? (?:reverted|rolled back|backed out)\b",
    re.I,
)
# In "The fix for a crash when … was reverted", the condition belongs to the fix.
_A_CHANGE = re.compile(
    r"(?i)(?:[\w-]{1,30}: )?(?:the|an?) (?:[\w.-]{1,20} ){0,2}(?:fix|change|patch|PR|commit) "
    r"(?:for|to|of|from|in|that|which|is|was|has)\b"
)
_STEPS_BACK = re.compile(
    r"(?i)\bback to (?:alpha|beta|disabled|off|false|being)|\bdemot\w+ .{0,100}to (?:alpha"
    r"|beta)\b(?! \w)"
    r"|\b(?:disabl\w+|off)\b.{0,100}by default.{0,20}(?:due to|because of|to (?:resolve|fix"
    r"|avoid)) "
    r".{0,30}(?:bug|regression|known issue)|^(?:[\w-]{1,30}: )?downgrad(?:e|es|ed) .{0,80} to v?\d"
)
_RESTORES = re.compile(
    rf"{OPENING}(?:add(?:s|ed)? back(?: in| support for)?|br(?:ings?|ought) back|re-?add(?:s|ed)?"
    r"|restore[sd]?|un-?deprecate[sd]?) (?P<subject>.+)"
    r"|(?P<passive>.+?) (?:is|are|was|were|ha(?:s|ve) been) (?:restored|added back|re-added)\b",
    re.I,
)
_REFERENCE = r"(?:[\w.-]{1,39}/[\w.-]{1,100})?(?:#|GH-|PR ?#?|pull/)\d{1,9}"
_REFERENCES = rf"\(?({_REFERENCE}(?:(?:,? and |, | ){_REFERENCE}){{0,20}})"
_FILLER = (
    r"(?:(?:the|an?|of|in|from|made|by|introduced|added|changes?|commit|PRs?|pull requests?|fix"
    r"|behaviou?r|cherry.pick|backport|parts?) ){0,7}"
)
_NAMED = re.compile(_FILLER + _REFERENCES, re.I)
_NAMED_ASIDE = re.compile(
    rf"(?:\(|\b(?:introduced|added|made|merged|landed) (?:in|by) ){_REFERENCES}", re.I
)
_WITHDRAWN = re.compile(
    r"(?i)(?:\bdisabling the change (?:in|from) |^removed? the recently "
    rf"[\w -]{{1,80}}\(){_REFERENCES}"
)
_QUOTE = re.compile(r"(?:\S{1,12} ){0,4}[\"“](.{8,})[\"”]")
_REASON = re.compile(
    r"(?i),? (?:because|due to|since|which|as it|as we|as that|until|to (?:avoid|resolve|fix|give)"
    r"|that (?:caused|broke))\b|, (?:it|they|we|this) "
)
# "Rolls back a change that was …" says what only in the words that follow.
_POINTS_ON = re.compile(r"(?i)\b(?:an?|the) (?:change|commit|PR|fix)\Z")
_PARTLY = re.compile(r"(?i)\bpartial(?:ly)?\b|\bpartly\b|\b(?:part|some) of\b")
_PR_LINK = re.compile(
    r"\[[^\[\]]{0,200}\]\(https?://github\.com/([\w.-]{1,100}/[\w.-]{1,100})/pull/(\d{1,9})[^\s()]{0,60}\)"
    r"|https?://github\.com/([\w.-]{1,100}/[\w.-]{1,100})/pull/(\d{1,9})"
)

LANDS_AGAIN = re.compile(
    r"(?i)\bundo\w* (?:\w+ ){0,3}revert|\bre-?land|\bre-?appl(?:y|ies|ied) [\"“#]|\bun-?revert"
)

REVERT, STEP_BACK, RESTORE = "revert", "step back", "restore"


class StatedRevert(NamedTuple):
    # REVERT says so. STEP_BACK lowers a stage, default or version. RESTORE adds something back.
    manner: str
    # The words for what is reverted.
    subject: str
    # The PRs that it reverts, as pairs of a repository, if given, and a number.
    prs: tuple[tuple[str | None, int], ...] = ()
    quote: str | None = None
    partial: bool = False


@lru_cache(maxsize=2**15)
def revert_in(text: str) -> StatedRevert | None:
    if not has_any(text.lower(), _HINTS) or LANDS_AGAIN.search(text[:400]):
        return None
    plain = prose(_PR_LINK.sub(_as_reference, text))
    parts = clauses(plain)
    for clause in parts:
        if found := _ACTIVE.search(clause):
            # A quoted title may run over several clauses.
            stated = _revert(found["subject"], clause, plain[plain.find(found["subject"]) :][:700])
            # "X no longer happens. This rolls back a change of this cycle."
            if clause != parts[0] and not (stated.prs or stated.quote):
                return stated._replace(subject=f"{parts[0]} {stated.subject}")
            return stated
        found = _PASSIVE.match(clause)
        if found and (_A_CHANGE.match(clause) or not CONDITIONAL.search(found["subject"][-120:])):
            return _revert(found["subject"], clause, found["subject"])
    for clause in parts:
        if found := _WITHDRAWN.search(clause):
            return StatedRevert(REVERT, clause, _numbers(found[1]), partial=True)
        if _STEPS_BACK.search(clause):
            return StatedRevert(STEP_BACK, clause)
    # To restore an ability or a behaviour is to fix a bug.
    if (
        parts
        and (found := _RESTORES.match(parts[0]))
        and not re.search("ability|behavio", parts[0])
    ):
        return StatedRevert(
            RESTORE,
            re.split(" for compatibility", _REASON.split(found["subject"] or found["passive"])[0])[
                0
            ],
        )
    return None


def _as_reference(link: re.Match[str]) -> str:
    """A link that is labelled with words keeps them."""
    reference = f"{link[1] or link[3]}#{link[2] or link[4]}"
    label = link[0][1:].partition("]")[0] if link[1] else ""
    return (
        f"{label} <{reference}>"
        if re.search(r"[a-z]{3}", label) and "/" not in label
        else reference
    )


def _revert(subject: str, clause: str, onward: str) -> StatedRevert:
    subject, *reason = _REASON.split(subject, maxsplit=1)
    if re.fullmatch(r"(?i)(?:this|it|that)(?: \w+)?", subject.strip()) or _POINTS_ON.search(
        subject
    ):
        subject = " ".join([subject, *reason])
    quote = _QUOTE.match(onward)
    named = _NAMED.match(subject) or _NAMED_ASIDE.search(subject)
    return StatedRevert(
        REVERT,
        subject,
        _numbers(named[1]) if named else (),
        quote and quote[1],
        bool(_PARTLY.search(clause)),
    )


def _numbers(references: str) -> tuple[tuple[str | None, int], ...]:
    found = re.findall(r"(?:([\w.-]+/[\w.-]+)#)?(\d+)(?![\w./-]*#)", references)
    return tuple((repository.lower() or None, int(number)) for repository, number in found)


def is_revert(text: str) -> bool:
    found = revert_in(text)
    return bool(found and found.manner != RESTORE)
