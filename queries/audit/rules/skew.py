"""Kubernetes' version skew policy."""

import re

from relgraph.graph.model.versions import Line, line_name
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, FINE, REVIEW, UNKNOWN, Ruling

_POLICY = "(version skew policy)"
# From this line on, a kubelet may be three minor versions behind the API server, and not two.
_THREE_BEHIND = (1, 25)


def judge_version(context: UpgradeContext, program: str, written: str) -> Ruling:
    found = re.match(r"v?(\d{1,3})\.(\d{1,4})", written)
    if not found:
        return Ruling(UNKNOWN, f"'{written[:40]}' is not a version.")
    line, end = (int(found[1]), int(found[2])), context.end.line
    if program == "kubelet":
        return _kubelet(line, written, end)
    if program == "kubectl" and abs(line[1] - end[1]) > 1:
        words = f"kubectl {written} is supported only within one minor version of the server"
        return Ruling(REVIEW, f"{words} {_POLICY}.", None, f"kubectl {context.target}")
    if program == "kube-apiserver" and line != context.start.line:
        return Ruling(
            REVIEW, f"The server runs {written}, but the audit starts from {context.start}."
        )
    return Ruling(FINE)


def _newest_server(kubelet: Line) -> Line:
    return kubelet[0], kubelet[1] + (3 if kubelet >= _THREE_BEHIND else 2)


def _kubelet(line: Line, written: str, end: Line) -> Ruling:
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
