"""Notes under component headings, with the PR linked inside the sentence, as etcd writes them.

## v3.5.6 (2022-11-21)
### etcd server
- Fix [what was wrong](https://github.com/owner/repo/pull/14547).
"""

import re

from relgraph.graph.lexicon.kinds import kind_of
from relgraph.graph.model.records import Document, Note, PrLink
from relgraph.graph.readers.bulleted import read_bulleted
from relgraph.graph.readers.markup.headings import is_urgent
from relgraph.graph.readers.notes.references import REPOSITORY_URL, take_references
from relgraph.graph.support.files import Source

_PR_LINK = re.compile(rf"{REPOSITORY_URL}/pull/(?P<number>\d{{1,9}})", re.ASCII)
_CITED = re.compile(
    r"\b(?:see(?: also)?|refer to|(?:introduced|caused|added) (?:in|by)) (?:\[[^\[\]]*\]\()?\Z",
    re.I,
)
_VERB_KINDS = {"fix": "bug", "add": "feature", "deprecat": "deprecation", "remov": "removal"}


def recognise(source: Source) -> int:
    # A link whose label is words, not the PR's number.
    labels = re.findall(r"\[([^\[\]\n]{1,300})\]\(https?://\S{1,120}/pull/\d", source.text)
    numbers = sum(
        bool(re.fullmatch(r"(?:\S*#|GH-|PR ?#?)?\d*", label.strip("`()"))) for label in labels
    )
    return max(len(labels) - 2 * numbers, 0)


def read(source: Source) -> Document:
    return read_bulleted(source, _refine, names_pr=_PR_LINK)


def _refine(note: Note) -> None:
    links = list(_PR_LINK.finditer(note.text))
    own = [
        link
        for link in links
        if not _CITED.search(note.text[max(link.start() - 120, 0) : link.start()])
    ]
    # "See #12" is a pointer elsewhere, unless it is the only PR that the note gives.
    if not own and len(links) == 1 and re.search(r"(?i)\bsee\b", note.text):
        own = links
    note.links = [PrLink(int(link["number"]), link["repository"].lower()) for link in own]
    if not links:
        take_references(note)
    topic = note.section[0] if note.section else "other"
    if not (kind_of(topic) or is_urgent(topic) or topic.lower().startswith("other")):
        note.scopes.add(re.sub(r"(?i)^package | v\d$", "", topic))
    opening = note.text.lstrip("[").lower()
    if not note.kinds:
        note.kinds = {kind for verb, kind in _VERB_KINDS.items() if opening.startswith(verb)}
