"""Kubernetes' swagger.json: the kinds that a version can serve, and their fields."""

import re
from collections.abc import Iterator

import msgspec

from relgraph.graph.lexicon.replacements import replacement_in
from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import API, FIELD, OPENAPI, Item, Reference, Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch
from relgraph.graph.sources.lifecycle.pages import line_in, line_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source
from relgraph.graph.support.json_text import is_json, lines_of
from relgraph.graph.support.text import clean, excerpt

_DEPRECATED = re.compile(
    r"(?:^|(?<=[.\n] )|(?<=\n))(?:Deprecated[:.]|DEPRECATED\b|This (?:field|API) is deprecated).*",
    re.S,
)
# What the server writes, and no file sets.
_NOT_SET = ("status", "metadata")
_MOST_FIELDS, _DEEPEST = 200_000, 30


class _Gvk(msgspec.Struct):
    group: str
    version: str
    kind: str


class _Schema(msgspec.Struct):
    description: str = ""
    reference: str = msgspec.field(default="", name="$ref")
    items: "_Schema | None" = None
    properties: "dict[str, _Schema]" = {}
    kinds: list[_Gvk] = msgspec.field(default_factory=list, name="x-kubernetes-group-version-kind")


class _Info(msgspec.Struct):
    version: str = ""


class _Swagger(msgspec.Struct):
    definitions: dict[str, _Schema]
    info: _Info = msgspec.field(default_factory=_Info)


def recognise(source: Source) -> bool:
    marks = ('"swagger"', '"definitions"', '"x-kubernetes-group-version-kind"')
    is_cut_off = source.path.endswith(("swagger.json", "swagger.json.gz"))
    return is_json(source.text) and (is_cut_off or all(mark in source.text for mark in marks))


def read(source: Source) -> Batch:
    try:
        swagger = msgspec.json.decode(source.text, type=_Swagger)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RelgraphError(
            f"{source.name}: the OpenAPI file is damaged or cut off: {excerpt(str(error))}."
        ) from error
    line = line_of(source, "an OpenAPI file", line_in(swagger.info.version))
    places = lines_of(source, r'"([\w.-]{1,200}\.[A-Z]\w{0,80})" ?: ?\{')
    apis: dict[Thing, Item] = {}
    fields: dict[Thing, Item] = {}
    walker = _Fields(swagger.definitions, places, source.name)
    for name, schema in swagger.definitions.items():
        # The few types with several kinds, such as DeleteOptions, are no objects.
        if len(schema.kinds) == 1 and "items" not in schema.properties:
            gvk = schema.kinds[0]
            api = clean(str(ApiName(gvk.group, gvk.version, gvk.kind)))
            apis[Thing(API, api)] = _item(places.get(name, 1), schema, API)
            fields |= {Thing(FIELD, f"{api} {path}"): item for path, item in walker.of((name,))}
    references = ((API, apis), (FIELD, fields))
    return Batch(
        KUBERNETES,
        [Reference(OPENAPI, kind, None, line, source.name, items) for kind, items in references],
    )


def _item(place: int, schema: _Schema, kind: str) -> Item:
    said = (
        _DEPRECATED.search(schema.description) if "precated" in schema.description.lower() else None
    )
    if not said:
        return Item(place)
    words = excerpt(clean(said[0]), 200)
    since = re.search(r"(?i)deprecated (?:in|since|as of) (v?1\.\d+)", words)
    line = line_in(since[1]) if since else None
    return Item(place, None, None, words, line, replacement_in(words, kind))


class _Fields:
    def __init__(self, definitions: dict[str, _Schema], places: dict[str, int], file: str) -> None:
        self._definitions, self._places, self._file = definitions, places, file
        self._own: dict[str, list[tuple[str, Item, str]]] = {}
        self._count = 0

    def of(self, trail: tuple[str, ...], prefix: str = "") -> Iterator[tuple[str, Item]]:
        """The paths within the last definition of the trail. A list adds no step."""
        for name, item, target in self._properties(trail[-1]):
            self._count += 1
            if self._count > _MOST_FIELDS or len(trail) > _DEEPEST:
                raise RelgraphError(
                    f"{self._file}: past the limit of {_MOST_FIELDS:,} fields, {_DEEPEST} deep."
                )
            yield prefix + name, item
            if target in self._definitions and target not in trail:
                yield from self.of((*trail, target), f"{prefix}{name}.")

    def _properties(self, definition: str) -> list[tuple[str, Item, str]]:
        if definition not in self._own:
            place = self._places.get(definition, 1)
            self._own[definition] = [
                (clean(name), _item(place, one, FIELD), (one.items or one).reference.split("/")[-1])
                for name, one in self._definitions[definition].properties.items()
                if name not in _NOT_SET
            ]
        return self._own[definition]
