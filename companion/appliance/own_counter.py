"""Switching this table's own counter on and off. Either way its data stays."""

from __future__ import annotations

import asyncio
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from companion.cafe import counter_folder
from companion.cafe.counter_folder import (
    PROGRAM,
    STATUS,
    WANTED,
    Status,
    Wanted,
    hand_over_restored,
    read_note,
    write_note,
)
from companion.cafe.identity import table_id
from companion.cafe.private_broker import broker_program
from companion.config import Config
from companion.config.files import sync_folder
from companion.model.errors import UserError
from companion.model.messages import Message, page

RESTART_SECONDS = 5
"""The least time between two starts of a child."""
_FAREWELL_SECONDS = 2
_KNOCK_SECONDS = 1

_NOT_INSTALLED = page("This table was installed without the counter. Run the installer again, or flash a new card.")
_NO_BROKER = page("The counter needs Mosquitto. Install it with “sudo apt install mosquitto”, and try again.")

log = logging.getLogger(__name__)


class OwnCounter:
    """Systemd runs the installed table's counter, by a path unit. Any other table runs its own as a child."""

    def __init__(self, config: Config, real: bool) -> None:
        self._config = config
        self._real = real
        self._folder = counter_folder.counter_folder(config.data_folder)
        self._has_unit = self._folder == counter_folder.SYSTEM_FOLDER
        self._child: subprocess.Popen[bytes] | None = None
        self._started_at = -float("inf")
        self._settled: object = None
        self._switching = threading.Lock()
        self.status: Status | None = None
        """What the counter last wrote, if it is switched on."""
        self.trouble: Message | None = None

    def check(self) -> None:
        """Raises UserError if this Pi cannot be a counter."""
        if self._has_unit and not os.access(self._folder, os.W_OK):
            raise UserError(str(_NOT_INSTALLED), _NOT_INSTALLED)
        try:
            broker_program("mosquitto")
        except UserError as error:
            raise UserError(str(error), _NOT_INSTALLED if self._has_unit else _NO_BROKER) from None

    async def settle(self) -> None:
        """Makes it run or not, as the setting says. Unless something has changed, that costs two `stat`s at most."""
        settings, before = self._config.settings, self.trouble
        facts: object = "off"
        if settings.table.counter:
            has_no_child = not self._has_unit and (self._child is None or self._child.poll() is not None)
            files = [_changed_at(self._folder / name) for name in (WANTED, STATUS)]
            facts = object() if has_no_child else (settings.table, settings.web, files)
        if facts == self._settled:
            return
        try:
            await self._on_a_thread(self._switch_on if settings.table.counter else self._switch_off)
            self._settled, self.trouble = facts, None
        except (UserError, OSError) as error:
            said = error.said if isinstance(error, UserError) else None
            self._settled, self.status, self.trouble = None, None, said or cannot_run(str(error))
            if self.trouble != before:
                log.warning("%s", self.trouble)

    async def answers(self) -> bool:
        """Its status outlives it, so only its port can tell."""
        if self.status is None or self.status.trouble:
            return False
        try:
            async with asyncio.timeout(_KNOCK_SECONDS):
                _, writer = await asyncio.open_connection("127.0.0.1", self.status.page_port)
        except OSError:
            return False
        writer.close()
        return True

    async def _on_a_thread(self, work: Callable[[], None]) -> None:
        """One at a time, since a thread goes on when the task that waits for it is cancelled."""

        def in_turn() -> None:
            with self._switching:
                work()

        await asyncio.to_thread(in_turn)

    def _switch_on(self) -> None:
        self.check()
        self._folder.mkdir(mode=0o700, exist_ok=True)
        hand_over_restored(self._config.data_folder)
        earlier, settings = read_note(self._folder / WANTED, Wanted), self._config.settings
        self.status = read_note(self._folder / STATUS, Status)
        known_as = earlier.table if earlier else self.status.table if self.status else ""
        wanted = Wanted(
            table_id(self._config.data_folder, earlier=known_as),
            settings.table.name,
            settings.table.language,
            settings.web.port,
            " ".join(settings.web.extra_hosts),
            PROGRAM,
        )
        write_note(self._folder / WANTED, wanted)
        if not self._has_unit:
            self._keep_child()

    def _switch_off(self) -> None:
        self.status = None
        if (self._folder / WANTED).exists():
            (self._folder / WANTED).unlink()
            sync_folder(self._folder)
        self._end_child()

    def _keep_child(self) -> None:
        if (self._child and self._child.poll() is None) or monotonic() - self._started_at < RESTART_SECONDS:
            return
        self._end_child()
        self._started_at = monotonic()
        command = [sys.executable, "-P", "-m", "companion.cafe.service", str(self._folder.absolute()), "--child"]
        self._child = subprocess.Popen(
            command + ([] if self._real else ["--virtual"]), stdin=subprocess.PIPE, start_new_session=True
        )

    async def close(self) -> None:
        """Ends a child. The installed counter goes on while the table's daemon restarts."""
        await self._on_a_thread(self._end_child)

    def _end_child(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(subprocess.TimeoutExpired):
                child.communicate(timeout=_FAREWELL_SECONDS)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)  # If it crashed, its Mosquitto is still there.
            child.wait()


def _changed_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def cannot_run(why: str) -> Message:
    return page("The counter cannot run: {why}", why=why)
