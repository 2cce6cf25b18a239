import json

import pytest
from histories import STORY_NOTES, story
from support import advisory, dates, history, note, osv, release

import relgraph

CVE = "CVE-2030-1001"
VERSIONS = ["v1.28.0", "v1.29.0", "v1.29.1", "v1.29.2", "v1.30.0", "v1.30.1", "v1.31.0"]
EMPTY = history(*VERSIONS)


def statuses(graph, versions=VERSIONS, cve=CVE):
    """With "before" for "not affected", so that each is one word."""
    said = (row.status for v in versions for row in graph.cves(v) if row.id == cve)
    return " ".join(said).replace("not affected", "before")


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
    assert statuses(build(text).graph, ["v1.30.0"]) == "affected"
    assert statuses(build(text + release("v1.30.1")).graph, ["v1.30.0"]) == "unknown"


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
            "before affected affected fixed affected fixed fixed",
        ),
        (
            "i0.29.1 f0.30.0-alpha.2",
            "k8s.io/client-go",
            "before before affected affected fixed fixed fixed",
        ),
        (
            "i1.29.0 l1.29.1",
            "k8s.io/kubernetes",
            "before affected affected unknown unknown unknown unknown",
        ),
        (
            "i1.30.0",
            "k8s.io/kubernetes",
            "before before before before affected affected affected",
        ),
        (
            "i1.29.0 f1.29.2 i1.30.0 f1.30.1 i1.31.0 f1.31.1",
            "k8s.io/kubernetes",
            "unknown affected affected fixed affected fixed affected",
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
        (f"Removed the mitigation for {CVE}, which broke proxies.", "unknown"),
        (f"Disabled the fix for {CVE} by default.", "unknown"),
        (f"Reverted the new valve mode to fix {CVE}.", "fixed"),
        (f"Added a test that valves are not vulnerable to {CVE}.", "fixed"),
    ],
)
def test_a_later_note_can_revert_the_fix(build, later, expected):
    notes = history("v1.29.0", ("v1.29.1", f"Fixed {CVE}.", 70000), ("v1.29.2", later, 70100))
    assert statuses(build(notes).graph, ["v1.29.1", "v1.29.2"]) == f"fixed {expected}"


def test_a_record_that_starts_at_the_oldest_supported_line_leaves_older_ones_affected(build):
    section = advisory(CVE, ["<= v1.29.1"], ["v1.29.2"])
    record = osv(CVE, "i1.29.0 l1.29.1 i1.30.0 l1.30.0 i1.31.0 l1.31.0")
    notes = history("v1.28.0") + release("v1.29.2", more=section)
    assert statuses(build({"a.md": notes, "b.json": record}).graph, ["v1.28.0"]) == "affected"


@pytest.mark.parametrize(("day", "expected"), [("2024-05-01", "before"), ("2024-09-01", "unknown")])
def test_a_line_that_the_flaw_never_reached_counts_as_supported(build, day, expected):
    days = dates(v1_29_2=day, v1_30_0="2024-04-17", v1_31_0="2024-08-13")
    record = osv(CVE, "i1.29.0 f1.29.2 i1.30.0 f1.30.1")
    graph = build({"a.md": EMPTY, "b.json": record, "d.json": days}).graph
    assert statuses(graph, ["v1.28.0"]) == expected


@pytest.mark.parametrize("source", ["record", "section"])
def test_a_version_from_before_the_flaw_is_not_affected_and_exits_0(build, source):
    section = advisory(CVE, ["v1.30.0"], ["v1.30.1"])
    more = {"b.json": osv(CVE, "i1.30.0 f1.30.1")} if source == "record" else {}
    notes = history(*VERSIONS[:5]) + release("v1.30.1", more="" if more else section)
    graph = build({"a.md": notes} | more).graph
    answer = graph.contains("v1.29.1", CVE)
    assert (answer.status, answer[0].answer, answer[0].nearest) == (0, "not affected", None)
    assert answer.headline.startswith("Not affected") and "came in v1.30.0" in answer.headline
    assert graph.search(CVE, version="v1.29.1").tables["warnings"].rows[0].status == "not affected"
    assert "1 new CVE" in graph.upgrade("v1.29.1", "v1.30.0").headline


def test_no_all_clear_where_an_older_line_got_a_fix_or_a_part_of_the_list_is_unread(build):
    fixed = history(*VERSIONS[:2], ("v1.29.1", f"Fixed {CVE}.", 70000))
    graph = build({"a.md": fixed, "b.json": osv(CVE, "i1.30.0 f1.30.1")}).graph
    assert statuses(graph, VERSIONS[:3]) == "unknown affected fixed"
    section = advisory(CVE, ["v1.30.0", "and all that is older"], ["v1.30.1"])
    graph = build(history("v1.29.0") + release("v1.30.1", more=section)).graph
    assert statuses(graph, ["v1.29.0"]) == "unknown"


