"""The one asyncio loop. It scans inline; the web server and the broker's client are tasks that run between scans."""

from __future__ import annotations

import asyncio
import logging
import signal
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Protocol

from companion.daemon.notify import Notifier
from companion.devices.scan import SCAN_MS
from companion.model.errors import UserError

LONGEST_TICK_MS = 250
FAREWELL_SECONDS = 3

Edge = Callable[[], Awaitable[None]]
"""Runs until it is cancelled."""

log = logging.getLogger(__name__)


class Restart(Exception):
    """Raised by an edge, to have the table stop as usual and start again."""

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.port = port
        """Where the page that asked for it will look for the table."""


class Stepped(Protocol):
    def step(self, t: int) -> object: ...

    def sound(self, t: int) -> int | None:
        """Moves the buzzer's tune along, and says when it next needs that."""


class ScanClock:
    """Milliseconds since the start, but for stalls.

    A busy computer can hold the loop up for a second. Were that counted, the referee would take the last picture, with
    a piece in mid-air perhaps, for one that had been still all that time.
    """

    def __init__(self, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._monotonic = monotonic
        self._read_at = monotonic()
        self._ms = 0.0

    def __call__(self) -> int:
        now = self._monotonic()
        self._ms += min((now - self._read_at) * 1000, LONGEST_TICK_MS)
        self._read_at = now
        return int(self._ms)


def optional(edge: Edge) -> Edge:
    """An edge whose failure is logged, while the game goes on."""

    async def run() -> None:
        try:
            await edge()
        except Restart:
            raise
        except UserError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("A network service has failed. The table carries on without it.")

    return run


async def serve(table: Stepped, clock: Callable[[], int], notifier: Notifier, edges: Sequence[Edge] = ()) -> None:
    """Returns on SIGTERM or Ctrl-C. Raises whatever a step or an edge raises."""
    loop = asyncio.get_running_loop()
    scanning = asyncio.ensure_future(_keep_scanning(table, clock, notifier))
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, scanning.cancel)
    running = {scanning}
    try:
        # No task has run yet, so the first button is taken before any edge is even loaded.
        table.step(clock())
        notifier.ready()
        running |= {asyncio.ensure_future(edge()) for edge in edges}
        while scanning in running:
            done, running = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                with suppress(asyncio.CancelledError):
                    task.result()
    finally:
        notifier.stopping()
        for task in running:
            task.cancel()
        if running:
            await asyncio.wait(running, timeout=FAREWELL_SECONDS)


async def _keep_scanning(table: Stepped, clock: Callable[[], int], notifier: Notifier) -> None:
    due = clock() + SCAN_MS
    while True:
        t = clock()
        if t >= due:
            table.step(t)
            notifier.scanned(t)
            # A late scan shortens the next wait, so that the rate holds; scans that were missed stay missed.
            due = max(due + SCAN_MS, t + SCAN_MS // 2)
        note_ends = table.sound(clock())
        await asyncio.sleep((min(due, note_ends or due) - clock()) / 1000)
