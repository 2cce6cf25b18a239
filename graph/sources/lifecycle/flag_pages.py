"""A binary's reference page: a table of its flags, one of which lists the feature gates."""

import re
from collections.abc import Iterator

from relgraph.graph.lexicon.binaries import BINARIES, KLOG_FLAGS, binary_in
from relgraph.graph.lexicon.replacements import replacement_in
from relgraph.graph.model.lifecycles import FLAG, FLAG_PAGE, GATE, PLUGIN, Item, Reference, Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch, Record
from relgraph.graph.sources.lifecycle.pages import front_matter, line_of, misfiled, plain, sections
from relgraph.graph.support.errors import NotReleaseNotesError
from relgraph.graph.support.files import Source
from relgraph.graph.support.text import excerpt

_ROW = re.compile(r'<td colspan="2">\s{0,9}(?:-\w, )?(--[a-zA-Z][\w.-]{0,100})')
_GATE = re.compile(r"(\w{2,100})=true\|false \((ALPHA|BETA) - default=(true|false)\)")
_DEPRECATED = re.compile(r"(?i)(?:^|[(.\[] ?)(?:deprecated\b|this flag is deprecated).*")
_PLUGINS = re.compile(r"list of admission plugins: ([\w, ]+)")
# The newest version that a binary can emulate is its own.
_OWN_LINE = re.compile(r"kube=1\.\d+\.\.1\.(\d{1,3})")
_ALL_GATES = ("AllAlpha", "AllBeta")


def recognise(source: Source) -> bool:
    return "<td" in source.text and bool(_ROW.search(source.text)) and "\n### " not in source.text


def read(source: Source) -> Batch:
    head = front_matter(source)
    binary = binary_in(head.at("title").text or source.path.rpartition("/")[2])
    if not binary:
        raise NotReleaseNotesError(
            f"{source.name}: this is a flag reference, but not of {', '.join(BINARIES)}."
        )
    stated = _OWN_LINE.search(source.text)
    line = line_of(source, "a flag reference", (1, int(stated[1])) if stated else None)
    odd = misfiled(source, line, stated.start() if stated else 0)
    # Only the kubelet's page was ever kept by hand.
    is_exact = binary != "kubelet" or head.at("auto_generated").text == "true"
    flags, gates, plugins = {}, {}, {}
    for row, place, rest in sections(source.text, _ROW.finditer(source.text)):
        usage, _, description = rest.partition("</td>")
        flags[Thing(FLAG, row[1].replace("_", "-"), binary)] = _flag(place, usage, description)
        if row[1] == "--feature-gates":
            gates = dict(_gates(place, rest))
        elif row[1] == "--enable-admission-plugins" and (names := _PLUGINS.search(plain(rest))):
            plugins = {
                Thing(PLUGIN, one, binary): Item(place) for one in re.findall(r"\w+", names[1])
            }
    # Spelt with `_`, the logging flags are those of the page's generator, and not of the binary.
    if any(
        name.replace("_", "-") in KLOG_FLAGS for name in _ROW.findall(source.text) if "_" in name
    ):
        flags = {flag: item for flag, item in flags.items() if flag.name not in KLOG_FLAGS}
    page = Reference(FLAG_PAGE, FLAG, binary, line, source.name, flags, is_exact, bool(odd))
    records: list[Record] = [page, *odd]
    if gates and is_exact:
        records.append(page._replace(kind=GATE, component=None, items=gates))
    if plugins:
        records.append(page._replace(kind=PLUGIN, items=plugins))
    return Batch(KUBERNETES, records)


def _flag(place: int, usage: str, description: str) -> Item:
    default = plain(usage).partition("Default:")[2].strip(' `"[]') or None
    said = _DEPRECATED.search(plain(description[:4000].partition("</tbody>")[0]))
    words = said[0].lstrip("(.[ ").removesuffix(")") if said else None
    # Such a plan slips, and the page is not corrected.
    words = words and re.sub(r"(?<=will be removed) in v?1\.\d+(?: or later)?", "", words)
    return Item(
        place,
        default,
        deprecation=words and excerpt(words, 200),
        replacement=replacement_in(words, FLAG) if words else None,
    )


def _gates(place: int, text: str) -> Iterator[tuple[Thing, Item]]:
    for found, line, _ in sections(text, _GATE.finditer(text)):
        if found[1] not in _ALL_GATES:
            yield Thing(GATE, found[1]), Item(place + line - 1, found[3], found[2].lower())
