"""Finds the plugins, cloud providers and single values that a note removes or deprecates."""

import re
from collections.abc import Iterator

from relgraph.graph.lexicon.clauses import CONDITIONAL, clauses
from relgraph.graph.lexicon.deprecations import deprecates
from relgraph.graph.lexicon.in_tree import PROVIDERS, VOLUMES
from relgraph.graph.lexicon.removals import removal_phrases
from relgraph.graph.lexicon.tables import table
from relgraph.graph.model.lifecycles import (
    DEPRECATED,
    DISABLED,
    MENTIONED,
    PLUGIN,
    PROVIDER,
    REMOVED,
    VOLUME,
    Thing,
)

_EXTERNAL = "--cloud-provider=external"
_NAME = r"(?<![\w./-])[A-Za-z][a-zA-Z0-9]{0,40}[A-Z][a-z]\w{0,40}(?![\w/])"
_USE_INSTEAD = re.compile(rf"(?i:use|with|by|favou?r of) (?:the )?({_NAME}) (?:admission )?plugin")
# Of these, a plugin is only the place.
_A_PART = re.compile(
    r"(?i)\b(?:gates?|flags?|metrics?|fields?|parameters?|options?|args|labels?|annotations?|tests?"
    r"|config|interface|set|migration|topology|dependency|package|code|warnings?)\b"
    r"|(?<!support) of (?:the )?\w+ (?:cloud|volume)"
)
_IN_ONE_VERSION = re.compile(
    r"(?i)(?:removed|dropped) (?:in|from) v\d(?:(?:alpha|beta)\d)?\b(?!\.\d)"
)
_SWITCHED_OFF = re.compile(
    r"(?i)\bin.?tree cloud.?providers (?:are|were|have been)(?: now)? "
    r"(?:(?:switched|turned) off|disabled)"
)
_VOLUME_OFF = re.compile(
    r"(?i)(.{0,80} volume (?:plug-?in|driver|type)) (?:is|was|has been)(?: now)? "
    r"(?:disabled|(?:switched|turned) off) by default"
)
_VALUE = re.compile(
    r"(?<![\w-])(--[a-z][\w-]{1,80}=(?!true|false)[A-Za-z][\w-]{1,40})"
    rf"|(?:[\"']([a-z]{{3,30}})[\"']|({_NAME})) (?:\w+ )?(?:mode|value)\b"
    r"|\b(iptables|ipvs|nftables|kernelspace|userspace) (?:proxy )?(?:mode|backend)\W*$"
)


def plugin_events(plain: str) -> Iterator[tuple[Thing, str, str | None]]:
    """Each with what happens to it, and its replacement."""
    if not re.search("(?i)plug-?in|provider|driver|admission|volume", plain):
        return
    said = [(clause, phrase, REMOVED) for clause, phrase in removal_phrases(plain)]
    said += [(one, deprecates(one) or "", DEPRECATED) for one in clauses(plain) if "eprecat" in one]
    said += [(one, off[1], DISABLED) for one in clauses(plain) if (off := _VOLUME_OFF.match(one))]
    for clause, phrase, event in said:
        for thing in () if _A_PART.search(phrase) else _things(plain, phrase):
            # A plugin that one version of the configuration lacks is still there in the others.
            is_unclear = thing.kind == PLUGIN and _IN_ONE_VERSION.search(clause)
            yield thing, MENTIONED if is_unclear else event, _replacement(thing, plain)
    # "… removed these plugins from the defaults: - A - B" may or may not stop the scheduler.
    first = clauses(plain)[0]
    if re.search(r"(?i)scheduler.*(?:remov.*plugins|plugins.*remov)", first):
        items = re.findall(rf" - ({_NAME})", plain)
        yield from ((Thing(PLUGIN, name, "kube-scheduler"), MENTIONED, None) for name in items)
    for clause in clauses(plain):
        if (off := _SWITCHED_OFF.search(clause)) and not CONDITIONAL.search(clause[: off.start()]):
            yield from ((Thing(PROVIDER, name), DISABLED, _EXTERNAL) for name in PROVIDERS)


def _things(plain: str, phrase: str) -> Iterator[Thing]:
    def has(words: str) -> bool:
        return bool(re.search(rf"(?i)(?<![a-z])(?:{words})(?![a-z])", phrase))

    if has("cloud.?providers?"):
        yield from (Thing(PROVIDER, name) for name, words in PROVIDERS.items() if has(words))
    if has("volumes?|storage|in.?tree") and has("plug-?ins?|drivers?|types?|volume provider"):
        yield from (
            Thing(VOLUME, name) for name, one in VOLUMES.items() if has(f"{one.words}|{name}")
        )
    elif has("auth (?:plugin|provider)s?"):
        yield from (
            Thing(PLUGIN, name, "kubectl") for name in ("azure", "gcp", "openstack") if has(name)
        )
    elif has("admission (?:plug-?in|controller)s?"):
        yield from (Thing(PLUGIN, name, "kube-apiserver") for name in _plugins(phrase))
    elif has("plugins?") and re.search(r"(?i)schedul(?:er|ing)", plain):
        yield from (Thing(PLUGIN, name, "kube-scheduler") for name in _plugins(phrase))


def _plugins(text: str) -> list[str]:
    """Notes also write `selectorSpread`."""
    return [name[0].upper() + name[1:] for name in re.findall(_NAME, text)]


def _replacement(thing: Thing, plain: str) -> str | None:
    if thing.kind == PROVIDER:
        return _EXTERNAL
    if thing.kind == VOLUME:
        return None if thing.name == "gitRepo" else "a CSI driver"
    named = set(_plugins(" ".join(_USE_INSTEAD.findall(plain)))) - {thing.name}
    return named.pop() if len(named) == 1 else None


def removed_values(plain: str) -> Iterator[str]:
    """`--flag=value`, or a value alone where the note does not say whose it is."""
    for _, phrase in removal_phrases(plain):
        yield from map("".join, _VALUE.findall(phrase))
        for feature, values in table("plugins")["values"].items():
            if re.search(rf"(?i)^(?:the )?{feature}\W*$|support (?:for|using) {feature}", phrase):
                yield from values
