"""Finding anything in an unpacked backup that a newer Board Companion wrote."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from companion.calibration import calibration
from companion.config import saved
from companion.daemon import count_file
from companion.store import database, recording, recovery
from companion.store.snapshot import schema_version

_NEWEST_JSON = {
    "saved-settings*.json": saved.VERSION,
    "calibration-*.json": calibration.VERSION,
    count_file.FILE_NAME: count_file.VERSION,
    f"{database.FILE_NAME}-to-recover": recovery.VERSION,
    "*.json": 1,
}
"""The first pattern that fits a name holds. A format that passes version 1 needs a line here."""

_MOST_JSON_BYTES = 2**22
_RECORDING_VERSION = re.compile(rb'\{"recording":([0-9]{1,9})')


def newer_file(folder: Path) -> Path | None:
    """A file that is merely damaged is left to the table, which copes with it as the old one had to."""
    paths = (*sorted(folder.iterdir()), *folder.glob("recordings/*"))
    return next((path for path in paths if path.is_file() and _is_newer(path)), None)


def _is_newer(path: Path) -> bool:
    if path.name == database.FILE_NAME:
        return schema_version(path) > len(database.MIGRATIONS)
    with suppress(gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        if path.name.endswith(".jsonl.gz"):
            with gzip.open(path) as unpacked:
                found = _RECORDING_VERSION.match(unpacked.read1(64))
            return found is not None and int(found[1]) > recording.VERSION
        if newest := next((version for pattern, version in _NEWEST_JSON.items() if fnmatch(path.name, pattern)), None):
            with path.open("rb") as file:
                body = json.loads(file.read(_MOST_JSON_BYTES))
            return isinstance(body, dict) and type(body.get("version")) is int and body["version"] > newest
    return False
