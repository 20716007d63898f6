"""Replacing all of a table's data, so that a power cut leaves the old or the new, whole.

The data folder may be a mount point, so its entries are moved one by one. A single rename, to `.restore`, decides:
before it nothing has changed, and after it whoever next opens the folder finishes the job. Only renames are left by
then, so a full disk cannot stop it.

    .restore/waiting/   the old entries are on their way to before-restore-N/
    .restore/arriving/  they are all there, and the new ones are on their way in
"""

from __future__ import annotations

import errno
import itertools
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from companion.config.files import damaged, read_versioned, sync_folder, write_versioned
from companion.store.data_folder import ASIDE_PREFIX, data_entries

VERSION = 1
WAITING = "waiting"

_DECIDED = ".restore"
_ARRIVING = "arriving"
_PLAN = "plan.json"
_MOST_BYTES = 65_536


def is_pending(folder: Path) -> bool:
    try:
        return (folder / _DECIDED).is_dir()
    except PermissionError:
        return False  # Whoever opens the data will say what is wrong.


def decide(folder: Path, prepared: Path, spared: Collection[str]) -> Path:
    """`prepared` lies within `folder`, and has the new data, synced, in WAITING. Raises OSError.

    Returns where the old data will be.
    """
    for path in data_entries(folder, spared):
        _check_movable(path)
    names = (folder / f"{ASIDE_PREFIX}{number}" for number in itertools.count(1))
    aside = next(path for path in names if not path.exists() or not any(path.iterdir()))
    write_versioned(prepared / _PLAN, VERSION, {"aside": aside.name, "spared": sorted(spared)})
    aside.mkdir(0o700, exist_ok=True)
    sync_folder(folder)
    prepared.rename(folder / _DECIDED)
    sync_folder(folder)
    return aside


def _check_movable(path: Path) -> None:
    """Once the restore is decided, a folder that cannot be moved would keep the table from starting."""
    if path.is_mount() and not path.is_symlink():
        raise OSError(errno.EBUSY, "Another disk is mounted there", str(path))
    if path.is_dir() and not path.is_symlink() and not os.access(path, os.W_OK, effective_ids=True):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def finish(folder: Path) -> None:
    """Goes on from wherever it was cut off. No table may be running on the folder. Raises OSError or UserError."""
    decided = folder / _DECIDED
    waiting, arriving = decided / WAITING, decided / _ARRIVING
    if waiting.exists():
        plan = read_versioned(decided / _PLAN, VERSION, _MOST_BYTES)
        if plan is None:
            raise damaged(decided / _PLAN)
        aside = folder / plan["aside"]
        in_the_way = (folder / path.name for path in waiting.iterdir())
        _move({*data_entries(folder, plan["spared"]), *filter(Path.exists, in_the_way)}, folder, aside)
        waiting.rename(arriving)
        sync_folder(decided)
        with suppress(OSError):
            aside.rmdir()  # The table was empty.
    if arriving.exists():
        _move(list(arriving.iterdir()), arriving, folder)
    shutil.rmtree(decided)
    sync_folder(folder)


def _move(paths: Collection[Path], source: Path, target: Path) -> None:
    for path in sorted(paths):
        path.rename(target / path.name)
    sync_folder(target)
    sync_folder(source)


def kept_aside(folder: Path) -> list[Path]:
    """The data that restores have replaced, the earliest first."""
    found = (path for path in folder.glob(f"{ASIDE_PREFIX}*") if path.is_dir() and any(path.iterdir()))
    return sorted(found, key=lambda path: (len(path.name), path.name))
