"""The backup file: a ZIP archive whose comment is a checksum of all that comes before. docs/backup.md describes it."""

from __future__ import annotations

import calendar
import hashlib
import json
import os
import shutil
import struct
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from companion.appliance.backup import errors
from companion.appliance.backup.errors import MOST_BYTES, MOST_FILES, refusal
from companion.model.errors import UserError, quoted
from companion.store.data_folder import BACKUP_START, is_data_name

VERSION = 1
MANIFEST = "backup.json"
SETTINGS = "settings.json"
AUTHORITY = "broker-ca.pem"
DATA = "data/"

_FORMAT = "board-companion-backup"
_SEAL = f"{_FORMAT} sha256:".encode()
_DIGEST_BYTES = 64
_CHUNK_BYTES = 256 * 1024
_MOST_SMALL_BYTES = 2**20
_MOST_DIRECTORY_BYTES = 8 * 2**20
_LONGEST_NAME = 255
_DEEPEST = 8
_ZIP_TIMES = calendar.timegm((1980, 1, 1, 0, 0, 0)), calendar.timegm((2107, 1, 1, 0, 0, 0))
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    RuntimeError,
    ValueError,
    KeyError,
    OverflowError,
)


def is_safe_name(name: str) -> bool:
    """Whether that relative path stays within the table's own data."""
    parts = name.split("/")
    is_plain = name.isprintable() and "\\" not in name and len(name.encode()) <= _LONGEST_NAME
    return is_plain and len(parts) <= _DEEPEST and not {"", ".", ".."} & set(parts) and is_data_name(parts[0])


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def add_bytes(self, name: str, content: bytes) -> None:
        self._archive.writestr(_member(name, time.time()), content)

    def add_file(self, name: str, path: Path) -> None:
        """A file that is still growing is taken as far as it has got."""
        with path.open("rb") as file:
            member = _member(name, os.fstat(file.fileno()).st_mtime)
            with self._archive.open(member, "w") as packed:
                shutil.copyfileobj(file, packed, _CHUNK_BYTES)


@contextmanager
def writing(file: BinaryIO, facts: dict[str, Any]) -> Iterator[Writer]:
    """`file` is empty, and open for reading too."""
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = _SEAL + b"0" * _DIGEST_BYTES
        writer = Writer(archive)
        writer.add_bytes(MANIFEST, json.dumps({"format": _FORMAT, "version": VERSION, **facts}, indent=1).encode())
        yield writer
    sealed = file.seek(-_DIGEST_BYTES, os.SEEK_END)
    digest = _digest(file, sealed)
    file.seek(sealed)
    file.write(digest)
    file.flush()


def _member(name: str, modified: float) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name, time.gmtime(min(max(modified, _ZIP_TIMES[0]), _ZIP_TIMES[1]))[:6])
    member.compress_type = zipfile.ZIP_STORED if name.endswith(".gz") else zipfile.ZIP_DEFLATED
    member.external_attr = 0o100600 << 16
    return member


def _digest(file: BinaryIO, length: int) -> bytes:
    digest = hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(_CHUNK_BYTES, length - file.tell())):
        digest.update(chunk)
    return digest.hexdigest().encode()


class _GuardedFile:
    """`zipfile` reads an archive's whole list of members in one go, from wherever the archive says that it is."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.tell, self.seekable = file.tell, file.seekable

    def read(self, count: int = -1) -> bytes:
        if count > _MOST_DIRECTORY_BYTES:
            raise refusal(errors.TOO_LARGE)
        return self._file.read(count)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if offset < 0 and whence == os.SEEK_SET:
            raise refusal(errors.DAMAGED)
        return self._file.seek(offset, whence)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except _ZIP_ERRORS:
        raise refusal(errors.DAMAGED) from None


class Reader:
    """Raises UserError for any file but a whole backup that this version can read. It unpacks no data for that."""

    def __init__(self, file: BinaryIO) -> None:
        size = file.seek(0, os.SEEK_END)
        if size > MOST_BYTES:
            raise refusal(errors.TOO_LARGE)
        file.seek(0)
        start = file.read(64)
        file.seek(max(size - len(_SEAL) - _DIGEST_BYTES, 0))
        seal = file.read()
        is_sealed = seal.startswith(_SEAL)
        if not BACKUP_START.match(start) and not is_sealed:
            is_a_stub = len(start) < 64 and b"PK".startswith(start[:2])
            raise refusal(errors.DAMAGED if is_a_stub else errors.FOREIGN)
        if is_sealed and seal != _SEAL + _digest(file, size - _DIGEST_BYTES):
            raise refusal(errors.DAMAGED)
        with _unpacking():
            self._archive = zipfile.ZipFile(cast(BinaryIO, _GuardedFile(file)))
            self.facts = self._read_manifest()
        self._check_members()
        # Only now, since a newer version may seal its backups in another way.
        if not is_sealed:
            raise refusal(errors.DAMAGED)

    def _read_manifest(self) -> dict[str, Any]:
        facts = self.read_json(MANIFEST)
        if facts.get("format") != _FORMAT or type(facts.get("version")) is not int:
            raise refusal(errors.FOREIGN)
        if facts["version"] > VERSION:
            raise refusal(errors.NEWER)
        return facts

    def _check_members(self) -> None:
        members = self._archive.infolist()
        if len(members) > MOST_FILES or self.unpacked_bytes > MOST_BYTES:
            raise refusal(errors.TOO_LARGE)
        names = {member.filename for member in members}
        for name in names - {MANIFEST, SETTINGS, AUTHORITY}:
            if not name.startswith(DATA) or not is_safe_name(name.removeprefix(DATA)):
                raise refusal(errors.UNSAFE, quoted(name))
        if len(names) < len(members) or any(str(folder) in names for name in names for folder in Path(name).parents):
            raise refusal(errors.DAMAGED)

    @property
    def unpacked_bytes(self) -> int:
        """`zipfile` never gives more of a member than it declares."""
        return sum(member.file_size for member in self._archive.infolist())

    def _chunks(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        # The other methods unpack a whole block in memory, however large that turns out to be.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refusal(errors.DAMAGED)
        with _unpacking(), self._archive.open(member) as packed:
            while chunk := packed.read(_CHUNK_BYTES):
                yield chunk

    def read(self, name: str) -> bytes | None:
        """One of the small members beside the data, if it is there."""
        if name not in self._archive.namelist():
            return None
        member = self._archive.getinfo(name)
        if member.file_size > _MOST_SMALL_BYTES:
            raise refusal(errors.TOO_LARGE)
        return b"".join(self._chunks(member))

    def read_json(self, name: str) -> dict[str, Any]:
        with _unpacking():
            body = json.loads(self.read(name) or b"")
        if not isinstance(body, dict):
            raise refusal(errors.DAMAGED)
        return body

    def unpack_data(self, folder: Path) -> None:
        """As plain files that only their owner can read, each synced. Raises OSError too."""
        for member in self._archive.infolist():
            if member.filename.startswith(DATA):
                path = folder / member.filename.removeprefix(DATA)
                path.parent.mkdir(parents=True, exist_ok=True)
                with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                    file.writelines(self._chunks(member))
                    file.flush()
                    # A game that is brought back from its recording is dated by that file.
                    with _unpacking():
                        os.utime(file.fileno(), (time.time(), calendar.timegm(member.date_time)))
                    os.fsync(file.fileno())
