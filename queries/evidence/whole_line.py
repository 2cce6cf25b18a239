"""A release line has an answer only if all its patches agree."""

from collections.abc import Mapping
from itertools import groupby

from relgraph.graph.model.versions import Version
from relgraph.queries.evidence.containment import Containment
from relgraph.queries.evidence.cves.claim import FIXED, NOT_AFFECTED

_YES = Containment.YES.value
_SAME_AS = {FIXED: _YES, NOT_AFFECTED: _YES, Containment.NO.value: Containment.NOT_LISTED.value}


def depends_on_patch(answers: Mapping[Version, str], came_in: Version | None) -> str | None:
    """How the patches differ, if they do. `came_in` is the release that proves the last one's yes.

    It tells of the earlier patches too, where the graph lacks those.
    """
    first = min(answers)
    if len({_SAME_AS.get(answer, answer) for answer in answers.values()}) == 1:
        is_patch = came_in and came_in.line == first.line and not came_in.on_main
        is_late = is_patch and came_in and came_in <= first and answers[first] == _YES
        return f"it depends on the patch: yes from {came_in} on" if is_late else None
    runs = [(answer, list(own)) for answer, own in groupby(sorted(answers), answers.__getitem__)]
    *earlier, (last, latest) = runs
    told = [
        f"{answer} in {' to '.join(map(str, dict.fromkeys((own[0], own[-1]))))}"
        for answer, own in earlier
    ]
    return f"it depends on the patch: {', '.join(told)}, and {last} from {latest[0]} on"
