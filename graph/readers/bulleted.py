"""What most dialects share: a heading for each release, and under it a bullet for each note."""

import re
from collections.abc import Callable
from pathlib import PurePath

from relgraph.graph.lexicon.kinds import kind_of
from relgraph.graph.lexicon.people import LOGIN
from relgraph.graph.model import Document, Note, PrLink, Source
from relgraph.graph.readers import headings
from relgraph.graph.readers.dependencies import take_dependencies
from relgraph.graph.readers.known_issues import take_known_issues
from relgraph.graph.readers.nesting import group_nested
from relgraph.graph.readers.outline import Block, Section, join_blocks, outline
from relgraph.graph.readers.unread import is_furniture, report_unread
from relgraph.graph.text import excerpt
from relgraph.graph.versions import VERSION_PATTERN, Version, find_version, parse_version

REPOSITORY_URL = r"https?://(?:www\.)?github\.com/(?P<repository>[\w.-]{1,100}/[\w.-]{1,100})"
RELEASE_TITLE = re.compile(
    rf"(?:[a-z][\w-]{{0,30}}:? )?\[?(?P<version>{VERSION_PATTERN})(?:\+[\w.]{{1,30}})?\]?"
    r"(?P<rest> ?[-–—/(\[,:].*| \d.*)?",
    re.I | re.ASCII,
)

_COMPARE = re.compile(rf"{REPOSITORY_URL}/compare/(?P<since>\S{{1,80}}?)\.\.", re.ASCII)
_REFERENCE = re.compile(
    r"\[(?:(?:PR ?)?#|PR ?|GH-)(?P<label>\d{1,9})\]"
    rf"(?:\({REPOSITORY_URL}/(?:pull|issues)/(?P<number>\d{{1,9}})[^\s()]{{0,60}}\))?"
    r"|(?<![\w&])(?<![^\d]/)#(?P<plain>\d{1,9})\b"
    rf"|{REPOSITORY_URL.replace('repository', 'bare_repository')}/pull/(?P<bare>\d{{1,9}})"
    rf"|\[@(?P<linked>{LOGIN})\](?:\([^\s()]{{1,200}}\))?|(?<![\w/])@(?P<login>{LOGIN})",
    re.ASCII,
)
_BETWEEN_REFERENCES = re.compile(r"(?:[\s,;./()\[\]]|and|by|in|thanks|to){0,12}")
_CITED = re.compile(
    r"\b(?:see|also|(?:as|\w+ed|regression|bug) (?:in|by)|of|from|fix(?:es|ed)?|clos(?:es|ed)"
    r"|resolves|issue|reverts?):? \(?\Z",
    re.I,
)
_SCOPE = re.compile(r"[^\w`\[(]{0,4}([A-Za-z][\w./ -]{0,30}): +(?=\S)")
_CONVENTIONAL = re.compile(
    r"(?i)[^\w`\[(]{0,4}(feat|fix|chore|docs|perf|refactor|revert|style|(?:build|ci|test)(?=[(!]))"
    r"(?:\(([^()\n]{1,60})\))?(!)?: "
)
_UNRELEASED = re.compile(r"(?i)(?:(?:main|master|next) ?[/(-] ?)?\[?unreleased")
_POINTS_AT_RELEASE = re.compile(rf"\[{VERSION_PATTERN}\]\(\S+/releases/tag/")
_MOST_OPENING_PRS = 20

Refine = Callable[[Note], None]


def read_bulleted(
    source: Source,
    refine: Refine,
    *,
    release: Version | None = None,
    skip: re.Pattern[str] | None = None,
    names_pr: re.Pattern[str] = re.compile(r"#\d|/pull/\d"),
    prose_note: re.Pattern[str] | None = None,
) -> Document:
    """Read a text, and let the dialect's `refine` take each note apart.

    `release` is for a text that is all one release. Sections whose title matches `skip` hold no
    notes, and a paragraph that matches `prose_note` is one.
    """
    document = Document(source, sections_repeat=True)
    one_release = release is not None
    if release:
        document.release(release, 1)
    unreleased, level = False, 0
    sections = outline(source)
    headed = not one_release and any(RELEASE_TITLE.fullmatch(part.title) for part in sections)
    for section in sections:
        if _UNRELEASED.match(section.title):
            release, unreleased, level = None, True, section.level
        elif headed and (version := _read_release_heading(document, section)):
            release, unreleased, level = version, False, section.level
        elif headed and _leaves_release(section, level):
            release, unreleased = None, False
            message = f"not read as a version: {excerpt(section.title)}"
            document.report(section.line, "unread-versions", message)
        blocks = [block for block in section.blocks if not is_furniture(block)]
        blocks = take_dependencies(document, blocks, section.title, release)
        blocks = take_known_issues(document, section, blocks, release)
        path = tuple(title for title in section.path if _is_topic(title))
        is_preamble = headed and not level
        skipped = is_preamble or (skip and skip.fullmatch(section.title))
        for group in group_nested(blocks, lambda block: bool(names_pr.search(block.text))):
            if skipped or not _is_note(group.blocks[0], prose_note):
                report_unread(document, group.blocks)
                continue
            note = Note(join_blocks(group.blocks), source.name, group.blocks[0].line, release)
            note.section, note.unreleased = (*path, *group.context), unreleased
            note.kinds = set(filter(None, map(kind_of, path)))
            urgent = any(map(headings.is_urgent, path))
            note.action_required = urgent or headings.says_action_required(note.text)
            refine(note)
            document.notes.append(note)
    return document


