"""Fetches the references. GitHub throttles downloads, so the many small ones come by git."""

import contextlib
import re
from collections.abc import Iterator

from relgraph.graph.lexicon.binaries import BINARIES
from relgraph.graph.sources.downloads import Downloader, as_warning
from relgraph.graph.sources.git.sparse import DEFAULT, SparseClone
from relgraph.graph.sources.http_client import DownloadError
from relgraph.graph.support.errors import RelgraphError

_FIRST_OPENAPI, _FIRST_PAGES, _FIRST_GATE_LIST, _GATE_LIST_MOVED = 19, 16, 32, 33
_MAIN = f"refs/heads/{DEFAULT}"
_GATE_LIST = "versioned_feature_list.yaml"
_REFERENCE = "content/en/docs/reference"
_FOLDERS = (
    f"{_REFERENCE}/command-line-tools-reference",
    f"{_REFERENCE}/instrumentation",
    f"{_REFERENCE}/using-api",
    "data/releases",
)
_SCHEDULE = "data/releases/schedule.yaml"
# What only the newest site is needed for, and what each line's site has of its own.
_CURRENT = re.compile(
    r".*/(feature-gates/[A-Z]\w*\.md|deprecation-guide\.md|releases/(?:eol|schedule)\.yaml)"
)
_OF_A_LINE = re.compile(
    rf".*(?:-reference/((?:{'|'.join(BINARIES)})\.md)|/instrumentation/(metrics\.md))"
)
_KEP = re.compile(r"keps/(?:\w[\w.-]*/){1,2}(?!0000)\d+-[\w.-]+/kep\.yaml")


def fetch_from_tags(downloader: Downloader, base: str, minors: list[int]) -> None:
    """A tag never changes, so a file that is there is not asked for again."""
    files = {
        f"lifecycle/1.{minor}/{path.rpartition('/')[2]}": f"{base}/v1.{minor}.0/{path}"
        for minor in sorted(minors, reverse=True)
        for path in _paths_at_tag(minor)
    }
    missing = {name: url for name, url in files.items() if not (downloader.folder / name).exists()}
    downloader.summary.unchanged += len(files) - len(missing)
    # The newest line has notes before it has its tag.
    for name in [name for name in missing if name.startswith(f"lifecycle/1.{max(minors)}/")]:
        with contextlib.suppress(DownloadError):
            downloader.get(missing.pop(name), name)
    downloader.get_optional(missing)


def _paths_at_tag(minor: int) -> Iterator[str]:
    if minor >= _FIRST_OPENAPI:
        yield "api/openapi-spec/swagger.json"
    if minor >= _GATE_LIST_MOVED:
        yield f"test/compatibility_lifecycle/reference/{_GATE_LIST}"
    elif minor >= _FIRST_GATE_LIST:
        yield f"test/featuregates_linter/test_data/{_GATE_LIST}"


def fetch_website(downloader: Downloader, url: str) -> None:
    with as_warning(downloader):
        clone = _clone(downloader, ".website.git", url)
        branches = (re.fullmatch(r"release-1\.(\d+)", name) for name in clone.update("release-1.*"))
        minors = {one[0]: int(one[1]) for one in branches if one and int(one[1]) >= _FIRST_PAGES}
        current = dict(clone.files(_MAIN, *_FOLDERS))
        wanted = {
            found[1]: blob for path, blob in current.items() if (found := _CURRENT.fullmatch(path))
        }
        if newest := _newest_minor(clone, current.get(_SCHEDULE)):
            minors = {name: n for name, n in minors.items() if n < newest} | {DEFAULT: newest}
        for branch, minor in minors.items():
            for path, blob in clone.files(f"refs/heads/{branch}", *_FOLDERS):
                if found := _OF_A_LINE.fullmatch(path):
                    wanted[f"1.{minor}/{found[1] or found[2]}"] = blob
        _keep(downloader, clone, wanted, "feature-gates")


def _newest_minor(clone: SparseClone, schedule: str | None) -> int | None:
    """The default branch describes the newest line that its own schedule has."""
    text = clone.contents({schedule})[schedule] if schedule else b""
    return max(map(int, re.findall(rb"""release: ["']?1\.(\d+)["']?\s""", text)), default=None)


def fetch_keps(downloader: Downloader, url: str) -> None:
    with as_warning(downloader):
        clone = _clone(downloader, ".enhancements.git", url)
        clone.update()
        wanted = {path: blob for path, blob in clone.files(_MAIN, "keps") if _KEP.fullmatch(path)}
        _keep(downloader, clone, wanted, "keps")


def _clone(downloader: Downloader, name: str, url: str) -> SparseClone:
    return SparseClone(downloader.folder / name, url, downloader.timeout, downloader.progress)


def _keep(downloader: Downloader, clone: SparseClone, wanted: dict[str, str], whole: str) -> None:
    """From the folder `whole`, what upstream has moved or deleted goes."""
    if not wanted:
        raise RelgraphError(f"The repository has no {whole} where relgraph looks for them.")
    contents, home = clone.contents(set(wanted.values())), downloader.folder / "lifecycle"
    for name, blob in wanted.items():
        with as_warning(downloader):
            downloader.put(name, f"lifecycle/{name}", contents[blob])
    for path in (home / whole).rglob("*"):
        if path.is_file() and path.relative_to(home).as_posix() not in wanted:
            path.unlink()
