"""Unpacking and checking a backup beside the table's data. Nothing changes until `store.swap` is given the result."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import BinaryIO

from companion.appliance.backup import archive, errors
from companion.appliance.backup.making import DAMAGED_STORE, SPARE_BYTES, Contents
from companion.appliance.backup.settings import carry_over
from companion.appliance.backup.versions import newer_file
from companion.cafe import counter_folder
from companion.config.files import sync_folder
from companion.config.location import Location
from companion.config.settings import LONGEST_NAME
from companion.model.errors import UserError
from companion.model.messages import page
from companion.store import swap
from companion.store.database import FILE_NAME
from companion.store.recording_folder import FOLDER_NAME
from companion.store.snapshot import count_games

_ONE_COUNTER = page("This backup is of the café's counter. Only one table should be restored from it.")
_LATEST_DATE = 2**33


def prepare_restore(file: BinaryIO, target: Location, prepared: Path) -> Contents:
    """Makes the folder `prepared`, for `swap.decide`. Raises UserError."""
    try:
        return _prepare(archive.Reader(file), target, prepared)
    except OSError as error:
        raise errors.disk_refusal(error) from None


def _prepare(reader: archive.Reader, target: Location, prepared: Path) -> Contents:
    if reader.unpacked_bytes + SPARE_BYTES > shutil.disk_usage(prepared.parent).free:
        raise errors.refusal(errors.NO_ROOM)
    unpacked = prepared / swap.WAITING
    unpacked.mkdir(parents=True)
    reader.unpack_data(unpacked)
    if newer := newer_file(unpacked):
        raise errors.refusal(errors.NEWER, newer.name)
    is_counter = (unpacked / counter_folder.RESTORED).exists()
    if is_counter:
        _check_counter(unpacked / counter_folder.RESTORED)
    saved = carry_over(unpacked, reader.read_json(archive.SETTINGS), reader.read(archive.AUTHORITY), target)
    for path in unpacked.iterdir():
        if path.name in target.spared and path.is_file():
            path.unlink()
    for folder in (*filter(Path.is_dir, prepared.rglob("*")), prepared):
        sync_folder(folder)

    games = count_games(unpacked / FILE_NAME) if (unpacked / FILE_NAME).exists() else 0
    name, made = str(reader.facts.get("table", "")), reader.facts.get("made")
    return Contents(
        "".join(filter(str.isprintable, name))[:LONGEST_NAME],
        made if type(made) is int and 0 < made < _LATEST_DATE else 0,
        games or 0,
        len(list(unpacked.glob(f"{FOLDER_NAME}/*"))),
        bool(saved.pin),
        tuple(warning for warning, applies in ((DAMAGED_STORE, games is None), (_ONE_COUNTER, is_counter)) if applies),
    )


def _check_counter(folder: Path) -> None:
    try:
        counter_folder.check_counter(folder)
    except UserError as error:
        is_newer = "newer Board Companion" in str(error)
        raise errors.refusal(errors.NEWER if is_newer else errors.DAMAGED, "the counter's data") from None
