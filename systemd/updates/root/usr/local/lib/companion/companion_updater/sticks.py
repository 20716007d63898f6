"""Release files on USB sticks.

A stick is mounted only when staff ask, read-only, and for as long as it takes to list it or to copy one file. So it can
be pulled out at any time, and a stick that a guest plugs in is never read.
"""

from __future__ import annotations

import errno
import json
import logging
import os
import subprocess
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from .files import MOST_RELEASE_BYTES, Failure, Json, Places, copy_release, need_room, open_plain, remove, write_json

SUFFIX = ".update"
MOST_FILES = 20
# Without `noload`, ext4 writes even to a stick that is mounted read-only.
_OPTIONS = {"vfat": "utf8", "exfat": "iocharset=utf8", "ext4": "noload"}

log = logging.getLogger(__name__)


def answer(places: Places, request: Json) -> None:
    """Lists the release files, or if the request has a `name`, copies that one to the inbox."""
    files: list[str] = []
    reason = ""
    try:
        with closing(_sticks(places)) as sticks:
            if "name" in request:
                _fetch(places, sticks, request["name"])
            else:
                files = sorted({name for stick in sticks for name in _releases_in(stick)}, reverse=True)[:MOST_FILES]
    except Failure as failure:
        reason = failure.reason
    except (OSError, subprocess.SubprocessError) as error:
        log.warning("The stick cannot be read: %s", error)
        reason = "no-room" if getattr(error, "errno", None) == errno.ENOSPC else "unreadable"
    if reason:
        remove(places.from_stick)
    write_json(places.stick, {"id": request["id"], "files": files, "reason": reason})


def _releases_in(stick: Path) -> list[str]:
    """A Mac leaves a hidden file of the same ending beside each."""
    with os.scandir(stick) as entries:
        return [
            entry.name
            for entry in entries
            if entry.name.lower().endswith(SUFFIX)
            and entry.name.isprintable()
            and not entry.name.startswith(".")
            and entry.is_file(follow_symlinks=False)
        ]


def _fetch(places: Places, sticks: Iterable[Path], name: object) -> None:
    path = next((stick / found for stick in sticks for found in _releases_in(stick) if found == name), None)
    if path is None:
        raise Failure("unreadable")
    with open_plain(path) as source:
        size = os.fstat(source.fileno()).st_size
        if size > MOST_RELEASE_BYTES:
            raise Failure("too-large")
        need_room(places.inbox, size)
        remove(places.from_stick)
        # "x" refuses a link that has been put there since.
        with places.from_stick.open("xb") as copy:
            owner = places.inbox.stat()
            os.fchown(copy.fileno(), owner.st_uid, owner.st_gid)
            copy_release(source, copy)


def _sticks(places: Places) -> Generator[Path, None, None]:
    """Each is mounted until the next is asked for."""
    listing = _run("lsblk", "--json", "--tree", "--output", "PATH,TRAN,FSTYPE,MOUNTPOINT")
    drives = [drive for drive in json.loads(listing)["blockdevices"] if drive["tran"] == "usb"]
    reason = "unknown-format" if drives else "no-stick"
    for volume in _volumes(drives):
        if volume["fstype"] not in _OPTIONS:
            continue
        if volume["mountpoint"]:
            # A desktop has mounted it, or the Pi runs from it.
            reason = ""
            yield Path(volume["mountpoint"])
            continue
        places.mount_point.mkdir(mode=0o700, exist_ok=True)
        options = f"ro,nosuid,nodev,noexec,{_OPTIONS[volume['fstype']]}"
        try:
            _run("mount", "-t", volume["fstype"], "-o", options, volume["path"], str(places.mount_point))
        except subprocess.CalledProcessError:
            reason = reason and "unreadable"
            continue
        try:
            reason = ""
            yield places.mount_point
        finally:
            _run("umount", "--lazy", str(places.mount_point))
    if reason:
        raise Failure(reason)


def _volumes(devices: list[Json]) -> Iterator[Json]:
    for device in devices:
        yield device
        yield from _volumes(device.get("children", []))


def _run(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=60).stdout
