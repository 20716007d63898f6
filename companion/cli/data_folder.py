"""What the commands that replace or copy a table's data have in common."""

import argparse
import fcntl
import os
import pwd
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from companion.config import add_config_argument
from companion.config.files import VIRTUAL_FOLDER
from companion.config.location import Location, locate
from companion.model.errors import UserError
from companion.store import swap
from companion.store.data_folder import locked


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--virtual", action="store_true", help="the virtual table's data")
    add_config_argument(parser)


def chosen_table(args: argparse.Namespace) -> Location:
    return locate(args.config, VIRTUAL_FOLDER if args.virtual else "")


def finish_restores(settings: Path | None) -> None:
    """Called before any command opens the data, so that none sees a restore half done."""
    try:
        folder = locate(settings).data_folder
        folders = (folder, *folder.glob(f"{VIRTUAL_FOLDER}*"))
    except (UserError, OSError):
        return  # The command will say what is wrong.
    for each in folders:
        finish_restore(each)


def finish_restore(folder: Path) -> None:
    if not swap.is_pending(folder):
        return
    from companion.daemon.system import only_table  # Few starts need it.

    try:
        with locked(folder, fcntl.LOCK_EX), ExitStack() as held:
            try:
                held.enter_context(only_table(folder))
            except UserError:
                return  # That table is stopping, and its old data is whole until it has.
            if swap.is_pending(folder):
                swap.finish(folder)
    except OSError as error:
        raise UserError(
            f"{folder}: a restore cannot be finished ({error.strerror}). "
            "Make the folder writable, and run the command as the user who owns it."
        ) from None


@contextmanager
def as_owner_of(folder: Path) -> Iterator[None]:
    """Under sudo, works as the table's own user, who must be able to use whatever is left in that folder."""
    owner = next(path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK)).stat()
    if os.geteuid() != 0 or owner.st_uid == 0:
        yield
        return
    group, groups = os.getegid(), os.getgroups()
    try:
        os.initgroups(pwd.getpwuid(owner.st_uid).pw_name, owner.st_gid)
    except KeyError:
        os.setgroups([])
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
        os.setgroups(groups)
