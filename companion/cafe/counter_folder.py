"""The folder of a table's own counter, which is also how the daemon and the counter talk.

They are two users in one group. The daemon writes `wanted.json`, and the counter runs for as long as that stays the
same. The counter writes `status.json`. Neither needs the other to be running, or any power over it.
"""

from __future__ import annotations

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from companion.cafe.credentials import flat_record
from companion.config.files import SYSTEM_DATA, read_versioned, sync_folder, write_atomically
from companion.model.errors import UserError

SYSTEM_FOLDER = Path("/var/lib/companion-counter")
WANTED = "wanted.json"
STATUS = "status.json"
ROSTER = "counter.json"
LEDGER = "counter.sqlite3"
KEPT = (LEDGER, ROSTER)
"""All that a backup needs."""
RESTORED = "counter-restored"
"""A folder with those files: first in the table's data folder, and then in the counter's."""
VERSION = 1
PROGRAM = str(Path(sys.prefix).resolve())
"""The release that this process runs from."""

SHARED_FILE = 0o660
_SHARED_FOLDER = 0o770
_MOST_BYTES = 16_384
_LEDGER_LOGS = (f"{LEDGER}-wal", f"{LEDGER}-shm")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Wanted:
    table: str
    """The id of the table that it runs on, which needs no pairing."""
    name: str
    language: str
    staff_port: int
    extra_hosts: str
    """With spaces between them."""
    program: str
    """Where the daemon is installed. An update changes it, and so restarts the counter."""


@dataclass(frozen=True, slots=True)
class Status:
    trouble: str = ""
    """Why it does not run. If it is empty, the rest is filled in."""
    page_port: int = 0
    page_path: str = field(default="", repr=False)
    pairing_port: int = 0
    broker_port: int = 0
    certificate: str = field(default="", repr=False)
    table: str = ""
    password: str = field(default="", repr=False)


def counter_folder(data_folder: Path) -> Path:
    """Only the installed table has the system's. Any other keeps its counter among its own data."""
    return SYSTEM_FOLDER if data_folder.resolve() == SYSTEM_DATA.resolve() else data_folder / "counter"


def write_shared(path: Path, version: int, body: dict[str, Any]) -> None:
    """Atomically, and so that the other user can read it from the first moment. Raises OSError."""
    draft = path.with_name(f"{path.name}.private")
    write_atomically(draft, json.dumps({"version": version, **body}, indent=1).encode())
    draft.chmod(SHARED_FILE)
    draft.replace(path)
    sync_folder(path.parent)


def read_note(path: Path, kind: type[T]) -> T | None:
    """None also for one that cannot be read, since its writer makes it anew."""
    try:
        return flat_record(kind, read_versioned(path, VERSION, _MOST_BYTES))
    except ValueError:
        return None


def write_note(path: Path, note: Wanted | Status) -> None:
    """Leaves the SD card alone if the file says so already. Raises OSError."""
    if read_note(path, type(note)) != note:
        write_shared(path, VERSION, asdict(note))


def share_ledger(folder: Path) -> None:
    """Whoever opens an SQLite file must be able to write its logs, which take their mode from it."""
    for name in (LEDGER, *_LEDGER_LOGS):
        with suppress(OSError):
            (folder / name).chmod(SHARED_FILE)


def copy_counter(data_folder: Path, into: Path) -> list[Path]:
    """Consistent copies of `KEPT`, also while the counter runs. Raises UserError."""
    own = counter_folder(data_folder)
    # What was restored, and has not been taken up yet, is what the counter will have.
    waiting = [each for each in (data_folder / RESTORED, own / RESTORED) if each.is_dir()]
    folder = waiting[0] if waiting else own
    try:
        if (folder / ROSTER).exists():
            shutil.copyfile(folder / ROSTER, into / ROSTER)
        if (folder / LEDGER).exists():
            with closing(sqlite3.connect(folder / LEDGER)) as source, closing(sqlite3.connect(into / LEDGER)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"{folder}: the counter's data cannot be copied ({error}).") from None
    return [into / name for name in KEPT if (into / name).exists()]


def check_counter(folder: Path) -> None:
    """Raises UserError if the copies there are damaged, or from a newer version."""
    from companion.cafe.ledger import check_ledger
    from companion.cafe.roster import read_roster

    read_roster(folder)
    if (folder / LEDGER).exists():
        check_ledger(folder / LEDGER)


def hand_over_restored(data_folder: Path) -> None:
    """The daemon's half of a restore. Cut short, it is done again at the next start. Raises OSError."""
    source, folder = data_folder / RESTORED, counter_folder(data_folder)
    if not source.is_dir():
        return
    draft = folder / f"{RESTORED}.new"
    shutil.rmtree(draft, ignore_errors=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    draft.mkdir()
    for name in KEPT:
        if (source / name).exists():
            shutil.copyfile(source / name, draft / name)
            (draft / name).chmod(SHARED_FILE)
            sync_folder(draft / name)
    # Only now, since this clears the setgid bit that gave the files the counter's group.
    draft.chmod(_SHARED_FOLDER)
    sync_folder(draft)
    shutil.rmtree(folder / RESTORED, ignore_errors=True)
    draft.rename(folder / RESTORED)
    sync_folder(folder)
    _remove_at_once(source)


def take_up_restored(folder: Path) -> None:
    """The counter's half. Each file moves whole, and what it replaces is kept aside. Raises OSError."""
    source = folder / RESTORED
    if not source.is_dir():
        return
    aside = Path(tempfile.mkdtemp(prefix="before-restore-", dir=folder))
    for name in KEPT:
        if (source / name).exists():
            for old in (name, *(_LEDGER_LOGS if name == LEDGER else ())):
                with suppress(FileNotFoundError):
                    (folder / old).rename(aside / old)
            sync_folder(folder)
            (source / name).rename(folder / name)
    with suppress(OSError):
        aside.rmdir()  # It goes only if nothing was replaced.
    sync_folder(folder)
    _remove_at_once(source)


def _remove_at_once(folder: Path) -> None:
    """A power cut must not leave half of it, to be taken for a whole."""
    gone = folder.with_name(f"{folder.name}.old")
    shutil.rmtree(gone, ignore_errors=True)
    folder.rename(gone)
    sync_folder(folder.parent)
    shutil.rmtree(gone, ignore_errors=True)
