"""A table's side. It publishes summaries only, and is never given a view, so no hand can leak."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import NoReturn, Protocol

from companion import __version__
from companion.cafe import messages
from companion.cafe.broker_connection import Connection, Letter, Link
from companion.cafe.credentials import Credentials
from companion.cafe.messages import HEARTBEAT_SECONDS, LONGEST_SECONDS, MOST_ITEMS, BadMessage, decode, encode
from companion.cafe.paired_link import PairedLink, Search
from companion.cafe.room import SILENCE_SECONDS
from companion.cafe.topics import RETAINED, TopicKind, Topics
from companion.config import Config
from companion.daemon.api import MatchSummary
from companion.daemon.subscription import Subscription
from companion.shell.faults import wording
from companion.shell.inputs import CallAnswered, CallSeen
from companion.shell.outputs import TableStatus
from companion.store.games import StoredGame

BATCH = 20
REST_SECONDS = 0.1
"""Between two looks at the table or at the mail, so that neither a busy game nor a flood takes time from the scan."""


class ReportingTable(Protocol):
    """The part of the daemon's `TableApi` that is used here."""

    config: Config

    @property
    def now(self) -> int: ...
    def subscribe(self) -> AbstractContextManager[Subscription]: ...
    def status(self) -> TableStatus: ...
    def current(self) -> MatchSummary | None: ...
    def give(self, command: CallAnswered | CallSeen) -> object: ...
    def outbox(self, count: int) -> list[StoredGame]: ...
    def mark_reported(self, game_ids: Sequence[str]) -> None: ...
    def uncounted(self, count: int) -> list[StoredGame]: ...
    def mark_counted(self, game_ids: Sequence[str]) -> None: ...


