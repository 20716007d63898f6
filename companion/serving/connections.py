"""Serves an application, counts its connections, and ends those that stall. aiohttp by itself does neither."""

from __future__ import annotations

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from time import monotonic
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from companion.serving import add_headers, is_own_computer

HEADER_BYTES = 4096
SEND_BUFFER_BYTES = 65_536
_SWEEPS_PER_PATIENCE = 10
_FAREWELL_SECONDS = 0.5

_http_log = logging.getLogger(__name__)
# Anyone on the network can send junk, and the log is on an SD card.
_http_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


@dataclass(frozen=True, slots=True)
class Capacity:
    connections: int = 400
    connections_per_address: int = 24
    """The server's own computer is exempt."""
    patience_seconds: float = 20
    """For sending a request, and for taking an answer or an update."""


@dataclass(slots=True)
class _Connection:
    address: str
    deadline: float


class Connections:
    def __init__(self, capacity: Capacity) -> None:
        self._capacity = capacity
        self._open: dict[asyncio.Transport, _Connection] = {}

    @asynccontextmanager
    async def serving(self, app: web.Application, listener: socket.socket) -> AsyncIterator[None]:
        @web.middleware
        async def prolonging(request: web.Request, handler: Handler) -> web.StreamResponse:
            self.prolong(request.transport)
            return await handler(request)

        app[_CONNECTIONS] = self
        app.middlewares.append(prolonging)
        app.on_response_prepare.append(add_headers)
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_http_log,
            shutdown_timeout=_FAREWELL_SECONDS,
            max_line_size=HEADER_BYTES,
            max_field_size=HEADER_BYTES,
            auto_decompress=False,
            lingering_time=0,
        )
        await runner.setup()
        handler = runner.server
        assert handler
        server = await asyncio.get_running_loop().create_server(lambda: _Admission(self, handler), sock=listener)
        sweeping = asyncio.ensure_future(self._keep_sweeping())
        try:
            yield
        finally:
            server.close()
            sweeping.cancel()
            for transport in self._open:
                _end(transport)
            await runner.cleanup()

    def admit(self, transport: asyncio.Transport) -> bool:
        self._sweep()
        peer = transport.get_extra_info("peername")
        if peer is None or len(self._open) >= self._capacity.connections:
            return False
        address = peer[0]
        siblings = sum(connection.address == address for connection in self._open.values())
        if not is_own_computer(address) and siblings >= self._capacity.connections_per_address:
            return False
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        self._open[transport] = _Connection(address, monotonic() + self._capacity.patience_seconds)
        return True

    def prolong(self, transport: asyncio.Transport | None) -> None:
        """The client has shown that it keeps up."""
        if transport in self._open:
            self._open[transport].deadline = monotonic() + self._capacity.patience_seconds

    async def _keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(self._capacity.patience_seconds / _SWEEPS_PER_PATIENCE)
            self._sweep()

    def _sweep(self) -> None:
        now = monotonic()
        for transport, connection in list(self._open.items()):
            if _has_ended(transport) or now >= connection.deadline:
                _end(transport)
                del self._open[transport]


_CONNECTIONS = web.AppKey("connections", Connections)


def keep_open(request: web.Request) -> None:
    """For a handler that takes long. Its client then has the whole patience again."""
    request.app[_CONNECTIONS].prolong(request.transport)


def _has_ended(transport: asyncio.Transport) -> bool:
    """A closing connection stays open for as long as its client leaves something unread."""
    return transport.is_closing() and not transport.get_write_buffer_size()


def _end(transport: asyncio.Transport) -> None:
    if not _has_ended(transport):
        transport.abort()


class _Admission(asyncio.Protocol):
    def __init__(self, connections: Connections, handler: Callable[[], asyncio.Protocol]) -> None:
        self._connections = connections
        self._handler = handler

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        stream = cast(asyncio.Transport, transport)
        if self._connections.admit(stream):
            protocol = self._handler()
            stream.set_protocol(protocol)
            protocol.connection_made(stream)
        else:
            stream.abort()
