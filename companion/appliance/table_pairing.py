"""This table's pairing with a counter on another Pi: the one that it has, and the one that staff are making."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable

from companion.cafe.credentials import Credentials, read_credentials, write_credentials
from companion.cafe.identity import table_id
from companion.cafe.pairing_attempt import PairingAttempt, PairingFailed, read_address
from companion.config import Config
from companion.model.errors import UserError
from companion.model.messages import Message, page

_OTHER_PI = page("The pairing was made on another Pi. Pair this one too.")
_UNREADABLE = page("The pairing cannot be read. Pair the table again.")
_UNSAVED = page("Not saved: the table's disk is full or locked.")
_NO_SUCH_CODE = page("That pairing is over. Start again.")

log = logging.getLogger(__name__)


class TablePairing:
    def __init__(self, config: Config, on_change: Callable[[], None]) -> None:
        self._config = config
        self._on_change = on_change
        self._task: asyncio.Task[None] | None = None
        self._writing = asyncio.Lock()
        self.credentials: Credentials | None = None
        self.attempt: PairingAttempt | None = None
        self.failure: Message | None = None
        """Why the last attempt came to nothing, or why the stored pairing is not used."""

    def load(self) -> None:
        """It reads the disk, so call it on a thread."""
        try:
            stored = read_credentials(self._config.data_folder)
        except UserError as error:
            log.warning("%s", error)
            self.failure = _UNREADABLE
            return
        # One backup may be restored on many tables, and with one login they would throw each other off the broker.
        if stored and stored.table != table_id(self._config.data_folder, earlier=stored.table):
            log.warning("%s", _OTHER_PI)
            self.failure = _OTHER_PI
        else:
            self.credentials = stored

    async def begin(self, address: str) -> None:
        """Returns once there is a code to compare, or a failure. It takes the place of any attempt under way."""
        host, port = read_address(address)
        earlier = self.credentials.table if self.credentials else ""
        own_id = await asyncio.to_thread(table_id, self._config.data_folder, earlier=earlier)
        self.cancel()
        self.attempt = attempt = PairingAttempt(host, port, own_id, self._config.settings.table.name)
        self._task = task = asyncio.create_task(self._pair(attempt))
        task.add_done_callback(lambda _: attempt.has_code.set())
        await attempt.has_code.wait()

    async def _pair(self, attempt: PairingAttempt) -> None:
        try:
            # The counter has replaced any old password by now, so a late Cancel must not drop the new one.
            await asyncio.shield(self.keep(await attempt.run()))
            log.info("This table is now paired with a counter.")
        except (PairingFailed, UserError) as failure:
            self.failure = failure.said
        finally:
            if self.attempt is attempt:
                self.attempt = None

    def confirm(self, code: str) -> None:
        """Takes the code that the page showed, since another page may have begun again meanwhile."""
        if not (self.attempt and self.attempt.code and self.attempt.code == code):
            raise UserError(str(_NO_SUCH_CODE), _NO_SUCH_CODE)
        self.attempt.confirmed.set()

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
        self.attempt = self.failure = None

    async def keep(self, credentials: Credentials | None) -> None:
        """Raises UserError, and changes nothing, if the disk refuses."""
        async with self._writing:
            await self._write(credentials)

    async def note_move(self, moved: Credentials) -> None:
        """The counter has another address. If the disk refuses, the table finds it again after its next start."""
        async with self._writing:
            if self.credentials and self.credentials.password == moved.password and self.credentials != moved:
                try:
                    await self._write(moved)
                except UserError:
                    self.credentials = moved

    async def _write(self, credentials: Credentials | None) -> None:
        try:
            await asyncio.to_thread(write_credentials, self._config.data_folder, credentials)
        except OSError as error:
            raise UserError(f"The pairing cannot be saved ({error.strerror}).", _UNSAVED) from None
        self.credentials = credentials
        self._on_change()
