"""Finds where a note says that users must act, whatever its label."""

import re
from typing import NamedTuple

from relgraph.graph.lexicon.clauses import clauses

# What is to be done before the upgrade, what stops working, and what behaves differently.
TO_DO, STOPS, DIFFERS = "to do", "stops", "differs"

_ADAPT = r"(?:updat|upgrad|migrat|delet|adapt|adjust|install|chang|switch|remov|recreat|us[ei])"
_REFUSE = r"(?:(?:reject|fail|disallow|refuse|forbid|den[iy])\w*|errors?\b|\w+ an error)"
_WHO = r"(?:users|clients|consumers|operators|admin\w*|you|callers)"
_EARLIER = r"(?:previous|old(?:er)?|former|prior|earlier)"
_SAYS = {
    TO_DO: (
        r"\b(?:before|prior to) (?:you |the |an )?upgrad|\baction[ _-]required\b",
        r"\b(?:do not|don't) upgrade\b|\brequires (?:\w+ ){1,3}(?:support|version)\b",
        r"\bfor (?:the )?(?:\w+ ){0,3}developers\b|\brequires users to\b|\bplease remove\b",
        rf"(?<!that )\b(?:must|needs? to|ha(?:ve|s) to|are required to) (?:\w+ )?(?:be )?{_ADAPT}",
        r"\b(?:please|(?:ensure|make sure|be sure) to) (?:upgrade|update|migrate|switch|adapt)",
        r"\bupdate your\b|\b(?:now|will) (?:require[sd]?|must)\b|\bmust now\b",
        rf"\b{_WHO} (?:\w+ ){{0,9}}?(?:should|must) (?:now )?(?:{_ADAPT}|move|ensure|set|pass)",
    ),
    STOPS: (
        r"\b(?:is|are) now enforced\b|\bnow (?:can't|cannot)\b|\bcan no longer\b",
        r"\bback to alpha\b|\bnow will be disabled\b|\bno longer compiles?\b|\bgot removed\b",
        r"^\W*(?:[\w-]+: )?(?:removing|dropping|stop(?:ped|s)? (?:publish|support|serv)\w*) ",
        r"\b(?:is|are) now (?:disabled|(?:switched|turned) off|off) by default",
        r"\b(?:is|are|will be) automatically (?:deleted|removed|invalidated)\b",
        r"\bno longer (?:be )?(?:allow|accept|support|work|possible|able|permit|valid|hono|resp)",
        r"\bnow (?:only (?:support|accept|allow)|(?:verif|validat|enforc)\w+ (?:that|to))",
        r"\bmust (?:not )?(?:contain|be (?:a |an |valid|DNS|used))|\b(?:are|were) required to\b",
        r"\b(?:is|are) not supported (?:for|any)|\bwill not (?:ship|be (?:built|published))",
        r"\b(?:has|have) been (?:\w+ )?(?:removed|dropped)\b",
        rf"\b(?:not|in)[ -]?compatible with (?:the )?{_EARLIER}",
        rf"\b(?:now|will) (?:(?:now|be|hard|also|instead|\w+ly|detects and) ){{0,2}}{_REFUSE}",
        r"\bnow (?:be )?(?:invalid|forbidden)|\bresults? in an error|\bwould cause an error",
        r"^\W*(?:[\w-]+: )?add\w* validation\b",
        r"\bvalidated strictly|\bstrict (?:deserial|decod|valid)|\bstrictly enabled",
        r"^\W*(?:[\w-]+: )?(?:disallow|forbid|prohibit|tighten)(?:s|e?d)?\b(?!.* will )",
        r"\b(?:will|does) not support\b(?!.* yet)|\b(?:is|are) now (?:ignored|unsupported)\b",
        r"\bnow (?:be )?(?:checked|validated) (?:when|on|at)\b",
        r"\b(?:may|might|will|can|could) break\b|\bbreaking change|\blose access\b|\bprohibited\b",
    ),
    DIFFERS: (
        r"\b(?:was|were|been|is|are) renamed\b|^\W*(?:[\w-]+: )?renamed?\b|\bchanged from\b",
        r"^\W*(?:[\w-]+: )?(?:replaced \S+ (?:\w+ )?with|moved \S*/\S+ )|\bnow exits\b",
        r"\b(?:was|were|been) (?:replaced (?:with|by)|changed to)\b|\bnow assumes?\b",
        r"^\W*(?:[\w -]+: )?(?:removed?|dropped) \S+ (?:\w+ ){0,2}from\b"
        r"(?!.{0,40}\b(?:doc|log|help|message|check))",
        r"^\W*(?:[\w -]+: )?(?:switched|changed) (?:\S+ ){1,6}from \S+ to\b",
        r"\bno longer (?:be )?(?:fall|follow|automatically|default|appl|us[ei]|add|install|ship)",
        r"\bnames? (?:\w+ )?(?:updated|changed)\b|\bmetrics?\b.{0,90} now .{0,90} instead of\b",
        r"\bno longer (?:creat|set|emit|return|rais|includ|publish|expos)|\bnot .{1,40} anymore\b",
        r"\b(?:will|to) revert (?:this|to the \w+) behaviou?r|\bshould use .{1,40} instead of\b",
        rf"\b{_EARLIER} behaviou?r (?:can|may)|\brel(?:y|ies|ied|ying) on th",
        rf"\bto (?:restore|keep|retain|preserve) the {_EARLIER}|\bopt(?:ing)?[ -]out\b",
    ),
}
_PATTERNS = {step: re.compile("|".join(own), re.I) for step, own in _SAYS.items()}
# It tells of a bug that is gone, or of what only those who switch a new thing on will meet.
_HARMLESS = re.compile(
    r"(?i)^\W*(?:[\w-]+: )?(?:previously|before this|prior to this|in the past)\b"
    r"|\bfix\w* (?:\S+ ){0,8}?(?:where|that|which|when|causing)\b"
    r"|\bno action\b|\b(?:to|can) (?:be able to )?(?:use (?:this|it)|activate|try)\b"
    r"|\b(?:when|if|once) (?:\S+ ){0,6}?(?:is |are )?(?:enabled|activated)\b"
    r"|\bnow (?:allows|visible)\b|\b(?:error|log) message (?:\w+ )?changed"
    r"|\bno longer be validated|\buntil .{1,40} graduates|\bin a future\b"
    r"|\bno longer (?:fail|reject|require)"
    r"|\b(?:limitation|restriction|warning|message|tests?|docs?|checks?)\b.{0,90} been removed"
)
_ADDS = re.compile(
    r"(?i)\W*(?:[\w -]{1,30}: )?(?:add|introduc|implement|a new|new )(?!\w* (?:a breaking|validat))"
)


class Action(NamedTuple):
    step: str
    # The first of the note's clauses that says so.
    clause: str


def action_in(plain: str) -> Action | None:
    telling = [one for one in clauses(plain) if not _HARMLESS.search(one)]
    # What is new can refuse things and have an opt-out without changing anything that is there.
    steps = [TO_DO] if _ADDS.match(plain) else list(_PATTERNS)
    found = [(step, one) for one in telling for step in steps if _PATTERNS[step].search(one)]
    return Action(*min(found, key=lambda one: steps.index(one[0]))) if found else None
