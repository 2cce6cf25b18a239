"""Reads the kind and the components that open a note."""

import re

from relgraph.graph.lexicon.kinds import kind_of
from relgraph.graph.model.records import Note

_SCOPE = re.compile(r"[^\w`\[(]{0,4}([A-Za-z][\w./ -]{0,30}): +(?=\S)")
_CONVENTIONAL = re.compile(
    r"(?i)[^\w`\[(]{0,4}(feat|fix|chore|docs|perf|refactor|revert|style|(?:build|ci|test)(?=[(!]))"
    r"(?:\(([^()\n]{1,60})\))?(!)?: "
)


def read_conventional_prefix(note: Note) -> bool:
    """`fix(cli)!: …` gives a kind, a component and a breaking change."""
    prefix = _CONVENTIONAL.match(note.text)
    if prefix:
        note.kinds.update(filter(None, [kind_of(prefix[1])]))
        note.scopes.update(filter(None, [prefix[2]]))
        note.action_required |= bool(prefix[3])
    return bool(prefix)


def read_scope(note: Note) -> None:
    """`TSDB: …` and `KCP/MachineSet: …` name components. The words stay in the text."""
    if read_conventional_prefix(note):
        return
    found = _SCOPE.match(note.text)
    if (
        found
        and len(found[1].split()) <= 3
        and not re.match(r"(?i)note|warning|break|general", found[1])
    ):
        note.scopes.update(part.strip() for part in found[1].split("/"))
