"""All the questions, in the order in which help and docs list them."""

from typing import Any

from relgraph.queries.backports import backports
from relgraph.queries.collaborators import collaborators
from relgraph.queries.contains import contains
from relgraph.queries.cves import cves
from relgraph.queries.experts import experts
from relgraph.queries.gaps import gaps
from relgraph.queries.history import history
from relgraph.queries.path import path
from relgraph.queries.question import Question
from relgraph.queries.search import search
from relgraph.queries.show import show
from relgraph.queries.stats import stats
from relgraph.queries.upgrade import upgrade

__all__ = [
    "QUESTIONS",
    "backports",
    "collaborators",
    "contains",
    "cves",
    "experts",
    "gaps",
    "history",
    "path",
    "search",
    "show",
    "stats",
    "upgrade",
]

_ALL: list[Question[..., Any]] = [
    backports,
    contains,
    upgrade,
    gaps,
    search,
    show,
    history,
    cves,
    experts,
    collaborators,
    path,
    stats,
]
QUESTIONS = {question.name: question for question in _ALL}
