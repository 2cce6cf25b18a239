import json
import re

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from support import PULL, SAMPLE, credit, history, note, osv, release, write_files

import relgraph
from relgraph.graph.readers import dialects
from relgraph.graph.support.files import Source

quick = settings(
    derandomize=True,
    max_examples=150,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

words = st.sampled_from(
    ["pod", "`x`", "é", "(see", "it)", "#12", "a:", "[b]", "--f", "@me", "<i>", "*", "v1.2.3"]
)
sentences = st.lists(words, max_size=8).map(lambda chosen: " ".join(["Mends", *chosen, "now."]))
texts = st.lists(st.tuples(st.sampled_from(["\n", "\n\n", "\n- "]), sentences), max_size=3).flatmap(
    lambda rest: sentences.map(lambda first: first + "".join(map("".join, rest)))
)
PIECES = [
    "\n", "\n\n", "  ", "- ", "* ", "• ", "# v1.2.3", "## v1.2.0", "## Changes by Kind", "### Feature",
    "### CVE-2030-1001: x", "**Affected Versions**:", "**Fixed Versions**:", "kubelet <= v1.2.?", "v1.2 - v1.1",
    "```", "(", ")", "[", "]", "#", "#7", credit(7), credit(8, sigs="Node"), "(#9, @a)", f"{PULL}9", "{", "text here",
    "### Changed", "a.b/c: v1 → v2", "## [1.0.0] - 2020-13-45", "## 2.0.1 / 2020-01-01", "[BUGFIX] ", "cherry pick of #7",
    " by @a in #3", "([abc1234](u))", "## Downloads for v1.2.3", "## Known Issues", "Revert #8", "\x00", "٣", "## Unreleased",
    " is reverted", "Moved FooBar back to alpha", "Removed the --a flag", " by default", "Fixed a 1.2 regression", " fixed in v1.2.4",
]  # fmt: skip
soup = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
keys = st.sampled_from(
    [
        "pr_number",
        "text",
        "sigs",
        "tag_name",
        "body",
        "versions",
        "date",
        "documentation",
        "author",
        "1.2.3",
        "id",
        "affected",
    ]
)
junk = st.recursive(
    st.none() | st.integers() | soup | st.just("v1.2.3") | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=5),
    max_leaves=12,
)
WHOLE = release("v1.2.3", note("Mends the pump.", 7))


def read(text):
    return dialects.read(Source("notes.md", "notes.md", text))


@quick
@given(st.lists(texts, min_size=1, max_size=5))
def test_generated_notes_come_back_whole(written):
    notes = [note(text.replace("\n", "\n  "), 70000 + n) for n, text in enumerate(written)]
    found = read(release("v1.30.1", *notes)).notes
    assert [(one.text, one.links[0].number) for one in found] == [
        (text, 70000 + n) for n, text in enumerate(written)
    ]


@quick
@given(st.data())
def test_a_cut_anywhere_loses_no_whole_note_and_invents_no_pr(data):
    text = (SAMPLE / "CHANGELOG.md").read_text("utf-8")
    start = data.draw(st.integers(0, len(text) - 3000))
    piece = text[start : start + data.draw(st.integers(1500, 3000))]
    whole = set(map(int, re.findall(r"\(\[#(\d+)\]\(\S+\), \[@\S+\)\)", piece)))
    found = {link.number for one in read(piece).notes for link in one.links} if whole else set()
    assert whole <= found <= set(map(int, re.findall(r"/pull/(\d+)\)", text)))


@quick
@given(soup | junk.map(json.dumps))
@example(
    "# v1.2.3\n### CVE-2030-1001: x\n**Affected Versions**:\n- kubelet v1.2 - v1.1\n## Changes by "
    "Kind"
)
@example(WHOLE)
def test_any_text_builds_or_is_refused(tmp_path, text):
    (tmp_path / "notes").write_bytes(text.encode())
    try:
        summary = relgraph.build("acme/pump=notes")
    except relgraph.RelgraphError as error:
        assert "notes" in str(error) and text != WHOLE
        return
    (row,) = relgraph.open().stats()
    assert row.entries == summary.projects["acme/pump"]["entries"]


versions = st.builds("1.{}.{}".format, st.integers(28, 30), st.integers(0, 3))


@settings(quick, max_examples=40)
@given(st.sets(versions, min_size=1, max_size=6), st.randoms(use_true_random=False))
def test_osv_events_in_any_order_mark_the_versions_between_them(tmp_path, bounds, chance):
    """The bounds alternate: introduced, fixed, introduced and so on."""
    events = [f"{'if'[n % 2]}{version}" for n, version in enumerate(sorted(bounds))]
    chance.shuffle(events)
    known = [f"1.{minor}.{patch}" for minor in (28, 29, 30) for patch in range(4)]
    files = {
        "a.md": history(*(f"v{one}" for one in known)),
        "b.json": osv("CVE-2030-1001", " ".join(events)),
    }
    relgraph.build(write_files(tmp_path, files))
    graph = relgraph.open()
    affected = [one for one in known if graph.cves(one)[0].status == "affected"]
    assert affected == [one for one in known if sum(bound <= one for bound in bounds) % 2]
