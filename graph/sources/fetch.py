"""Downloads Kubernetes' changelogs, JSON, dates, advisories and references into a cache."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from relgraph.graph.model.versions import loose_order, parse_version
from relgraph.graph.sources.downloads import Downloader, FetchSummary, as_warning
from relgraph.graph.sources.fetch_advisories import fetch_cve_feed, vulndb_files
from relgraph.graph.sources.fetch_references import fetch_from_tags, fetch_keps, fetch_website
from relgraph.graph.sources.http_client import DownloadError, ThrottledError
from relgraph.graph.support.credentials import GITHUB_FILES
from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import locked

_GITHUB = GITHUB_FILES.rstrip("/")
_DRAFT, _FIRST_DRAFT = "release-notes-draft.json", 20


class Addresses(NamedTuple):
    changelogs: str = f"{_GITHUB}/kubernetes/kubernetes/master/CHANGELOG"
    downloads: str = "https://dl.k8s.io"
    drafts: str = f"{_GITHUB}/kubernetes/sig-release/master/releases"
    dates: str = f"{_GITHUB}/endoflife-date/release-data/main/releases/kubernetes.json"
    vulndb: str = "https://vuln.go.dev"
    cve_feed: str = "https://github.com/kubernetes-sigs/cve-feed-osv/archive/HEAD.zip"
    openapi: str = f"{_GITHUB}/kubernetes/kubernetes"
    website: str = "https://github.com/kubernetes/website.git"
    keps: str = "https://github.com/kubernetes/enhancements.git"


def fetch(
    folder: Path, addresses: Addresses, timeout: float, progress: Callable[[str], None]
) -> FetchSummary:
    try:
        with locked(folder, progress):
            downloader = Downloader(folder, timeout, progress)
            try:
                _fetch_all(downloader, Addresses(*(url.rstrip("/") for url in addresses)))
            finally:
                downloader.save_state()
            return downloader.summary
    except DownloadError as error:
        raise RelgraphError(f"{error} The cache in {folder} is kept.") from error
    except OSError as error:
        raise RelgraphError(f"Cannot write to {folder}: {reason(error)}.") from error


def _fetch_all(downloader: Downloader, addresses: Addresses) -> None:
    """The most useful first, as a host may throttle at any point."""
    minors = _changelogs(downloader, addresses.changelogs)
    downloader.get_optional({"release-dates.json": addresses.dates})
    with as_warning(downloader):
        downloader.get_optional(_json_files(downloader, addresses.downloads))
    on_dependencies: dict[str, str] = {}
    with as_warning(downloader):
        own, on_dependencies = vulndb_files(downloader, addresses.vulndb)
        downloader.get_optional(own)
    with as_warning(downloader):
        fetch_cve_feed(downloader, addresses.cve_feed)
    _references(downloader, addresses, minors)
    downloader.get_optional(dict(_drafts(minors, addresses.drafts)))
    downloader.get_optional(on_dependencies)


def _references(downloader: Downloader, addresses: Addresses, minors: list[int]) -> None:
    """Whoever has a mirror for the notes may not mean to reach GitHub at all."""
    usual = Addresses()
    parts: dict[str, Callable[[Downloader, str], None]] = {
        "website": fetch_website,
        "keps": fetch_keps,
        "openapi": partial(fetch_from_tags, minors=minors),
    }
    left_out = []
    for name, fetch_part in parts.items():
        url = getattr(addresses, name)
        if addresses.changelogs != usual.changelogs and url == getattr(usual, name):
            left_out.append(f"--{name}-url")
        else:
            fetch_part(downloader, url)
    if left_out:
        downloader.progress(f"With a mirror, what `audit` needs takes {', '.join(left_out)} too.")


def _changelogs(downloader: Downloader, base: str) -> list[int]:
    listing = downloader.get(f"{base}/README.md", ".README.md").decode("utf-8", "replace")
    minors = sorted(set(map(int, re.findall(r"CHANGELOG-1\.(\d{1,3})\.md", listing))))
    if not minors:
        raise DownloadError(f"{base}/README.md lists no changelogs.")
    files = {f"CHANGELOG/CHANGELOG-1.{n}.md": f"{base}/CHANGELOG-1.{n}.md" for n in minors[::-1]}
    for error in downloader.get_all(files):
        present = sum((downloader.folder / name).exists() for name in files)
        if not (present and isinstance(error, ThrottledError)):
            raise error
        downloader.summary.throttled = (
            f"{error} Until then, `relgraph build` can use the {present} of {len(files)} "
            "changelogs that are there."
        )
    # A new line's file can appear before the README lists it.
    with contextlib.suppress(DownloadError):
        for minor in range(minors[-1] + 1, minors[-1] + 4):
            downloader.get(f"{base}/CHANGELOG-1.{minor}.md", f"CHANGELOG/CHANGELOG-1.{minor}.md")
            minors.append(minor)
    return minors


def _drafts(minors: list[int], base: str) -> Iterator[tuple[str, str]]:
    for minor in range(max(minors), max(min(minors), _FIRST_DRAFT) - 1, -1):
        # The first one lies a folder higher.
        folder = f"release-1.{minor}" + "/release-notes" * (minor > _FIRST_DRAFT)
        yield f"drafts/release-1.{minor}/{_DRAFT}", f"{base}/{folder}/{_DRAFT}"


def _json_files(downloader: Downloader, base: str) -> dict[str, str]:
    url = f"{base}/release/release-notes-index.json"
    try:
        index = dict(json.loads(downloader.get(url, ".index.json")))
    except (ValueError, TypeError) as error:
        raise DownloadError(f"{url}: not a JSON index of releases.") from error
    files = {}
    for name, address in sorted(index.items(), key=lambda pair: loose_order(pair[0]), reverse=True):
        # The index says which files there are. It never chooses the host, or the local name.
        path = re.fullmatch(r"(?:gs|https?)://[^/]+/(?:[\w-]+/)?(release/[\w./+-]+)", str(address))
        version = parse_version(str(name))
        if version and path and ".." not in path[1]:
            files[f"json/release-notes-{str(version)[1:]}.json"] = f"{base}/{path[1]}"
        else:
            downloader.summary.warnings.append(f"{url}: cannot use the entry for {name!a}.")
    return files
