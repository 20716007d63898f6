"""The counter's side of the broker. It sends a receipt for a game only once that is on the disk."""

from __future__ import annotations

import asyncio
import logging
import secrets
import sqlite3
import ssl
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from companion.cafe.broker_connection import Connection, Letter, Link, LinkDown
from companion.cafe.ledger import CountedGame, Ledger, counted
from companion.cafe.messages import (
    HEARTBEAT_SECONDS,
    MOST_ITEMS,
    BadMessage,
    GameResult,
    GamesReceipt,
    Health,
    NewerMessage,
    Online,
    ReportedState,
    Signal,
    decode,
    encode,
)
from companion.cafe.problems import ENGLISH
from companion.cafe.room import MOST_TABLES, Room, TableTile, labels_of
from companion.cafe.topics import ANY_TABLE, FROM_TABLES, RETAINED, TopicKind, Topics
from companion.config.settings import MqttSettings
from companion.model.messages import Message, page
from companion.words import Words

NOTICE_SECONDS = 600
REST_SECONDS = 0.05
"""Letters gather meanwhile, and share one sync of the disk."""

_SHORTEST_GAP = 0.1
"""Between two roll calls, as a share of the usual one."""
_PAYLOADS: dict[TopicKind, type[Online | ReportedState | Health | GameResult]] = {
    TopicKind.ONLINE: Online,
    TopicKind.STATE: ReportedState,
    TopicKind.HEALTH: Health,
    TopicKind.GAME: GameResult,
    TopicKind.GAME_AGAIN: GameResult,
}

log = logging.getLogger(__name__)


class Counter:
    def __init__(
        self,
        settings: MqttSettings,
        ledger: Ledger,
        roll_call_seconds: float = HEARTBEAT_SECONDS,
        tls: ssl.SSLContext | None = None,
        may_report: Callable[[str], bool] = lambda table_id: True,
    ) -> None:
        """Raises UserError for a certificate file that cannot be used."""
        self.ledger = ledger
        self._stored_names = ledger.names()
        self.room = Room(self._stored_names)
        self._topics = Topics(settings.prefix)
        self._roll_call_seconds = roll_call_seconds
        mail = [self._topics.of(ANY_TABLE, kind) for kind in FROM_TABLES]
        self._link = Link(settings, f"counter-{secrets.token_hex(4)}", mail, tls=tls)
        self._may_report = may_report
        self._noticed: dict[Message, float] = {}
        self._roll_call_wanted = asyncio.Event()
        if ledger.was_wiped:
            log.warning("%s", self._loss())

    async def run(self) -> None:
        """Runs until it is cancelled."""
        await self._link.keep(self._call_the_roll, self._read_mail)

    def tiles(self, words: Words = ENGLISH) -> list[TableTile]:
        return self.room.tiles(time.monotonic(), words)

    def labels(self) -> dict[str, str]:
        """Of every table that has ever spoken, since a removed one's games stay."""
        return labels_of(self.ledger.names(removed_too=True) | self.room.names())

    def notices(self, words: Words = ENGLISH) -> list[str]:
        """What staff should know about the counter itself."""
        recent = [text for text, when in self._noticed.items() if time.monotonic() - when < NOTICE_SECONDS]
        if self.ledger.was_wiped:
            recent.append(self._loss())
        return [words(notice) for notice in (recent if self._link.connection else [self._link.trouble, *recent])]

    def _loss(self) -> Message:
        return page(
            "{path}: has lost games, so the figures may be too low. Restore a copy if you have one.",
            path=str(self.ledger.path),
        )

    async def answer(self, table_id: str) -> None:
        """Ends a table's call. Raises LinkDown."""
        await self._connection().send(Letter(self._topics.of(table_id, TopicKind.ANSWER), encode(Signal())))

    async def forget(self, table_id: str) -> None:
        """Takes a table off the page until it next speaks. Raises LinkDown or sqlite3.Error."""
        for kind in RETAINED:
            await self._connection().send(Letter(self._topics.of(table_id, kind), b"", retained=True))
        self.take_off_the_page(table_id)

    def take_off_the_page(self, table_id: str) -> None:
        """Raises sqlite3.Error."""
        self.ledger.forget(table_id)
        self.room.forget(table_id)
        self._stored_names.pop(table_id, None)

    def _connection(self) -> Connection:
        if self._link.connection is None:
            raise LinkDown(page("there is no link to the broker"))
        return self._link.connection

    async def _call_the_roll(self, connection: Connection) -> NoReturn:
        while True:
            self._roll_call_wanted.clear()
            await connection.send(Letter(self._topics.roll_call, encode(Signal())))
            await asyncio.sleep(self._roll_call_seconds * _SHORTEST_GAP)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._roll_call_seconds * (1 - _SHORTEST_GAP)):
                    await self._roll_call_wanted.wait()

    async def _read_mail(self, connection: Connection) -> NoReturn:
        try:
            while True:
                for receipt in self.take(await connection.letters()):
                    await connection.send(receipt)
                await asyncio.sleep(REST_SECONDS)
        finally:
            self.room.lose_touch()

    def take(self, letters: Sequence[Letter]) -> list[Letter]:
        """Takes in what the tables have sent, and returns the receipts."""
        games = [game for letter in letters if (game := self._read(letter))]
        names = self.room.names()
        try:
            self.ledger.add(games)
            self.ledger.name_tables(dict(names.items() - self._stored_names.items()))
        except sqlite3.Error as error:
            self._notice(
                page(
                    "{path}: cannot be written ({why}). Free some space; tables keep their games.",
                    path=str(self.ledger.path),
                    why=str(error),
                )
            )
            return []
        self._stored_names = names
        return self._receipts(games)

    def _read(self, letter: Letter) -> CountedGame | None:
        sender = self._topics.sender(letter.topic)
        # An empty message only clears a retained one.
        if sender is None or not letter.payload:
            return None
        table_id, kind = sender
        # The last will of a table that was removed would put it back on the page.
        if not self._may_report(table_id):
            return None
        try:
            news = decode(_PAYLOADS[kind], letter.payload)
        except NewerMessage:
            self._notice(page("A table runs a newer Board Companion. Upgrade the counter; the table keeps its games."))
        except BadMessage:
            self._notice(page("Unreadable messages were ignored. Check who else can write to the broker."))
        else:
            if isinstance(news, GameResult):
                return counted(table_id, news, time.time())
            self._hear(table_id, news)
        return None

    def _hear(self, table_id: str, news: Online | ReportedState | Health) -> None:
        if not self.room.has_place_for(table_id):
            self._notice(page("Only {most} tables are shown. Remove those that are gone.", most=MOST_TABLES))
            return
        if news == Online(True) and not self.room.is_online(table_id):
            self._roll_call_wanted.set()
        # The roll call is how a table learns that its call has arrived.
        if isinstance(news, ReportedState) and news.calling_seconds is not None and not self.room.is_calling(table_id):
            self._roll_call_wanted.set()
        self.room.hear(table_id, news, time.monotonic())

    def _receipts(self, games: Sequence[CountedGame]) -> list[Letter]:
        by_table = defaultdict(list)
        for game in games:
            by_table[game.table_id].append(game.id)
        return [
            Letter(
                self._topics.of(table_id, TopicKind.RECEIPT),
                encode(GamesReceipt(tuple(ids[start : start + MOST_ITEMS]))),
            )
            for table_id, ids in by_table.items()
            for start in range(0, len(ids), MOST_ITEMS)
        ]

    def _notice(self, text: Message) -> None:
        if text not in self._noticed:
            log.warning("%s", text)
        self._noticed[text] = time.monotonic()
