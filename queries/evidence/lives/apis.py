"""OpenAPI says what a line can serve, and the guide what went before the first of those files."""

from relgraph.graph.api_names import ApiName
from relgraph.graph.lexicon.binaries import OUTLIVE_THEIR_VERSION, UNSERVED
from relgraph.graph.lifecycles import (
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
from relgraph.graph.versions import line_name, parse_version
from relgraph.queries.evidence.lives.outlook import (
    BREAKS,
    DEPRECATED_USE,
    FINE,
    NO_LIFE,
    NOT_CHECKED,
    REVIEW,
    Life,
    Outlook,
    Ruling,
    ruling,
    unknown,
)
from relgraph.queries.records.milestones import Step, names_of_type


class Apis:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self._names = sorted(map(ApiName.of, names_of_type(outlook.session, "Api")))
        self._kinds = [api for api in self._names if api.kind]
        self._groups = {api.group for api in self._kinds}
        self._has_openapi = outlook.has_edition(OPENAPI, API)
        described, guided = outlook.lines(OPENAPI, API), outlook.lines(GUIDE, API)
        # The guide leaves out alpha versions, and lags behind the newest lines.
        is_guided = guided and outlook.end.line <= min(guided + described[:1])
        self._is_covered = bool(self._has_openapi or is_guided)

    def load(self, names: set[str]) -> None:
        used = [ApiName.of(name) for name in names]
        kinds, versions = {api.kind for api in used}, {api.group_version for api in used}
        near = (
            one
            for one in self._names
            if one.kind in kinds or (one.is_prerelease and one.group_version in versions)
        )
        self._outlook.load(Thing(API, str(api)) for api in near)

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
        if version.line > self._outlook.end.line:
            return Ruling(DEPRECATED_USE, words)
        is_served = self._has_openapi and self._life(ApiName.of(name)).is_listed(OPENAPI)
        return Ruling(REVIEW if is_served else BREAKS, words, version.line)

    def judge(self, name: str) -> Ruling:
        api = ApiName.of(name)
        if api.group in UNSERVED or name in UNSERVED:
            return self._configuration(api)
        if not self._is_covered and (not self._groups or not self.is_custom(name)):
            self._outlook.lacking.add("the OpenAPI file")
        if self.is_custom(name):
            return Ruling(NOT_CHECKED)
        found = self._built_in(api)
        if found.verdict in (BREAKS, REVIEW, DEPRECATED_USE):
            return found._replace(replacement=self._successor(api) or found.replacement)
        return found

    def _life(self, api: ApiName) -> Life:
        if api not in self._names:
            return NO_LIFE
        return self._outlook.life(Thing(API, str(api)))

    def _configuration(self, api: ApiName) -> Ruling:
        """Only the notes speak of these."""
        life = self._life(api._replace(kind=""))
        if removal := life.last(REMOVED):
            return ruling(BREAKS, "This version of the configuration is removed", removal)
        if deprecation := life.last(DEPRECATED) or life.next(REMOVED):
            return ruling(DEPRECATED_USE, "Deprecated", deprecation, life.next(REMOVED))
        return Ruling(NOT_CHECKED)

    def _built_in(self, api: ApiName) -> Ruling:
        life, whole = self._life(api), self._life(api._replace(kind=""))
        stated, told = life.last(REMOVED, source=GUIDE), whole.last(REMOVED)
        listing, target = life.listing(OPENAPI), self._outlook.target
        if self._has_openapi and life.is_listed(OPENAPI):
            if stated:
                return ruling(
                    REVIEW, f"The sources disagree: the OpenAPI of {target} has it", stated
                )
            return self._served(api, life)
        if stated or (listing and listing.event == DROPPED):
            return ruling(BREAKS, f"Not served in {target}", stated or listing, told)
        if not self._is_covered:
            return (
                ruling(REVIEW, "A note removes this version", told) if told else Ruling(NOT_CHECKED)
            )
        coming = life.next(INTRODUCED, source=OPENAPI if self._has_openapi else None)
        if coming and not life.last(INTRODUCED):
            return ruling(REVIEW, f"No source has it before {line_name(coming.line)}", coming)
        if life.every and not self._has_openapi:
            return self._served(api, life)
        return self._unlisted(api, told)

    def _served(self, api: ApiName, life: Life) -> Ruling:
        said = life.last(DEPRECATED, source=OPENAPI)
        coming = life.next(REMOVED, source=GUIDE) or life.next(DROPPED)
        successor = self._successor(api)
        told = life.last(DEPRECATED, source=NOTES) if coming or successor else None
        if not (said or told or (coming and successor)):
            return Ruling(FINE)
        words = f"Deprecated, and removed in {line_name(coming.line)}" if coming else "Deprecated"
        found = ruling(DEPRECATED_USE, words, said, told, coming)
        return found if said or told else found._replace(since=None)

    def _unlisted(self, api: ApiName, told: Step | None) -> Ruling:
        """No source has this kind in this version, but they may speak of the version."""
        fellows = [self._life(one) for one in self._kinds if one[:2] == api[:2]]
        ends = [life.last(REMOVED, source=GUIDE) or life.last(DROPPED) for life in fellows]
        is_real = any(one.kind == api.kind for one in self._kinds)
        if ends and all(ends):
            last = max(filter(None, ends), key=lambda step: step.line)
            verdict = BREAKS if is_real and api.kind not in OUTLIVE_THEIR_VERSION else REVIEW
            words = f"Nothing of {api.group_version} is served in {self._outlook.target}"
            return Ruling(
                verdict,
                f"{words}: its last kinds went in {line_name(last.line)} ({last.place}).",
                last.line,
            )
        if fellows and api.kind in OUTLIVE_THEIR_VERSION:
            return Ruling(FINE)
        later = [one for one in self._kinds if (one.group, one.kind) == (api.group, api.kind)]
        if api.is_prerelease and (told or any(one.maturity > api.maturity for one in later)):
            if self._has_openapi:
                return ruling(BREAKS, f"Not in the OpenAPI of {self._outlook.target}", told)
            return ruling(
                REVIEW, "No source lists it, and the guide leaves out alpha versions", told
            )
        if not self._outlook.lines(OPENAPI, API):
            return Ruling(NOT_CHECKED)
        stable = (str(one) for one in self._kinds if not one.is_prerelease)
        return unknown(str(api), "this API", stable)

    def _successor(self, api: ApiName) -> str | None:
        """The most mature version of the kind that the target serves."""
        named = (step.replacement for step in self._life(api).every if step.replacement)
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
        for step in self._life(api).every:
            gone = self._life(ApiName.of(step.replacement or "")).last(REMOVED, source=GUIDE)
            if gone:
                return gone.replacement
        return None

    def _serves(self, api: ApiName) -> bool:
        life = self._life(api)
        if self._has_openapi or life.listing(OPENAPI):
            return life.is_listed(OPENAPI)
        has_come = life.last(INTRODUCED) or not life.next(INTRODUCED)
        return bool(life.every and has_come and not life.last(REMOVED, source=GUIDE))
