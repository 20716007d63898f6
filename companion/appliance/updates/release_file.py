"""The release file: a plain tar archive of `release.json`, and then the wheels that it lists."""

from __future__ import annotations

import hashlib
import io
import json
import platform
import re
import sys
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, NoReturn

from companion.model.errors import UserError
from companion.model.messages import Message, sentence

FORMAT = 1
KIND = "board-companion-release"
MANIFEST = "release.json"
SUFFIX = ".update"
MOST_BYTES = 200_000_000
COMMON = "common"
"""The folder of the wheels that every Python needs. Each Python has one too, such as `3.11`."""

_MOST_MANIFEST_BYTES = 100_000
_VERSION = re.compile(r"[0-9]{1,4}(\.[0-9]{1,4}){2}")
_WHEEL = re.compile(r"(common|3\.[0-9]+)/\w[\w.+!-]*\.whl", re.ASCII)

TOO_LARGE = sentence("That file is too large to be a release file.")
_FOREIGN = sentence("That is not a release file. Its name ends in .update.")
_DAMAGED = sentence("That file is cut short or damaged. Copy it again.")
_NEEDS_A_NEW_CARD = sentence("That release needs a newer card image, or its own installer.")


@dataclass(frozen=True, slots=True)
class Manifest:
    program: str
    """The version of Board Companion."""
    system: int
    """The oldest version of the installed units and rules that it works with."""
    machine: str
    pythons: list[str]
    wheels: dict[str, str]
    """The SHA-256 of each, by its path in the archive."""


@dataclass(frozen=True, slots=True)
class Installed:
    """What a release must fit."""

    program: str
    system: int
    machine: str = platform.machine()
    python: str = f"{sys.version_info.major}.{sys.version_info.minor}"


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return _sha256(file)


def write_release(
    path: Path, program: str, system: int, machine: str, pythons: Sequence[str], wheels: Mapping[str, Path]
) -> None:
    """The same wheels always give the same bytes."""
    sums = {name: checksum_of(wheel) for name, wheel in sorted(wheels.items())}
    manifest = asdict(Manifest(program, system, machine, list(pythons), sums))
    text = json.dumps({"kind": KIND, "version": FORMAT, **manifest}, indent=1).encode()
    with tarfile.open(path, "w", format=tarfile.GNU_FORMAT) as archive:
        archive.addfile(_member(MANIFEST, len(text)), io.BytesIO(text))
        for name in sums:
            with wheels[name].open("rb") as file:
                archive.addfile(_member(name, wheels[name].stat().st_size), file)


def check_release(path: Path, installed: Installed) -> Manifest:
    """Raises UserError unless it is whole, and this table can take it. It streams the file."""
    if path.stat().st_size > MOST_BYTES:
        _refuse(TOO_LARGE)
    with path.open("rb") as file:
        # tarfile would read an extended header of any length into memory.
        if file.read(len(MANIFEST) + 1) != MANIFEST.encode() + b"\0":
            _refuse(_FOREIGN)
        file.seek(0)
        try:
            with tarfile.open(fileobj=file, mode="r:") as archive:
                manifest = _read_manifest(archive)
                _check_fit(manifest, installed)
                _check_wheels(archive, manifest)
                # tarfile takes a cut after the last member for the end, but the checksum would be another.
                is_whole = path.stat().st_size >= archive.offset + 1024 and not path.stat().st_size % tarfile.RECORDSIZE
        except tarfile.TarError:
            _refuse(_DAMAGED)
    return manifest if is_whole else _refuse(_DAMAGED)


def is_release_version(version: object) -> bool:
    return isinstance(version, str) and _VERSION.fullmatch(version) is not None


def _read_manifest(archive: tarfile.TarFile) -> Manifest:
    member = archive.next()
    file = archive.extractfile(member) if member and member.isfile() and member.size <= _MOST_MANIFEST_BYTES else None
    try:
        fields = json.load(file) if file else None
    except (ValueError, RecursionError):
        _refuse(_DAMAGED)
    if not isinstance(fields, dict) or fields.get("kind") != KIND or type(fields.get("version")) is not int:
        _refuse(_FOREIGN)
    if fields["version"] > FORMAT:
        _refuse(sentence("That file is too new for this table. Install an earlier release first."))
    kinds = {"program": str, "system": int, "machine": str, "pythons": list, "wheels": dict}
    if any(type(fields.get(key)) is not kind for key, kind in kinds.items()):
        _refuse(_DAMAGED)
    if not is_release_version(fields["program"]) or not all(map(_WHEEL.fullmatch, fields["wheels"])):
        _refuse(_DAMAGED)
    return Manifest(**{key: fields[key] for key in kinds})


def _check_fit(manifest: Manifest, installed: Installed) -> None:
    offered, running = _numbers(manifest.program), _numbers(installed.program)
    if offered == running:
        _refuse(sentence("This table already has version {version}.", version=installed.program))
    if offered < running:
        older = sentence("Version {version} is older, and may not open this table's games.", version=manifest.program)
        _refuse(older)
    if manifest.machine != installed.machine:
        _refuse(sentence("That release was built for another kind of computer."))
    if manifest.system > installed.system or installed.python not in manifest.pythons:
        _refuse(_NEEDS_A_NEW_CARD)


def _check_wheels(archive: tarfile.TarFile, manifest: Manifest) -> None:
    awaited = dict(manifest.wheels)
    while member := archive.next():
        file = archive.extractfile(member) if member.isfile() and not member.issparse() else None
        if file is None or awaited.pop(member.name, None) != _sha256(file):
            _refuse(_DAMAGED)
    if awaited or not manifest.wheels:
        _refuse(_DAMAGED)


def _sha256(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(1 << 20):
        digest.update(chunk)
    return digest.hexdigest()


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", version)[:3]]


def _member(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size = size
    return member


def _refuse(said: Message) -> NoReturn:
    raise UserError(str(said), said)
