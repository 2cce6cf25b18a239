"""What must hold on the real notes. The counts here are made independently of the readers."""

import re

import accuracy
import pytest
import reading
from support import Built

STANDARD = re.compile(r"\(\[#(\d+)\]\(\S+/kubernetes/pull/\1\), \[@([^\]]+)\]\(")


def changelog_lines(corpus):
    for path in (corpus / "kubernetes/CHANGELOG").glob("*.md"):
        release = None
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
            release = line[2:] if re.fullmatch(r"# v1\.\d+\.\d+\S*", line) else release
            yield path.name, number, release, line.replace("&#35;", "#")


def test_every_release_and_standard_pair_with_its_author_and_text(corpus, markdown_only):
    assert markdown_only.count("Release") == 660
    texts = {}
    for *key, text in markdown_only.rows(
        "SELECT ?v ?n (LCASE(?a) AS ?l) ?t { [] rg:release/rg:version ?v ; "
        "rg:pullRequest/rg:number ?n ; rg:author/rg:login ?a ; rg:text ?t }"
    ):
        texts[tuple(key)] = texts.get(tuple(key), "") + re.sub(r"[^a-z]", "", text.lower())
    pairs = [
        (release, found, line)
        for _, _, release, line in changelog_lines(corpus)
        for found in STANDARD.finditer(line)
    ]
    assert len(pairs) > 21_000
    reworded = 0
    for release, found, line in pairs:
        text = texts[release, int(found[1]), found[2].lower()]
        own = STANDARD.split(line[: found.start()])[0]
        reworded += re.sub(r"[^a-z]", "", own.lower()) not in text
    # A note that its release repeats with another inflection is kept in its first wording.
    assert reworded < 15


def test_every_pr_link_is_an_entry_a_mention_or_a_diagnostic(corpus, markdown_only):
    known = set(
        markdown_only.rows(
            "SELECT ?f ?n { [] rg:sourceFile ?f ; (rg:pullRequest|rg:mentions)/rg:number ?n }"
        )
    )
    reported = set(
        markdown_only.rows("SELECT ?f ?l { [] rg:code [] ; rg:sourceFile ?f ; rg:sourceLine ?l }")
    )
    lost = [
        (file, line)
        for file, line, _, text in changelog_lines(corpus)
        for number in re.findall(r"github\.com/[\w.-]+/[\w.-]+/pull/(\d+)", text)
        if (file, int(number)) not in known and (file, line) not in reported
    ]
    assert lost == []


def test_every_dependency_line_and_cve(corpus, markdown_only):
    lines = {
        (release, found[1])
        for _, _, release, line in changelog_lines(corpus)
        if (found := re.match(r"- ([\w.-]+\.\w+(?:/\S+)?): \[?(v\d|[0-9a-f]{7})", line))
    }
    stored = markdown_only.rows(
        "SELECT ?v ?m { [] rg:module/rg:name ?m ; rg:release/rg:version ?v }"
    )
    assert {row for row in stored if row[1] != "go"} == lines
    assert markdown_only.count("Vulnerability") == 60
    assert len(markdown_only.rows("SELECT ?c { ?c rg:cvssScore [] }")) == 16


def test_the_excerpts(corpus, tmp_path):
    built = Built([corpus / "excerpts"], tmp_path / "graph")
    assert built.summary.projects["kubernetes/kubernetes"]["PRs"] == 51
    announced = built.rows(
        'SELECT DISTINCT ?e { ?e rg:release/rg:version "v1.29.0-alpha.2" ; rg:kind [] ; rg:sig [] }'
    )
    assert len(announced) == len(built.rows("SELECT ?e { ?e rg:text [] ; rg:release [] }")) == 21
    assert built.picks() == {(126044, 125767), (126045, 125767)}
    assert not any(
        re.search(r"writer\.|optional string|Degrades|repeated End", text)
        for (text,) in built.rows("SELECT ?t { [] rg:text ?t }")
    )


@pytest.mark.parametrize(
    ("number", "component"),
    [
        (127417, "endpoints-controller"),
        (122815, "kube-proxy"),
        (78999, "kube-proxy"),
        (120828, "kubeadm"),
    ],
)
def test_components(markdown_only, number, component):
    assert component in markdown_only.of(number, "rg:component/rg:name")
    assert not any("controller" in name for name in markdown_only.of(69383, "rg:component/rg:name"))


def test_backports_and_non_backports(markdown_only):
    picks = markdown_only.picks()
    assert {pick for pick, origin in picks if origin == 125767} == {126043, 126044, 126045}
    assert {(126983, 126957), (125039, 124933), (86048, 85885), (106808, 106803)} <= picks
    assert len({origin for pick, origin in picks if pick == 96562}) == 2
    for one, other in ((122030, 125767), (118236, 122576)):
        assert not markdown_only.of(one, "rg:change") & markdown_only.of(other, "rg:change")
    assert "backport" not in markdown_only.of(88678, "rg:role")


def test_backport_scores(corpus, markdown_only):
    score = accuracy.score_backports(markdown_only.graph, corpus / "reference/cherry-picks.tsv")
    assert score.recall >= 0.88 and score.precision >= 0.98


def test_feature_gate_scores(corpus, markdown_only):
    names, stages = accuracy.score_gates(
        markdown_only.graph, corpus / "reference/feature-gates.tsv"
    )
    assert names.recall >= 0.85 and names.precision >= 0.8 and stages.precision >= 0.85


