import json
import re

import pytest
from references import ends
from support import Built, advisory, dates, history, note, osv, release, write_files

import relgraph

PUMP = "Mends the leaking pump valve."
FILES = {
    "notes.md": history(
        ("v1.29.0", "Adds a dial.", 69000),
        ("v1.29.3", "Fixed a 1.29 regression in the boiler on Windows.", 69300),
        ("v1.29.4", "Tidies the manual.", 69400),
        ("v1.30.0", "Fixed a 1.29 regression in the boiler on Windows.", 69300),
    )
    + release("v1.29.1", more="## Dependencies\n\n### Changed\n- example.com/net: v0.1.0 → v0.2.0\n")
    + release("v1.29.2", more=advisory("CVE-2030-1001", ["v1.29.0 - v1.29.1"], ["v1.29.2", "v1.30.0"]))
    + release("v1.29.5", more="## Dependencies\n\n### Changed\n- example.com/net: v0.2.0 → v0.4.0\n")
    + release("v1.30.1", more=advisory("CVE-2030-1002", ["<= v1.30.0"], ["v1.30.1"]).replace("High (8.1)", "Critical (9.1)")),
    "net.json": osv("GO-2030-0003", "i0 f0.3.0", "CVE-2030-1003", module="example.com/net"),
    "dates.json": dates(
        v1_29_0="2024-01-01", v1_29_1="2024-02-01", v1_29_2="2024-03-01", v1_29_3="2024-04-01",
        v1_29_4="2024-05-01", v1_29_5="2024-06-01", v1_30_0="2024-04-15", v1_30_1="2024-07-01",
    ),
    "eol.yaml": ends(v1_29="2025-02-28", v1_30="2099-01-01"),
}  # fmt: skip


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("status")
    return Built(write_files(folder, FILES), folder / "graph")


def advised(answer):
    return re.search(r"^(?:Go to:|Stay on) (v[\w.-]*\d)", answer.headline, re.M)[1]


def test_one_version(built):
    answer = built.graph.status("v1.29.1")
    (row,) = answer
    assert (row.supported, row.end_of_life, row.patch, row.next) == (
        False, "2025-02-28", "v1.29.3", "v1.30.1",
    )  # fmt: skip
    assert (row.cves, row.regressions, answer.status) == (2, 1, 1)
    cves = [(one.id, one.fixed_in, one.in_patch) for one in answer.tables["cves"].rows]
    assert cves == [("CVE-2030-1002", "v1.30.1", False), ("CVE-2030-1001", "v1.29.2", True)]
    (regression,) = answer.tables["regressions"].rows
    assert regression.condition == "on Windows" and "v1.29.3" in regression.evidence
    assert "Go to: v1.29.3, which fixes 1 CVE and 1 regression." in answer.headline
    assert "1 CVE would stay open: 1 until v1.30.1." in answer.headline
    assert re.search(r"newest release is v1.30.1 of 2024-07-01, [\d,]+ days old", answer.headline)


@pytest.mark.parametrize(
    ("version", "status"),
    [
        ("v1.29.1", 1),
        ("v1.29.2", 1),
        # What only a higher line or a dependency's bump fixes does not count.
        ("v1.29.3", 0),
        ("v1.30.1", 0),
        ("v1.29.9", 2),
        ("v1.31.0", 2),
        ("v1.20.0", 2),
        ("1.29", 2),
    ],
)
def test_exit_status(built, version, status):
    assert built.run("status", version).returncode == status


def test_no_all_clear_where_a_later_patch_has_no_notes(build):
    answer = build(history("v1.29.0", "v1.29.1", "v1.29.3")).graph.status("v1.29.1")
    assert answer.status == 2 and "v1.29.2" in answer[0].reason


def test_no_all_clear_from_a_graph_that_is_behind(build):
    files = {"notes.md": history("v1.29.0", "v1.29.1"), "eol.yaml": ends(v1_29="2025-02-28")}
    days = {"v1_29_0": "2024-01-01", "v1_29_1": "2024-02-01"}
    graph = build(files | {"dates.json": dates(**days)}).graph
    since = (None, "2024-02-20", "2024-09-01", "2025-03-01")
    assert [graph.status("v1.29.1", since=day).status for day in since] == [0, 0, 2, 0]
    graph = build(files | {"dates.json": dates(**days, v1_29_2="2024-03-01")}).graph
    assert graph.status("v1.29.1")[0].reason.startswith("v1.29.2 is out")


