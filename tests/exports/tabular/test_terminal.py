import os
import pty
import re
import subprocess

from rich.cells import cell_len
from support import COMMAND, HOSTILE, PULL, note, release

LONG = "Kubelet mends " + "a very long matter, " * 60 + "at last."
QUERY = "SELECT ?word ?n { VALUES (?word ?n) { ('日本語のノート' 1) ('plain' 2) ('🙂' 3) } }"


def in_terminal(*arguments, columns=80):
    """What a terminal is sent, on standard output and error together."""
    ours, theirs = pty.openpty()
    settings = os.environ | {"COLUMNS": str(columns), "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=settings):
        os.close(theirs)
        sent = b""
        try:
            while chunk := os.read(ours, 65536):
                sent += chunk
        except OSError:  # Linux ends a terminal's output this way.
            os.close(ours)
    return sent.decode()


def visible(sent):
    return re.sub(r"\x1b\]8;.*?\x1b\\|\x1b\[[?\d;]*[a-zA-Z]", "", sent).splitlines()


def test_wide_characters_line_up_in_a_terminal(build):
    build(release("v1.30.0", note("A note.", 70001)))
    lines = visible(in_terminal("sparql", QUERY))
    assert [cell_len(line.rstrip()) for line in lines] == [17] * 4


def test_a_pipe_gets_plain_whole_text_and_a_terminal_gets_what_fits(build):
    built = build(release("v1.30.0", note(LONG, 70001), note(f"[bold]{HOSTILE}", 70002)))
    piped = built.run("search", "kubelet").stdout
    assert LONG in piped and "\x1b" not in piped
    sent = in_terminal("search", "kubelet", columns=70)
    assert f"{PULL}70001" in sent and "\x1b[31m" not in sent
    shown = visible(sent)
    assert max(map(cell_len, shown)) <= 70 and len(shown) < 14
    assert "[bold]Kubelet" in " ".join(shown) and "…" in " ".join(shown)


def test_progress_rewrites_one_line_in_a_terminal(tmp_path):
    (tmp_path / "notes.md").write_text(release("v1.30.0", note("A note.", 70001)))
    sent = in_terminal("build", "notes.md", columns=200)
    assert "Indexing" in sent and not re.search(r"(Reading|Linking)[^\r\n]*\r\n", sent)
    assert "Stored the graph" in visible(sent)[-2] and sent.rfind("\x1b[?25h") > sent.rfind(
        "\x1b[?25l"
    )
