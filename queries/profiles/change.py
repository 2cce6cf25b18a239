"""A change, or a PR: its note, where it is, and what became of it."""

from typing import NamedTuple

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri, project_iri
from relgraph.queries.answers.revert_story import StoryRow, all_steps, in_words, story_table
from relgraph.queries.profiles.lists import ChangeList, ListFilter, change_list
from relgraph.queries.questions.backports import BackportRow, add_family_notes, family_rows
from relgraph.queries.store.changes import SURE, Change, changes_of_landings, load_changes
from relgraph.queries.store.matching import mentioning
from relgraph.queries.store.names import Entity, describe
from relgraph.queries.store.nodes import named_by
from relgraph.queries.store.reverts import load_reverts
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of


class First(NamedTuple):
    """The first release of a line to have the change."""

    release: Version
    date: str | None
    entry: BackportRow | None


class Family(NamedTuple):
    change: Change
    firsts: list[First]
    entries: list[BackportRow]
    # Its reverts and re-lands, and those of others that it is: in words, and step by step.
    reverts: list[str]
    story: list[StoryRow]
    # Its authors, SIGs and components, and all else that its notes name.
    related: list[Entity]


class ChangeProfile(NamedTuple):
    # Several for a cherry-pick of several changes, and none for a PR that notes only mention.
    families: list[Family]
    mentions: ChangeList


def change_profile(session: Session, thing: Entity, list_filter: ListFilter) -> ChangeProfile:
    load = load_changes if thing.kind == "Change" else changes_of_landings
    changes = load(session, [thing.iri])
    if len(changes) > 1:
        session.note(
            f"{thing.label} is a cherry-pick of {len(changes)} changes. Each has its part here."
        )
    prs = [thing.iri, *(Iri(change.url) for change in changes if change.url)]
    others = mentioning(session, prs) - {one.iri for one in changes}
    mentions = change_list(session, load_changes(session, others)[::-1], list_filter)
    return ChangeProfile([_family(session, change) for change in changes], mentions)


def _family(session: Session, change: Change) -> Family:
    timeline = timeline_of(session, change.project)
    entries, links = family_rows(session, change), load_reverts(session, [change])
    add_family_notes(session, change)
    if any(row.confidence < SURE for row in entries):
        session.note(f"Links below {SURE} are inferred from the text. Open the PR to be sure.")
    # A cherry-pick's own number says more than the origin's, where a release gives both.
    by_release = {row.release: row for row in sorted(entries, key=lambda row: row.pr or 0)}
    nodes = [
        *(*change.author_iris, *change.sigs, *change.components, *change.keps),
        *named_by(session, change.iri),
        *([project_iri(change.project)] if session.projects[1:] else []),
    ]
    described = describe(session, nodes)
    return Family(
        change,
        [
            First(release, timeline.date(release), by_release.get(str(release)))
            for release in reversed(change.first_releases)
        ],
        entries,
        in_words(change, links),
        list(story_table(session, change.project, all_steps(change, links)).rows),
        [described[node] for node in dict.fromkeys(nodes) if node in described],
    )
