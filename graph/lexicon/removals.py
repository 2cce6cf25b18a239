"""Recognises a note that takes an interface away now: not one that plans to, or removes a bug."""

import re
from collections.abc import Collection, Iterator

from relgraph.graph.lexicon.binaries import METRIC_PREFIXES
from relgraph.graph.lexicon.clauses import CONDITIONAL, OPENING, clauses
from relgraph.graph.lexicon.subjects import category_of, subjects_in
from relgraph.graph.model.records import Subject
from relgraph.graph.support.text import has_any, prose

_HINTS = ("remov", "drop", "delet", "no longer", "replaced", "gone", "retire")
_ACTIVE = re.compile(
    rf"(?:{OPENING}(?:remov(?:e|es|ed|al of)|drop(?:s|ped)?|retire[sd])"
    r"|(?:^|: )(?:removing|delete[sd]?(?= "
    rf".{{0,40}}(?:deprecated|flag|gate|metric)))|\b(?:has|have) (?:removed"
    r"|dropped)):? (?P<what>.+)",
    re.I,
)
_PASSIVE = re.compile(
    r"(?P<what>.+?)\b(?:is|are|was|were|ha(?:s|ve)(?: \w+)? been|has|have|it's|now)(?: being)?(?: "
    r"(?:now"
    r"|finally|completely|fully|entirely|partially|also|officially|permanently|deprecated and"
    r"|therefore)){0,3}"
    r" (?:removed|dropped(?! (?:during|when|if|unless))|deleted|gone|retired)\b(?! (?:when|if|once"
    r"|after the"
    r"|automatically|during)\b)",
    re.I,
)
_NO_LONGER = re.compile(
    r"(?P<what>.+?) (?:(?:is|are) no longer (?:served|supported|available|accepted|exposed"
    r"|published|emitted|reported|recognized|included|shipped|provided)"
    r"|will no longer be (?:served|supported|accepted)(?!.{0,80}(?:\d\.\d|future|next|later))"
    r"|can no longer be (?:specified|used|populated|passed|enabled|set)"
    r"(?! (?:to|together|with|in combination|at the same|when|if|unless|without)\b)"
    r"|(?<!which )no longer exists?)\b"
    r"|.*?\bno longer (?:be supporting|supports?|serves?|accepts?|exposes?"
    r"|has(?= the .{0,80}(?:flag|gate|metric)))"
    r" (?P<object>.+)",
    re.I,
)
_ONLY_PLANNED = re.compile(
    r"(?i)\bremoval of .{0,120} (?:is|was|will be) (?:deprecated|planned|scheduled|delayed)"
    r"|^please\b|\b(?:consider|should|must|need to) .{0,80}\bremove\b"
)
_REPLACED = re.compile(
    r"(?i)(?P<what>\S{0,60}v\d{1,2}(?:alpha|beta)\d{1,2}(?: API)?) (?:is|was|has been) replaced\b"
)
_END_OF_OBJECT = re.compile(
    r"(?i),? \(?(?:from|in favou?r|because|since|as(?! an? (?:valid|supported|allowed))|which|that"
    r"|when|if|so|to (?:avoid|fix"
    r"|simplify)|please|use|after|during|due to|and (?:add|use|introduce|make)\w*)\b"
)
_END_OF_SUBJECT = re.compile(
    r"(?i),? \(?(?:which|that|(?:was|were|is|are|has been|have been) deprecated|deprecated "
    r"(?:since|in))\b"
)
_NOT_AN_INTERFACE = re.compile(
    r"(?i)(?<![\w-])(?:logs?|logging|warnings?|messages?|errors?|validations?|checks?|limitations?|restrictions?|requirements?|need|dependency|dependencies"
    r"|usages?|uses? of|duplicated?|redundant|unnecessary|race|bug|leak|calls?|references?"
    r"|mentions?|tests?|fixtures?|deprecation|stale|rules?|permissions?|code|typo|spaces?|fallback"
    r"|lock|marker|stability|(?:limit|bound|cap|default(?: value)?)s? (?:of|on|for))(?![\w-])"
)
_GIVES_UP = re.compile(
    r"(?i)\b(?:support|ability to|deprecated|alpha|in-tree|features?|interface|enum|methods?"
    r"|functions?|generators?|modes?|types?|values?)\b|^"
    r"(?:the )?kube(?:ctl|adm) \w"
)
# A name as code spells it, alone or first in a list: "Remove BindTimeoutSeconds".
_BARE_NAME = re.compile(
    r"(?:the )?[A-Z]?[a-z]{1,30}(?:\.?[A-Z][a-z0-9]{0,30}){1,12}(?:\.? ?\Z| ?[,(]| and )"
)
_A_RUNTIME = re.compile(
    r"(?i)(?:python|pypy|node(?:\.?js)?|go|java|jdk|ruby|php|\.net|kubernetes) v?\d[\d.x]{0,9}"
    r"(?:(?:,| and|, and) v?\d[\d.x]{0,9}){0,5}\W{0,2}"
)
_A_FILE = re.compile(r"\.(?:py|go|[jt]s|sh|md|txt|toml|cfg|ya?ml|json|lock)\Z")
# What follows the verb: "… are removed: a, b".
_LIST_AFTER = re.compile(r"(?i)\b(?:removed|dropped|no longer)\b[^:]{0,150}: (.+)")
_NEXT_REMOVAL = re.compile(
    r"(?<= removed)(?: in v?[\d.]{1,9})?,(?: and)? (?=(?:the|its) .{0,300} also removed)"
)
# "No longer accepts an empty value for --x" leaves the flag.
_SOME_VALUES = re.compile(
    r"(?i)\b(?:values?|setting|empty|negative|using|combin\w+|both|multiple)\b[^.]{0,60}--"
)
_ON_ONE_PLATFORM = re.compile(r"(?i)\b(?:in|on|for) (?:Windows|Linux)\b(?! (?:and|or) )")
_RUNTIME_OBJECT = re.compile(
    r"(?i)\b(?:pods?|nodes?|objects?|finalizers?|resources?|endpoints?|volumes?|members?)\W*$"
)


