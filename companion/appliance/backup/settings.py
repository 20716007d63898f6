"""Carrying the settings over to another card.

A restore cannot write the settings file. So whatever the old table's file said, and the new one's does not, becomes a
change made at the table. As with any such change, a later edit of that key in the file wins.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.appliance.backup import errors
from companion.appliance.backup.archive import AUTHORITY
from companion.config.config import SAVED, SPARE
from companion.config.export import every_key
from companion.config.files import write_atomically
from companion.config.location import Location
from companion.config.parsing import Raw, is_not_installed, merged, settings_from, without_games
from companion.config.saved import Saved, read_saved, write_saved
from companion.model.errors import UserError
from companion.textfile import read_start

_MOST_AUTHORITY_BYTES = 2**20
_RESTORED_AUTHORITY = f"restored-{AUTHORITY}"


def _is_of_the_computer(section: str, key: str) -> bool:
    """Its wiring, and where its pages are."""
    return section in ("panel", "web") or (section, key) in (("die", "port"), ("speech", "device"))


def saved_in(folder: Path, file: Raw) -> Saved:
    """As the table would find it: from the spare, if the file is damaged."""
    for name in SAVED, SPARE:
        with suppress(UserError):
            return read_saved(folder / name, file)
    return Saved()


def given_keys(saved: Saved, file: Raw) -> Raw:
    """Those of the file and of the changes in force, also for games that are not installed here."""
    changed: Raw = {}
    for change in saved.in_force(file):
        changed.setdefault(change.section, {})[change.key] = change.value
    return merged(file, changed)


def read_authority(keys: Raw, data_folder: Path) -> bytes | None:
    """The certificate that [mqtt] ca_file names. Raises UserError."""
    if not (name := keys.get("mqtt", {}).get("ca_file")):
        return None
    # Data that a restore has set aside took its certificate along, but still names it in the folder above.
    has_moved = Path(name).resolve() == data_folder.resolve().parent / _RESTORED_AUTHORITY
    return read_start(data_folder / _RESTORED_AUTHORITY if has_moved else Path(name), _MOST_AUTHORITY_BYTES)


def carry_over(unpacked: Path, old_file: Raw, authority: bytes | None, target: Location) -> Saved:
    """Rewrites the saved settings in `unpacked` for the target's own file. Raises UserError or OSError."""
    try:
        saved = saved_in(unpacked, old_file)
        wanted = _wanted(given_keys(saved, old_file), old_file, target.file)
        if authority is not None:
            wanted["mqtt"]["ca_file"] = _place_authority(authority, unpacked, target)
        carried = replace(saved, changes=()).changed(wanted, target.file)
        settings_from(carried.on_top_of(target.file))
    except (UserError, AttributeError, KeyError, TypeError) as error:
        raise errors.refusal(errors.UNFIT_SETTINGS, error) from None
    if carried != Saved() or (unpacked / SAVED).exists():
        write_saved(unpacked / SAVED, carried)
        write_saved(unpacked / SPARE, carried)
    return carried


def _wanted(given: Raw, old_file: Raw, new_file: Raw) -> Raw:
    """A key that only the new file names goes back to its default, unless it describes the new computer."""
    effective = every_key(settings_from(without_games(given, is_not_installed)))
    wanted = merged(given, {})
    for section, keys in new_file.items():
        for key, value in keys.items():
            if _is_of_the_computer(section, key) and value != old_file.get(section, {}).get(key):
                wanted.setdefault(section, {})[key] = value
            elif key in effective.get(section, {}):
                wanted.setdefault(section, {}).setdefault(key, effective[section][key])
    wanted.get("table", {}).pop("data_folder", None)
    return wanted


def _place_authority(authority: bytes, unpacked: Path, target: Location) -> str:
    with suppress(UserError):
        if read_authority(target.file, target.data_folder) == authority:
            return str(target.file["mqtt"]["ca_file"])
    write_atomically(unpacked / _RESTORED_AUTHORITY, authority)
    return str(target.data_folder.absolute() / _RESTORED_AUTHORITY)
