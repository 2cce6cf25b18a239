"""Orders the results for someone who has the bug now, in a given version."""

from collections.abc import Sequence

from relgraph.graph.model.versions import Version
from relgraph.queries.evidence.applicability import Applicability
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.questions.search.ranking import PARTIAL, Hit
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.session import Session

# Of the partial matches, this many of the best are weighed.
_CANDIDATES = 300
# What is left of a score, where the change cannot be the fix that is sought.
_NEWLY_CONTAINED, _CONTAINED, _INAPPLICABLE = 0.39, 0.22, 0.3
# A bug is most likely fixed soon: in a patch of its line, or else in one of the next lines.
_EACH_LINE, _LATE_PATCH, _HALF_LATE, _FAR = 0.8, 0.35, 3, 0.4
_KNOWN_REGRESSION = 1.2
_ALL_WORDS = 1.5
# Someone may also be checking for a fix that they have, so it must stay in sight.
_MOST_PARTIAL_AHEAD = 3


def for_version(session: Session, hits: Sequence[Hit], version: Version) -> list[Hit]:
    """`hits` are one project's, best first.

    Those with every word that the version lacks and may need lead. The rest go by weighted score,
    but only a few partial matches go ahead of any that has every word.
    """
    if not hits:
        return []
    whole = sum(hit.tier < PARTIAL for hit in hits)
    by_node = {hit.node: hit for hit in hits[: whole + _CANDIDATES]}
    changes = load_changes(session, by_node)[::-1]
    evidence = Evidence(session, changes[0].project)
    verdicts = evidence.decide(changes, version)
    lacking = [one for one in changes if not _has(one, verdicts[one], version)]
    applicability = Applicability(evidence, lacking)
    shares = {one: _share(evidence, applicability, one, version) for one in lacking}

    def place(change: Change) -> tuple[bool, float]:
        is_new = any(one.line == version.line for one in change.first_releases)
        share = shares.get(change, _NEWLY_CONTAINED if is_new else _CONTAINED)
        hit = by_node[change.iri]
        has_all = hit.tier < PARTIAL
        return not (has_all and share >= _FAR), -hit.score * share * (_ALL_WORDS if has_all else 1)

    ranked = [by_node[change.iri] for change in sorted(changes, key=place)]
    later = set([hit for hit in ranked if hit.tier == PARTIAL][_MOST_PARTIAL_AHEAD:])
    return sorted(ranked, key=lambda hit: hit in later)


def _has(change: Change, verdict: Verdict, version: Version) -> bool:
    return verdict.in_effect or bool(not verdict.entry and change.only_in_older_lines(version))


def _share(
    evidence: Evidence, applicability: Applicability, change: Change, version: Version
) -> float:
    if applicability.why_not(change, version):
        return _INAPPLICABLE
    known = _KNOWN_REGRESSION if applicability.regression_in(change, version) else 1
    nearest = next((one for one in change.first_releases if one.line >= version.line), None)
    if not nearest:
        return _FAR * known
    lines = sum(version.line < line <= nearest.line for line in evidence.timeline.known_lines)
    patches = nearest.patch if lines else max(nearest.patch - version.patch - 1, 0)
    share = _EACH_LINE**lines * (1 - _LATE_PATCH * patches / (patches + _HALF_LATE))
    return max(_FAR, share) * known
