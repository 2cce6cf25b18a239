"""An audit on the command line and in the explorer."""

import json
from pathlib import Path

import pytest
import requests
from support import serving, write_files

COMMAND = "kubelet --steady \\\n  --valve\n"
ODD = 'apiVersion: "=1+1<img src=x onerror=alert(1)>\\e[31m"\nkind: "[a](1)"\n'


def audit(world, *arguments, **options):
    return world.run("audit", "1.29", "1.31", *arguments, **options)


def test_rows_as_json_from_standard_input(world):
    result = audit(world, "-", "--format", "json", stdin=COMMAND)
    (row,) = json.loads(result.stdout)
    assert "#70010" in row.pop("evidence") and result.returncode == 1
    assert row == {
        "kind": "flag",
        "name": "--valve",
        "component": "kubelet",
        "verdict": "breaks",
        "since": "1.30",
        "file": "stdin",
        "line": 2,
        "replacement": "--tap",
        "prs": [70010],
        "project": "kubernetes/kubernetes",
    }
    assert "Checked 2 flags" in result.stderr


def test_a_person_sees_each_finding_once_with_all_its_places(world):
    for name in "ab":
        Path(name).write_text(COMMAND)
    text = audit(world, "a", "b", "./a").stdout
    assert (
        "== breaks (2)\n--valve (kubelet flag), since 1.30, #70010\n  a:2\n  b:2\n  Use --tap."
        in text
    )


def sarif(world, *paths, **options):
    (run,) = json.loads(audit(world, *paths, "--format", "sarif", **options).stdout)["runs"]
    return run


def test_sarif_has_what_code_scanning_needs(world, tmp_path):
    (unit,) = write_files(tmp_path, {"repository/units/my unit": COMMAND})
    (tmp_path / "repository/.git").mkdir()
    run = sarif(world, unit, "absent")
    found, unread = run["results"]
    driver, (invocation,) = run["tool"]["driver"], run["invocations"]
    rule = driver["rules"][found["ruleIndex"]]
    assert (found["level"], found["ruleId"]) == ("error", rule["id"])
    assert driver["version"] and rule["help"]["text"] and rule["fullDescription"]["text"]
    assert found["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "units/my%20unit"},
        "region": {"startLine": 2},
    }
    assert unread["ruleId"] == "file/unread" and "no such file" in unread["message"]["text"]
    assert not invocation["executionSuccessful"]
    unit.write_text(f"\n{COMMAND}{COMMAND}")
    moved, second = sarif(world, "my unit", cwd=unit.parent)["results"]
    assert (
        found["partialFingerprints"]
        == moved["partialFingerprints"]
        != second["partialFingerprints"]
    )


@pytest.mark.parametrize("form", ["json", "csv", "markdown", "table", "html", "sarif"])
def test_an_error_from_kubectl_is_a_row_in_every_format(world, form):
    result = audit(world, "-", "--format", form, stdin="Error from server (Forbidden): no\n")
    assert result.returncode == 2 and "Not read: an error message" in result.stdout


@pytest.mark.parametrize(
    ("form", "raw"),
    [
        ("table", "\x1b"),
        ("csv", ",=1"),
        ("markdown", " <img"),
        ("html", "<img"),
        ("sarif", "[a](1)"),
    ],
)
def test_a_files_text_stays_text(world, form, raw):
    text = audit(world, "-", "--format", form, stdin=ODD).stdout
    assert "onerror" in text and raw not in text


@pytest.mark.parametrize(
    ("versions", "cause"),
    [(("1.31", "1.29"), "is later than"), (("1.29", "next"), "not a version")],
)
def test_wrong_versions(world, versions, cause):
    result = world.run("audit", *versions, "-", stdin=COMMAND)
    assert result.returncode == 2 and cause in result.stderr


def test_the_saved_page_stands_alone(world, page):
    audit(world, "-", "-o", "audit.html", stdin=COMMAND)
    page.goto(Path("audit.html").resolve().as_uri())
    assert "stdin, line 2" in page.inner_text(".finding.breaks")
    assert page.get_by_role("link", name="#70010").get_attribute("href").endswith("/pull/70010")


def test_the_explorer_audits_typed_text(world, page):
    with serving(world.folder) as url:
        page.goto(url)
        page.get_by_role("navigation").get_by_text("Audit").click()
        page.get_by_label("From").click()
        for text in ("1.29", "1.31", COMMAND):
            page.keyboard.type(text)
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        assert "pasted, line 2" in page.inner_text(".finding.breaks")
        assert page.input_value("textarea") == COMMAND and "valve" not in page.url
        with page.expect_download() as download:
            page.get_by_role("button", name="sarif").click()
        assert len(json.loads(download.value.path().read_text())["runs"][0]["results"]) == 1


def test_the_explorer_reads_no_path_and_keeps_nothing(world):
    Path("unit").write_text(COMMAND)
    with serving(world.folder) as url:
        form = {"from": "1.29", "to": "1.31", "text": str(Path("unit").resolve()), "paths": "unit"}
        reply = requests.post(f"{url}/audit", form)
        assert "Nothing to check" in reply.text and reply.headers["Cache-Control"] == "no-store"
        assert requests.get(f"{url}/ask/audit", form).status_code == 404
        assert requests.post(f"{url}/audit", form | {"to": "x"}).status_code == 400
        assert (
            "70010" in requests.post(f"{url}/audit", form | {"text": COMMAND + "x" * 900_000}).text
        )
