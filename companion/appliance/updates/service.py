"""The table's half of an update: it checks a file, offers it on the panel, asks the updater, and follows its work.

What the panel calls only notes a wish and returns. `review` carries it out, with the disk on a thread.
"""

from __future__ import annotations

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from companion import __version__
from companion.appliance.updates import wording
from companion.appliance.updates.release_file import Installed, check_release, checksum_of
from companion.appliance.updates.updater_files import UpdaterFiles
from companion.daemon.api import TableApi
from companion.model.errors import UserError
from companion.model.messages import Message
from companion.model.rules import Json
from companion.shell.updates import Offer, Outcome, StickReading

OFFER_MS = 30 * 60_000
"""An offer lasts this long after it was made, or after the last game since."""
LONGEST_OFFER_MS = 4 * 3_600_000
ANSWER_MS = 30_000
STICK_MS = 5 * 60_000
POLL_SECONDS = 0.5
ROOM_PER_RELEASE_BYTE = 8
"""For the slot, and the wheels while they are unpacked. The updater checks again, and for the saved data too."""

log = logging.getLogger(__name__)


class Updates:
    def __init__(self, api: TableApi, real: bool, root: Path = Path("/")) -> None:
        self.version = __version__
        self.unavailable: Message | None = wording.NO_UPDATER if real else wording.VIRTUAL
        self.offer: Offer | None = None
        self.progress: Message | None = None
        self.outcome: Outcome | None = None
        self.is_outcome_new = False
        self.has_expired = False
        """Whether the last offer ran out."""
        self._api = api
        self._real = real
        self._files = UpdaterFiles(root)
        self._installed = Installed(__version__, 0)
        self._wake = asyncio.Event()
        self._offered_file = asyncio.Lock()
        self._is_receiving = False
        self._offered_at = self._played_at = self._asked_at = 0
        self._unsent: Json | None = None
        self._asked: Json | None = None
        self._stick: StickReading | None = None
        self._seen = ""

    async def run(self) -> None:
        """Runs until it is cancelled. With nothing under way it does not wake."""
        await self.start()
        while True:
            is_following = self.offer or self.progress or self._asked or self._unsent
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS if is_following else None):
                    await self._wake.wait()
            self._wake.clear()
            await self.review()

    async def start(self) -> None:
        files = self._files
        if self._real and (system := await asyncio.to_thread(files.system_version)):
            is_saved = self._api.config.data_folder.resolve() == files.saved_data.resolve()
            self.unavailable = None if is_saved else wording.DATA_ELSEWHERE
            self._installed = Installed(self.version, system)
        if not self.unavailable:
            self._seen = await asyncio.to_thread(files.seen)
            # The table may have been restarted just after it asked.
            if (request := await asyncio.to_thread(files.request)).get("task") == "install":
                self._asked, self._asked_at, self.progress = request, self._api.now, wording.PREPARING
            await self._follow_updater()
            await asyncio.to_thread(files.discard, files.upload, files.from_stick)
            if not self.progress:
                await asyncio.to_thread(files.discard, files.offered)
        self._api.set_updates(self)

    # For the staff page

    async def receive(self, save: Callable[[Path], Awaitable[None]]) -> None:
        """Offers the file that `save` writes, in place of any earlier offer. Raises UserError."""
        if problem := self.unavailable or (wording.NOT_NOW if self._is_busy else None):
            raise UserError(str(problem), problem)
        self._is_receiving = True
        try:
            await asyncio.to_thread(self._files.discard, self._files.upload)
            await save(self._files.upload)
            await self._offer(self._files.upload)
        finally:
            self._is_receiving = False

    def withdraw(self) -> None:
        self.offer, self.has_expired = None, False
        self._wake.set()

    # For the panel

    def install(self, offer: Offer) -> None:
        if offer is self.offer and not self.progress:
            log.info("Version %s (SHA-256 %s) was confirmed at the table.", offer.version, offer.checksum)
            self.offer, self.outcome, self.progress = None, None, wording.PREPARING
            self._drop_stick(wording.NOT_NOW)
            self._ask({"task": "install", "program": offer.version, "sha256": offer.checksum})

    def read_stick(self, name: str | None = None) -> StickReading:
        if self.progress or self._is_receiving:
            return StickReading(problem=wording.NOT_NOW)
        self._drop_stick(wording.NOT_NOW)
        self._stick = StickReading()
        self._ask({"task": "stick", **({"name": name} if name else {})})
        return self._stick

    def outcome_was_read(self) -> None:
        self.is_outcome_new = False
        self._wake.set()

    # The work

    async def review(self) -> None:
        if self.unavailable:
            return
        if request := self._unsent:
            self._unsent, self._asked, self._asked_at = None, request, self._api.now
            try:
                await asyncio.to_thread(self._files.ask, request)
            except OSError as error:
                log.warning("The updater cannot be asked: %s", error)
                self._give_up(request, "no-room")
        if self._asked and self._asked["task"] == "stick":
            await self._follow_stick(self._asked)
        elif self.progress:
            await self._follow_updater()
        self._expire()
        async with self._offered_file:
            if not (self.offer or self.progress):
                await asyncio.to_thread(self._files.discard, self._files.offered)
        if self.outcome and not self.is_outcome_new and self._seen != self.outcome.id:
            self._seen = self.outcome.id
            await asyncio.to_thread(self._files.mark_seen, self._seen)

    @property
    def _is_busy(self) -> bool:
        return bool(self.progress or self._is_receiving or self._stick)

    def _ask(self, request: Json) -> None:
        self._unsent = {"id": secrets.token_hex(8), **request}
        self._wake.set()

    async def _offer(self, path: Path) -> Offer:
        files = self._files
        try:
            offer = await asyncio.to_thread(self._check, path)
            async with self._offered_file:
                # The earlier offer may have been confirmed meanwhile, and its file must then stay.
                if self.progress:
                    raise UserError(str(wording.NOT_NOW), wording.NOT_NOW)
                self.offer = None
                await asyncio.to_thread(path.replace, files.offered)
                self.offer, self.has_expired = offer, False
                self._offered_at = self._played_at = self._api.now
        finally:
            await asyncio.to_thread(files.discard, path)
        self._wake.set()
        return offer

    def _check(self, path: Path) -> Offer:
        manifest = check_release(path, self._installed)
        if self._files.free_bytes() < path.stat().st_size * ROOM_PER_RELEASE_BYTE:
            raise UserError(str(wording.NO_ROOM), wording.NO_ROOM)
        return Offer(manifest.program, checksum_of(path))

    def _expire(self) -> None:
        now = self._api.now
        if self.offer and self._api.status().playing:
            self._played_at = now
        if self.offer and now >= min(self._played_at + OFFER_MS, self._offered_at + LONGEST_OFFER_MS):
            self.offer, self.has_expired = None, True

    async def _follow_updater(self) -> None:
        if self._unsent:
            return
        asked = self._asked
        # The updater writes its state and then deletes the request, and gives up if that is gone. Only one side wins.
        if is_late := asked and self._api.now - self._asked_at >= ANSWER_MS:
            await asyncio.to_thread(self._files.take_request_back)
        state = await asyncio.to_thread(self._files.state)
        if asked and state.get("id") != asked["id"]:
            if is_late:
                self._give_up(asked, "no-answer")
            return
        self._asked = None
        if state.get("phase", "done") != "done":
            self.progress = wording.progress_of(state)
            if state["phase"] == "trying":
                await asyncio.to_thread(self._files.say_alive)
        else:
            self._conclude(state)

    def _conclude(self, state: Json) -> None:
        self.progress, self.outcome = None, wording.outcome_of(state) if state else None
        self.is_outcome_new = bool(state) and state["id"] != self._seen

    def _give_up(self, request: Json, reason: str) -> None:
        self._asked = None
        if request["task"] == "install":
            self._conclude({**request, "reason": reason})
        elif not self._unsent:
            self._drop_stick(wording.reason_of({"reason": reason}))

    async def _follow_stick(self, asked: Json) -> None:
        reading, answer = self._stick, await asyncio.to_thread(self._files.stick)
        if self._unsent or reading is None:
            return
        if answer.get("id") != asked["id"]:
            waited = self._api.now - self._asked_at
            untaken = await asyncio.to_thread(self._files.request)
            if waited >= (ANSWER_MS if untaken else STICK_MS):
                await asyncio.to_thread(self._files.take_request_back)
                self._give_up(asked, "no-answer")
            return
        self._asked = self._stick = None
        if answer["reason"]:
            reading.problem = wording.reason_of(answer)
        elif "name" not in asked:
            reading.files, reading.problem = answer["files"], None if answer["files"] else wording.NO_RELEASES
        else:
            self._is_receiving = True
            try:
                reading.offer = await self._offer(self._files.from_stick)
            except (UserError, OSError) as error:
                reading.problem = getattr(error, "said", None) or wording.reason_of({"reason": "unreadable"})
            finally:
                self._is_receiving = False

    def _drop_stick(self, problem: Message) -> None:
        if self._stick:
            self._stick.problem, self._stick = problem, None
