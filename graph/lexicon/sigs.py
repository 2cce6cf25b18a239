"""SIG names, however they are written."""

import re
from functools import lru_cache

from relgraph.graph.lexicon.tables import table
from relgraph.graph.support.text import slug


def sig_name(written: str) -> str:
    """`SIG API Machinery`, `sig/api-machinery` and `apimachinery` are all `api-machinery`."""
    name = re.sub(r"^(?:.*-)?sig-", "", slug(written))
    return str(table("sigs")["aliases"].get(name, name))


@lru_cache(maxsize=4096)
def sig_label(name: str) -> str:
    return "SIG " + str(table("sigs")["labels"].get(name, name.replace("-", " ").title()))


@lru_cache(maxsize=4096)
def sigs_in_list(written: str) -> frozenset[str]:
    """The SIGs in `Apps, Network and Testing` or `SIG Apps, SIG Node, and SIG Testing`."""
    return frozenset(map(sig_name, re.split(r",|&|\band\b", written))) - {"", "sig"}


@lru_cache(maxsize=4096)
def sig_of_heading(title: str) -> str | None:
    title = title.partition("(")[0]
    name = sig_name(title)
    if slug(title).startswith("sig-") and name.count("-") < 3:
        return name
    sigs = table("sigs")
    return name if name in sigs["labels"] and name not in sigs["headings"]["need_prefix"] else None
