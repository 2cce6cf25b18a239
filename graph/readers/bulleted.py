"""What most dialects share: a heading for each release, and under it a bullet for each note."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

from relgraph.graph.lexicon.cves import vulnerabilities_in
from relgraph.graph.lexicon.kinds import KNOWN_ISSUE, SECURITY, kind_of
from relgraph.graph.model.records import Document, Note, Release
from relgraph.graph.model.tags import Tag, parse_tag
from relgraph.graph.readers.markup import headings
from relgraph.graph.readers.markup.outline import Block, Section, join_blocks, outline
from relgraph.graph.readers.markup.plain_markdown import plain_markdown
from relgraph.graph.readers.notes.nesting import Group, group_nested
from relgraph.graph.readers.notes.non_notes import has_no_notes, is_filler
from relgraph.graph.readers.notes.paragraphs import (
    kind_by_its_opening,
    kind_of_a_lead,
    may_tell_a_release,
    meaning_for_a_list,
    points_elsewhere,
)
from relgraph.graph.readers.notes.references import numbers_in, take_bare_numbers
from relgraph.graph.readers.notes.unbulleted import as_bullets
from relgraph.graph.readers.notes.unread import (
    is_boilerplate,
    mark_unread,
    releases_told,
    report_unread,
)
from relgraph.graph.readers.notes.warnings import has_warning_label, is_warning, unquoted
from relgraph.graph.readers.releases.dates import DATE, puts_day_first
from relgraph.graph.readers.releases.headings import (
    add_release,
    date_field,
    read_compare_link,
    read_date,
    read_remarks,
    read_table_of_dates,
    states_only_a_date,
)
from relgraph.graph.readers.releases.titles import Title, release_titles, tag_of_file
from relgraph.graph.readers.sections.dependencies import take_dependencies
from relgraph.graph.readers.sections.known_issues import take_known_issues
from relgraph.graph.support.files import Source
from relgraph.graph.support.text import excerpt

_UNRELEASED = re.compile(
    r"(?i)(?:(?:main|master|next) ?[/(-] ?)?\[?(?:unreleased|upcoming|in development)"
    r"|(?:main|master|head|next(?: release| version)?)\Z"
)
_REFERENCE_LINK = re.compile(r"\[([^\[\]\n]{1,200})\](?:\[([^\[\]\n]{0,100})\])?(?![(\[])")
_OPENS_WITH_A_CHANGE = re.compile(
    r"(?i)(?:updat|upgrad|bump|add|remov|fix|drop)(?:e|e?[sd]|ped)? \S"
)
_SENTENCE = re.compile(rf"{_OPENS_WITH_A_CHANGE.pattern}|.*\.\Z")
_PACKAGE = re.compile(r"@[\w.-]{1,60}/[\w.-]{1,100}")
_NAMES_PR = re.compile(r"#\d|/pull/\d|GH-\d")

Refine = Callable[[Note], None]


def read_bulleted(
    source: Source,
    refine: Refine,
    *,
    tag: Tag | None = None,
    names_pr: re.Pattern[str] = _NAMES_PR,
    prose_note: re.Pattern[str] | None = None,
) -> Document:
    """Read a text, and let the dialect's `refine` take each note apart.

    `tag` is for a text that is all one release. A paragraph that matches `prose_note` is a note.
    """
    return _Reader(source, refine, names_pr, prose_note).read(tag)


class _Paragraph(NamedTuple):
    """Prose in a release, which is no note unless the release has nothing else."""

    document: Document
    releases: list[Release]
    blocks: list[Block]
    path: tuple[str, ...]


class _Reader:
    def __init__(
        self,
        source: Source,
        refine: Refine,
        names_pr: re.Pattern[str],
        prose_note: re.Pattern[str] | None,
    ) -> None:
        self.refine, self.names_pr, self.prose_note = refine, names_pr, prose_note
        self.plain = plain_markdown(source)
        self.document = Document(source, sections_repeat=True)
        # One for each prefix that the headings' versions have. `document` is the one being read.
        self.series = {"": self.document}
        self.sections = outline(self.plain.source, fences=self.plain.fences)
        self.day_first = puts_day_first(section.title for section in self.sections)
        # Several, under a heading such as "1.9.3, 1.8.5".
        self.releases: list[Release] = []
        self.unreleased, self.level = False, 0
        self.release_headings: set[str] = set()
        self.left: dict[int, list[str]] = defaultdict(list)
        self.paragraphs: dict[tuple[int, int], list[_Paragraph]] = defaultdict(list)

    def read(self, tag: Tag | None) -> Document:
        whole = self.document
        titles = self._titles(tag)
        whole.stands_alone = bool(titles)
        for section in self.sections:
            if _UNRELEASED.match(section.title):
                self.releases, self.unreleased, self.level = [], True, section.level
            elif section.line in titles and section.level:
                self._start_release(section, titles[section.line])
            elif section.level > self.level and self._takes_date(section.title):
                self.release_headings.add(section.title)
            elif titles and _leaves_release(section, self.level):
                self.releases, self.unreleased = [], False
                message = f"not read as a version: {excerpt(section.title)}"
                whole.report(section.line, "unread-versions", message)
            self._read_blocks(section, is_preamble=bool(titles) and not self.level)
        self._settle_paragraphs()
        for name, url in self.plain.addresses.items():
            own = self.series.get(named.series) if (named := parse_tag(name)) else None
            if own and named and named.version in own.releases:
                read_compare_link(own, named.version, url)
        for line, text in self.plain.hidden.items():
            if numbers_in(text):
                whole.report(line, "unread", f"inside an HTML comment: {excerpt(text, 60)}")
        for document in self.series.values():
            take_bare_numbers(document.notes)
            read_table_of_dates(document, self.plain.source.text)
            mark_unread(document, self.left)
        package = next(
            filter(None, (_PACKAGE.fullmatch(one.title) for one in self.sections[:2])), None
        )
        whole.series = whole.series or (package[0] if package else "")
        if len(self.series) == 1:
            return whole
        for document in self.series.values():
            document.project = next(filter(None, (d.project for d in self.series.values())), None)
        return Document(whole.source, parts=list(self.series.values()))

    def _titles(self, given: Tag | None) -> dict[int, Title]:
        """None, if the file is all one release."""
        titles = release_titles(self.sections)
        tag = given or tag_of_file(self.document.source, self.plain.front_matter)
        plain = [title for title in titles.values() if title.is_plain and not title.lead]
        own = [title for title in titles.values() if tag and title.tags[0].version == tag.version]
        if not tag or (not given and titles and (tag.parts < 3 or len(plain) > min(len(own), 1))):
            return titles
        release = add_release(self.document, tag, 1)
        self.releases, self.document.series = [release], tag.series
        stated = parse_tag(self.plain.front_matter.get("release", ""))
        if stated and stated.version != tag.version:
            message = f"its front matter says {stated.version}; read as {tag.version}, by its name"
            self.document.report(1, "unread-versions", message)
        read_date(self.document, release, date_field(self.plain.front_matter), None)
        for section in self.sections:
            if (title := titles.get(section.line)) in own and title:
                self.release_headings.add(section.title)
                read_remarks(self.document, release, title.rest, self.day_first)
                read_compare_link(self.document, release.version, section.heading)
        return {}

    def _start_release(self, section: Section, title: Title) -> None:
        series, source = title.tags[0].series, self.document.source
        self.document = self.series.setdefault(
            series, Document(source, sections_repeat=True, stands_alone=True, series=series)
        )
        self.releases = [add_release(self.document, tag, section.line) for tag in title.tags]
        self.unreleased, self.level = False, section.level
        self.release_headings.add(section.title)
        for release in self.releases:
            release.aliases.update(tag.text for tag in title.aliases)
            read_remarks(self.document, release, title.rest, self.day_first)
            read_compare_link(self.document, release.version, section.heading)

    def _read_blocks(self, section: Section, is_preamble: bool) -> None:
        document = self.document
        version = self.releases[0].version if self.releases else None
        blocks = [block for block in section.blocks if not is_boilerplate(block)]
        if blocks and self._takes_date(blocks[0].text):
            del blocks[0]
        blocks = take_dependencies(document, blocks, section.title, version)
        issues = len(document.known_issues)
        blocks = take_known_issues(document, section, blocks, version)
        path = tuple(title for title in section.path if self._is_topic(title))
        # "Docker image" may head download advice, or changes to the image.
        aside = has_no_notes(section.title)
        takes_prose = len(document.known_issues) == issues and self._is_all_prose(section, blocks)
        # A paragraph that ends in a colon gives its meaning to the list under it.
        introduction: tuple[str, ...] = ()
        for group in self._groups(blocks):
            text, first = join_blocks(group.blocks), group.blocks[0]
            is_placed = bool(self.releases or self.unreleased)
            warns = is_placed and not first.marker and not first.fenced and is_warning(text)
            is_change = warns or self.names_pr.search(text) or _OPENS_WITH_A_CHANGE.match(text)
            introduction = introduction if first.marker else meaning_for_a_list(text, warns)
            if is_filler(text) or is_preamble or (aside and not is_change):
                report_unread(document, group.blocks)
                self._leave(text if is_filler(text) else "")
            elif first.marker or warns or self._is_prose_note(first, takes_prose, section.title):
                context = (*path, *group.context, *(introduction if first.marker else ()))
                self._add_note(text, first.line, context, group.lead, warns)
            elif self.releases and may_tell_a_release(text):
                paragraph = _Paragraph(document, self.releases, group.blocks, path)
                self.paragraphs[self.releases[0].line, id(document)].append(paragraph)
                self._leave(text)
            else:
                report_unread(document, group.blocks)
                self._leave("" if first.text.startswith(("```", "~~~")) else text)

    def _settle_paragraphs(self) -> None:
        """A release that is told in one paragraph has that as its note."""
        told = {id(one): releases_told(one) for one in self.series.values()}
        for first, *others in self.paragraphs.values():
            self.document, self.releases, self.unreleased = first.document, first.releases, False
            if others or first.releases[0].version in told[id(first.document)]:
                for one in (first, *others):
                    report_unread(one.document, one.blocks)
                continue
            self._add_note(text := join_blocks(first.blocks), first.blocks[0].line, first.path)
            for release in self.releases:
                self.left[release.line].remove(text)

    def _takes_date(self, text: str) -> bool:
        if not (self.releases and states_only_a_date(text)):
            return False
        for release in self.releases:
            read_date(self.document, release, text, self.day_first)
        return True

    def _leave(self, text: str) -> None:
        for release in self.releases if text else ():
            self.left[release.line].append(text)

    def _groups(self, blocks: list[Block]) -> Iterator[Group]:
        parts = [part for block in blocks for part in as_bullets(block)]
        return group_nested(
            parts, lambda block: bool(self.names_pr.search(block.text)), _SENTENCE.match
        )

    def _is_all_prose(self, section: Section, blocks: list[Block]) -> bool:
        """Under "Fixed" or "Breaking changes", with no list, the paragraphs are the notes."""
        kind = kind_of(section.title)
        is_telling = headings.is_breaking(section.title) or kind not in (None, KNOWN_ISSUE)
        return is_telling and not any(block.marker for block in blocks)

    def _is_prose_note(self, block: Block, takes_prose: bool, title: str) -> bool:
        text = block.text
        if text.lstrip().startswith(("```", "~~~", "|", "<")):
            return False
        if self.prose_note and self.prose_note.match(text):
            return True
        is_placed = bool(self.releases or self.unreleased)
        # Beside a list too, unless it only leads up to that.
        is_weighty = self._is_breaking(title) or kind_of(title) == SECURITY
        stands_alone = is_weighty and not text.endswith(":") and not points_elsewhere(text)
        says_so = bool(
            vulnerabilities_in(text) or kind_by_its_opening(text, ())
        ) or headings.says_breaking(text)
        return is_placed and (takes_prose or stands_alone or says_so)

    def _add_note(
        self, text: str, line: int, path: tuple[str, ...], lead: str = "", warns: bool = False
    ) -> None:
        text = unquoted(text)
        if self.plain.addresses:
            text = _REFERENCE_LINK.sub(self._inline, text)
        note = Note(text, self.document.source.name, line, section=path, unreleased=self.unreleased)
        note.kinds = set(filter(None, map(kind_of, path)))
        # A known issue's number is that of the problem, or of a later fix.
        if KNOWN_ISSUE not in note.kinds:
            self.refine(note)
        if lead:
            note.text = lead + note.text
            note.kinds.update(filter(None, [kind_of_a_lead(lead)]))
        note.kinds.update(filter(None, [kind_by_its_opening(note.text, note.kinds)]))
        says_so = warns or headings.says_breaking(text) or has_warning_label(text)
        note.action_required |= says_so or any(map(self._is_breaking, path))
        note.release = self.releases[0].version if self.releases else None
        others = (replace(deepcopy(note), release=one.version) for one in self.releases[1:])
        self.document.notes += [note, *others]

    def _is_breaking(self, title: str) -> bool:
        # Changesets' word for it. In a minor release, it only means "big".
        if title.lower() == "major changes":
            return any(one.version.minor == one.version.patch == 0 for one in self.releases)
        return headings.is_breaking(title)

    def _inline(self, link: re.Match[str]) -> str:
        url = self.plain.addresses.get((link[2] or link[1]).lower())
        return f"[{link[1]}]({url})" if url else link[0]

    def _is_topic(self, title: str) -> bool:
        general = re.match(r"\[?(change ?log|changes since|release notes)", title, re.I)
        return not (general or _UNRELEASED.match(title) or title in self.release_headings)


def _leaves_release(section: Section, level: int) -> bool:
    """Whether a heading that is no version we can read starts something else than this release."""
    title = section.title
    names_other = re.search(r"(?i)\d\.\d|\b(?:older|earlier|previous|past|prior)\b", title)
    if headings.since_version(title) or not (names_other or DATE.match(title.lstrip("["))):
        return False
    return section.level <= level or (section.level < 3 and bool(re.match(r"\W*v?\d+\.\d", title)))
