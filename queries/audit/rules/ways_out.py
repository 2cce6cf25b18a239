"""What else in the files can keep a thing working: a gate, a driver, a second label."""

from relgraph.graph.model.lifecycles import DISABLED, MIGRATED, PROVIDER, Thing
from relgraph.queries.audit.inputs.uses import AVOIDS, Use
from relgraph.queries.evidence.lifecycles.judge import Judge
from relgraph.queries.evidence.lifecycles.verdicts import (
    BREAKS,
    DEPRECATED_USE,
    REVIEW,
    WORKS,
    Ruling,
)


def of_provider(
    judge: Judge,
    found: Ruling,
    use: Use,
    gates: set[tuple[str, str | None, str | None]],
) -> Ruling:
    """`gates` has each gate that may apply, with its binary and its setting."""
    provider = Thing(PROVIDER, use.name)
    steps = judge.context.lifecycle(provider).steps if found.state == DISABLED else ()
    for gate in (one.remark for one in steps if one.event == DISABLED):
        if (gate, use.component, "false") in gates:
            words = f"It works only while {gate} is false. {found.evidence}"
            return found._replace(verdict=DEPRECATED_USE, evidence=words, may_break=False)
    return found


def with_driver(found: Ruling) -> Ruling:
    return WORKS if found.state == MIGRATED else found


def of_selector(found: Ruling, use: Use) -> Ruling:
    if found.replacement in (use.value or "").split():
        return WORKS
    if found.verdict != BREAKS or not use.value:
        return found
    aside = (
        "The Pod is no longer kept off those nodes"
        if use.role == AVOIDS
        else "Another term may still match"
    )
    return found._replace(verdict=REVIEW, evidence=f"{aside}. {found.evidence}", may_break=True)
