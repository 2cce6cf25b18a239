"""Small operations on the words of a note."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from relgraph.graph.support.credentials import without_credentials

_LINK = re.compile(r"\[([^\[\]]{0,300})\]\([^()\s]{0,500}\)")
_URL = re.compile(r"https?://\S+")
WORD = re.compile(
    r"v?\d+(?:\.\d+)+(?:-?(?:alpha|beta|rc)\.?\d+)?|[^\W\d_]+\d*(?![.]\d)|[^\W\d_]+|\d+"
)
_ENDINGS = ("ing", "ed", "es", "s", "e")
_SAYS_NOTHING = re.compile(
    r"\W{0,9}(?:(?:release.notes?\W{0,9})?(?:none|no|nope|yes|tbd|todo|n/?a|null|nil"
    r"|action required|no release notes?"
    r"(?: needed)?)\W{0,9}){0,4}|#* ?additional documentation e\.g.*",
    re.I | re.S,
)


_ODD_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\xa0\u2007\u2009\u200b\u2028\u2029\u202a-\u202f\u2066-\u2069"
    "\u3000\ud800-\udfff\ufeff\ufffe\uffff]"
)


def clean(text: str) -> str:
    """Make text safe to store, print and put in XML.

    A control character becomes its picture (␛), and a URL loses its credentials.
    """
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return without_credentials(unicodedata.normalize("NFC", _ODD_CHARACTER.sub(_stand_in, text)))


def _stand_in(found: re.Match[str]) -> str:
    character = found[0]
    if character in "\u200b\ufeff":
        return ""
    if character in "\x0c\u2028\u2029" or unicodedata.category(character) == "Zs":
        return " "
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


@lru_cache(maxsize=2**12)
def slug(name: str) -> str:
    """A name as the graph spells it: lower case, with dashes between the words."""
    return "-".join(re.findall(r"[^\W_]+", name.lower()))


@lru_cache(maxsize=2**15)
def name_key(name: str) -> str:
    """Spelling aside: `EndpointSlice controller` and `endpoint-slice-controller` are one key."""
    return slug(name).replace("-", "")


def unlink(text: str) -> str:
    """The text with each markdown link reduced to its label."""
    return _LINK.sub(r"\1", text) if "](" in text else text


@lru_cache(maxsize=2**15)
def prose(text: str) -> str:
    """The text without addresses and code marks, on one line."""
    text = unlink(text)
    return " ".join((_URL.sub(" ", text) if "://" in text else text).replace("`", "").split())


def excerpt(text: str, width: int = 80) -> str:
    """The start of a text on one line."""
    flat = " ".join(unlink(text[: width * 8]).split())
    return flat if len(flat) <= width else flat[: width - 1].rstrip() + "…"


def opening(text: str, width: int) -> str:
    """An excerpt that does not end inside a word of ordinary length."""
    start = excerpt(text, width)
    return re.sub(r" \S{1,24}…\Z", " …", start) if start.endswith("…") else start


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Just enough to make "Fix", "Fixes" and "Fixed" one word: finals reword their pre-releases."""
    if word[0] == "v" and "." in word:
        return word[1:]
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) > 2 and not word.endswith("ss"):
            return word[: -len(ending)]
    return word


@lru_cache(maxsize=2**15)
def words(text: str) -> tuple[str, ...]:
    """The stemmed words of a note, with each version number as one word."""
    return tuple(chain.from_iterable(map(_stems, prose(text).lower().split())))


@lru_cache(maxsize=2**16)
def _stems(token: str) -> tuple[str, ...]:
    return tuple(map(stem, WORD.findall(token)))


def has_any(text: str, parts: Iterable[str]) -> bool:
    """Faster than a pattern of alternatives."""
    return any(map(text.__contains__, parts))


def says_nothing(text: str) -> bool:
    """`NONE`, `TBD`, a leaked PR template and the like."""
    return bool(_SAYS_NOTHING.fullmatch(text)) or (text.startswith("<!--") and text.endswith("-->"))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def digest(*parts: object) -> str:
    """A short name for a node that has no better one."""
    import hashlib

    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:10]


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def joined(parts: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = [*parts] or [""]
    return " and ".join(filter(None, (", ".join(others), last)))


class Detail(str):
    """A message that the short form of an answer, or of a log, leaves out."""

    __slots__ = ()
