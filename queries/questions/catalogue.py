"""All the questions, in the order in which help and docs list them."""

from typing import Any

from relgraph.queries.questions.backports import backports
from relgraph.queries.questions.collaborators import collaborators
from relgraph.queries.questions.contains.question import contains
from relgraph.queries.questions.cves import cves
from relgraph.queries.questions.declaration import Question
from relgraph.queries.questions.experts import experts
from relgraph.queries.questions.gaps import gaps
from relgraph.queries.questions.history import history
from relgraph.queries.questions.path import path
from relgraph.queries.questions.regressions import regressions
from relgraph.queries.questions.search import search
from relgraph.queries.questions.show import show
from relgraph.queries.questions.stats import stats
from relgraph.queries.questions.upgrade.question import upgrade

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
    "regressions",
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
    regressions,
    experts,
    collaborators,
    path,
    stats,
]
QUESTIONS = {question.name: question for question in _ALL}
