"""A change, or a PR: its note, where it is, and what became of it."""

from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri, project_iri
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.profiles.lists import ChangeList, Wish, change_list
from relgraph.queries.questions.backports import BackportRow, add_family_notes, family_rows
from relgraph.queries.questions.story import StoryRow, all_steps, in_words, story_table
from relgraph.queries.records.changes import SURE, Change, changes_of_pr, load_changes
from relgraph.queries.records.names import Entity, UnknownNameError, describe
from relgraph.queries.records.timeline import timeline_of
from relgraph.queries.records.turns import load_turns

_NAMED = Query[tuple[Iri]](__file__, "named")
_MENTIONING = Query[tuple[Iri]](__file__, "mentioning")


class First(NamedTuple):
    """The first release of a line to have the change."""

    release: Version
    date: str | None
    listing: BackportRow | None


class Family(NamedTuple):
    change: Change
    firsts: list[First]
    listings: list[BackportRow]
    # Its reverts and re-lands, and those of others that it is: in words, and step by step.
    fates: list[str]
    story: list[StoryRow]
    # Its authors, SIGs and components, and all else that its notes name.
    related: list[Entity]


class ChangeProfile(NamedTuple):
    # Several for a pick of several changes, and none for a PR that notes only mention.
    families: list[Family]
    mentions: ChangeList


def change_profile(session: Session, thing: Entity, wish: Wish) -> ChangeProfile:
    try:
        is_change = thing.kind == "Change"
        changes = load_changes(session, [thing.iri]) if is_change else changes_of_pr(session, thing)
    except UnknownNameError:
        changes = []
    if len(changes) > 1:
        session.note(f"{thing.label} is a pick of {len(changes)} changes. Each has its part here.")
    prs = [thing.iri, *(Iri(change.url) for change in changes if change.url)]
    others = {node for (node,) in session.run(_MENTIONING, pr=prs)} - {one.iri for one in changes}
    mentions = change_list(session, load_changes(session, others)[::-1], wish)
    return ChangeProfile([_family(session, change) for change in changes], mentions)


def _family(session: Session, change: Change) -> Family:
    timeline = timeline_of(session, change.project)
    listings, turns = family_rows(session, change), load_turns(session, [change])
    add_family_notes(session, change)
    if any(row.confidence < SURE for row in listings):
        session.note(f"Links below {SURE} are inferred from the text. Open the PR to be sure.")
    # A pick's own number says more than the origin's, where a release gives both.
    by_release = {row.release: row for row in sorted(listings, key=lambda row: row.pr or 0)}
    nodes = [
        *(*change.author_iris, *change.sigs, *change.components, *change.keps),
        *(node for (node,) in session.run(_NAMED, change=[change.iri])),
        *([project_iri(change.project)] if session.projects[1:] else []),
    ]
    described = describe(session, nodes)
    return Family(
        change,
        [
            First(release, timeline.date(release), by_release.get(str(release)))
            for release in reversed(change.first_releases)
        ],
        listings,
        in_words(change, turns),
        list(story_table(session, change.project, all_steps(change, turns)).rows),
        [described[node] for node in dict.fromkeys(nodes) if node in described],
    )