def test_what_spreadsheets_do_to_a_fleet_loses_no_row(build, tmp_path):
    (tmp_path / "fleet.csv").write_text('name,version,note\na,1.30.0,"open\nb,1.3,\nc,1.3.0,\n')
    rows = build(history("v1.3.0", "v1.30.0")).graph.status(fleet="fleet.csv")
    assert [(row.name, row.status) for row in rows] == [("b", 2), ("a", 0), ("c", 0)]
    assert "saves 1.30 as 1.3" in rows[0].reason


def test_advisories_on_dependencies_are_counted_apart(built):
    for answer in (built.graph.status("v1.29.3"), built.graph.cves("v1.29.3")):
        assert "Counted apart: of 1 advisory on Go and vendored modules, 1 apply" in answer.headline
        assert advised(answer) == "v1.29.3"
    answer = built.graph.contains("v1.29.3", "CVE-2030-1003")
    assert "v0.2.0" in answer.headline and "v1.29.5" in answer.headline


def test_since_gives_only_what_is_new(built):
    def new(day):
        answer = built.graph.status("v1.29.0", since=day)
        releases = [row.release for row in answer.tables["releases"].rows]
        return answer.status, answer[0].cves, answer[0].regressions, releases

    assert new("2024-04-01") == (1, 1, 1, ["v1.29.3", "v1.29.4", "v1.29.5"])
    assert new("2024-04-02") == (0, 1, 0, ["v1.29.4", "v1.29.5"])
    assert new("2024-07-02") == (0, 0, 0, [])
    assert "before 2024-07-02 too" in built.graph.status("v1.29.0", since="2024-07-02").headline


def test_a_fleet_has_the_worst_first_and_names_what_it_cannot_read(built):
    answer = built.graph.status("ok=1.30.1", "odd=latest", "b=1.29.2", "prod=v1.29.1-eks-a737599")
    assert [(row.name, row.status) for row in answer] == [
        ("prod", 1),
        ("b", 1),
        ("odd", 2),
        ("ok", 0),
    ]
    notes = " ".join(answer.notes)
    assert answer.status == 1 and "Not read (odd)" in notes and "vendor may have" in notes
    assert built.graph.status("ok=1.30.1", "odd=latest").status == 2


@pytest.mark.parametrize(
    "saved",
    [
        b"name,version\nprod eu,v1.29.1\nstage,1.30.1\n",
        b"\xef\xbb\xbfVersion;Owner;NAME\r\n\r\nv1.29.1;a, b;prod eu\r\n;;\r\n 1.30.1 ;;stage\r\n",
        "Cluster\tKubernetes version\nprod eu\tv1.29.1\nstage\t1.30.1".encode("utf-16"),
        b'Our fleet\n\n"Name", "Version"\n"prod eu", "V1.29.1"\nstage,1.30.1',
        b"prod eu,v1.29.1\rstage,1.30.1\r",
    ],
)
def test_a_fleet_as_spreadsheets_save_it(built, tmp_path, saved):
    (tmp_path / "fleet.csv").write_bytes(saved)
    rows = built.graph.status(fleet=tmp_path / "fleet.csv")
    assert [(row.name, row.version) for row in rows] == [
        ("prod eu", "v1.29.1"),
        ("stage", "v1.30.1"),
    ]


def test_a_bad_row_is_named_with_its_line(built):
    fleet = "name,version\n=cmd(),1.30.1\nlab,\n"
    result = built.run("status", "--fleet", "-", "--format", "csv", stdin=fleet)
    assert result.returncode == 2 and re.search(r"lab, .*:3\): It has no version", result.stderr)
    assert "\n'=cmd(),v1.30.1,true" in result.stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,version\n", "no rows"),
        ("a,b\nc,d\n", "give it a header"),
        ("name,old version,new version\na,1.29.1,1.30.1\n", "could each be meant"),
    ],
)
def test_a_file_that_is_no_fleet(built, tmp_path, text, cause):
    (tmp_path / "fleet.csv").write_text(text)
    with pytest.raises(relgraph.RelgraphError, match=f"fleet.csv: .*{cause}"):
        built.graph.status(fleet="fleet.csv")


