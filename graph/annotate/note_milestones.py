"""Turns what a Kubernetes note removes, deprecates, locks or changes into milestones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from relgraph.graph.annotate.records import AboutChange, Named
from relgraph.graph.lexicon.api_versions import KnownApis, deprecations_in
from relgraph.graph.lexicon.binaries import (
    BINARIES,
    CONFIGURATION_GROUPS,
    KLOG_FLAGS,
    KUBEADM,
    OTHER_PROGRAMS,
)
from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.deprecations import deprecates, lock_in, renamings_in
from relgraph.graph.lexicon.mentions import flags_in, metrics_in
from relgraph.graph.lexicon.replacements import replacement_in
from relgraph.graph.model.lifecycles import (
    ACTION,
    API,
    DEPRECATED,
    FIELD,
    FLAG,
    GATE,
    METRIC,
    NEW_DEFAULT,
    REMOVED,
    RENAMED,
    Thing,
)
from relgraph.graph.model.records import Subject
from relgraph.graph.support.text import prose

# A thing, what happens to it, and its replacement.
Fact = tuple[Thing, str, str | None]

_ENDINGS = (REMOVED, DEPRECATED)
_ALL_KLOG_FLAGS = re.compile(r"(?i)^(?:all |legacy |the )*klog(?:.specific)? flags\b")
_ONE_VALUE = re.compile("=(?!true|false|<)")
_ONE_PART = re.compile(
    r"(?:\b(?:via|through|using|in) (?:the )?|labels? .{0,60}(?:from|of|in|on) .{0,20})\Z"
)
_FIELD_NAME = re.compile(r"[\w.-]+\.io/[\w.-]+|(?:[\w.]*\.)?([a-zA-Z][a-z0-9]+(?:[A-Z][a-z0-9]*)+)")


class NoteReader:
    def __init__(self, documented: Iterable[Thing], apis: KnownApis) -> None:
        self._apis = apis
        self._owners: dict[str, set[str]] = defaultdict(set)
        for thing in documented:
            if thing.kind == FLAG and thing.component:
                self._owners[thing.name].add(thing.component)

    def things(self, about: AboutChange, named: Named) -> set[Thing]:
        """All that a note names."""
        kinds = (
            (FLAG, named.flags),
            (GATE, named.gates),
            (METRIC, named.metrics),
            (API, named.apis),
        )
        return {
            one for kind, names in kinds for name in names for one in self._own(about, kind, name)
        }

    def facts(self, about: AboutChange, named: Named, needs_action: bool) -> set[Fact]:
        plain = prose(about.summary)
        said = [
            *((*_named(one), REMOVED) for one in about.removes if _is_whole(one, plain)),
            *((*_named(one), NEW_DEFAULT) for one in about.new_defaults),
            *((GATE, name, stage) for name, stage in named.gates.items() if stage),
            *((GATE, *lock) for lock in lock_in(plain, named.gates)),
            *_deprecations(plain),
            *(
                (API, name, DEPRECATED)
                for name in (self._apis.deprecated_in(plain) if named.apis else ())
            ),
            *_of_klog(plain, about),
            *_of_versions(plain, about),
        ]
        found: set[Fact] = set()
        renamings = list(renamings_in(plain, named.gates))
        # In a list of "old -> new" under "removed", only the old ones are.
        new_names = {new for _, _, new in renamings} - {old for _, old, _ in renamings}
        going = {name for _, name, event in said if name and event in _ENDINGS}
        for kind, name, event in said:
            successor = (
                replacement_in(plain, kind) if going == {name} and event in _ENDINGS else None
            )
            if name and name != successor and not (name in new_names and event in _ENDINGS):
                found.update((one, event, successor) for one in self._own(about, kind, name))
        for kind, old, new in renamings:
            found.update((one, RENAMED, new) for one in self._own(about, kind, old))
        if needs_action:
            told = {thing for thing, _, _ in found}
            unsaid = self.things(about, named) - told
            found.update((one, ACTION, None) for one in unsaid if one.kind in (FLAG, GATE))
        return found

    def _own(self, about: AboutChange, kind: str, name: str) -> list[Thing]:
        """Several programs have a flag of one name, so the note must be about the right one."""
        components = about.named_components
        others, binaries = components & OTHER_PROGRAMS, components.intersection(BINARIES)
        if kind == GATE:
            is_kubeadms = KUBEADM in others and re.match(r"(?i)\W*kubeadm", about.summary)
            return [Thing(kind, name, KUBEADM if is_kubeadms else None)]
        if kind == FIELD and "/" not in name:
            return [Thing(kind, name, one) for one in others & {KUBEADM} or binaries]
        if kind != FLAG:
            return [Thing(kind, name)]
        is_cloud = "cloud-controller-manager" in components and not binaries
        if others or is_cloud or name == "--feature-gates":
            return []
        owners = self._owners.get(name, set())
        return [Thing(kind, name, one) for one in (binaries & owners) or binaries or owners]


def _named(subject: Subject) -> tuple[str, str]:
    """An empty name for what no cluster file could spell."""
    if subject.category == FIELD and (found := _FIELD_NAME.fullmatch(subject.name)):
        return FIELD, found[1][0].lower() + found[1][1:] if found[1] else found[0]
    is_named = subject.category in (FLAG, GATE, METRIC) and not subject.is_described
    return subject.category, subject.name if is_named else ""


def _is_whole(removed: Subject, plain: str) -> bool:
    """Not one value of a flag, as in `--cloud-provider=aws`, nor one label of a metric."""
    if removed.category == GATE:
        return True
    for found in re.finditer(re.escape(removed.name), plain):
        before = plain[max(found.start() - 100, 0) : found.start()]
        if _ONE_VALUE.match(plain, found.end()) or _ONE_PART.search(before):
            return False
    return True


def _deprecations(plain: str) -> Iterator[tuple[str, str, str]]:
    for subject in filter(None, map(deprecates, clauses(plain))) if "eprecat" in plain else ():
        yield from (
            (FLAG, name, DEPRECATED) for name in flags_in(subject) if f"{name}=" not in subject
        )
        yield from ((METRIC, name, DEPRECATED) for name in metrics_in(subject))


def _of_klog(plain: str, about: AboutChange) -> Iterator[tuple[str, str, str]]:
    if _ALL_KLOG_FLAGS.match(plain) and (about.removes or "are deprecated" in plain):
        yield from ((FLAG, name, REMOVED if about.removes else DEPRECATED) for name in KLOG_FLAGS)


def _of_versions(plain: str, about: AboutChange) -> Iterator[tuple[str, str, str]]:
    groups = [
        group
        for program, group in CONFIGURATION_GROUPS.items()
        if program in about.named_components
    ]
    is_configuration = groups and re.search(r"(?i)config|kubeadm", plain)
    for api, event in deprecations_in(plain):
        if api.group or is_configuration:
            yield API, str(api._replace(group=api.group or groups[0])), event
