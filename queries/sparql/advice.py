"""Tells why a user's query may have given nothing, or the wrong thing."""

from itertools import pairwise

from relgraph.graph.rdf.vocabulary import GRAPH, RG
from relgraph.queries.sparql.results import Result
from relgraph.queries.sparql.terms import all_terms
from relgraph.queries.sparql.text_versions import advice_on_versions
from relgraph.queries.sparql.tokens import iri_of, prefixes_in, tokens_of
from relgraph.queries.store.session import Session

_MOST = 5


def advice_on(session: Session, query: str, result: Result) -> list[str]:
    """A count of nothing is still a row, so a wrong term is pointed out whatever a SELECT gave."""
    tokens, graph_name = tokens_of(query), session.backend.named_graph
    of_versions = [*filter(None, [advice_on_versions(tokens)])]
    if result.form == "graph" and result.rewound().read(1):
        return of_versions
    prefixes = prefixes_in(tokens)
    named = dict.fromkeys(iri_of(token, prefixes) or "" for token in tokens)
    used = [iri.removeprefix(RG) for iri in named if iri.startswith(RG) and iri != RG]
    known = [term.term.removeprefix("rg:") for term in all_terms()] if used else []
    advice = [_for_term(name, known) for name in [one for one in used if one not in known][:_MOST]]
    graphs = (b for a, b in pairwise(tokens) if a.keyword in ("FROM", "NAMED", "GRAPH"))
    if {iri_of(token, prefixes) for token in graphs} - {GRAPH, graph_name, None}:
        advice.append(f"The only graph here is <{graph_name}>.")
    if "lineNumber" in used and (reason := session.lacks(3, "the numbers of lines")):
        advice.append(reason)
    return advice + of_versions


def _for_term(name: str, known: list[str]) -> str:
    import difflib

    def merit(term: str) -> tuple[float, bool]:
        return difflib.SequenceMatcher(None, name.lower(), term.lower()).ratio(), (
            name[0].isupper() == term[0].isupper()
        )

    best = max(known, key=merit)
    hint = f" Did you mean rg:{best}?" if merit(best)[0] >= 0.6 else ""
    return f"The vocabulary has no rg:{name[:60]}.{hint}"
