"""Turns a file's bytes into clean text, however it was saved, or says why it cannot."""

import codecs
import contextlib
import email
import email.policy
import gzip
import io
import re
import textwrap
import unicodedata
import zlib

from relgraph.graph.errors import NotReleaseNotesError, RelgraphError
from relgraph.graph.model import Source

MAX_FILE_BYTES = 32 * 2**20
MAX_LINE_CHARACTERS = 50_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ODD_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\xa0\u2007\u2009\u200b\u2028\u2029\u202a-\u202f\u2066-\u2069"
    "\u3000\ud800-\udfff\ufeff\ufffe\uffff]"
)
_QUOTE = re.compile(r"(?: ?>){1,9} ?")
_LIST_OR_HEADING = re.compile(r" {0,4}[-*•#]+ ")


def decode(data: bytes, name: str) -> str:
    """The file's text with `\\n` line ends, plain spaces and no control characters."""
    data = _unpack(data, name)
    if data.startswith(b"version https://git-lfs"):
        raise NotReleaseNotesError(
            f"{name}: this is a Git LFS pointer, not the file itself. Run `git lfs pull`."
        )
    text = _characters(_mail_body(data), name)
    if not text.strip():
        raise NotReleaseNotesError(f"{name}: the file is empty.")
    if re.match(r"\s*(<!--[^>]{0,500}>\s*)?<(!doctype html|html)\b", text[:2000], re.I):
        raise NotReleaseNotesError(
            f"{name}: this is a saved web page (HTML). On GitHub, save the Raw file instead, "
            "or paste the page's text."
        )
    return clean(text)


def clean(text: str) -> str:
    """Make text safe to print and to put in XML. A control character becomes its picture (␛)."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _ODD_CHARACTER.sub(_stand_in, text))


def _stand_in(found: re.Match[str]) -> str:
    character = found[0]
    if character in "\u200b\ufeff":
        return ""
    if character in "\x0c\u2028\u2029" or unicodedata.category(character) == "Zs":
        return " "
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def check_line_lengths(source: Source, problem: type[RelgraphError]) -> None:
    for number, line in enumerate(source.text.split("\n"), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise problem(
                f"{source.name}:{number}: the line has {len(line):,} characters; "
                f"the limit is {MAX_LINE_CHARACTERS:,}."
            )


def tidy_lines(text: str) -> str:
    """Undo what mail and editors do to lines, keeping every line at its number."""
    lines = text.split("\n")
    if _is_quoted(lines):
        lines = [line[quote.end() :] if (quote := _QUOTE.match(line)) else line for line in lines]
    tidy = "\n".join(_without_tabs(line).rstrip() for line in lines).replace("&#35;", "#")
    return textwrap.dedent(tidy) if tidy.lstrip("\n").startswith(" ") else tidy


def _without_tabs(line: str) -> str:
    if "\t" not in line:
        return line
    body = line.lstrip(" \t")
    return line[: len(line) - len(body)].expandtabs(4) + body.replace("\t", " ")


def _is_quoted(lines: list[str]) -> bool:
    """Whether the notes stand inside a mail's quotation, rather than quoting something."""
    quoted = [line[quote.end() :] for line in lines if (quote := _QUOTE.match(line))]
    if not quoted:
        return False
    inside = sum(1 for line in quoted if _LIST_OR_HEADING.match(line))
    outside = sum(1 for line in lines if _LIST_OR_HEADING.match(line))
    return inside > outside or 2 * len(quoted) > sum(1 for line in lines if line)


def _unpack(data: bytes, name: str) -> bytes:
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_FILE_BYTES:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise RelgraphError(f"{name}: the gzip data is damaged or cut off.") from error
    if len(data) > MAX_FILE_BYTES:
        problem = NotReleaseNotesError if _is_binary(data[:4096]) else RelgraphError
        raise problem(f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    return data


def _mail_body(data: bytes) -> bytes:
    """The text part of a saved mail, whose transfer encoding would otherwise split notes."""
    header = re.split(rb"\r?\n\r?\n", data[:50_000], maxsplit=1)[0]
    if not (re.match(rb"[\w-]+: ", header) and re.search(rb"(?im)^mime-version:", header)):
        return data
    with contextlib.suppress(LookupError, ValueError, RecursionError):
        body = email.message_from_bytes(data, policy=email.policy.default).get_body(("plain",))
        if body is not None:
            return str(body.get_content()).encode()
    return data


def _is_binary(head: bytes) -> bool:
    return head.startswith(b"%PDF") or (b"\0" in head and not _wide_encoding(head))


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2], data[1:2000:2]
    if odd and odd.count(0) > 0.8 * len(odd) and even.count(0) < 0.05 * len(even):
        return "utf-16-le"
    if odd and even.count(0) > 0.8 * len(even) and odd.count(0) < 0.05 * len(odd):
        return "utf-16-be"
    return None


def _characters(data: bytes, name: str) -> str:
    if _is_binary(data[:4096]):
        raise NotReleaseNotesError(f"{name}: this is a binary file, not text.")
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace")
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    # UTF-8 that was cut inside a character still has more good characters than broken ones.
    if broken and 2 * broken > len(text) - len(text.encode("ascii", "ignore")):
        text = data.decode("cp1252", "replace")
    if "â€" in text or "â†" in text:
        with contextlib.suppress(UnicodeError):
            text = text.encode("cp1252").decode("utf-8")
    if len(re.findall("[\x00-\x08\x0e-\x1a\ufffd]", text[:4096])) > 0.05 * len(text[:4096]) + 4:
        raise NotReleaseNotesError(f"{name}: this is a binary file, not text.")
    return text
