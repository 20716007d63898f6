"""Where a table's files are, found without opening its data. That may be damaged, or about to be replaced."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.config import files
from companion.config.config import LAST_GOOD, LAST_GOOD_VERSION
from companion.config.parsing import MOST_BYTES, Raw, read_file, salvage_data_folder
from companion.model.errors import UserError
from companion.textfile import read_text, straighten

_NAMED_FILE = re.compile(r"""[-_]file["']?\s*=\s*["']([^"'\n]+)""", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Location:
    data_folder: Path
    file: Raw
    """What the settings file says."""
    settings_files: tuple[Path, ...] = ()
    """The settings file, and the files that it names."""

    @property
    def spared(self) -> frozenset[str]:
        """The entries of the data folder that hold those, and so are not data."""
        inside = self.data_folder.resolve()
        return frozenset(path.relative_to(inside).parts[0] for path in self.settings_files if inside in path.parents)


def locate(path: Path | None, subfolder: str = "") -> Location:
    """`path` is as for --config. A broken file counts as it was at the last good start. Raises UserError."""
    source = (path or files.default_settings_file()).absolute()
    if path is None and not source.exists():
        return Location(files.default_data_folder() / subfolder, {})
    try:
        file = read_file(source)
    except UserError:
        last_good = (salvage_data_folder(source) or files.default_data_folder()) / LAST_GOOD
        kept = files.read_versioned(last_good, LAST_GOOD_VERSION, 8 * MOST_BYTES) or {}
        if kept.get("source") != str(source) or not isinstance(kept.get("settings"), dict):
            raise
        file = kept["settings"]
    folder = Path(file.get("table", {}).get("data_folder") or files.default_data_folder()) / subfolder
    return Location(folder, file, _with_named_files(source))


def _with_named_files(source: Path) -> tuple[Path, ...]:
    paths = [source]
    with suppress(UserError, RuntimeError):
        names = _NAMED_FILE.findall(straighten(read_text(source, MOST_BYTES)))
        paths += [source.parent / Path(name.strip()).expanduser() for name in names]
    return tuple(path.parent.resolve() / path.name for path in paths)
