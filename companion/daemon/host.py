"""The daemon's side of what the shell asks for."""

from __future__ import annotations

import logging
import secrets
import uuid
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from companion.calibration.job import CalibrationJob
from companion.config import Config
from companion.daemon.boards import Boards
from companion.daemon.count_file import CountFile
from companion.daemon.recorder import RecordingFile, StartRecording
from companion.daemon.seats import Seats
from companion.daemon.stored_match import MatchOnDisk
from companion.daemon.system import System
from companion.games import GAMES, find_game
from companion.model.errors import UserError
from companion.model.rules import IllegalAction, Setup
from companion.model.wireless import WirelessDie
from companion.referee.journal import Journal, Played
from companion.referee.match import Match
from companion.screens.tunes import Tune
from companion.shell.host import Count, Depth, Resumption, StoredMatch, Unfinished
from companion.shell.updates import TableUpdates
from companion.shell.wifi import TableWifi
from companion.store.games import Progress, StoredGame
from companion.store.recovery import Recovery
from companion.store.store import Store

RESUMABLE = 5
"""A shelved game is offered until this many more have been started."""
ENTRIES_IN_A_SCAN = 200
"""How much of a stored game is played through between two scans, when it is resumed."""

Site = Callable[[], str | None]
"""Where phones find the web server, such as "http://192.168.1.20:8080", or None while there is no network."""

log = logging.getLogger(__name__)


