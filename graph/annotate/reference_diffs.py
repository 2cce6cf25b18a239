"""Compares the editions of a reference, and tells what came, changed and went between them."""

from collections import defaultdict
from collections.abc import Iterator

from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import (
    API,
    DEPRECATED,
    DROPPED,
    FIELD,
    FLAG,
    INTRODUCED,
    LISTED,
    NEW_DEFAULT,
    UNDEPRECATED,
    Item,
    Milestone,
    Reference,
    Thing,
)
from relgraph.graph.model.versions import Line


def one_for_each_line(references: list[Reference]) -> list[Reference]:
    """In order. Every binary's page lists the same gates, so the first stands for all."""
    merged: dict[tuple[str, str, str, Line], Reference] = {}
    for one in sorted(references, key=lambda one: (not one.is_exact, one.is_misfiled, one.file)):
        merged.setdefault((one.source, one.kind, one.component or "", one.line), one)
    return [merged[key] for key in sorted(merged)]


def differences(references: list[Reference]) -> Iterator[Milestone]:
    series: dict[tuple[str, str, str | None], list[Reference]] = defaultdict(list)
    for one in references:
        series[one.source, one.kind, one.component].append(one)
    for editions in series.values():
        for before, edition in zip([None, *editions], editions, strict=False):
            yield from _changes(before, edition)
            yield from _losses(before, edition) if before else ()


def _changes(before: Reference | None, edition: Reference) -> Iterator[Milestone]:
    earlier = before.items if before else {}
    for thing, item in edition.items.items():
        old = earlier.get(thing)
        if (old and old[1:] == item[1:]) or (thing.kind == FIELD and item.deprecation is None):
            continue
        fact = Milestone(thing, LISTED, edition.line, edition.source, edition.file, item.place)
        if not old and thing.kind != FIELD:
            yield fact._replace(event=INTRODUCED if before else LISTED, value=item.value)
        if item.stage and (old.stage != item.stage if old else before):
            yield fact._replace(event=item.stage, value=item.value)
        if item.deprecation is not None and (not old or old.deprecation is None):
            yield fact._replace(
                event=DEPRECATED,
                line=item.deprecated_in or edition.line,
                replacement=item.replacement,
                remark=item.deprecation or None,
            )
        if old and old.deprecation is not None and item.deprecation is None and thing.kind == FLAG:
            yield fact._replace(event=UNDEPRECATED)
        if before and old and before.is_exact and edition.is_exact and _differs(thing, old, item):
            yield fact._replace(event=NEW_DEFAULT, value=item.value, remark=f"it was {old.value}")


def _differs(thing: Thing, old: Item, new: Item) -> bool:
    """The pages print no default for a zero, and a list in more than one way."""
    if not (old.value and new.value):
        return False
    ways = (sorted(one.replace(" ", ",").split(",")) for one in (old.value, new.value))
    return len(set(map(tuple, ways))) > 1 if thing.kind == FLAG else old.value != new.value


def _losses(before: Reference, edition: Reference) -> Iterator[Milestone]:
    for thing in before.items.keys() - edition.items.keys():
        if thing.kind == FIELD and not _has_parent(thing, edition):
            continue
        successor = _newest_of_kind(thing, edition) if thing.kind == API else None
        yield Milestone(
            thing, DROPPED, edition.line, edition.source, edition.file, 1, None, successor
        )


def _has_parent(field: Thing, edition: Reference) -> bool:
    """A field that went with its kind, or with the field around it, is no news of its own."""
    api, _, path = field.name.rpartition(" ")
    parent = path.rpartition(".")[0] or "kind"
    return Thing(FIELD, f"{api} {parent}") in edition.items


def _newest_of_kind(api: Thing, edition: Reference) -> str | None:
    gone = ApiName.of(api.name)
    served = (ApiName.of(one.name) for one in edition.items)
    same = [one for one in served if (one.group, one.kind) == (gone.group, gone.kind)]
    return str(max(same, key=lambda one: one.maturity)) if same else None
