import json

import pytest
from support import dates, history, origins

import relgraph

NOTES = history(
    ("v1.31.0-rc.0", "Adds a fan.", 70004),
    "v1.31.0",
    ("v1.30.1", "Mends the pump.", 70003),
    ("v1.30.0", "Adds a dial.", 70002),
    ("v1.29.1", "Oils the valve.", 70001),
)
DAYS = dates(v1_29_1="2024-06-01", v1_30_0="2024-04-17", v1_30_1="2024-05-31", v1_31_0="2025-01-02")


@pytest.fixture
def graph(build):
    return build({"a.md": NOTES, "d.json": DAYS}).graph


@pytest.mark.parametrize(
    "day",
    ["2024-06-01", "2024/6/1", "2024.06.01", "20240601", "1 June 2024", "Jun 1, 2024", "2024-06", "2024-06-01T09:00:00Z"],
)  # fmt: skip
def test_since_takes_a_date_as_people_write_it(graph, day):
    answer = graph.search(since=day)
    assert set(origins(answer)) == {70001, 70004} and "from 2024-06-01" in answer.headline


@pytest.mark.parametrize(
    ("since", "until", "prs"),
    [
        (None, "2024-05-31", {70002, 70003}),
        (None, "2024-05-30", {70002}),
        ("2024-05", "2024-05", {70003}),
        ("2025", None, {70004}),
        ("1.30", "2024", {70002, 70003}),
    ],
)
def test_both_ends_count_and_a_date_goes_with_a_version(graph, since, until, prs):
    assert set(origins(graph.search(since=since, until=until))) == prs


def test_every_user_of_a_range_takes_dates(graph):
    period = {"since": "2024-05-01", "until": "2024-06-30"}
    report = json.loads(graph.report("author", "test-ann", format="json", **period))
    assert {change["prs"][0] for change in report["changes"] if change["in_period"]} == {
        70001,
        70003,
    }
    assert "from 2024-03-01 to 2024-04-30" in graph.report("author", "test-ann", **period)
    assert set(origins(graph.history("test-ann", **period))) == {70001, 70003}
    assert origins(graph.upgrade("v1.30.0", "v1.30.1", **period)) == [70003]
    assert "Adds a dial" not in graph.to_rdflib(**period).serialize(format="nt")
    assert "newest release is of 2025-01-02" in graph.search(since="2026-01-01").notes[0]


@pytest.mark.parametrize(
    ("since", "until", "cause"),
    [
        ("01/06/2024", None, "ambiguous"),
        ("2024-13-45", None, "does not exist"),
        *((text, None, "or a date like") for text in ("24-06-01", "2024-Q2", "202406", "06-2024")),
        ("yesterday", None, "or a date like"),
        ("2024-06-01", "2024-05-01", "wrong way round"),
    ],
)
def test_what_is_no_date_is_refused(graph, since, until, cause):
    with pytest.raises(relgraph.RelgraphError, match=cause):
        graph.search(since=since, until=until)


def test_a_date_needs_dates(build):
    with pytest.raises(relgraph.RelgraphError, match="needs release dates"):
        build(NOTES).graph.search(since="2024-06-01")


def test_a_release_that_is_named_for_the_calendar_is_still_a_version(build):
    notes = "## 2024.6.1\n\n- Mends the pump. (#2)\n\n## 2024.5.0\n\n- Adds a dial. (#1)\n"
    graph = build(notes, "acme/kiln").graph
    assert [origins(graph.search(since=one)) for one in ("2024.6.1", "2024.6")] == [[2], [2]]


@pytest.mark.parametrize("command", [["search"], ["report", "sig", "node"]])
def test_two_starts_are_refused(sample, command):
    result = sample.run(*command, "--since=1.30", "--since=1.29")
    assert result.returncode == 2 and "takes one value" in result.stderr