class Reporter:
    def __init__(
        self,
        table: ReportingTable,
        own_id: str,
        date: Callable[[], float] = time.time,
        credentials: Credentials | None = None,
        search: Search | None = None,
    ) -> None:
        """Without `credentials` it goes by [mqtt], and raises UserError for a certificate file that cannot be used."""
        self._table = table
        self._id = own_id
        self._date = date
        settings = credentials.mqtt if credentials else table.config.settings.mqtt
        self._topics = Topics(settings.prefix)
        mail = [self._topics.roll_call, self._topic(TopicKind.RECEIPT), self._topic(TopicKind.ANSWER)]
        will = self._letter(TopicKind.ONLINE, messages.Online(False))
        self.link = (
            PairedLink(credentials, search, mail, will)
            if credentials
            else Link(settings, f"table-{own_id}", mail, will)
        )
        self._changed = asyncio.Event()
        self._calling_since: int | None = None
        self._ended_at: dict[str, int] = {}
        """For games of this run, on the monotonic clock. A Pi's date jumps when the network comes back."""
        self._unmarked: set[str] = set()
        """Games that the broker has confirmed, and that a full or locked disk keeps in the outbox."""
        self._repeated: list[str] = []

    async def run(self) -> None:
        """Runs until it is cancelled."""
        async with asyncio.TaskGroup() as group:
            group.create_task(self._follow_table())
            group.create_task(self.link.keep(self._report, self._read_mail))

    async def _follow_table(self) -> NoReturn:
        with self._table.subscribe() as subscription:
            while True:
                await subscription.changed()
                self._note_times()
                self._changed.set()

    def _note_times(self) -> None:
        status, game, now = self._table.status(), self._table.current(), self._table.now
        if not status.calling:
            self._calling_since = None
        elif self._calling_since is None:
            self._calling_since = now
        if game and status.playing:
            self._ended_at.pop(game.id, None)
        elif game:
            self._ended_at.setdefault(game.id, now)

    async def _report(self, connection: Connection) -> NoReturn:
        told = None
        while True:
            self._changed.clear()
            news = (self._table.status(), self._table.config.settings.table.name)
            if news != told:
                await self._tell_state(connection)
                told = news
            await self._send_outbox(connection)
            await asyncio.sleep(REST_SECONDS)
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await self._changed.wait()
            except TimeoutError:
                told = None

    async def _tell_state(self, connection: Connection) -> None:
        await connection.send(self._letter(TopicKind.STATE, self._state()))
        await connection.send(self._letter(TopicKind.HEALTH, _health(self._table.status())))
        await connection.send(self._letter(TopicKind.ONLINE, messages.Online(True)))

    async def _send_outbox(self, connection: Connection) -> None:
        waiting = self._table.outbox(BATCH + len(self._unmarked))
        self._unmarked &= {game.id for game in waiting}
        for game in waiting:
            if game.id not in self._unmarked:
                await connection.send(self._letter(TopicKind.GAME, self._result(game)))
                self._unmarked.add(game.id)
                self._table.mark_reported([game.id])
                self._changed.set()

    async def _read_mail(self, connection: Connection) -> NoReturn:
        try:
            while True:
                with suppress(TimeoutError):
                    await self._heed_the_counter(connection)
                self._tell_guests(seen=False)
        finally:
            self._tell_guests(seen=False)

    def _tell_guests(self, *, seen: bool) -> None:
        if self._table.status().calling:
            self._table.give(CallSeen(self._table.now, seen))

    async def _heed_the_counter(self, connection: Connection) -> NoReturn:
        """Raises TimeoutError once its roll calls have stopped."""
        loop = asyncio.get_running_loop()
        silent_at = loop.time() + SILENCE_SECONDS
        while True:
            async with asyncio.timeout_at(silent_at):
                letters = await connection.letters()
            # A retained order would be obeyed again at every connection.
            mail = [letter for letter in letters if not letter.retained][-2 * BATCH :]
            if self._opened(mail, self._topic(TopicKind.ANSWER), messages.Signal) and self._table.status().calling:
                self._table.give(CallAnswered(self._table.now))
            receipts = self._opened(mail, self._topic(TopicKind.RECEIPT), messages.GamesReceipt)
            signed = [game for receipt in receipts for game in receipt.games]
            if signed:
                self._table.mark_counted(signed)
            if self._opened(mail, self._topics.roll_call, messages.Signal):
                # A counter is listening, so a call shows there as soon as the broker has confirmed this state.
                silent_at, is_calling = loop.time() + SILENCE_SECONDS, self._table.status().calling
                await self._tell_state(connection)
                self._tell_guests(seen=is_calling)
                await self._repeat(connection, self._table.uncounted(BATCH))
            elif self._repeated and self._repeated[-1] in signed:
                further = [game for game in self._table.uncounted(BATCH) if game.id not in self._repeated]
                await self._repeat(connection, further)
            await asyncio.sleep(REST_SECONDS)

    @staticmethod
    def _opened(mail: Sequence[Letter], topic: str, kind: type[messages.T]) -> list[messages.T]:
        payloads = []
        for letter in mail:
            if letter.topic == topic:
                with suppress(BadMessage):
                    payloads.append(decode(kind, letter.payload))
        return payloads

    async def _repeat(self, connection: Connection, games: Sequence[StoredGame]) -> None:
        """These have their own topic, so that other subscribers see each game once."""
        self._repeated = [game.id for game in games]
        for game in games:
            await connection.send(self._letter(TopicKind.GAME_AGAIN, self._result(game)))

    def _state(self) -> messages.ReportedState:
        status = self._table.status()
        playing = None
        if stored_match := status.playing:
            playing = messages.InPlay(
                stored_match.game, len(stored_match.players), self._seconds_since(stored_match.since)
            )
        calling = self._seconds_since(self._calling_since or self._table.now) if status.calling else None
        return messages.ReportedState(self._table.config.settings.table.name, status.state, playing, calling)

    def _seconds_since(self, t: int) -> int:
        return _seconds(self._table.now - t)

    def _result(self, game: StoredGame) -> messages.GameResult:
        sent, ended_at = int(self._date()), self._ended_at.get(game.id)
        return messages.GameResult(
            id=game.id,
            game=game.setup.game,
            players=len(game.setup.players),
            places=game.places,
            seconds=_seconds(game.played_ms),
            actions=game.actions,
            fouls=dict(game.fouls),
            ended=game.dated if ended_at is None else sent - self._seconds_since(ended_at),
            sent=sent,
        )

    def _topic(self, kind: TopicKind) -> str:
        return self._topics.of(self._id, kind)

    def _letter(self, kind: TopicKind, payload: messages.Payload) -> Letter:
        return Letter(self._topic(kind), encode(payload), kind in RETAINED)


def _seconds(ms: int) -> int:
    return min(ms // 1000, LONGEST_SECONDS)


def _health(status: TableStatus) -> messages.Health:
    faults = [messages.FaultReport(f.kind, f.game, f.part, str(wording(f).summary)) for f in status.faults]
    missing = [messages.MissingPiece(game, piece.name, piece.kind) for game, piece in status.missing]
    return messages.Health(__version__, tuple(faults[:MOST_ITEMS]), tuple(missing[:MOST_ITEMS]))
