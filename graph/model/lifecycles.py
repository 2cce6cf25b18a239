"""What sources say of the lifecycle of an API, flag, feature gate, field, metric or KEP."""

from typing import NamedTuple

from relgraph.graph.model.versions import Line

API, FLAG, GATE, FIELD, METRIC, KEP = "api", "flag", "gate", "field", "metric", "kep"

NOTES, GUIDE, OPENAPI, KEP_FILE = "release notes", "deprecation guide", "OpenAPI", "kep.yaml"
GATE_PAGE, FLAG_PAGE, METRIC_PAGE = "feature-gate page", "flag reference", "metric reference"

# A reference has it from its first edition on; has it anew; or has it no longer.
LISTED, INTRODUCED, DROPPED = "listed", "introduced", "dropped"
DEPRECATED, LOCKED, UNLOCKED, REMOVED = "deprecated", "locked", "unlocked", "removed"
NEW_DEFAULT, ACTION, RENAMED = "new default", "action required", "renamed"
ALPHA, BETA, STABLE = STAGES = "alpha", "beta", "stable"


class Thing(NamedTuple):
    """An API is `GROUP/VERSION Kind`, or `GROUP/VERSION` for all its kinds. A field of an API is
    the API and a path; any other field is its name alone."""

    kind: str
    name: str
    # The binary whose flag, or whose own gate, it is.
    component: str | None = None


class Milestone(NamedTuple):
    """One source says that something happened to a thing in a line."""

    thing: Thing
    event: str
    line: Line
    source: str
    file: str
    place: int
    # The default from then on.
    value: str | None = None
    replacement: str | None = None
    remark: str | None = None


class Item(NamedTuple):
    """A thing as one edition of a reference has it."""

    place: int
    value: str | None = None
    stage: str | None = None
    # The reference's words, if it calls it deprecated.
    deprecation: str | None = None
    deprecated_in: Line | None = None
    replacement: str | None = None


class Reference(NamedTuple):
    """A source that speaks for one line. Most list all that the line has."""

    source: str
    kind: str
    component: str | None
    line: Line
    file: str
    items: dict[Thing, Item]
    # False for a page that is kept by hand, or that names another line than its folder does.
    is_exact: bool = True


class Kep(NamedTuple):
    number: int
    title: str | None
    sig: str | None
    stage: str | None
    progress: str | None
    gates: tuple[str, ...]
    file: str


class EndOfLife(NamedTuple):
    line: Line
    date: str
    file: str
    place: int


LifecycleRecord = Milestone | Reference | Kep | EndOfLife