def test_the_columns(built):
    (row,) = json.loads(built.run("status", "v1.29.1", "--format", "json").stdout)
    wanted = "name version supported end_of_life patch next cves regressions"
    assert list(row)[:8] == wanted.split()


@pytest.mark.parametrize(
    ("later", "patch"),
    [
        # A patch that takes a fix back, or brings a known issue, is passed over.
        ([release("v1.29.2", note("Reverts #69100.", 69200))], "v1.29.1"),
        ([release("v1.29.2", note("Reverts #69100.", 69200)), release("v1.29.3", note("Fixed a 1.29 regression in the dial.", 69300), note("Fixed a 1.29 regression in the lid.", 69301))], "v1.29.3"),
        ([release("v1.29.2", note("Fixed a 1.29 regression in the dial.", 69300)), release("v1.29.3", more="## Known Issues\n\n### The pump stalls\n\nIt stops at night.\n")], "v1.29.2"),
    ],
)  # fmt: skip
def test_the_patch_weighs_losses_and_known_issues(build, later, patch):
    graph = build(history("v1.29.0", ("v1.29.1", PUMP, 69100)) + "".join(later)).graph
    assert graph.status("v1.29.1")[0].patch == patch


def check_agreement(graph):
    """Every command names one release, and counts what the others list."""
    query = "SELECT ?v { ?r a rg:Release ; rg:version ?v ; rg:prerelease false ; rg:project <https://github.com/kubernetes/kubernetes> }"
    versions = [row["v"] for row in graph.sparql(query)]
    project = "kubernetes/kubernetes"
    for row in graph.status(versions, project=project):
        cves, regressions = (
            ask(row.version, project=project) for ask in (graph.cves, graph.regressions)
        )
        alone = graph.status(row.version, project=project)
        assert advised(alone) == advised(cves) == advised(regressions) == row.patch
        assert row.cves == sum(one.status == "affected" and not one.module for one in cves)
        assert row.regressions == sum(one.status == "affected" for one in regressions)
        line = row.version.rpartition(".")[0]
        assert row.patch.startswith(f"{line}.")
        upgrade = graph.upgrade(row.version, line, project=project)
        assert not re.search("Go to|Stay on", upgrade.headline) or advised(upgrade) == row.patch
    return len(versions)


def test_all_commands_name_the_same_release(built, sample):
    assert check_agreement(built.graph) == 8 and check_agreement(sample.graph) > 10


def test_they_do_so_for_every_real_release(real):
    assert check_agreement(real.graph) > 400


def test_a_security_fix_that_names_no_cve_calls_for_its_patch(build):
    patches = "".join(f"## 1.0.{n}\n\n- Paints door {n} (#1{n})\n\n" for n in (4, 3, 1, 0))
    fix = "## 1.0.2\n\n### Security\n\n- Locks the door (#5)\n\n"
    graph = build(patches + fix, "acme/kiln").graph
    found = [(row.patch, row.status) for n in range(4) for row in graph.status(f"1.0.{n}")]
    assert found == [("v1.0.2", 1), ("v1.0.2", 1), ("v1.0.2", 0), ("v1.0.3", 0)]
    advice = "Go to: v1.0.2, which fixes 1 security flaw with no CVE (#5)."
    assert advice in graph.status("1.0.0").headline
    plan = graph.upgrade("1.0.0", "1.0.1")
    assert "Go to: v1.0.2, which has 1 fewer security flaw than v1.0.1." in plan.headline


def test_a_yanked_release_is_never_advised(build):
    titles = ("1.2.0 [YANKED]", "1.1.1", "1.1.0 [YANKED]", "1.0.0")
    notes = "".join(f"## {one}\n\n- Paints door {n} (#1{n})\n\n" for n, one in enumerate(titles))
    graph = build(notes, "acme/kiln").graph
    assert [(row.patch, row.status) for row in graph.status("1.1.0")] == [("v1.1.1", 1)]
    assert "Go to: v1.1.1, as v1.1.0 was yanked" in graph.upgrade("1.0.0", "1.1.0").headline
    plan = graph.upgrade("1.1.1", "1.2.0")
    assert "Avoid v1.2.0" in plan.headline and "Go to" not in plan.headline
    assert {row.patch for row in plan.tables["plan"].rows} == {None}
    assert graph.status("1.2.0").status == 2
