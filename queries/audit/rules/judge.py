"""Rules once on each thing that the files use."""

from collections.abc import Collection

from relgraph.graph.lexicon.binaries import KUBEADM
from relgraph.graph.model.lifecycles import API, FIELD, FLAG, GATE, METRIC, Thing
from relgraph.queries.audit.inputs.uses import REQUEST, Use
from relgraph.queries.audit.rules.skew import judge_version
from relgraph.queries.evidence.lifecycles.apis import Apis
from relgraph.queries.evidence.lifecycles.fields import judge_field
from relgraph.queries.evidence.lifecycles.flags import judge_flag
from relgraph.queries.evidence.lifecycles.gates import judge_gate
from relgraph.queries.evidence.lifecycles.metrics import judge_metric, spellings
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import FINE, Ruling
from relgraph.queries.store.milestones import names_of_type
from relgraph.queries.store.session import Session


def watched_keys(session: Session) -> frozenset[str]:
    """The last key of each field that has a story."""
    paths = (name.rpartition(" ")[2] for name in names_of_type(session, "Field"))
    return frozenset(path if "/" in path else path.rpartition(".")[2] for path in paths)


class Judge:
    def __init__(self, context: UpgradeContext, uses: Collection[Use]) -> None:
        self._context, self.apis = context, Apis(context)
        self._fields = names_of_type(context.session, "Field")
        self._rulings: dict[tuple[object, ...], Ruling] = {}
        distinct = {(use.kind, use.name, use.component) for use in uses}
        context.load(thing for one in distinct for thing in self._things(*one))
        self.apis.load({name for kind, name, _ in distinct if kind == API})

    def _things(self, kind: str, name: str, component: str | None) -> list[Thing]:
        if kind == METRIC:
            return spellings(name)
        if kind == GATE:
            # The binaries share one set of gates, and kubeadm has its own.
            return [Thing(kind, name, component if component == KUBEADM else None)]
        is_known = kind == FLAG or (kind == FIELD and name in self._fields)
        return [Thing(kind, name, component)] if is_known else []

    def rule(self, use: Use) -> Ruling:
        key = use.kind, use.name, use.component, use.value
        if key not in self._rulings:
            self._rulings[key] = self._rule(use)
        return self._rulings[key]

    def _rule(self, use: Use) -> Ruling:
        context, things = self._context, self._things(use.kind, use.name, use.component)
        if use.kind == API:
            return self.apis.judge(use.name)
        if use.kind == REQUEST:
            return self.apis.judge_request(self.apis.of_request(use.name), use.value)
        if use.kind == FLAG:
            return judge_flag(context, things[0])
        if use.kind == GATE:
            return judge_gate(context, things[0], use.value)
        if use.kind == METRIC:
            return judge_metric(context, use.name)
        if use.kind == FIELD:
            return judge_field(context, things[0]) if things else Ruling(FINE)
        return judge_version(context, use.component or "", use.value or "")
