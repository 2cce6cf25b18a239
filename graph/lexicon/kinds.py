"""The kinds of change, and the headings that stand for each."""

import re
from functools import lru_cache

KNOWN_ISSUE, REMOVAL, DEFAULT_CHANGE = "known-issue", "removal", "default-change"
SECURITY = "security"

_KINDS = {
    "api-change": r"api changes?",
    "bug": r"bugs?( or regression| ?fix(es|ed)?)?|fix(ed|es)?( bugs| issues)?|regressions?",
    "build": r"build( system)?|ci|continuous integration",
    "change": r"changed?",
    "cleanup": r"other \(cleanup or flake\)|clean-?ups?|maintenance|(code )?refactor(ing)?"
    r"|(miscellaneous )?chores?",
    "dependency": r"(external )?dependenc(y|ies)( version information| updates)?"
    r"|vendored libraries",
    "deprecation": r"deprecat(ed?|ions?)( and removals?( warning)?)?|(new|removed) deprecations",
    "design": r"design|proposals",
    "documentation": r"(improved )?documentation|docs",
    "enhancement": r"enhancements?|improve(d|ments?)",
    "failing-test": r"failing tests?",
    "feature": r"((exciting )?new |notable |experimental )?features?|feat|add(s|ed)?|new",
    KNOWN_ISSUE: r"known issues.{0,60}",
    "other": r"other \(bug, cleanup or flake\)",
    "performance": r"perf(ormance)?( improvements)?",
    REMOVAL: r"remov(e|es|ed|als?)|drop(s|ped)?|removed (features|apis?|functionality)",
    "revert": r"reverts?",
    SECURITY: r"security( (bug ?)?fix(es)?| updates?| issues?| advisor(y|ies)| patch(es)?| notices?"
    r"| improvements| vulnerabilit(y|ies))?|(fixed )?vulnerabilit(y|ies)( fixe[sd])?",
    "uncategorized": r"uncategorized",
}

_KIND = re.compile("|".join(f"(?P<k{n}>{names})" for n, names in enumerate(_KINDS.values())), re.I)


@lru_cache(maxsize=4096)
def kind_of(title: str) -> str | None:
    found = _KIND.fullmatch(title.partition(":")[0])
    return list(_KINDS)[int(found.lastgroup[1:])] if found and found.lastgroup else None