def test_lost_labels_come_back(markdown_only, real):
    in_final = "ASK { [] rg:pullRequest/rg:number 122204 ; rg:release/rg:version 'v1.30.0' ; rg:sig/rg:name 'network' }"
    assert markdown_only.graph.sparql(in_final)
    assert (
        markdown_only.of(124544, "rg:actionRequired"),
        real.of(124544, "rg:actionRequired"),
    ) == (set(), {True})
    assert len(real.rows("SELECT ?e { ?e rg:release/rg:version 'v1.14.10' ; rg:text [] }")) == 5


@pytest.mark.parametrize("pr", [125767, 126043, 126044, 126045])
def test_contains(real, pr):
    assert {
        real.graph.contains(v, pr).status
        for v in ("v1.28.12", "v1.29.7", "v1.30.3", "v1.31.0", "v1.32.1")
    } == {0}
    assert {real.graph.contains(v, pr).status for v in ("v1.28.11", "v1.29.6", "v1.30.2")} == {1}


def test_upgrade_cves_and_history(real):
    graph = real.graph
    assert [
        (row.effect, row.back_in)
        for row in graph.upgrade("v1.28.15", "v1.29.7")
        if 127417 in row.prs
    ] == [("lost", "v1.29.10")]
    rows = graph.upgrade("v1.28.9", "v1.31.2")
    effects = {n: [row.effect for row in rows if n in row.prs] for n in (125767, 127417, 122204)}
    assert effects == {125767: ["gained"], 127417: ["gained"], 122204: []}
    assert [row.action_required for row in rows if 124544 in row.prs] == [True]
    assert not [row for row in rows if row.effect == "lost" and "built with" in row.text]
    assert any(
        "--project etcd-io/etcd" in (row.see or "") for row in rows.tables["dependencies"].rows
    )
    statuses = [
        row.status
        for v in ("v1.29.6", "v1.29.7")
        for row in graph.cves(v)
        if row.id == "CVE-2024-5321"
    ]
    assert statuses == ["affected", "fixed"]
    assert ("v1.28.9", "v0.23.0") in {
        (row.release, row.new) for row in graph.history("golang.org/x/net")
    }


def test_other_projects_releases_dates_and_notes_are_read(corpus):
    folders = sorted([*corpus.glob("other/*"), *corpus.glob("more/*")])
    assert folders
    for folder in folders:
        for count in reading.counts(folder):
            assert count.read >= 0.99 * count.present, folder.name


@pytest.mark.parametrize(
    ("version", "pr", "status", "shown"),
    [
        ("v1.21.14", 99839, 2, 102587),
        ("v1.30.0", 122946, 2, 124001),
        ("v1.29.15", 119155, 2, 122327),
        ("v1.22.0", 99378, 2, 103747),
        ("v1.25.16", 107329, 2, 112078),
        ("v1.26.0", 107329, 2, 112076),
        ("v1.31.0", 123513, 0, 126469),
        ("v1.31.0", 122946, 0, 124926),
        ("v1.22.0", 99839, 0, 99839),
    ],
)
def test_reverts_and_relands(markdown_only, version, pr, status, shown):
    answer = markdown_only.graph.contains(version, pr)
    assert answer.status == status and f"#{shown}" in answer.headline


def test_revert_and_kind_scores(markdown_only):
    for score in accuracy.score_reverts(markdown_only.graph):
        assert score.recall >= 0.9 and score.precision >= 0.95
    for kind in ("removal", "default-change"):
        score = accuracy.score_kind(markdown_only.graph, kind, "held-out")
        assert score.recall >= 0.8 and score.precision >= 0.85


def test_an_upgrade_plan(real):
    rows = {row.prs[0]: row for row in real.graph.upgrade("v1.28.9", "v1.31.2") if row.prs}
    assert rows[122937].topic == "Removals" and "vSphere" in rows[122937].affects[0]
    assert {(rows[pr].effect, rows[pr].certain) for pr in (119982, 122074, 122291)} == {
        ("lost", False)
    }


def test_cves_by_age_by_module_and_by_feed(markdown_only, real):
    assert markdown_only.graph.contains("v1.31.2", "CVE-2021-25741").status == 0
    rows = {row.id: row for row in markdown_only.graph.cves("v1.28.3")}
    assert (rows["CVE-2023-45288"].status, rows["CVE-2023-45288"].fixed_in) == (
        "affected",
        "v1.28.9",
    )
    assert "CVE-2023-27561" not in rows["CVE-2023-28642"].text
    assert [
        real.graph.contains(v, "CVE-2021-25741").status for v in ("v1.22.0", "v1.22.1", "v1.22.2")
    ] == [1, 2, 0]
    named = {row.id for row in real.graph.cves("v1.29.3")}
    assert "CVE-2024-10220" in named and "CVE-2024-3744" not in named


def test_symptoms_lead_to_their_fixes(markdown_only, corpus):
    found, asked = accuracy.score_search(markdown_only.graph, corpus / "reference/symptoms.tsv")
    assert found / asked >= 0.35


def test_three_quarters_of_the_changes_have_a_component(markdown_only):
    (counts,) = markdown_only.graph.stats()
    assert counts.with_component / counts.changes >= 0.75
    assert markdown_only.graph.search("KubeProxyDrainingTerminatingNodes")[0].components == [
        "kube-proxy"
    ]
    assert not {125767, 122030} & {
        pr for row in markdown_only.graph.search(component="iscsi") for pr in row.prs
    }


def test_the_gaps_of_every_line_at_once_are_those_of_each(real):
    def downward(answer):
        return {row.change for row in answer.tables["downward"].rows if row.line == "1.29"}

    assert (
        downward(real.graph.gaps(project="kubernetes"))
        == downward(real.graph.gaps("1.29"))
        != set()
    )
