"""The web server of a table. By itself it has no route that moves a piece or presses a button."""

from __future__ import annotations

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from ipaddress import ip_address

from aiohttp import web

from companion.appliance.services import Services
from companion.daemon.api import TableApi
from companion.model.errors import UserError
from companion.serving import cause_of, listen, site_of
from companion.serving.connections import Connections
from companion.web.feed import Feed, take_tokens
from companion.web.files import page_route, static_routes
from companion.web.guard import guard
from companion.web.limits import BODY_BYTES, Limits
from companion.web.live import Live
from companion.web.names import NameRoutes
from companion.web.past_games import PastGames
from companion.web.seats import SeatRoutes
from companion.web.staff import Staff
from companion.web.throws import ThrowRoutes
from companion.web.upkeep import upkeep_routes

RETRY_SECONDS = 5
_PAGES = {"/watch": "watch", "/games": "games", "/hand": "hand", "/{s:[Ss]}/{code}": "hand", "/staff": "staff"}
_PAGES |= {"/die": "die", "/{d:[Dd]}/{code}": "die"}
_PAGES |= {"/names": "names", "/{n:[Nn]}/{code}": "names"}

log = logging.getLogger(__name__)


class Server:
    def __init__(
        self, api: TableApi, limits: Limits, services: Services | None = None, front_page: str = "watch"
    ) -> None:
        self.connections = Connections(limits)
        self.live = Live(api)
        self.app = web.Application(middlewares=[guard(api, limits)], client_max_size=BODY_BYTES)
        self._api = api
        feed = Feed(api, self.connections, self.live.parts(self.live.usual_game), take_tokens, limits.watcher_messages)
        self.live.on_change.append(feed.wake)
        self.app.add_routes(
            [
                *(page_route(api, path, name) for path, name in {"/": front_page, **_PAGES}.items()),
                *static_routes(api),
                web.get("/api/live", feed.join, allow_head=False),
                *PastGames(api, limits).routes(),
                *SeatRoutes(api, limits).routes(),
                *ThrowRoutes(api, limits).routes(),
                *NameRoutes(api, limits).routes(),
                *Staff(api, limits).routes(upkeep_routes(api, services or Services(api))),
            ]
        )

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """The panel offers its QR codes meanwhile."""
        host, number = listener.getsockname()[:2]
        async with self.connections.serving(self.app, listener):
            following = asyncio.ensure_future(self.live.follow())
            self._api.set_site(lambda: self._site(host, number))
            try:
                yield
            finally:
                self._api.set_site(None)
                following.cancel()
                await asyncio.wait([following])

    def _site(self, host: str, number: int) -> str | None:
        hosts = self._api.network_addresses() if ip_address(host).is_unspecified else [host]
        return site_of(hosts[0], number) if hosts else None


async def _listener(host: str, number: int) -> socket.socket:
    """If the address to listen on does not exist yet, keep trying: it may appear when the network comes up."""
    while True:
        try:
            return await asyncio.to_thread(listen, host, number)
        except OSError as error:
            if error.errno != errno.EADDRNOTAVAIL:
                raise UserError(f"No pages on {host}:{number}: {cause_of(error)}. Change [web] host or port.") from None
        await asyncio.sleep(RETRY_SECONDS)


async def serve(api: TableApi, services: Services | None = None) -> None:
    """Runs until it is cancelled."""
    settings = api.config.settings.web
    with await _listener(settings.host, settings.port) as listener:
        async with Server(api, Limits(), services).serving(listener):
            log.info("The web pages are on port %d.", listener.getsockname()[1])
            await asyncio.Future()
