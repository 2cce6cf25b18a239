import csv
import io
import json
from pathlib import Path

import pytest
from support import history, note, release, run

QUERY = "SELECT ?n { [] rg:number ?n }"


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (["view", "kubeadm"], "html"),
        (["search", "pump"], "csv"),
        (["search", "pump", "--explain"], "sparql"),
        (["report", "sig", "network"], "markdown"),
        (["audit", "1.29", "1.30", "."], "sarif"),
        (["sparql", QUERY], "tsv"),
        (["check"], "json"),
        (["export"], "graphml"),
        (["examples"], "json"),
        (["examples", "top-authors"], "sparql"),
        (["vocabulary", "--shapes"], "turtle"),
    ],
)
def test_a_name_of_another_file_type_is_refused(sample, command, named):
    result = run("--graph", sample.folder, *command, "-o", "n.PNG")
    assert result.returncode == 2 and named in result.stderr and not Path("n.PNG").exists()


@pytest.mark.parametrize("options", [["a.txt"], ["a"], ["to-1.29"], ["a.dat", "--format=csv"]])
def test_a_name_that_promises_nothing_else_is_written(sample, options):
    assert sample.run("backports", 126044, "-o", *options).returncode == 0
    assert "126044" in Path(options[0]).read_text()


def test_data_formats_are_whole(build):
    text = f"Fixes the pump{', and again' * 40} for CVE-2030-1001."
    others = (note(f"Adds dial {n}.", 71000 + n) for n in range(30))
    built = build(release("v1.30.0", note(text, 70001), *others))
    for command in (["show", 70001], ["cves", "v1.30.0"], ["path", 70001, "test-ann"]):
        assert text in built.run(*command, "--format=csv").stdout
    rows = json.loads(built.run("show", "test-ann", "--format=json").stdout)
    assert sum(row["type"] == "Entry" for row in rows) == 31


@pytest.mark.parametrize("text", ["=1+1", "+1", "@SUM(1)", "-1+1", " =1", "'=1"])
def test_tsv_is_guarded_as_csv_is(build, text):
    built = build(history(("v1.30.0", "Mends the pump.", 70001)))
    query = f'SELECT * {{ VALUES (?a ?b ?c ?d) {{ ("{text}" -5 "a=1" "{text}"@en) }} }}'
    output = built.run("sparql", query, "--format=tsv").stdout
    (row,) = csv.DictReader(io.StringIO(output), delimiter="\t")
    assert row == {"?a": f"'{text}", "?b": "-5", "?c": "a=1", "?d": f"'{text}@en"}
