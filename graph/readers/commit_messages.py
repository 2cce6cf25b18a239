"""Reads commit messages: which PR one merges, and what it says it cherry-picks or reverts."""

import re
from typing import NamedTuple

from relgraph.graph.model.commits import Message
from relgraph.graph.support.credentials import without_credentials
from relgraph.graph.support.text import clean

LONGEST_TITLE = 500

_MERGE = re.compile(r"Merge (?:pull request|PR) #([1-9][0-9]{0,8})\b(?: from ([^/\s]+)/?(\S*))?")
_SQUASH = re.compile(r"\(#([1-9][0-9]{0,8})\)\.?\Z")
# Kubernetes' queue once put a line of its own above the title.
_QUEUE_LINE = "Automatic merge from submit-queue"
_EMAIL = re.compile(r"[\w.+%\[\]-]{1,64}@(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}\b")
_COPIES = re.compile(r"(?i)cherry.picked from commit ([0-9a-f]{7,64})\b")
_REVERTS = re.compile(r"(?i)this reverts commits?\s+([0-9a-f]{7,64})\b")

_PICK = r"(?:cherry[ _-]?pick|back[ _-]?port)(?:ed|s|ing)?"
_NUMBER = r"[1-9][0-9]{0,8}(?![0-9]|\.[0-9x]|[a-z])"
_REFERENCE = rf"(?:PR ?#?|# ?)?{_NUMBER}"
_PICK_OF = re.compile(
    rf"(?i)\b{_PICK}(?: of| from)?:? (?:PRs )?({_REFERENCE}(?:(?:,? and |, ?| & | ?\+ ?| (?=#))"
    rf"{_REFERENCE}){{0,60}})"
)
_BODY_PICK = re.compile(
    rf"(?im)^\W{{0,3}}(?:this (?:is|PR|commit) )?(?:an? )?"
    rf"(?:manual(?:ly)? |partial(?:ly)? )?({_PICK}.{{1,300}})"
)
_PARTIAL_PICK = re.compile(rf"(?i)\bpartial(?:ly)? {_PICK}")
_PULL_URL = re.compile(r"https://github\.com/[\w.-]{1,100}/([\w.-]{1,100})/pull/")
_SQUASHED = re.compile(r"(?m)^\* (.{1,300}) \(#([1-9][0-9]{0,8})\)\r?$")
_BOT_BRANCH = re.compile(
    rf"(?i){_PICK}-of((?:-#{_NUMBER})+)|^cherry-pick-({_NUMBER})-to-|^mergify/bp/.+/pr-({_NUMBER})"
)
_OWN_BRANCH = re.compile(rf"(?i)(?:{_PICK}|\bcp|\bpick)[/_-]?(?:of[_-])?(?:pr[_-]?)?#?({_NUMBER})")
# "[release-1.9]", "(backport 3.4)", "backport:", "3.5:".
_MARK = re.compile(
    rf"(?i)\s*(?:[\[(](?:{_PICK}|[a-z /-]{{0,12}}\d+\.(?:\d+|x))[^\])]{{0,30}}[\])]:?"
    rf"|(?:automated |manual(?:ly)? )?{_PICK}(?: of)?(?: ?#\d+)?(?: to)?"
    r"(?: [a-z-]{0,8}\d+\.\d+)?:?"
    r"|(?:release[ -])?v?\d+\.\d+:)\s*"
)
_SAYS_PICK = re.compile(rf"(?i){_PICK}")
_MENTION = re.compile(rf"(?i)(\w+ )?\(?(?:PR ?)?(?<![\w/])(?:PR)?#({_NUMBER})")
_NO_ORIGIN_AFTER = ("fix", "clos", "resolv", "revert", "issue", "for", "by", "up", "after", "see")

_REVERT = re.compile(
    r"(?i)(?:(?:\w+[\w/(), *-]{0,40}|\*): )?(partial(?:ly)? )?revert(?:s|ing)?\b[:-]? *"
)
_REVERT_BRANCH = re.compile(rf"(?i)revert[/_-](?:pr-?)?#?({_NUMBER})(-?)")
_MERGE_OF = re.compile(rf'(?i)"?merge pull request #?({_NUMBER})')
_LEADING_NUMBERS = re.compile(
    rf"(?i)(?:of |PRs )?{_REFERENCE}(?:(?:,? and |, ?| (?=#)){_REFERENCE})*"
)
_LAST_NUMBER = re.compile(rf'(?i)(?:\(#({_NUMBER})\)"|\bPR ?#({_NUMBER}))\Z')
_AGAIN = re.compile(r"(?i)re-?(?:apply|land|introduce|do|submit)\b:? *")


