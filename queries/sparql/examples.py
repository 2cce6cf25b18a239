"""The example queries: one file each in example_queries/, opening with what it answers."""

from dataclasses import dataclass
from pathlib import Path

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import excerpt


@dataclass(frozen=True)
class Example:
    name: str
    description: str
    query: str


def all_examples() -> list[Example]:
    found = []
    for path in sorted(Path(__file__).with_name("example_queries").glob("*.rq")):
        query = path.read_text("utf-8")
        found.append(Example(path.stem, query.partition("\n")[0].removeprefix("# "), query))
    return found


def example(name: str) -> Example:
    for found in all_examples():
        if found.name == name:
            return found
    raise RelgraphError(f"There is no example '{excerpt(name)}'. `relgraph examples` lists them.")
