"""The metrics reference, as a table or as a list."""

import re

from relgraph.graph.lexicon.replacements import replacement_in
from relgraph.graph.model.lifecycles import METRIC, METRIC_PAGE, Item, Reference, Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch
from relgraph.graph.sources.lifecycle.pages import line_in, line_of, misfiled, plain, sections
from relgraph.graph.support.files import Source
from relgraph.graph.support.text import excerpt

_NAME = re.compile(r'<(?:td|div) class="metric_name">\s{0,9}([\w:]{1,200})\s{0,9}<')
_STABILITY = re.compile(r'class="metric_stability_level"[^<>]{0,80}>(ALPHA|BETA|STABLE)')
_HELP = re.compile(r'class="metric_(?:help|description)">([^<]{0,2000})')
_DEPRECATED = re.compile(r'class="metric_deprecated_version">(.{0,200}?)</(?:td|li)>')


def recognise(source: Source) -> bool:
    return "metric_name" in source.text and bool(_NAME.search(source.text))


def read(source: Source) -> Batch:
    heading = re.search(r"(?m)^#+ Metrics \(v[\d.]+\)", source.text)
    stated = line_in(heading[0]) if heading else None
    line = line_of(source, "a metrics reference", stated)
    items = {
        Thing(METRIC, name[1]): _metric(place, rest)
        for name, place, rest in sections(source.text, _NAME.finditer(source.text))
    }
    odd = misfiled(source, line, heading.start() if heading else 0)
    page = Reference(METRIC_PAGE, METRIC, None, line, source.name, items, is_misfiled=bool(odd))
    return Batch(KUBERNETES, [page, *odd])


def _metric(place: int, text: str) -> Item:
    stability, told, since = (one.search(text) for one in (_STABILITY, _HELP, _DEPRECATED))
    line = line_in(plain(since[1])) if since else None
    words = plain(told[1]) if told and line else ""
    return Item(
        place,
        stage=stability[1].lower() if stability else None,
        deprecation=(excerpt(words, 200) if "deprecated" in words.lower() else "")
        if line
        else None,
        deprecated_in=line,
        replacement=replacement_in(words, METRIC),
    )
