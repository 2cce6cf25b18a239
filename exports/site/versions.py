"""The tables in which site.js looks up a version, and the answer for it."""

import json
from functools import cache
from itertools import groupby
from typing import Any

from relgraph.exports.html.wording import for_page
from relgraph.exports.site.paths import page_of, status_page
from relgraph.graph.rdf.vocabulary import release_iri
from relgraph.graph.support.text import digest
from relgraph.queries.questions.contains.every_version import Answers, EveryVersion
from relgraph.queries.store.typed_versions import VENDORS_PATCH, suffix_is_a_vendors


@cache
def version_file(versions: EveryVersion) -> tuple[str, str]:
    """Its path and text. Named for its content, it cannot be paired with another build's page."""
    timeline = versions.timeline
    places = {one.name.removeprefix("v"): place for place, one in enumerate(versions.choices)}
    aliases = {name: places[str(one)[1:]] for name, one in timeline.aliases.items()}
    choices = [
        {
            "patch": str(one.patches[-1]),
            "notes": one.notes,
        }
        | {"page": page_of(release), "status": status_page(release)}
        | {"isLine": one.is_line}
        for one in versions.choices
        for release in [release_iri(timeline.project, one.patches[-1])]
    ]
    content = {
        "project": timeline.project,
        "names": aliases | places,
        "choices": choices,
        "vendor": {"note": VENDORS_PATCH, "suffix": suffix_is_a_vendors(timeline)},
    }
    text = json.dumps(content, separators=(",", ":"))
    return f"data/versions-{digest(text)}.json", text


def for_script(versions: EveryVersion, answers: Answers) -> dict[str, Any]:
    return {
        "versions": version_file(versions)[0],
        "answers": [[one.status, one.headline, [*map(for_page, one.notes)]] for one in answers[0]],
        "runs": [[place, len(list(run))] for place, run in groupby(answers.places)],
    }
