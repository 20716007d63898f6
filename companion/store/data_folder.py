"""Which files in a data folder are the table's data. It is a rule, so that a new kind of file needs no entry here."""

from __future__ import annotations

import fcntl
import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.config.config import LAST_GOOD

ASIDE_PREFIX = "before-restore-"
BACKUP_SUFFIX = ".companion-backup"
BACKUP_START = re.compile(rb"PK\x03\x04.{26}backup\.json", re.DOTALL)
"""A ZIP file whose first member has that name."""

_OF_THIS_COMPUTER = {"table.lock", LAST_GOOD, "lost+found", "bench", "counter"}
_OTHERS = re.compile(rf"\..*|.*\.toml|virtual(-[0-9]+)?|{ASIDE_PREFIX}[0-9]+", re.DOTALL)


def is_data_name(name: str) -> bool:
    """Not so: hidden files, settings files, and the folders of virtual tables, of a counter and of earlier data."""
    return name not in _OF_THIS_COMPUTER and not _OTHERS.fullmatch(name)


def data_entries(folder: Path, spared: Collection[str] = ()) -> list[Path]:
    """The files and folders directly in it that a backup takes and a restore replaces. Raises OSError."""
    if not folder.exists():
        return []
    named = (path for path in sorted(folder.iterdir()) if is_data_name(path.name) and path.name not in spared)
    return [path for path in named if (_is_own_folder(path) if path.is_dir() else _is_own_file(path))]


def _is_own_folder(path: Path) -> bool:
    return not (path / "table.lock").exists() and not (path / "games.sqlite3").exists()


def _is_own_file(path: Path) -> bool:
    # A database is not opened, since closing it would drop the locks that this process holds on it.
    if ".sqlite3" in path.name or not path.is_file():
        return path.is_file()
    try:
        with path.open("rb") as file:
            return not BACKUP_START.match(file.read(64))
    except FileNotFoundError:
        return False


@contextmanager
def locked(folder: Path, how: int) -> Iterator[None]:
    """Holds a `flock` on the folder itself, which writes nothing. A folder that is not there needs none."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except FileNotFoundError:
        yield
        return
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
