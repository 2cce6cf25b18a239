"""An alpha metric can vanish with no note, and its reference can overlook one that is there."""

import re

from relgraph.graph.lexicon.binaries import METRIC_PREFIXES
from relgraph.graph.lifecycles import (
    DEPRECATED,
    INTRODUCED,
    METRIC,
    METRIC_PAGE,
    NOTES,
    REMOVED,
    RENAMED,
    Thing,
)
from relgraph.graph.versions import line_name
from relgraph.queries.evidence.lives.outlook import (
    BREAKS,
    DEPRECATED_USE,
    FINE,
    NO_LIFE,
    NOT_CHECKED,
    REVIEW,
    Life,
    Outlook,
    Ruling,
    latest,
    ruling,
    unknown,
)
from relgraph.queries.records.milestones import names_of_type


def spellings(series: str) -> list[Thing]:
    """The series of a histogram or a summary have its name and an ending."""
    names = (re.sub(r"_(?:bucket|sum|count)$", "", series), series)
    return [Thing(METRIC, name) for name in dict.fromkeys(names)]


def metric_of(outlook: Outlook, series: str) -> str:
    known = names_of_type(outlook.session, "Metric")
    return next((one.name for one in spellings(series)[::-1] if one.name in known), series)


def judge_metric(outlook: Outlook, series: str) -> Ruling:
    lives = [life for life in map(outlook.life, spellings(series)) if life.every]
    life = max(lives, key=lambda one: one.is_listed(METRIC_PAGE), default=NO_LIFE)
    is_own = series.startswith(METRIC_PREFIXES)
    if not life.every and not is_own:
        return Ruling(NOT_CHECKED)
    removal, deprecation = life.last(REMOVED) or life.last(RENAMED), life.last(DEPRECATED)
    if not outlook.has_edition(METRIC_PAGE, METRIC):
        outlook.lacking.add(f"the {METRIC_PAGE}")
        if removal:
            return ruling(
                REVIEW, "A note says that it is gone, and no reference confirms that", removal
            )
        return (
            ruling(DEPRECATED_USE, "Deprecated", deprecation)
            if deprecation
            else Ruling(NOT_CHECKED)
        )
    if life.is_listed(METRIC_PAGE):
        return _listed(outlook, life)
    dropped, is_exact = life.listing(METRIC_PAGE), outlook.is_exact(METRIC_PAGE, METRIC)
    if removal or (dropped and deprecation and is_exact):
        words = "Removed: a query of it finds nothing"
        found = ruling(BREAKS, words, removal, dropped, None if removal else deprecation)
        return found._replace(replacement=life.replacement)
    if dropped or deprecation:
        words = f"Not in the reference of {outlook.target}, though no note removes it"
        return ruling(REVIEW, words, dropped, deprecation)
    if coming := life.next(INTRODUCED):
        return ruling(REVIEW, f"Not in the reference before {line_name(coming.line)}", coming)
    known = names_of_type(outlook.session, "Metric")
    if life.every or any(one.name in known for one in spellings(series)):
        return Ruling(REVIEW, f"Notes name it, but the reference of {outlook.target} does not.")
    return unknown(spellings(series)[0].name, "this metric", known)


def _listed(outlook: Outlook, life: Life) -> Ruling:
    if removal := latest(life.new, [REMOVED, RENAMED]):
        words = f"The sources disagree: the reference of {outlook.target} still lists it"
        return ruling(REVIEW, words, removal)
    shown, told = (life.last(DEPRECATED, source=one) for one in (METRIC_PAGE, NOTES))
    if shown or told:
        words = "Deprecated. A deprecated metric is hidden in a later version, and then removed"
        return ruling(DEPRECATED_USE, words, shown, told)
    return Ruling(FINE)
