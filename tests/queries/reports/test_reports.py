import csv
import io
import json
import re

import pytest
from support import Built, dates, note, release

import relgraph

SUBJECTS = {
    ("sig", "node"): 'rg:sig/rg:name "node"',
    ("sig", "network"): 'rg:sig/rg:name "network"',
    ("component", "kubelet"): 'rg:component/rg:name "kubelet"',
    ("author", "carlory"): 'rg:change/rg:originalAuthor/rg:login "carlory"',
}
PERIODS = {
    "all": ({}, ""),
    "lines": (
        {"since": "1.30", "until": "1.31"},
        '[] rg:change ?c ; rg:release/rg:line ?in FILTER (?in IN ("1.30", "1.31"))',
    ),
    "year": (
        {"year": 2024},
        "{ SELECT ?c (MIN(?day) AS ?first) { [] rg:change ?c ; rg:release/rg:date ?day } GROUP BY "
        "?c } FILTER (YEAR(?first) = 2024)",
    ),
}
# What to count, and the pattern that finds it from an entry ?e of a change ?c.
SUMMARY = {
    "Changes": ("?c", ""),
    "Backported": ("?c", "?e rg:backportOf []"),
    "Action required": ("?c", "?e rg:actionRequired true"),
    "Deprecations": ("?c", '?e rg:kind "deprecation"'),
    "CVEs": ("?x", "?e rg:vulnerability ?x"),
    "KEPs": ("?x", "?e rg:kep ?x"),
    "Feature gates": ("?x", "?e rg:featureGate ?x"),
    "Authors": ("?x", '?e rg:role "origin" ; rg:author ?x'),
}
BY_LABEL = {
    "By kind": '?e rg:kind "{}"',
    "Top authors": '?c rg:originalAuthor/rg:login "{}"',
    "Backporters": '?e rg:backporter/rg:login "{}"',
    "Top components": '?e rg:component/rg:name "{}"',
    "Partner SIGs": '?e rg:sig/rdfs:label "{}"',
    "SIGs": '?e rg:sig/rdfs:label "{}"',
    "KEPs": '?e rg:kep/rg:name "{}"',
    "Feature gates": '?e rg:featureGate/rg:name "{}"',
}


def report(built, *subject, **period):
    return json.loads(built.graph.report(*subject, format="json", **period))


def values(content, section):
    return {f["label"]: f["value"] for f in content["figures"] if f["section"] == section}


@pytest.mark.parametrize("period", PERIODS)
@pytest.mark.parametrize("subject", SUBJECTS)
def test_numbers_equal_independent_sparql_counts(sample, subject, period):
    options, within = PERIODS[period]
    content = report(sample, *subject, **options)
    base = f"?e rg:change ?c ; {SUBJECTS[subject]} . {within}"
    checked, parts = [], []
    for figure in content["figures"]:
        if figure["section"] == "Summary" and figure["label"] in SUMMARY:
            counted, pattern = SUMMARY[figure["label"]]
        elif figure["section"] in BY_LABEL:
            counted, pattern = "?c", BY_LABEL[figure["section"]].format(figure["label"].lstrip("@"))
        else:
            continue
        parts.append(
            f"{{ SELECT ({len(checked)} AS ?i) (COUNT(DISTINCT {counted}) AS ?n) {{ {base} {pattern} }} }}"
        )
        checked.append(figure["value"])
    assert [
        n for _, n in sample.rows(f"SELECT ?i ?n {{ {' UNION '.join(parts)} }} ORDER BY ?i")
    ] == checked
    total = values(content, "Summary")["Changes"]
    assert sum(values(content, "By release").values()) == total > 0
    reach = sample.rows(
        "SELECT (COUNT(DISTINCT ?l) AS ?n) "
        f"{{ {base} ?e rg:backportOf [] ; rg:release/rg:line ?l }} GROUP BY ?c"
    )
    assert list(values(content, "Reach").values())[:3] == [
        sum(min(n, 3) == lines for (n,) in reach) for lines in (1, 2, 3)
    ]


def test_every_number_leads_to_listed_changes(sample):
    content = report(sample, "sig", "network", since="1.31", until="1.32")
    listed = {change["change"] for change in content["changes"]}
    counts = [one for figure in content["figures"] for one in (figure, figure["previous"]) if one]
    assert all(
        set(count["changes"]) <= listed and (count["changes"] or not count["value"])
        for count in counts
    )
    assert content["previous_period"] == "1.29 to 1.30"
    earlier = report(sample, "sig", "network", since="1.29", until="1.30")
    assert content["figures"][0]["previous"]["value"] == earlier["figures"][0]["value"]


def test_shared_counts_add_up_to_the_changes_with_a_sig(sample):
    ranking = report(sample, "sig")["ranking"]
    ((labelled,),) = sample.rows(
        "SELECT (COUNT(DISTINCT ?c) AS ?n) { [] rg:sig [] ; rg:change ?c }"
    )
    assert sum(row["shared"] for row in ranking) == pytest.approx(labelled, abs=0.5)
    whole = dict(
        sample.rows(
            "SELECT ?s (COUNT(DISTINCT ?c) AS ?n) { [] rg:sig/rg:name ?s ; rg:change ?c } GROUP "
            "BY ?s"
        )
    )
    assert {row["name"]: row["changes"] for row in ranking} == whole


