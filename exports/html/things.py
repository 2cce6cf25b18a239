"""What goes on the page of a thing, in the explorer and on a site alike."""

from typing import Any, NamedTuple

from relgraph.queries.profiles.choice import profile_of
from relgraph.queries.profiles.lists import ListFilter, numbers_in
from relgraph.queries.store.matching import KINDS_WITH_CHANGES
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session


class ThingPage(NamedTuple):
    template: str
    title: str
    # What to give `contains`, if the page has a box for the reader's version.
    asked: str | None
    context: dict[str, Any]


def thing_page(
    session: Session, thing: Entity, changes: ListFilter, modules: ListFilter
) -> ThingPage | None:
    """None for a thing that has only its triples."""
    if not (found := profile_of(session, thing, changes, modules)):
        return None
    sort, profile = found
    title, asked = thing.label, thing.name if sort == "cve" else None
    is_drawn = thing.kind in KINDS_WITH_CHANGES
    if sort == "change":
        asked, is_drawn = thing.iri, bool(profile.families)
        if thing.kind == "Change":
            change = profile.families[0].change
            title, asked = change.label.capitalize(), change.url
    context = {"thing": thing, "profile": profile, "notes": session.notes, "numbers_in": numbers_in}
    context |= {"has_view": is_drawn, "can_ask": bool(asked)}
    return ThingPage(f"things/{sort}.html", title, asked, context)
