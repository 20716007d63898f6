"""The counter's end of pairing. It hears requests only for a while after staff have asked to add a table."""

from __future__ import annotations

import asyncio
import secrets
import socket
import ssl
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic

from companion.cafe import pairing
from companion.cafe.pairing import Confirmation, Greeting, Nonce, Request, Verdict, Wire

OPEN_SECONDS = 300
MOST_TRIES = 30
"""In one opening, not counting those that pair. Each is one guess at the code for someone in between."""
MOST_TRIES_PER_ADDRESS = 5
MOST_WAITING = 8
MOST_CONNECTIONS = 32
MOST_CONNECTIONS_PER_ADDRESS = 4

Enrol = Callable[[str, str, str], Awaitable[bool]]
"""Takes a table's id, name and password, and says whether the table can now report."""


@dataclass(slots=True)
class WaitingTable:
    table: str
    name: str
    code: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    accepted: bool = False
    decided: asyncio.Event = field(default_factory=asyncio.Event)


class PairingDesk:
    def __init__(self, tls: ssl.SSLContext, certificate: str, greeting: Greeting, enrol: Enrol) -> None:
        self._tls = tls
        self._certificate = certificate
        self._greeting = greeting
        self._enrol = enrol
        self._open_until = 0.0
        self._tries: Counter[str] = Counter()
        self._callers: dict[asyncio.StreamWriter, str] = {}
        self._talks: dict[str, asyncio.Task[str]] = {}
        self.waiting: dict[str, WaitingTable] = {}

    @property
    def seconds_open(self) -> int:
        return max(0, round(self._open_until - monotonic())) if self._tries.total() < MOST_TRIES else 0

    def open(self) -> None:
        self._open_until = monotonic() + OPEN_SECONDS
        self._tries.clear()

    def close(self) -> None:
        self._open_until = 0
        for request_id in list(self.waiting):
            self.decide(request_id, accepted=False)

    def decide(self, request_id: str, *, accepted: bool) -> bool:
        """False if that request is over. Staff may still decline what they have accepted, until the table confirms."""
        if (waiting := self.waiting.get(request_id)) is None:
            return False
        waiting.accepted = accepted
        waiting.decided.set()
        if not accepted:
            del self.waiting[request_id]
            self._talks[request_id].cancel()
        return True

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        server = await asyncio.start_server(self._answer, sock=listener, limit=pairing.LINE_BYTES)
        try:
            yield
        finally:
            server.close()
            for writer in self._callers:
                writer.transport.abort()

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        address = (writer.get_extra_info("peername") or ("",))[0]
        siblings = list(self._callers.values()).count(address)
        if len(self._callers) >= MOST_CONNECTIONS or siblings >= MOST_CONNECTIONS_PER_ADDRESS:
            writer.transport.abort()
            return
        self._callers[writer] = address
        wire = Wire(reader, writer)
        try:
            # Anyone on the network can send junk, and the log is on an SD card.
            with suppress(OSError, ValueError):
                async with asyncio.timeout(pairing.STEP_SECONDS):
                    await writer.start_tls(self._tls)
                    waiting = await self._agree_on_a_code(wire, address)
                if waiting:
                    await wire.send(Verdict(await self._conclude(wire, waiting, address)))
        finally:
            del self._callers[writer]
            writer.transport.abort()

    async def _agree_on_a_code(self, wire: Wire, address: str) -> WaitingTable | None:
        await wire.send(self._greeting)
        request = await wire.receive(Request)
        if not self.seconds_open:
            await wire.send(Verdict("closed"))
            return None
        if self._tries[address] >= MOST_TRIES_PER_ADDRESS or len(self.waiting) >= MOST_WAITING:
            await wire.send(Verdict("busy"))
            return None
        # It counts from here: whoever has our number knows the code, and could hang up until they like it.
        self._tries[address] += 1
        own_nonce = pairing.new_secret()
        await wire.send(Verdict("go-on"))
        await wire.send(Nonce(own_nonce))
        table_nonce = (await wire.receive(Nonce)).nonce
        if pairing.commitment_to(table_nonce) != request.commitment:
            return None
        code = pairing.code_of(self._certificate, request, table_nonce, own_nonce)
        return WaitingTable(request.table, request.name, code)

    async def _conclude(self, wire: Wire, waiting: WaitingTable, address: str) -> str:
        self.waiting[waiting.id] = waiting
        talk = self._talks[waiting.id] = asyncio.create_task(_password_once_both_agree(wire, waiting))
        try:
            await asyncio.wait([talk], timeout=pairing.REQUEST_SECONDS)
        finally:
            was_declined = self.waiting.pop(waiting.id, None) is None
            del self._talks[waiting.id]
            is_late = talk.cancel()
        if is_late or talk.cancelled():
            return "declined" if was_declined else "expired"
        password = talk.result()
        if was_declined or not await self._enrol(waiting.table, waiting.name, password):
            return "declined"
        self._tries -= Counter([address])
        if self.seconds_open:
            self._open_until = monotonic() + OPEN_SECONDS  # Staff are going from table to table.
        return "paired"


async def _password_once_both_agree(wire: Wire, waiting: WaitingTable) -> str:
    """Raises OSError or ValueError if the table goes away first."""
    password = (await wire.receive(Confirmation)).password
    # The table has nothing more to say, so this ends only if it hangs up.
    hanging_up = asyncio.create_task(wire.receive(Confirmation))
    decision = asyncio.create_task(waiting.decided.wait())
    try:
        await asyncio.wait([hanging_up, decision], return_when=asyncio.FIRST_COMPLETED)
    finally:
        decision.cancel()
        has_hung_up = not hanging_up.cancel()
    if has_hung_up:
        raise ConnectionResetError from hanging_up.exception()
    return password
