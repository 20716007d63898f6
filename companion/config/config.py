"""The settings in force, and the one way to change them."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.config import files
from companion.config.disk import Disk
from companion.config.parsing import (
    MOST_BYTES,
    Raw,
    blaming,
    is_not_installed,
    merged,
    read_file,
    salvage_data_folder,
    settings_from,
    without_games,
)
from companion.config.pin import PinGates, PinVerdict, hash_pin
from companion.config.saved import Change, Saved, read_saved, write_saved
from companion.games import find_game
from companion.model.board import Board
from companion.model.errors import UserError, quoted, suggestion
from companion.model.rules import Json

SAVED = "saved-settings.json"
SPARE = "saved-settings-spare.json"
LAST_GOOD = "last-good-settings.json"
LAST_GOOD_VERSION = 1


class Config:
    """A change raises UserError, and changes nothing, if a value is wrong. It is on disk when the call returns."""

    def __init__(self, data_folder: Path, file: Raw | None = None, path: Path | None = None) -> None:
        self.data_folder = data_folder
        self.path = path
        """The settings file, if there is one."""
        self.fell_back: str | None = None
        """What is wrong with the settings, if the kiosk had to use earlier ones."""
        self.unsaved: str | None = None
        """Why the last change holds only until the next start, if the disk refused it."""
        self.refused_writes = 0
        """Rises whenever the disk refuses a change, so that whoever made it can be told."""
        self.is_paired = False
        """Whether the table has a pairing that its counter still honours. The link to the counter keeps this true."""
        self.disk = Disk()
        """Runs every write to the data folder."""
        self._file = file or {}
        self._saved = Saved()
        self._stamp: tuple[int, int] | None = None
        self._gate = PinGates()
        self.settings = settings_from(self._file)
        """Frozen; a change replaces it."""
        self.refresh()

    def refresh(self) -> None:
        """Takes up what another process has saved, such as a reset PIN. Costs one `stat` if nothing has changed."""
        path = self.data_folder / SAVED
        stamp = _stamp(path)
        if stamp != self._stamp:
            self._stamp = stamp
            saved = read_saved(path, self._file)
            with blaming(f"{path}:"):
                self._adopt(saved)

    @property
    def changes(self) -> list[Change]:
        """The keys in which the table differs from its file."""
        return self._saved.in_force(self._file)

    @property
    def has_counter(self) -> bool:
        """Whether a guest's call has anywhere to go."""
        return self.is_paired or self.settings.table.counter or bool(self.settings.mqtt.host)

    def change(self, sections: Mapping[str, Mapping[str, object]]) -> None:
        """Takes keys as in the file: `change({"table": {"language": "de"}, "ludo.rules": {"tokens": 2}})`."""
        wanted: Raw = json.loads(json.dumps(sections, default=str))
        settings_from(merged(self._current().on_top_of(self._file), wanted))
        self._save(self._current().changed(wanted, self._file))

    def set_rules(self, game: str, rules: Mapping[str, object]) -> None:
        self.change({f"{game}.rules": rules})

    def set_layout(self, game: str, layout: Json) -> None:
        self.change({f"{game}.layout": layout})

    def board(self, game: str) -> Board:
        return self.settings.games[game].board

    def masks(self, game: str) -> frozenset[str]:
        """The game's cells whose sensors are ignored. A mask belongs to the mat, so it holds for every game on it."""
        board = self.board(game)
        return frozenset(board.by_cell(dict.fromkeys(self._saved.masks.get(board.mat.name, ()))))

    def set_masks(self, game: str, cells: Iterable[str]) -> None:
        """Sensors that this game does not use stay as they are."""
        saved, board, masked = self._current(), self.board(find_game(game).name), set(cells)
        for cell in sorted(masked - board.cell.keys()):
            raise UserError(f"{quoted(cell)} is not a sensor of this board. {suggestion(cell, board.cell)}")
        sensors = set(saved.masks.get(board.mat.name, ())) - board.cell_over.keys()
        sensors |= {board.cell[cell].sensor.name for cell in masked}
        self._save(replace(saved, masks={**saved.masks, board.mat.name: sorted(sensors)}))

    @property
    def has_pin(self) -> bool:
        return bool(self._saved.pin)

    @property
    def pin_stamp(self) -> str:
        """Changes whenever the PIN is set or removed. It is the salt, which tells nothing of the PIN."""
        return self._saved.pin.partition(":")[0]

    def set_pin(self, pin: str) -> None:
        self._save(replace(self._current(), pin=hash_pin(pin)))

    def clear_pin(self) -> None:
        self._save(replace(self._current(), pin=""))

    def try_pin(self, pin: str, now: int, *, remote: bool = False) -> PinVerdict:
        """`now` is the table's clock in milliseconds. With no PIN set, nothing is accepted."""
        return self._gate.attempt(pin, self._current().pin, now, remote=remote)

    def _current(self) -> Saved:
        # If the file has been damaged since it was read, go on with the settings in memory.
        with suppress(UserError):
            self.refresh()
        return self._saved

    def _adopt(self, saved: Saved) -> None:
        self.settings = settings_from(saved.on_top_of(self._file))
        if saved.pin != self._saved.pin:
            self._gate = PinGates()
        self._saved = saved

    def _save(self, saved: Saved) -> None:
        if saved == self._saved and not self.unsaved:
            return
        self._adopt(saved)
        path = self.data_folder / SAVED
        try:
            self.disk.run(lambda: write_saved(self.data_folder / SPARE, saved))
            self.disk.run(lambda: write_saved(path, saved))
            self._stamp = _stamp(path)
            self.unsaved = None
        except OSError as error:
            self.unsaved = files.unwritable(path, error)
            self.refused_writes += 1


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except PermissionError:
        return (0, 0)  # Reading it will say what is wrong.
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def add_config_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help=f"the settings (default: {files.SYSTEM_SETTINGS}, else ~/.config/companion/companion.toml)",
    )


