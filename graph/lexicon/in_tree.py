"""Kubernetes' in-tree plugins and cloud providers, as notes and cluster files name them."""

from typing import NamedTuple

from relgraph.graph.lexicon.tables import table


class Volume(NamedTuple):
    words: str
    # Without its `kubernetes.io/`.
    provisioner: str
    gate: str | None = None
    driver: str | None = None


VOLUMES = {name: Volume(**facts) for name, facts in table("plugins")["volumes"].items()}
PROVIDERS: dict[str, str] = table("plugins")["providers"]
SCHEDULER_PLUGINS = frozenset(table("plugins")["scheduler"])
