"""Why a backup cannot be made or restored, in words for the terminal and the staff page alike."""

from __future__ import annotations

import errno

from companion.model.errors import UserError
from companion.model.messages import Message, page

MOST_BYTES = 2_000_000_000
"""Of a backup, packed or unpacked."""
MOST_FILES = 50_000

FOREIGN = page("That file is not a Board Companion backup. Choose another.")
DAMAGED = page("That backup is cut short or damaged. Copy it again, or choose another.")
NEWER = page("That backup is from a newer Board Companion. Update this table first.")
UNSAFE = page("That backup names files outside the table's data, so no table made it. Choose another.")
TOO_LARGE = page(
    "That file is too large: a backup holds up to {size} MB and {files} files, also when unpacked. Choose another.",
    size=MOST_BYTES // 10**6,
    files=MOST_FILES,
)
UNFIT_SETTINGS = page("This table cannot use the settings in that backup. Update it first, or choose another backup.")
TOO_MUCH_DATA = page("The table's data is too large for a backup. Copy its data folder instead.")
NO_ROOM = page("There is not enough free space. Lower the limit on recordings, or use a larger card.")
DISK = page("A file could not be read or written. Check the table's card, and try again.")


def refusal(message: Message, detail: object = "") -> UserError:
    return UserError(f"{message} ({detail})" if detail else str(message), message)


def disk_refusal(error: OSError) -> UserError:
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return UserError(f"{cause}. Free some space, and try again.", NO_ROOM)
    return UserError(f"{cause}. Check the disk, and run the command as the user who owns that folder.", DISK)
