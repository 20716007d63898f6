"""Saving a data folder, and putting it back.

The table can fill its folder with links to anywhere. So root never looks inside: each command runs as the folder's
owner, and is handed the archive, which only root can open.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import IO


def size_of(folder: Path) -> int:
    return int(_as_owner(folder, ["du", "--summarize", "--bytes", "."], stdout=subprocess.PIPE).split()[0])


def save(folder: Path, archive: Path) -> None:
    archive.touch(mode=0o600)
    with archive.open("wb") as file:
        _as_owner(folder, ["tar", "--create", "--exclude=./lost+found", "--file=-", "."], stdout=file)


def put_back(folder: Path, archive: Path) -> None:
    """It can be cut short and begun again any number of times."""
    with archive.open("rb") as file:
        # What cannot be deleted is no reason to leave the rest unrestored.
        _as_owner(folder, ["sh", "-c", "chmod -fR u+rwX .; find . -mindepth 1 -delete; true"])
        _as_owner(folder, ["tar", "--extract", "--preserve-permissions", "--warning=no-timestamp", "--file=-"], file)


def _as_owner(
    folder: Path, command: list[str], stdin: IO[bytes] | None = None, stdout: IO[bytes] | int | None = None
) -> bytes:
    owner = folder.stat()
    return subprocess.run(
        command,
        cwd=folder,
        stdin=stdin or subprocess.DEVNULL,
        stdout=stdout,
        user=owner.st_uid,
        group=owner.st_gid,
        extra_groups=[] if os.geteuid() == 0 else None,
        check=True,
    ).stdout
