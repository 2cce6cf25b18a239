"""Brings the triples of an older format up to date. The stored files are never rewritten.

A migration only restates facts that the old graph has. It leaves `rg:formatVersion` alone, so that
a question can tell that newer facts were never looked for.
"""

from collections.abc import Callable

Migration = Callable[[bytes], bytes]

# For each older format, what turns its N-Triples into those of the next.
# Formats 2 and 3 only add terms, so they need no step.
MIGRATIONS: dict[int, Migration] = {}


def migrate(ntriples: bytes, stored_format: int) -> bytes:
    for version in sorted(MIGRATIONS):
        if version >= stored_format:
            ntriples = MIGRATIONS[version](ntriples)
    return ntriples
