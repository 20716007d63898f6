"""A real broker on loopback, and the words that stories about a café need. They run in real time."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager, closing
from pathlib import Path

from companion.cafe.boardless_table import SimulatedTable
from companion.cafe.broker_connection import Letter, Link
from companion.cafe.counter import Counter
from companion.cafe.ledger import Ledger
from companion.cafe.private_broker import PrivateBroker
from companion.config import Config
from companion.model.rules import Setup
from tests.programs import need_program
from tests.stories import until

MANUAL = "".join((Path(__file__).parents[2] / f"docs/{page}.md").read_text("utf-8") for page in ("cafe", "counter"))
LUDO = Setup("ludo", ("red", "blue"))
RESULT = {
    "id": "g1",
    "game": "ludo",
    "players": 2,
    "places": ["red"],
    "seconds": 600,
    "actions": 9,
    "fouls": {},
    "ended": 1000,
    "sent": 1000,
}
STATE = {"name": "Window", "state": "free", "playing": None, "calling_seconds": None}


def from_the_manual(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def letter(kind, fields, table="t1"):
    return Letter(f"companion/tables/{table}/{kind}", json.dumps({"version": 1, **fields}).encode())


@asynccontextmanager
async def running(*works):
    tasks = [asyncio.create_task(work) for work in works]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        for task in tasks:
            if not task.cancelled():
                task.result()


def conditions(counter):
    return {tile.name: tile.condition for tile in counter.tiles()}


def stored(counter):
    return sorted(game.id for game in counter.ledger.games_since(0))


def finish(table):
    return table.finish(LUDO, 600, {}, time.time())


class Bar:
    def __init__(self, folder, options=()):
        need_program("mosquitto")
        self.folder = folder
        self.broker = PrivateBroker(folder / "broker", options)
        self.mqtt = dict(self.broker.settings)
        self._tables = []

    def close(self):
        self.broker.kill()
        for table in self._tables:
            table.close()

    def settings(self, **other):
        return Config(self.folder, {"mqtt": {**self.mqtt, **other}}).settings.mqtt

    def table(self, name="Window", **other):
        self._tables.append(SimulatedTable(self.folder / f"table{len(self._tables)}", name, {**self.mqtt, **other}))
        return self._tables[-1]

    @asynccontextmanager
    async def counter(self, **other):
        with closing(Ledger(self.folder)) as ledger:
            counter = Counter(self.settings(**other), ledger, roll_call_seconds=0.5)
            async with running(counter.run()):
                yield counter

    @asynccontextmanager
    async def subscriber(self):
        """Someone else on the broker, such as a home automation system."""
        subscriber = Subscriber(self.settings())
        async with running(subscriber.link.keep(subscriber.listen)):
            await until(lambda: subscriber.link.connection)
            await subscriber.send(Letter("hello", b""))
            yield subscriber


class Subscriber:
    def __init__(self, settings):
        self.link = Link(settings, "subscriber", ["companion/#"])
        self.heard = []

    async def listen(self, connection):
        while True:
            self.heard += await connection.letters()

    async def send(self, letter):
        await self.link.connection.send(letter)

    def all(self, kind):
        return [json.loads(letter.payload) for letter in self.heard if letter.topic.endswith(f"/{kind}")]

    def last(self, kind):
        return ({}, *self.all(kind))[-1]
