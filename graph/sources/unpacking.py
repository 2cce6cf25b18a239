"""Takes a text out of a gzip file or a saved mail, and names the files that only look like one."""

import contextlib
import email
import email.policy
import gzip
import io
import re
import zlib

from relgraph.graph.sources.decoding import decode
from relgraph.graph.support.errors import NotReleaseNotesError, RelgraphError

MAX_FILE_BYTES = 32 * 2**20


def text_of(data: bytes, name: str, may_be_mail: bool = True) -> str:
    data = _unzipped(data, name)
    if len(data) > MAX_FILE_BYTES:
        # In a folder, a large binary file is skipped like any other; a large text is an error.
        decode(data[:4096], name)
        raise RelgraphError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    if data.startswith(b"version https://git-lfs"):
        raise NotReleaseNotesError(
            f"{name}: this is a Git LFS pointer, not the file itself. Run `git lfs pull`."
        )
    text = decode(_mail_body(data) if may_be_mail else data, name)
    if not text.strip():
        raise NotReleaseNotesError(f"{name}: the file is empty.")
    if re.match(r"\s*(<!--[^>]{0,500}>\s*)?<(!doctype html|html)\b", text[:2000], re.I):
        raise NotReleaseNotesError(
            f"{name}: this is a saved web page (HTML). On GitHub, save the Raw file instead, "
            "or paste the page's text."
        )
    return text


def _unzipped(data: bytes, name: str) -> bytes:
    if not data.startswith(b"\x1f\x8b") or len(data) > MAX_FILE_BYTES:
        return data
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise RelgraphError(f"{name}: the gzip data is damaged or cut off.") from error


def _mail_body(data: bytes) -> bytes:
    """The text part of a saved mail, whose transfer encoding would otherwise split notes."""
    if not re.match(rb"[\w-]+: ", data[:50_000]):
        return data
    header = re.split(rb"\r?\n\r?\n", data[:50_000], maxsplit=1)[0]
    if not re.search(rb"(?im)^mime-version:", header):
        return data
    with contextlib.suppress(LookupError, ValueError, RecursionError):
        body = email.message_from_bytes(data, policy=email.policy.default).get_body(("plain",))
        if body is not None:
            return str(body.get_content()).encode()
    return data
