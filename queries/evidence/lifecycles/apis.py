"""OpenAPI says what a line can serve, and the guide what went before the first of those files."""

from relgraph.graph.lexicon.binaries import OUTLIVE_THEIR_VERSION, UNSERVED
from relgraph.graph.model.api_names import ApiName
from relgraph.graph.model.lifecycles import (
    API,
    DEPRECATED,
    DROPPED,
    GUIDE,
    INTRODUCED,
    NOTES,
    OPENAPI,
    REMOVED,
    Thing,
)
from relgraph.graph.model.versions import line_name, parse_version
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.upgrade_context import (
    NO_LIFECYCLE,
    Lifecycle,
    UpgradeContext,
)
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, DEPRECATED_USE, REVIEW, Ruling
from relgraph.queries.store.milestones import Step, names_of_type


class Apis:
    def __init__(self, context: UpgradeContext) -> None:
        self._context = context
        self._names = sorted(map(ApiName.of, names_of_type(context.session, "Api")))
        self._kinds = [api for api in self._names if api.kind]
        self._groups = {api.group for api in self._kinds}
        self._has_openapi = context.has_edition(OPENAPI, API)
        described, guided = context.lines(OPENAPI, API), context.lines(GUIDE, API)
        # The guide leaves out alpha versions, and lags behind the newest lines.
        is_guided = guided and context.end.line <= min(guided + described[:1])
        self._is_covered = bool(self._has_openapi or is_guided)

    def load(self, names: set[str]) -> None:
        used = [ApiName.of(name) for name in names]
        kinds, versions = {api.kind for api in used}, {api.group_version for api in used}
        near = (
            one
            for one in self._names
            if one.kind in kinds or (one.is_prerelease and one.group_version in versions)
        )
        self._context.load(Thing(API, str(api)) for api in near)

    def is_custom(self, name: str) -> bool:
        """A group with no dot can only be Kubernetes' own."""
        group = ApiName.of(name).group
        return "." in group and group not in self._groups and group not in UNSERVED

    def of_request(self, request: str) -> str:
        asked = ApiName.of(request)
        own = (api for api in self._kinds if (api.group, api.resource) == (asked.group, asked.kind))
        return next((str(asked._replace(kind=api.kind)) for api in own), request)

    def judge_request(self, name: str, removed_in: str | None) -> Ruling:
        """The server itself calls it deprecated, and may say which line removes it."""
        found = self.judge(name)
        if found.verdict in (BREAKS, DEPRECATED_USE):
            return found
        if not (version := parse_version(removed_in or "")):
            return Ruling(DEPRECATED_USE, "The scrape calls it deprecated.")
        words = f"The scrape says that {line_name(version.line)} removes it."
        if version.line > self._context.end.line:
            return Ruling(DEPRECATED_USE, words)
        is_served = self._has_openapi and self._lifecycle(ApiName.of(name)).is_listed(OPENAPI)
        return Ruling(REVIEW if is_served else BREAKS, words, version.line)

    def judge(self, name: str) -> Ruling:
        api = ApiName.of(name)
        if api.group in UNSERVED or name in UNSERVED:
            return self._configuration(api)
        if not self._is_covered and (not self._groups or not self.is_custom(name)):
            self._context.lacking.add("the OpenAPI file")
        if self.is_custom(name):
            return verdicts.UNCHECKED
        found = self._built_in(api)
        if found.verdict in (BREAKS, REVIEW, DEPRECATED_USE):
            return found._replace(replacement=self._successor(api) or found.replacement)
        return found

    def _lifecycle(self, api: ApiName) -> Lifecycle:
        if api not in self._names:
            return NO_LIFECYCLE
        return self._context.lifecycle(Thing(API, str(api)))

    def _configuration(self, api: ApiName) -> Ruling:
        """Only the notes speak of these."""
        lifecycle = self._lifecycle(api._replace(kind=""))
        if removal := lifecycle.last(REMOVED):
            return verdicts.breaks("This version of the configuration is removed", removal)
        if deprecation := lifecycle.last(DEPRECATED) or lifecycle.next(REMOVED):
            return verdicts.ruling(
                DEPRECATED_USE, "Deprecated", deprecation, lifecycle.next(REMOVED)
            )
        return verdicts.UNCHECKED

    def _built_in(self, api: ApiName) -> Ruling:
        lifecycle, whole = self._lifecycle(api), self._lifecycle(api._replace(kind=""))
        stated, told = lifecycle.last(REMOVED, source=GUIDE), whole.last(REMOVED)
        listed, target = lifecycle.in_reference(OPENAPI), self._context.target
        if self._has_openapi and lifecycle.is_listed(OPENAPI):
            if stated:
                return verdicts.review(
                    f"The sources disagree: the OpenAPI of {target} has it", stated
                )
            return self._served(api, lifecycle)
        if stated or (listed and listed.event == DROPPED):
            return verdicts.breaks(f"Not served in {target}", stated or listed, told)
        if not self._is_covered:
            return (
                verdicts.review("A note removes this version", told) if told else verdicts.UNCHECKED
            )
        coming = lifecycle.next(INTRODUCED, source=OPENAPI if self._has_openapi else None)
        if coming and not lifecycle.last(INTRODUCED):
            return verdicts.review(f"No source has it before {line_name(coming.line)}", coming)
        if lifecycle.every and not self._has_openapi:
            return self._served(api, lifecycle)
        return self._unlisted(api, told)

    def _served(self, api: ApiName, lifecycle: Lifecycle) -> Ruling:
        said = lifecycle.last(DEPRECATED, source=OPENAPI)
        coming = lifecycle.next(REMOVED, source=GUIDE) or lifecycle.next(DROPPED)
        successor = self._successor(api)
        told = lifecycle.last(DEPRECATED, source=NOTES) if coming or successor else None
        if not (said or told or (coming and successor)):
            return verdicts.WORKS
        found = verdicts.deprecated(said, told, coming, removal=coming)
        return found if said or told else found._replace(since=None)

    def _unlisted(self, api: ApiName, told: Step | None) -> Ruling:
        """No source has this kind in this version, but they may speak of the version."""
        siblings = [self._lifecycle(one) for one in self._kinds if one[:2] == api[:2]]
        ends = [
            lifecycle.last(REMOVED, source=GUIDE) or lifecycle.last(DROPPED)
            for lifecycle in siblings
        ]
        is_real = any(one.kind == api.kind for one in self._kinds)
        if ends and all(ends):
            last = max(filter(None, ends), key=lambda step: step.line)
            verdict = BREAKS if is_real and api.kind not in OUTLIVE_THEIR_VERSION else REVIEW
            words = f"Nothing of {api.group_version} is served in {self._context.target}"
            return Ruling(
                verdict,
                f"{words}: its last kinds went in {line_name(last.line)} ({last.place}).",
                last.line,
            )
        if siblings and api.kind in OUTLIVE_THEIR_VERSION:
            return verdicts.WORKS
        later = [one for one in self._kinds if (one.group, one.kind) == (api.group, api.kind)]
        if api.is_prerelease and (told or any(one.maturity > api.maturity for one in later)):
            if self._has_openapi:
                return verdicts.breaks(f"Not in the OpenAPI of {self._context.target}", told)
            return verdicts.review(
                "No source lists it, and the guide leaves out alpha versions", told
            )
        if not self._context.lines(OPENAPI, API):
            return verdicts.UNCHECKED
        stable = (str(one) for one in self._kinds if not one.is_prerelease)
        return verdicts.unknown(str(api), "this API", stable)

    def _successor(self, api: ApiName) -> str | None:
        """The most mature version of the kind that the target serves."""
        named = (step.replacement for step in self._lifecycle(api).every if step.replacement)
        groups = {api.group, *(ApiName.of(one).group for one in named)}
        options = [
            one
            for one in self._kinds
            if one.kind == api.kind and one.group in groups and one != api and self._serves(one)
        ]
        best = max(options, key=lambda one: one.maturity, default=None)
        if best and (best.maturity > api.maturity or not self._serves(api)):
            return str(best)
        # A replacement that is gone too has one of its own.
        for step in self._lifecycle(api).every:
            gone = self._lifecycle(ApiName.of(step.replacement or "")).last(REMOVED, source=GUIDE)
            if gone:
                return gone.replacement
        return None

    def _serves(self, api: ApiName) -> bool:
        lifecycle = self._lifecycle(api)
        if self._has_openapi or lifecycle.in_reference(OPENAPI):
            return lifecycle.is_listed(OPENAPI)
        has_come = lifecycle.last(INTRODUCED) or not lifecycle.next(INTRODUCED)
        return bool(lifecycle.every and has_come and not lifecycle.last(REMOVED, source=GUIDE))
