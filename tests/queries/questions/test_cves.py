import pytest
from support import advisory, note, release


@pytest.mark.parametrize(
    ("notes", "status"),
    [
        (["Bumped runc to address CVE-2030-1001."], "fixed"),
        (["Fixed CVE-2030-1001.", "Reverted the fix for CVE-2030-1001."], "unknown"),
        (["Added a warning for CVE-2030-1001. It is not fixed in this release."], "unknown"),
        (["CI: Ignore CVE-2030-1001 in scans"], "unknown"),
        (["IP addresses may still have leading zeros. See CVE-2030-1001."], "unknown"),
    ],
)
def test_naming_a_cve_is_not_fixing_it(build, notes, status):
    text = "".join(release(f"v1.30.{n}", note(text, 70000 + n)) for n, text in enumerate(notes))
    assert build(text).graph.cves("1.30")[0].status == status


def test_a_cherry_pick_of_two_origins_does_not_lend_one_the_others_cve(build):
    one, other = (
        "Fixed the dbus connection closing after its daemon restarts.",
        "Bumped runc sandbox for CVE-2030-1001.",
    )
    graph = build(
        release("v1.31.0", note(other, 70050))
        + release("v1.30.0", note(one, 70000))
        + release("v1.29.1", note(f"{one}\n  {other}", 70100))
    ).graph
    assert [graph.cves(v)[0].status for v in ("v1.29.1", "v1.30.0", "v1.31.0")] == [
        "fixed",
        "affected",
        "fixed",
    ]


@pytest.mark.parametrize(
    ("affected", "fixed", "expected"),
    [
        (
            ["<= 1.28.1", "<= 1.29.1"],
            ["1.28.2", "1.29.2"],
            "affected affected fixed affected fixed unknown",
        ),
        (
            ["v1.29.0 - v1.29.1"],
            ["v1.29.2", "v1.30.0"],
            "before before before affected fixed fixed",
        ),
        (
            ["all versions prior to v1.29.2"],
            ["v1.29.2"],
            "affected affected affected affected fixed unknown",
        ),
        (
            [">= v1.28.2, < v1.29.2"],
            ["v1.29.2 and later"],
            "before before affected affected fixed unknown",
        ),
        ([">= v1.28.0"], ["v1.29.2"], "before affected affected affected fixed unknown"),
        (
            ["v1.29.0 to v1.29.2", "<= v1.27.?"],
            ["v1.29.2"],
            "affected unknown unknown affected unknown unknown",
        ),
    ],
)
def test_cve_status(build, affected, fixed, expected):
    versions = ["v1.27.5", "v1.28.1", "v1.28.2", "v1.29.1", "v1.29.2", "v1.30.0"]
    section = advisory("CVE-2030-1001", affected, fixed)
    graph = build("".join(release(v, more=section * (v == "v1.29.2")) for v in versions)).graph
    statuses = [word.replace("before", "not affected") for word in expected.split()]
    assert [graph.cves(version)[0].status for version in versions] == statuses
    exits = {"fixed": 0, "not affected": 0, "affected": 1, "unknown": 2}
    assert [graph.contains(v, "cve-2030-1001").status for v in versions] == [
        *map(exits.get, statuses)
    ]


def test_cves_names_the_smallest_upgrade_and_never_says_safe(build):
    sections = {
        n: advisory(f"CVE-2030-100{n}", [f"<= v1.29.{n - 1}"], [f"v1.29.{n}"]) for n in (1, 3)
    }
    graph = build("".join(release(f"v1.29.{n}", more=sections.get(n, "")) for n in range(6))).graph
    answer = graph.cves("v1.29.0")
    assert "Go to: v1.29.3, which fixes 2 CVEs." in answer.headline
    assert [row.fixed_in for row in answer] == ["v1.29.3", "v1.29.1"]
    assert "safe" not in repr(graph.cves("v1.29.5")).lower()
