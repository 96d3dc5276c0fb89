"""A cache of many small records in one SQLite file. Each is kept as soon as it is made.

So work that was interrupted resumes, and one new item costs one item. A record carries a
checksum, and one that fails it is made again. A cache that fails only makes things slower.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from recs_cli.core.paths import cache_folder, make_cache_folder

_BUDGET = 4 << 30  # past this many bytes, the older half of the records makes room


class Records:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self._path = database, path

    def get(self, key: str) -> bytes | None:
        with _ignoring_failures(self._path):
            query = "SELECT value, checksum FROM records WHERE key = ?"
            for value, checksum in self._database.execute(query, [_bytes(key)]).fetchall():
                if isinstance(value, bytes) and zlib.crc32(value) == checksum:
                    return value
        return None

    def put(self, key: str, value: bytes) -> None:
        with _ignoring_failures(self._path):
            row = (_bytes(key), value, zlib.crc32(value))
            self._database.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", row)


@contextmanager
def records(kind: str) -> Iterator[Records]:
    """The records of one kind, "<system>/<what>". Without a writable cache they last one run."""
    path = cache_folder() / f"{kind}.sqlite"
    # A damaged file is removed by the first try, and made anew by the second.
    if database := _opened(path) or _opened(path):
        with closing(database):
            yield Records(database, path)
    else:
        yield Records(_temporary_database(), path)


def _opened(path: Path) -> sqlite3.Connection | None:
    with _ignoring_failures(path):
        make_cache_folder(path.parent)
        if not path.exists():  # closing a descriptor would drop the locks of open connections
            path.touch(0o600)
        return _connect(str(path))
    return None


@cache
def _temporary_database() -> sqlite3.Connection:
    return _connect("")  # a private file that SQLite deletes itself


def _connect(file: str) -> sqlite3.Connection:
    database = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
    try:
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS records (key BLOB PRIMARY KEY, value BLOB, checksum INT)"
        )
        (used,) = database.execute(
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        ).fetchone()
        if used > _BUDGET:
            database.execute(
                "DELETE FROM records WHERE rowid <= "
                "(SELECT (MIN(rowid) + MAX(rowid)) / 2 FROM records)"
            )
    except sqlite3.Error:
        database.close()
        raise
    return database


@contextmanager
def _ignoring_failures(path: Path) -> Iterator[None]:
    """Go on as if the cache were empty when it fails, and delete its file if that is damaged."""
    try:
        yield
    except (OSError, sqlite3.OperationalError):  # full, locked or read-only
        pass
    except sqlite3.DatabaseError:  # damaged
        with suppress(OSError):
            for ending in ("", "-wal", "-shm"):
                path.with_name(path.name + ending).unlink(missing_ok=True)


def _bytes(key: str) -> bytes:
    return key.encode(errors="surrogatepass")  # a key may hold a file's name, in any encoding