def read_message(subject: str, body: str, repository: str) -> Message:
    """`repository` is the REPO of OWNER/REPO, which outlasts a change of owner."""
    subject, body = without_credentials(subject.strip()), without_credentials(body)
    merge, squash = _MERGE.match(subject), _SQUASH.search(subject[-15:])
    pr, fork, branch, title = int(squash[1]) if squash else None, "", "", subject
    cherry_picks = _stated_cherry_picks(body, repository) if body else []
    if merge:
        lines = (line for line in body.splitlines() if line.strip())
        title = next((line for line in lines if not line.startswith(_QUEUE_LINE)), subject)
    if merge and pr and pr != int(merge[1]):
        # A merge that was cherry-picked, and then squashed.
        cherry_picks.append(int(merge[1]))
    elif merge:
        pr, fork, branch = int(merge[1]), _safe(merge[2] or "").lower(), _safe(merge[3] or "")
    elif squash:
        title = subject.removesuffix(squash[0]).strip() or subject
    elif "evert" not in subject and (stated := _PICK_OF.search(_as_numbers(subject, repository))):
        # A short number with no "#" may be a version.
        cherry_picks += _numbers(stated[1]) if re.search("#|[0-9]{4}", stated[1]) else []
    is_partial = "artial" in f"{title}{body}" and bool(_PARTIAL_PICK.search(f"{title}\n{body}"))
    if not body:
        return Message(
            _safe(title), pr, fork, branch, cherry_picks=tuple(cherry_picks), is_partial=is_partial
        )
    return Message(
        _safe(title),
        pr,
        fork,
        branch,
        tuple(_COPIES.findall(body)),
        tuple(_REVERTS.findall(body)),
        tuple(dict.fromkeys(cherry_picks)),
        tuple(_SQUASHED.findall(body)),
        is_partial,
    )


def _as_numbers(text: str, repository: str) -> str:
    return _PULL_URL.sub(lambda url: "#" if url[1].lower() == repository else url[0], text)


def _stated_cherry_picks(body: str, repository: str) -> list[int]:
    stated = (_PICK_OF.match(_as_numbers(line, repository)) for line in _BODY_PICK.findall(body))
    return [
        number for found in stated if found and "#" in found[1] for number in _numbers(found[1])
    ]


def _safe(text: str) -> str:
    text = text.strip()
    if "@" in text:
        text = _EMAIL.sub("(e-mail address)", text[: 2 * LONGEST_TITLE])
    text = text if len(text) <= LONGEST_TITLE else text[: LONGEST_TITLE - 1] + "…"
    return text if text.isascii() and text.isprintable() else clean(text)


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(r"[0-9]+", text)))


class Claim(NamedTuple):
    """A PR that a cherry-pick names, and where."""

    number: int
    place: str
    # A tool wrote it, so the number is a PR's.
    is_certain: bool = False
    # It stands somewhere in a title, or with no "#", so it may be something else.
    is_loose: bool = False


def claimed_origins(message: Message) -> list[Claim]:
    title, branch = message.title, message.branch
    if _REVERT_BRANCH.match(branch):
        return []
    if found := _BOT_BRANCH.search(branch):
        return [Claim(n, "branch", True) for n in _numbers(found[1] or found[2] or found[3])]
    stated = _PICK_OF.search(title)
    if stated and "revert" not in title[: stated.start()].lower():
        is_tools = title.startswith("Automated cherry pick of #")
        return [Claim(n, "title", is_tools, "#" not in stated[1]) for n in _numbers(stated[1])]
    if message.cherry_picks:
        return [Claim(number, "description") for number in message.cherry_picks]
    if stated_revert(message):
        return []
    mentions = _MENTION.findall(title) if "#" in title else []
    return [
        *(Claim(int(n), "branch", is_loose=True) for n in _OWN_BRANCH.findall(branch)),
        *(
            Claim(int(number), "title", is_loose=True)
            for before, number in mentions
            if title.endswith(f"(#{number})") or not before.lower().startswith(_NO_ORIGIN_AFTER)
        ),
    ]


def says_cherry_pick(message: Message) -> bool:
    return bool(_SAYS_PICK.search(f"{message.title} {message.branch}"))


def unmarked(title: str) -> str:
    """A title without the marks in front that say which branch it is for."""
    while mark := _MARK.match(title):
        title = title[mark.end() :]
    return title


def title_key(title: str) -> str:
    """What a cherry-pick, a quote in a revert and a re-land keep of a title."""
    title = unmarked(title)
    if again := _AGAIN.match(title):
        title = title[again.end() :]
    return " ".join(re.findall(r"\w+", re.sub(r"\(#\d+\)", "", title).lower()))


class StatedRevert(NamedTuple):
    """What a revert's title and branch say that it reverts."""

    numbers: list[int]
    # The rest of the title, which may be that of its target.
    quote: str
    partial: bool


def stated_revert(message: Message) -> StatedRevert | None:
    if "evert" not in f"{message.title} {message.branch}".lower():
        return None
    title = unmarked(message.title)
    said, branch = _REVERT.match(title), _REVERT_BRANCH.match(message.branch)
    rest = title[said.end() :] if said else ""
    named = _MERGE_OF.match(rest) or _LEADING_NUMBERS.match(rest)
    last = None if "evert" in rest else _LAST_NUMBER.search(rest)
    # A short number with no "#" may be a version. GitHub's own button makes revert-N-BRANCH.
    if named and re.search("(?i)#|pr|[0-9]{4}", named[0]):
        numbers = _numbers(named[0])
    elif branch and said and (branch[2] or len(branch[1]) > 3):
        numbers = [int(branch[1])]
    else:
        numbers = [int(last[1] or last[2])] if last else []
    if not said and branch and branch[2]:
        numbers = [int(branch[1])]
    return StatedRevert(numbers, rest, bool(said and said[1])) if said or numbers else None
