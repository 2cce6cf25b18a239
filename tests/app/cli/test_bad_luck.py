"""Full disks, closed streams, damaged files and clients that leave."""

import os
import resource
import socket
import subprocess
from urllib.parse import quote, urlsplit

import psutil
import pytest
import requests
from support import COMMAND, RUNAWAY, SAMPLE, Built, history, run, serving, wait_until

import relgraph

EVERYTHING = ("sparql", "SELECT * { ?s ?p ?o }", "--format", "csv")
YES, NOT_LISTED = ("contains", "v1.29.7", "125767"), ("contains", "v1.29.6", "125767")


def shell(sample, arguments, redirection, **options):
    command = [*COMMAND, "--graph", str(sample.folder), *arguments]
    script = ["sh", "-c", f'exec "$@" {redirection}', "sh", *command]
    return subprocess.run(script, capture_output=True, text=True, **options)


@pytest.mark.parametrize("arguments", [YES, NOT_LISTED, ("--help",), EVERYTHING])
@pytest.mark.parametrize("redirection", [">&-", ">/dev/full", ">/dev/full 2>&-"])
def test_an_output_that_cannot_be_written_is_an_error(sample, arguments, redirection):
    result = shell(sample, arguments, redirection)
    assert result.returncode == 2
    assert "2>" in redirection or result.stderr.startswith("relgraph: cannot write the output")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_a_message_that_cannot_be_written_is_no_answer(sample, redirection):
    assert shell(sample, NOT_LISTED, redirection).returncode == 2
    assert shell(sample, ("contains", "v1.29.7", "1"), redirection).returncode == 2


@pytest.mark.parametrize(("stream", "arguments"), [("stdout", ("--help",)), ("stderr", NOT_LISTED)])
def test_a_closed_pipe(sample, stream, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: writing}
    result = subprocess.run([*COMMAND, "--graph", sample.folder, *arguments], **streams)
    os.close(writing)
    assert result.returncode == 141


def test_unbuffered_output_that_stops_half_way(sample):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    options = {"env": os.environ | {"PYTHONUNBUFFERED": "1"}, "preexec_fn": small_disk}
    assert shell(sample, ("vocabulary", "--ontology"), ">out.ttl", **options).returncode == 2


def test_an_output_file_keeps_its_mode_and_its_protection(sample, tmp_path):
    target = tmp_path / "private.csv"
    target.touch(0o600)
    assert sample.run(*YES, "-o", target).returncode == 0
    assert target.stat().st_mode & 0o777 == 0o600
    written = target.read_text()
    target.chmod(0o400)
    result = sample.run(*NOT_LISTED, "-o", target)
    assert result.returncode == 2 and "write-protected" in result.stderr
    assert target.read_text() == written != ""


def test_dev_stdout_adds_to_a_log(sample, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    shell(sample, (*YES, "-o", "/dev/stdout"), f">>{tmp_path}/log")
    log = (tmp_path / "log").read_text()
    assert log.startswith("earlier\n") and "Yes" in log


def flip_a_bit(folder):
    path = max(folder.glob("index/*/*.sst"), key=lambda one: one.stat().st_size)
    before, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    return lambda: path.exists() and path.read_bytes() == content


@pytest.mark.parametrize("next_step", ["open", "ask again", "build"])
def test_one_wrong_bit_in_the_index_is_found(tmp_path, next_step):
    built = Built([SAMPLE], tmp_path / "graph")
    is_still_damaged = flip_a_bit(built.folder)
    {
        "open": lambda: relgraph.open(built.folder),
        "ask again": lambda: built.graph.sparql("ASK {}"),
        "build": lambda: relgraph.build([SAMPLE], built.folder),
    }[next_step]()
    assert not is_still_damaged()


@pytest.mark.parametrize(
    ("manifest", "status"), [("", 0), ('{\n  "form', 0), ('{"name": "app"}', 2)]
)
def test_the_advice_on_a_damaged_manifest_works(tmp_path, manifest, status):
    (tmp_path / "manifest.json").write_text(manifest)
    advice = run("stats", "--graph", tmp_path).stderr
    assert ("another folder" if status else "`relgraph build` again") in advice
    assert run("build", SAMPLE, "--graph", tmp_path).returncode == status


def test_a_query_ends_when_its_client_leaves(sample):
    def workers():
        return server.children()

    with serving(sample.folder, "--timeout", "1000") as base:
        (server,) = (p for p in psutil.Process().children() if "serve" in p.cmdline())
        clients = [socket.create_connection(("127.0.0.1", urlsplit(base).port)) for _ in range(10)]
        for client in clients:
            client.sendall(
                f"GET /sparql?query={quote(RUNAWAY)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
            )
        wait_until(workers)
        for client in clients:
            client.close()
        assert requests.get(f"{base}/sparql", {"query": "ASK {}"}, timeout=90).json()["boolean"]
        # The one that answered is kept for the next query.
        wait_until(lambda: [one.status() for one in workers()] in ([], [psutil.STATUS_SLEEPING]))
        assert sum(one.cpu_percent(0.3) for one in workers()) < 20


def test_a_note_with_too_many_prs_is_refused(build):
    numbers = ", ".join(f"#{70000 + n}" for n in range(301))
    with pytest.raises(relgraph.RelgraphError, match=r"notes\.md:\d+: .*301 PRs; the limit is 300"):
        build(history("v1.30.0") + f"- Everything ({numbers}, @test-ann)\n")


def test_a_long_address_is_not_copied_into_each_note(build):
    text = f"## [1.0.0]\n### Added\n- [a] and [b] (#1)\n\n[a]: https://a.invalid/{'x' * 600}\n[b]: https://b.invalid"
    assert build(text, project="acme/pump").of(1, "rg:text") == {"[a] and [b](https://b.invalid)"}


def test_too_little_memory_is_not_called_a_bug():
    def small_machine():
        resource.setrlimit(resource.RLIMIT_DATA, (128 * 2**20,) * 2)

    # One wide character makes each of the others take four bytes.
    result = run("build", "-", stdin="🚀" + "word " * 6_000_000, preexec_fn=small_machine)
    assert (result.returncode, result.stderr) == (
        2,
        "Reading 1 file\nrelgraph: there is not enough memory for that.\n",
    )
