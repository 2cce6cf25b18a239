"""Finds the API versions that a note names, deprecates or removes."""

import re
from collections.abc import Iterator

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.model.api_names import API_VERSION, ApiName
from relgraph.graph.model.lifecycles import DEPRECATED, REMOVED

_GROUP_VERSION = re.compile(rf"(?<![\w./-])([a-z][a-z0-9.]{{1,80}})/({API_VERSION})(?![\w/])")
_EARLY = r"(?<![\w./-])(?:(?P<group>[a-z][a-z0-9.]{1,80})/)?(?P<version>v\d(?:alpha|beta)\d)\b"
_FILLER = (
    r"(?: (?:the|a|support|for|deprecated|old|kubeadm|API|APIs|config|configuration|file|files"
    r"|format|version|group|with|apiVersion)){0,8}"
)
_IS = r" (?:is|are|was|has been|have been)(?: now| totally| also)?(?: marked as)? "
_WORDINGS = {
    REMOVED: (r"remove[sd]?|drop(?:s|ped)?", r"(?:removed|no longer (?:served|supported))"),
    DEPRECATED: (r"deprecate[sd]?", r"deprecated"),
}
_STATEMENTS = [
    (event, re.compile(pattern, re.I))
    for event, (active, passive) in _WORDINGS.items()
    for pattern in (
        rf"(?:^|: )(?:{active}){_FILLER} {_EARLY}{_FILLER}"
        r"(?:[.,]|$| \(| (?:that|which|as|since|because|in favou?r)\b| for (?!\S*[A-Z]))",
        rf"(?<! in )(?<! from )(?<! of ){_EARLY}{_FILLER}{_IS}{passive}",
    )
]


def deprecations_in(plain: str) -> Iterator[tuple[ApiName, str]]:
    """What is said of a whole version. Its group is empty where the note leaves that out."""
    if "alpha" in plain or "beta" in plain:
        for clause in clauses(plain):
            for event, pattern in _STATEMENTS:
                if found := pattern.search(clause):
                    yield ApiName(found["group"] or "", found["version"], ""), event


class KnownApis:
    def __init__(self, names: set[str]) -> None:
        self._by_version: dict[tuple[str, str], list[ApiName]] = {}
        self._by_kind: dict[str, list[str]] = {}
        for api in map(ApiName.of, sorted(names)):
            self._by_kind.setdefault(api.kind, []).append(str(api))
            # Notes also write `flowcontrol/v1beta1` and `rbac/v1`.
            for group in {api.group, api.group.partition(".")[0]}:
                self._by_version.setdefault((group, api.version), []).append(api)

    def of_kind(self, kind: str) -> list[str]:
        return [name for name in self._by_kind.get(kind, ()) if ApiName.of(name).is_prerelease]

    def named_in(self, plain: str) -> set[str]:
        """Of each version that a text names, the kinds that it names, or else all."""
        found: set[str] = set()
        for key in set(_GROUP_VERSION.findall(plain)) if "/v" in plain else ():
            spelt = set(re.findall(r"\w+", plain.lower()))
            every = self._by_version.get(key, [])
            own = [
                api
                for api in every
                if spelt & {api.kind.lower(), f"{api.kind.lower()}list", api.resource}
            ]
            found.update(map(str, own or every))
        return found

    def deprecated_in(self, plain: str) -> set[str]:
        """Only a version before its stable one is ever deprecated as a whole."""
        said = (
            re.match(r"(.*) (?:is|are|been)(?: now)? deprecated", one) for one in clauses(plain)
        )
        subjects = (
            one[1] for one in said if one and not re.search(r"(?i)field|\w\.\w+ in ", one[1])
        )
        return {
            api for one in subjects for api in self.named_in(one) if ApiName.of(api).is_prerelease
        }
