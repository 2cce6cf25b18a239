"""The index's SQLite file, which holds the lookup tables and the word index."""

import json
import sqlite3
import threading
from pathlib import Path
from typing import Any

FILE = "lookups.sqlite"


class Database:
    """Opened at once, so that it still reads after a later build has removed its file."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._lock = threading.Lock()

    @classmethod
    def read_only(cls, folder: Path) -> "Database":
        address = f"{(folder / FILE).absolute().as_uri()}?mode=ro&immutable=1"
        return cls(sqlite3.connect(address, uri=True, check_same_thread=False))

    def gather(self, value: str, source: str, *parameters: object) -> list[Any]:
        """The JSON `value` of each row `FROM source`. A list as a parameter is for `json_each`.

        They come in one row. For each row, sqlite3 gives up the interpreter's lock, and in a busy
        server waits milliseconds to get it back.
        """
        given = [json.dumps(one) if isinstance(one, list) else one for one in parameters]
        with self._lock:
            query = f"SELECT group_concat({value}) FROM {source}"
            (joined,) = self.connection.execute(query, given).fetchone()
        return list(json.loads(f"[{joined or ''}]"))

    def __del__(self) -> None:
        self.connection.close()
