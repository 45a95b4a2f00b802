"""What an audit must remember of a whole log. It is kept in a temporary file, so that memory does not grow."""

import pickle
import sqlite3
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

_TABLES = """
    CREATE TABLE seen (key BLOB PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE later (line INTEGER, chat BLOB, started REAL, trace BLOB, is_wrapper INTEGER, entry BLOB);
"""
# Each chat together and oldest first, and a wrapper only if its trace has no model's call.
_IN_ORDER = """
    SELECT rowid FROM later
    WHERE NOT is_wrapper OR trace IS NULL
        OR trace NOT IN (SELECT trace FROM later WHERE NOT is_wrapper AND trace IS NOT NULL)
    ORDER BY chat IS NULL, min(rowid) OVER (PARTITION BY chat), started, rowid
"""


def key_of(*things: object) -> bytes:
    return sha256(ascii(things).encode()).digest()[:16]


class Scratch:
    def __init__(self) -> None:
        # SQLite deletes a database that has no name, and writes it out only once it is large.
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)

    def close(self) -> None:
        self._database.close()

    def is_new(self, key: bytes) -> bool:
        """Whether this is the first time that it is asked of this key."""
        return self._database.execute("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount == 1

    def has(self, key: bytes) -> bool:
        return self._database.execute("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone() is not None

    def put_off(
        self, line: int, chat: str | None, started: float | None, trace: str | None, is_wrapper: bool, entry: object
    ) -> None:
        row = line, chat and key_of(chat), started, key_of(trace) if trace else None, is_wrapper, pickle.dumps(entry)
        self._database.execute("INSERT INTO later VALUES (?, ?, ?, ?, ?, ?)", row)

    def in_order(self) -> Iterator[tuple[int, Any]]:
        """The entries that were put off, with their lines."""
        for row in self._database.execute(_IN_ORDER):
            line, entry = self._database.execute("SELECT line, entry FROM later WHERE rowid = ?", row).fetchone()
            yield line, pickle.loads(entry)
