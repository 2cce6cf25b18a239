"""A gate is settable, then locked to one value, then removed.

Kubernetes' own list of gates is right wherever it speaks. Elsewhere the binaries' lists of settable
gates, the gates' pages and the notes have to be weighed.
"""

from relgraph.graph.annotate.phases.sources import NOT_COVERED, WORKING, Sources, certain, uncertain
from relgraph.graph.model.lifecycles import (
    ABSENT,
    ALPHA,
    BETA,
    DEPRECATED,
    DROPPED,
    FLAG_PAGE,
    GATE_LIST,
    GATE_PAGE,
    INTRODUCED,
    LISTED,
    LOCKED,
    NOTES,
    REMOVED,
    RENAMED,
    STABLE,
    STAGES,
    UNLOCKED,
    Milestone,
    Phase,
)
from relgraph.graph.model.versions import line_name

_LINES_UNTIL_REMOVAL = 3
# Of the gates that went stable before this line, several stayed settable for years, and some
# pages end too late.
_LOCKED_AS_A_RULE = (1, 25)
_STAGES = (*STAGES, DEPRECATED)
_GONE = "Removed: naming it stops the component"


def phase(sources: Sources, setting: str) -> Phase:
    if found := _by_own_list(sources, setting):
        return found
    has_list = sources.has_edition(FLAG_PAGE)
    if has_list and sources.is_listed(FLAG_PAGE):
        return _settable(sources, setting)
    removed, locked = _removed(sources), _locked(sources, setting)
    if found := max(filter(None, (removed, locked)), key=lambda one: one.is_certain, default=None):
        return found
    if sources.thing.component:
        stage = sources.last(*_STAGES)
        return _working(stage) if stage else NOT_COVERED
    if (dropped := sources.in_reference(GATE_LIST)) and dropped.event == DROPPED:
        return uncertain(REMOVED, "A list that may be ahead of this line lacks it", dropped)
    if not any(line >= sources.line for line in sources.lines(GATE_PAGE)):
        return NOT_COVERED
    if stage := sources.last(*_STAGES, source=GATE_PAGE):
        return _unlisted(sources, stage, has_list)
    return _without_stage(sources, has_list)


def _by_own_list(sources: Sources, setting: str) -> Phase | None:
    """A list has each gate's past, and drops a gate when the code does."""
    stage, dropped = (
        sources.last(*_STAGES, source=GATE_LIST),
        sources.last(DROPPED, source=GATE_LIST),
    )
    if dropped and not sources.is_listed(GATE_LIST) and sources.is_exact(GATE_LIST, dropped.line):
        return certain(REMOVED, _GONE, sources.last(REMOVED, source=NOTES), dropped)
    ending = sources.next(DROPPED, source=GATE_LIST)
    later = [one for one in sources.lines(GATE_LIST) if one >= sources.line]
    is_kept = sources.is_listed(GATE_LIST) or sources.next(LISTED, INTRODUCED, source=GATE_LIST)
    if not (stage and later and is_kept) or (ending and ending.line == later[0]):
        return None
    lock = _lock(sources, GATE_LIST)
    # It gives a renamed gate the past of its old name.
    is_hidden = sources.has_edition(FLAG_PAGE) and not sources.in_reference(FLAG_PAGE)
    if is_hidden and stage.event in (ALPHA, BETA) and not lock and sources.line < later[0]:
        return None
    return (
        _lock_of(stage.value, lock, stage) if lock and setting != stage.value else _working(stage)
    )


def _lock_of(value: str | None, *grounds: Milestone | None) -> Phase:
    return certain(LOCKED, f"Locked to {value}: the other value stops the component", *grounds)


def _working(stage: Milestone) -> Phase:
    return certain(DEPRECATED, "Deprecated", stage) if stage.event == DEPRECATED else WORKING


def _lock(sources: Sources, source: str) -> Milestone | None:
    found = sources.last(LOCKED, UNLOCKED, source=source)
    return found if found and found.event == LOCKED else None


def _settable(sources: Sources, setting: str) -> Phase:
    """The binary's own list has it, so it can be named."""
    lock, told = _lock(sources, GATE_PAGE) or _lock(sources, NOTES), sources.last(REMOVED)
    words = f"The sources disagree: the {FLAG_PAGE} lists it as settable"
    if told and told.line == sources.line:
        return uncertain(REMOVED, words, told)
    stage = sources.last(*_STAGES, source=GATE_PAGE)
    if lock and lock.line == sources.line and setting != (stage or lock).value:
        return uncertain(LOCKED, words, lock)
    return WORKING