def removals_in(text: str, gates: Collection[str]) -> list[Subject]:
    found: list[Subject] = []
    for clause, phrase in removal_phrases(prose(text)):
        if _is_interface(phrase, gates):
            # A feature that one platform loses keeps its gate.
            is_partial = _ON_ONE_PLATFORM.search(phrase) and category_of(phrase) is None
            found += subjects_in(phrase, () if is_partial else gates)
        elif _A_RUNTIME.fullmatch(phrase):
            found += subjects_in(phrase, ())
        # "Remove `x` from the logs" leaves x.
        elif " from " not in clause:
            found += [Subject("feature", name, True) for name in _names_in_code(phrase, text)]
    named = [subject for subject in found if " " not in subject.name]
    return list(dict.fromkeys(named or found))


def _names_in_code(phrase: str, text: str) -> list[str]:
    """If the phrase is nothing else: "Remove `spin` and `paint`"."""
    names = re.split(r",? and |, ", re.sub(r"(?i)^(?:- )?(?:the )?", "", phrase).strip(" ."))
    are_code = all(f"`{name}`" in text and not _A_FILE.search(name) for name in names)
    return names if are_code else []


def removal_phrases(plain: str) -> Iterator[tuple[str, str]]:
    """Each clause that says that something is gone, with the words for what."""
    if not has_any(plain.lower(), _HINTS) or re.match(r"(?i)revert\w* [\"“]", plain):
        return
    parts = [part for clause in clauses(plain) for part in _NEXT_REMOVAL.split(clause)]
    for index, clause in enumerate(parts):
        phrase = _removed(clause)
        if phrase is None:
            continue
        after = _LIST_AFTER.search(clause)
        if after and re.search(
            r"(?i)^(?!.*following).*\b(?:flags|gates|metrics|plugins)\W*$", phrase
        ):
            phrase = f"{phrase}: {_END_OF_OBJECT.split(after[1])[0]}"
        # "This flag has been removed" and "These metrics are removed: …" name it next door.
        elif (
            re.match(r"(?i)\W*(?:it|they|this|these|its|the (?:feature.gate|flag)s? ?$)", phrase)
            and index
        ):
            phrase = f"{phrase} {_END_OF_OBJECT.split(parts[index - 1])[0]}"
        elif re.search(r"(?i)\bfollowing\b|:$", phrase):
            listed = [clause.partition(": ")[2], *parts[index + 1 : index + 30]]
            phrase = ", ".join(
                [phrase, *(_END_OF_OBJECT.split(f" {item}")[0].strip() for item in listed)]
            )
        is_metric = "metric" in plain or phrase.startswith((*METRIC_PREFIXES, "etcd_"))
        if is_metric and re.fullmatch(r"(?:- )?\w+_\w+ ?", phrase):
            phrase += " metric"
        yield clause, phrase


