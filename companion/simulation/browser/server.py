"""The virtual table's server. Whoever reaches it sits at the table, so it only ever listens on loopback."""

from __future__ import annotations

import asyncio
import socket

from aiohttp import web

from companion.appliance.services import Services
from companion.serving import cause_of, listen, site_of
from companion.simulation.browser.controls import Controls
from companion.simulation.browser.feed_parts import FeedParts
from companion.simulation.browser.host import BrowserTable
from companion.simulation.electronics.wifi import simulated_wifi
from companion.simulation.virtual_table import VirtualTable
from companion.web.feed import Feed
from companion.web.limits import Limits
from companion.web.requests import words_for
from companion.web.server import Server

LOOPBACK = "127.0.0.1"
NOTE_SECONDS = 0.01
LONGEST_REST_MS = 200


class VirtualServer(Server):
    def __init__(self, table: VirtualTable, limits: Limits, services: Services | None = None) -> None:
        super().__init__(table.api, limits, services, front_page="table")
        self.host = BrowserTable(table)
        self._table = table
        self._controls = Controls(self.host)
        parts = FeedParts(self.host, self.live).parts()
        self._feed = Feed(table.api, self.connections, parts, self._controls.obey, limits.player_messages)
        self._stepped_at = -1
        self._sounded_at = -LONGEST_REST_MS
        self._listening: asyncio.TimerHandle | None = None
        self.live.on_change.append(self._feed.wake)
        self.app.add_routes([web.get("/api/virtual/live", self._join, allow_head=False), *self._controls.routes()])
        table.daemon.listeners.append(lambda events: self._after_step())

    async def _join(self, request: web.Request) -> web.WebSocketResponse:
        self._table.daemon.shell.offer_language(words_for(request, self._table.api).language)
        return await self._feed.join(request)

    def _after_step(self) -> None:
        # The daemon also calls this after a command, which the computer itself may have given.
        if self._stepped_at != self._table.now:
            self._stepped_at = self._table.now
            self._controls.release_all_but(self._feed.watchers)
            self.host.advance()
        if self._feed.watchers:
            self._show()

    def _show(self) -> None:
        """Notes change between scans, so the buzzer's pin is read more often while a tune plays."""
        self._feed.wake()
        if self._listening:
            self._listening.cancel()
        if self._table.rig.tone:
            self._sounded_at = self._table.now
        if self._feed.watchers and self._table.now < self._sounded_at + LONGEST_REST_MS:
            self._listening = asyncio.get_running_loop().call_later(NOTE_SECONDS, self._show)


def _listen(number: int) -> socket.socket:
    try:
        return listen(LOOPBACK, number)
    except OSError as error:
        print(f"Port {number}: {cause_of(error)}. This table takes a free one.")
        return listen(LOOPBACK, 0)


async def serve(table: VirtualTable, pin: str, services: Services) -> None:
    """Runs until it is cancelled. If the port in the settings is taken, any free one will do."""
    services.wifi.use(simulated_wifi(lambda: table.now))
    with _listen(table.api.config.settings.web.port) as listener:
        async with VirtualServer(table, Limits(), services).serving(listener):
            site = site_of(*listener.getsockname())
            print(f"Play at {site}/\nStaff page: {site}/staff with PIN {pin}\nCtrl-C stops the table.", flush=True)
            await asyncio.Future()
