"""Takes a note's own PRs and authors from among the references in its text."""

import re

from relgraph.graph.lexicon.people import LOGIN
from relgraph.graph.model.records import Note, PrLink

REPOSITORY_URL = r"https?://(?:www\.)?github\.com/(?P<repository>[\w.-]{1,100}/[\w.-]{1,100})"

_OWNER = r"(?:[\w.-]{1,39}/)?[A-Za-z][\w.-]{0,100}"
_NUMBER_SIGN = r"(?:(?:PR|pr|[Pp]ull [Rr]equest) ?#?|#|GH[- ]|gh-(?:issue-)?)"
_ADDRESS = r"\((?P<{}>[^\s()]{{1,300}})\)"
_REFERENCE = re.compile(
    rf"(?:(?<![\w./-])(?P<before>{_OWNER})(?=\[#))?"
    rf"\[`?(?:{_NUMBER_SIGN}|(?P<within>{_OWNER})#|(?=\d{{1,9}}\]\(\S{{1,200}}/(?:pull|issues)/))(?P<label>\d{{0,9}})X{{0,5}}`?\]"
    rf"(?:{_ADDRESS.format('address')})?"
    rf"|(?<![\w&])(?<![^\d]/){_NUMBER_SIGN}(?P<plain>\d{{1,9}})\b"
    rf"|(?<![\w./-])(?P<owner>{_OWNER})#(?P<qualified>\d{{1,9}})\b"
    r"|<?(?P<bare>https?://(?:www\.)?github\.com/[\w./-]{1,200}/(?:pull|issues)/\d{1,9})(?:/\w*)?>?"
    rf"|\[(?:`?@|(?=[\w-]{{1,39}}\]\(https://github\.com/[\w-]{{1,39}}\)))"
    rf"(?P<linked>{LOGIN})`?\](?:\([^\s()]{{1,200}}\))?|(?<![\w/`])@(?P<login>{LOGIN})(?![\w/])"
    r"|\[`?(?P<commit>[0-9a-f]{7,40})`?\]\([^\s()]{1,300}\)",
    re.ASCII,
)
_TARGET = re.compile(rf"{REPOSITORY_URL}/(?P<kind>pull|issues)/(?P<number>\d{{1,9}})", re.ASCII)
_BETWEEN = re.compile(
    r"(?i)(?:[\s,;./|()\[\]!&:*_-]|and|by|in|thanks|to|via|from|(?:backport|upstream|original)"
    r"(?: PR)?"
    r"){0,16}"
)
# What may follow the references: "[breaking]", ":tada:", a short hash.
_TAGS = re.compile(
    r"(?: ?(?:\*{0,2}\[[A-Za-z][\w /,-]{0,40}\]\*{0,2}|:[a-z_]{2,30}:|[\u2600-\U0001faff]{1,3}"
    r"|\((?:[A-Za-z][\w .-]{0,30}|[0-9a-f]{7,12})\)|[0-9a-f]{40})){1,4}\.?\Z"
)
_CITED = re.compile(
    r"\b(?:see|also|(?:as|\w+ed|regression|bug) (?:in|by)|of|from|fix(?:es|ed)?|clos(?:es|ed)"
    r"|resolves|issue|reverts?|to|refs?|for|PKCS|RFC|colou?r|number|step):? \(?\Z"
    # "(runc PR #9)" is that project's.
    r"|\((?!backport|upstream|original|via|in\b|github|PR|pull)[\w.-]{1,22} \Z",
    re.I,
)
_ORIGIN = re.compile(
    r"(?i)\b(?:(?:upstream|original)(?: PR)?|(?:back-?port|cherry.pick)(?:ed|s)? (?:of|from)):? \Z"
)
_BEFORE_REFERENCES = re.compile(r"(?i)(?: by|[(\[](?:backport|upstream)(?: PR)?)?[\s(\[,]{0,40}\Z")
_OPENING_HASH = re.compile(r"((?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[0-9a-f]{7,40}):? (?=\S)")
_BARE_NUMBERS = re.compile(r" ?\((\d{1,7}(?:, \d{1,7}){0,9})\)\.?$", re.M)
_MOST_OPENING = 20

Reference = re.Match[str]


def take_references(note: Note) -> None:
    """Move the PRs and authors out of a note's text: those that open it, or end it or a line."""
    if not re.search(r"[#@\d]", note.text):
        return
    if hashed := _OPENING_HASH.match(note.text):
        note.commits.add(hashed[1])
        note.text = note.text[hashed.end() :]
    if _take_opening(note):
        return
    first_line, paragraph = (len(note.text.split(end)[0]) for end in ("\n", "\n\n"))
    lead = len(re.split(r"\n *(?:[-*] |```)", note.text)[0])
    for end in dict.fromkeys((len(note.text), first_line, min(paragraph, lead), paragraph)):
        if _take_closing(note, end):
            return
    _take_bracketed(note)


def ends_with_references(line: str) -> bool:
    note = Note(line, "", 0)
    return len(line) < 2000 and (_take_opening(note) or _take_closing(note, len(line)))


def numbers_in(text: str) -> set[int]:
    links = (_link(found) for found in _REFERENCE.finditer(text))
    return {link.number for link in links if link and not link.is_qualified}


