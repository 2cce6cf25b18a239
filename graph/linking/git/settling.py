"""Weighs git's reverts and re-lands against those that were read from the notes."""

from collections.abc import Iterator
from itertools import product

from relgraph.graph.commits import Landing
from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.corrections import Rule
from relgraph.graph.linking.git.joining import Joiner, Key, KeyedTurn
from relgraph.graph.linking.git.undoings import GitTurn
from relgraph.graph.linking.reverts import Revert
from relgraph.graph.linking.turns import Turn
from relgraph.graph.linking.units import Unit

Pair = tuple[Key, Key]


def keyed_turns(joiner: Joiner, turns: list[GitTurn], rules: list[Rule]) -> dict[Pair, KeyedTurn]:
    """The surest for each two changes, less those that corrections deny or restate."""
    denied = {
        pair
        for rule in rules
        for target in rule.prs[1:]
        for pair in product(joiner.keys_of(rule.prs[0]), joiner.keys_of(target))
    }
    restated = {key for rule in rules if not rule.denied for key in joiner.keys_of(rule.prs[0])}
    origins = joiner.git.picks.origins
    found: dict[Pair, KeyedTurn] = {}
    whole = {(t.by, key) for t in turns if not t.partial for key in joiner.keys_of(t.target)}
    # Picks come last, as most only repeat what their origin does.
    for turn in sorted(turns, key=lambda t: (t.by.pr in origins, t.partial, -t.confidence)):
        targets, actors = joiner.keys_of(turn.target), joiner.keys_of(turn.by)
        # The part of a pick that is taken back may be the whole of one origin.
        if turn.partial and any((turn.by, key) in whole for key in targets):
            continue
        for target in targets:
            pairs = [(actor, target) for actor in actors]
            if target in actors or restated.intersection(actors) or denied.intersection(pairs):
                continue
            if any(pair in found for pair in pairs):
                continue
            by = actors[0] if _acts_for(joiner, turn.by, actors) else joiner.own_change(turn.by)
            found.setdefault((by, target), KeyedTurn(by, target, *turn[2:]))
    return found


def _acts_for(joiner: Joiner, landing: Landing, changes: tuple[Key, ...]) -> bool:
    """What a pick does that its origin does not, its origin must not be blamed for."""
    roots = joiner.git.picks.roots(landing.pr) if landing.pr else []
    return not changes[1:] and not any(r.number in joiner.git.history.by_number for r in roots)


def unlisted_targets(joiner: Joiner, reverts: list[Revert]) -> Iterator[KeyedTurn]:
    """The notes' reverts of PRs that only git has."""
    for revert in reverts:
        if isinstance(revert.by, Unit) and not revert.target.notes:
            actors = [root.key for root in revert.by.roots()][:1]
            for by, target in product(actors, joiner.keys_of(revert.target.number)):
                if target in joiner.joined.unlisted:
                    yield KeyedTurn(
                        by,
                        target,
                        revert.method,
                        revert.confidence,
                        revert.evidence,
                        revert.partial,
                    )


def settle(joiner: Joiner, noted: list[Turn], of_git: dict[Pair, KeyedTurn]) -> list[Turn]:
    """The notes' turns, confirmed or overruled. One that git confirms is taken out of `of_git`."""
    aimed = {by for (by, _), turn in of_git.items() if not turn.partial}
    kept = []
    for turn in noted:
        if isinstance(turn.by, Change):
            by = turn.by.root.key
            same = of_git.pop((by, turn.target.root.key), None)
            if same and same.confidence >= turn.confidence and not same.partial:
                turn = Turn(turn.by, turn.target, *same[2:5], turn.partial)
            elif not same and turn.method == "words" and by in aimed:
                continue
        elif any(
            (by, turn.target.root.key) in of_git for n in turn.by.prs for by in joiner.keys_of(n)
        ):
            continue
        kept.append(turn)
    return kept
