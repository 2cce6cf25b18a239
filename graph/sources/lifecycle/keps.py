"""A KEP's kep.yaml."""

import re

from relgraph.graph.lexicon.sigs import sig_name
from relgraph.graph.model.lifecycles import KEP, KEP_FILE, STAGES, Kep, Milestone, Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch, Record
from relgraph.graph.sources.lifecycle.pages import line_in
from relgraph.graph.support.errors import NotReleaseNotesError
from relgraph.graph.support.files import Source
from relgraph.graph.support.yaml_tree import Node, YamlError, read_yaml


def recognise(source: Source) -> bool:
    is_markdown = source.path.lower().endswith(".md")
    return not is_markdown and bool(
        re.search(r"(?m)^(?:kep-number|owning-sig):", source.text[:9000])
    )


def read(source: Source) -> Batch:
    try:
        kep = next((one for one in read_yaml(source.text, source.name) if one.fields), Node("", 1))
    except YamlError as error:
        raise NotReleaseNotesError(str(error)) from error
    number = _number(kep, source)
    stage = kep.at("stage").text.lower().replace("ga", "stable")
    records: list[Record] = [
        Kep(
            number,
            " ".join(kep.at("title").text.split()) or None,
            sig_name(kep.at("owning-sig").text) or None,
            stage if stage in STAGES else None,
            kep.at("status").text.lower() or None,
            tuple(gate.at("name").text for gate in kep.at("feature-gates").items),
            source.name,
        )
    ]
    is_done = kep.at("status").text.lower() == "implemented"
    thing = Thing(KEP, f"KEP-{number}")
    for event, reached in kep.at("milestone").fields.items():
        if line := line_in(reached.text):
            event = event.lower().replace("ga", "stable")
            step = Milestone(thing, event, line, KEP_FILE, source.name, reached.line)
            records.append(step if is_done else step._replace(remark="reached, or only planned"))
    return Batch(KUBERNETES, records)


def _number(kep: Node, source: Source) -> int:
    """The folder's number goes first: a copied file often keeps the number of its model."""
    folder = source.path.split("/")[-2:][0]
    for text in (folder if "-" in folder else "", kep.at("kep-number").text):
        if (found := re.match(r"(\d{1,6})(?:-[a-zA-Z]|$)", text)) and int(found[1]):
            return int(found[1])
    raise NotReleaseNotesError(f"{source.name}: this KEP has no number.")
