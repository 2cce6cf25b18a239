"""Finds the thing behind each use in a file, and asks for its verdict."""

from collections.abc import Iterator

from relgraph.graph.lexicon.binaries import KUBEADM, METRIC_PREFIXES
from relgraph.graph.lexicon.in_tree import VOLUMES
from relgraph.graph.model.lifecycles import (
    API,
    FIELD,
    FLAG,
    GATE,
    LABEL,
    METRIC,
    METRIC_PAGE,
    PLUGIN,
    PROVIDER,
    STOPPING,
    TAINT,
    VALUE,
    VOLUME,
    Thing,
)
from relgraph.graph.model.versions import Line
from relgraph.queries.audit.inputs.files import ClusterFile
from relgraph.queries.audit.inputs.uses import (
    CHECKED,
    CSI_DRIVER,
    GATE_STATE,
    REQUEST,
    RUNTIME_CONFIG,
    UNREAD,
    VERSION,
    Use,
)
from relgraph.queries.audit.rules import emulation, hidden_metrics, requests, ways_out
from relgraph.queries.audit.rules.skew import Skew
from relgraph.queries.evidence.lifecycles.judge import Judge
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, DEPRECATED_USE, WORKS, Ruling
from relgraph.queries.store.lifecycles import known_interfaces
from relgraph.queries.store.milestones import names_of_type
from relgraph.queries.store.session import Session

_SERIES = ("_bucket", "_sum", "_count")

# The flags whose value is a version, each with its rule for which versions a binary takes.
_VERSION_FLAGS = {
    emulation.FLAG_NAME: emulation.of_flag,
    hidden_metrics.FLAG_NAME: hidden_metrics.of_flag,
}


def watched_keys(session: Session) -> frozenset[str]:
    """The last key of each field that has a lifecycle."""
    paths = (name.rpartition(" ")[2] for name in names_of_type(session, "Field"))
    return frozenset(path if "/" in path else path.rpartition(".")[2] for path in paths)


def _gates_of(file: ClusterFile) -> set[tuple[str, str | None, str | None]]:
    return {(use.name, use.component, use.value) for use in file.uses if use.kind == GATE}


