"""A gate is settable, then locked to one value, then removed."""

from relgraph.graph.lifecycles import (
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
from relgraph.graph.versions import Line, line_name
from relgraph.queries.evidence.lives.outlook import (
    BREAKS,
    DEPRECATED_USE,
    FINE,
    NOT_CHECKED,
    REVIEW,
    Life,
    Outlook,
    Ruling,
    changed,
    latest,
    ruling,
    unknown,
)
from relgraph.queries.records.milestones import Step, names_of_type

_ALWAYS_THERE = ("AllAlpha", "AllBeta")
_LINES_UNTIL_REMOVAL = 3
# Of the gates that went stable before this line, several stayed settable for years.
_LOCKED_AS_A_RULE = (1, 25)
_STAGES = (*STAGES, DEPRECATED)


def judge_gate(outlook: Outlook, gate: Thing, value: str | None) -> Ruling:
    life = outlook.life(gate)
    if gate.name in _ALWAYS_THERE:
        return Ruling(FINE)
    has_list = outlook.has_edition(FLAG_PAGE, GATE)
    has_pages = any(line >= outlook.end.line for line in outlook.lines(GATE_PAGE, GATE))
    if not has_pages and not gate.component:
        outlook.lacking.add(f"the {GATE_PAGE}s")
    if has_list and life.is_listed(FLAG_PAGE):
        return _listed(outlook, life, value)
    found = _removed(outlook, life, has_list) or _locked(life, value, outlook.end.line)
    if found or gate.component or not has_pages:
        return found or _changed(life) or Ruling(NOT_CHECKED)
    if life.last(*_STAGES, source=GATE_PAGE):
        return _unlisted(outlook, life, has_list)
    if coming := life.next(*_STAGES, source=GATE_PAGE) or life.next(INTRODUCED):
        # A fix's gate is often picked to the patches of older lines, and its page does not say so.
        is_far = coming.event == ALPHA or coming.line[1] > outlook.end.minor + 1
        is_sure = has_list and is_far and not outlook.has_note_on(gate)
        words = f"It comes only in {line_name(coming.line)}"
        return ruling(BREAKS if is_sure else REVIEW, words, coming)
    known = names_of_type(outlook.session, "FeatureGate")
    if life.every:
        words = f"It has no page, and no reference lists it in {outlook.target}"
        return ruling(REVIEW, words, life.last(RENAMED) or (life.reached or life.every)[-1])
    return unknown(
        gate.name, "the stages of this gate" if gate.name in known else "this gate", known
    )


def _listed(outlook: Outlook, life: Life, value: str | None) -> Ruling:
    """The binary's own list has it, so it can be named."""
    lock = _lock(life)
    against = life.last(REMOVED, source=GATE_PAGE) or latest(life.new, [REMOVED])
    if against := against or (lock if lock and value != _default(life) else None):
        words = f"The sources disagree: the {FLAG_PAGE} of {outlook.target} lists it as settable"
        return ruling(REVIEW, words, against)
    return _changed(life) or Ruling(FINE)


def _removed(outlook: Outlook, life: Life, has_list: bool) -> Ruling | None:
    shown, told = (life.last(REMOVED, source=one) for one in (GATE_PAGE, NOTES))
    renamed = life.last(RENAMED)
    if shown and not told and (later := life.next(REMOVED, source=NOTES)):
        return ruling(REVIEW, "The sources disagree on when it is removed", shown, later)
    if shown:
        since = min(shown.line, told.line) if told else None
        return ruling(
            BREAKS, "Removed: naming it stops the component", shown, told, renamed, since=since
        )
    if not told:
        is_gone = renamed and renamed.source == GATE_PAGE and life.listing(FLAG_PAGE)
        return ruling(REVIEW, "It was renamed", renamed) if is_gone else None
    stage, coming = life.last(*_STAGES, source=GATE_PAGE), life.next(REMOVED, source=GATE_PAGE)
    if stage and stage.line > told.line:
        return None
    if coming and coming.line[1] > told.line[1] + 1:
        return ruling(REVIEW, "The sources disagree on whether it is removed", told, coming)
    # A page's last version can be one too many, and some pages are never closed.
    if has_list or told.program:
        return ruling(BREAKS, "Removed: naming it stops the component", told, renamed)
    return ruling(REVIEW, "A note removes it, and no reference is there to confirm that", told)


def _lock(life: Life) -> Step | None:
    step = life.last(LOCKED, UNLOCKED, source=GATE_PAGE) or life.last(LOCKED, UNLOCKED)
    return step if step and step.event == LOCKED else None


def _default(life: Life) -> str | None:
    stage = life.last(*_STAGES, source=GATE_PAGE)
    return stage.value if stage else None


def _locked(life: Life, value: str | None, end: Line) -> Ruling | None:
    stage, lock = life.last(*_STAGES, source=GATE_PAGE), _lock(life)
    if not stage:
        return ruling(REVIEW, "A note locks it", lock) if lock and value != "true" else None
    if value == stage.value or not (lock or stage.event in (STABLE, DEPRECATED)):
        return None
    is_stated = lock and (lock.source == GATE_PAGE or stage.event in (STABLE, DEPRECATED))
    # A gate that has only just been switched on is most often left settable for a version.
    earlier = [one for one in life.reached if one.source == GATE_PAGE and one.line < end]
    is_fresh = bool(earlier) and earlier[-1].value != stage.value
    is_told = lock and life.last(LOCKED, source=NOTES)
    if (
        value
        and stage.value
        and (is_stated or _implies_lock(life, stage))
        and (is_told or not is_fresh)
    ):
        words = f"Locked to {stage.value}: setting it to {value} stops the component"
        return ruling(BREAKS, words, lock, stage)
    if stage.event == DEPRECATED and life.next(LOCKED, source=GATE_PAGE):
        return None
    return ruling(REVIEW, f"It may be locked to {stage.value}", lock, stage)


def _implies_lock(life: Life, stage: Step) -> bool:
    """Older pages do not give the lock, but a gate that was removed was locked on going stable."""
    removal = life.next(REMOVED)
    if stage.event != STABLE or not removal or life.next(LOCKED, STABLE) or life.last(UNLOCKED):
        return False
    is_prompt = removal.line[1] - stage.line[1] < _LINES_UNTIL_REMOVAL
    return not life.next(UNLOCKED) and (is_prompt or stage.line >= _LOCKED_AS_A_RULE)


def _unlisted(outlook: Outlook, life: Life, has_list: bool) -> Ruling:
    """Its page says that the target has it. The binary's list leaves out the stable ones."""
    stage, coming = life.last(*_STAGES, source=GATE_PAGE), life.next(REMOVED)
    assert stage
    if stage.event not in (STABLE, DEPRECATED):
        if has_list:
            words = f"The sources disagree: the {FLAG_PAGE} of {outlook.target} does not list it"
            return ruling(REVIEW, words, life.listing(FLAG_PAGE), stage)
        return _changed(life) or Ruling(FINE)
    if stage.event == STABLE and not coming:
        if outlook.end.minor - stage.line[1] >= _LINES_UNTIL_REMOVAL:
            return ruling(REVIEW, "A gate that has been stable this long is usually removed", stage)
        return _changed(life) or Ruling(FINE)
    if coming and coming.line[1] == outlook.end.minor + 1 and not life.next(REMOVED, source=NOTES):
        words = "By its page this is its last version, and such pages are often one version late"
        return ruling(REVIEW, words, coming, since=outlook.end.line)
    when = f", and removed in {line_name(coming.line)}" if coming else ""
    return _changed(life) or ruling(
        DEPRECATED_USE, f"{stage.event.capitalize()}{when}", stage, coming
    )


def _changed(life: Life) -> Ruling | None:
    stages = [step for step in life.reached if step.source == GATE_PAGE and step.event in _STAGES]
    before = [step for step in stages if step not in life.new]
    if not before:
        return changed(life)
    if stages[-1].value != before[-1].value:
        flip = next(one for one in stages[len(before) :] if one.value == stages[-1].value)
        return ruling(REVIEW, f"Its default changes to {flip.value}", flip)
    return changed(life._replace(new=[step for step in life.new if step.event == ACTION]))
