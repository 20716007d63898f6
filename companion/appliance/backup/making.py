"""Making a backup. It only reads the table's data, and takes no lock that a running table would wait for."""

from __future__ import annotations

import fcntl
import json
import logging
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from companion import __version__
from companion.appliance.backup import archive, errors
from companion.appliance.backup.settings import given_keys, read_authority, saved_in
from companion.cafe import counter_folder
from companion.config.location import Location
from companion.model.errors import UserError
from companion.model.messages import Message, page
from companion.store import swap
from companion.store.data_folder import data_entries, locked
from companion.store.database import FILE_NAME
from companion.store.recording_folder import FOLDER_NAME
from companion.store.snapshot import count_games, snapshot

SPARE_BYTES = 50_000_000
"""Work within the data folder must leave this much of the disk to the games."""
DAMAGED_STORE = page(
    "The store of games is damaged. Once restored, the table brings back the games that were recorded."
)

_PASSING = re.compile(rf".*(\.new|\.sqlite3-(wal|shm|journal))|{counter_folder.RESTORED}.*", re.DOTALL)
_BYTES_PER_MEMBER = 1024
_MOST_LISTED_BYTES = errors.MOST_BYTES - 20_000_000
_MOST_LISTED = errors.MOST_FILES - 10
_NO_COUNTER = page("The counter's data could not be read, and is not in the backup.")
_NO_AUTHORITY = page("The broker's certificate could not be read, and is not in the backup.")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Contents:
    """What a backup holds."""

    table: str
    made: int
    """Unix time by that table's clock, which may be wrong."""
    games: int
    recordings: int
    has_pin: bool
    warnings: tuple[Message, ...] = ()


def make_backup(location: Location, file: BinaryIO, scratch: Path, room: int | None = None) -> Contents:
    """`scratch` is an empty folder, and `room` the most that the file may take. Raises UserError."""
    try:
        with locked(location.data_folder, fcntl.LOCK_SH):
            if swap.is_pending(location.data_folder):
                raise UserError("A restore is under way. Try again when the table has started.")
            return _write(location, file, scratch, room)
    except OSError as error:
        raise errors.disk_refusal(error) from None


def _write(location: Location, file: BinaryIO, scratch: Path, room: int | None) -> Contents:
    files, recordings = _copy_changing_files(location, scratch)
    saved = saved_in(scratch, location.file)
    keys = given_keys(saved, location.file)
    games = count_games(files[FILE_NAME]) if FILE_NAME in files else 0
    warnings = [DAMAGED_STORE] if games is None else []
    try:
        files |= _copy_counter(location.data_folder, scratch)
    except UserError as error:
        log.warning("%s", error)
        warnings.append(_NO_COUNTER)
    taken, size = _latest_that_fit(recordings, files)
    if room is not None and size > room:
        raise errors.refusal(errors.NO_ROOM)
    if left_out := len(recordings) - len(taken):
        warnings.append(page("Old recordings left out, to fit the limit: {number}.", number=left_out))

    name, made = str(keys.get("table", {}).get("name", "")), int(time.time())
    with archive.writing(file, {"program": __version__, "table": name, "made": made}) as writer:
        writer.add_bytes(archive.SETTINGS, json.dumps(location.file, indent=1).encode())
        try:
            if authority := read_authority(keys, location.data_folder):
                writer.add_bytes(archive.AUTHORITY, authority)
        except UserError:
            warnings.append(_NO_AUTHORITY)
        for member, path in files.items():
            writer.add_file(archive.DATA + member, path)
        for member in taken:
            with suppress(FileNotFoundError):  # A new match has trimmed the folder.
                writer.add_file(archive.DATA + member, recordings[member])
    return Contents(name, made, games or 0, len(taken), bool(saved.pin), tuple(warnings))


def _copy_changing_files(location: Location, scratch: Path) -> tuple[dict[str, Path], dict[str, Path]]:
    """By their names in the backup: those copies, and the recordings, which only ever grow."""
    folder = location.data_folder
    paths = [path for entry in data_entries(folder, location.spared) for path in (entry, *entry.rglob("*"))]
    named = {str(path.relative_to(folder)): path for path in paths if path.is_file()}
    named = {name: path for name, path in named.items() if archive.is_safe_name(name) and not _PASSING.fullmatch(name)}
    recordings = {name: path for name, path in named.items() if name.startswith(f"{FOLDER_NAME}/")}
    if _size_of([named[name] for name in named.keys() - recordings]) > _MOST_LISTED_BYTES:
        raise errors.refusal(errors.TOO_MUCH_DATA)
    copies = {}
    # Databases come last. A store that is behind the note of its last save would seem to have lost games.
    for name in sorted(named.keys() - recordings, key=lambda name: (name.endswith(".sqlite3"), name)):
        copy = scratch / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            if name.endswith(".sqlite3"):
                snapshot(named[name], copy)
            else:
                shutil.copyfile(named[name], copy)
            copies[name] = copy
    return copies, recordings


def _copy_counter(data_folder: Path, scratch: Path) -> dict[str, Path]:
    """Of a table that is the café's counter. Once they are restored, it takes them up from that folder."""
    (folder := scratch / counter_folder.RESTORED).mkdir()
    copies = counter_folder.copy_counter(data_folder, folder)
    counter_folder.check_counter(folder)
    return {f"{folder.name}/{copy.name}": copy for copy in copies}


def _size_of(paths: list[Path]) -> int:
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):
            total += path.stat().st_size + _BYTES_PER_MEMBER
    return total


def _latest_that_fit(recordings: dict[str, Path], others: dict[str, Path]) -> tuple[list[str], int]:
    """And the size of the backup at most. One that a restore would refuse is of no use."""
    size = _size_of(list(others.values()))
    if size > _MOST_LISTED_BYTES or len(others) > _MOST_LISTED:
        raise errors.refusal(errors.TOO_MUCH_DATA)
    taken: list[str] = []
    for name in sorted(recordings, reverse=True)[: _MOST_LISTED - len(others)]:
        if (larger := size + _size_of([recordings[name]])) > _MOST_LISTED_BYTES:
            break
        size = larger
        taken.append(name)
    return taken[::-1], size
