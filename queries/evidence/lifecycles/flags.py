"""A flag's page omits some that still work, so it takes a note to say that one is gone."""

from relgraph.graph.model.lifecycles import (
    DEPRECATED,
    FLAG,
    FLAG_PAGE,
    NOTES,
    REMOVED,
    RENAMED,
    Thing,
)
from relgraph.graph.model.versions import Line
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.upgrade_context import Lifecycle, UpgradeContext, latest
from relgraph.queries.evidence.lifecycles.verdicts import Ruling
from relgraph.queries.store.milestones import names_of_type


def judge_flag(context: UpgradeContext, flag: Thing) -> Ruling:
    lifecycle = context.lifecycle(flag)
    removal = lifecycle.last(REMOVED)
    if not context.has_edition(FLAG_PAGE, FLAG, flag.component):
        context.lacking.add(f"the {FLAG_PAGE} of {flag.component}")
        if removal:
            return verdicts.unconfirmed(removal)
        return verdicts.changed(lifecycle) or verdicts.UNCHECKED
    if lifecycle.is_listed(FLAG_PAGE):
        return _listed(context, flag, lifecycle)
    dropped = lifecycle.in_reference(FLAG_PAGE)
    # A page that was still listing it long after the note shows that the note meant something else.
    if removal and not (dropped and _outlived(context, flag, removal.line, dropped.line)):
        found = verdicts.breaks(f"Removed from {flag.component}", removal, dropped)
        return found._replace(replacement=lifecycle.replacement)
    if doubted := latest(lifecycle.doubted, [REMOVED]):
        words = "A note removes it, but that was reverted, or left out of the final release's notes"
        return verdicts.review(words, doubted, dropped)
    if dropped:
        words = (
            f"Not in the reference of {context.target}: it is removed, or hidden and still works"
        )
        return verdicts.review(words, dropped, removal or lifecycle.last(RENAMED, DEPRECATED))
    if early := verdicts.not_yet_listed(lifecycle):
        return early
    if lifecycle.every:
        words = "Only notes name it: it is removed, or hidden and still works"
        return verdicts.review(words, lifecycle.last(RENAMED, DEPRECATED) or lifecycle.every[-1])
    known = names_of_type(context.session, "ComponentFlag")
    return verdicts.unknown(
        flag.name, f"this flag of {flag.component}", () if flag.name in known else known
    )


def _outlived(context: UpgradeContext, flag: Thing, removed: Line, dropped: Line) -> bool:
    editions = context.editions.items()
    own = (one for one, is_exact in editions if is_exact and one.program == flag.component)
    return any(removed < one.line < dropped for one in own)


def _listed(context: UpgradeContext, flag: Thing, lifecycle: Lifecycle) -> Ruling:
    listed = lifecycle.in_reference(FLAG_PAGE)
    is_exact = context.is_exact(FLAG_PAGE, FLAG, flag.component)
    removal = latest(lifecycle.new if is_exact else lifecycle.reached, [REMOVED, RENAMED])
    if removal and listed and removal.line >= listed.line:
        return verdicts.still_listed(context, removal)
    if found := verdicts.changed(lifecycle):
        return found
    shown = lifecycle.last(DEPRECATED, source=FLAG_PAGE)
    # The reference overrules an old note, which may have been about a part of the flag.
    told = latest(lifecycle.reached if shown else lifecycle.new, [DEPRECATED], NOTES)
    if not (shown or told):
        return verdicts.WORKS
    coming = lifecycle.next(REMOVED)
    # The first edition only shows that it was deprecated by then.
    first = context.lines(FLAG_PAGE, FLAG, flag.component)[0]
    dated = [step.line for step in (shown, told) if step and (step.by or step.line != first)]
    return verdicts.deprecated(shown, told, coming, removal=coming)._replace(
        since=min(dated, default=None)
    )
