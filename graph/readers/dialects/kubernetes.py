"""Kubernetes' notes, and other projects' from the same generator: markdown, plain text, fragments.

# v1.29.7
## Changes by Kind
### Bug or Regression
- What changed ([#126044](url), [@login](url)) [SIG Apps and Storage]
"""

import re
from functools import cached_property
from pathlib import PurePath

from relgraph.graph.lexicon.kinds import KNOWN_ISSUE, kind_of
from relgraph.graph.lexicon.sigs import sig_of_heading, sigs_in_list
from relgraph.graph.model.projects import EXCERPT, KUBERNETES
from relgraph.graph.model.records import Document, Note
from relgraph.graph.model.versions import VERSION_PATTERN, Version, find_version, parse_version
from relgraph.graph.readers.markup import headings
from relgraph.graph.readers.markup.outline import Block, Section, join_blocks, outline
from relgraph.graph.readers.notes.attributed_blocks import Attributions, Run, group_runs
from relgraph.graph.readers.notes.attribution import ends_note, without
from relgraph.graph.readers.notes.nesting import group_nested
from relgraph.graph.readers.notes.unread import is_boilerplate, report_unread
from relgraph.graph.readers.releases.dates import find_date
from relgraph.graph.readers.releases.titles import version_in_name
from relgraph.graph.readers.sections.advisories import CVE_HEADING, read_advisory
from relgraph.graph.readers.sections.dependencies import ACTIONS, take_dependencies
from relgraph.graph.readers.sections.known_issues import take_known_issues
from relgraph.graph.support.files import Source
from relgraph.graph.support.text import excerpt, slug

_ATTRIBUTED = re.compile(r"#\d{1,9}(?:\]\([^\s()]{1,200}\)|\s<http\S{1,200})?,\s{0,9}\[? ?@\w")
_GENERATOR_HEADING = re.compile(
    r"^(?:#+ )?"
    r"(?:Changes by Kind|Downloads for v|Changelog since v?\d|Important Security Information)",
    re.M | re.I,
)
_MARKED_RELEASE = re.compile(r"^#{1,2} +v\d+\.\d+\.\d+\S*$", re.M | re.I)
_OTHER_RELEASE_HEADING = re.compile(r"^#{1,2} (?:\[v?\d+\.\d|v?\d+\.\d\S{0,30} .{0,5}\d{4})", re.M)
_OTHER_LAYOUT = re.compile(
    r"^#{2,3} v?\d+\.\d+\.\d|^#{1,3} v?\d+\.\d+$|^\*\*[\w ]{3,30}:\*\*$|Upstream PR", re.M
)
_RELEASE = re.compile(
    r"(?:subject: )?(?:(?:re|fwd?): )*(?:\[[\w -]{1,30}\] )?"
    rf"(?:(?P<other>release notes for )|kubernetes (?:[-–] )?)?(?P<version>{VERSION_PATTERN})"
    r"(?: is live!?| (?:[-/(] ?)\d{4}-\d\d-\d\d\)?| has been (?:built|released).{0,80})?",
    re.I,
)
_DOWNLOADS = re.compile(r"downloads( for \S+)?|source code|(client|server|node) binaries", re.I)
# Only one that opens its line: some notes have a piece of the PR template inside them.
_COMMENT = re.compile(r"^<!--(?:(?!<!--).){0,5000}?-->$", re.M | re.S)
_SECURITY = "important security information"
_BY_KIND = "changes by kind"
_TOP_HEADINGS = (_SECURITY, _BY_KIND, "urgent upgrade notes", "dependencies", "known issues")
_SHORTEST_FRAGMENT_WORDS = 4


def recognise(source: Source) -> int:
    own_headings = len(_GENERATOR_HEADING.findall(source.text))
    is_foreign = "[SIG " not in source.text and KUBERNETES not in source.text
    if not own_headings and (
        _OTHER_RELEASE_HEADING.search(source.text)
        or (is_foreign and _OTHER_LAYOUT.search(source.text))
    ):
        return 0
    return 5 * len(_ATTRIBUTED.findall(source.text)) + 20 * own_headings


def read(source: Source) -> Document:
    return _Reader(source).read()


