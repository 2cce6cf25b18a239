"""Accounts for text that became no note, so that nothing is dropped in silence."""

import re
from collections import defaultdict

from relgraph.graph.model.records import Document
from relgraph.graph.model.versions import Version
from relgraph.graph.readers.markup.outline import Block
from relgraph.graph.readers.notes.non_notes import is_filler, says_nothing_changed
from relgraph.graph.readers.notes.references import numbers_in
from relgraph.graph.support.text import counted, excerpt

_RISK = re.compile(
    r"(?i)(?<!be )\b(?:remove[sd]|drop(?:s|ped)|rename[sd]|no longer|revert(?:s|ed)|you must)\b"
)
_WITHDRAWN = re.compile(r"(?i)\b(?:yanked|redacted|retracted|withdrawn)\b")
_PR_URL = re.compile(r"/pull/(\d{1,9})")
# Contents lists, link definitions and comments are a page's furniture.
_BOILERPLATE = re.compile(
    r"\[.{1,300}\]\([^\s()#]{0,40}#[^\s()]{0,300}\)|\[(?:Documentation|CHANGELOG\S{0,20})\]\(\S*\)"
    r"(?: & \[Examples\]\S*)?|\[[^\[\]]{1,100}\]: +(?:https?:|[./#])\S*|<!--.*-->"
)


def is_boilerplate(block: Block) -> bool:
    return all(
        line.lstrip().startswith(("[", "<")) and _BOILERPLATE.fullmatch(line.strip())
        for line in block.lines
    )


def is_withdrawn(text: str) -> bool:
    return bool(_WITHDRAWN.search(text))


def report_unread(document: Document, blocks: list[Block], what: str = "text") -> None:
    lines = [pair for block in blocks for pair in enumerate(block.lines, block.line)]
    extent = counted(len(lines), "line")
    message = f"{extent} of {what} outside any note: {excerpt(blocks[0].text, 60)}"
    document.report(blocks[0].line, "unread", message)
    for number, line in lines:
        for pr in dict.fromkeys(_PR_URL.findall(line)):
            document.report(number, "stray-pr", f"#{pr} is linked outside any note")


def releases_told(document: Document) -> set[Version | None]:
    told = {note.release for note in document.notes}
    told.update(one.release for one in document.dependencies)
    return told | {issue.release for issue in document.known_issues}


def mark_unread(document: Document, left: dict[int, list[str]]) -> None:
    """Mark the releases that were not understood. `left` is their other text, by their line."""
    listed: dict[Version | None, set[int]] = defaultdict(set)
    for note in document.notes:
        listed[note.release].update(numbers_in(note.text), (link.number for link in note.links))
    told = releases_told(document)
    # A final may be its last pre-release under a new name.
    promoted = {version.final for version in told if version and version.prerelease}
    for version, release in document.releases.items():
        texts = left.get(release.line, [])
        telling = [text for text in texts if _may_state_a_change(text, listed[version])]
        if version not in told and any(map(is_withdrawn, texts)):
            release.status = "yanked"
            continue
        is_excused = any(map(says_nothing_changed, texts)) or (version in promoted and not texts)
        if version not in told and (telling or not is_excused):
            release.is_blank = True
            quote = f', only "{excerpt((telling or texts)[0], 160)}"' if texts else ""
            release.unread = f"{version} has no notes{quote}"
        elif telling:
            release.unread = f'{version} has text that is no note, "{excerpt(telling[0], 160)}"'


def _may_state_a_change(text: str, listed: set[int]) -> bool:
    if is_filler(text) or text.endswith(":"):
        return False
    return bool(re.match(r"\||<(?:ul|ol|table|li)\b", text)) or bool(
        numbers_in(text) - listed or _RISK.search(text)
    )
