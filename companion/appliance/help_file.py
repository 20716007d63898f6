"""One file for asking for help. It holds nothing that staff would mind a stranger reading: see docs/backup.md.

Each part is named here, and no file goes in by a rule, so that a new secret in the data folder stays there.
"""

from __future__ import annotations

import gzip
import io
import json
import logging
import os
import platform
import shutil
import socket
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path

from companion import __version__
from companion.appliance.jobs import run_job
from companion.appliance.redaction import HIDDEN, Redactor, is_secret, secrets_in
from companion.config import Config
from companion.config.export import as_toml, every_key
from companion.config.parsing import Raw
from companion.daemon.api import TableApi
from companion.daemon.recent_log import RECENT_LOG
from companion.games import GAMES, one_for_each_mat
from companion.model.errors import UserError
from companion.model.rules import Setup
from companion.shell.faults import wording
from companion.store.games import Progress
from companion.store.json_lines import LONGEST_LINE
from companion.store.recording_folder import RecordingFolder
from companion.store.store import stored_games
from companion.workshop.live_checks import LiveReadings, check_computer, check_devices

JOURNAL_SOCKET = Path("/run/companion-log.socket")
"""systemd/help/ puts the table's own journal there, so that the daemon needs no right to read anyone else's."""

_JOURNAL_SECONDS = 30
_MOST_LOG_BYTES = 2**21
_MOST_JSON_BYTES = 2**20
_MOST_RECORDING_BYTES = 2**24
"""The whole file passes through memory, so that a full or read-only card does not stop it."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Facts:
    """What only the running table knows."""

    data_folder: Path
    settings: Raw
    journal: Path | None
    real: bool
    status: list[str]
    readings: LiveReadings | None
    log: str
    in_play: str | None
    """A game's id."""


async def make_help_file(api: TableApi, real: bool) -> bytes:
    """A ZIP archive. Raises UserError only if no process can be had for the work."""
    try:
        readings = await LiveReadings.take(api.devices())
    except Exception:
        log.exception("The devices could not be read for the help file.")
        readings = None
    try:
        status = list(_status(api))
    except Exception as error:
        status = [_failure(error)]
    config, current, journal = api.config, api.current(), JOURNAL_SOCKET if real else None
    settings, in_play = every_key(config.settings), current.id if current else None
    facts = _Facts(config.data_folder, settings, journal, real, status, readings, RECENT_LOG.text, in_play)
    return await run_job(_write, facts)


def _status(api: TableApi) -> Iterator[str]:
    status, current = api.status(), api.current()
    yield f"State: {status.state}, {api.now // 60_000} minutes since the start"
    if current:
        yield f"In play: {current.setup.game}, {current.id}"
    yield f"Addresses: {', '.join(api.network_addresses()) or 'none'}"
    for fault in status.faults:
        yield " ".join(filter(None, (f"Fault: {wording(fault).summary}", fault.game, fault.cell)))
    for game, piece in status.missing:
        yield f"Missing piece: {game} {piece.name}"
    for name in (game.name for game in one_for_each_mat(GAMES.values())):
        yield f"Masked sensors of {name}: {', '.join(sorted(api.config.masks(name))) or 'none'}"
    for trouble in filter(None, (api.unsaved_games(), api.config.unsaved, api.config.fell_back)):
        yield f"Trouble: {trouble}"


# The rest runs in the job's own process.


def _write(facts: _Facts) -> bytes:
    redactor = Redactor(_secrets(facts))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        texts: dict[str, list[Callable[[_Facts], Iterator[str]]]] = {
            "about.txt": [_program, _computer, _table, _files, partial(_add_recording, archive), _packages],
            "doctor.txt": [_computer_checks, _device_checks],
            "log.txt": [_journal, _own_log],
        }
        for name, parts in texts.items():
            text = "\n".join(_text_of(part, facts) for part in parts)
            archive.writestr(name, redactor.without_any(text).encode(errors="replace"))
        archive.writestr("settings.toml", _text_of(_settings, facts))
        for path in facts.data_folder.glob("calibration-*.json"):
            with suppress(OSError):
                archive.write(path, path.name)
    return packed.getvalue()


def _text_of(part: Callable[[_Facts], Iterator[str]], facts: _Facts) -> str:
    lines = []
    try:
        for line in part(facts):
            lines.append(line)
    except Exception as error:
        lines.append(_failure(error))
    return "".join(f"{line}\n" for line in lines)


def _failure(error: Exception) -> str:
    # Any other error's text might quote anything.
    return f"# This part failed: {error if isinstance(error, UserError | OSError) else type(error).__name__}"


def _secrets(facts: _Facts) -> Iterator[str]:
    yield from secrets_in(facts.settings)
    for path in facts.data_folder.glob("*.json"):
        with suppress(OSError, ValueError, RecursionError), path.open("rb") as file:
            yield from secrets_in(json.loads(file.read(_MOST_JSON_BYTES)))