class Rules:
    def __init__(self, judge: Judge, files: list[ClusterFile]) -> None:
        self._judge, session = judge, judge.context.session
        self._fields, self._metrics = (names_of_type(session, one) for one in ("Field", "Metric"))
        self._interfaces = known_interfaces(session)
        self._values = [one for one in self._interfaces if one.kind == VALUE]
        self._rulings: dict[tuple[object, ...], Ruling] = {}
        every = {use._replace(line=0, context=None) for file in files for use in file.uses}
        judge.load([thing for use in every if (thing := self._thing(use))])
        self._skew = Skew(judge.context, [use for use in every if use.kind == VERSION])
        self._drivers = {use.name for use in every if use.kind == CSI_DRIVER}
        # A gate that stands beside a provider is that command's own. Others are in config files.
        self._shared_gates = set().union(
            *(_gates_of(one) for one in files if all(use.kind != PROVIDER for use in one.uses))
        )
        self._all_alpha = any(
            use[:2] == (GATE_STATE, "AllAlpha") and use.value == "true" for use in every
        )
        self._served_as = emulation.of_all_servers(files, judge.context)

    def findings(self, file: ClusterFile) -> Iterator[tuple[Use, Ruling]]:
        """Each use as it is shown, also where it is fine."""
        emulated = emulation.by_binary(file, self._judge.context)
        volumes = {use.name for use in file.uses if use.kind == VOLUME}
        gates = _gates_of(file)
        for use in dict.fromkeys(file.uses):
            if use.kind in (UNREAD, CSI_DRIVER):
                continue
            line = emulated.get(use.component) if use.kind == GATE else None
            key = use.kind, use.name, use.component, use.value, use.role, line
            if key not in self._rulings:
                self._rulings[key] = self._rule(use, line)
            found = self._rulings[key]
            if use.kind == PROVIDER:
                found = ways_out.of_provider(self._judge, found, use, gates | self._shared_gates)
            if not self._repeats_a_volume(use, found, volumes):
                yield self._as_shown(use), found
            for value in self._values_in(use):
                yield use._replace(kind=VALUE, name=value.name), self._judge.rule(value)

    def _repeats_a_volume(self, use: Use, ruling: Ruling, volumes: set[str]) -> bool:
        """The API keeps a removed volume type's field, and calls it deprecated."""
        name = use.name.rpartition("volumes.")[2]
        if use.kind != FIELD or ruling.verdict != DEPRECATED_USE or name not in volumes:
            return False
        return self._judge.rule(Thing(VOLUME, name)).verdict == BREAKS

    def _thing(self, use: Use) -> Thing | None:
        if use.kind in (GATE, GATE_STATE):
            # The binaries share one set of gates, and kubeadm has its own.
            return Thing(GATE, use.name, KUBEADM if use.component == KUBEADM else None)
        if use.kind == METRIC:
            return Thing(METRIC, self._metric(use.name))
        if use.kind in (API, RUNTIME_CONFIG, REQUEST):
            return Thing(
                API, self._judge.apis.of_request(use.name) if use.kind == REQUEST else use.name
            )
        if use.kind in (PROVIDER, VOLUME):
            return Thing(use.kind, use.name)
        thing = Thing(use.kind, use.name, use.component)
        is_known = thing in self._interfaces or (use.kind == FIELD and use.name in self._fields)
        return thing if use.kind in (FLAG, PLUGIN) or is_known else None

    def _metric(self, series: str) -> str:
        """The series of a histogram or a summary have its name and an ending."""
        base = series.rpartition("_")[0] if series.endswith(_SERIES) else series
        if series not in self._metrics:
            # A note can leave out the subsystem that a metric's name begins with.
            is_own = base not in self._metrics and (
                base.startswith(METRIC_PREFIXES) or "_controller_" in base
            )
            shorter = (
                base.split("_", n)[-1] for n in range(1, 4) if is_own and base.count("_") > n + 1
            )
            return next((one for one in shorter if one in self._metrics), base)
        steps = self._judge.context.lifecycle(Thing(METRIC, series)).steps if base != series else ()
        is_its_own = any(one.source == METRIC_PAGE or one.event in STOPPING for one in steps)
        return series if is_its_own else base

    def _values_in(self, use: Use) -> Iterator[Thing]:
        """Only a value that a note names is matched, so nothing else of it is shown."""
        if use.value and use.kind in (FLAG, FIELD):
            spellings = f"{use.name}={use.value}", use.value.rpartition("/")[2]
            is_passed_on = use.component == KUBEADM and use.name == "criSocket"
            owner = "kubelet" if is_passed_on else use.component
            yield from (
                one for one in self._values if one.name in spellings and one.component == owner
            )

    def _rule(self, use: Use, emulated: Line | None) -> Ruling:
        judge, thing = self._judge, self._thing(use)
        if use.kind == VERSION:
            return self._skew.rule(use)
        if not thing or use.kind == CHECKED:
            return WORKS
        if use.kind == GATE:
            return emulation.of_gate(judge, thing, use.value, emulated)
        if use.kind == GATE_STATE:
            return requests.of_gate_state(judge, thing, use, self._all_alpha)
        if use.kind == RUNTIME_CONFIG:
            return requests.of_runtime_config(judge, thing, use.value)
        found = (
            emulation.of_api(judge, thing, self._served_as)
            if thing.kind == API
            else judge.rule(thing)
        )
        if use.kind == REQUEST:
            return requests.of_request(judge, found, use)
        if use.kind == FLAG and use.name in _VERSION_FLAGS and found.verdict != BREAKS:
            return _VERSION_FLAGS[use.name](judge.context, use.value or "") or found
        if use.kind == VOLUME and VOLUMES[use.name].driver in self._drivers:
            return ways_out.with_driver(found)
        return ways_out.of_selector(found, use) if use.kind in (LABEL, TAINT) else found

    def _as_shown(self, use: Use) -> Use:
        if use.kind == METRIC:
            return use._replace(name=self._metric(use.name))
        if use.kind == REQUEST:
            return use._replace(kind=API, name=self._judge.apis.of_request(use.name))
        if use.kind == RUNTIME_CONFIG:
            return use._replace(kind=API, context="named in --runtime-config")
        if use.kind == GATE_STATE:
            return use._replace(kind=GATE, context="the scrape shows that it is not at its default")
        if use.kind == FIELD and " " in use.name:
            return use._replace(name=use.name.partition(" ")[2])
        return use
