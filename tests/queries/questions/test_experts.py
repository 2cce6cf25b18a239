from support import note, release


def test_experts_put_recent_work_first(build):
    old = [note(f"Kubelet fix {word}.", 60000 + n, "test-old") for n, word in enumerate("abc")]
    lines = "".join(release(f"v1.{minor}.0") for minor in (27, 28, 29))
    answer = build(
        release("v1.30.0", note("Kubelet fix.", 70000)) + lines + release("v1.20.0", *old)
    ).graph.experts("kubelet")
    assert [(row.author, row.recent, row.changes) for row in answer] == [
        ("test-ann", 1, 1),
        ("test-old", 0, 3),
    ]
    assert "from 1 person" in answer.headline


def test_a_bot_is_no_expert(build):
    notes = note("Kubelet one.", 70001, "k8s-release-robot"), note("Kubelet two.", 70002)
    assert [row.author for row in build(release("v1.30.0", *notes)).graph.experts("kubelet")] == [
        "test-ann"
    ]
