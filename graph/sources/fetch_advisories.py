"""Fetches the advisories on Kubernetes, on Go and on the modules that Kubernetes vendors."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable

from relgraph.graph.lexicon.modules import repository_of
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.readers.sections.dependencies import modules_in
from relgraph.graph.sources.downloads import Downloader
from relgraph.graph.sources.http_client import DownloadError
from relgraph.graph.sources.unpacking import MAX_FILE_BYTES

_GO_LIBRARY = "stdlib"


def vulndb_files(downloader: Downloader, base: str) -> tuple[dict[str, str], dict[str, str]]:
    """The records about Kubernetes' own modules, and those about its dependencies."""
    url = f"{base}/index/modules.json"
    try:
        index = {
            str(module["path"]): [str(record["id"]) for record in module["vulns"]]
            for module in json.loads(downloader.get(url, ".modules.json"))
        }
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DownloadError(f"{url}: not a JSON index of modules.") from error

    def files(modules: Iterable[str]) -> dict[str, str]:
        identifiers = {one for module in modules for one in index.get(module, ())}
        return {
            f"advisories/go-vulndb/{name}.json": f"{base}/ID/{name}.json"
            for name in sorted(identifiers, reverse=True)
            if re.fullmatch(r"GO-[0-9]{4}-[0-9]{1,9}", name)
        }

    own = files(module for module in index if repository_of(module) == KUBERNETES)
    others = files(_dependencies(downloader))
    return own, {name: address for name, address in others.items() if name not in own}


def _dependencies(downloader: Downloader) -> set[str]:
    modules: set[str] = set()
    for path in downloader.folder.glob("CHANGELOG/CHANGELOG-*.md"):
        modules |= modules_in(path.read_text("utf-8", "replace").splitlines())
    return modules | {_GO_LIBRARY} if modules else modules


def fetch_cve_feed(downloader: Downloader, url: str) -> None:
    """One archive, as GitHub throttles those who download many files."""
    try:
        with zipfile.ZipFile(io.BytesIO(downloader.get(url, ".cve-feed.zip"))) as archive:
            records = {
                found[1]: member
                for member in archive.infolist()
                if (
                    found := re.fullmatch(
                        r"[^/]+/vulns/(CVE-[0-9]{4}-[0-9]{1,9}\.json)", member.filename
                    )
                )
            }
            if not records or sum(member.file_size for member in records.values()) > MAX_FILE_BYTES:
                raise DownloadError(
                    f"{url}: it has no vulns/CVE-*.json, or more than {MAX_FILE_BYTES // 2**20} "
                    "MiB of them."
                )
            for name, member in records.items():
                downloader.put(
                    f"{url}: {name}", f"advisories/cve-feed-osv/{name}", archive.read(member)
                )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise DownloadError(f"{url}: not a whole zip archive.") from error
