"""A copy of an SQLite file as it was at one moment, also while a table writes to it. The original is only read."""

from __future__ import annotations

import shutil
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from companion.store.database import DATABASE_ERRORS

_TRIES = 20
_PAUSE_SECONDS = 0.1
_VERSION_BYTES = slice(60, 64)


def snapshot(path: Path, copy: Path) -> None:
    """The copy needs no log beside it. A damaged file is copied as it is. Raises OSError."""
    for _ in range(_TRIES):
        if _beside(path, "shm").exists():
            with suppress(*DATABASE_ERRORS):
                return _copy_in_use(path, copy)
        if _copy_at_rest(path, copy):
            return None
        time.sleep(_PAUSE_SECONDS)
    raise TimeoutError(0, "It keeps changing", str(path))


def _copy_in_use(path: Path, copy: Path) -> None:
    # A reader of a write-ahead log holds up no writer.
    address = f"{path.absolute().as_uri()}?mode=ro&readonly_shm=1"
    with closing(sqlite3.connect(address, uri=True)) as source, closing(sqlite3.connect(copy)) as target:
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        target.execute("PRAGMA synchronous = OFF")
        source.backup(target)


def _copy_at_rest(path: Path, copy: Path) -> bool:
    """SQLite would leave files beside a database that nobody has open. False if somebody wrote to it meanwhile."""
    before = _stamps(path)
    shutil.copyfile(path, copy)
    _beside(copy, "wal").unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        shutil.copyfile(_beside(path, "wal"), _beside(copy, "wal"))
    if _stamps(path) != before:
        copy.unlink()
        _beside(copy, "wal").unlink(missing_ok=True)
        return False
    if _beside(copy, "wal").exists():
        with suppress(*DATABASE_ERRORS), closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return True


def _stamps(path: Path) -> list[tuple[int, int]]:
    stamps = []
    for each in path, _beside(path, "wal"):
        with suppress(FileNotFoundError):
            status = each.stat()
            stamps.append((status.st_size, status.st_mtime_ns))
    return stamps


def _beside(path: Path, kind: str) -> Path:
    return path.with_name(f"{path.name}-{kind}")


def schema_version(copy: Path) -> int:
    """0 for a file that is no database."""
    with copy.open("rb") as file:
        header = file.read(100)
    return int.from_bytes(header[_VERSION_BYTES]) if header.startswith(b"SQLite format 3\0") else 0


def count_games(copy: Path) -> int | None:
    """In a store of any version. None if it is damaged."""
    address = f"{copy.absolute().as_uri()}?mode=ro&immutable=1"
    with suppress(*DATABASE_ERRORS), closing(sqlite3.connect(address, uri=True)) as database:
        if database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            return int(database.execute("SELECT count(*) FROM games").fetchone()[0])
    return None
