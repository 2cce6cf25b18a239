"""Tells which headings start a release, and which release a file is named for."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

from relgraph.graph.model.tags import Tag, parse_tag, says_prerelease
from relgraph.graph.model.versions import Suffix, Version, find_version
from relgraph.graph.readers.markup.outline import Section
from relgraph.graph.readers.releases.dates import DATE
from relgraph.graph.support.files import Source

_WORD = r"[\[(]?(@?[\w][\w./@+-]{0,160})\]?"
_OPENING = re.compile(
    rf"(?P<lead>(?:@?[^\W\d][\w/'’.-]{{0,60}}:? (?:- )?){{0,4}}?)(?=\S*\d){_WORD}"
)
_GENERAL_LEAD = re.compile(
    r"(?i)(?:(?:version|release|ver\.?|tag|changes|change ?log|notes|new|what[’']?s|in|for|of"
    r"|stable|patch|minor|major):? (?:- )?)*"
)
_NO_NAME = re.compile(
    r"(?i)\b(?:since|from|to|before|after|with|upgrad\w+|migrat\w+|drop\w*"
    r"|breaking|incompatible|deprecat\w+|removed|features|known)\b"
)
_SPACED_STAGE = re.compile(
    r"(?i) (alpha|beta|rc|preview|release candidate) ?(\d{1,3})\b(?![-/.]\d)"
)
_FURTHER = re.compile(rf"(?i) ?(/|,|&|and |, and ) ?{_WORD}")
_DATE_FIRST = re.compile(r"[\])]?[ ,:–—-]{1,4}")
_ENDING = re.compile(r"(?i)(?:[._-](?:md|markdown|rst|txt|text|adoc|release|notes|changelog))+\Z")


class Title(NamedTuple):
    """The releases that a heading names."""

    tags: list[Tag]
    rest: str
    # The words before the version, unless they only say "release".
    lead: str = ""
    # Other names of the one release, as in "v1.5.0/v0.99.0".
    aliases: tuple[Tag, ...] = ()

    @property
    def is_plain(self) -> bool:
        """Nothing but punctuation, a date or a remark in brackets follows the version."""
        return not re.match(r" ?[^\W\d]", self.rest) or bool(DATE.search(self.rest[:24]))


def _title_in(text: str) -> Title | None:
    """Whether it is a release's depends on the headings around it too."""
    dated = DATE.match(text.lstrip("[("))
    if dated and (gap := _DATE_FIRST.match(dated.string, dated.end())):
        later = _title_in(dated.string[gap.end() :])
        if later:
            return later._replace(rest=f"{later.rest} - {dated[0]}")
    text = re.sub(r"(?<=\d)([-/])(?=\d{4}-\d\d-\d\d)", r" \1 ", text, count=1)
    text = _SPACED_STAGE.sub(lambda s: f"-{'rc' if ' ' in s[1] else s[1]}.{s[2]}", text, 1)
    found = _OPENING.match(text)
    if not found or _NO_NAME.search(found["lead"]):
        return None
    # A slash between two versions is no part of a prefix.
    word = re.split(r"(?<=\d)/(?=v?\d)" if re.match(r"v?\d", found[2]) else r"\Z", found[2])[0]
    word = word.rstrip(".-")
    rest = text[found.start(2) + len(word) :].removeprefix("]")
    tag = parse_tag(word)
    lead = "" if _GENERAL_LEAD.fullmatch(found["lead"]) else found["lead"].lower()
    if not tag or (tag.parts == 1 and not _is_a_lone_number(tag, found["lead"], lead, rest)):
        return None
    tags, joints = [tag], set()
    while (further := _FURTHER.match(rest)) and len(tags) < 20:
        other = parse_tag(further[2].rstrip(".-"))
        if not other or other.parts < 2 or DATE.match(further[2]):
            break
        tags, rest = [*tags, other], rest[further.end() :]
        joints.add(further[1])
    # One number for each of two modules, unless they are patches of neighbouring lines.
    if joints == {"/"} and len({one.version.major for one in tags}) > 1:
        return Title(tags[:1], rest, lead, tuple(tags[1:]))
    return Title(tags, rest, lead)


