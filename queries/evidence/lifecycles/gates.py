"""A gate is settable, then locked to one value, then removed."""

from relgraph.graph.model.lifecycles import (
    ACTION,
    ALPHA,
    DEPRECATED,
    FLAG_PAGE,
    GATE,
    GATE_PAGE,
    INTRODUCED,
    LOCKED,
    NOTES,
    REMOVED,
    RENAMED,
    STABLE,
    STAGES,
    UNLOCKED,
    Thing,
)
from relgraph.graph.model.versions import Line, line_name
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.upgrade_context import Lifecycle, UpgradeContext, latest
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, DEPRECATED_USE, REVIEW, Ruling
from relgraph.queries.store.milestones import Step, names_of_type

_ALWAYS_THERE = ("AllAlpha", "AllBeta")
_LINES_UNTIL_REMOVAL = 3
# Of the gates that went stable before this line, several stayed settable for years.
_LOCKED_AS_A_RULE = (1, 25)
_STAGES = (*STAGES, DEPRECATED)


def judge_gate(context: UpgradeContext, gate: Thing, value: str | None) -> Ruling:
    lifecycle = context.lifecycle(gate)
    if gate.name in _ALWAYS_THERE:
        return verdicts.WORKS
    has_list = context.has_edition(FLAG_PAGE, GATE)
    has_pages = any(line >= context.end.line for line in context.lines(GATE_PAGE, GATE))
    if not has_pages and not gate.component:
        context.lacking.add(f"the {GATE_PAGE}s")
    if has_list and lifecycle.is_listed(FLAG_PAGE):
        return _listed(context, lifecycle, value)
    found = _removed(context, lifecycle, has_list) or _locked(lifecycle, value, context.end.line)
    if found or gate.component or not has_pages:
        return found or _changed(lifecycle) or verdicts.UNCHECKED
    if lifecycle.last(*_STAGES, source=GATE_PAGE):
        return _unlisted(context, lifecycle, has_list)
    if coming := lifecycle.next(*_STAGES, source=GATE_PAGE) or lifecycle.next(INTRODUCED):
        # A fix's gate is often cherry-picked to older lines, and its page does not say so.
        is_far = coming.event == ALPHA or coming.line[1] > context.end.minor + 1
        is_sure = has_list and is_far and not context.has_note_on(gate)
        words = f"It comes only in {line_name(coming.line)}"
        return verdicts.ruling(BREAKS if is_sure else REVIEW, words, coming)
    known = names_of_type(context.session, "FeatureGate")
    if lifecycle.every:
        words = f"It has no page, and no reference lists it in {context.target}"
        return verdicts.review(
            words, lifecycle.last(RENAMED) or (lifecycle.reached or lifecycle.every)[-1]
        )
    return verdicts.unknown(
        gate.name, "the stages of this gate" if gate.name in known else "this gate", known
    )


def _listed(context: UpgradeContext, lifecycle: Lifecycle, value: str | None) -> Ruling:
    """The binary's own list has it, so it can be named."""
    lock = _lock(lifecycle)
    against = lifecycle.last(REMOVED, source=GATE_PAGE) or latest(lifecycle.new, [REMOVED])
    if against := against or (lock if lock and value != _default(lifecycle) else None):
        words = f"The sources disagree: the {FLAG_PAGE} of {context.target} lists it as settable"
        return verdicts.review(words, against)
    return _changed(lifecycle) or verdicts.WORKS


def _removed(context: UpgradeContext, lifecycle: Lifecycle, has_list: bool) -> Ruling | None:
    shown, told = (lifecycle.last(REMOVED, source=one) for one in (GATE_PAGE, NOTES))
    renamed = lifecycle.last(RENAMED)
    if shown and not told and (later := lifecycle.next(REMOVED, source=NOTES)):
        return verdicts.review("The sources disagree on when it is removed", shown, later)
    if shown:
        since = min(shown.line, told.line) if told else None
        return verdicts.breaks(
            "Removed: naming it stops the component", shown, told, renamed, since=since
        )
    if not told:
        is_gone = renamed and renamed.source == GATE_PAGE and lifecycle.in_reference(FLAG_PAGE)
        return verdicts.review("It was renamed", renamed) if is_gone else None
    stage, coming = (
        lifecycle.last(*_STAGES, source=GATE_PAGE),
        lifecycle.next(REMOVED, source=GATE_PAGE),
    )
    if stage and stage.line > told.line:
        return None
    if coming and coming.line[1] > told.line[1] + 1:
        return verdicts.review("The sources disagree on whether it is removed", told, coming)
    # A page's last version can be one too many, and some pages are never closed.
    if has_list or told.program:
        return verdicts.breaks("Removed: naming it stops the component", told, renamed)
    return verdicts.unconfirmed(told)


