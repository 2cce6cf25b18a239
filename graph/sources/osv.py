"""Vulnerability records in the OSV format: one, a list, or a query's `{"vulns": […]}`."""

import re
from collections.abc import Iterator
from typing import Annotated

import msgspec

from relgraph.graph.lexicon.cves import cves_in
from relgraph.graph.model.projects import GO
from relgraph.graph.model.records import Advisory, Batch, Diagnostic, Record
from relgraph.graph.model.versions import ModuleRange, module_order
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source
from relgraph.graph.support.json_text import is_json, lines_of, load_json
from relgraph.graph.support.text import clean

_FEEDS = {"GO": "Go vulnerability database", "GHSA": "GitHub advisory database"}
_IDENTIFIER = r"^[A-Za-z][\w.:-]{1,99}$"


class _Event(msgspec.Struct):
    introduced: str | None = None
    fixed: str | None = None
    last_affected: str | None = None


class _Range(msgspec.Struct):
    type: str
    events: list[_Event]


class _Severity(msgspec.Struct):
    type: str
    score: str


class _Package(msgspec.Struct):
    name: str
    ecosystem: str = ""


class _Affected(msgspec.Struct):
    package: _Package | None = None
    ranges: list[_Range] | None = None
    versions: list[str] | None = None
    severity: list[_Severity] | None = None


class _Record(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(pattern=_IDENTIFIER)]
    aliases: list[str] | None = None
    withdrawn: str | None = None
    summary: str | None = None
    details: str | None = None
    severity: list[_Severity] | None = None
    affected: list[_Affected] | None = None


def recognise(source: Source) -> bool:
    def has(*keys: str) -> bool:
        return any(f'"{key}"' in source.text for key in keys)

    return (
        is_json(source.text)
        and has("id")
        and has("affected", "withdrawn")
        and not has("pr_number", "tag_name")
    )


def read(source: Source) -> Batch:
    content = load_json(source)
    listed = content.get("vulns", [content]) if isinstance(content, dict) else content
    try:
        records = msgspec.convert(listed, list[_Record])
    except (msgspec.ValidationError, UnicodeError) as error:
        raise RelgraphError(
            f"{source.name}: not a valid OSV record: {clean(str(error))}."
        ) from error
    lines = lines_of(source, r'"id" ?: ?"([^"\n]{1,100})"')
    return Batch(
        None,
        [
            one
            for record in records
            for one in _advisories(record, source.name, lines.get(record.id, 1))
        ],
    )


def _advisories(record: _Record, file: str, line: int) -> Iterator[Record]:
    """One for each CVE that the record stands for."""
    affected = [one for one in record.affected or () if one.package]
    if record.withdrawn or not affected:
        why = "was withdrawn" if record.withdrawn else "names no package"
        yield Diagnostic(file, line, "unused-advisory", f"{record.id} {why}")
        return
    names = {record.id, *(name for name in record.aliases or () if re.match(_IDENTIFIER, name))}
    cves = {name for name in names if cves_in(name) == {name}}
    ecosystem = clean(affected[0].package.ecosystem if affected[0].package else "")
    ratings = [*(record.severity or ()), *(s for one in affected for s in one.severity or ())]
    vector = next((rating.score for rating in ratings if rating.type == "CVSS_V3"), None)
    severity, score = _rating(vector) if vector else (None, None)
    title = " ".join(clean(record.summary or "").split())
    ranges = [span for one in affected for span in one.ranges or ()]
    for identifier in sorted(cves) or [record.id]:
        yield Advisory(
            identifier,
            title if title != identifier else "",
            file,
            line,
            None,
            source=_FEEDS.get(record.id.partition("-")[0], f"{ecosystem} OSV feed".strip()),
            aliases=names - cves - {identifier},
            description=clean(record.details or ""),
            severity=severity,
            score=score,
            vector=vector and clean(vector),
            module_ranges=[span for one in affected for span in _ranges(one)],
            unversioned=[_module(one) for one in affected if not any(_ranges(one))],
            affected_text=["given as commits"] * any(one.type == "GIT" for one in ranges),
        )


def _rating(vector: str) -> tuple[str | None, str | None]:
    import cvss

    try:
        rating = cvss.CVSS3(vector)
    except cvss.CVSSError:
        return None, None
    return rating.severities()[0].lower(), str(rating.base_score)


def _module(affected: _Affected) -> str:
    assert affected.package
    return GO if affected.package.name in ("stdlib", "toolchain") else clean(affected.package.name)


def _ranges(affected: _Affected) -> Iterator[ModuleRange]:
    module = _module(affected)
    ranges = affected.ranges or []
    spans = [span for one in ranges if one.type != "GIT" for span in _between(module, one.events)]
    yield from spans
    listed = sorted(map(clean, affected.versions or ()), key=module_order)
    starts_at_0 = not spans and any(
        event.introduced == "0" for one in ranges for event in one.events
    )
    for version in listed:
        if not any(span.contains(version) for span in spans):
            yield ModuleRange(
                module, None if starts_at_0 and version == listed[0] else version, None, version
            )


def _between(module: str, events: list[_Event]) -> Iterator[ModuleRange]:
    """Events come in any order. At one version, a fix ends a range before the next one starts."""

    def place(event: _Event) -> tuple[tuple[int, ...], int]:
        version = event.fixed or event.introduced or event.last_affected or ""
        return module_order(version), 0 if event.fixed else 1 if event.introduced else 2

    start = None
    for event in sorted(events, key=place):
        if event.introduced:
            start = start or clean(event.introduced)
        elif start and (event.fixed or event.last_affected):
            ends = (end and clean(end) for end in (event.fixed, event.last_affected))
            yield ModuleRange(module, None if start == "0" else start, *ends)
            start = None
    if start:
        yield ModuleRange(module, None if start == "0" else start, None)