def _is_a_lone_number(tag: Tag, written_lead: str, lead: str, rest: str) -> bool:
    if lead or tag.series or not re.fullmatch(r"v?\d+(?:-(?:alpha|beta|rc)\S*)?", tag.text):
        return False
    return bool(DATE.search(rest)) or (bool(written_lead or tag.text[0] == "v") and not rest)


def release_titles(sections: list[Section]) -> dict[int, Title]:
    """By the line of the heading. "Go 1.21" or "1.2 API" inside a release is only a topic."""
    found = [(section, title) for section in sections if (title := _title_in(section.title))]
    leads = Counter(title.lead for _, title in found)
    titles: dict[int, Title] = {}
    level = 0
    for section, title in found:
        is_inside = bool(level) and section.level > level
        is_common = not title.lead or 3 * leads[title.lead] > len(found)
        is_sure = title.is_plain and (not title.lead or (is_common and leads[title.lead] > 1))
        is_dated = title.is_plain and DATE.search(title.rest)
        if is_sure or is_dated or (not is_inside and (is_common or title.is_plain)):
            titles[section.line] = title
            level = section.level
    for section, inner in pairwise(sections):
        own, next_one = titles.get(section.line), titles.get(inner.line)
        # "1.15" over "1.15.2" and "1.15.1" only gathers the line's releases.
        is_empty = not section.blocks and inner.level > section.level
        if own and next_one and is_empty and own.tags[0].parts < min(next_one.tags[0].parts, 3):
            del titles[section.line]
    return _told_apart(_by_lasting_number(titles))


def _by_lasting_number(titles: dict[int, Title]) -> dict[int, Title]:
    """Of two numbers for one release, the one that goes on from the releases that have only one."""
    majors = {title.tags[0].version.major for title in titles.values() if not title.aliases}
    for line, title in titles.items():
        names = [*title.tags, *title.aliases]
        if title.aliases and majors:
            own = min(names, key=lambda tag: tag.version.major not in majors)
            titles[line] = title._replace(tags=[own], aliases=tuple(t for t in names if t != own))
    return titles


def _told_apart(titles: dict[int, Title]) -> dict[int, Title]:
    """`2.0 Beta` is a pre-release only beside a `2.0`. A build number counts only if it must."""
    builds: dict[Version, set[Suffix]] = {}
    for title in titles.values():
        version = title.tags[0].version
        builds.setdefault(version._replace(build=Suffix()), set()).add(version.build)
    plain = {title.tags[0].version for title in titles.values() if title.is_plain}
    for title in titles.values():
        tag, word = title.tags[0], title.rest.strip(" (").lower().partition(" ")[0].strip(")")
        bare = tag.version._replace(build=Suffix())
        if tag.version in plain and not title.is_plain and says_prerelease(word):
            title.tags[0] = parse_tag(f"{tag.text}-{word}") or tag
        elif re.match(r"\+\d", tag.version.build.text) and len(builds[bare]) == 1:
            title.tags[0] = tag._replace(version=bare, parts=0)
    return titles


def version_in_name(source: Source) -> Version | None:
    """The version of a file that holds one release. `CHANGELOG-3.5.md` names a line instead."""
    name = PurePath(source.path).name
    return find_version(name) if re.search(r"\d\.\d+\.\d", name) else None


def tag_of_file(source: Source, front_matter: dict[str, str]) -> Tag | None:
    """The release that the front matter, the file's name or else its folder's gives."""
    path = PurePath(source.path)
    name = _ENDING.sub("", path.name.removesuffix(".gz")).replace(" ", "-")
    stated = (front_matter.get(key, "") for key in ("release", "version", "tag"))
    named = parse_tag(name)
    # Front matter is copied from the release before, and not always brought up to date.
    if not (named and named.parts > 2) and (
        tag := next(filter(None, map(parse_tag, stated)), None)
    ):
        return tag
    titled = _title_in(front_matter.get("title", ""))
    options = [
        named,
        parse_tag(str(version_in_name(source))),
        titled and titled.tags[0],
        parse_tag(path.parent.name),
    ]
    return next((tag for tag in options if tag and tag.parts > 1), None)
