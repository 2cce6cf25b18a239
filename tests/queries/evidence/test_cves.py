import json

import pytest
from support import advisory, dates, history, note, osv, release

import relgraph

CVE = "CVE-2030-1001"
VERSIONS = ["v1.28.0", "v1.29.0", "v1.29.1", "v1.29.2", "v1.30.0", "v1.30.1", "v1.31.0"]
EMPTY = history(*VERSIONS)


def statuses(graph, versions=VERSIONS, cve=CVE):
    return " ".join(row.status for v in versions for row in graph.cves(v) if row.id == cve)


def moved(module, old, new):
    return f"## Dependencies\n\n### Changed\n- {module}: {old} → {new}\n"


@pytest.mark.parametrize("stated", ["advisory", "note"])
@pytest.mark.parametrize(
    ("day", "number", "expected"),
    [
        ("2024-08-01", None, "fixed"),
        ("2024-04-20", 70900, "unknown"),
        (None, 70900, "fixed"),
        (None, 69000, "unknown"),
    ],
)
def test_a_fix_from_before_the_cut_is_in_the_line_and_is_said_to_be_inferred(
    build, stated, day, number, expected
):
    section = advisory(CVE, ["<= v1.29.0"], ["v1.29.1"]) * (stated == "advisory")
    fix = note("Hardens the pump." if section else f"Fixed {CVE}.", 70000)
    opening = release("v1.30.0", *[note("Adds a dial.", number)] * bool(number))
    files = {"a.md": opening + release("v1.29.1", fix, more=section) + release("v1.29.0")}
    graph = build(
        files | ({"d.json": dates(v1_29_1="2024-05-01", v1_30_0=day)} if day else {})
    ).graph
    (row,) = graph.cves("v1.30.0")
    assert (row.status, row.inferred, "inferred" in row.evidence) == (
        expected,
        *[expected == "fixed"] * 2,
    )
    assert graph.contains("v1.30.0", CVE).status == (0 if expected == "fixed" else 2)


def test_a_fix_that_the_main_branch_got_later_is_not_inferred(build):
    fix = f"Fixed {CVE}."
    text = history(
        ("v1.31.0", fix, 70000), ("v1.30.0", "Adds a dial.", 70900), ("v1.29.1", fix, 70000)
    )
    assert statuses(build(text).graph, ["v1.30.0"]) == "unknown"


@pytest.mark.parametrize(
    ("events", "module", "expected"),
    [
        (
            "i0 f1.29.2 i1.30.0 f1.30.1",
            "k8s.io/kubernetes",
            "affected affected affected fixed affected fixed fixed",
        ),
        (
            "f1.30.1 i1.30.0 f1.29.2 i1.29.0",
            "k8s.io/kubelet",
            "unknown affected affected fixed affected fixed fixed",
        ),
        (
            "i0.29.1 f0.30.0-alpha.2",
            "k8s.io/client-go",
            "unknown unknown affected affected fixed fixed fixed",
        ),
        (
            "i1.29.0 l1.29.1",
            "k8s.io/kubernetes",
            "unknown affected affected unknown unknown unknown unknown",
        ),
        (
            "i1.30.0",
            "k8s.io/kubernetes",
            "unknown unknown unknown unknown affected affected affected",
        ),
        ("i0 f0.0.0-20190101000000-abcdef123456", "k8s.io/apimachinery", " ".join(["unknown"] * 7)),
        ("i0 f1.29.2", "sigs.k8s.io/pump-driver", ""),
        ("i0 f1.29.2", "k8s.io/ingress-pump", ""),
    ],
)
def test_osv_ranges(build, events, module, expected):
    built = build({"a.md": EMPTY, "saved.txt": osv("GO-2030-0001", events, CVE, module=module)})
    assert statuses(built.graph) == expected
    assert ("unused-advisory" in built.summary.diagnostics) == (not expected)


def test_each_sources_claim_is_shown_and_a_disagreement_is_unknown(build):
    section = advisory(CVE, ["<= v1.29.1"], ["v1.29.2"])
    notes = history("v1.29.0", "v1.29.1") + release("v1.29.2", more=section)
    graph = build(
        {
            "a.md": notes,
            "b.json": osv(CVE, "i0 f1.29.1"),
            "c.json": osv("GO-2030-0001", "i0 f1.29.2", CVE),
        }
    ).graph
    assert statuses(graph, VERSIONS[1:4]) == "affected unknown fixed"
    (row,) = graph.cves("v1.29.1")
    assert all(
        part in row.evidence
        for part in ("disagree", "a.md:", "fixed in v1.29.1", "b.json", "until v1.29.2", "c.json")
    )
    assert (graph.cves("v1.29.0")[0].fixed_in, row.text) == ("v1.29.2", "A made-up flaw")


