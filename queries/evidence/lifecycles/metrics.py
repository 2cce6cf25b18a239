"""An alpha metric can vanish with no note, and its reference can overlook one that is there."""

import re

from relgraph.graph.lexicon.binaries import METRIC_PREFIXES
from relgraph.graph.model.lifecycles import (
    DEPRECATED,
    METRIC,
    METRIC_PAGE,
    NOTES,
    REMOVED,
    RENAMED,
    Thing,
)
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.upgrade_context import (
    NO_LIFECYCLE,
    Lifecycle,
    UpgradeContext,
    latest,
)
from relgraph.queries.evidence.lifecycles.verdicts import DEPRECATED_USE, REVIEW, Ruling
from relgraph.queries.store.milestones import names_of_type


def spellings(series: str) -> list[Thing]:
    """The series of a histogram or a summary have its name and an ending."""
    names = (re.sub(r"_(?:bucket|sum|count)$", "", series), series)
    return [Thing(METRIC, name) for name in dict.fromkeys(names)]


def metric_of(context: UpgradeContext, series: str) -> str:
    known = names_of_type(context.session, "Metric")
    return next((one.name for one in spellings(series)[::-1] if one.name in known), series)


def judge_metric(context: UpgradeContext, series: str) -> Ruling:
    lifecycles = [
        lifecycle for lifecycle in map(context.lifecycle, spellings(series)) if lifecycle.every
    ]
    lifecycle = max(lifecycles, key=lambda one: one.is_listed(METRIC_PAGE), default=NO_LIFECYCLE)
    is_own = series.startswith(METRIC_PREFIXES)
    if not lifecycle.every and not is_own:
        return verdicts.UNCHECKED
    removal, deprecation = (
        lifecycle.last(REMOVED) or lifecycle.last(RENAMED),
        lifecycle.last(DEPRECATED),
    )
    if not context.has_edition(METRIC_PAGE, METRIC):
        context.lacking.add(f"the {METRIC_PAGE}")
        if removal:
            return verdicts.review(
                "A note says that it is gone, and no reference confirms that", removal
            )
        return (
            verdicts.ruling(DEPRECATED_USE, "Deprecated", deprecation)
            if deprecation
            else verdicts.UNCHECKED
        )
    if lifecycle.is_listed(METRIC_PAGE):
        return _listed(context, lifecycle)
    dropped, is_exact = lifecycle.in_reference(METRIC_PAGE), context.is_exact(METRIC_PAGE, METRIC)
    if removal or (dropped and deprecation and is_exact):
        words = "Removed: a query of it finds nothing"
        found = verdicts.breaks(words, removal, dropped, None if removal else deprecation)
        return found._replace(replacement=lifecycle.replacement)
    if dropped or deprecation:
        words = f"Not in the reference of {context.target}, though no note removes it"
        return verdicts.review(words, dropped, deprecation)
    if early := verdicts.not_yet_listed(lifecycle):
        return early
    known = names_of_type(context.session, "Metric")
    if lifecycle.every or any(one.name in known for one in spellings(series)):
        return Ruling(REVIEW, f"Notes name it, but the reference of {context.target} does not.")
    return verdicts.unknown(spellings(series)[0].name, "this metric", known)


def _listed(context: UpgradeContext, lifecycle: Lifecycle) -> Ruling:
    if removal := latest(lifecycle.new, [REMOVED, RENAMED]):
        return verdicts.still_listed(context, removal)
    shown, told = (lifecycle.last(DEPRECATED, source=one) for one in (METRIC_PAGE, NOTES))
    if shown or told:
        words = "Deprecated. A deprecated metric is hidden in a later version, and then removed"
        return verdicts.ruling(DEPRECATED_USE, words, shown, told)
    return verdicts.WORKS
