"""An API is judged with the other versions of its kind, and the other kinds of its version."""

from relgraph.graph.lexicon.binaries import OUTLIVE_THEIR_VERSION, UNSERVED
from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import (
    ABSENT,
    API,
    DEPRECATED,
    OPENAPI,
    REMOVED,
    WORKS,
    Thing,
    phase_in,
)
from relgraph.graph.model.versions import Line, line_name
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.by_phase import by_phase, ending_after
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, DEPRECATED_USE, REVIEW, Ruling
from relgraph.queries.store.milestones import names_of_type


def _thing(api: ApiName) -> Thing:
    return Thing(API, str(api))


class Apis:
    def __init__(self, context: UpgradeContext) -> None:
        self._context = context
        self._names = set(map(ApiName.of, names_of_type(context.session, "Api")))
        self._kinds = sorted(api for api in self._names if api.kind and api.group not in UNSERVED)
        self.groups = {api.group for api in self._kinds}

    def load(self, names: set[str]) -> None:
        used = [ApiName.of(name) for name in names]
        kinds, versions = {api.kind for api in used}, {api.group_version for api in used}
        self._context.load(
            _thing(one)
            for one in self._names
            if one.kind in kinds or (one.is_prerelease and one.group_version in versions)
        )

    def is_custom(self, name: str) -> bool:
        """A group with no dot can only be Kubernetes' own."""
        group = ApiName.of(name).group
        return "." in group and group not in self.groups and group not in UNSERVED

    def of_request(self, request: str) -> str:
        asked = ApiName.of(request)
        own = (api for api in self._kinds if (api.group, api.resource) == (asked.group, asked.kind))
        return next((str(asked._replace(kind=api.kind)) for api in own), request)

    def judge(self, name: str, line: Line) -> Ruling:
        """`name` is a kind in a version, or a whole version."""
        api, context = ApiName.of(name), self._context
        if api.group in UNSERVED or name in UNSERVED:
            return self._by_phase(api._replace(kind=""), line)
        if not context.editions.cover_apis(line) and not (self.groups and self.is_custom(name)):
            context.lacking.add("the OpenAPI file")
        if not api.kind:
            return self._version(api, line)
        found = self._by_phase(api, line)
        if found == verdicts.UNCHECKED:
            found = self._unlisted(api, line)
        successor = (
            self._successor(api, line) if api.is_prerelease or found != verdicts.WORKS else None
        )
        if (
            found == verdicts.WORKS
            and successor
            and (end := ending_after(context, _thing(api), line))
        ):
            words = f"Deprecated, and removed in {line_name(end.line)}"
            grounds = context.lifecycle(_thing(api)).grounds[end]
            found = verdicts.ruling(DEPRECATED_USE, words, *grounds)._replace(since=None)
        return (
            found._replace(replacement=successor) if found.verdict in verdicts.VERDICTS else found
        )

    def has_later_alpha(self, api: ApiName) -> bool:
        """The code of an alpha version is dropped when the next one replaces it."""
        later = [one for one in self._kinds if one.group == api.group and "alpha" in one.version]
        line = self._context.end.line
        return any(one.maturity > api.maturity and self._serves(one, line) for one in later)

    def _by_phase(self, api: ApiName, line: Line) -> Ruling:
        is_known = api in self._names
        return by_phase(self._context, _thing(api), None, line) if is_known else verdicts.UNCHECKED

    def _version(self, api: ApiName, line: Line) -> Ruling:
        """It is served for as long as one of its kinds is."""
        kinds = [one for one in self._kinds if one[:2] == api[:2]]
        if any(self._serves(one, line) for one in kinds):
            return verdicts.WORKS
        ends = [self._by_phase(one, line) for one in kinds]
        if ends and all(one.state in (REMOVED, ABSENT) for one in ends):
            # A version can come again, with other kinds.
            told = self._by_phase(api, line)
            gone = [one for one in (*ends, told) if one.state == REMOVED]
            last = max(gone or ends, key=lambda one: one.since or line)
            words = f"Nothing of {api.group_version} is served in {line_name(line)}."
            return last._replace(evidence=f"{words} {last.evidence}", replacement=None)
        return self._by_phase(api, line)

    def _unlisted(self, api: ApiName, line: Line) -> Ruling:
        """No source has this kind in this version, but they may speak of the version."""
        editions, whole = self._context.editions, self._version(api._replace(kind=""), line)
        if api.kind in OUTLIVE_THEIR_VERSION and whole == verdicts.WORKS:
            return whole
        if whole.verdict in (BREAKS, REVIEW):
            is_real = (
                any(one.kind == api.kind for one in self._kinds)
                or api._replace(kind="") in self._names
            )
            is_sure = is_real and api.kind not in OUTLIVE_THEIR_VERSION
            return whole if is_sure else whole._replace(verdict=REVIEW, may_break=True)
        if self.is_custom(str(api)) or not editions.cover_apis(line):
            return verdicts.UNCHECKED
        later = [one for one in self._kinds if (one.group, one.kind) == (api.group, api.kind)]
        if api.is_prerelease and any(one.maturity > api.maturity for one in later):
            if line in editions.lines(OPENAPI, API):
                return Ruling(BREAKS, f"Not in the OpenAPI of {line_name(line)}.")
            return verdicts.doubt("No source lists it, and the guide leaves out alpha versions")
        if not editions.lines(OPENAPI, API):
            return verdicts.UNCHECKED
        stable = (str(one) for one in self._kinds if not one.is_prerelease)
        return verdicts.unknown(str(api), "this API", stable)

    def _successor(self, api: ApiName, line: Line) -> str | None:
        """The most mature version of the kind that the line serves, in a group that it moved to."""
        steps = self._context.lifecycle(_thing(api)).steps if api in self._names else []
        groups = {
            api.group,
            *(ApiName.of(one.replacement).group for one in steps if one.replacement),
        }
        options = [
            one
            for one in self._kinds
            if one.kind == api.kind
            and one.group in groups
            and one != api
            and self._serves(one, line)
        ]
        best = max(options, key=lambda one: one.maturity, default=None)
        is_better = best and (best.maturity > api.maturity or not self._serves(api, line))
        return str(best) if is_better else None

    def _serves(self, api: ApiName, line: Line) -> bool:
        phases = self._context.lifecycle(_thing(api)).phases if api in self._names else []
        return phase_in(phases, line).state in (WORKS, DEPRECATED)
