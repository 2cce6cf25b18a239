"""References as sources: what they put in the graph, and what other questions make of it."""

import pytest
from references import WORLD, ends, flag_page, guide, kep, metric_page, swagger
from support import dates, history

import relgraph

OUTLINE = """SELECT ?came ?deprecated ?locked ?removed ?replacement {{
  ?thing {} OPTIONAL {{ ?thing rg:introducedIn ?came }} OPTIONAL {{ ?thing rg:deprecatedIn ?deprecated }}
  OPTIONAL {{ ?thing rg:lockedIn ?locked }} OPTIONAL {{ ?thing rg:removedIn ?removed }}
  OPTIONAL {{ ?thing rg:replacement ?replacement }} }}"""


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("rg:name 'batch/v1beta1 CronJob'", (None, None, None, "1.25", "batch/v1 CronJob")),
        ("rg:name 'pump.k8s.io/v1 Policy'", ("1.30", None, None, None, None)),
        ("rg:name 'Locking'", ("1.20", None, "1.30", None, None)),
        ("rg:name 'Fading'", ("1.20", None, "1.30", "1.31", None)),
        ("rg:name '--valve' ; rg:program 'kubelet'", (None, None, None, "1.30", "--tap")),
        ("rg:name '--valve' ; rg:program 'kube-proxy'", (None,) * 5),
        ("rg:name 'kubelet_aging_total'", (None, "1.29", None, None, None)),
    ],
)
def test_a_lifecycle_in_outline(world, pattern, expected):
    assert world.rows(OUTLINE.format(pattern)) == [expected]


def test_history_joins_a_stage_to_its_note_and_adds_those_with_none(world):
    def story(name, **filters):
        rows = world.graph.history(name, **filters)
        return [
            (row.release, row.event, row.prs, (row.source or "").partition(",")[0]) for row in rows
        ]

    page = "feature-gate page"
    assert story("RipeFruit") == [
        ("v1.29.0", "alpha", [70001], page),
        ("v1.30.0", "beta", [70018], page),
    ]
    assert story("Fading", since="1.30") == [
        ("v1.30.0", "stable", [], page),
        ("v1.31.0", "removed", [], page),
    ]
    assert story("pump.k8s.io/v1beta1 Policy")[1:] == [
        ("v1.31.0", "dropped", [], "OpenAPI"),
        ("v1.31.0", "bug, removal", [70040], ""),
    ]
    assert [row[1] for row in story("--valve", component="kubelet")] == [
        "listed",
        "dropped",
        "bug, removal",
    ]


def test_show_tells_the_lifecycle_with_its_sources(world):
    answer = world.graph.show("--valve")
    assert "kubelet: removed in 1.30, replaced by --tap." in answer.headline
    rows = [
        (row.event, row.source) for row in answer.tables["life"].rows if row.component == "kubelet"
    ]
    assert rows[0] == ("listed", "flag reference, 1.29/kubelet.md:39") and rows[2][0] == "removed"


def test_a_kep_has_its_title_owner_and_stages(world):
    answer = world.graph.show("KEP-9001")
    assert "Ripen slowly, owned by SIG node" in answer.headline
    assert [(row.line, row.event, row.prs) for row in answer.tables["life"].rows] == [
        ("1.29", "alpha", [70001]),
        ("1.30", "beta", []),
    ]
    assert world.rows("SELECT ?gate { [] rg:gatedBy/rg:name ?gate }") == [("RipeFruit",)]


def test_questions_say_when_a_version_is_out_of_support(world):
    graph, said = world.graph, "1.29 is out of support: its end of life was 2025-02-28."
    assert said in graph.contains("v1.29.0", 70001).notes and said in graph.cves("v1.29.0").notes
    assert [one for one in graph.upgrade("v1.29.0", "v1.31.0").notes if "support" in one] == [said]


@pytest.mark.parametrize(("end", "count"), [("2024-06-01", 0), ("2024-07-01", 1)])
def test_a_line_that_had_ended_has_no_gap(build, end, count):
    fix = ("Mends the pump.", 70001)
    notes = history("v1.29.0", ("v1.29.1", *fix), "v1.30.0", "v1.30.1", ("v1.31.0", *fix))
    days = dates(v1_29_1="2024-07-01", v1_30_1="2024-08-01")
    assert (
        len(build({"n.md": notes, "d.json": days, "eol.yaml": ends(v1_30=end)}).graph.gaps())
        == count
    )


def test_files_as_people_save_them_give_the_same_lifecycles(world, build):
    saved = {
        name: f"\n{text}".replace("\n", "\r\n").encode("utf-16") for name, text in WORLD.items()
    }
    query = "SELECT ?t ?e ?l ?s { ?t rg:milestone [ rg:event ?e ; rg:inLine ?l ; rg:statedBy ?s ] }"
    assert sorted(build(saved).rows(query)) == sorted(world.rows(query))


@pytest.mark.parametrize("folder", ["release-1.{}", "v1.{}.0/docs", "v1_{}"])
def test_the_same_page_for_two_lines_counts_for_both(build, folder):
    page = flag_page("kubelet", ["--steady"])
    built = build({f"{folder.format(minor)}/kubelet.md": page for minor in (29, 30)})
    assert sorted(built.rows("SELECT ?l { [] a rg:Reference ; rg:inLine ?l }")) == [
        ("1.29",),
        ("1.30",),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("kubelet.md", flag_page("kubelet", ["--steady"]), "nothing tells of which version"),
        ("1.30/pump.md", flag_page("pump", ["--steady"]), "but not of kube-apiserver"),
        ("1.30/swagger.json", swagger({"v1 Pod": {}})[:90], "damaged or cut off"),
        ("kep.yaml", kep(0, "A title", "node", "Steady", alpha="1.30"), "has no number"),
        ("eol.yaml", ends(v1_30="2025-01-01") + "- [", "not valid YAML"),
    ],
)
def test_a_bad_reference_is_named(build, name, text, cause):
    with pytest.raises(relgraph.RelgraphError, match=f"{name.split('/')[-1]}.*{cause}"):
        build({name: text})


def test_what_is_odd_in_a_reference_is_listed(build):
    reworded = guide(("1.25", "batch/v1beta1", "CronJob", "batch/v1", "1.21")).replace(
        "no longer served", "gone"
    )
    built = build(
        {"1.30/metrics.md": metric_page("1.31", ["kubelet_pumps_total"]), "guide.md": reworded}
    )
    assert built.diagnostics() == {("other-version", 5), ("unread", 5)}


def test_a_field_that_went_with_its_kind_is_no_node(world):
    names = world.rows(
        "SELECT ?name { [] a rg:Field ; rg:name ?name ; rg:ofApi [] } ORDER BY ?name"
    )
    assert names == [("apps/v1 Deployment spec.colour",), ("apps/v1 Deployment spec.handle",)]


@pytest.mark.parametrize("folder", ["1.34", "docs"])
def test_a_page_is_of_the_line_that_it_states(build, folder):
    flags = ["--dial", "--emulated-version||kube=1.31..1.33"]
    files = {
        "1.32/kube-scheduler.md": flag_page("kube-scheduler", ["--valve"]),
        f"{folder}/kube-scheduler.md": flag_page("kube-scheduler", flags),
    }
    built = build(files)
    assert "in 1.33" in built.graph.history("--dial").headline
    assert built.summary.diagnostics == ({"other-version": 1} if folder == "1.34" else {})
