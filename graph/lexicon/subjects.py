"""Names the flag, gate, metric or other interface that a phrase is about."""

import re
from collections.abc import Collection

from relgraph.graph.lexicon.mentions import flags_in, metrics_in
from relgraph.graph.lexicon.tables import table
from relgraph.graph.model.records import Subject

_MOST = 40
# The nouns for each category. The first that a phrase has decides.
_NOUNS = {
    "gate": r"feature[ -]?(?:gate|flag)s?(?: option)?|gates?",
    "flag": r"flags?|(?:command.line )?(?:option|argument)s?",
    "metric": r"metrics?|gauges?|histograms?",
    "field": r"fields?|annotations?|labels?|parameters?|propert(?:y|ies)|settings?|conditions?"
    r"|environment variables?|env vars?",
    "plugin": r"plug-?ins?|drivers?|admission controllers?|add-?ons?",
    "provider": r"(?:cloud ?)?providers?",
    "command": r"(?:sub-?)?commands?|phases?",
    "api": r"APIs?|endpoints?|(?:sub)?resources?|(?:\S{1,60}/)?v\d{1,2}(?:alpha|beta)\d{1,2}",
}
_NOUN = re.compile(
    "|".join(rf"(?<![\w-])(?P<{name}>{nouns})(?![\w-])" for name, nouns in _NOUNS.items()), re.I
)
_API_VERSION = re.compile(r"(?<![\w./-])(?:[a-zA-Z][\w.-]{0,60}/)?v\d{1,2}(?:alpha|beta)\d{1,2}\b")
_CAMEL = re.compile(
    r"(?<![\w./-])(?=\w{0,60}[a-z])[A-Za-z][a-z0-9]{0,20}(?:[A-Z][a-z0-9]{0,20}){1,40}(?![\w/])"
)
# One item of a list, and not "the flag behind the OldWay feature gate".
_LISTED_GATE = re.compile(
    r"(?:^|\band |, )(?:(?i:the|its|their|related|associated|corresponding|deprecated) ){0,2}"
    r"(?:([A-Z]\w{1,80}) (?:feature[ -]?)?gate\b|(?i:feature[ -]?gate) ['\"]?([A-Z]\w{1,80}))"
    r"(?=\W*\Z|,| and )"
)
# "Removed flags deleting-pods-qps and register-retry-count", with no dashes in front.
_DASHLESS = r"(?<![\w./-])(?!kube-|no-op)[a-z]{2,30}(?:-[a-z]{2,30}){1,12}(?![\w/-]|\.\w)"
_DASHLESS_FLAGS = re.compile(
    rf"\bflags? ((?:{_DASHLESS}(?:,? and |, )?){{1,20}})"
    # Before the noun, two words with a hyphen may only describe it.
    rf"|((?:(?=\w+-\w+-){_DASHLESS}(?:,? and |, | )){{1,20}})flags?\b"
)
_IDENTIFIER = re.compile(
    r"(?<![\w./-])(?!v?\d|e\.g|i\.e)\.?[A-Za-z][\w-]{0,60}(?:[./_][A-Za-z][\w-]{0,60}){1,12}"
)
_FILLER = re.compile(
    r"(?i)(?<![\w./-])(?:the|an?|and(?= its)|all|its|any|long|previously|already|now|deprecated"
    r"|obsolete"
    r"|unused|support for|support of|remaining|last)(?![\w./-]) ?"
)
_NOT_NAMES = frozenset(table("wording")["not_gates"])


def category_of(phrase: str) -> str | None:
    if flags_in(phrase):
        return "flag"
    found = list(_NOUN.finditer(phrase))
    # In "the API field", the last of a run of nouns is the head.
    for noun, following in zip(found, [*found[1:], None], strict=False):
        if not following or following.start() > noun.end() + 1:
            return noun.lastgroup
    return None


def subjects_in(phrase: str, gates: Collection[str]) -> list[Subject]:
    """By their own names where the phrase has any, and else by its words."""
    category = category_of(phrase) or "feature"
    camel = [name for name in _CAMEL.findall(phrase) if name not in _NOT_NAMES]
    listed_gates = {name for pair in _LISTED_GATE.findall(phrase) for name in pair}
    named_gates = [
        Subject("gate", name.removesuffix("Gate") if name.removesuffix("Gate") in gates else name)
        for name in camel
        if (name in gates and category in ("gate", "feature"))
        or name in listed_gates
        # Not "DaemonSet" in "DaemonSet scheduling and its gate".
        or (
            category == "gate"
            and name[0].isupper()
            and not re.search(rf"{name} [a-z]+ing\b", phrase)
        )
    ]
    runs = " ".join(map("".join, _DASHLESS_FLAGS.findall(phrase))) if category == "flag" else ""
    spelt = flags_in(phrase) or {f"--{name}" for name in re.findall(_DASHLESS, runs)}
    flags = [
        Subject("flag", name)
        for name in sorted(spelt - ({"--feature-gates"} if named_gates else set()))
    ]
    if found := [
        *flags,
        *named_gates,
        *(Subject("metric", name) for name in sorted(metrics_in(phrase))),
    ]:
        return found[:_MOST]
    names = (_API_VERSION.findall(phrase) if category == "api" else []) or [
        *_IDENTIFIER.findall(phrase),
        *(
            camel
            if category in ("field", "plugin", "api", "gate") or len(phrase.split()) < 3
            else ()
        ),
    ]
    # "The provider for vSphere" is nothing without its end.
    ends = "in|with|without|on|to(?= the)" + ("" if category in ("provider", "plugin") else "|for")
    phrase = re.split(rf"(?i)(?<!support) (?:{ends})(?= )", phrase)[0]
    in_words = " ".join(
        _FILLER.sub("", re.sub(r"[\"'“”*]|\([^()]*\)?", "", phrase)).split()[:8]
    ).strip(" .,:")
    return [
        Subject(category, name, True)
        for name in list(dict.fromkeys(names))[:_MOST] or [in_words]
        if name
    ]
