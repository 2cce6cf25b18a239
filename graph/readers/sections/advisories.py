"""Reads a CVE's section: its title, CVSS rating, and affected and fixed versions."""

import re

from relgraph.graph.model.records import Advisory, Document
from relgraph.graph.model.versions import (
    Version,
    VersionRange,
    line_end,
    line_start,
    parse_version,
    preceding,
)
from relgraph.graph.readers.markup.outline import Section, plain_title

CVE_HEADING = re.compile(r"(CVE-\d{4}-\d{4,7})\b:? ?(.*)", re.I)

_LIST_TITLE = re.compile(r"(affected|fixed) versions?", re.I)
_RATING = re.compile(r"CVSS Rating:?\W{0,4}(\w{1,12}) \((\d{1,2}(?:\.\d)?)\)", re.I)
_VECTOR = re.compile(r"CVSS:\d\.\d(?:/[A-Z]{1,3}:[A-Z]){1,30}")
_NUMBER = r"v?\d{1,5}\.\d{1,4}(?:\.(?:\d{1,5}|[?x*]))?(?:-(?:alpha|beta|rc)\.\d{1,3})?"
_VERSIONS = re.compile(
    r"(?P<component>(?:(?!not |except |other )[a-z][a-z-]{1,40}:? ){0,4})"
    rf"(?P<sign><=|>=|<|>|=)? ?(?P<a>{_NUMBER})"
    rf"(?:,? ?(?:-|–|—|to|through|and)? ?(?P<upper><=|<)? ?(?P<b>{_NUMBER}))?",
    re.I,
)
# Words for the signs, and where they stand.
_IN_WORDS = (
    (r"≤|(?:up to|through)(?: and including)?(?= v?\d)(?<!\d through)(?<!\d up to)", "<="),
    (r"≥|since|from|starting (?:with|in|at)", ">="),
    (r"prior to|before|(?:earlier|older|lower) than|below(?= v?\d)", "<"),
    (r"after|(?:later|newer|higher) than|above(?= v?\d)", ">"),
    (rf"({_NUMBER})(?:\+| (?:and|or) (?:later|newer|above|higher))", r">= \1"),
    (rf"({_NUMBER}) (?:and|or) (?:earlier|older|below|prior|lower)", r"<= \1"),
)


def read_advisory(document: Document, sections: list[Section], release: Version | None) -> None:
    """Add the advisory made of a CVE's heading and the sections that continue it."""
    heading = CVE_HEADING.fullmatch(sections[0].title)
    assert heading
    advisory = Advisory(
        heading[1].upper(), heading[2], document.source.name, sections[0].line, release
    )
    description = []
    for section in sections:
        listing = _LIST_TITLE.fullmatch(section.title)
        for block in section.blocks:
            for number, line in enumerate(block.lines, block.line):
                title = _LIST_TITLE.fullmatch(plain_title(line))
                is_item = number == block.line and block.marker
                if title:
                    listing = title
                elif listing and (is_item or _VERSIONS.fullmatch(line.strip())):
                    _add_versions(document, advisory, listing[1].lower(), line.strip(), number)
                elif not _read_rating(advisory, line) and not listing and section is sections[0]:
                    description.append(line.strip())
    advisory.description = " ".join(description)
    advisory.affected = _confine_to_lines(advisory.affected)
    document.advisories.append(advisory)


def _read_rating(advisory: Advisory, line: str) -> bool:
    if rating := _RATING.search(line):
        advisory.severity, advisory.score = rating[1].lower(), rating[2]
    if vector := _VECTOR.search(line):
        advisory.vector = vector[0]
    return bool(rating or vector)


def _add_versions(document: Document, advisory: Advisory, kind: str, text: str, line: int) -> None:
    (advisory.affected_text if kind == "affected" else advisory.fixed_text).append(text)
    signs = text.replace("`", "")[:200]
    for pattern, sign in _IN_WORDS:
        signs = re.sub(pattern, sign, signs, flags=re.I)
    found = _VERSIONS.fullmatch(signs)
    span = _span(found) if found else None
    if found and span and kind == "affected":
        advisory.affected.append(span)
    elif (
        found
        and span
        and span.first
        and not (found["b"] or found["sign"] == ">")
        and _is_exact(found["a"])
    ):
        advisory.fixed.append(span.first)
    else:
        message = f"{advisory.identifier}: kept as text only, not read as versions: {text}"
        document.report(line, "unread-versions", message)
        return
    advisory.components.update(found["component"].lower().replace(":", "").split())


def _is_exact(number: str) -> bool:
    return bool(re.match(r"v?\d+\.\d+\.\d", number))


def _bounds(number: str) -> tuple[Version, Version]:
    """The first and last version that a number stands for: `v1.21.?` is a whole line."""
    version = parse_version(number.rstrip(".?x*X"))
    major, minor = map(int, re.findall(r"\d+", number)[:2])
    version = version or Version(major, minor)
    if _is_exact(number):
        return version, version
    return line_start(version.line), line_end(version.line)


def _span(found: re.Match[str]) -> VersionRange | None:
    first, last = _bounds(found["a"])
    if found["sign"] == ">":
        first = (
            last._replace(patch=last.patch + 1)
            if _is_exact(found["a"])
            else line_start((last.major, last.minor + 1))
        )
    if found["b"]:
        start, end = _bounds(found["b"])
        upper = preceding(start) if found["upper"] == "<" else end
        # "v1.2.3 and v1.4.0" is two versions, not a range.
        is_list = not found["upper"] and not re.search(
            r"[\d?x*] ?(?:-|–|—|to|through) ?v?\d", found[0]
        )
        return VersionRange(first, upper) if upper and first <= upper and not is_list else None
    if found["sign"] in ("<", "<="):
        upper = preceding(first) if found["sign"] == "<" else last
        return VersionRange(None, upper) if upper else None
    return VersionRange(first, None if found["sign"] in (">", ">=") else last)


def _confine_to_lines(spans: list[VersionRange]) -> list[VersionRange]:
    """In `<= 1.27.15, <= 1.28.11`, the second speaks of 1.28 only, or it would cover 1.27.16."""
    lowest = min((span.last for span in spans if span.last), default=None)
    return [
        span._replace(first=line_start(span.last.line))
        if span.last and not span.first and span.last != lowest
        else span
        for span in spans
    ]
