"""Scratch space within the data folder: on a card, the only roomy place that the table may write to."""

from __future__ import annotations

import fcntl
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from companion.store.data_folder import locked

_PREFIX = ".work-"


class WorkFolder:
    """It is locked while in use, which tells it from one that a power cut has left. Raises OSError."""

    def __init__(self, data_folder: Path) -> None:
        data_folder.mkdir(parents=True, exist_ok=True)
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=data_folder))
        self._lock: int | None = os.open(self.path, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)

    def close(self) -> None:
        lock, self._lock = self._lock, None
        if lock is not None:
            shutil.rmtree(self.path, ignore_errors=True)
            os.close(lock)


def remove_abandoned(data_folder: Path) -> None:
    for path in data_folder.glob(f"{_PREFIX}*"):
        with suppress(OSError), locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            shutil.rmtree(path)
