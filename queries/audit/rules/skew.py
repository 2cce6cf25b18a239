"""Kubernetes' version skew policy."""

import re

from relgraph.graph.model.versions import Line, line_name
from relgraph.queries.audit.inputs.uses import CONTROL_PLANE, Use
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, FINE, REVIEW, UNKNOWN, Ruling

_POLICY = "(version skew policy)"
# From this line on, a kubelet may be three minor versions behind the API server, and not two.
_THREE_BEHIND = (1, 25)


def _line_of(use: Use) -> Line | None:
    found = re.match(r"v?(\d{1,3})\.(\d{1,4})", use.value or "")
    return (int(found[1]), int(found[2])) if found else None


class Skew:
    """Where the API servers' own versions are not known, their nodes' stand for them."""

    def __init__(self, context: UpgradeContext, versions: list[Use]) -> None:
        self._context = context
        servers = [one for one in versions if one.component == "kube-apiserver"]
        pods = [one for one in servers if one.role == CONTROL_PLANE]
        nodes = [one for one in versions if one.role == CONTROL_PLANE]
        self._oldest_server = min(
            filter(None, map(_line_of, pods or nodes + servers)), default=None
        )

    def rule(self, use: Use) -> Ruling:
        context, line, oldest = self._context, _line_of(use), self._oldest_server
        if not line:
            return Ruling(UNKNOWN, "This is not a version.", may_break=True)
        start, end, name = context.start.line, context.end.line, line_name(line)
        if use.component == "kubectl":
            words = f"kubectl {name} is supported only within one minor version of the server"
            found = Ruling(REVIEW, f"{words} {_POLICY}.", None, f"kubectl {context.target}")
            return found if abs(line[1] - end[1]) > 1 else Ruling(FINE)
        if use.component == "kubelet" and (found := _kubelet(line, end)).verdict != FINE:
            return found
        if oldest and line > oldest and use.component == "kubelet":
            words = f"Its kubelet {name} is newer than an API server at {line_name(oldest)}"
            return Ruling(REVIEW, f"{words} {_POLICY}. Upgrade all API servers before any kubelet.")
        is_server = use.component == "kube-apiserver"
        if (is_server and line != start) or (
            use.role == CONTROL_PLANE and line == oldest and line < start
        ):
            words = (
                f"The control plane runs {name} here, but the audit starts from {context.start}."
            )
            return Ruling(REVIEW, words, may_break=line < start)
        return Ruling(FINE)


def _newest_server(kubelet: Line) -> Line:
    return kubelet[0], kubelet[1] + (3 if kubelet >= _THREE_BEHIND else 2)


def _kubelet(line: Line, end: Line) -> Ruling:
    written = line_name(line)
    if line > end:
        return Ruling(BREAKS, f"Its kubelet {written} may not be newer than the server {_POLICY}.")
    newest = _newest_server(line)
    if end <= newest:
        return Ruling(FINE)
    beyond = (newest[0], newest[1] + 1)
    lines = ((end[0], minor) for minor in range(max(end[1] - 3, 0), end[1] + 1))
    oldest = next(one for one in lines if _newest_server(one) >= end)
    return Ruling(
        BREAKS,
        f"Its kubelet {written} works with servers up to {line_name(newest)} {_POLICY}. Upgrade "
        f"the node before the control plane goes to {line_name(beyond)}.",
        beyond,
        f"kubelet {line_name(oldest)} or later",
    )


def hops(context: UpgradeContext) -> tuple[str, Ruling] | None:
    """The way from the start to the target, if that is more than one step."""
    start, end = context.start.line, context.end.line
    if end[1] - start[1] < 2:
        return None
    way = " → ".join(line_name((end[0], minor)) for minor in range(start[1], end[1] + 1))
    words = f"The control plane may not skip a minor version {_POLICY}"
    return way, Ruling(REVIEW, f"{words}, so this takes {end[1] - start[1]} hops: {way}.")
