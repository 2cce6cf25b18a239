"""The one account of what stops working in which version, how surely, and what replaces it."""

from functools import cached_property

from relgraph.graph.model import lifecycles as kinds
from relgraph.graph.model.lifecycles import (
    API,
    FLAG,
    GATE,
    METRIC,
    NOTES,
    PLUGIN,
    STOPPING,
    Thing,
    phase_in,
)
from relgraph.graph.model.versions import Line, line_name
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.apis import Apis
from relgraph.queries.evidence.lifecycles.by_phase import by_phase
from relgraph.queries.evidence.lifecycles.coverage import (
    note_lacking,
    notes_cover,
    without_lifecycle,
)
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, REVIEW, Ruling

SETTINGS = ("true", "false")
_LONGEST_CHAIN = 20


class Judge:
    def __init__(self, context: UpgradeContext) -> None:
        self.context = context

    @cached_property
    def apis(self) -> Apis:
        return Apis(self.context)

    def load(self, things: list[Thing]) -> None:
        self.context.load(one for one in things if one.kind != API)
        if names := {one.name for one in things if one.kind == API}:
            self.apis.load(names)

    def rule(self, thing: Thing, setting: str | None = None, line: Line | None = None) -> Ruling:
        """What the target does to a thing; or `line`, where the target emulates that one."""
        context, line = self.context, line or self.context.end.line
        if thing.kind == API:
            found = self.apis.judge(thing.name, line)
        elif thing.kind == GATE and not setting:
            found = self._either_setting(thing, line)
        elif context.lifecycle(thing).phases:
            found = by_phase(context, thing, setting, line)
            if found.verdict != BREAKS and not found.may_break:
                found = self._changed(thing, line) or found
            if found.verdict in verdicts.VERDICTS:
                found = found._replace(replacement=self.replacement(thing, found.replacement, line))
        else:
            found = without_lifecycle(context, thing)
        if found.verdict != BREAKS:
            note_lacking(context, thing, found)
        return (
            verdicts.WORKS if found == verdicts.UNCHECKED and notes_cover(context, thing) else found
        )

    def _either_setting(self, gate: Thing, line: Line) -> Ruling:
        on, off = (self.rule(gate, setting, line) for setting in SETTINGS)
        worse = min(on, off, key=lambda one: (one.verdict != BREAKS, one.verdict != REVIEW))
        is_open = worse.verdict == BREAKS and on.verdict != off.verdict
        return worse._replace(verdict=REVIEW, may_break=True) if is_open else worse

    def _changed(self, thing: Thing, line: Line) -> Ruling | None:
        """For something that goes on working, what the upgrade does to it. A new default does
        nothing to those who set it."""
        if line != self.context.end.line:
            return None
        brought, lifecycle = self.context.brought, self.context.lifecycle(thing)
        # A gate's other sources say exactly what a note only hints at.
        is_documented = thing.kind == GATE and any(one.source != NOTES for one in lifecycle.steps)
        if (mentions := brought(thing, [kinds.MENTIONED])) and not is_documented:
            words = "A note names it and speaks of an end, but what it does to it is not clear"
            return verdicts.doubt(words, mentions[-1])
        if actions := brought(thing, [kinds.ACTION]):
            return verdicts.review("A note that requires action names it", actions[-1])
        return None

    def defaults(self, gate: Thing, line: Line) -> list[str]:
        """What each source gives, the most reliable first."""
        reached = [one for one in self.context.lifecycle(gate).steps if one.line <= line]
        values = {one.source: one.value for one in reached if one.value}
        sources = (kinds.GATE_LIST, kinds.GATE_PAGE, kinds.FLAG_PAGE)
        return [values[source] for source in sources if source in values]

    def replacement(self, thing: Thing, first: str | None, line: Line) -> str | None:
        """The last one named that the line has. One that is gone too may have one of its own."""
        if thing.kind not in (FLAG, GATE, METRIC, PLUGIN):
            return first
        waiting, seen = [first, *self._named_for(thing)], {thing.name, None}
        while waiting and len(seen) < _LONGEST_CHAIN:
            if (name := waiting.pop()) in seen or not name:
                continue
            seen.add(name)
            successor = thing._replace(name=name)
            phase = phase_in(self.context.lifecycle(successor).phases, line, "true")
            is_listed = line in self.context.editions.lines(kinds.METRIC_PAGE, thing.kind)
            if phase.state not in STOPPING and not (
                is_listed and phase.state == kinds.UNKNOWN_STATE
            ):
                return name
            waiting += self._named_for(successor)
        return None

    def _named_for(self, thing: Thing) -> list[str | None]:
        return [one.replacement for one in self.context.lifecycle(thing).steps]

    def stopped_by_upgrade(self, things: list[Thing]) -> list[tuple[Thing, str | None, Ruling]]:
        """Those that work at the start and may not in the target, with a gate's setting."""
        self.load(things)
        found = []
        for thing in things:
            phases, ends = self.context.lifecycle(thing).phases, self.context
            for setting in SETTINGS if thing.kind == GATE else (None,):
                before, after = (phase_in(phases, v.line, setting) for v in (ends.start, ends.end))
                is_new = before.state != after.state or before.is_certain < after.is_certain
                # A metric's references begin long after many went.
                if thing.kind == METRIC and after.since and after.since <= ends.start.line:
                    is_new = is_new and before.state not in STOPPING
                if is_new and after.state in STOPPING and after.state != kinds.ABSENT:
                    ruling = self.rule(thing, setting)
                    found += [(thing, after.setting, ruling)] * (ruling.verdict in (BREAKS, REVIEW))
        return list(dict.fromkeys(found))

    def ends_of(self, thing: Thing) -> list[str]:
        """From which line on it is locked, off or gone, in words."""
        phases, words = self.context.lifecycle(thing).phases, []
        for state in (kinds.LOCKED, kinds.MIGRATED, kinds.DISABLED, kinds.REMOVED):
            phase = kinds.final_phase(phases, state)
            if phase and (phase.is_certain or phase.since):
                is_sure = phase.is_certain or state == kinds.MIGRATED
                line = line_name(phase.since or phase.line)
                words.append(f"{state} in {line}" if is_sure else f"possibly {state} in {line}")
        return words