def test_a_record_with_no_versions_is_listed_as_having_no_known_fix(build):
    record = osv(CVE, "", affected=[{"package": {"name": "k8s.io/kubectl"}}])
    built = build({"a.md": EMPTY, "b.json": record})
    (row,) = built.graph.cves("v1.30.0")
    assert row.status == "unknown" and "no known fix" in row.evidence
    assert not built.summary.diagnostics


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"Adds an opt-in mitigation for {CVE}. Set the `Seal` feature gate to `true`.", "Seal"),
        (f"Mitigates {CVE}. The protection is off by default; pass `--seal` to get it.", "--seal"),
        (f"Fixed {CVE} behind the `Seal` feature gate.", "Seal"),
        (f"Addresses {CVE}. Operators must set `seal=true` on each node.", "seal=true"),
        (f"Adds a partial fix for {CVE}.", "partial"),
        (f"Partially mitigates {CVE} for anonymous clients.", "anonymous"),
        (f"Limits the rate to address {CVE}. This does not fully prevent it.", "partial"),
        (f"Mitigates {CVE}. Set the `Seal` gate to `false` to opt out (it is on by default).", None),
        (f"Fixed {CVE}: the debug port is now disabled by default.", None),
        (f"Adds an opt-in fix for {CVE} (--seal). It is off by default to keep the old behaviour.", "--seal"),
        (f"Mitigates {CVE} with the Seal gate, disabled by default. It will be enabled by default later.", "Seal"),
        (f"Fixed {CVE}. The fix only takes effect if SEAL=1 is set.", "SEAL=1"),
        (f"Mitigates {CVE}: start the server with --seal to turn the check on.", "--seal"),
        (f"Adds the --most flag to mitigate {CVE}. The default is unlimited.", "--most"),
        (f"Fixed {CVE}. Set seal: true to opt into the fix.", "seal: true"),
        (f"Fixed {CVE} with the --seal flag (default false).", "--seal"),
        (f"Fixed {CVE}. To protect against it, set --seal=true.", "--seal=true"),
        (f"{CVE} is addressed when SEAL=1 is set.", "SEAL=1"),
        (f"Fixed {CVE} (partial).", "partial"),
        (f"Adds a temporary workaround for {CVE}; a full fix will follow.", "partial"),
        (f"Fixed {CVE} on Linux only; Windows is still affected.", "Windows"),
        (f"{CVE}: no fix is available yet.", "no fix"),
        (f"{CVE} affects this release and will be fixed later.", "no fix"),
        (f"Updated the docs on how to work around {CVE}.", "no fix"),
        (f"Fixed {CVE}: a spoofed address behind a proxy or API gateway.", None),
        (f"Fixed {CVE}: a path traversal in the opt-in telemetry exporter.", None),
        (f"Fixed {CVE}, which was only partially fixed before.", None),
        (f"Fixed {CVE} by disabling entities. Users who need them must set --entities.", None),
        (f"Fixed {CVE}: the debug endpoint is disabled by default.", None),
        (f"Fixed {CVE} and CVE-2030-1002. The fix for CVE-2030-1002 is opt-in.", None),
        (f"Rejects oversized uploads ({CVE}).", None),
        (f"Completes the partial fix for {CVE}.", None),
        (f"Mitigates {CVE}. If you relied on the port, you must set `--port`.", None),
    ],
)  # fmt: skip
def test_a_mitigation_that_is_off_or_partial_is_no_yes(build, text, told):
    graph = build(history("v1.29.0", ("v1.29.1", text, 70000))).graph
    answer = graph.contains("v1.29.1", CVE)
    assert answer.status == (2 if told else 0) and (told or "Yes") in answer.headline
    assert statuses(graph, ["v1.29.1"]) == ("unknown" if told else "fixed")


def test_a_mitigation_is_judged_by_each_lines_own_note_until_a_whole_fix(build):
    gate = f"Mitigates {CVE} for anonymous clients, by the `Seal` feature gate, which is"
    notes = history(
        ("v1.30.0", f"{gate} enabled by default.", 70000),
        ("v1.29.2", f"The pump checks each request, which fixes {CVE}.", 70100),
        ("v1.29.1", f"{gate} disabled by default.", 70000),
        "v1.29.0",
    )
    graph = build({"a.md": notes, "b.json": osv(CVE, "i0 f1.29.1")}).graph
    assert statuses(graph, VERSIONS[1:5]) == "affected unknown fixed fixed"
    assert graph.cves("v1.29.0")[0].fixed_in == "v1.29.2"


def changelog(*releases):
    return "# Changelog\n\n" + "".join(f"## {head}\n\n- {text}\n\n" for head, text in releases)


