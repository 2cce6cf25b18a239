"""Finds a date as people write it."""

import re
from collections.abc import Iterable
from functools import lru_cache

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = re.compile(
    r"(?<![\d.])(?:(?P<sorted>(?:19|20)\d\d([-/. ])\d\d?\2\d\d?)"
    r"|(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)\d{4}"
    rf"|\b{_MONTH} {_DAY}(?:, ?| )\d{{4}}|\b{_DAY}(?: of)?[ .-]{{1,2}}{_MONTH}[, -]{{1,2}}\d{{4}}"
    rf"|\d{{4}}[ -]{_MONTH}[ -]{_DAY})(?!\d)",
    re.I,
)


@lru_cache(maxsize=4096)
def find_date(text: str, day_first: bool | None = None) -> str | None:
    """The first date as YYYY-MM-DD. One like 01/02/2024 needs `day_first`."""
    found = DATE.search(text)
    if not found:
        return None
    from dateutil import parser

    if found["first"] and day_first is None:
        day_first = _own_order(found)
        if day_first is None and int(found["first"]) != int(found["second"]):
            return None
    written = re.sub(r"[/. ]", "-", found[0]) if found["sorted"] else found[0]
    try:
        day = parser.parse(written, dayfirst=bool(found["first"] and day_first))
    except (ValueError, OverflowError):
        return None
    return day.date().isoformat()


def _own_order(found: re.Match[str]) -> bool | None:
    if int(found["second"]) > 12:
        return False
    return True if int(found["first"]) > 12 or found["mark"] == "." else None


def puts_day_first(texts: Iterable[str]) -> bool | None:
    """How one author orders day and month, if any of these dates shows it."""
    dates = [found for text in texts if (found := DATE.search(text)) and found["first"]]
    telling = (one for one in dates if max(int(one["first"]), int(one["second"])) > 12)
    orders = set(map(_own_order, telling))
    return orders.pop() if len(orders) == 1 else None
