"""What pages are made of. Apart from the toolkit, as it is slow to import."""

from relgraph.exports.html.pages import SCRIPTS, asset, environment
from relgraph.exports.html.wording import for_page
from relgraph.exports.views.choice import Subject
from relgraph.graph.rdf.vocabulary import release_iri
from relgraph.queries.engine.mistakes import KEYWORDS
from relgraph.queries.records.names import NoSuchNameError, noun

__all__ = [
    "KEYWORDS",
    "SCRIPTS",
    "NoSuchNameError",
    "Subject",
    "asset",
    "environment",
    "for_page",
    "noun",
    "release_iri",
]