def test_a_fix_with_no_pr_counts_and_its_loss_is_in_the_headline(build):
    fix = f"{CVE} An upload could fill the disk."
    notes = changelog(
        ("3.1.1 - 2025-09-01", fix),
        ("3.1.0 - 2025-03-01", "Add a page. (#30)"),
        ("3.0.1 - 2025-04-01", "Close the log. (#31)"),
        ("3.0.0 - 2024-06-01", "Add plugins. (#20)"),
        ("2.2.1 - 2025-09-01", fix),
        ("2.2.0 - 2024-01-01", "Add uploads. (#10)"),
    )
    graph = build(notes, "acme/kiln").graph
    versions = ["2.2.0", "2.2.1", "3.0.1", "3.1.0", "3.1.1"]
    assert statuses(graph, versions) == "affected fixed unknown affected fixed"
    answer = graph.upgrade("2.2.1", "3.0.1")
    assert "1 CVE fix may be lost" in answer.headline and answer.tables["cves"].rows[0].id == CVE
    assert "may be lost" not in graph.upgrade("2.2.1", "3.1.1").headline


GHSA = "GHSA-2222-3333-4444"


@pytest.mark.parametrize(
    ("naming", "record", "name"),
    [
        (f"({GHSA})", None, GHSA),
        (f"[the advisory](https://github.com/acme/kiln/security/advisories/{GHSA})", None, GHSA),
        (f"({GHSA.lower()} / {CVE})", None, CVE),
        (f"[{CVE}](https://github.com/advisories/{GHSA})", None, CVE),
        (f"({GHSA})", osv(CVE, "i0 f1.1.0", GHSA, module="github.com/acme/kiln"), CVE),
    ],
)
def test_an_advisory_is_one_thing_under_its_ghsa_id_or_its_cve(build, naming, record, name):
    notes = changelog(("1.1.0", f"Fixed a leak of the token {naming}"), ("1.0.0", "First. (#1)"))
    graph = build({"a.md": notes} | ({"b.json": record} if record else {}), "acme/kiln").graph
    assert [(row.id, row.status) for row in graph.cves("1.0.0")] == [(name, "affected")]
    assert [graph.contains(version, GHSA).status for version in ("1.0.0", "1.1.0")] == [1, 0]


@pytest.mark.parametrize(
    ("kind", "events", "expected"),
    [
        ("SEMVER", [{"introduced": "1.30.0"}, {"fixed": "1.30.1"}], "before affected"),
        ("GIT", [{"introduced": "0"}, {"fixed": "4f2a9c1e"}], "affected affected"),
    ],
)
def test_a_records_list_of_versions_counts_beside_its_ranges(build, kind, events, expected):
    own = {"package": {"name": "k8s.io/kubernetes"}, "versions": ["v1.29.0"]}
    record = osv(CVE, "", affected=[own | {"ranges": [{"type": kind, "events": events}]}])
    assert statuses(build({"a.md": EMPTY, "b.json": record}).graph, VERSIONS[:2]) == expected


def test_an_alpha_from_before_a_fix_is_not_inferred_to_have_it(build):
    notes = history(
        ("v1.31.0", "A dial.", 73000),
        ("v1.31.0-beta.0", "A dial.", 73000),
        ("v1.31.0-alpha.1", "A lid.", 71000),
        ("v1.30.1", "A hinge.", 72000),
        ("v1.30.0", "A pump.", 70000),
    )
    graph = build(
        {"notes.md": notes, "a.json": osv("GO-2030-0001", "i1.30.0 f1.30.1", "CVE-2030-1001")}
    ).graph
    versions = ("v1.31.0-alpha.1", "v1.31.0-beta.0", "v1.31.0")
    assert [graph.contains(one, "CVE-2030-1001").status for one in versions] == [2, 0, 0]
    assert graph.contains("v1.30.0", "CVE-2030-1001").headline.startswith("Affected: v1.30.0 lacks")


def test_git_settles_a_cve_that_only_the_main_branchs_notes_name(build, tmp_path):
    git = story(tmp_path / "clone").save()
    graph = build(STORY_NOTES, git=git).graph
    assert statuses(graph, ["v1.29.0", "v1.29.1", "v1.31.0"]) == "affected fixed fixed"
    (before,), (after,) = graph.cves("v1.29.0"), graph.cves("v1.29.1")
    assert "its tag lacks the fix" in before.evidence and not before.inferred
    assert "#70051" in after.evidence and not after.inferred


