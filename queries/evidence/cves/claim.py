"""What one source, or all of them together, say of a CVE in a version."""

from typing import NamedTuple

AFFECTED, UNKNOWN, FIXED, NOT_AFFECTED = "affected", "unknown", "fixed", "not affected"
# One source's claim only, and too weak for an all-clear: the version is outside its ranges.
OUTSIDE = "outside"


class CveStatus(NamedTuple):
    status: str
    evidence: str
    # No source speaks for the version. It follows from when the fix was released.
    inferred: bool = False
    # It rests on a record about a dependency, whose flawed code the project may never call.
    by_module: bool = False

    @property
    def is_clear(self) -> bool:
        return self.status in (FIXED, NOT_AFFECTED)
