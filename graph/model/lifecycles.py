"""What sources say of the lifecycle of an API, flag, feature gate, plugin, metric and the like."""

from collections.abc import Iterable
from typing import NamedTuple

from relgraph.graph.model.versions import Line

API, FLAG, GATE, FIELD, METRIC, KEP = "api", "flag", "gate", "field", "metric", "kep"
# These are stored as an rg:Interface. A value is one that a flag or a configuration key can have.
PLUGIN, VOLUME, PROVIDER, LABEL, TAINT, VALUE = INTERFACES = (
    "plugin", "volume", "provider", "label", "taint", "value",
)  # fmt: skip

NOTES, GUIDE, OPENAPI, KEP_FILE = "release notes", "deprecation guide", "OpenAPI", "kep.yaml"
GATE_PAGE, FLAG_PAGE, METRIC_PAGE = "feature-gate page", "flag reference", "metric reference"
GATE_LIST = "list of gates"

# A reference has it from its first edition on; has it anew; or has it no longer.
LISTED, INTRODUCED, DROPPED = "listed", "introduced", "dropped"
DEPRECATED, LOCKED, UNLOCKED, REMOVED = "deprecated", "locked", "unlocked", "removed"
UNDEPRECATED = "undeprecated"
NEW_DEFAULT, ACTION, RENAMED = "new default", "action required", "renamed"
ALPHA, BETA, STABLE = STAGES = "alpha", "beta", "stable"
# Off unless a gate switches it on; and served by a CSI driver that has to be installed.
DISABLED, MIGRATED = "disabled", "migrated"
# A note speaks of an end and names the thing, but relgraph cannot tell what it does to it.
MENTIONED = "mentioned"
# A phase has one of these states, DEPRECATED, or one in which the thing does not work as it did.
WORKS, ABSENT, HIDDEN, UNKNOWN_STATE = "works", "not there yet", "hidden", "unknown"
STOPPING = (REMOVED, LOCKED, DISABLED, HIDDEN, MIGRATED, RENAMED, ABSENT)


class Thing(NamedTuple):
    """An API is `GROUP/VERSION Kind`, or `GROUP/VERSION` for all its kinds. A field of an API is
    the API and a path; any other field is its name alone."""

    kind: str
    name: str
    # The binary whose flag, plugin, value or own gate it is.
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


class Phase(NamedTuple):
    """What all the sources together say of a thing, from one line until its next phase."""

    state: str
    is_certain: bool = True
    reason: str = ""
    grounds: tuple[Milestone, ...] = ()
    # The line that its grounds name, which can be before or after its own.
    since: Line | None = None
    replacement: str | None = None
    line: Line = (0, 0)
    # A gate has phases for each of its two settings.
    setting: str | None = None


def phase_in(phases: list[Phase], line: Line, setting: str | None = None) -> Phase:
    """`phases` are one thing's, oldest first. The first also stands for the lines before it."""
    own = [one for one in phases if one.setting in (None, setting)] or [Phase(UNKNOWN_STATE)]
    return next((one for one in reversed(own) if one.line <= line), own[0])


def final_phase(phases: list[Phase], state: str) -> Phase | None:
    """Where it enters a state that it leaves only by being removed."""
    for setting in ("false", "true"):
        run: list[Phase] = []
        for one in (one for one in phases if one.setting in (None, setting)):
            # A removal that was certain ends only where its note was reverted.
            is_past_the_sources = one.state == UNKNOWN_STATE and not (
                run and state == REMOVED and run[-1].is_certain
            )
            if one.state == state:
                run.append(one)
            elif one.state != REMOVED and not is_past_the_sources:
                run = []
        if run and run[-1].is_certain:
            return next(one for one in run if one.is_certain)
        if run:
            return run[0]._replace(is_certain=False)
    return None


class Edition(NamedTuple):
    source: str
    kind: str
    program: str | None
    line: Line


class Editions(dict[Edition, bool]):
    """The references that a graph has, each with whether it is exact."""

    def __init__(self, editions: Iterable[tuple[Edition, bool]]) -> None:
        super().__init__(editions)
        self._lines: dict[tuple[object, ...], list[Line]] = {}
        for one in sorted(self, key=lambda one: one.line):
            self._lines.setdefault(one[:3], []).append(one.line)

    def lines(self, source: str, kind: str, program: str | None = None) -> list[Line]:
        return self._lines.get((source, kind, program), [])

    def cover_apis(self, line: Line) -> bool:
        """The guide leaves out alpha versions, and lags behind the newest lines."""
        described, guided = self.lines(OPENAPI, API), self.lines(GUIDE, API)
        return line in described or bool(guided and line <= min(guided + described[:1]))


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
    # False for a page that is kept by hand.
    is_exact: bool = True
    # It states another line than its folder does.
    is_misfiled: bool = False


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