def _lock(lifecycle: Lifecycle) -> Step | None:
    step = lifecycle.last(LOCKED, UNLOCKED, source=GATE_PAGE) or lifecycle.last(LOCKED, UNLOCKED)
    return step if step and step.event == LOCKED else None


def _default(lifecycle: Lifecycle) -> str | None:
    stage = lifecycle.last(*_STAGES, source=GATE_PAGE)
    return stage.value if stage else None


def _locked(lifecycle: Lifecycle, value: str | None, end: Line) -> Ruling | None:
    stage, lock = lifecycle.last(*_STAGES, source=GATE_PAGE), _lock(lifecycle)
    if not stage:
        return verdicts.review("A note locks it", lock) if lock and value != "true" else None
    if value == stage.value or not (lock or stage.event in (STABLE, DEPRECATED)):
        return None
    is_stated = lock and (lock.source == GATE_PAGE or stage.event in (STABLE, DEPRECATED))
    # A gate that has only just been switched on is most often left settable for a version.
    earlier = [one for one in lifecycle.reached if one.source == GATE_PAGE and one.line < end]
    is_fresh = bool(earlier) and earlier[-1].value != stage.value
    is_told = lock and lifecycle.last(LOCKED, source=NOTES)
    if (
        value
        and stage.value
        and (is_stated or _implies_lock(lifecycle, stage))
        and (is_told or not is_fresh)
    ):
        words = f"Locked to {stage.value}: setting it to {value} stops the component"
        return verdicts.breaks(words, lock, stage)
    if stage.event == DEPRECATED and lifecycle.next(LOCKED, source=GATE_PAGE):
        return None
    return verdicts.review(f"It may be locked to {stage.value}", lock, stage)


def _implies_lock(lifecycle: Lifecycle, stage: Step) -> bool:
    """Older pages do not give the lock, but a gate that was removed was locked on going stable."""
    removal = lifecycle.next(REMOVED)
    if (
        stage.event != STABLE
        or not removal
        or lifecycle.next(LOCKED, STABLE)
        or lifecycle.last(UNLOCKED)
    ):
        return False
    is_prompt = removal.line[1] - stage.line[1] < _LINES_UNTIL_REMOVAL
    return not lifecycle.next(UNLOCKED) and (is_prompt or stage.line >= _LOCKED_AS_A_RULE)


def _unlisted(context: UpgradeContext, lifecycle: Lifecycle, has_list: bool) -> Ruling:
    """Its page says that the target has it. The binary's list leaves out the stable ones."""
    stage, coming = lifecycle.last(*_STAGES, source=GATE_PAGE), lifecycle.next(REMOVED)
    assert stage
    if stage.event not in (STABLE, DEPRECATED):
        if has_list:
            words = f"The sources disagree: the {FLAG_PAGE} of {context.target} does not list it"
            return verdicts.review(words, lifecycle.in_reference(FLAG_PAGE), stage)
        return _changed(lifecycle) or verdicts.WORKS
    if stage.event == STABLE and not coming:
        if context.end.minor - stage.line[1] >= _LINES_UNTIL_REMOVAL:
            return verdicts.review(
                "A gate that has been stable this long is usually removed", stage
            )
        return _changed(lifecycle) or verdicts.WORKS
    if (
        coming
        and coming.line[1] == context.end.minor + 1
        and not lifecycle.next(REMOVED, source=NOTES)
    ):
        words = "By its page this is its last version, and such pages are often one version late"
        return verdicts.review(words, coming, since=context.end.line)
    when = f", and removed in {line_name(coming.line)}" if coming else ""
    return _changed(lifecycle) or verdicts.ruling(
        DEPRECATED_USE, f"{stage.event.capitalize()}{when}", stage, coming
    )


def _changed(lifecycle: Lifecycle) -> Ruling | None:
    stages = [
        step for step in lifecycle.reached if step.source == GATE_PAGE and step.event in _STAGES
    ]
    before = [step for step in stages if step not in lifecycle.new]
    if not before:
        return verdicts.changed(lifecycle)
    if stages[-1].value != before[-1].value:
        flip = next(one for one in stages[len(before) :] if one.value == stages[-1].value)
        return verdicts.review(f"Its default changes to {flip.value}", flip)
    return verdicts.changed(
        lifecycle._replace(new=[step for step in lifecycle.new if step.event == ACTION])
    )
