"""A binary shows hidden metrics only for the line just before its own, and refuses any other."""

import re

from relgraph.graph.model.versions import line_name
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, REVIEW, Ruling

FLAG_NAME = "--show-hidden-metrics-for-version"


def of_flag(context: UpgradeContext, value: str) -> Ruling | None:
    before = line_name((context.end.major, context.end.minor - 1))
    if value in ("", before):
        return None
    words = f"A binary of {context.target} takes only {before} here, or no value."
    if re.fullmatch(r"[\d.]+", value):
        return Ruling(BREAKS, words, context.end.line)
    return Ruling(REVIEW, f"Its value is a variable, or no version. {words}", may_break=True)
