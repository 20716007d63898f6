"""Backups and restores for the staff page, while the table goes on scanning."""

from __future__ import annotations

import asyncio
import logging
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from companion.appliance.backup import errors
from companion.appliance.backup.making import SPARE_BYTES, Contents, make_backup
from companion.appliance.backup.restoring import prepare_restore
from companion.appliance.jobs import run_job
from companion.appliance.work_folder import WorkFolder, remove_abandoned
from companion.config.location import Location, locate
from companion.daemon.loop import Restart
from companion.model.messages import page
from companion.store import swap

if TYPE_CHECKING:
    from companion.daemon.api import TableApi

KEPT_MS = 15 * 60_000
"""How long a backup waits to be fetched, and an uploaded one to be confirmed."""

_FILE = "backup"
_PREPARED = "prepared"
_TIDY_SECONDS = 30
_ANSWER_SECONDS = 0.3
_BUSY = page("The table is busy with another backup. Try again in a moment.")
_GONE = page("That backup is no longer on the table. Choose the file again.")

T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Held(Generic[T]):
    work: WorkFolder
    result: T
    until: int


class Backups:
    """One job runs at a time. The latest backup and the latest upload are kept for a while."""

    def __init__(self, api: TableApi, real: bool) -> None:
        self._api = api
        self._folder = api.config.data_folder
        self._busy = asyncio.Lock()
        self._made: _Held[str] | None = None
        self._uploaded: _Held[Location] | None = None
        self._restart: Restart | None = None
        self._decided = asyncio.Event()

    async def run(self) -> None:
        """Runs until it is cancelled. Raises Restart once a restore is decided, since the next start carries it out."""
        try:
            await asyncio.to_thread(remove_abandoned, self._folder)
            while self._restart is None:
                try:
                    await asyncio.wait_for(self._decided.wait(), _TIDY_SECONDS)
                except TimeoutError:
                    await self.drop_stale()
            await asyncio.sleep(_ANSWER_SECONDS)  # The page is still to be told.
            raise self._restart
        finally:
            for held in self._made, self._uploaded:
                if held:
                    held.work.close()

    async def drop_stale(self) -> None:
        if self._made and self._api.now >= self._made.until:
            stale, self._made = self._made, None
            await asyncio.to_thread(stale.work.close)
        if self._uploaded and self._api.now >= self._uploaded.until:
            await self.discard(self._uploaded.work.path.name)

    @asynccontextmanager
    async def _working(self) -> AsyncIterator[WorkFolder]:
        """The folder is removed only if the job fails."""
        if self._busy.locked() or self._restart:
            raise errors.refusal(_BUSY)
        async with self._busy:
            try:
                work = await asyncio.to_thread(WorkFolder, self._folder)
            except OSError as error:
                raise errors.disk_refusal(error) from None
            try:
                yield work
            except BaseException:
                await asyncio.to_thread(work.close)
                raise

    @property
    def latest(self) -> tuple[Path, str] | None:
        """The file, and a title to name it by."""
        return (self._made.work.path / _FILE, self._made.result) if self._made else None

    async def make(self, aside: Path | None = None) -> Contents:
        """Of the table's data, or of what a restore has set `aside`. Raises UserError."""
        async with self._working() as work:
            earlier, self._made = self._made, None
            if earlier:
                await asyncio.to_thread(earlier.work.close)
            contents = await run_job(_make, self._api.config.path, aside or self._folder, work.path)
        title = f"{contents.table} {aside.name}" if aside else contents.table
        self._made = _Held(work, title, self._api.now + KEPT_MS)
        return contents

    async def take_upload(self, receive: Callable[[Path], Awaitable[None]]) -> tuple[str, Contents]:
        """Checks and unpacks the file that `receive` saves. Returns a name for `restore`. Raises UserError."""
        async with self._working() as work:
            if self._uploaded:
                await self.discard(self._uploaded.work.path.name)
            await receive(work.path / _FILE)
            location, contents = await run_job(_prepare, self._api.config.path, self._folder, work.path)
        self._uploaded = _Held(work, location, self._api.now + KEPT_MS)
        return work.path.name, contents

    async def discard(self, upload: str) -> None:
        if self._uploaded and self._uploaded.work.path.name == upload:
            unwanted, self._uploaded = self._uploaded, None
            await asyncio.to_thread(unwanted.work.close)

    async def restore(self, upload: str, port: int) -> Path:
        """Restarts the table, and returns where its present data will be. Raises UserError."""
        held = self._uploaded
        if held is None or held.work.path.name != upload:
            raise errors.refusal(_GONE)
        if self._busy.locked():
            raise errors.refusal(_BUSY)
        self._uploaded = None
        async with self._busy:
            try:
                prepared = held.work.path / _PREPARED
                aside = await asyncio.to_thread(swap.decide, self._folder, prepared, held.result.spared)
            except OSError as error:
                raise errors.disk_refusal(error) from None
            finally:
                if swap.is_pending(self._folder):
                    self._restart = Restart(port)
                    self._decided.set()
                await asyncio.to_thread(held.work.close)
        log.info("The table restarts to take up a backup. Its data so far will be in %s.", aside)
        return aside


# These run in the job's own process.


def _located(settings: Path | None, folder: Path) -> Location:
    return replace(locate(settings), data_folder=folder) if settings else Location(folder, {})


def _make(settings: Path | None, folder: Path, work: Path) -> Contents:
    try:
        (scratch := work / "scratch").mkdir()
        with (work / _FILE).open("x+b") as file:
            room = shutil.disk_usage(work).free - SPARE_BYTES
            contents = make_backup(_located(settings, folder), file, scratch, room)
        shutil.rmtree(scratch)
    except OSError as error:
        raise errors.disk_refusal(error) from None
    return contents


def _prepare(settings: Path | None, folder: Path, work: Path) -> tuple[Location, Contents]:
    location = _located(settings, folder)
    with (work / _FILE).open("rb") as file:
        contents = prepare_restore(file, location, work / _PREPARED)
    (work / _FILE).unlink()
    return location, contents
