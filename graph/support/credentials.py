"""Keeps passwords and tokens from going where they should not."""

import os
import re

from relgraph.graph.support.errors import RelgraphError

GITHUB_SITE, GITHUB_FILES = "https://github.com/", "https://raw.githubusercontent.com/"

# A login ends at the last "@" before the host. "host:8080/" opens with no password, and after "/"
# or before a digest or a version, "@" is a part of the path.
_USER = r"""[^\s/:"<>\[\]()]{0,999}"""
_PASSWORD = r""":(?!\d{1,5}[/)])(?:(?!\]\(|/\\?/)[^\s"<>]){0,2000}?"""
_BEFORE_HOST = r"(?<![/\[(,])@(?!sha\d+:|v\d+(?:\.\d+)+(?![\w.]*[a-z]{2}))(?![^\s/@\"<>()]{0,200}@)"
_LOGINS = (
    rf"(?:(?<=//)|(?<=\\/\\/))(?!git@){_USER}(?:{_PASSWORD})?{_BEFORE_HOST}",
    # With no scheme, only a port, a path or a driver's `tcp(` shows that it is an address.
    r"(?<![^\s=`'\"(])[\w.-]{1,99}:[^\s/@:]{1,200}@(?=tcp\(|[\w.-]{1,253}(?::\d|/))(?!sha\d+:)",
    r"(?<=:thin:)\w{1,99}/[^\s@]{1,200}(?=@)",
    r"(?i:(?<=%2F%2F)(?:(?!%2F)[\w.%-]){1,999}%40)",
)
_LOGIN = re.compile("|".join(_LOGINS))
# Looking for such lines and words first keeps a long text from being tried at each letter.
_LINE_WITH_LOGIN = re.compile(r"(?m)^(?=.*@|.*%40).*")
_WORD_WITH_LOGIN = re.compile(r"(?<!\S)(?=[^\s:/%]*+[:/%]\S*?(?:@|%40))\S+")
_ADDRESS = re.compile(r"""(?<=://)[^\s"<>]+""")
# `key` and `sig` have plain meanings too, so only a long value is taken for a secret.
_SECRET = re.compile(
    r"(?i)([?#&;](?:[\w.\\\[-]{0,40}(?:token|secret|pass(?:word|wd|phrase)|signature|credential|jwt"
    r"|(?:api|access|private|auth|secret)\\?[_-]?key(?:id)?)\]?=|pass=|pwd="
    r"|(?:key|sig|auth|code)=(?=[\w%+/=.-]{20}))|/services/T\w+/B\w+/|/api/webhooks/\d+/)"
    r"[^&#;)\]`'\\]+"
)


def _without_logins(line: re.Match[str]) -> str:
    return _WORD_WITH_LOGIN.sub(lambda word: _LOGIN.sub("", word[0]), line[0])


def without_credentials(text: str) -> str:
    if "@" in text or "%40" in text:
        text = _LINE_WITH_LOGIN.sub(_without_logins, text)
    if "://" in text:
        text = _ADDRESS.sub(lambda url: _SECRET.sub(r"\1REDACTED", url[0]), text)
    return text


def github_token(url: str) -> str | None:
    """`GITHUB_TOKEN`, if that is set and the URL is GitHub's."""
    token = os.environ.get("GITHUB_TOKEN", "").strip()
    if not token or not url.startswith((GITHUB_SITE, GITHUB_FILES)):
        return None
    if not re.fullmatch(r"[!-~]+", token):
        raise RelgraphError("GITHUB_TOKEN has a character that no header can carry.")
    return token
