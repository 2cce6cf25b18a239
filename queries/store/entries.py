"""Where a change appears: in a release's notes, or in its tag's history."""

from typing import NamedTuple

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri


class Entry(NamedTuple):
    """A change as one release lists it under one PR, or first has it by one commit."""

    release: Version | None
    pr: int | None
    role: str
    confidence: float
    evidence: str
    backporter: str | None
    # For a commit, the PR or the landing that tells of it.
    iri: Iri
    commit: str | None = None
    # The commit's time, in UTC.
    merged: str | None = None
    # The commit brings only a part of the change.
    partial: bool = False

    @property
    def source(self) -> str:
        return f"git commit {(self.commit or '')[:12]}"

    @property
    def event(self) -> str:
        return f"merged in {self}" if self.commit else f"listed in {self}"

    @property
    def order(self) -> tuple[object, ...]:
        return (
            self.release is None,
            self.release or (),
            self.pr or 0,
            self.iri,
            self.backporter or "",
        )

    def __str__(self) -> str:
        where = str(self.release or "an unknown release")
        where += f" as #{self.pr}" if self.pr else ""
        return f"{where} ({self.source})" if self.commit else where


def surest(entries: list[Entry]) -> Entry:
    """A final goes before a pre-release, and an earlier one before a later."""
    return min(
        entries, key=lambda one: (-one.confidence, bool(one.release and one.release.prerelease))
    )
