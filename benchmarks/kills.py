"""Kill the daemon at random moments, and count what is lost: `python -m benchmarks.kills [--kills N]`.

Each life is a process with the real daemon on a virtual table, playing flat out and reporting every action that it has
shown as final. The die stays in this process, so it outlives the daemon and repeats a throw that got no answer.
After each SIGKILL the store must hold all that was shown, and at the end exactly the throws that the die saw counted.
"""

from __future__ import annotations

import argparse
import multiprocessing
import random
import tempfile
import time
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Timer
from typing import cast

from companion.config import Config
from companion.devices.scan import SCAN_MS
from companion.games import GAMES
from companion.model.controls import Button
from companion.referee.events import Event, Final
from companion.referee.journal import Played
from companion.simulation.electronics.die import PIPS, VirtualDie
from companion.simulation.manner import CLEAN
from companion.simulation.virtual_table import VirtualTable
from companion.store.store import stored_games

LONGEST_LIFE_SECONDS = 1.5
SETTLING_MS = 3000
HURRIED_SCAN_SECONDS = 0.02
"""Every write has a scan beside it, so that a die answered too soon would hear of it before the commit."""


class FarDie:
    """The daemon's process reaches the die's button through a pipe, and its serial line through the pty."""

    def __init__(self, pipe: Connection, ports: list[str]) -> None:
        self.ports = lambda: ports
        self.busy, self.face, self.pips = False, None, (False,) * PIPS
        self._pipe = pipe
        self._pressed = False

    def press(self) -> None:
        self._pressed = True

    def advance(self, now: int) -> None:
        self._pipe.send(("scan", self._pressed))
        self._pressed = False
        self.busy, self.face, self.pips = self._pipe.recv()


def live(folder: Path, pipe: Connection, ports: list[str], seed: int, *, play: bool) -> None:
    def report(events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Final):
                pipe.send(("final", (event.player, event.action)))

    def scan_meanwhile() -> float:
        table.scan_meanwhile(table.now + SCAN_MS)
        return HURRIED_SCAN_SECONDS

    config = Config(folder)
    table = VirtualTable(config, die=cast(VirtualDie, FarDie(pipe, ports)))
    table.daemon.listeners.append(report)
    with closing(table), config.disk.on_worker(scan_meanwhile):
        play_on(table, seed, play=play)


def play_on(table: VirtualTable, seed: int, *, play: bool) -> None:
    table.run_for(SCAN_MS)
    if table.daemon.host.interrupted():
        table.rig.press(Button.OK)
    table.run_for(SETTLING_MS)
    while play:
        if not table.api.status().playing:
            games = list(GAMES.values())
            game = games[len(table.api.past_games(10_000)) % len(games)]
            table.start(game.setup(game.seats(game.read_layout({}))[:2], game.family_rules))
            table.run_for(SETTLING_MS)
        assert table.daemon.host.stored_match
        match = table.daemon.host.stored_match.match
        table.players.clear()
        hands = table.seat_players(match.setup, CLEAN, seed).hands
        hands.play_game(match.journal.state, table.now)
        table.run_until(lambda: not any(players.hands.busy for players in table.players))
        table.run_for(SETTLING_MS)


class Witness:
    """Holds the die, and remembers what the players were told."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.die = VirtualDie(seed)
        self.told: list[tuple[str, str]] = []
        self.counted: list[str] = []
        self.lost = self.unshown = 0
        self._folder = folder
        self._now = 0
        self._throwing = False

    def watch_a_life(self, seed: int, seconds: float | None) -> None:
        """With no `seconds`, the daemon only answers the die and stops by itself."""
        near, far = multiprocessing.Pipe()
        daemon = multiprocessing.get_context("fork").Process(
            target=live, args=(self._folder, far, self.die.ports(), seed), kwargs={"play": seconds is not None}
        )
        daemon.start()
        far.close()
        if seconds is not None:
            Timer(seconds, daemon.kill).start()
        with closing(near):
            self._listen(near)
        daemon.join()
        if (daemon.exitcode or 0) > 0:
            raise SystemExit("The daemon crashed by itself.")
        stored = [(entry.player, entry.action) for entry in self.stored()]
        kept = sum(was == now for was, now in zip(self.told, stored, strict=False))
        self.lost += len(self.told) - kept
        self.unshown += len(stored) > len(self.told)
        self.told = stored

    def stored(self) -> list[Played]:
        with stored_games(self._folder) as games:
            entries = [entry for game in reversed(games.recent(10_000)) for entry in games.entries(game.id)]
        return [entry for entry in entries if isinstance(entry, Played)]

    def _listen(self, pipe: Connection) -> None:
        while True:
            try:
                kind, what = pipe.recv()
            except (EOFError, OSError):
                return
            if kind == "final":
                self.told.append(what)
                continue
            self._scan(pressed=what)
            try:
                pipe.send((self.die.busy, self.die.face, self.die.pips))
            except OSError:
                return

    def _scan(self, *, pressed: bool) -> None:
        if pressed and not self.die.busy:
            self.die.press()
            self._throwing = True
        self._now += SCAN_MS
        self.die.advance(self._now)
        if self._throwing and not self.die.busy:
            self._throwing = False
            if self.die.face:
                self.counted.append(f"throw {self.die.face}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    chance, began = random.Random(args.seed), time.monotonic()
    with tempfile.TemporaryDirectory() as name:
        config = Config(Path(name))
        config.set_pin("2468")
        VirtualTable(config).close()
        witness = Witness(Path(name), args.seed)
        for life in range(args.kills):
            witness.watch_a_life(life, chance.uniform(0, LONGEST_LIFE_SECONDS))
        witness.watch_a_life(0, None)
        stored = witness.stored()
        with stored_games(Path(name)) as games:
            count = len(games.recent(10_000))
        damaged = len(list(Path(name).glob("*damaged*")))
    throws = [entry for entry in stored if entry.ticket]
    doubled = len(throws) - len({entry.ticket for entry in throws})
    agreed = [entry.action for entry in throws] == witness.counted
    print(f"{args.kills} kills in {time.monotonic() - began:.0f} s, over {count} games and {len(stored)} final actions")
    print(f"  shown as final, then lost     {witness.lost}")
    print(f"  throws stored twice           {doubled}")
    print(
        f"  throws stored, counted by die {len(throws)}, {len(witness.counted)} ({'same' if agreed else 'DIFFERENT'})"
    )
    print(f"  stores found damaged          {damaged}")
    print(f"  kills between commit and show {witness.unshown}")
    return int(bool(witness.lost or doubled or damaged or not agreed))


if __name__ == "__main__":
    raise SystemExit(main())
