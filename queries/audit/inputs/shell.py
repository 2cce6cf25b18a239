"""Cuts a script, a unit file or an environment file into commands and variables, with lines."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"(?m)(?:^[ \t]*[#;]|(?<=[ \t])#(?=[ A-Za-z]|$)).*")
# In a unit, only commands and variables follow the shell's rules for quotes.
_PROSE_OF_A_UNIT = re.compile(r"(?m)^[ \t]*(?:Description|Documentation)[ \t]*=.*")
# An apostrophe inside a word, alone on its line, would swallow the lines up to the next one.
_APOSTROPHE = re.compile(r"(?m)^([^'\n]*[A-Za-z])'(?=(?:s|t|re|ve|ll|d|m)\b[^'\n]*$)")
_CONTINUED = re.compile(r"(?:\\|(?<= )`)[ \t]*\n(?:[ \t]*[#;].*\n)*")
_SUBSTITUTION = re.compile(r"\$\((?!\w+\))[^()\n]{0,2000}\)|`[^`\n]{0,2000}`")
# systemd's key before a command, and commands that only look for flags or edit them.
_NO_COMMAND = re.compile(
    r"(?im)^[ \t]*(?:Exec[a-z]+[ \t]*=[-@+!]*|(?:sudo )?(?:sed|grep|awk|perl) .*)"
)
_VARIABLE = re.compile(
    r"""(?<![\w-])(?P<outer>["']?)(?P<name>[A-Za-z_]\w{0,80})(?:\+?=| {1,40}= )(?P<inner>["'(]?)"""
    r"""(?=[\s"']{0,80}(?:\$[\w{}:-]{1,80}\s{1,80}){0,9}--?[a-z])"""
)
_ENDS = {mark: re.compile(rf"(?<!\\){re.escape(mark)}|\Z") for mark in "\"')\n"}
_WORD = re.compile(r"""\n|(?:[^\s"'\\]++|\\.|"(?:[^"\\]++|\\.)*+"|'[^']*+'|["'\\])++""", re.S)
_A_COMMAND_WITHIN = re.compile(r"kube[a-z-]{3,20}[ \t]+--")
_QUOTE = re.compile(r"""\\?["']""")
_SEPARATORS = ("\n", "&&", "||", "|", "&", ";")


class Word(NamedTuple):
    """Without its quotes."""

    text: str
    line: int


class Variable(NamedTuple):
    name: str
    words: list[Word]


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


class Script:
    """What is no part of a command is blanked, so that every word keeps its place."""

    def __init__(self, text: str) -> None:
        self._breaks = [found.start() for found in re.finditer("\n", text)]
        text = _COMMENT.sub(_blank, _CONTINUED.sub(_blank, _PROSE_OF_A_UNIT.sub(_blank, text)))
        text = _NO_COMMAND.sub(_blank, _APOSTROPHE.sub(r"\1_", text))
        self._text = _SUBSTITUTION.sub(lambda found: "$".ljust(len(found[0]), "_"), text)
        # Only those whose value is flags.
        self.variables = self._take_variables()
        self.commands = [words for words in self._commands(0, len(text), True) if words]

    def _commands(self, start: int, end: int, is_outermost: bool) -> Iterator[list[Word]]:
        words: list[Word] = []
        for found in _WORD.finditer(self._text, start, end):
            text = found[0]
            if is_outermost and words and is_script_option(words[-1].text) and text[0] in "\"'":
                yield from self._commands(found.start() + 1, found.end() - 1, False)
            elif is_outermost and "\n" in text.strip() and _A_COMMAND_WITHIN.search(text):
                # Quotes that span lines hold a script, or were never meant as quotes.
                yield from self._lines_within(found.start(), found.end())
            elif text not in _SEPARATORS:
                line = bisect_left(self._breaks, found.start()) + 1
                words.append(Word(_QUOTE.sub("", text.removesuffix(";")), line))
            if text in _SEPARATORS or text.endswith(";"):
                yield words
                words = []
        yield words

    def _lines_within(self, start: int, end: int) -> Iterator[list[Word]]:
        for line in re.compile(r".+").finditer(self._text, start, end):
            yield [
                Word(_QUOTE.sub("", word), bisect_left(self._breaks, line.start()) + 1)
                for word in line[0].split()
            ]

    def _take_variables(self) -> list[Variable]:
        variables, kept, position = [], [], 0
        while found := _VARIABLE.search(self._text, position):
            mark = (found["inner"] or found["outer"] or "\n").replace("(", ")")
            end = next(_ENDS[mark].finditer(self._text, found.end()))
            words = [
                word for own in self._commands(found.end(), end.start(), False) for word in own
            ]
            variables.append(Variable(found["name"], words))
            stop = end.start() if mark == "\n" else end.end()
            kept += [self._text[position : found.start()], " " * (stop - found.start())]
            position = stop
        self._text = "".join([*kept, self._text[position:]])
        return variables


def is_script_option(word: str) -> bool:
    """A shell's `-c`, alone or among other letters."""
    return bool(re.fullmatch(r"-[a-z]{0,5}c[a-z]{0,5}", word))


def variables_in(words: list[Word]) -> set[str]:
    return {name for word in words for name in re.findall(r"^\$[{(]?(\w+)", word.text)}
