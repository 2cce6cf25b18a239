"""Keeps passwords and tokens from going where they should not."""

import os
import re

from relgraph.graph.support.errors import RelgraphError

GITHUB_SITE, GITHUB_FILES = "https://github.com/", "https://raw.githubusercontent.com/"

# After "://". A password may have "/" or "@" in it, but "host:8080/" opens with no password.
_LOGIN = re.compile(
    r"""(?<=://)(?!git@)(?:[^\s/:@"<>\[\]()]{0,999}:(?!\d{1,5}[/?#)])[^\s@"<>\[\]]{0,4000}@)?"""
    r"""(?:[^\s/?#@"<>\[\]()]{0,4000}@){0,9}(?<=@)(?!sha\d+:|v\d+\.\d)"""
)
_QUERY = re.compile(r"""(?<=://)[^\s"<>?#]{0,2000}[?#][^\s"<>]+""")
# `key` and `sig` have plain meanings too, so only a long value is taken for a secret.
_SECRET = re.compile(
    r"(?i)([?#&;](?:[\w.-]{0,40}(?:token|secret|pass(?:word|wd)|signature|credential|jwt"
    r"|(?:api|access|private)[_-]?key(?:id)?)=|pass=|pwd=|(?:key|sig|auth|code)=(?=[\w%+/=.-]{20})))"
    r"[^&#;)\]`'\\]+"
)


def without_credentials(text: str) -> str:
    if "://" not in text:
        return text
    text = _LOGIN.sub("", text) if "@" in text else text
    return _QUERY.sub(lambda url: _SECRET.sub(r"\1REDACTED", url[0]), text)


def github_token(url: str) -> str | None:
    """`GITHUB_TOKEN`, if that is set and the URL is GitHub's."""
    token = os.environ.get("GITHUB_TOKEN", "").strip()
    if not token or not url.startswith((GITHUB_SITE, GITHUB_FILES)):
        return None
    if not re.fullmatch(r"[!-~]+", token):
        raise RelgraphError("GITHUB_TOKEN has a character that no header can carry.")
    return token