def test_a_listed_fix_that_the_tag_lacks_leaves_the_cve_unknown(build, tmp_path):
    notes = STORY_NOTES.replace("The hatch is sealed.", "Fixed CVE-2030-1002.")
    graph = build(notes, git=story(tmp_path / "clone").save()).graph
    assert statuses(graph, ["v1.30.0", "v1.30.2"], "CVE-2030-1002") == "unknown fixed"
    (row,) = (one for one in graph.cves("v1.30.0") if one.id == "CVE-2030-1002")
    assert "but in git" in row.evidence


def test_what_is_inferred_from_a_record_or_a_later_fix_is_marked(build):
    notes = EMPTY + history(("v1.30.2", "Fixed CVE-2030-1002.", 70000))
    days = dates(v1_29_2="2024-01-01", v1_30_0="2024-04-01", v1_31_0="2024-08-01")
    files = {"a.md": notes, "b.json": osv("GO-1", "i0 f1.29.2", CVE), "c.json": days}
    graph = build(files).graph
    found = {
        v: [(r.status, r.inferred) for r in sorted(graph.cves(v), key=lambda r: r.id)]
        for v in ("v1.30.1", "v1.29.2")
    }
    assert found["v1.30.1"] == [("fixed", True), ("affected", True)]
    assert found["v1.29.2"][0] == ("fixed", False)


@pytest.mark.parametrize(
    ("events", "expected", "words"),
    [
        ("i0.17.0 f0.23.0", "before affected fixed", "affected until 0.23.0"),
        ("i0.17.1 f0.23.0", "before before fixed", "is from before the flaw"),
        ("i0 f0.17.0", "affected fixed fixed", "has the fix"),
        ("i0.17.0", "before affected affected", "with no known fix"),
    ],
)
def test_a_modules_range_has_its_first_version_and_not_its_fixed_one(
    build, events, expected, words
):
    net = "example.com/x/net"
    notes = (
        release("v1.29.0")
        + release("v1.29.1", more=moved(net, "v0.9.0", "v0.17.0"))
        + release("v1.29.2", more=moved(net, "v0.17.0", "v0.26.0"))
    )
    graph = build({"a.md": notes, "b.json": osv("GO-1", events, CVE, module=net)}).graph
    assert statuses(graph, ["v1.29.0", "v1.29.1", "v1.29.2"]) == expected
    assert words in graph.cves("v1.29.1")[0].evidence


def test_the_go_of_a_release_is_that_of_its_last_pr_and_a_series_is_no_patch(build):
    built_with = "Kubernetes is now built with go {}".format
    notes = history(
        ("v1.30.0", built_with("1.22.5"), 70001),
        ("v1.30.0", built_with("1.23rc2"), 70002),
        ("v1.30.0", "Updated Go to 1.22.5", 70003),
        ("v1.30.1", built_with("1.23"), 70004),
        ("v1.30.2", built_with("1.23.0"), 70005),
        ("v1.30.3", built_with("1.24"), 70006),
    )
    record = osv("GO-2030-0001", "i1.22.9 f1.23.1", CVE, module="stdlib")
    graph = build({"a.md": notes + moved("a.b/c", "v1.0.0", "v1.1.0"), "b.json": record}).graph
    answers = [graph.contains(f"v1.30.{n}", CVE) for n in range(4)]
    assert [one.status for one in answers] == [0, 2, 1, 0]
    assert "go 1.22.5" in answers[0].headline
    assert [row.new for row in graph.history("go")][:3] == ["1.22.5", "1.23rc2", "1.22.5"]


@pytest.mark.parametrize(
    ("said", "used", "status", "words"),
    [
        (f"Fixes {CVE}.", "v0.9.0", 2, "the sources disagree"),
        (f"Fixes {CVE}.", "v0.23.0", 0, "which has the fix"),
        (f"Partially fixes {CVE}.", "v0.23.0", 2, "partial"),
        (f"Mentions {CVE}.", "v0.9.0", 1, "until 0.23.0"),
        (f"Mentions {CVE}.", "v0.23.0", 0, "which has the fix"),
    ],
)
def test_a_note_and_a_modules_version_must_agree(build, said, used, status, words):
    net = "example.com/x/net"
    notes = release("v1.30.0", note(said, 70000), more=moved(net, "v0.1.0", used))
    record = osv("GO-2030-0001", "i0 f0.23.0", CVE, module=net)
    answer = build({"a.md": notes, "b.json": record}).graph.contains("v1.30.0", CVE)
    assert answer.status == status and words in answer.headline


def test_a_module_that_a_version_does_not_list_is_named(build):
    net = "example.com/x/net"
    notes = history("v1.29.0") + release("v1.30.0", more=moved(net, "v0.1.0", "v0.9.0"))
    record = osv("GO-2030-0001", "i0 f0.23.0", CVE, module=net)
    answer = build({"a.md": notes, "b.json": record}).graph.contains("v1.29.0", CVE)
    assert answer.status == 2 and f"which version of {net} it has" in answer.headline