def test_people_timing_and_network(sample):
    content = report(sample, "component", "endpoints-controller", since="1.32", until="1.32")
    assert values(content, "First-time contributors") == {"@aojea": 1}
    assert values(content, "Summary")["People behind half the changes"] == 1
    # From v1.28.15 on 22 October 2024 to v1.32.0 on 11 December.
    assert list(values(content, "Reach").values())[3] == 50
    ((partners,),) = sample.rows(
        'SELECT (COUNT(DISTINCT ?o) AS ?n) { [] rg:sig/rg:name "network", ?o FILTER (?o != "network") }'
    )
    assert (
        values(report(sample, "sig", "network"), "Collaboration network")["Direct partners"]
        == partners
    )


def test_markdown_and_csv(sample):
    text = sample.graph.report("sig", "SIG Network", all=True)
    assert all(
        part in text
        for part in (
            "Sample data",
            "[#127417](https://",
            "only part of anyone's work",
            "Label coverage",
        )
    )
    first = next(csv.DictReader(io.StringIO(sample.graph.report("sig", "network", format="csv"))))
    assert int(first["value"]) == len(first["prs"].split()) and first["sample"] == "true"


def test_a_year_needs_dates(build):
    with pytest.raises(relgraph.RelgraphError, match="release dates"):
        build("• Mends it (#70002, @test-bob)").graph.report("author", year=2024)


def test_a_change_counts_in_one_year_only(build):
    fix = note("Mends the leaking pump valve.", 70000)
    dates = {"versions": {"1.29.1": {"date": "2023-12-01"}, "1.30.0": {"date": "2024-04-01"}}}
    notes = release("v1.30.0", fix, note("Oils a hinge.", 70001)) + release("v1.29.1", fix)
    graph = build({"notes.md": notes, "dates.json": json.dumps(dates)}).graph
    years = (graph.report("author", "test-ann", year=one, format="json") for one in (2023, 2024))
    assert [json.loads(one)["figures"][0]["value"] for one in years] == [1, 1]


def test_downloads_have_whole_lists(build):
    notes = [note(f"Mends valve {n}.", 70000 + n, f"test-{n}", "Node") for n in range(16)]
    built = build(release("v1.30.0", *notes))
    assert len(values(report(built, "sig", "node"), "First-time contributors")) == 16
    for form in ("markdown", "csv"):
        assert all(
            f"@test-{n}" in built.graph.report("sig", "node", format=form) for n in range(16)
        )


def test_by_kind_has_the_kinds_that_only_the_period_before_had(build):
    notes = release("v1.30.0", note("Mends it.", 70002)) + release(
        "v1.29.0", note("Adds it.", 70001), kind="Feature"
    )
    figures = report(build(notes), "author", "test-ann", since="1.30")["figures"]
    assert [
        (one["label"], one["value"], one["previous"]["value"])
        for one in figures
        if one["section"] == "By kind"
    ] == [("bug", 1, 0), ("feature", 0, 1)]


def test_a_sigs_year_lists_its_keps_by_title_and_stage(build):
    def kep(title, sig, status):
        return (
            f"title: {title}\nkep-number: 1\nowning-sig: sig-{sig}\nstatus: {status}\n"
            "milestone:\n  alpha: v1.29\n  beta: v1.30\n  stable: v1.31\n"
        )

    built = build(
        {
            "notes.md": "".join(
                release(f"v1.{n}.0", note("It is warmer.", 70000 + n, sigs="Node"))
                for n in (29, 30, 31)
            ),
            "dates.json": dates(v1_29_0="2023-12-13", v1_30_0="2024-04-17", v1_31_0="2024-08-13"),
            "keps/11-floors/kep.yaml": kep("Warm floors", "node", "implemented"),
            "keps/12-roofs/kep.yaml": kep("Green roofs", "node", "implementable"),
            "keps/13-pipes/kep.yaml": kep("Wide pipes", "network", "implemented"),
        }
    )
    text = built.graph.report("sig", "node", year=2024)
    listed = re.sub(
        r"\(https\S+\)", "", text.partition("## KEP work in 2024")[2].partition("##")[0]
    )
    assert listed.strip().splitlines() == [
        "- Beta",
        "  - [11 - Warm floors] - v1.30",
        "- Stable",
        "  - [11 - Warm floors] - v1.31",
        "",
        "Planned, with no gate or note to confirm it: [KEP-12] (beta, 1.30), [KEP-12] (stable, 1.31).",
    ]


def test_a_year_by_the_real_release_dates(corpus, tmp_path):
    changelogs = [corpus / f"kubernetes/CHANGELOG/CHANGELOG-1.{n}.md" for n in range(28, 33)]
    sources = [*changelogs, corpus / "reference/release-dates.json", corpus / "lifecycle/keps"]
    content = report(Built(sources, tmp_path / "graph"), "sig", "network", year=2024)
    assert {step["line"] for step in content["keps"]} == {"1.30", "1.31", "1.32"}
    reached = {(step["name"], step["stage"], step["line"]) for step in content["keps"]}
    assert ("KEP-3866", "beta", "1.31") in reached and all(
        step["title"] for step in content["keps"]
    )
    assert values(content, "Summary")["Changes"] == sum(
        one["in_period"] for one in content["changes"]
    )