def _removed(clause: str) -> str | None:
    """The words for what a clause says is gone."""
    clause = re.sub(r"(?i)^after (?:the|a|its) deprecation[^,]{0,40}, ?(?:now )?", "", clause)
    if (found := _ACTIVE.search(clause)) and not CONDITIONAL.search(clause[: found.start()]):
        if _ONLY_PLANNED.search(clause):
            return None
        # To stop passing a flag is not to remove it.
        is_unset = re.search(r"(?i)\bfrom (?:\w+ ){0,3}manifests?\b", found["what"])
        return None if is_unset else _END_OF_OBJECT.split(found["what"])[0]
    found = _PASSIVE.match(clause) or _NO_LONGER.match(clause) or _REPLACED.match(clause)
    # A feature that can no longer be enabled is locked, and its gate may still be named.
    if not found or (found[0].endswith("enabled") and category_of(clause) in (None, "gate")):
        return None
    before = (
        clause[: found.start(found.lastgroup or 0)]
        if found.lastgroup == "object"
        else found["what"]
    )
    # "Objects that have been removed" tells of what a program meets.
    if CONDITIONAL.search(re.sub(r"--[\w-]+", "", before)) or re.search(r"s that $", before):
        return None
    if found.lastgroup == "object":
        if "--" in found["object"] and _SOME_VALUES.search(found["object"]):
            return None
        return f"support for {_END_OF_OBJECT.split(found['object'])[0]}"
    subject = _END_OF_SUBJECT.split(re.sub(r"^[\w /-]{1,40}: |^\w+ly, ", "", before))[0]
    is_deleted = found[0].lower().endswith("deleted") and not re.search(
        r"(?i)(?:flag|gate|metric)s? ?$", subject
    )
    if is_deleted or (
        _RUNTIME_OBJECT.search(subject)
        and not re.search(r"(?i)/|--|deprecated|API|metric|^kube(?:adm|ctl) ", subject)
    ):
        return None
    return (
        f"deprecated {subject}"
        if "deprecated" in before and "deprecated" not in subject
        else subject
    )


def _is_interface(phrase: str, gates: Collection[str]) -> bool:
    category = category_of(phrase)
    # What stands before the noun says whether it is the thing itself: "a warning about the flag".
    lead = re.split(
        r"(?i)--|\b(?:flags?|gates?|metrics?|fields?|labels?|options?|plugins?|providers?|v\d(?:alpha|beta)\d)\b",
        phrase,
    )[0]
    if _NOT_AN_INTERFACE.search(lead) and not re.search(
        r"(?i)\b(?:log|logging|error|message) $", lead
    ):
        return False
    named = any(subject.category in ("gate", "metric") for subject in subjects_in(phrase, gates))
    return bool(category or named or _GIVES_UP.search(phrase) or _BARE_NAME.match(phrase))
