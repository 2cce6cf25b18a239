import os
import signal

import psutil
import pytest
from support import SAMPLE, Built, interruptible, note, release, run, wait_until, write_files

several_cores = pytest.mark.skipif(
    len(psutil.Process().cpu_affinity() if psutil.LINUX else range(os.cpu_count())) < 2,
    reason="a build on one core starts no workers",
)


@pytest.fixture
def large(tmp_path):
    """A folder that is large enough for its reading to be shared."""
    text = "Removed the `--old` flag. The OldWay feature gate has been removed."
    notes = release("v1.33.1", note(text, 170001))
    files = {"CHANGELOG-1.33.md": notes + (" " * 999 + "\n") * 1100, "logo.png": "\0"}
    write_files(tmp_path / "large", files)
    return tmp_path / "large"


@pytest.fixture
def waiting(large, tmp_path):
    """A build whose worker waits for a file, with all the processes that it started."""
    os.mkfifo(tmp_path / "never.md")
    with interruptible("build", large, tmp_path / "never.md") as process:
        own = psutil.Process(process.pid)
        wait_until(lambda: len(own.children(recursive=True)) > 2)
        started = own.children(recursive=True)
        yield process, started
        for one in filter(is_alive, (own, *started)):
            one.kill()


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_shared_build_stores_what_one_process_does(large, tmp_path):
    alone = Built([SAMPLE, large], tmp_path / "alone")
    result = run("build", SAMPLE, large, "--graph", tmp_path / "shared", timeout=90)
    assert result.returncode == 0 and "logo.png" in result.stderr
    stored = [(tmp_path / name / "manifest.json").read_text() for name in ("alone", "shared")]
    assert stored[0] == stored[1]
    assert alone.of(170001, "rg:change/rg:removes/rg:name") == {"--old", "OldWay"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.json", '{"1": {"pr_number": 1', "the JSON is damaged"),
        ("empty.md", "", "the file is empty"),
        ("prose.md", "Nothing of use.", "no release notes found"),
    ],
)
def test_a_workers_error_names_the_file_and_the_cause(large, tmp_path, name, content, cause):
    result = run("build", large, *write_files(tmp_path / "bad", {name: content}), timeout=90)
    assert result.returncode == 2 and "Traceback" not in result.stderr
    assert name in result.stderr.splitlines()[-1] and cause in result.stderr


@several_cores
def test_a_build_whose_worker_is_killed_says_so(waiting):
    process, started = waiting
    started[-1].kill()
    said = process.communicate(timeout=90)[1]
    assert process.returncode == 2 and "lack of memory" in said


def hold_still(processes):
    """Waits until each is stuck, and has been for a few looks."""
    looks = []

    def are_stuck():
        looks.append([(one.status(), one.num_ctx_switches()) for one in processes])
        is_asleep = all(status == psutil.STATUS_SLEEPING for status, _ in looks[-1])
        return is_asleep and looks[-5:] == [looks[-1]] * 5

    wait_until(are_stuck)


@several_cores
def test_a_worker_killed_halfway_through_its_reply_ends_the_build(waiting, tmp_path):
    process, started = waiting
    reader = started[-1].parent()
    with (tmp_path / "never.md").open("w") as file:
        # With no one to read it, a reply that is larger than a pipe stays half written.
        reader.suspend()
        file.write("More than a pipe holds.\n" * 50_000)
    hold_still(reader.children())
    for worker in reader.children():
        worker.kill()
    reader.resume()
    said = process.communicate(timeout=30)[1]
    assert process.returncode == 2 and "lack of memory" in said


@several_cores
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL, signal.SIGTERM])
def test_no_process_outlives_a_build(waiting, ending):
    process, started = waiting
    process.send_signal(ending)
    wait_until(lambda: not any(map(is_alive, started)), seconds=30)
    assert "Traceback" not in process.communicate()[1]
