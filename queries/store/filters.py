"""The filters that every list of changes takes. They combine with AND."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, TypedDict

from relgraph.graph.model.versions import Line, Version, line_end, line_start
from relgraph.graph.rdf.vocabulary import Iri, project_iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted, excerpt, slug
from relgraph.queries.store.names import find
from relgraph.queries.store.query import Query, values
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline
from relgraph.queries.store.typed_versions import (
    TypedVersion,
    find_project,
    require_version,
    timeline_for,
)

ProjectName = Annotated[str | None, "The project, as OWNER/REPO or REPO."]
MinConfidence = Annotated[float, "Distrust backport links below this confidence, from 0 to 1."]
Unlisted = Annotated[bool, "With git, include the merged PRs that have no note."]
Names = str | Sequence[str] | None


_KIND = Query[tuple[Iri]]("kind")
_KINDS = Query[tuple[str]]("kinds")


class Filters(TypedDict, total=False):
    sig: Annotated[Names, "Only changes with this SIG's label."]
    component: Annotated[Names, "Only changes to this component or its parts."]
    author: Annotated[Names, "Only changes that this person wrote (not merely backported)."]
    kind: Annotated[Names, "Only changes of this kind: bug, feature, deprecation, …"]
    since: Annotated[str | None, "Only changes listed in this version or line, or later."]
    until: Annotated[str | None, "Only changes listed in this version or line, or earlier."]
    action_required: Annotated[bool, "Only changes that require action."]
    project: ProjectName


@dataclass
class Selection:
    """Filters as SPARQL patterns on `?change`, and in words."""

    project: str | None = None
    patterns: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    # The releases in the version range; None for no range.
    releases: list[Iri] | None = None
    versions: list[Version] | None = None
    # The tags in that range, with or without notes.
    tags: list[Iri] | None = None

    def require(self, relation: str, value: object) -> None:
        variable = f"{relation}{len(self.patterns)}"
        self.patterns.append(
            f"  {values(variable, [value])}\n  ?change rg:{relation} ?{variable} .\n"
        )

    @property
    def aside(self) -> str:
        """The filters in brackets, to follow a headline's subject."""
        return f" ({', '.join(self.words)})" if self.words else ""

    @property
    def sparql(self) -> str:
        return self._within(self.releases, "?listing rg:release ?inRange ; rg:change ?change")

    @property
    def sparql_for_unlisted(self) -> str:
        """A change with no note is where git first has it."""
        merged = "?merged rg:firstRelease ?inRange . ?change rg:includes ?merged"
        return self._within(self.tags, merged)

    @property
    def restricts(self) -> bool:
        return bool(self.patterns) or self.releases is not None

    def _within(self, releases: list[Iri] | None, pattern: str) -> str:
        if releases is None:
            return "".join(self.patterns)
        inner = f"{values('inRange', releases)}\n    {pattern}"
        return "".join(self.patterns) + f"  {{ SELECT DISTINCT ?change {{\n    {inner}\n  }} }}\n"


NO_FILTERS = Selection()


def note_unlisted(session: Session, count: int) -> None:
    if count:
        session.note(f"Left out: {counted(count, 'merged PR')} with no note; --unlisted adds them.")


def by_label(filters: Filters) -> bool:
    """Whether any filter looks at a change's labels, rather than at where it is listed."""
    return any(
        value for name, value in filters.items() if name not in ("since", "until", "project")
    )


def names_in(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def select(session: Session, filters: Filters, project: str | None = None) -> Selection:
    """`project` is the one that the question's other arguments have already decided."""
    for unknown in filters.keys() - Filters.__annotations__.keys():
        raise TypeError(f"There is no filter called {unknown!r}.")
    selection = Selection(project or find_project(session, filters.get("project")))
    named = (
        ("Component", "component", filters.get("component")),
        ("Sig", "sig", filters.get("sig")),
        ("Author", "originalAuthor", filters.get("author")),
    )
    for kind, relation, names in named:
        for name in names_in(names):
            entity = find(session, name, [kind], selection.project)
            selection.require(relation, entity.iri)
            selection.words.append(entity.label)
            selection.project = selection.project or entity.project
    for name in names_in(filters.get("kind")):
        selection.require("kind", _find_kind(session, name))
        selection.words.append(f"kind {slug(name)}")
    if filters.get("action_required"):
        selection.require("actionRequired", True)
        selection.words.append("action required")
    if filters.get("since") or filters.get("until"):
        timeline, known = version_range(session, filters, selection.project)
        selection.versions = [version for version in known if version in timeline.releases]
        selection.tags = timeline.iris(timeline.tags.leading_to(known))
        selection.project, selection.releases = timeline.project, timeline.iris(selection.versions)
        selection.words += [timeline.project] if len(session.projects) > 1 else []
        if shown := selection.versions or known:
            selection.words.append(f"{shown[0]} to {shown[-1]}")
    elif selection.project and not project and len(session.projects) > 1:
        selection.require("project", project_iri(selection.project))
        selection.words.append(selection.project)
    return selection


def version_range(
    session: Session, filters: Filters, project: str | None
) -> tuple[Timeline, list[Version]]:
    since, until = (
        require_version(text) if text else None
        for text in (filters.get("since"), filters.get("until"))
    )
    given = [typed for typed in (since, until) if typed]
    timeline = timeline_for(session, given, project)

    def bound(typed: TypedVersion, of_line: Callable[[Line], Version]) -> Version:
        if typed.whole_line:
            return of_line(typed.version.line)
        return typed.named_in(timeline) or typed.version

    first, last = since and bound(since, line_start), until and bound(until, line_end)
    if first and last and first > last:
        raise RelgraphError("The version range is the wrong way round: --since is after --until.")
    for typed in given:
        in_graph = typed.whole_line and typed.version.line in timeline.known_lines
        if not in_graph and (
            reason := timeline.why_unknown(typed.named_in(timeline) or typed.version)
        ):
            session.note(f"The range reaches past what is known: {reason}.")
    return timeline, [v for v in timeline.known if (first or v) <= v <= (last or v)]


def _find_kind(session: Session, name: str) -> str:
    from relgraph.graph.lexicon.kinds import kind_of

    options = list(dict.fromkeys(filter(None, (slug(name), kind_of(name.strip())))))
    for option in options:
        if session.run(_KIND, kind=[option]):
            return option
    kinds = sorted(kind for (kind,) in session.run(_KINDS))
    raise RelgraphError(f"No change has the kind '{excerpt(name)}'. Kinds: {', '.join(kinds)}.")


def check_confidence(value: float) -> None:
    if not 0 <= value <= 1:
        raise RelgraphError(f"A confidence is between 0 and 1, not {value:g}.")