def take_bare_numbers(notes: list[Note]) -> None:
    """`(1234)` is a PR only in a file whose notes mostly end so."""
    found = {n: end for n in notes if not n.links and (end := _BARE_NUMBERS.search(n.text))}
    for note, end in found.items() if 2 * len(found) > len(notes) else ():
        note.links = [PrLink(int(number)) for number in end[1].split(", ")]
        note.text = note.text[: end.start()] + note.text[end.end() :]


def _take_opening(note: Note) -> bool:
    run: list[Reference] = []
    position = 2 if note.text[:2] == "\\[" else int(note.text[:2] in ("[[", "(#", "(["))
    while len(run) < _MOST_OPENING and (found := _REFERENCE.match(note.text, position)):
        run.append(found)
        gap = re.match(r"(?:[ ,:/!\])-]|Thanks |and (?=\[)){0,9}", note.text[found.end() :][:40])
        position = found.end() + len(gap[0] if gap else "")
    # "owner/repo#12 is fixed" is a sentence about it.
    if not run or any(one["bare"] or _is_qualified(one) for one in run):
        return False
    if not (any(map(_link, run)) or run[0]["commit"]):
        return False
    _credit(note, run)
    note.text = note.text[position:].lstrip("\n ")
    return bool(note.links)


def _take_closing(note: Note, end: int) -> bool:
    head, tail = note.text[:end], note.text[end:]
    tags = _TAGS.search(head, max(end - 200, 0))
    run = _closing_run(head, end)
    if tags and not run:
        head, tail = head[: tags.start()], head[tags.start() :] + tail
        run = _closing_run(head, len(head))
    # "as in #12 (#34)" cites #12.
    while run and _is_cited(run[0]) and not _names_origin(run[0]):
        run.pop(0)
    if not any(map(_link, run)):
        if run and head[: run[0].start()].lower().rstrip().endswith(("(", "by", "thanks")):
            _credit(note, run)
        return False
    _credit(note, run)
    # An address may be another repository's, and then belongs to the sentence.
    if not any(_stays(one, run) for one in run):
        text = head[: run[0].start()]
        opening = _BEFORE_REFERENCES.search(text, max(len(text) - 60, 0))
        note.text = text[: opening.start() if opening else None].rstrip() + tail
    return True


def _closing_run(text: str, end: int) -> list[Reference]:
    run = []
    for found in reversed(list(_REFERENCE.finditer(text))):
        if not _BETWEEN.fullmatch(text, found.end(), end):
            break
        end = found.start()
        run.append(found)
    return run[::-1]


def _take_bracketed(note: Note) -> None:
    """A number alone in brackets is the note's own wherever it stands."""
    prose = re.split(r"\n *```", note.text)[0]
    run: list[Reference] = []
    for found in _REFERENCE.finditer(prose):
        gap = prose[run[-1].end() : found.start()] if run else "x"
        if prose[: found.start()][-1:] in ("(", "[") or gap in (", ", " "):
            run += (
                [found] if _link(found) and not (found["bare"] and _kind(found) == "issues") else []
            )
    if not re.match(r"(?i)\W*(?:[\w/-]{1,30}: +)?revert", note.text):
        _credit(note, [one for one in run if not _is_qualified(one)])


def _credit(note: Note, run: list[Reference]) -> None:
    has_pull = any(_kind(one) == "pull" for one in run)
    own = [one for one in run if not (has_pull and _kind(one) == "issues")]
    origins = [link for one in own if _names_origin(one) and (link := _link(one))]
    links = [link for one in own if not _names_origin(one) and (link := _link(one))]
    note.links += links or origins
    if links:
        note.picked_from = tuple(link.number for link in origins if not link.is_qualified)
    logins = (one["linked"] or one["login"] for one in run)
    note.authors += [login for login in logins if login and login not in note.authors]
    note.commits.update(one["commit"] for one in run if one["commit"])


def _stays(found: Reference, run: list[Reference]) -> bool:
    is_mention = _kind(found) == "issues" and any(_kind(one) == "pull" for one in run)
    says_origin = _names_origin(found) and "upstream" not in _before(found).lower()
    return bool(found["bare"]) or _is_qualified(found) or is_mention or says_origin


def _before(found: Reference) -> str:
    return found.string[max(found.start() - 24, 0) : found.start()]


def _names_origin(found: Reference) -> bool:
    return bool(_ORIGIN.search(_before(found))) and not re.search("(?i)revert", found.string[:40])


def _is_cited(found: Reference) -> bool:
    before = _before(found)
    is_author = found["linked"] or found["login"]
    return not is_author and not before.endswith(("(", "[")) and bool(_CITED.search(before))


def _is_qualified(found: Reference) -> bool:
    return bool(found["before"] or found["within"] or found["owner"])


def _kind(found: Reference) -> str | None:
    target = _TARGET.match(found["address"] or found["bare"] or "")
    return target["kind"] if target else None


def _link(found: Reference) -> PrLink | None:
    target = _TARGET.match(found["address"] or found["bare"] or "")
    written = found["label"] or found["plain"] or found["qualified"]
    if owner := found["before"] or found["within"] or found["owner"]:
        return PrLink(int(written), owner.lower(), is_qualified=True) if written else None
    if target:
        # The label of a link to an issue is the PR that closed it.
        number = written if written and target["kind"] == "issues" else target["number"]
        return PrLink(int(number), target["repository"].lower())
    return PrLink(int(written)) if written else None
