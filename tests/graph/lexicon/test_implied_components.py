import pytest
from references import WORLD
from support import note, release


def components(built, number):
    return next(row for row in built.graph.search(since="1.0") if number in row.prs).components


def evidence(built, number):
    query = f"SELECT ?why {{ ?c rg:includes/rg:number {number} ; rg:componentEvidence ?why }}"
    return [why for (why,) in built.rows(query)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A volume whose type is CSI is kept.", ["csi"]),
        ("An iSCSI volume is kept.", ["iscsi"]),
        ("An i-SCSI volume is kept.", ["iscsi"]),
        ("The API server is quiet.", ["kube-apiserver"]),
        ("The kube proxy is quiet.", ["kube-proxy"]),
        ("What we run c an stop.", []),
    ],
)
def test_a_name_has_a_space_only_where_a_listed_spelling_does(build, text, expected):
    assert components(build(release("v1.30.0", note(text, 70001))), 70001) == expected


@pytest.mark.parametrize(
    ("text", "sigs", "expected", "why"),
    [
        ("The KubeProxyLouder feature gate is beta.", None, ["kube-proxy"], "gate KubeProxyLouder"),
        ("Added the metric watch_cache_sighs_total.", None, ["kube-apiserver"], "metric"),
        ("Old conntrack entries are cleared.", "Network", ["kube-proxy"], "conntrack"),
        ("Ties are broken fairly.", "Scheduling and Testing", ["kube-scheduler"], "sig/scheduling"),
        ("Jobs finish sooner.", "Apps", ["job-controller", "kube-controller-manager"], "jobs"),
        ("The nightly job is faster.", None, [], None),
        ("Old conntrack entries are cleared.", "Storage", [], None),
        ("Ties are broken fairly.", "Scheduling and Storage", [], None),
        ("Quotas count informers.", None, [], None),
        ("Kubectl: shows conntrack entries.", None, ["kubectl"], None),
    ],
)
def test_a_change_that_names_none_gets_the_one_implied(build, text, sigs, expected, why):
    built = build(release("v1.30.0", note(text, 70001, sigs=sigs)))
    assert components(built, 70001) == expected
    assert [why in said for said in evidence(built, 70001)] == [True] * bool(why)


@pytest.mark.parametrize(("second", "expected"), [("Kubelet", ["kubelet"]), ("Kubectl", [])])
def test_a_gate_belongs_to_the_program_that_other_notes_agree_on(build, second, expected):
    built = build(
        release(
            "v1.30.0",
            note("Kubelet: added the WarmFloors feature gate.", 70001),
            note(f"{second}: the WarmFloors feature gate now heats evenly.", 70002),
            note("The WarmFloors feature gate is locked.", 70003),
        )
    )
    assert components(built, 70003) == expected


def test_a_flag_that_one_binary_has_implies_it_and_an_api_the_server(world, build):
    ((flag, binary),) = world.rows(
        "SELECT ?name (MIN(?program) AS ?binary) { [] a rg:ComponentFlag ; rg:name ?name ; "
        "rg:program ?program } GROUP BY ?name HAVING (COUNT(*) = 1) ORDER BY ?name LIMIT 1"
    )
    ((api,),) = world.rows(
        "SELECT ?name { [] a rg:Api ; rg:name ?name FILTER CONTAINS(?name, '/') } ORDER BY ?name LIMIT 1"
    )
    notes = release(
        "v1.31.9", note(f"The help of {flag} is clearer.", 79001), note(f"{api} is tidier.", 79002)
    )
    built = build(WORLD | {"more.md": notes})
    assert (components(built, 79001), components(built, 79002)) == ([binary], ["kube-apiserver"])