def _read(path: Path | None) -> tuple[Raw, Path | None]:
    source = path or files.default_settings_file()
    if path is None and not source.exists():
        return {}, None
    return read_file(source), source


def _data_folder(file: Raw) -> Path:
    return Path(file.get("table", {}).get("data_folder") or files.default_data_folder())


def load_config(path: Path | None = None, subfolder: str = "") -> Config:
    """Raises UserError for any mistake, and writes nothing. `subfolder` keeps a virtual table's data apart."""
    file, path = _read(path)
    return Config(_data_folder(file) / subfolder, file, path)


def load_kiosk_config(path: Path | None = None) -> Config:
    """Like `load_config`, but a table that has started before starts again, and `fell_back` says what is wrong."""
    source = (path or files.default_settings_file()).absolute()
    trouble = None
    try:
        file, path = _read(path)
    except UserError as error:
        last_good = _last_good(source)
        if last_good is None:
            raise
        file, path, trouble = last_good, source, str(error)
    folder = _data_folder(file)
    try:
        config = Config(folder, file, path)
    except UserError as error:
        try:
            files.set_aside(folder / SAVED)
            write_saved(folder / SAVED, _rescued(folder, file))
        except OSError:
            raise error from None
        config, trouble = Config(folder, file, path), str(error)
    config.fell_back = trouble
    _keep_last_good(folder, source, file)
    return config


def _rescued(folder: Path, file: Raw) -> Saved:
    """As much of the spare copy as fits. The PIN matters most, since without one any guest could set it."""
    saved = Saved()
    with suppress(UserError):
        spare = read_saved(folder / SPARE, file)
        saved = replace(spare, changes=())
        settings_from(spare.on_top_of(file))
        saved = spare
    return saved


def _kept(folder: Path, source: Path) -> Raw | None:
    with suppress(UserError, KeyError, TypeError, AttributeError):
        body = files.read_versioned(folder / LAST_GOOD, LAST_GOOD_VERSION, 8 * MOST_BYTES)
        if body and body["source"] == str(source):
            file = without_games(body["settings"], is_not_installed)
            settings_from(file)
            return file
    return None


def _last_good(source: Path) -> Raw | None:
    return _kept(salvage_data_folder(source) or files.default_data_folder(), source)


def _keep_last_good(folder: Path, source: Path, file: Raw) -> None:
    # A full or read-only disk is reported by the store.
    with suppress(OSError):
        if _kept(folder, source) != file:
            files.write_versioned(folder / LAST_GOOD, LAST_GOOD_VERSION, {"source": str(source), "settings": file})
