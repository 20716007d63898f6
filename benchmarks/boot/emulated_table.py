"""Runs inside the guest in place of `companion run`: the real command, with emulated chips where the Pi's would be.

The boot test copies this one file onto the card, so it imports nothing from `benchmarks`. The test works the table over
TCP: it sends a line such as `press ok`, and gets a line of JSON. Each final action is sent too, as soon as it is shown.
"""

from __future__ import annotations

import base64
import errno
import io
import json
import socket
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

from companion.calibration.job import CalibrationJob, file_of
from companion.cli import main as companion
from companion.config import Config, load_kiosk_config
from companion.daemon.api import TableApi
from companion.daemon.daemon import Daemon
from companion.games import GAMES
from companion.model.controls import Button
from companion.referee.events import Event, Final
from companion.referee.journal import Played
from companion.simulation.electronics.die import VirtualDie
from companion.simulation.electronics.rig import CAREFUL, Rig
from companion.simulation.manner import CLEAN
from companion.simulation.virtual_table import VirtualTable
from companion.store.store import stored_games

PORT = 8099
PIN = "2468"
SETTLING_MS = 3000
EVERY_GAME = 10_000


class Surroundings(VirtualTable):
    """A virtual table's chips, die and magnets, around a daemon that `companion run` makes for itself."""

    def __init__(self, config: Config) -> None:
        self.now = 0
        self.rig = Rig(0, config.settings.panel, clock=lambda: self.now)
        self.die = VirtualDie()
        self.worlds, self.players = {}, []
        self._config = config
        for name in GAMES:
            self._build_board(config, name, CAREFUL)
        self.script: Iterator[None] = iter(())

    def _zero(self, job: CalibrationJob) -> None:
        """Only once, so that a calibration that a power cut has damaged is not quietly replaced."""
        if not file_of(self._config, job.game).path.exists():
            with closing(self.rig.open_console()) as self._console:
                super()._zero(job)

    def adopt(self, daemon: Daemon) -> None:
        self.daemon, self.api = daemon, TableApi(daemon)
        self._lay_out_interrupted_game()

    def advance(self, t: int) -> None:
        self.now = t
        next(self.script, None)
        for players in self.players:
            players.advance(t)
        self.die.advance(t)

    def play(self, name: str) -> Iterator[None]:
        """Two careful players take up the interrupted game, or begin one of this name, and play it out."""
        if self.daemon.host.interrupted() and not self.api.status().playing:
            self.rig.press(Button.OK)
            yield from self._settle()
        if not self.api.status().playing:
            game = GAMES[name]
            self.start(game.setup(game.seats(game.read_layout({}))[:2], game.family_rules))
            yield from self._settle()
        assert self.daemon.host.stored_match
        match = self.daemon.host.stored_match.match
        self.players.clear()
        self.seat_players(match.setup, CLEAN, self.now).hands.play_game(match.journal.state, self.now)

    def _settle(self) -> Iterator[None]:
        until = self.now + SETTLING_MS
        while self.now < until:
            yield


class Remote:
    """Serves its visitors between scans."""

    def __init__(self, table: Surroundings) -> None:
        self._table = table
        self._listener = socket.create_server(("", PORT))
        self._listener.setblocking(False)
        self._heard: dict[socket.socket, bytes] = {}

    def poll(self) -> None:
        with suppress(OSError):
            visitor = self._listener.accept()[0]
            visitor.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._heard[visitor] = b""
        for visitor in list(self._heard):
            self._serve(visitor)

    def tell(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Final):
                for visitor in self._heard:
                    _send(visitor, {"final": [event.player, event.action]})

    def _serve(self, visitor: socket.socket) -> None:
        try:
            more = visitor.recv(4096, socket.MSG_DONTWAIT)
        except BlockingIOError:
            return
        except OSError:
            more = b""
        *lines, self._heard[visitor] = (self._heard[visitor] + more).split(b"\n")
        for line in lines:
            _send(visitor, {"answer": self._obey(line.decode().split())})
        if not more:
            del self._heard[visitor]
            visitor.close()

    def _obey(self, words: list[str]) -> object:
        table = self._table
        match words:
            case ["press" | "push" | "release" as deed, button] if button in list(Button):
                getattr(table.rig, deed)(Button(button))
            case ["play", game] if game in GAMES:
                table.script = table.play(game)
            case ["playing"]:
                return table.api.status().playing is not None
            case ["scene"]:
                return repr(table.scene)
            case ["panel"]:
                table.rig.oled.picture().save(png := io.BytesIO(), "PNG")
                return base64.b64encode(png.getvalue()).decode()
            case ["stored"]:
                return stored(table.api.config.data_folder)
            case ["write", path]:
                return try_writing(Path(path))
            case _:
                return "Use press, push or release BUTTON, play GAME, playing, scene, panel, stored or write PATH."
        return "done"


def _send(visitor: socket.socket, message: object) -> None:
    with suppress(OSError):
        visitor.sendall(json.dumps(message).encode() + b"\n")


def stored(folder: Path) -> dict[str, object]:
    with stored_games(folder) as store:
        games = list(reversed(store.recent(EVERY_GAME)))
        entries = [entry for game in games for entry in store.entries(game.id)]
    return {
        "actions": [[entry.player, entry.action, entry.ticket] for entry in entries if isinstance(entry, Played)],
        "won": [game.setup.game for game in games if game.places],
    }


def try_writing(path: Path) -> str:
    """From inside the daemon's sandbox."""
    try:
        path.write_bytes(b"")
        path.unlink()
    except OSError as error:
        return errno.errorcode[error.errno or 0]
    return "written"


def main() -> int:
    config = load_kiosk_config()
    if not config.has_pin:
        config.set_pin(PIN)
    table = Surroundings(config)
    remote = Remote(table)
    real_step = Daemon.step

    def step(daemon: Daemon, t: int) -> list[Event]:
        if remote.tell not in daemon.listeners:
            table.adopt(daemon)
            daemon.listeners.append(remote.tell)
        remote.poll()
        table.advance(t)
        return real_step(daemon, t)

    with (
        table.rig.attached() as gpio,
        patch("companion.cli.run.open_gpio", lambda: gpio),
        patch("companion.cli.run.usb_ports", table.die.ports),
        patch.object(Daemon, "step", step),
    ):
        return companion(["run"])


if __name__ == "__main__":
    raise SystemExit(main())
