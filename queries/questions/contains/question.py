"""The question itself, which is of a change or of a CVE."""

import re
from typing import Annotated

from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.questions.contains.answer import ContainsRow
from relgraph.queries.questions.contains.change import answer_for_change
from relgraph.queries.store.advisories import CVES
from relgraph.queries.store.changes import ENTRIES_OF_A_PR
from relgraph.queries.store.filters import MinConfidence, ProjectName, check_confidence
from relgraph.queries.store.names import VULNERABILITY
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import require_version

_DOTTED = re.compile(r"(?i) *v?\d+\.\d")


@question(
    ContainsRow,
    "answer release pr nearest source text",
    tables=("story",),
    explain=(ENTRIES_OF_A_PR, CVES),
)
def contains(
    session: Session,
    version: Annotated[str, "The version, as `kubectl version` reports it or as 1.29.7."],
    pr: Annotated[str | int, "Any PR of the fix, a CVE or, with git, a commit."],
    *,
    min_confidence: MinConfidence = 0.0,
    project: ProjectName = None,
) -> Answer[ContainsRow]:
    """Tell whether a version has a fix.

    Exits with 0 for yes or "not affected", 1 for no or "not listed", and 2 when the sources
    cannot tell. Only a graph with git says no.

    >>> answer = graph.contains("v1.29.6", 125767)
    >>> answer[0].answer, answer[0].nearest
    ('not listed', 'v1.29.7')
    """
    check_confidence(min_confidence)
    if _DOTTED.match(str(pr)) and not _DOTTED.match(str(version)):
        raise RelgraphError("The version comes first, and then the PR or CVE.")
    typed = require_version(version)
    if re.match(f"cve|{VULNERABILITY}", str(pr).strip(), re.I):
        from relgraph.queries.questions.contains.cve import answer_for_cve

        return answer_for_cve(session, str(pr), typed, project)
    return answer_for_change(session, str(pr), typed, project, min_confidence)
