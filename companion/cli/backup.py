"""`companion backup`: all that a table keeps, in one file."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from companion.appliance.backup.making import Contents, make_backup
from companion.appliance.work_folder import WorkFolder
from companion.cli.data_folder import add_table_arguments, as_owner_of, chosen_table
from companion.config.files import sync_folder
from companion.config.location import Location
from companion.model.errors import UserError
from companion.store.data_folder import data_entries

_ROOMY_BYTES = 500_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", required=True, help="the backup to write")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    location = chosen_table(args)
    try:
        _check_output(args.output, location)
        with (
            _replacing(args.output.resolve()) as file,
            as_owner_of(location.data_folder),
            _scratch_for(location.data_folder) as scratch,
        ):
            contents = make_backup(location, file, scratch)
    except OSError as error:
        raise UserError(f"{args.output}: cannot be written ({error.strerror}). Choose another place.") from None
    print(f"Backed up {location.data_folder} to {args.output}: {tell(contents)}.")
    print("It holds the PIN's hash, passwords and dealt hands, so keep it private.")
    return 0


def tell(contents: Contents) -> str:
    """Prints its warnings, and returns the rest in words."""
    for warning in contents.warnings:
        print(warning, file=sys.stderr)
    counts = {"game": contents.games, "recording": contents.recordings}
    return ", ".join(f"{count} {thing}{'' if count == 1 else 's'}" for thing, count in counts.items())


def _check_output(path: Path, location: Location) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise UserError(f"{path}: is not a plain file. Name one, such as table.companion-backup.")
    with suppress(PermissionError):  # The backup itself will say so.
        own = {each.resolve() for each in (*data_entries(location.data_folder), *location.settings_files)}
        if own & {path.resolve(), *path.resolve().parents}:
            raise UserError(f"{path}: is one of the table's own files. Choose another name.")


@contextmanager
def _scratch_for(folder: Path) -> Iterator[Path]:
    """Outside the data folder, which may be on a failing card. But a table's own /tmp is small, and in memory."""
    with ExitStack() as made:
        scratch = Path(made.enter_context(tempfile.TemporaryDirectory(prefix="companion-backup-")))
        if shutil.disk_usage(scratch).free < _ROOMY_BYTES:
            with suppress(OSError):
                scratch = made.enter_context(closing(WorkFolder(folder))).path
        yield scratch


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """An earlier backup of that name stays until the new one is whole. Only its owner can read it."""
    descriptor, name = tempfile.mkstemp(prefix=".companion-backup-", dir=path.parent)
    try:
        with os.fdopen(descriptor, "w+b") as file:
            yield file
            # A USB stick's file system may know no owners.
            with suppress(KeyError, ValueError, OSError):
                os.fchown(descriptor, int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]))
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    with suppress(OSError):
        sync_folder(path.parent)
