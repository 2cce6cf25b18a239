"""Simulates branches as sets of fixes, writes their notes, and compares every answer with the sets."""

import itertools
import random

import pytest
from support import note, release


def simulate(seed):
    chance = random.Random(seed)
    numbers = itertools.count(70000)
    contents, sections, origin_of = {}, [], {}
    main, branches = set(), {}

    def text(fix):
        letters = random.Random(fix)
        return "Mends " + " ".join(
            "".join(letters.choices("bcdfghklmnpqrtvw", k=7)) for _ in range(5)
        )

    def publish(version, state, notes):
        contents[version] = set(state)
        sections.append(release(version, *notes))

    for minor in range(20, 25):
        landed = []
        for alpha in (1, 2):
            fresh = [next(numbers) for _ in range(chance.randint(1, 3))]
            origin_of |= {fix: fix for fix in fresh}
            main |= set(fresh)
            landed += fresh
            publish(f"v1.{minor}.0-alpha.{alpha}", main, [note(text(fix), fix) for fix in fresh])
            for line, (patch, state) in list(branches.items())[-3:]:
                picked = {
                    chance.choice([fix, next(numbers)]): fix
                    for fix in landed
                    if fix not in state and chance.random() < 0.4
                }
                if chance.random() < 0.2:
                    own = next(numbers)
                    picked[own] = own
                origin_of |= picked
                state |= set(picked.values())
                branches[line] = patch + 1, state
                publish(
                    f"v1.{line}.{patch + 1}",
                    state,
                    [note(text(fix), pr) for pr, fix in picked.items()],
                )
        publish(
            f"v1.{minor}.0",
            main,
            [note(text(fix).replace("Mends", "Mended"), fix) for fix in landed],
        )
        branches[minor] = 0, set(main)
    chance.shuffle(sections)
    return "".join(sections), contents, origin_of, chance


@pytest.mark.parametrize("seed", range(6))
def test_contains_and_upgrade(build, seed):
    text, contents, origin_of, chance = simulate(seed)
    graph = build(text).graph
    for _ in range(120):
        version, pr = chance.choice(list(contents)), chance.choice(list(origin_of))
        assert graph.contains(version, pr).status == (origin_of[pr] not in contents[version])
    for _ in range(30):
        start, end = chance.sample(list(contents), 2)
        expected = [("gained", fix) for fix in contents[end] - contents[start]]
        expected += [("lost", fix) for fix in contents[start] - contents[end]]
        assert sorted((row.effect, row.prs[0]) for row in graph.upgrade(start, end)) == sorted(
            expected
        )
