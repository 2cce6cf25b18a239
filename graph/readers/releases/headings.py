"""Makes releases of the headings that start them: with their dates, status and other names."""

import re

from relgraph.graph.model.records import Document, Release
from relgraph.graph.model.tags import Tag, parse_release
from relgraph.graph.model.versions import Version, find_version
from relgraph.graph.readers.markup.outline import plain_title
from relgraph.graph.readers.notes.references import REPOSITORY_URL
from relgraph.graph.readers.releases.dates import DATE, find_date

_COMPARE = re.compile(rf"{REPOSITORY_URL}/compare/(?P<since>\S{{1,80}}?)\.\.", re.ASCII)
_DATE_FIELDS = ("date", "publishdate", "release_date", "releasedate", "released", "published")
_AROUND_A_DATE = re.compile(
    r"(?i)(?:\W|_|released?|published|date|on|at|(?:mon|tues|wednes|thurs|fri|satur|sun)day){0,20}"
)


def add_release(document: Document, tag: Tag, line: int) -> Release:
    release = document.release(tag.version, line)
    if not tag.is_usual:
        release.aliases.add(tag.text)
    return release


def read_remarks(document: Document, release: Release, rest: str, day_first: bool | None) -> None:
    """What a heading says after the version."""
    read_date(document, release, rest, day_first)
    if "yanked" in rest.lower():
        release.status = "yanked"
    elif re.search(r"(?i)\b(tbc|tbd|unreleased|in development|upcoming)\b", rest):
        release.status, release.date = "unreleased", None


def read_date(document: Document, release: Release, text: str, day_first: bool | None) -> None:
    if day_first:
        text = re.sub(r"(?<![\d.])(\d\d\.\d\d\.)(\d\d)(?![\d.])", r"\g<1>20\2", text)
    written = DATE.search(text)
    release.date = release.date or find_date(text, day_first)
    if written and not release.date:
        cause = "no day of the calendar, or does not tell its day from its month"
        document.report(release.line, "unread-date", f"{written[0]} is {cause}")


def states_only_a_date(written: str) -> bool:
    """Such as "**Release date:** 2024-05-20"."""
    text = plain_title(written) if len(written) < 80 else ""
    return bool(DATE.search(text) and _AROUND_A_DATE.fullmatch(DATE.sub("", text, 1)))


def date_field(front_matter: dict[str, str]) -> str:
    named = (front_matter[key] for key in _DATE_FIELDS if key in front_matter)
    return next(named, "")


def read_table_of_dates(document: Document, text: str) -> None:
    """Rows that open with a version, and go on with its date."""
    for name, rest in re.findall(r"^\|([^|\n]{1,300})\|(.{1,300})", text, re.M):
        version = parse_release(plain_title(name))
        if version and (release := document.releases.get(version)):
            release.date = release.date or find_date(rest)


def read_compare_link(document: Document, version: Version, text: str) -> None:
    """A release's `compare/v1...v2` link names the project, and the release before."""
    if link := _COMPARE.search(text):
        document.project = document.project or link["repository"].lower()
        since = parse_release(link["since"]) or find_version(link["since"])
        if since and since < version:
            document.releases[version].since = since
