"""Bringing lost games back from their recordings, a little at a time, so that the table can be used meanwhile.

The games still to do are listed in a file, so a restart goes on with them. Nothing stored is ever replaced: a game is
only added, or made longer.
"""

from __future__ import annotations

import logging
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from companion.config.disk import Disk
from companion.config.files import read_versioned, write_versioned
from companion.model.errors import UserError
from companion.referee.journal import Entry
from companion.store.foul_count import FoulCount
from companion.store.games import Progress, StoredGame
from companion.store.recording import open_recording
from companion.store.recording_folder import RecordingFolder
from companion.store.store import Store

VERSION = 1
INPUTS_IN_A_STEP = 50
_MOST_BYTES = 2**24

log = logging.getLogger(__name__)


class Recovery:
    def __init__(self, store: Store, disk: Disk) -> None:
        self._store = store
        self._disk = disk
        self._recordings = RecordingFolder(store.path.parent)
        self._path = store.path.with_name(f"{store.path.name}-to-recover")
        self._numbers = self._read_list()
        """The games to do, the latest last, each with the number that keeps its place among the others."""
        self._replays: dict[str, Iterator[None]] = {}
        self._losses_met = 0
        self._recovered = 0

    @property
    def pending(self) -> bool:
        return bool(self._numbers)

    def recover_the_latest(self) -> None:
        """All at once, since a game that was in play has to be offered as soon as the table starts."""
        self.follow_losses()
        for game_id in list(self._numbers)[-1:]:
            while self.step(game_id):
                pass

    def follow_losses(self) -> None:
        """Lists the games to look for, if the store has lost any since the last call."""
        store = self._store
        if store.losses == self._losses_met or store.failure:
            return
        progress = store.read(lambda games: games.progress_of_all()) or {}
        wanted = [each for each in self._recordings.games() if progress.get(each) is not Progress.FINISHED]
        first = store.reserve_numbers(len(wanted)) if wanted else 0
        if first is not None:
            self._losses_met, self._replays = store.losses, {}
            self._numbers = {game_id: number for number, game_id in enumerate(wanted, first)}
            self._write_list()

    def step(self, game_id: str | None = None) -> bool:
        """Replays a little of that game, or else of the latest. False if there was nothing to do."""
        game_id = game_id or next(reversed(self._numbers), "")
        if game_id not in self._numbers or self._store.failure:
            return False
        try:
            next(self._replays.setdefault(game_id, self._recover(game_id)))
        except StopIteration:
            del self._replays[game_id], self._numbers[game_id]
            if not self._numbers:
                self._write_list()
        return True

    def _recover(self, game_id: str) -> Iterator[None]:
        stored = self._store.read(lambda games: games.with_id(game_id))
        if stored and stored.progress is Progress.FINISHED:
            return
        found = yield from _replay(game_id, self._recordings.of_game(game_id))
        if found is None:
            return
        game, entries = found
        kept = self._store.entries(game_id)
        if len(entries) <= len(kept):
            return
        if entries[: len(kept)] != kept:
            log.warning("The game %s stays as it is stored, since its recording replays differently.", game_id)
            return
        if game.progress is Progress.OPEN and not self._recordings.is_latest(game_id):
            game = replace(game, progress=Progress.SHELVED)
        if stored:
            game = replace(game, preferences=stored.preferences)
        self._store.save(replace(game, number=self._numbers[game_id]), entries, self._store.seats(game_id))
        self._recovered += 1

    def _read_list(self) -> dict[str, int]:
        with suppress(UserError, KeyError, TypeError, ValueError, AttributeError):
            if body := read_versioned(self._path, VERSION, _MOST_BYTES):
                return {game_id: int(number) for game_id, number in body["games"].items()}
        return {}

    def _write_list(self) -> None:
        # Without the list, only a restart in the middle would leave games out.
        with suppress(OSError):
            if self._numbers:
                self._disk.run(lambda: write_versioned(self._path, VERSION, {"games": self._numbers}))
            else:
                log.warning("Games brought back from their recordings: %d.", self._recovered)
                self._recovered = 0
                self._disk.run(self._path.unlink)


def _replay(game_id: str, paths: list[Path]) -> Generator[None, None, tuple[StoredGame, list[Entry]] | None]:
    """Each match's recording begins with the journal so far. The earlier ones add their fouls and their time."""
    found, played_ms = None, 0
    fouls = FoulCount()
    for path in paths:
        try:
            recording, dated = open_recording(path), int(path.stat().st_mtime)
        except (UserError, OSError) as error:
            log.warning("%s", error)
            continue
        except Exception:
            log.exception("The rules have failed on %s.", path.name)
            continue
        match, first, last = recording.match, None, 0
        try:
            for count, given in enumerate(recording.inputs()):
                first, last = given.t if first is None else first, given.t
                fouls.add(match.handle(given))
                if count % INPUTS_IN_A_STEP == 0:
                    yield
        except UserError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("The rules have failed on %s. What came before that is kept.", path.name)
        played_ms += last - (first or 0)
        journal, state = match.journal, match.journal.state
        unfinished = Progress.OPEN if recording.cut_short else Progress.SHELVED
        progress = unfinished if state.turn else Progress.FINISHED
        summary = (progress, len(journal.changes), played_ms, fouls.by_rule, tuple(state.places), dated)
        found = StoredGame(game_id, match.setup, *summary), journal.entries
    return found
