"""Tells the text that states no change: thanks, download advice, placeholders and templates."""

import re

from relgraph.graph.model.versions import VERSION_PATTERN
from relgraph.graph.readers.markup.outline import plain_title
from relgraph.graph.support.files import Source

_TITLES = re.compile(
    r"(?i)(?:new |all )?contributors?|(?:special )?thanks(?: to.*)?|thank you.*|brought to you by"
    r"|credits|acknowledge?ments|authors|overview|.{0,30}version support|(?:table of )?contents"
    r"|downloads?(?: .*)?|assets|(?:how to )?install(?:ation|ing)?(?: instructions| and upgrading)?"
    r"|what(?:'s| is| to do) next\W?|next steps|community|feedback|(?:useful )?links|images"
    r"|(?:sha\d* )?checksums?|(?:docker|container) (?:images?|manifests)|verif(?:y|ying"
    r"|ication)\b.*"
    r"|.*\b(?:which|picking|choosing)\b.*\b(?:file|archive|binary|download)\b.*"
)
_DENIAL = re.compile(
    r"(?i)\b(?:there (?:are|is|were) |(?:this release|it) (?:has|contains|includes) )?no "
    r"(?:(?:[\w-]+ ){0,2}(?:changes?|deprecations|removals)|security \w+"
    r"|(?:manual |user )?(?:actions?|migrations?|steps) (?:is |are )?(?:required|needed))"
    r"(?: (?:in|for) this (?:release|version)| (?:before|when|to) (?:you )?upgrad\w+)?"
)
_PLACEHOLDER = re.compile(
    r"(?i)(?:[>\s*_]{0,6}\[?!?\w{1,20}[:*_\]]{1,4}[>\s]{1,4})?\W{0,4}"
    rf"(?:none|n/?a|nothing(?: yet| here)?|tbd|todo|{_DENIAL.pattern[4:]})\W{{0,4}}(?:#X+.*)?"
)
_BOILERPLATE = re.compile(
    r"`?\S{1,200}@sha256:\S*\Z|(?:Join (?:us|the discussion)|Follow us|Hang out|You can find all)\b"
    r"|(?i:(?:please )?(?:see|read|refer to|check(?: out)?) (?:the |our )?(?:full )?\[?"
    r"(?:change ?log|release notes|documentation))[^\n#]{0,200}(?:#\S{1,80})?\Z|"
    rf"\[{VERSION_PATTERN}\]\(\S+/releases/tag/|\W{{0,3}}(?:Full Changelog|Full [Dd]iff)\b"
    r"|@\S{1,50} made their first contribution|.{0,80}(?:\{\{[ -]?\.[A-Z]|\{% )"
)
_COUNTED = (
    r"(?:(?:new|total|first.time|unique|merged|closed|breaking|feature|other|bug) ){0,2}"
    r"(?:commits?|contributors?|contributions?|authors?|people|issues?|bugs?|prs?|pull requests?"
    r"|files?|fixes|bugfixes|features?|additions?|changes?|enhancements?|improvements?|lines?)"
)
_DONE = (
    r"(?: (?:were|was|have|has|been|fixed|closed|merged|added|changed|resolved|made|contributed"
    r"|landed|in total|(?:in|to|into|for) (?:this (?:release|version)|main|master)"
    r"|since (?:(?:the )?(?:this|last|previous) release|v?[\d.]+))){0,4}"
)
_A_COUNT = (
    rf"(?:(?:over |about |more than )?\d[\d,]*\+? {_COUNTED}{_DONE}|{_COUNTED}{_DONE}:? \d[\d,]*)"
)
_TOTALS = re.compile(
    r"(?i)(?:(?:this release (?:has|includes|contains|consists of)|(?:we )?(?:fixed|closed|merged)"
    r"|(?:many )?thanks?(?: you)? to(?: all| our| the){0,3}|in total,|number of) )?"
    r"(?:(?:a )?total(?: number)?(?: of|:)? )?"
    rf"{_A_COUNT}(?:(?:,|, and| and| by| from| across| in|) {_A_COUNT}){{0,6}}[.!]?"
)
_NOTHING_CHANGED = re.compile(
    r"(?i)(?:\bno|n't any) (?:[\w-]+ ){0,2}changes?\b|\bnothing (?:has )?changed|\b(?:identical to"
    r"|same as)\b"
    r"|\b(?:initial|first) (?:\w+ )?(?:release|version)\b|\bversion bump only\b|^\W*none\W*$"
)
_OTHER_FILES = re.compile(
    r"(?i)\.(?:toml|ya?ml|tmpl|tpl|j2|jinja2?|hbs|py|go|[jt]s|sh|rb|rs|ini|cfg)\Z|template"
)


def has_no_notes(title: str) -> bool:
    return bool(_TITLES.fullmatch(title))


def is_filler(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text) or _BOILERPLATE.match(text) or _is_a_total(text))


def without_denials(text: str) -> str:
    """So that "no breaking changes" is not read as some."""
    return _DENIAL.sub("", text)


def _is_a_total(text: str) -> bool:
    """Such as "12 bugs fixed" and "Contributors: **3**"."""
    return len(text) < 300 and bool(_TOTALS.fullmatch(plain_title(text)))


def says_nothing_changed(text: str) -> bool:
    return bool(_NOTHING_CHANGED.search(text))


def is_code_or_template(source: Source) -> bool:
    return bool(_OTHER_FILES.search(source.name.rpartition("/")[2]))