def _removed(sources: Sources) -> Phase | None:
    shown, told = (sources.last(REMOVED, source=one) for one in (GATE_PAGE, NOTES))
    renamed = sources.last(RENAMED)
    if shown and not told and (later := sources.next(REMOVED, source=NOTES)):
        return uncertain(REMOVED, "The sources disagree on when it is removed", shown, later)
    if shown:
        found = certain(REMOVED, _GONE, shown, told, renamed)
        return found._replace(since=min(shown.line, told.line)) if told else found
    if (
        not told
        and renamed
        and not sources.last(*_STAGES, source=GATE_PAGE)
        and renamed.source == NOTES
    ):
        return uncertain(REMOVED, "A note renames it", renamed)
    if not told:
        is_gone = renamed and renamed.source == GATE_PAGE and sources.in_reference(FLAG_PAGE)
        return (
            certain(REMOVED, "Renamed: the old name stops the component", renamed)
            if is_gone
            else None
        )
    stage = sources.last(*_STAGES, source=GATE_PAGE)
    coming = sources.next(REMOVED, source=GATE_PAGE)
    if stage and stage.line > told.line:
        return None
    if coming and coming.line[1] > told.line[1] + 1:
        return uncertain(REMOVED, "The sources disagree on whether it is removed", told, coming)
    # A page's last version can be one too many, and some pages are never closed.
    return certain(REMOVED, _GONE, told, renamed)


def _locked(sources: Sources, setting: str) -> Phase | None:
    if lock := _lock(sources, GATE_LIST):
        return _lock_of(lock.value, lock) if setting != lock.value else None
    stage, told = sources.last(*_STAGES, source=GATE_PAGE), _lock(sources, NOTES)
    lock = _lock(sources, GATE_PAGE) or told
    if told and told.value and not sources.thing.component:
        return _lock_of(told.value, told) if setting != told.value else None
    if not stage or not stage.value:
        # A gate is on once it is stable.
        value = (lock and lock.value) or ("true" if sources.last(STABLE) else None)
        if lock and value and setting != value and not sources.thing.component:
            return _lock_of(value, lock)
        is_other = lock and setting != value
        return uncertain(LOCKED, "A note locks it", lock) if is_other else None
    if setting == stage.value or not (lock or stage.event in (STABLE, DEPRECATED)):
        return None
    is_stated = lock and (lock.source == GATE_PAGE or stage.event in (STABLE, DEPRECATED))
    # A gate that has only just been switched on is most often left settable for a version.
    earlier = [
        one for one in sources.reached if one.source == GATE_PAGE and one.line < sources.line
    ]
    is_fresh = bool(earlier) and earlier[-1].value != stage.value
    if (is_stated or _implies_lock(sources, stage)) and (told or not is_fresh):
        return _lock_of(stage.value, lock, stage)
    if stage.event == DEPRECATED and sources.next(LOCKED, source=GATE_PAGE):
        return None
    return uncertain(LOCKED, f"It may be locked to {stage.value}", lock, stage)


def _implies_lock(sources: Sources, stage: Milestone) -> bool:
    """Older pages do not give the lock, but a gate that was removed was locked on going stable."""
    removal = sources.next(REMOVED)
    is_gone_since = any(one > stage.line for one in sources.lines(GATE_LIST)) and not sources.last(
        *_STAGES, source=GATE_LIST
    )
    if (
        stage.event != STABLE
        or not (removal or is_gone_since)
        or sources.next(LOCKED, STABLE, UNLOCKED)
    ):
        return False
    is_prompt = removal is not None and removal.line[1] - stage.line[1] < _LINES_UNTIL_REMOVAL
    return not sources.last(UNLOCKED) and (is_prompt or stage.line >= _LOCKED_AS_A_RULE)


def _unlisted(sources: Sources, stage: Milestone, has_list: bool) -> Phase:
    """Its page says that the line has it. The binary's list leaves out the stable ones."""
    coming = sources.next(REMOVED)
    if stage.event not in (STABLE, DEPRECATED):
        words = f"The sources disagree: the {FLAG_PAGE} does not list it"
        found = uncertain(REMOVED, words, sources.in_reference(FLAG_PAGE), stage)
        return found if has_list else WORKING
    if stage.event == STABLE and not coming:
        if sources.line[1] - stage.line[1] >= _LINES_UNTIL_REMOVAL:
            words = "A gate that has been stable this long is usually removed"
            return uncertain(REMOVED, words, stage)._replace(since=None)
    elif (
        coming
        and coming.line[1] == sources.line[1] + 1
        and sources.line <= _LOCKED_AS_A_RULE
        and not sources.next(REMOVED, source=NOTES)
    ):
        words = "By its page this is its last version, and old pages are often one version late"
        return uncertain(REMOVED, words, coming)._replace(since=sources.line)
    return _working(stage)


def _without_stage(sources: Sources, has_list: bool) -> Phase:
    # No binary's list has a gate that is locked, and its page can come late.
    told = sources.last(LOCKED, STABLE, DEPRECATED, source=NOTES)
    if told and sources.line[1] - told.line[1] < _LINES_UNTIL_REMOVAL:
        return _working(sources.last(*_STAGES) or told)
    comings = (sources.next(*_STAGES, source=one) for one in (GATE_PAGE, GATE_LIST))
    if coming := next(filter(None, comings), None) or sources.next(INTRODUCED):
        # A fix's gate is often cherry-picked to older lines, and its page does not say so.
        is_far = coming.event == ALPHA or coming.line[1] > sources.line[1] + 1
        conclude = certain if has_list and is_far else uncertain
        return conclude(ABSENT, f"It comes only in {line_name(coming.line)}", coming)
    known = sources.last(RENAMED) or sources.nearest
    return uncertain(REMOVED, "It has no page, and no reference lists it", known)._replace(
        since=None
    )
