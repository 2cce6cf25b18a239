"""Turns what a Kubernetes note removes, deprecates, locks or changes into milestones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relgraph.graph.annotate.records import AboutChange, Named
from relgraph.graph.lexicon.api_versions import KnownApis, deprecations_in
from relgraph.graph.lexicon.binaries import (
    BINARIES,
    CONFIGURATION_GROUPS,
    KLOG_FLAGS,
    KUBEADM,
    OTHER_PROGRAMS,
    UNSERVED,
    programs_in,
)
from relgraph.graph.lexicon.clauses import CONDITIONAL, clauses
from relgraph.graph.lexicon.deprecations import deprecates, lock_in, renamings_in
from relgraph.graph.lexicon.labels import label_events
from relgraph.graph.lexicon.mentions import flags_in, metrics_in
from relgraph.graph.lexicon.plugins import plugin_events, removed_values
from relgraph.graph.lexicon.removals import removal_phrases
from relgraph.graph.lexicon.replacements import replacement_in
from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import (
    ACTION,
    API,
    DEPRECATED,
    DISABLED,
    FIELD,
    FLAG,
    GATE,
    HIDDEN,
    MENTIONED,
    METRIC,
    NEW_DEFAULT,
    REMOVED,
    RENAMED,
    VALUE,
    Thing,
)
from relgraph.graph.model.records import Subject
from relgraph.graph.support.text import prose


class Fact(NamedTuple):
    """A milestone without its line and its place."""

    thing: Thing
    event: str
    value: str | None = None
    replacement: str | None = None
    remark: str | None = None


_ENDINGS = (REMOVED, DEPRECATED)
_ALL_KLOG_FLAGS = re.compile(r"(?i)^(?:all |legacy |the )*klog(?:.specific)? flags\b")
_ONE_VALUE = re.compile("=(?!true|false|<)")
_ONE_PART = re.compile(
    r"(?:\b(?:via|through|using|in) (?:the )?|labels? .{0,60}(?:from|of|in|on) .{0,20})\Z"
)
_OF_AN_END = re.compile(
    r"(?i)(?<![\w-])(?:remov|dropp?|delet|no longer|lock|retir|gone|unsupported|not supported|no.op"
    r"|(?<!had )no effect|disallow|eliminat|has ended|discontinu|withdraw|obsolet"
    r"|fails? (?:to|at) start|(?:not|refuses? to) start|now an error"
    r"|now only (?:support|accept|allow))"
)
_NO_END_NOW = re.compile(
    r"(?i)^\W*(?:[\w-]+: )?(?:fix|add|introduc|revert)"
    r"|\b(?:will|would|to|may|might|should|can|not) "
    r"(?:be )?(?:\w+ )?(?:remov|lock|dropp)|removal|future|\b(?:in|on|for) Windows"
)
_TURNED_OFF = re.compile(
    r"(?i)^[^.]{0,40}metrics? (?:\S+ )?(?:ha(?:s|ve) been|are|is)(?: now)? (?:turned off|hidden)"
)
_GROUPS_WITH_NO_DOMAIN = ("apps", "autoscaling", "batch", "extensions", "policy")
_INSTEAD = re.compile(r"(?i)\b(?:in favou?r|us(?:e|ing)|since|instead|replaced|because)\b")
_FIELD_NAME = re.compile(
    r"[\w.-]+\.io/[\w.-]+|[\w.-]+\.(?:kubernetes|k8s)\.io|(?:[\w.]*\.)?([a-zA-Z][a-z0-9]+(?:[A-Z][a-z0-9]*)+)"
)


class NoteReader:
    def __init__(self, documented: Iterable[Thing], apis: KnownApis) -> None:
        self._apis = apis
        self._owners: dict[str, set[str]] = defaultdict(set)
        self._metrics: set[str] = set()
        for thing in documented:
            if thing.kind == FLAG and thing.component:
                self._owners[thing.name].add(thing.component)
            elif thing.kind == METRIC:
                self._metrics.add(thing.name)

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
            *_deprecations(plain),
            *((METRIC, name, HIDDEN) for name in named.metrics if _TURNED_OFF.search(plain)),
            *(
                (API, name, DEPRECATED)
                for name in (self._apis.deprecated_in(plain) if named.apis else ())
            ),
            *_of_klog(plain, about),
            *_of_versions(plain, about),
            *_removed_apis(plain, about),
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
                remark = "in part" if event == REMOVED and "partially" in plain else None
                own = self._own(about, kind, name)
                found.update(Fact(one, event, None, successor, remark) for one in own)
        for kind, old, new in renamings:
            found.update(Fact(one, RENAMED, None, new) for one in self._own(about, kind, old))
        for name, event, value in lock_in(plain, named.gates):
            found.update(Fact(one, event, value) for one in self._own(about, GATE, name))
        found.update(self._of_settings(about, plain, named))
        unsaid = self.things(about, named) - {one.thing for one in found}
        unsaid -= {
            one for one in unsaid for fact in found if fact.thing.name.startswith(f"{one.name}=")
        }
        ending = _clauses_of_an_end(plain) if unsaid else ""
        found.update(
            Fact(one, MENTIONED)
            for one in unsaid
            if one.kind != API and re.search(rf"{re.escape(one.name)}(?![\w=-])", ending)
        )
        if needs_action:
            # Whoever sets the replacement has done what the note asks.
            # Of a flag that it only recalls as deprecated, that verdict says enough.
            done = {one.replacement for one in found} | {
                *re.findall(r"deprecated (--[\w-]+)", plain)
            }
            asked = (one for one in unsaid if one.kind in (FLAG, GATE) and one.name not in done)
            found.update(Fact(one, ACTION) for one in asked)
        return found

    def _of_settings(self, about: AboutChange, plain: str, named: Named) -> Iterator[Fact]:
        """Plugins, providers, labels, taints, and single values of a flag or a key."""
        # An installer that stops enabling a plugin does not remove it.
        is_installers = programs_in(plain.partition(": ")[0][:40]) & (OTHER_PROGRAMS - {"kubectl"})
        plugins = () if is_installers else plugin_events(plain)
        for thing, event, successor in (*plugins, *label_events(plain)):
            way_back = next(iter(named.gates), None) if event == DISABLED else None
            yield Fact(thing, event, None, successor, way_back)
        binaries = about.named_components.intersection(BINARIES)
        for value in removed_values(plain):
            flags = self._own(about, FLAG, value.partition("=")[0]) if "=" in value else None
            owners = binaries if flags is None else {one.component or "" for one in flags}
            yield from (Fact(Thing(VALUE, value, one), REMOVED) for one in owners)

    def _own(self, about: AboutChange, kind: str, name: str) -> list[Thing]:
        """Several programs have a flag of one name, so the note must be about the right one."""
        components = _programs_near(about.summary, name) if kind == FLAG else set()
        components = components or about.named_components
        others, binaries = components & OTHER_PROGRAMS, components.intersection(BINARIES)
        if kind == GATE:
            is_kubeadms = KUBEADM in others and re.match(r"(?i)\W*kubeadm", about.summary)
            return [Thing(kind, name, KUBEADM if is_kubeadms else None)]
        if kind == FIELD and "/" not in name:
            return [Thing(kind, name, one) for one in others & {KUBEADM} or binaries]
        if kind == METRIC and name not in self._metrics:
            # A note can leave out the subsystem that the name begins with.
            whole = [one for one in self._metrics if one.endswith(f"_{name}")]
            return [Thing(kind, one) for one in (name, *whole[: len(whole) == 1])]
        if kind != FLAG:
            return [Thing(kind, name)]
        is_cloud = "cloud-controller-manager" in components and not binaries
        if others or is_cloud or name == "--feature-gates":
            return []
        owners = self._owners.get(name, set())
        return [Thing(kind, name, one) for one in (binaries & owners) or binaries or owners]


def _programs_near(summary: str, flag: str) -> set[str]:
    """Those that open the note, or stand in a clause with the flag."""
    parts = clauses(prose(summary))
    opening = parts[0].partition(": ")[0] if parts and ": " in parts[0][:60] else ""
    near = programs_in(" ".join([opening, *(one for one in parts if flag.lstrip("-") in one)]))
    return near | programs_in(parts[0]) & OTHER_PROGRAMS if near else near


def _clauses_of_an_end(plain: str) -> str:
    """Those that tell of an end now, and not of what a program does in some case."""
    if _NO_END_NOW.match(plain):
        return ""
    ends = ((one, _OF_AN_END.search(one)) for one in clauses(plain))
    return " ".join(
        one[: end.end()] + _INSTEAD.split(one[end.end() :])[0]
        for one, end in ends
        if end and not _NO_END_NOW.search(one) and not CONDITIONAL.search(one[: end.start()])
    )


def _named(subject: Subject) -> tuple[str, str]:
    """An empty name for what no cluster file could spell."""
    if subject.category == FIELD and (found := _FIELD_NAME.fullmatch(subject.name)):
        if found[1]:
            return FIELD, found[1][0].lower() + found[1][1:]
        # A bare domain stands for all the annotations under it.
        return FIELD, found[0] if "/" in found[0] else f"{found[0]}/"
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


def _removed_apis(plain: str, about: AboutChange) -> Iterator[tuple[str, str, str]]:
    """A version with its kind behind it, or with its group elsewhere in the note."""
    unserved = [group for group in UNSERVED if re.search(rf"(?<![\w.]){re.escape(group)}/", plain)]
    phrases = " ".join(phrase for _, phrase in removal_phrases(plain)) if about.removes else ""
    for subject in (one for one in about.removes if one.category == API):
        api = ApiName.of(subject.name)
        named = (
            rf"(?<! in )(?<! from ){re.escape(subject.name)}(?: API version of)? ([A-Z][a-z]\w+)"
        )
        kind = re.search(named, phrases)
        if not api.is_prerelease:
            continue
        if not api.group and len(unserved) == 1 and " versions" in phrases:
            yield API, str(api._replace(group=unserved[0])), REMOVED
        elif kind and api.group.islower():
            is_whole = "." in api.group or api.group in _GROUPS_WITH_NO_DOMAIN
            api = api if is_whole else api._replace(group=f"{api.group}.k8s.io")
            yield API, str(api._replace(kind="" if api.group in UNSERVED else kind[1])), REMOVED
