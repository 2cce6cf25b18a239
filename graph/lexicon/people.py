"""GitHub logins, and which of them are robots."""

import re

LOGIN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}(?:\[bot\])?"
_BOT = re.compile(r".*(?:\[bot\]|-robot|-bot)|dependabot|renovate|github-actions", re.I)


def is_bot(login: str) -> bool:
    return bool(_BOT.fullmatch(login))
