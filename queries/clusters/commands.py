"""Finds the flags of Kubernetes' binaries in commands, unit files and environment files."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from relgraph.graph.lexicon.binaries import BINARIES, binary_called, binary_in
from relgraph.graph.lifecycles import GATE
from relgraph.queries.clusters.uses import UNREAD, Use, flag_uses

# They start the program that follows them. The second kind has arguments of its own between.
_WRAPPERS = re.compile(
    r"exec|sudo|nohup|env|time|then|do|else|(?:ba|a|da)?sh|-[a-z]*c|\w+=.*|[$#%]"
)
_RUNNERS = ("go-runner", "hyperkube", "docker", "podman", "nerdctl", "nsenter", "dumb-init", "tini")
_COMMENT = re.compile(r"(?m)(?:^[ \t]*[#;]|(?<=[ \t])#(?= )).*")
_CONTINUED = re.compile(r"\\[ \t]*\n(?:[ \t]*[#;].*\n)*")
_SUBSTITUTION = re.compile(r"\$\([^()\n]{0,2000}\)|`[^`\n]{0,2000}`")
_VARIABLE = re.compile(
    r"""(?<![\w-])(?P<outer>["']?)(?P<name>[A-Za-z_]\w{0,80})\+?=(?P<inner>["'(]?)"""
    r"(?=\s{0,80}(?:\$[\w{}:-]{1,80}\s{1,80}){0,9}--?[a-z])"
)
_OPENING = re.compile(r"(?im)^[ \t]*ExecStart[ \t]*=[-@+!]*")
_COMMAND = re.compile(r"[^\n;&|]+")
# A quote opens a value only after `=`, or for a list of gates. Any other surrounds several words.
_WORD = re.compile(
    r"""["'][\w:]+=(?i:true|false),[^"'\n]*["']|[^\s"']+(?:(?<==)["'][^"'\s][^"'\n]*["'])?"""
)
_FLAG = re.compile(r"--([A-Za-z][\w.-]*)(?:=(.*))?", re.S)


class Word(NamedTuple):
    text: str
    line: int


def in_words(words: Sequence[Word]) -> list[Use]:
    """The uses of one command, if it starts one of the binaries."""
    is_run = False
    for index, word in enumerate(words):
        program = word.text.rpartition("/")[2].removesuffix(".exe")
        if program in BINARIES and "=" not in word.text and "/lib/" not in word.text:
            return list(flags_of(program, words[index + 1 :]))
        if words[index - 1].text.endswith("hyperkube") and (binary := binary_called(program)):
            return list(flags_of(binary, words[index + 1 :]))
        is_run |= program in _RUNNERS
        if not is_run and not _WRAPPERS.fullmatch(word.text if "=" in word.text else program):
            break
    return []


def flags_of(binary: str, words: Sequence[Word]) -> Iterator[Use]:
    for word, following in zip(words, [*words[1:], None], strict=False):
        if flag := _FLAG.fullmatch(word.text.strip()) or _FLAG.fullmatch(
            word.text.replace(" ", "=", 1)
        ):
            holder = following if flag[2] is None and following else word
            for use in flag_uses(
                flag[1], flag[2] or holder.text * (holder is not word), word.line, binary
            ):
                yield use._replace(line=holder.line) if use.kind == GATE else use


def in_script(text: str, path: str) -> list[Use]:
    """`path` tells whose flags a variable holds, where neither its name nor the script does."""
    script = _Script(text)
    variables = script.take_variables()
    commands = [script.words(*one.span()) for one in _COMMAND.finditer(script.text)]
    uses = [use for words in commands for use in in_words(words)]
    programs = (word.text.rpartition("/")[2] for words in commands for word in words[:1])
    started = {one for one in programs if one in BINARIES}
    owner = started.pop() if len(started) == 1 else _binary_of(path)
    # A file of nothing but flags, one to a line.
    if all(words[0].text.startswith("-") for words in commands if words):
        variables.append(("", [word for words in commands for word in words]))
    for name, words in variables:
        is_general = not name or re.fullmatch(
            r"(?i)(?:(?:kube|daemon|extra)_\w+|args|opts|options)", name
        )
        if binary := binary_in(name) or (owner if is_general else None):
            uses += flags_of(binary, words)
        elif is_general and words:
            said = f"the flags in {name}" if name else "flags"
            uses.append(
                Use(UNREAD, f"{said}, as nothing tells which binary takes them", words[0].line)
            )
    return sorted(uses, key=lambda use: use.line)


def _binary_of(path: str) -> str | None:
    *folders, name = path.split("/")[-2:]
    return binary_in(name) or binary_called(name.partition(".")[0]) or binary_in("".join(folders))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


class _Script:
    """What is no part of a command is blanked, so that every word keeps its place."""

    def __init__(self, text: str) -> None:
        self._breaks = [found.start() for found in re.finditer("\n", text)]
        text = _OPENING.sub(_blank, _COMMENT.sub(_blank, _CONTINUED.sub(_blank, text)))
        self.text = _SUBSTITUTION.sub(lambda found: "$".ljust(len(found[0]), "_"), text)

    def words(self, start: int, end: int) -> list[Word]:
        return [
            Word(found[0], bisect_left(self._breaks, found.start()) + 1)
            for found in _WORD.finditer(self.text, start, end)
        ]

    def take_variables(self) -> list[tuple[str, list[Word]]]:
        """Those whose value is flags, which then leave the text."""
        variables, kept, position = [], [], 0
        while found := _VARIABLE.search(self.text, position):
            closing = (found["inner"] or found["outer"] or "\n").replace("(", ")")
            end = self.text.find(closing, found.end()) % (len(self.text) + 1)
            variables.append((found["name"], self.words(found.end(), end)))
            kept += [self.text[position : found.start()], " " * (end - found.start())]
            position = end
        self.text = "".join([*kept, self.text[position:]])
        return variables