def _blank(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")


def _release_in(title: str) -> Version | None:
    found = _RELEASE.fullmatch(title)
    exact = found and found["version"].count(".") > 1
    return parse_version(found["version"]) if found and exact else None


def _bare_heading(title: str) -> int | None:
    """The level that a line of plain text had as a heading, before the markup was lost."""
    lowered = title.lower()
    if _release_in(title):
        return 1
    if lowered in _TOP_HEADINGS or lowered.startswith("downloads for v"):
        return 2
    if headings.since_version(title):
        return 2
    known = lowered in (*ACTIONS, "other notable changes", "action required")
    sig = lowered.startswith("sig ") and len(title.split()) < 5 and sig_of_heading(title)
    cve = CVE_HEADING.match(title) and ": " in title
    subtitle = lowered.startswith("(no, really")
    return 3 if known or sig or cve or subtitle or kind_of(title) else None


class _Reader:
    def __init__(self, source: Source) -> None:
        self.document = Document(source, default_project=KUBERNETES)
        self.plain = not _MARKED_RELEASE.search(source.text)
        if "\n<!--" in source.text:
            source = source._replace(text=_COMMENT.sub(_blank, source.text))
        self.sections = outline(source, _bare_heading if self.plain else None, ends_note)
        self.attributions = Attributions()
        self.release: Version | None = None
        self.has_bullets = any(block.marker for part in self.sections for block in part.blocks)
        self.stitched = self._is_stitched()

    def read(self) -> Document:
        self._release_from_file_name()
        advisory: list[Section] = []
        for section in self.sections:
            if advisory and not self._continues_advisory(section):
                read_advisory(self.document, advisory, self.release)
                advisory = []
            if advisory or (CVE_HEADING.match(section.title) and not self._has_notes(section)):
                advisory.append(section)
            else:
                self._read_heading(section)
                self._read_blocks(section)
        if advisory:
            read_advisory(self.document, advisory, self.release)
        if self.plain or self.stitched:
            self._drop_empty_releases()
        if any(version.major != 1 for version in self.document.releases):
            self.document.default_project = None
        return self.document

    def _has_notes(self, section: Section) -> bool:
        return any(map(self.attributions.closes, section.blocks))

    def _continues_advisory(self, section: Section) -> bool:
        new = section.level < 3 or CVE_HEADING.match(section.title)
        return not (new or kind_of(section.title) or self._has_notes(section))

    def _is_stitched(self) -> bool:
        """Whether the text before any version is fragments: code, or a note with no beginning."""
        for section in self.sections:
            if section.level < 3 and _release_in(section.title):
                break
            for run in group_runs(section.blocks, self.attributions, stitched=False):
                first = run.blocks[0]
                headless = not first.marker and (run.closed or first.indent) and self.has_bullets
                if run.code or headless:
                    return True
                if not run.closed and any(map(self.attributions.is_code, run.blocks)):
                    return True
        return False

    def _release_from_file_name(self) -> None:
        """`v1.4.2.md` is that release; so is `CHANGELOG-1.4.md` if it opens "since v1.3.0"."""
        source = self.document.source
        if self.stitched or len(self.sections) < 2:
            return
        opening = self.sections[1]
        since = headings.since_version(opening.title) if opening.level == 1 else None
        named = find_version(PurePath(source.path).name)
        has_headings = any(_release_in(section.title) for section in self.sections)
        if named and ((since and named > since) or (version_in_name(source) and not has_headings)):
            self.release = named
            self.document.release(named, opening.line)

    def _read_heading(self, section: Section) -> None:
        title = section.title.lower()
        if section.level < 3 and (version := _release_in(title)):
            self.release = version
            self.document.release(version, section.line).date = find_date(title)
            if title.startswith("release notes for"):
                self.document.default_project = None
        elif section.level < 3 and re.match(r"(release notes for )?v\d+\.\d+\.\d", title):
            self.release = None
            message = f"not read as a version: {excerpt(section.title)}"
            self.document.report(section.line, "unread-versions", message)
        elif self.release:
            release = self.document.releases[self.release]
            since = headings.since_version(title)
            if since and section.level == 1 and release.since not in (None, since):
                self.release = None
                message = f"no version heads the notes since {since}"
                self.document.report(section.line, "unread-versions", message)
            elif since and since < self.release:
                release.since = release.since or since
            release.generated |= title == _BY_KIND

    def _read_blocks(self, section: Section) -> None:
        path = tuple(
            title
            for title in section.path
            if not (_release_in(title) or headings.since_version(title))
        )
        blocks = [block for block in section.blocks if not is_boilerplate(block)]
        downloads = [title for title in path if _DOWNLOADS.fullmatch(title)]
        if downloads and (path[-1] in downloads or not self._has_notes(section)):
            if not self._has_notes(section):
                return
            # Notes never stand among the downloads: these were pasted from somewhere else.
            self.stitched = True
            self._leave_release()
        path = () if downloads and path[-1] in downloads else path
        if path and path[-1].lower() == _SECURITY and not self._has_notes(section):
            return
        blocks = take_dependencies(self.document, blocks, section.title, self.release)
        blocks = take_known_issues(self.document, section, blocks, self.release)
        if self._is_generated(path):
            self._read_runs(blocks, path)
            return
        for group in group_nested(blocks, self.attributions.credited):
            if group.blocks[0].marker or self.attributions.closes(group.blocks[-1]):
                self._add_note(group.blocks, (*path, *group.context), partial=False)
            else:
                report_unread(self.document, group.blocks)

    def _is_generated(self, path: tuple[str, ...]) -> bool:
        if not self.release or self.stitched or not path:
            return True
        if headings.is_urgent(path[0]):
            return self.release in self._releases_by_kind
        return path[0].lower() == _BY_KIND or (self.plain and bool(kind_of(path[-1])))

    @cached_property
    def _releases_by_kind(self) -> set[Version | None]:
        found, release = set(), None
        for section in self.sections:
            release = (section.level < 3 and _release_in(section.title)) or release
            if section.title.lower() == _BY_KIND:
                found.add(release)
        return found

    def _read_runs(self, blocks: list[Block], path: tuple[str, ...]) -> None:
        runs = list(group_runs(blocks, self.attributions, self.stitched))
        for index, run in enumerate(runs):
            first = run.blocks[0]
            is_note = self._is_note(run, path)
            headless = not first.marker and (self.has_bullets or not first.text[:1].isupper())
            if self.stitched and (not is_note or headless or (index and first.after_blank)):
                # A seam: the headings above say nothing about what follows.
                self._leave_release()
                path = ()
            if not is_note:
                report_unread(self.document, run.blocks, "code" if run.code else "text")
                continue
            credited = any(map(self.attributions.credited, run.blocks))
            ends_file = run.blocks[-1] in self.sections[-1].blocks[-1:]
            tailless = not credited and (not self.release or ends_file)
            if not credited and not tailless:
                message = "a generated note has no PR; it may be a part of the next note"
                self.document.report(first.line, "no-pr", message)
            self._add_note(run.blocks, path, partial=tailless or (headless and not self.release))

    def _leave_release(self) -> None:
        if self.release:
            self.document.releases[self.release].status = EXCERPT
        self.release = None

    def _is_note(self, run: Run, path: tuple[str, ...]) -> bool:
        first = run.blocks[0]
        if run.closed or (first.marker and any(map(self.attributions.credited, run.blocks))):
            return True
        if run.code or not first.marker:
            return False
        if self.release and not self.stitched:
            return bool(path) or not self.plain
        return not first.indent and len(first.text.split()) >= _SHORTEST_FRAGMENT_WORDS

    def _add_note(self, blocks: list[Block], path: tuple[str, ...], partial: bool) -> None:
        note = Note("", self.document.source.name, blocks[0].line, self.release, section=path)
        _label_from_headings(note, path)
        # A known issue's link is to the problem or to a later fix, not to a change in this release.
        strict = KNOWN_ISSUE in note.kinds or any(map(self.attributions.closes, blocks))
        texts: list[str] = []
        listed_sigs: set[str] = set()
        for block in blocks:
            own = [found for found in self.attributions[block] if found.certain or not strict]
            texts.append(without(block.text, own))
            for found in own:
                note.links += found.links
                note.authors += found.authors
                listed_sigs |= sigs_in_list(found.sigs)
                partial |= found.cut_off
        # A heading is the weaker witness, as a paste may have put it over the wrong note.
        note.sigs = listed_sigs if listed_sigs and self.stitched else note.sigs | listed_sigs
        note.text, note.partial = join_blocks(blocks, texts), partial
        if partial and self.release:
            self.document.releases[self.release].status = EXCERPT
        note.action_required |= headings.says_action_required(note.text)
        self.document.notes.append(note)

    def _drop_empty_releases(self) -> None:
        """A version in a pasted contents list, or cut off from its notes, is not a read release."""
        document = self.document
        used = {note.release for note in document.notes}
        used |= {change.release for change in document.dependencies}
        used |= {advisory.release for advisory in document.advisories}
        used |= {issue.release for issue in document.known_issues}
        for version in set(document.releases) - used:
            line = document.releases.pop(version).line
            document.report(line, "unread", f"{version} is named, but none of its notes follow")


def _label_from_headings(note: Note, path: tuple[str, ...]) -> None:
    lowered = [title.lower() for title in path]
    for depth, title in enumerate(lowered):
        note.action_required |= headings.is_urgent(title)
        kind = None if title in (*ACTIONS, "security", "build") else kind_of(title)
        if depth and lowered[depth - 1] == _BY_KIND:
            note.kinds.add(kind_of(title) or slug(title))
        elif kind:
            note.kinds.add(kind)
        elif sig := sig_of_heading(title):
            note.sigs.add(sig)
