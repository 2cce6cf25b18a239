"""Finds the components that a note is about, by a table of names."""

import re
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from relgraph.graph.lexicon.tables import table
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Note
from relgraph.graph.support.text import name_key, prose, slug

# Punctuation is a token too, so that no name is matched across a comma or a full stop.
_TOKEN = re.compile(r"( [^a-z0-9 .,;:()]{0,3})?([a-z0-9]+|[.,;:()](?= |$))")
# Names inside these belong to the flag, label, field or path, not to the note's subject.
_NOT_A_NAME = re.compile(r"(?<![\w-])--[\w-]{1,100}|[\w.-]{1,60}\.kubernetes\.io/[\w./-]{1,100}")
_OPENING = re.compile(r"\W{0,3}(?:action required\W{1,4})?([a-z][\w ./-]{1,40}?)(?:\]|: |$)")
_IGNORED = ""
# Further into a long note, and in its examples, a name is usually an aside.
_SUBJECT_CHARACTERS = 400


class Definition(NamedTuple):
    label: str | None = None
    aliases: tuple[str, ...] = ()
    parent: str | None = None
    # Words too common to count, unless they open the note ("Scheduler: …") or are its heading.
    prefixes: tuple[str, ...] = ()


class InText(NamedTuple):
    names: set[str]
    # The words that open the text, if they are a prefix.
    opening: list[str]


def built_in_components(project: str) -> dict[str, Definition]:
    components = table("components")["components"] if project == KUBERNETES else {}
    return {
        name: Definition(
            row.get("label"),
            tuple(row.get("aliases", ())),
            row.get("parent"),
            tuple(row.get("prefixes", ())),
        )
        for name, row in components.items()
    }


class Components:
    """One project's components: the built-in table, the user's, and the notes' own scopes."""

    def __init__(
        self, project: str, added: dict[str, Definition], learned: dict[str, Definition]
    ) -> None:
        taken = {name_key(one) for name, own in added.items() for one in (name, *own.aliases)}
        self.definitions = built_in_components(project) | {
            name: own for name, own in learned.items() if name_key(name) not in taken
        }
        self.added = added
        for name, new in added.items():
            old = self.definitions.get(name, Definition())
            self.definitions[name] = Definition(
                new.label or old.label,
                old.aliases + new.aliases,
                new.parent or old.parent,
                old.prefixes,
            )
        ignored = table("components")["ignore"] if project == KUBERNETES else []
        self._names = dict.fromkeys(map(name_key, ignored), _IGNORED)
        self._prefixes: dict[str, str] = {}
        # For each name, the places where one of its listed spellings has a gap.
        self._gaps: dict[str, set[int]] = defaultdict(set)
        for spelling in ignored:
            self._add_gaps(spelling)
        for name, definition in self.definitions.items():
            own = () if name in definition.prefixes else (name,)
            self._names.update({name_key(alias): name for alias in (*own, *definition.aliases)})
            for spelling in (*own, *definition.aliases):
                self._add_gaps(spelling)
            self._prefixes.update({name_key(prefix): name for prefix in definition.prefixes})
        self._beginnings = {key[:end] for key in self._names for end in range(1, len(key) + 1)}

    def _add_gaps(self, spelling: str) -> None:
        self._gaps[name_key(spelling)].update(accumulate(map(len, slug(spelling).split("-"))))

    def of(self, note: Note, in_text: InText) -> set[str]:
        """The note's components and their ancestors."""
        found = {self._scope(scope) for scope in sorted(note.scopes) if slug(scope)}
        found |= in_text.names
        for title in (*note.section[-2:], *in_text.opening) if self._names else ():
            key = name_key(title)
            found.add(self._prefixes.get(key) or self._names.get(key, _IGNORED))
        return self.with_ancestors(found - {_IGNORED})

    def with_ancestors(self, names: set[str]) -> set[str]:
        found = set(names)
        for name in list(found):
            while parent := self.definitions[name].parent:
                found.add(name := parent)
        return found

    def in_text(self, written: str) -> InText:
        if not self._names:
            return InText(set(), [])
        subject = prose(written.partition("```")[0])[:_SUBJECT_CHARACTERS]
        text = subject.lower()
        if "--" in text or ".kubernetes.io/" in text:
            text = _NOT_A_NAME.sub(". ", text)
        opening = _OPENING.match(text)
        return InText(self._names_in(text), [opening[1]] if opening else [])

    def _scope(self, scope: str) -> str:
        name = self._prefixes.setdefault(
            name_key(scope), self._names.get(name_key(scope)) or slug(scope)
        )
        self.definitions.setdefault(name, Definition(scope))
        return name

    def _names_in(self, text: str) -> set[str]:
        """The longest name at each place wins, so "cloud controller manager" is only that."""
        tokens = _TOKEN.findall(text)
        found, resume = set(), 0
        for start, (_, key) in enumerate(tokens):
            end, name = start + 1, None
            spaces: list[int] = []
            while start >= resume or name is not None:
                if key not in self._beginnings:
                    break
                # "is CSI" is not iSCSI.
                if key in self._names and self._gaps[key].issuperset(spaces):
                    name, resume = self._names[key], end
                if end == len(tokens):
                    break
                gap, word = tokens[end]
                spaces += [len(key)] * bool(gap)
                key, end = key + word, end + 1
            if name:
                found.add(name)
        return found