def _program(facts: _Facts) -> Iterator[str]:
    yield f"Board Companion {__version__}, on a {'real' if facts.real else 'virtual'} table"
    yield f"Made at {time.strftime('%Y-%m-%d %H:%M %Z')} by the table's clock"
    yield f"Games: {', '.join(GAMES)}"


def _computer(facts: _Facts) -> Iterator[str]:
    yield f"Python {platform.python_version()} on {platform.platform()}"
    with suppress(OSError):
        yield platform.freedesktop_os_release()["PRETTY_NAME"]
    with suppress(OSError):
        yield f"Load: {Path('/proc/loadavg').read_text().strip()}"
        yield from (" ".join(line.split()) for line in Path("/proc/meminfo").read_text().splitlines()[:3])
    disk = shutil.disk_usage(facts.data_folder)
    yield f"Disk: {disk.free // 10**6} of {disk.total // 10**6} MB free"


def _table(facts: _Facts) -> Iterator[str]:
    yield from facts.status


def _files(facts: _Facts) -> Iterator[str]:
    yield f"In {facts.data_folder}:"
    for path in sorted(facts.data_folder.iterdir()):
        with suppress(FileNotFoundError):
            yield f"  {path.name}/" if path.is_dir() else f"  {path.name}, {path.stat().st_size} bytes"


def _packages(facts: _Facts) -> Iterator[str]:
    yield f"Packages: {', '.join(sorted({f'{each.name} {each.version}' for each in metadata.distributions()}))}"


def _config(facts: _Facts) -> Config:
    """The settings in force. Those saved on the disk are not read again, since they may be the trouble."""
    config = Config(Path(os.devnull), facts.settings)
    config.data_folder = facts.data_folder
    return config


def _computer_checks(facts: _Facts) -> Iterator[str]:
    yield from map(str, check_computer(_config(facts), facts.real))


def _device_checks(facts: _Facts) -> Iterator[str]:
    if facts.readings is None:
        raise UserError("The devices could not be read. The log says why.")
    yield from map(str, check_devices(facts.readings, _config(facts)))
    if facts.in_play:
        yield "A game was on, so a piece that moved may have been taken for noise."


def _journal(facts: _Facts) -> Iterator[str]:
    if facts.journal is None or not facts.journal.exists():
        yield "# This table cannot read a journal, so earlier starts are missing."
        return
    yield "# The journal"
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as answer:
        connection.settimeout(_JOURNAL_SECONDS)
        connection.connect(str(facts.journal))
        latest = b""
        while chunk := answer.read(_MOST_LOG_BYTES):
            latest = (latest + chunk)[-_MOST_LOG_BYTES:]
    # The rest of a line that was cut might be the second half of a secret.
    yield from latest.decode(errors="replace").splitlines()[len(latest) == _MOST_LOG_BYTES :]


def _own_log(facts: _Facts) -> Iterator[str]:
    yield "# Since this start"
    yield facts.log


def _settings(facts: _Facts) -> Iterator[str]:
    yield as_toml(
        {
            section: {key: HIDDEN if is_secret(key, value) else value for key, value in keys.items()}
            for section, keys in facts.settings.items()
        }
    )


def _add_recording(archive: zipfile.ZipFile, facts: _Facts) -> Iterator[str]:
    """The latest that gives no hand away."""
    recordings = RecordingFolder(facts.data_folder)
    for game_id in reversed(recordings.games()):
        path = recordings.of_game(game_id)[-1]
        if _may_give_hands_away(path) and not _is_over_for_good(game_id, facts):
            yield f"Left out, since it may show the hands of an unfinished game: {path.name}"
        elif path.stat().st_size > _MOST_RECORDING_BYTES:
            yield f"Left out, since it is too large: {path.name}"
        else:
            archive.write(path, path.name, zipfile.ZIP_STORED)
            yield f"Recording: {path.name}"
            return
    yield "Recording: none"


def _may_give_hands_away(recording: Path) -> bool:
    try:
        with gzip.open(recording) as file:
            header = json.loads(file.readline(LONGEST_LINE))
        setup = Setup(header["game"], tuple(header["players"]), header["rules"], header["layout"], header.get("seed"))
        return GAMES[setup.game].deals_cards(setup) if setup.game in GAMES else setup.seed is not None
    except Exception:
        return True


def _is_over_for_good(game_id: str, facts: _Facts) -> bool:
    """While the result is on the panel, the ending can still be taken back."""
    with suppress(UserError), stored_games(facts.data_folder) as games:
        game = games.with_id(game_id)
        return game is not None and game.progress is Progress.FINISHED and game_id != facts.in_play
    return False
