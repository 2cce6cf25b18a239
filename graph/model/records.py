"""The records that sources give, before anything is linked."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from relgraph.graph.model.commits import History
from relgraph.graph.model.lifecycles import LifecycleRecord
from relgraph.graph.model.projects import repository_in
from relgraph.graph.model.versions import Line, ModuleRange, Version, VersionRange
from relgraph.graph.support.files import Source

Progress = Callable[[str], None]
By = TypeVar("By")
Target = TypeVar("Target")


class Diagnostic(NamedTuple):
    """Something odd in the input, and where it is."""

    file: str
    line: int
    code: str
    message: str


class PrLink(NamedTuple):
    """A PR as a note cites it. `label` is the link's own number where it differs from the URL's."""

    number: int
    repository: str | None = None
    label: int | None = None
    # Written as `owner/repo#1`, which people do for another repository more than for their own.
    is_qualified: bool = False


@dataclass(slots=True, eq=False)
class Note:
    """One note as one release lists it."""

    text: str
    file: str
    line: int
    release: Version | None = None
    links: list[PrLink] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    section: tuple[str, ...] = ()
    sigs: set[str] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)
    scopes: set[str] = field(default_factory=set)
    areas: set[str] = field(default_factory=set)
    keps: set[int] = field(default_factory=set)
    commits: set[str] = field(default_factory=set)
    action_required: bool = False
    partial: bool = False
    unreleased: bool = False
    # The PRs that it says its own PR is a backport of, where that PR may carry other notes too.
    picked_from: tuple[int, ...] = ()
    # The project's own PRs among `links`, settled once the project is known.
    prs: tuple[int, ...] = ()
    # What the corrections file did to this note.
    corrections: list[str] = field(default_factory=list)

    def __reduce__(self) -> tuple[object, ...]:
        """A build passes every note between processes, which is slower with the fields' names."""
        return Note, _FIELDS_OF_A_NOTE(self)

    def add_labels(self, other: "Note") -> None:
        self.sigs |= other.sigs
        self.kinds |= other.kinds
        self.areas |= other.areas
        self.keps |= other.keps
        self.action_required |= other.action_required


_FIELDS_OF_A_NOTE = attrgetter(*(one.name for one in fields(Note)))


@dataclass(slots=True)
class Release:
    version: Version
    file: str
    line: int
    date: str | None = None
    # The release that this one's notes start from.
    since: Version | None = None
    # "draft", "excerpt", "unreleased" or "yanked".
    status: str | None = None
    # Written by a generator, so complete enough for an absence to mean something.
    generated: bool = False
    # A patch whose changes pass into later lines without being listed there again.
    carried_forward: bool = False
    # Names that its version does not tell: a tag with a prefix, a second version, "26.2".
    aliases: set[str] = field(default_factory=set)
    # Its publisher calls it a pre-release, whatever its version looks like.
    marked_prerelease: bool = False
    # A draft on GitHub, which the published release of the same tag replaces.
    is_draft: bool = False
    # What of its text was not understood, where that may have told of a change.
    unread: str | None = None
    # Its text gave no notes, and does not say that nothing changed.
    is_blank: bool = False


class DependencyChange(NamedTuple):
    release: Version | None
    module: str
    action: str
    old: str | None
    new: str | None
    file: str
    line: int


class Subject(NamedTuple):
    """What a change removes, or gives a new default."""

    # flag, gate, metric, api, field, plugin, provider, command or feature.
    category: str
    name: str
    # The name is the note's words for it, rather than its own.
    is_described: bool = False


@dataclass(slots=True)
class Advisory:
    """What one source says about one vulnerability: a section of a release, or a feed's record."""

    # A CVE where it has one, and else the source's own identifier.
    identifier: str
    title: str
    file: str
    line: int
    # The release whose notes carry it.
    release: Version | None
    # The feed that it is from; None for the release notes.
    source: str | None = None
    aliases: set[str] = field(default_factory=set)
    description: str = ""
    severity: str | None = None
    score: str | None = None
    vector: str | None = None
    components: set[str] = field(default_factory=set)
    affected_text: list[str] = field(default_factory=list)
    fixed_text: list[str] = field(default_factory=list)
    affected: list[VersionRange] = field(default_factory=list)
    fixed: list[Version] = field(default_factory=list)
    # Where it is about a dependency, rather than about the project's own versions.
    module_ranges: list[ModuleRange] = field(default_factory=list)
    # The modules that a record names with no versions, as feeds do where there is no fix.
    unversioned: list[str] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class KnownIssue:
    """A problem that a release's notes warn of."""

    text: str
    file: str
    line: int
    release: Version | None
    title: str | None = None


class RevertLink(NamedTuple, Generic[By, Target]):
    """One change, PR or commit reverting another, or bringing it back."""

    by: By
    target: Target
    method: str
    confidence: float
    evidence: str
    partial: bool = False


class ReleaseDate(NamedTuple):
    version: Version
    date: str


Record = Advisory | ReleaseDate | Diagnostic | LifecycleRecord


class Batch(NamedTuple):
    """What a source other than release notes says."""

    # None offers advisories to every project, which takes those about itself or its dependencies.
    project: str | None
    records: list[Record]


@dataclass(slots=True)
class Document:
    """All that one file of release notes says."""

    source: Source
    # The project, where the file's layout or its headings tell it.
    project: str | None = None
    # The project to assume when neither the user nor any link names one.
    default_project: str | None = None
    releases: dict[Version, Release] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    dependencies: list[DependencyChange] = field(default_factory=list)
    advisories: list[Advisory] = field(default_factory=list)
    known_issues: list[KnownIssue] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # Its notes only add labels wherever another file lists the same release.
    supplementary: bool = False
    # It is a whole changelog, so its folder says nothing about its project.
    stands_alone: bool = False
    # A file of separate releases has a document for each, and nothing of its own.
    parts: list["Document"] = field(default_factory=list)
    # The part of the repository that it is about, where that has versions of its own.
    series: str = ""
    # The same note under two headings of one release is two entries, not a repeat.
    sections_repeat: bool = False

    def report(self, line: int, code: str, message: str) -> None:
        self.diagnostics.append(Diagnostic(self.source.name, line, code, message))

    def release(self, version: Version, line: int) -> Release:
        return self.releases.setdefault(version, Release(version, self.source.name, line))


@dataclass(slots=True)
class Project:
    """What all the files say about one repository, with each note once."""

    name: str
    releases: dict[Version, Release] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    dependencies: list[DependencyChange] = field(default_factory=list)
    advisories: list[Advisory] = field(default_factory=list)
    known_issues: list[KnownIssue] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # In each line, the newest release that a file of dates knows, with or without its notes.
    latest_published: dict[Line, Version] = field(default_factory=dict)
    # RUNNING or BRANCHES, and what shows it.
    history: str = ""
    history_evidence: str = ""
    # Its git history, where one was given. `releases` has only those with notes.
    git: History | None = None
    lifecycle: list[LifecycleRecord] = field(default_factory=list)

    @property
    def repository(self) -> str:
        return repository_in(self.name)

    def report(
        self, place: Note | Release | Advisory | KnownIssue, code: str, message: str
    ) -> None:
        self.diagnostics.append(Diagnostic(place.file, place.line, code, message))
