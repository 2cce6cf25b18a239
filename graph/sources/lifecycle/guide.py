"""The deprecated API migration guide, which tells of each removal in a sentence."""

import re
from collections.abc import Iterator

from relgraph.graph.model.api_names import API_VERSION
from relgraph.graph.model.lifecycles import (
    API,
    GUIDE,
    INTRODUCED,
    REMOVED,
    Milestone,
    Reference,
    Thing,
)
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch, Diagnostic, Record
from relgraph.graph.sources.lifecycle.pages import sections
from relgraph.graph.support.files import Source
from relgraph.graph.support.text import excerpt, prose

_VERSION = re.compile(rf"\*\*([a-z][a-z0-9.]{{0,80}}/{API_VERSION})\*\*")
_GONE = re.compile(r"(?:no longer(?: be)? served|stop being served) (?:as of|in) v?1\.(\d{1,2})")
_KIND = re.compile(r"\b(?!The\b|API\b)[A-Z][A-Za-z]{2,60}\b")
_OR_ELSE = re.compile(rf"\bor the {_VERSION.pattern}[^*]{{0,40}}since v1\.(\d{{1,2}})\b")
_SINCE = re.compile(r"\bv1\.(\d{1,2})\b")


def recognise(source: Source) -> bool:
    return bool(re.search(r"(?im)^#+ Removed APIs by release", source.text[:20_000]))


def read(source: Source) -> Batch:
    records: list[Record] = []
    for _, place, body in sections(source.text, re.finditer(r"(?m)^#{1,5} .*", source.text)):
        place += len(body) - len(body.lstrip("\n"))
        records += _section(body.strip(), source.name, place)
    removals = [one.line for one in records if isinstance(one, Milestone) and one.event == REMOVED]
    if removals:
        records.append(Reference(GUIDE, API, None, max(removals), source.name, {}))
    return Batch(KUBERNETES, records)


def _section(body: str, file: str, place: int) -> Iterator[Record]:
    opening, _, rest = re.sub(r"\n(?= {0,3}[*-] )", "\n\n", body).partition("\n\n")
    sentence = " ".join(opening[:2000].split())
    versions, gone = _VERSION.findall(sentence), _GONE.search(sentence)
    if not gone:
        if versions:
            yield Diagnostic(file, place, "unread", f"no removal found in: {excerpt(sentence)}")
        return
    kinds = _KIND.findall(_VERSION.sub("", sentence[: gone.start()]))
    advice = re.search(r"(?s)\bMigrate\b.*?(?=\n[*-] |\n\n(?! )|\Z)", rest[:4000])
    said = advice[0] if advice else ""
    successor = _VERSION.search(said)
    for kind in kinds:
        replacement = f"{successor[1]} {kind}" if successor else _in_words(said)
        for version in versions:
            old = Thing(API, f"{version} {kind}")
            yield Milestone(old, REMOVED, (1, int(gone[1])), GUIDE, file, place, None, replacement)
        own = re.search(rf"\b{kind} is available.*", said)
        if successor and (since := _SINCE.search(own[0] if own else said.partition("\n")[0])):
            new = Thing(API, f"{successor[1]} {kind}")
            yield Milestone(new, INTRODUCED, (1, int(since[1])), GUIDE, file, place)
        for other, minor in _OR_ELSE.findall(said):
            yield Milestone(
                Thing(API, f"{other} {kind}"), INTRODUCED, (1, int(minor)), GUIDE, file, place
            )


def _in_words(advice: str) -> str | None:
    found = re.match(r"Migrate to (.+?)(?:\.(?: |$)|$)", prose(advice))
    return found[1] if found else None
