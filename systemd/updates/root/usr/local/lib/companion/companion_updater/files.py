"""Where things are, writes that survive a power cut, and reads from folders that others control."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import stat
from pathlib import Path
from typing import Any, BinaryIO

FORMAT = 1
MOST_RELEASE_BYTES = 200_000_000
SPARE_BYTES = 50_000_000

Json = dict[str, Any]


class Failure(Exception):
    """The table puts `reason` into words."""

    def __init__(self, reason: str, game: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.game = game


class Places:
    def __init__(self, root: Path = Path("/")) -> None:
        self.slots = root / "opt/companion"
        self.in_use = self.slots / "venv"
        self.data = [root / "var/lib/companion", root / "var/lib/companion-counter"]
        self.updates = root / "var/lib/companion-updates"
        self.state = self.updates / "state.json"
        self.stick = self.updates / "stick.json"
        self.work = self.updates / "work"
        self.inbox = self.updates / "inbox"
        """The one folder here that the table can write."""
        self.request = self.inbox / "request.json"
        self.offered = self.inbox / "offered"
        self.from_stick = self.inbox / "from-stick"
        self.alive = self.inbox / "alive"
        self.runtime_units = root / "run/systemd/system"
        self.lock = root / "run/companion-update.lock"
        self.mount_point = root / "run/companion-stick"


def write_json(path: Path, content: Json) -> None:
    """Once this returns, it is on the card. Until then the old content is."""
    draft = path.with_suffix(".new")
    with draft.open("w") as file:
        json.dump({**content, "version": FORMAT}, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    _sync_folder(path.parent)


def point(link: Path, target: str) -> None:
    """As `write_json`, for a link."""
    if link.is_symlink() and str(link.readlink()) == target:
        return
    draft = link.with_suffix(".new")
    remove(draft)
    draft.symlink_to(target)
    draft.replace(link)
    _sync_folder(link.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    """Whatever is there. It follows no link, even one that is swapped in meanwhile."""
    try:
        path.unlink(missing_ok=True)
    except IsADirectoryError:
        shutil.rmtree(path)


def open_plain(path: Path, owner: int | None = None) -> BinaryIO:
    """Refuses a link, a pipe and a device. With `owner` it refuses a hard link to someone else's file too."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    found = os.fstat(descriptor)
    if not stat.S_ISREG(found.st_mode) or owner not in (None, found.st_uid):
        os.close(descriptor)
        raise PermissionError(f"{path} is not a plain file of its folder's owner.")
    return os.fdopen(descriptor, "rb")


def read_json(path: Path) -> Json:
    """Empty if it is missing, broken or newer."""
    try:
        with open_plain(path, path.parent.stat().st_uid) as file:
            content = json.loads(file.read(8192))
    except (OSError, ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) and content.get("version") == FORMAT else {}


def copy_release(source: BinaryIO, target: BinaryIO) -> str:
    """Returns the SHA-256 of what was written."""
    digest = hashlib.sha256()
    while chunk := source.read(1 << 20):
        digest.update(chunk)
        target.write(chunk)
        if target.tell() > MOST_RELEASE_BYTES:
            raise Failure("too-large")
    return digest.hexdigest()


def need_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARE_BYTES:
        raise Failure("no-room")
