"""Keeps the table reporting to where it should, with no restart.

That is its own counter if it is one, or else the counter that it is paired with, or else the broker in [mqtt].
A table with none of these loads neither MQTT nor mDNS.
"""

from __future__ import annotations

import asyncio
import importlib
from collections.abc import Hashable
from contextlib import suppress
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING

from companion.appliance.own_counter import OwnCounter
from companion.appliance.table_pairing import TablePairing
from companion.cafe.credentials import Credentials
from companion.cafe.identity import table_id
from companion.daemon.api import TableApi
from companion.daemon.loop import optional
from companion.model.errors import UserError
from companion.model.messages import Message, page
from companion.shell.faults import FaultKind

if TYPE_CHECKING:
    from companion.cafe.broker_connection import Link
    from companion.cafe.discovery import FoundCounter

LOOK_SECONDS = 1
_PANEL_KNOWN_MS = 5000
"""By then a missing panel is a fault."""


class Role(StrEnum):
    COUNTER = "counter"
    PAIRED = "paired"
    BROKER = "broker"
    ALONE = "alone"


class CounterLink:
    def __init__(self, api: TableApi, real: bool) -> None:
        self._api = api
        self._real = real
        self._changed = asyncio.Event()
        self.own = OwnCounter(api.config, real)
        self.pairing = TablePairing(api.config, self._changed.set)
        self._destination: Hashable = None
        self._reporting: asyncio.Task[None] | None = None
        self._link: Link | None = None
        self._unusable: Message | None = None
        self._search: asyncio.Task[list[FoundCounter]] | None = None

    @property
    def role(self) -> Role:
        settings = self._api.config.settings
        if settings.table.counter:
            return Role.COUNTER
        return Role.PAIRED if self.pairing.credentials else Role.BROKER if settings.mqtt.host else Role.ALONE

    @property
    def is_linked(self) -> bool:
        return bool(self._link and self._link.connection)

    @property
    def trouble(self) -> Message:
        """Why it is not linked."""
        return self._link.trouble if self._link else self._unusable or page("Connecting to the counter…")

    def switch(self, on: bool) -> None:
        """Makes this table the counter, or no longer. Raises UserError if it cannot be one."""
        if on:
            self.own.check()
            self.pairing.cancel()
        self._api.config.change({"table": {"counter": on}})
        self._changed.set()

    async def find_counters(self) -> list[FoundCounter]:
        """Pages that ask together share one search."""
        if self._search is None or self._search.done():
            self._search = asyncio.create_task(asyncio.to_thread(_find_counters, self._real))
        return await asyncio.shield(self._search)

    async def run(self) -> None:
        """Runs until it is cancelled."""
        await asyncio.to_thread(self.pairing.load)
        try:
            while True:
                self._changed.clear()
                await self.own.settle()
                await self._follow_destination()
                await self._follow_link()
                with suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_SECONDS):
                        await self._changed.wait()
        finally:
            self.pairing.cancel()
            await self._stop_reporting()
            await self.own.close()

    async def _follow_destination(self) -> None:
        role = self.role
        credentials = self._own_credentials() if role is Role.COUNTER else self.pairing.credentials
        # A counter that has only moved is the same destination.
        destination = self._api.config.settings.mqtt if role is Role.BROKER else credentials and credentials.password
        if destination != self._destination:
            await self._stop_reporting()
            self._destination = destination
            if destination:
                self._reporting = asyncio.ensure_future(optional(partial(self._report, role, credentials))())

    def _own_credentials(self) -> Credentials | None:
        status = self.own.status
        if status is None or status.trouble or not self._is_a_table():
            return None
        return Credentials(status.table, status.password, status.certificate, "", "127.0.0.1", status.broker_port)

    def _is_a_table(self) -> bool:
        """A spare Pi, with no panel and no calibrated board, would show at its own counter as faulty for ever."""
        api = self._api
        has_panel = api.now >= _PANEL_KNOWN_MS and all(f.kind is not FaultKind.PANEL for f in api.status().faults)
        return has_panel or any(api.levels(game) for game in api.games())

    async def _report(self, role: Role, credentials: Credentials | None) -> None:
        # Importing it, and loading the system's certificates, each take longer than a scan.
        module = await asyncio.to_thread(importlib.import_module, "companion.cafe.reporter")
        own_id = credentials.table if credentials else await asyncio.to_thread(table_id, self._api.config.data_folder)
        search = self._places_of if role is Role.PAIRED else None
        try:
            reporter = await asyncio.to_thread(
                module.Reporter, self._api, own_id, credentials=credentials, search=search
            )
        except UserError as error:
            self._unusable = page("No link to the broker: {why}", why=str(error))
            raise
        self._link = reporter.link
        await reporter.run()

    async def _places_of(self, fingerprint: str) -> list[tuple[str, int]]:
        same = [found for found in await self.find_counters() if found.announcement.fingerprint == fingerprint]
        return [(host, found.announcement.broker_port) for found in same for host in found.hosts]

    async def _follow_link(self) -> None:
        is_removed = False
        if self._link and self.role is Role.PAIRED:
            from companion.cafe.paired_link import PairedLink  # The reporter has loaded it.

            if isinstance(self._link, PairedLink):
                is_removed = self._link.is_removed
                await self.pairing.note_move(self._link.credentials)
        self._api.config.is_paired = self.role is Role.PAIRED and not is_removed

    async def _stop_reporting(self) -> None:
        reporting, self._reporting, self._link, self._unusable = self._reporting, None, None, None
        if reporting:
            reporting.cancel()
            await asyncio.wait([reporting])


def _find_counters(real: bool) -> list[FoundCounter]:
    from companion.cafe import discovery

    return discovery.find_counters(discovery.own_addresses(real))