def _leaves_release(section: Section, level: int) -> bool:
    """Whether a heading that is no version we can read starts something else than this release."""
    title = section.title
    names_other = re.search(r"(?i)\d\.\d|\b(?:older|earlier|previous|past|prior)\b", title)
    if headings.since_version(title) or not names_other:
        return False
    return section.level <= level or (section.level < 3 and bool(re.match(r"\W*v?\d+\.\d", title)))


def _is_note(block: Block, prose_note: re.Pattern[str] | None) -> bool:
    if _POINTS_AT_RELEASE.match(block.text):
        return False
    return bool(block.marker or (prose_note and prose_note.match(block.text)))


def _is_topic(title: str) -> bool:
    general = re.match(r"\[?(change ?log|changes since|release notes)", title, re.I)
    return not (general or _UNRELEASED.match(title) or RELEASE_TITLE.fullmatch(title))


def _read_release_heading(document: Document, section: Section) -> Version | None:
    found = RELEASE_TITLE.fullmatch(section.title)
    version = parse_version(found["version"]) if found else None
    if not found or not version:
        return None
    rest = (found["rest"] or "").lower()
    # "1.2.0-nightly.5" must not pass for the final 1.2.0.
    if re.match(r"-[a-z0-9]", rest):
        return None
    release = document.release(version, section.line)
    release.date = headings.find_date(found["rest"] or "")
    if "yanked" in rest:
        release.status = "yanked"
    elif re.search(r"\b(tbc|tbd|unreleased)\b", rest):
        release.status, release.date = "unreleased", None
    read_compare_link(document, version, section.heading)
    return version


def read_compare_link(document: Document, version: Version, text: str) -> None:
    """A release's `compare/v1...v2` link names the project, and the release before."""
    if link := _COMPARE.search(text):
        document.project = document.project or link["repository"].lower()
        since = find_version(link["since"])
        if since and since < version:
            document.releases[version].since = since


def version_in_name(source: Source) -> Version | None:
    """The version of a file that holds one release. `CHANGELOG-3.5.md` names a line instead."""
    name = PurePath(source.path).name
    return find_version(name) if re.search(r"\d\.\d+\.\d", name) else None


def take_references(note: Note, issue_links: bool = False) -> None:
    """Move the PRs and authors out of a note's text: those that end it, its first line, or open it.

    With `issue_links`, a link to an issue counts too, as some generators link every number so.
    """
    first, newline, rest = note.text.partition("\n")
    for head, tail in ((note.text, ""), (first, newline + rest)):
        start, references = len(head), []
        for found in reversed(list(_REFERENCE.finditer(head))):
            if not _BETWEEN_REFERENCES.fullmatch(head, found.end(), start):
                break
            start = found.start()
            references.append(found)
        # "as in #12 (#34)" cites #12.
        while references and _is_cited(head, references[-1]):
            references.pop()
        own = [found for found in references if issue_links or "/issues/" not in found[0]]
        links = [link for found in reversed(own) if (link := _link(found))]
        if links:
            note.links += links
            logins = (found["linked"] or found["login"] for found in reversed(references))
            note.authors += filter(None, logins)
            # A bare address may be another repository's, and then belongs to the sentence.
            if len(own) == len(references) and not any(found["bare"] for found in own):
                text = head[: references[-1].start()].rstrip(" \n([,")
                note.text = text.removesuffix(" by") + tail
            return
    _take_opening_references(note, issue_links)


def _take_opening_references(note: Note, issue_links: bool) -> None:
    while (found := _REFERENCE.match(note.text)) and (link := _link(found)):
        if len(note.links) > _MOST_OPENING_PRS or ("/issues/" in found[0] and not issue_links):
            return
        note.links.append(link)
        note.text = note.text[found.end() :].lstrip(" ,:-")


def _is_cited(text: str, found: re.Match[str]) -> bool:
    before = text[max(found.start() - 20, 0) : found.start()]
    is_author = found["linked"] or found["login"]
    return not is_author and not before.endswith("(") and bool(_CITED.search(before))


def _link(found: re.Match[str]) -> PrLink | None:
    number = found["number"] or found["label"] or found["plain"] or found["bare"]
    repository = found["repository"] or found["bare_repository"]
    return PrLink(int(number), repository and repository.lower()) if number else None


def read_conventional_prefix(note: Note) -> bool:
    """`fix(cli)!: …` gives a kind, a component and a breaking change."""
    prefix = _CONVENTIONAL.match(note.text)
    if prefix:
        note.kinds.update(filter(None, [kind_of(prefix[1])]))
        note.scopes.update(filter(None, [prefix[2]]))
        note.action_required |= bool(prefix[3])
    return bool(prefix)


def read_scope(note: Note) -> None:
    """`TSDB: …` and `KCP/MachineSet: …` name components. The words stay in the text."""
    if read_conventional_prefix(note):
        return
    found = _SCOPE.match(note.text)
    if found and len(found[1].split()) <= 3 and not re.match(r"(?i)note|warning|break", found[1]):
        note.scopes.update(part.strip() for part in found[1].split("/"))
