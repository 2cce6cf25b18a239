"""Weighs git's reverts and re-lands against those that were read from the notes."""

from collections.abc import Iterator
from itertools import product

from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.corrections import Rule
from relgraph.graph.linking.git.joining import Joiner, Key, KeyedRevert
from relgraph.graph.linking.git.reverts import GitRevert
from relgraph.graph.linking.revert_links import ChangeRevert
from relgraph.graph.linking.reverts import Revert
from relgraph.graph.linking.units import Unit
from relgraph.graph.model.commits import Landing

Pair = tuple[Key, Key]


def keyed_reverts(
    joiner: Joiner, links: list[GitRevert], rules: list[Rule]
) -> dict[Pair, KeyedRevert]:
    """The surest for each two changes, less those that corrections deny or restate."""
    denied = {
        pair
        for rule in rules
        for target in rule.prs[1:]
        for pair in product(joiner.keys_of(rule.prs[0]), joiner.keys_of(target))
    }
    restated = {key for rule in rules if not rule.denied for key in joiner.keys_of(rule.prs[0])}
    origins = joiner.git.cherry_picks.origins
    found: dict[Pair, KeyedRevert] = {}
    whole = {(t.by, key) for t in links if not t.partial for key in joiner.keys_of(t.target)}
    # Cherry-picks come last, as most only repeat what their origin does.
    for link in sorted(links, key=lambda t: (t.by.pr in origins, t.partial, -t.confidence)):
        targets, actors = joiner.keys_of(link.target), joiner.keys_of(link.by)
        # The part of a cherry-pick that is reverted may be the whole of one origin.
        if link.partial and any((link.by, key) in whole for key in targets):
            continue
        for target in targets:
            pairs = [(actor, target) for actor in actors]
            if target in actors or restated.intersection(actors) or denied.intersection(pairs):
                continue
            if any(pair in found for pair in pairs):
                continue
            by = actors[0] if _acts_for(joiner, link.by, actors) else joiner.own_change(link.by)
            found.setdefault((by, target), KeyedRevert(by, target, *link[2:]))
    return found


def _acts_for(joiner: Joiner, landing: Landing, changes: tuple[Key, ...]) -> bool:
    """What a cherry-pick does that its origin does not, its origin must not be blamed for."""
    roots = joiner.git.cherry_picks.roots(landing.pr) if landing.pr else []
    return not changes[1:] and not any(r.number in joiner.git.history.by_number for r in roots)


def unlisted_targets(joiner: Joiner, reverts: list[Revert]) -> Iterator[KeyedRevert]:
    """The notes' reverts of PRs that only git has."""
    for revert in reverts:
        if isinstance(revert.by, Unit) and not revert.target.notes:
            actors = [root.key for root in revert.by.roots()][:1]
            for by, target in product(actors, joiner.keys_of(revert.target.number)):
                if target in joiner.joined.unlisted:
                    yield KeyedRevert(by, target, *revert[2:5], revert.partial)


def reconcile(
    joiner: Joiner, noted: list[ChangeRevert], of_git: dict[Pair, KeyedRevert]
) -> list[ChangeRevert]:
    """The notes' reverts, confirmed or overruled. What git confirms is removed from `of_git`."""
    aimed = {by for (by, _), link in of_git.items() if not link.partial}
    kept = []
    for link in noted:
        if isinstance(link.by, Change):
            by = link.by.root.key
            same = of_git.pop((by, link.target.root.key), None)
            if same and same.confidence >= link.confidence and not same.partial:
                link = ChangeRevert(link.by, link.target, *same[2:5], link.partial)
            elif not same and link.method == "words" and by in aimed:
                continue
        elif any(
            (by, link.target.root.key) in of_git for n in link.by.prs for by in joiner.keys_of(n)
        ):
            continue
        kept.append(link)
    return kept
