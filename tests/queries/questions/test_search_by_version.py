"""With a version, someone has the bug now."""

from support import history, origins

PANICS = history(
    ("v1.34.0", "Fixed a pump panic.", 74000),
    "v1.33.0",
    "v1.32.0",
    ("v1.31.0", "Fixed a pump panic, a 1.30 regression.", 71000),
    ("v1.30.1", "Fixed a pump panic if the `FastPump` feature gate is enabled.", 70100),
    ("v1.30.0", "Added the `FastPump` feature gate as alpha.", 70000),
    ("v1.29.2", "Fixed a panic of the pump when its tank runs dry on a cold morning.", 69200),
    ("v1.29.1", "Fixed a pump panic.", 69100),
    ("v1.28.0", "Fixed a pump panic.", 68000),
)


def test_what_the_version_lacks_and_may_need_comes_first(build):
    graph = build(PANICS).graph
    assert origins(graph.search("pump panic"))[0] != 69200
    found = origins(graph.search("pump panic", version="v1.29.1"))
    assert found[:2] == [69200, 74000] and {69100, 68000, 71000, 70100} <= set(found)
    assert origins(graph.search("pump panic", version="v1.30.0"))[:2] == [71000, 70100]


def test_a_fix_that_the_version_has_stays_in_sight(build):
    others = (("v1.29.2", f"Fixed a leak in the boiler, number {n}.", 69200 + n) for n in range(40))
    graph = build(
        history(*others, ("v1.28.0", "Fixed a boiler leak at night.", 68000), "v1.29.1")
    ).graph
    rows = graph.search("boiler leak night", version="v1.29.1")
    assert (68000, "yes") in [(row.prs[0], row.held) for row in rows[:4]] and len(rows) == 31
