"""Keeps a result small enough for a model's context, and says what that left out."""

import json
from typing import Any

DEFAULT_ROWS, MOST_ROWS = 25, 200
MOST_CHARACTERS = 50_000
_LONGEST_TEXT, _LONGEST_LIST = 1000, 20


def bounded(content: dict[str, Any], limit: int, offset: int) -> dict[str, Any]:
    tables = {"rows": content["rows"], **content.get("tables", {})}
    while True:
        cut = {name: [*map(_short, rows[offset : offset + limit])] for name, rows in tables.items()}
        notes = _short(content["notes"]) + [
            f"{name}: {len(cut[name])} of {len(rows):,} rows are here, from offset {offset}."
            for name, rows in tables.items()
            if len(cut[name]) < len(rows)
        ]
        result = {key: _short(value) for key, value in content.items() if key != "tables"}
        result |= {"notes": notes, "rows": cut.pop("rows"), "total": len(content["rows"])}
        result |= {"tables": cut} if cut else {}
        if not limit or len(json.dumps(result, ensure_ascii=False)) <= MOST_CHARACTERS:
            return result
        limit = limit * 2 // 3


def _short(value: Any) -> Any:
    """Whatever is cut ends in an ellipsis."""
    if isinstance(value, dict):
        return {key[:_LONGEST_TEXT]: _short(one) for key, one in value.items()}
    if isinstance(value, list):
        return [*map(_short, value[:_LONGEST_LIST]), *["…"] * (len(value) > _LONGEST_LIST)]
    is_long = isinstance(value, str) and len(value) > _LONGEST_TEXT
    return f"{value[:_LONGEST_TEXT]}…" if is_long else value
