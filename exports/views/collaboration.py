"""The people of a SIG or component, grouped by what they work on and tied by what they share."""

import math
from collections import Counter, defaultdict
from dataclasses import replace

from relgraph.exports.views.scene import Scene, entity_node, lines_of
from relgraph.exports.views.view_filter import ViewFilter
from relgraph.graph.rdf.vocabulary import Iri, author_iri
from relgraph.graph.support.text import counted
from relgraph.queries.profiles.lists import has_words, kinds_of
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.filters import Selection
from relgraph.queries.store.labels import ancestors, bots, most_specific, named_by_changes
from relgraph.queries.store.matching import changes_about
from relgraph.queries.store.names import Entity, describe
from relgraph.queries.store.networks import Pair, people_ties
from relgraph.queries.store.session import Session

_SHARE_OF_BUDGET, _MOST_SIGS, _TIES_EACH = 0.4, 5, 2
# A change with more SIGs than this touches everything, and shows no partnership.
_WIDEST = 3


def _people_named(changes: list[Change], words: str) -> set[Iri]:
    """Those whose login starts so. With no @, a word of the notes is taken as that."""
    start = words.lower().removeprefix("@")
    if not words.startswith("@") and any(has_words(one.text.lower(), words) for one in changes):
        return set()
    logins = {login.lower() for change in changes for login in change.authors}
    return {author_iri(login) for login in logins if start and login.startswith(start)}


def collaboration_scene(
    session: Session,
    thing: Entity,
    selection: Selection,
    budget: int,
    view_filter: ViewFilter | None,
) -> Scene:
    scene = Scene(f"{thing.label}: who works with whom", layout="clusters")
    every = load_changes(session, changes_about(session, thing, selection))
    scene.offer(every)
    view_filter = view_filter or ViewFilter()
    sought = _people_named(every, view_filter.words)
    # A person is shown among the others, whose changes do not have that name.
    fits = (replace(view_filter, words="") if sought else view_filter).fits
    changes, automated = list(filter(fits, every)), bots(session)
    work: dict[Iri, list[Change]] = defaultdict(list)
    for change in changes:
        for person in set(change.author_iris) - automated:
            work[person].append(change)
    limit = max(round(budget * _SHARE_OF_BUDGET), 1)
    busiest = sorted(work, key=lambda person: (-len(work[person]), person))
    people = busiest[:limit] + [person for person in busiest[limit:] if person in sought]
    parents = ancestors(session)
    own = {thing.iri, *parents[thing.iri]}
    areas = {c: [n for n in most_specific(c.components, parents) if n not in own] for c in changes}
    partners = {c: [n for n in c.sigs if n not in own and len(c.sigs) <= _WIDEST] for c in changes}
    shared = Counter(sig for change in changes for sig in partners[change])
    sigs = sorted(shared, key=lambda sig: (-shared[sig], sig))[: min(_MOST_SIGS, budget - limit)]
    gates = named_by_changes(session, "featureGate")
    topics = {
        person: Counter(
            n for c in work[person] for n in (*areas[c], *c.keps, *gates.get(c.iri, ()))
        )
        for person in people
    }
    names = describe(session, {*people, *sigs, *(n for own in topics.values() for n in own)})
    largest = max(map(len, work.values()), default=1)

    def add(node: Iri, own: list[Change], facts: list[list[str]]) -> None:
        scene.nodes[node] = entity_node(names[node]) | {
            "summary": f"({counted(len(own), 'change')})",
            "size": round(7 + 15 * math.sqrt(min(len(own) / largest, 1)), 1),
            "lines": scene.named_lines(set().union(*map(lines_of, own))),
            "kinds": sorted({kind for change in own for kind in kinds_of(change)}),
            "facts": [["Changes", str(len(own))], *facts],
        }

    clusters: dict[str, list[str]] = defaultdict(list)
    for person in people:
        most = [f"{names[node].label} ({n})" for node, n in topics[person].most_common(5)]
        add(person, work[person], [["Works on", ", ".join(most)]] if most else [])
        main = Counter(node for change in work[person] for node in areas[change]).most_common(1)
        is_telling = main and 4 * main[0][1] >= len(work[person])
        clusters[names[main[0][0]].label if is_telling else ""].append(person)
    rest = clusters.pop("", [])
    for name, members in sorted(clusters.items(), key=lambda one: -len(one[1])):
        if members[1:]:
            scene.add_box(f"Mostly {name}", "", members)
        else:
            rest += members
    scene.add_box("In many areas", "", sorted(rest, key=lambda one: people.index(Iri(one))))
    for sig in sigs:
        add(sig, [change for change in changes if sig in partners[change]], [])
        links = Counter(p for p in people for change in work[p] if sig in partners[change])
        for person, _ in links.most_common(_TIES_EACH):
            scene.connect(person, sig, dashes=True)
    scene.add_box("Partner SIGs", "", list(sigs))
    for pair, common in _strongest_ties(topics).items():
        scene.connect(*pair, width=1.5)
        _explain(scene, pair, ", ".join(names[node].label for node in common[:3]))
    for pair, count in _backports(changes, set(people)).items():
        scene.connect(*pair, width=min(1 + count / 2, 4), backport=True)
        _explain(scene, pair, f"{counted(count, 'change')} that one backported for the other")
    scene.lead = (
        f"The {len(people)} busiest of {counted(len(work), 'author')} of "
        f"{counted(len(changes), 'change')}, grouped by what they mostly work on."
    )
    scene.key += [
        ("line faint", "Work on the same gates, KEPs or components"),
        ("line", "One backported the other's changes"),
        ("line faint dashed", "Shares most with that SIG"),
    ]
    session.note("Ties are inferred from release notes, which show no reviews and no talk.")
    return scene


def _strongest_ties(topics: dict[Iri, Counter[Iri]]) -> dict[Pair, list[Iri]]:
    """Each with what the two share, rarest first. What many work on ties them little."""
    common = people_ties(topics)
    weights = {pair: sum(own.values()) for pair, own in common.items()}
    taken: Counter[Iri] = Counter()
    kept = {}
    for pair in sorted(weights, key=lambda pair: (-weights[pair], pair)):
        if max(taken[person] for person in pair) < _TIES_EACH or not all(map(taken.get, pair)):
            taken.update(pair)
            kept[pair] = list(common[pair])
    return kept


def _backports(changes: list[Change], people: set[Iri]) -> Counter[Pair]:
    return Counter(
        (min(author, backporter), max(author, backporter))
        for change in changes
        for backporter in sorted(
            {author_iri(one.backporter) for one in change.entries if one.backporter}
        )
        for author in change.author_iris
        if author != backporter and {author, backporter} <= people
    )


def _explain(scene: Scene, pair: Pair, reason: str) -> None:
    for one, other in (pair, pair[::-1]):
        scene.nodes[one]["facts"].append([f"With {scene.nodes[other]['label']}", reason])
