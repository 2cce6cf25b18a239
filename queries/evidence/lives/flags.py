"""A flag's page omits some that still work, so it takes a note to say that one is gone."""

from relgraph.graph.lifecycles import (
    DEPRECATED,
    FLAG,
    FLAG_PAGE,
    INTRODUCED,
    NOTES,
    REMOVED,
    RENAMED,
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
from relgraph.queries.records.milestones import names_of_type


def judge_flag(outlook: Outlook, flag: Thing) -> Ruling:
    life = outlook.life(flag)
    removal = life.last(REMOVED)
    if not outlook.has_edition(FLAG_PAGE, FLAG, flag.component):
        outlook.lacking.add(f"the {FLAG_PAGE} of {flag.component}")
        if removal:
            return ruling(
                REVIEW, "A note removes it, and no reference is there to confirm that", removal
            )
        return changed(life) or Ruling(NOT_CHECKED)
    if life.is_listed(FLAG_PAGE):
        return _listed(outlook, flag, life)
    dropped = life.listing(FLAG_PAGE)
    # A page that was still listing it long after the note shows that the note meant something else.
    if removal and not (dropped and _outlived(outlook, flag, removal.line, dropped.line)):
        found = ruling(BREAKS, f"Removed from {flag.component}", removal, dropped)
        return found._replace(replacement=life.replacement)
    if doubted := latest(life.doubted, [REMOVED]):
        words = "A note removes it, but that was reverted, or left out of the final release's notes"
        return ruling(REVIEW, words, doubted, dropped)
    if dropped:
        words = (
            f"Not in the reference of {outlook.target}: it is removed, or hidden and still works"
        )
        return ruling(REVIEW, words, dropped, removal or life.last(RENAMED, DEPRECATED))
    if coming := life.next(INTRODUCED):
        return ruling(REVIEW, f"Not in the reference before {line_name(coming.line)}", coming)
    if life.every:
        words = "Only notes name it: it is removed, or hidden and still works"
        return ruling(REVIEW, words, life.last(RENAMED, DEPRECATED) or life.every[-1])
    known = names_of_type(outlook.session, "ComponentFlag")
    return unknown(flag.name, f"this flag of {flag.component}", () if flag.name in known else known)


def _outlived(outlook: Outlook, flag: Thing, removed: Line, dropped: Line) -> bool:
    editions = outlook.editions.items()
    own = (one for one, is_exact in editions if is_exact and one.program == flag.component)
    return any(removed < one.line < dropped for one in own)


def _listed(outlook: Outlook, flag: Thing, life: Life) -> Ruling:
    listing = life.listing(FLAG_PAGE)
    is_exact = outlook.is_exact(FLAG_PAGE, FLAG, flag.component)
    removal = latest(life.new if is_exact else life.reached, [REMOVED, RENAMED])
    if removal and listing and removal.line >= listing.line:
        words = f"The sources disagree: the reference of {outlook.target} still lists it"
        return ruling(REVIEW, words, removal)
    if found := changed(life):
        return found
    shown = life.last(DEPRECATED, source=FLAG_PAGE)
    # The reference overrules an old note, which may have been about a part of the flag.
    told = latest(life.reached if shown else life.new, [DEPRECATED], NOTES)
    if not (shown or told):
        return Ruling(FINE)
    coming = life.next(REMOVED)
    words = f"Deprecated, and removed in {line_name(coming.line)}" if coming else "Deprecated"
    # The first edition only shows that it was deprecated by then.
    first = outlook.lines(FLAG_PAGE, FLAG, flag.component)[0]
    dated = [step.line for step in (shown, told) if step and (step.by or step.line != first)]
    return ruling(DEPRECATED_USE, words, shown, told, coming)._replace(
        since=min(dated, default=None)
    )
