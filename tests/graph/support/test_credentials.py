import gzip
import json

import pytest
from histories import Repo
from support import Built, note, osv, release, write_files


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://ci:CANARY@192.0.2.5/recipes", "https://192.0.2.5/recipes"),
        ("https://CANARY@example.invalid/a.git", "https://example.invalid/a.git"),
        ("postgres://ann:CAN@ARY@db.invalid:5432/x", "postgres://db.invalid:5432/x"),
        ("s3://key:CAN/ARY+=@bucket", "s3://bucket"),
        ("redis://:CANARY@cache", "redis://cache"),
        ("https://a.invalid/x?b=1&access_token=CANARY&c", "https://a.invalid/x?b=1&access_token=REDACTED&c"),
        (f"https://a.invalid/x?sig={'CANARY' * 4}", "https://a.invalid/x?sig=REDACTED"),
        ("[log](https://a.invalid/?password=CANARY) here", "[log](https://a.invalid/?password=REDACTED) here"),
        ("postgres://app:CANARY[1]@db.invalid/x", "postgres://db.invalid/x"),
        ("https://ci:1234#CANARY@a.invalid", "https://a.invalid"),
        ("https://me@corp.invalid:CAN/ARY@a.invalid", "https://a.invalid"),
        ("https://ci:CANARY@v2.0.example.invalid/", "https://v2.0.example.invalid/"),
        ("https://a.invalid/?user[password]=CANARY", "https://a.invalid/?user[password]=REDACTED"),
        ("jdbc:sql://db:1433;user=sa;password=CANARY", "jdbc:sql://db:1433;user=sa;password=REDACTED"),
        ("https://a.invalid/?to=https%3A%2F%2Fci%3ACANARY%40b", "https://a.invalid/?to=https%3A%2F%2Fb"),
        ("PROXY=ci:CANARY@proxy.invalid:3128", "PROXY=proxy.invalid:3128"),
        ("app:CANARY@tcp(db)/kiln", "tcp(db)/kiln"),
        ("https://a.invalid/services/T0/B0/CANARY", "https://a.invalid/services/T0/B0/REDACTED"),
        *((url, url) for url in (
            "http://localhost:${PORT}/@scope/pkg",
            "mailto:ann@a.invalid",
            "pump:1.2@sha256:1abc",
            "https://a.invalid/pump@v1.2.3/x",
            "ssh://git@example.invalid/a.git",
            "https://a.invalid/@ann",
            "https://a.invalid:8443/@ann",
            "https://a.invalid/?sig=node&to=ann@b.invalid",
            "docker-pullable://pump:1.2@sha256:abc123",
            "[a](https://a.invalid),[@ann](https://b.invalid)",
        )),
    ],
)  # fmt: skip
def test_a_url_in_a_note_loses_its_credentials_and_nothing_else(build, url, kept):
    graph = build(release("v1.30.0", note(f"The pump reads {url} first.", 70001))).graph
    assert graph.backports(70001)[0].text == f"The pump reads {kept} first."


def test_no_source_brings_a_password_into_the_graph(tmp_path):
    url = "https://ci:CANARY@192.0.2.5/x"
    repo = Repo(tmp_path / "clone")
    repo.push(f"Get it from {url} (#1001)")
    repo.merge(1002, f"{'Long. ' * 80}{url}")
    repo.merge(1003, "Get it from https://ci:CANARY!@example.invalid/x")
    repo.tag("v1.30.0")
    record = {"pr_number": 70002, "text": f"Uses {url}"}
    files = {
        "a.md": release("v1.30.0", note(f"Reads {url}.", 70001), more=f"Stray {url}"),
        "v1.31.0.json": json.dumps({"70002": record}).replace("/", r"\/"),
        "b.json": osv("CVE-2030-1001", "i0 f1.30.0", details=url).replace("@", r"\u0040"),
    }
    built = Built(write_files(tmp_path, files), tmp_path / "graph", git=repo.save())
    stored = gzip.decompress(next(built.folder.glob("*.gz")).read_bytes())
    assert b"CANARY" not in stored and stored.count(b"https://192.0.2.5/x") >= 4
