"""How many nodes a view may have."""

from relgraph.graph.support.errors import RelgraphError

DEFAULT_NODES, MOST_NODES = 80, 500


def check_budget(budget: int) -> None:
    if not 2 <= budget <= MOST_NODES:
        raise RelgraphError(f"A view has from 2 to {MOST_NODES} nodes; more would be a hairball.")
