"""`companion restore`: replaces a table's data with a backup's. It asks nothing, since it keeps the old data aside."""

import argparse
import fcntl
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from companion.appliance.backup.errors import disk_refusal
from companion.appliance.backup.restoring import prepare_restore
from companion.appliance.work_folder import WorkFolder, remove_abandoned
from companion.cli.backup import tell
from companion.cli.data_folder import add_table_arguments, as_owner_of, chosen_table
from companion.config.location import Location
from companion.config.parsing import blaming
from companion.daemon.system import only_table
from companion.model.errors import UserError
from companion.store import swap
from companion.store.data_folder import locked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="as written by `companion backup` or the staff page")
    parser.add_argument("--check", action="store_true", help="only say whether it could be restored")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    location = chosen_table(args)
    try:
        with _open(args.file) as file, as_owner_of(location.data_folder), _work_in(location.data_folder) as work:
            with blaming(f"{args.file}:"):
                contents = prepare_restore(file, location, work / "prepared")
            if args.check:
                print(f"{args.file}: can be restored: {tell(contents)}.")
                return 0
            aside = _swap(location, work / "prepared")
    except OSError as error:
        raise disk_refusal(error) from None
    print(f"Restored {args.file} to {location.data_folder}: {tell(contents)}.")
    if aside.exists():
        print(f"What was there before is kept in {aside}.")
    print("The PIN is now the backup's." if contents.has_pin else "The backup has no PIN, so the table asks for one.")
    return 0


def _open(path: Path) -> BinaryIO:
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"{path}: is not a plain file. Name one that `companion backup` wrote.")
        return path.open("rb")
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror}). Check its name.") from None


@contextmanager
def _work_in(folder: Path) -> Iterator[Path]:
    """A refusal leaves nothing behind, not even a data folder where there was none."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        remove_abandoned(folder)
        with closing(WorkFolder(folder)) as work:
            yield work.path
    finally:
        with suppress(OSError):
            for path in missing:
                path.rmdir()


def _swap(location: Location, prepared: Path) -> Path:
    folder = location.data_folder
    with locked(folder, fcntl.LOCK_EX), ExitStack() as held:
        try:
            held.enter_context(only_table(folder))
        except UserError:
            raise UserError(
                f"{folder}: a table is running on this data. Stop it first, or restore from its staff page."
            ) from None
        aside = swap.decide(folder, prepared, location.spared)
        swap.finish(folder)
    return aside