def test_a_record_keeps_its_feed_aliases_and_rating_and_needs_no_cve(build):
    rating = [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]
    records = [
        osv("GO-2030-0001", "i0 f1.29.1", "GHSA-aaaa-bbbb-cccc", severity=rating),
        osv(CVE, "i0", withdrawn="2030-02-02T00:00:00Z"),
    ]
    built = build({"a.md": EMPTY, "all.json": f'{{"vulns": [{",".join(records)}]}}'})
    (row,) = built.graph.cves("v1.29.0")
    assert (row.id, row.severity, row.score, row.text) == (
        "GO-2030-0001",
        "critical",
        9.8,
        "The flaw of GO-2030-0001",
    )
    assert [
        built.graph.contains(v, "ghsa-aaaa-bbbb-cccc").status for v in ("v1.29.0", "v1.29.1")
    ] == [1, 0]
    assert built.rows("SELECT ?f { [] rg:feed ?f }") == [("Go vulnerability database",)]
    assert "was withdrawn" in built.run("check").stdout


@pytest.mark.parametrize(
    "record",
    [
        {"id": "a b<", "affected": []},
        {"id": CVE, "affected": [{"ranges": [{"type": "SEMVER", "events": 3}]}]},
    ],
)
def test_a_damaged_record_is_refused_by_name(build, record):
    with pytest.raises(relgraph.RelgraphError, match=r"bad\.json: not a valid OSV record"):
        build({"a.md": EMPTY, "bad.json": json.dumps(record)})


@pytest.mark.parametrize("source", ["note", "record"])
def test_a_dependencys_cve_goes_by_the_modules_version(build, source):
    net = "example.com/x/net"
    said = [note(f"Bumped {net} to v0.23.0 to address {CVE}", 70000)] * (source == "note")
    notes = (
        release("v1.31.0", more=moved(net, "v0.17.0", "v0.26.0"))
        + history("v1.30.1")
        + release("v1.30.0", more=moved(net, "v0.9.0", "v0.17.0"))
        + release("v1.29.1", *said, more=moved(net, "v0.9.0", "v0.23.0"))
        + history("v1.29.0", "v1.29.2", "v1.28.0")
    )
    record = (
        {"b.json": osv("GO-2030-0001", "i0 f0.23.0", CVE, module=net)} if source == "record" else {}
    )
    graph = build({"a.md": notes} | record).graph
    assert statuses(graph) == "unknown affected fixed fixed affected affected fixed"
    (row,) = graph.cves("v1.30.1")
    assert row.fixed_in == "v1.31.0" and f"{net} v0.17.0" in row.evidence


def test_a_cve_has_its_own_title_and_a_mention_is_no_fix(build):
    notes = [
        note("CVE-2030-1001 CVE-2030-1002 CVE-2030-1003: Bump the sandbox", 70000),
        note("Fix CVE-2030-1004: Incomplete fix for CVE-2030-1005 lets pumps escape", 70001),
        note(
            "Added a test that the pump is not vulnerable to CVE-2030-1006 when using valves.",
            70002,
        ),
    ]
    rows = {row.id[-1]: row for row in build(release("v1.30.0", *notes)).graph.cves("v1.30.0")}
    assert [rows[n].status for n in "123456"] == ["fixed"] * 4 + ["unknown"] * 2
    assert rows["4"].text == "Incomplete fix for CVE-2030-1005 lets pumps escape"
    assert not any("sandbox" in rows[n].text or "escape" in rows[n].text for n in "1235")
    assert (rows["4"].prs, rows["5"].prs) == ([70001], [])


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (f"Rolled back the mitigation of {CVE}, as it stalls valves.", "unknown"),
        (f"Reverted the mitigation of {CVE}, as it stalls valves.", "unknown"),
        (f"The fix for {CVE} was reverted.", "unknown"),
        (f"Reverted the new valve mode to fix {CVE}.", "fixed"),
        (f"Added a test that valves are not vulnerable to {CVE}.", "fixed"),
    ],
)
def test_a_later_note_can_revert_the_fix(build, later, expected):
    notes = history("v1.29.0", ("v1.29.1", f"Fixed {CVE}.", 70000), ("v1.29.2", later, 70100))
    assert statuses(build(notes).graph, ["v1.29.1", "v1.29.2"]) == f"fixed {expected}"
