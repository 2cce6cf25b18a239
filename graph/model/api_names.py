"""The parts of an API's name, and which of two versions is the later."""

import re
from typing import NamedTuple

API_VERSION = r"v\d{1,2}(?:(?:alpha|beta)\d{1,2})?"
_PARTS = re.compile(r"v(\d{1,2})(?:(alpha|beta)(\d{1,2}))?")


class ApiName(NamedTuple):
    group: str
    version: str
    # Empty for all the kinds of the version.
    kind: str

    @staticmethod
    def of(name: str) -> "ApiName":
        group_version, _, kind = name.partition(" ")
        group, _, version = group_version.rpartition("/")
        return ApiName(group, version, kind)

    @property
    def group_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def maturity(self) -> tuple[int, ...]:
        """Sorts as Kubernetes prefers: stable last. Empty for what is no version."""
        parts = _PARTS.fullmatch(self.version)
        stage = ("alpha", "beta", None).index(parts[2]) if parts else 0
        return (stage, int(parts[1]), int(parts[3] or 0)) if parts else ()

    @property
    def is_prerelease(self) -> bool:
        return bool(self.maturity) and self.maturity[0] < 2

    @property
    def resource(self) -> str:
        """The plural by which a URL names it."""
        single = self.kind.lower()
        if single.endswith("ss"):
            return f"{single}es"
        return re.sub(r"(?<![aeiou])y$", "ie", single).removesuffix("s") + "s"

    def __str__(self) -> str:
        return f"{self.group_version} {self.kind}".rstrip()
