import json

import pytest
from histories import every_git_fact
from support import EVERY_FACT, SAMPLE, Built, note, release, run, write_files

ETCD = "https://github.com/etcd-io/etcd/pull/"
MORE = {
    "later.md": release(
        "v1.33.0",
        note("Reverts #128533.", 131000, "k8s-infra-cherrypick-robot"),
        more="## Dependencies\n\n### Changed\n- go.etcd.io/etcd/client/v3: v3.5.1 → v3.5.2\n",
    )
    + release("v1.33.0-alpha.1", note("A dial that did not last.", 130000)),
    "etcd.md": f"## v3.5.2 (2020-01-02)\n\n### server\n- Fix [a leak]({ETCD}2)\n\n## v3.5.1 (2020-01-01)\n\n### server\n- Fix [a stall]({ETCD}1)\n",
    "pump/v1.0.0.md": "* Add a valve by @test-ann in https://github.com/acme/pump/pull/1\n",
}
# The first row of each example's answer, or its start.
EXPECTED = {
    "action-required": "124544,ACTION REQUIRED",
    "apis-removed": "1.32,flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema,flowcontrol",
    "authors-across-projects": "test-ann,2,6",
    "backports-by-line": "1.29,16",
    "bots": "k8s-infra-cherrypick-robot",
    "buggiest-components": "kubelet,10",
    "changes-by-kep": "KEP-753,1",
    "changes-by-kind": "bug,37",
    "changes-since-a-line": "1.33,",
    "changes-by-sig": "node,21",
    "cve-fixed-versions": "v1.27.16",
    "cves-across-projects": "CVE-2030-1002,kubernetes/kubernetes,v1.33.0",
    "cves-by-score": "CVE-2024-5321,6.1,Windows container logs are open to other users",
    "describe-a-release": "urn:relgraph:release:kubernetes/kubernetes/v1.29.7,",
    "etcd-changes-in-kubernetes": "v1.33.0,v3.5.2,Fix [a leak](https://github.com/etcd-io/etcd/pull/2)",
    "family-graph": "https://github.com/kubernetes/kubernetes/pull/126043,urn:relgraph:vocab:cherry",
    "feeds-of-a-cve": "CVE-2030-1001,Go vulnerability database,v1.29.2",
    "known-issues": "v1.33.0,v1.33.1,The feature was",
    "landed-again": "123513,126139,126469,it has the same text",
    "regressions-by-version": "v1.31.0,1",
    "what-was-removed": "1.31,",
    "gates-to-beta": "ConsistentListFromCache,v1.31.0",
    "go-versions": "v1.31.2,1.22.8",
    "inferred-backports": "125039,",
    "is-it-listed": "true",
    "missing-from-final": "v1.33.0,130000",
    "module-history": "v1.28.0,v0.8.0,v0.13.0",
    "most-backported": "127417,4",
    "most-changed-flags": "'--allow-experimental-api,1",
    "newest-patches": "acme/pump,1.0,v1.0.0",
    "notes-of-a-release": "125668,The release is built with Go 1.22.4.",
    "parts-of-a-component": "iptables-proxy",
    "picks-of-a-pr": "126043,0.95,same text as #125767 (same author)",
    "prs-with-no-note": "70060,Oil the hinge",
    "releases-of-a-month": "v1.28.12,2024-07-16",
    "releases-of-a-pr": "v1.28.15,backport",
    "reverts": "131000,128533",
    "sig-pairs": "node,testing,9",
    "top-authors": "carlory,9",
    "top-backporters": "SergeyKanzhelev,1",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    return Built(
        [SAMPLE, *write_files(folder, MORE | EVERY_FACT)],
        folder / "graph",
        git=every_git_fact(folder / "clone"),
    )


def test_every_example_has_a_known_answer():
    listed = [row["name"] for row in json.loads(run("examples", "--format", "json").stdout)]
    assert sorted(listed) == sorted(EXPECTED) and len(listed) >= 25


@pytest.mark.parametrize("name", EXPECTED)
def test_example(built, name):
    result = built.run("sparql", "--example", name, "--format", "csv")
    assert result.stdout.splitlines()[1].startswith(EXPECTED[name])
    assert "Note:" not in result.stderr
