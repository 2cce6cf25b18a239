"""The filters that every list of changes takes. They combine with AND; a comma means OR."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, TypedDict

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri, project_iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted, excerpt, slug
from relgraph.queries.store.names import Entity, entities_of_kinds, find
from relgraph.queries.store.query import Query, values
from relgraph.queries.store.ranges import ReleaseRange, release_range
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import find_project

ProjectName = Annotated[str | None, "The project, as OWNER/REPO or REPO."]
MinConfidence = Annotated[float, "Distrust backport links below this confidence, from 0 to 1."]
Unlisted = Annotated[bool, "With git, include the merged PRs that have no note."]
Names = str | Sequence[str] | None


_KIND = Query[tuple[Iri]]("kind")
_KINDS = Query[tuple[str]]("kinds")


class Filters(TypedDict, total=False):
    sig: Annotated[Names, "Only changes with this SIG's label. In any filter, a,b means either."]
    component: Annotated[Names, "Only changes to this component or its parts."]
    author: Annotated[Names, "Only changes that this person wrote (not merely backported)."]
    kind: Annotated[Names, "Only changes of this kind: bug, feature, deprecation, …"]
    since: Annotated[
        str | None, "Only changes listed in this version or line, or on this date, or later."
    ]
    until: Annotated[
        str | None, "Only changes listed in this version or line, or on this date, or earlier."
    ]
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
    # It asks for nothing but `project`.
    is_one_project: bool = False

    def require(self, relation: str, *either: object) -> None:
        variable = f"{relation}{len(self.patterns)}"
        pattern = f"  {values(variable, either)}\n  ?change rg:{relation} ?{variable} .\n"
        distinct = f"  {{ SELECT DISTINCT ?change {{\n{pattern}  }} }}\n"
        self.patterns.append(distinct if either[1:] else pattern)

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


def among(changes: list[Iri]) -> Selection:
    return Selection(patterns=[f"  {values('change', changes)}\n"])


def note_unlisted(session: Session, count: int) -> None:
    if count:
        session.note(f"Left out: {counted(count, 'merged PR')} with no note; --unlisted adds them.")


def by_label(filters: Filters) -> bool:
    """Whether any filter looks at a change's labels, rather than at where it is listed."""
    return any(
        value for name, value in filters.items() if name not in ("since", "until", "project")
    )


def alternatives_in(names: Names) -> list[list[str]]:
    """For each time that a filter is given, the names that it has between commas."""
    given = [names] if isinstance(names, str) else names or ()
    return [[name.strip() for name in one.split(",") if name.strip()] or [one] for one in given]


def select(session: Session, filters: Filters, project: str | None = None) -> Selection:
    """`project` is the one that the question's other arguments have already decided."""
    for unknown in filters.keys() - Filters.__annotations__.keys():
        raise TypeError(f"There is no filter called {unknown!r}.")
    named = (name for own in alternatives_in(filters.get("project")) for name in own)
    chosen = (
        [project]
        if project
        else sorted({*filter(None, map(partial(find_project, session), named))})
    )
    selection = Selection(chosen[0] if len(chosen) == 1 else None)
    _add_labels(session, selection, filters)
    chosen = [selection.project] if selection.project else chosen
    if filters.get("since") or filters.get("until"):
        found = release_range(
            session, filters.get("since"), filters.get("until"), chosen or session.projects
        )
        _add_range(session, selection, found)
    elif chosen and not project and len(session.projects) > 1:
        selection.is_one_project = len(chosen) == 1 and not selection.patterns
        selection.require("project", *map(project_iri, chosen))
        selection.words.append(" or ".join(chosen))
    return selection


def _add_labels(session: Session, selection: Selection, filters: Filters) -> None:
    for name, kind, relation, given in (
        ("component", "Component", "component", filters.get("component")),
        ("sig", "Sig", "sig", filters.get("sig")),
        ("author", "Author", "originalAuthor", filters.get("author")),
    ):
        for names in _each_time(session, name, given):
            entities = [find(session, one, [kind], selection.project) for one in names]
            selection.require(relation, *(one.iri for one in entities))
            if kind == "Component":
                _note_longer_names(session, entities)
            selection.words.append(" or ".join(one.label for one in entities))
            if len({one.project for one in entities}) == 1:
                selection.project = selection.project or entities[0].project
    for names in _each_time(session, "kind", filters.get("kind")):
        selection.require("kind", *(_find_kind(session, one) for one in names))
        selection.words.append(f"kind {' or '.join(map(slug, names))}")
    if filters.get("action_required"):
        selection.require("actionRequired", True)
        selection.words.append("action required")


def _note_longer_names(session: Session, asked: list[Entity]) -> None:
    """Where components are labels that people type, one thing can go by several."""
    for one in (one for one in asked if one.project != KUBERNETES):
        others = entities_of_kinds(session, ["Component"], one.project).keys() - set(asked)
        words = set(slug(one.name).split("-"))
        alike = [
            other.name
            for other in others
            if words < (own := set(slug(other.name).split("-"))) or own < words
        ]
        if alike:
            names = excerpt(",".join([one.name, *sorted(alike)]), 200)
            session.note(f"Other components have a name like it. For all: --component '{names}'")


def _each_time(session: Session, name: str, given: Names) -> list[list[str]]:
    times = alternatives_in(given)
    if times[1:]:
        either = excerpt(",".join(one for names in times for one in names), 200)
        session.if_empty.append(
            f"Repeating --{name} means both at once. For either, write --{name} {either}."
        )
    return times


def _add_range(session: Session, selection: Selection, found: ReleaseRange) -> None:
    selection.versions, selection.releases, selection.tags = [], [], []
    for timeline, known in found.releases.items():
        noted = [version for version in known if version in timeline.releases]
        selection.versions += noted
        selection.releases += timeline.iris(noted)
        selection.tags += timeline.iris(timeline.tags.leading_to(known))
    (timeline, known), *others = found.releases.items()
    if not others:
        selection.project = timeline.project
        selection.words += [timeline.project] if len(session.projects) > 1 else []
    if found.in_dates:
        selection.words.append(f"released {found.in_dates}")
    elif shown := selection.versions or known:
        selection.words.append(f"{shown[0]} to {shown[-1]}")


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
