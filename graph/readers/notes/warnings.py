"""Finds the warnings that people write as prose: callouts, block quotes and labelled paragraphs."""

import re

from relgraph.graph.lexicon.actions import DIFFERS, action_in
from relgraph.graph.readers.markup.headings import WARNING, says_breaking
from relgraph.graph.readers.notes.non_notes import without_denials
from relgraph.graph.support.text import prose

_SIGN = r"(?:⚠️?|:warning:|🚨|:rotating_light:|❗️?|‼️?|:exclamation:|:bangbang:)"
_QUOTE = re.compile(r"^( *)(?:> ?)+", re.M)
_CALLOUT = re.compile(r"(?m)^( *)(?:\[!|\*\*(?=\w+\*\*$))(\w{1,20})(?:\]|\*\*)\s*")
_LABELLED = re.compile(
    rf"(?im)^ *[*_\[]{{0,3}}(?:{_SIGN} ?)?[*_]{{0,3}}(?:{WARNING})"
    r"(?:[:!\]*_]| [-–—⚠:])"
)
# A paragraph needs no colon: "Breaking changes were made to…".
_OPENS = re.compile(
    rf"(?i)[*_]{{0,3}}(?:{_SIGN}|(?:breaking|warning|upgrade notes?|caution|attention)\b)"
)
_ASIDE = re.compile(r"(?i)\W{0,4}(?:please )?(?:note|notice|info|tip|hint|n\.?b)\b")
_ABOUT_UPGRADING = re.compile(
    r"(?i)\b(?:upgrad|migrat|downgrad|incompatib|break(?:s|ing)\b|requires?\b|no longer"
    r"|(?:you|users?) must\b|must (?:now|first|be)\b"
    r"|remov(?:ed|es)\b|drop(?:s|ped)\b|renamed\b|back ?up|make sure|need to"
    r"|(?:do not|don't) (?:use|run|install|deploy))"
)
_TELLS_USERS = re.compile(
    r"(?i)\b(?:(?:when|if|before|after) (?:you (?:are )?)?upgrading|users (?:who are )?migrating)\b"
    r"|\bwe recommend you\b.{0,80}\bupgrad|\bincludes? .{0,30}\bbreaking changes\b"
)
_ONLY_FOR_TESTING = re.compile(
    r"(?i)\b(?:beta|alpha|pre.?)[ -]?release\b|\brelease candidate\b.{0,80}\b(?:notes|testing)\b"
)


def unquoted(text: str) -> str:
    """Without the marks of a quote, and with `[!WARNING]` as "Warning:"."""
    if not (text.startswith(">") or "[!" in text):
        return text
    return _CALLOUT.sub(lambda m: f"{m[1]}{m[2].capitalize()}: ", _QUOTE.sub(r"\1", text)).strip()


def has_warning_label(text: str) -> bool:
    return bool(_LABELLED.search(text.partition("```")[0]))


def is_warning(paragraph: str) -> bool:
    """A quote may as well be a motto, and a "Note:" a pleasantry, so those go by their words."""
    text = without_denials(unquoted(paragraph))
    if _ONLY_FOR_TESTING.search(text[:120]) or len(text.split()) < 3:
        return False
    if has_warning_label(text) or _OPENS.match(text) or says_breaking(text):
        return True
    plain = prose(text)
    if paragraph.startswith(">") and _ABOUT_UPGRADING.search(plain):
        return True
    action = action_in(plain) if _ASIDE.match(plain) else None
    return bool((action and action.step != DIFFERS) or _TELLS_USERS.search(plain))