class TableHost:
    def __init__(self, config: Config, start_recording: StartRecording, system: System) -> None:
        self.now = 0
        self.store = Store(config.data_folder, config.disk)
        self.recovery = Recovery(self.store, config.disk)
        self.recovery.recover_the_latest()
        self.boards = Boards(config)
        self.count_file = CountFile(config.data_folder, config.disk)
        self.site: Site | None = None
        self.wireless_die: WirelessDie | None = None
        self.wifi: TableWifi | None = None
        self.updates: TableUpdates | None = None
        self._config = config
        self._start_recording = start_recording
        self._system = system
        self._latest: MatchOnDisk | None = None
        self._tune: Tune = ()

    @property
    def stored_match(self) -> MatchOnDisk | None:
        return None if self._latest is None or self._latest.closed else self._latest

    def tidy_up(self) -> None:
        """Saves the drift of a game that has ended, so that an idle table never needs to write."""
        if self._latest and self._latest.closed:
            if self._latest.match.journal.entries:
                self.boards.save(self._latest.game.setup.game)
            self._latest = None

    def recover_a_little(self) -> None:
        """Never during a match, whose referee needs the time, and whose own recording is still growing."""
        if self.stored_match is None:
            self.recovery.follow_losses()
            self.recovery.step()

    def take_tune(self) -> Tune:
        tune, self._tune = self._tune, ()
        return tune

    def counted_tickets(self) -> list[str]:
        """The tickets of stored throws, since the table may have stopped before it acknowledged them to the die."""
        entries = (entry for game in reversed(self.interrupted()) for entry in self.store.entries(game.id))
        # A correction stores old throws again, and those must not crowd the latest out of the die's short memory.
        return list(dict.fromkeys(entry.ticket for entry in entries if isinstance(entry, Played) and entry.ticket))

    # Games

    def games(self) -> Sequence[str]:
        return self.boards.present()

    def new_seed(self) -> int:
        return secrets.randbits(64)

    def open(self, setup: Setup, t: int) -> MatchOnDisk:
        game = StoredGame(uuid.uuid4().hex, setup, dated=int(self._system.date()))
        return self._open(game, find_game(setup.game).open_match(setup), self._start_recording(game, []), t)

    def rematch(self, before: StoredMatch, setup: Setup, t: int) -> MatchOnDisk:
        seats = before.seats if isinstance(before, MatchOnDisk) else Seats({})
        stored_match = self.open(setup, t)
        computers = {player: level for player, level in before.preferences.computers.items() if player in setup.players}
        names = {player: name for player, name in before.preferences.names.items() if player in setup.players}
        stored_match.prefer(replace(before.preferences, computers=computers, names=names))
        kept = seats.throwers | seats.claimed.intersection(setup.players)
        stored_match.seats.token_hashes |= {name: seats.token_hashes[name] for name in kept}
        return stored_match

    def unfinished(self) -> Sequence[Unfinished]:
        return [
            Unfinished(game.id, game.setup, game.actions, game.progress is Progress.OPEN, game.played_ms)
            for game in self.resumable()
            if game.setup.game not in GAMES or self._fits_the_board(game.setup)
        ]

    def resume(self, game: Unfinished) -> Resumption:
        while self.recovery.step(game.id):
            yield
        stored = next((each for each in self.resumable() if each.id == game.id), None)
        if stored:
            stored = replace(stored, setup=replace(stored.setup, throws_are_unseen=game.setup.throws_are_unseen))
        try:
            match = (yield from self._read_match(stored)) if stored else None
        except Exception:
            log.exception("The game %s cannot be resumed, since its rules have failed.", game.id)
            return None
        if stored is None or match is None:
            return None
        stored = replace(stored, progress=Progress.OPEN)
        recording = self._start_recording(stored, match.journal.entries)
        try:
            while not recording.write_header():
                yield
        except GeneratorExit:
            recording.discard()
            raise
        stored_match = self._open(stored, match, recording, self.now)
        self.store.reopen(stored)
        return stored_match

    def _read_match(self, stored: StoredGame) -> Generator[None, None, Match | None]:
        game = find_game(stored.setup.game)
        journal, set_aside = Journal(game.start(stored.setup)), self.store.set_aside
        try:
            for batch in self.store.entries_in_batches(stored.id, ENTRIES_IN_A_SCAN):
                if journal.entries:
                    yield
                for entry in batch:
                    journal.append(entry)
        except (IllegalAction, UserError) as error:
            why = f"it breaks the rule {error.rule}." if isinstance(error, IllegalAction) else error
            log.warning("The game %s cannot be resumed: %s", stored.id, why)
            return None
        if len(journal.entries) < stored.actions or self.store.set_aside != set_aside:
            log.warning("The game %s cannot be resumed: its journal could not be read.", stored.id)
            return None
        return game.match_from(stored.setup, journal)

    def shelve(self, game: Unfinished) -> None:
        self.store.set_progress(game.id, Progress.SHELVED)

    def resumable(self) -> list[StoredGame]:
        shelved = [game for game in self.store.recent(RESUMABLE) if game.progress is Progress.SHELVED and game.actions]
        return [*self.interrupted(), *shelved]

    def interrupted(self) -> list[StoredGame]:
        in_play = self.stored_match.game.id if self.stored_match else None
        return [game for game in self.store.left_open(RESUMABLE) if game.id != in_play]

    def _fits_the_board(self, setup: Setup) -> bool:
        try:
            game = find_game(setup.game)
            checked = game.setup(setup.players, setup.rules, setup.layout, setup.seed)
            board = game.board(setup.layout)
        except Exception:
            # This is asked at every start, which a faulty plug-in must not be able to prevent.
            return False
        # A house rule that is newer than the stored game takes its default.
        is_sound = checked == replace(setup, rules={**checked.rules, **setup.rules}, throws_are_unseen=False)
        return is_sound and board == self._config.board(game.name)

    def _open(self, game: StoredGame, match: Match, recording: RecordingFile, t: int) -> MatchOnDisk:
        self.tidy_up()
        for other in self.interrupted():
            if other.id != game.id:
                self.store.set_progress(other.id, Progress.SHELVED)
        seats = Seats(self.store.seats(game.id))
        self._latest = MatchOnDisk(t, game, match, seats, self.store, recording, self._system.date)
        return self._latest

    # The table

    @property
    def count(self) -> Count:
        return self.count_file.count

    def keep_count(self, count: Count) -> None:
        self.count_file.keep(count)

    def play(self, tune: Tune) -> None:
        self._tune = tune

    def is_calibrated(self, game: str) -> bool:
        return self.boards.gauge(game) is not None

    def calibrate(self, game: str, depth: Depth, t: int, cell: str | None = None) -> CalibrationJob:
        if cell is not None:
            job = CalibrationJob.redo(self._config, GAMES[game], [cell])
        else:
            jobs = {Depth.ZERO: CalibrationJob.zero, Depth.CHECK: CalibrationJob.check, Depth.WALK: CalibrationJob.walk}
            job = jobs[depth](self._config, GAMES[game])
        self.boards.calibrate(job)
        return job

    def network_addresses(self) -> Sequence[str]:
        return self._system.addresses()

    def shut_down(self) -> None:
        self._system.shut_down()

    # Phones

    @property
    def phones(self) -> TableHost | None:
        return self if self.site else None

    def watch_address(self) -> str | None:
        site = self.site() if self.site else None
        return site.upper() if site else None

    def seat_address(self, player: str) -> str | None:
        site, stored_match = self.watch_address(), self.stored_match
        return f"{site}/S/{stored_match.seats.code(player, self.now)}" if site and stored_match else None

    def claimed_seats(self) -> frozenset[str]:
        return self.stored_match.seats.claimed if self.stored_match else frozenset()

    def die_address(self) -> str | None:
        site, stored_match = self.watch_address(), self.stored_match
        return f"{site}/D/{stored_match.seats.die_code(self.now)}" if site and stored_match else None

    def throwers(self) -> frozenset[str]:
        return self.stored_match.seats.throwers if self.stored_match else frozenset()
