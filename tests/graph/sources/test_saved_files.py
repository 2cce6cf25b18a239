import gzip
import os

import pytest
from support import advisory, note, release, run

import relgraph

CLEAN = release(
    "v1.30.1",
    note("Café pumps no longer stall.\n  \n  They restart:\n  - at once", 70001, sigs="Node"),
    note("Another fix.", 70002),
    more=advisory("CVE-2030-1001", ["v1.30.0"], ["v1.30.1"])
    + "\n## Dependencies\n\n### Changed\n- example.com/b: v1.0.0 → v2.0.0\n",
)
VARIANTS = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252", "replace"),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "tabs": CLEAN.replace("\n  ", "\n\t").replace("\n- ", "\n-\t").encode(),
    "stars": CLEAN.replace("- ", "* ").encode(),
    "dots": CLEAN.replace("- ", "• ").encode(),
    "arrow": CLEAN.replace("→", "->").encode(),
    "quoted": "".join(f"> {line}" for line in CLEAN.splitlines(True)).encode(),
    "indented": "".join(f"    {line}" for line in CLEAN.splitlines(True)).encode(),
    "gzip": gzip.compress(CLEAN.encode()),
}
MEANING = """SELECT ?s ?p ?o { ?s ?p ?o MINUS { ?s a rg:Diagnostic }
  FILTER (?p NOT IN (rg:sourceLine, rg:sourceFile, rg:section)) }"""


@pytest.mark.parametrize("name", VARIANTS)
def test_a_saved_file_gives_the_same_graph(build, name):
    assert build(CLEAN).stored() == build(VARIANTS[name]).stored()


@pytest.mark.parametrize(
    "files",
    [
        {"notes.md": f"Our upgrade notes\n\n{CLEAN}"},
        {"notes.md": f"# Our upgrade notes\n\n{CLEAN}"},
        {
            "notes.md": "\n".join(
                line.upper() if line[:2] == "##" and "CVE" not in line else line
                for line in CLEAN.split("\n")
            )
        },
        {"my nötes [1]=$x.TXT": CLEAN},
        {"a.md": CLEAN, "copy/b.md": CLEAN},
    ],
    ids=["title", "heading", "capitals", "odd name", "twice"],
)
def test_other_differences_leave_the_meaning(build, files):
    assert set(build(CLEAN).rows(MEANING)) == set(build(files).rows(MEANING))


def test_any_locale_and_standard_input(tmp_path):
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("build", "-", stdin=CLEAN, env=plain).returncode == 0
    assert "Café" in run("search", "pumps", env=plain).stdout
    assert run("view", "70001", "-o", "v.html", env=plain).returncode == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r" * 9, "binary"),
        (CLEAN.encode("utf-16-le"), "no byte-order mark"),
        (CLEAN.encode("utf-16")[:-1], "cut off"),
        (b"Dear diary,\n\n- eggs\n- milk\n", "no release notes"),
        (b'{"name": "thing"}', "no release notes"),
        (b"\n<!DOCTYPE html>\n<html>" + CLEAN.encode(), "saved web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS"),
        (gzip.compress(CLEAN.encode())[:60], "gzip"),
        (b'{"1": {"pr_number": 1', "JSON is damaged"),
        (b'```json\n{"1": {"pr_number": 1, "markdown": "A (#1, @a)"}}\n```', "text around it"),
        (b'{"pr_number": ' + b"[" * 100_000, "nested too deeply"),
        (gzip.compress(b"a" * 34_000_000), "limit of 32 MiB"),
        (CLEAN.encode() + b"x" * 50_001, "limit is 50,000"),
        ((CLEAN + "".join(f"{'  ' * n}- deep\n" for n in range(40))).encode(), "limit of 32"),
        (None, "no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_and_leaves_the_graph(build, tmp_path, content, cause):
    built = build(CLEAN)
    before = built.stored()
    if content is not None:
        (tmp_path / "bad.md").write_bytes(content)
    result = built.run("build", "bad.md")
    (message,) = [line for line in result.stderr.splitlines() if not line.startswith("Reading")]
    assert (result.returncode, result.stdout) == (2, "")
    assert "bad.md" in message and cause in message
    assert built.stored() == before


def test_a_folder_skips_and_names_what_is_no_release_notes(tmp_path):
    (tmp_path / "in").mkdir()
    for name, content in {"a.md": CLEAN, "LICENSE": "Be kind.", "app.js": "x;" * 40_000}.items():
        (tmp_path / "in" / name).write_text(content, "utf-8")
    summary = relgraph.build("in")
    assert sorted(problem.split(":")[0] for problem in summary.skipped) == ["LICENSE", "app.js"]
    assert summary.projects["kubernetes/kubernetes"]["entries"] == 2
