"""A match with its recording and its place in the store.

Whatever a match adds to its journal is synced before its events are returned. The die is answered, the buzzer sounded
and the panel drawn from those events, so nothing can be acknowledged or shown before it is safe.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace

from companion.daemon.recorder import RecordingFile
from companion.daemon.seats import Claim, Seats
from companion.model.preferences import Preferences
from companion.referee.events import Event
from companion.referee.inputs import Input
from companion.referee.match import Match
from companion.store.foul_count import FoulCount
from companion.store.games import Progress, StoredGame
from companion.store.store import Store

log = logging.getLogger(__name__)


class MatchOnDisk:
    def __init__(
        self,
        t: int,
        game: StoredGame,
        match: Match,
        seats: Seats,
        store: Store,
        recording: RecordingFile,
        date: Callable[[], float],
    ) -> None:
        self.game = game
        """As last stored."""
        self.match = match
        self.seats = seats
        self.closed = False
        self._store = store
        self._recording = recording
        self._date = date
        self._began = t - game.played_ms
        self._stored_entries = len(match.journal.entries)
        self._fouls = FoulCount(game.fouls)

    @property
    def id(self) -> str:
        return self.game.id

    def handle(self, given: Input) -> list[Event]:
        self._recording.write(given)
        return self._committed(given.t, self.match.handle(given))

    def advance(self, t: int) -> list[Event]:
        return self._committed(t, self.match.advance(t))

    def claim_seat(self, code: str, t: int) -> Claim | None:
        claim = self.seats.claim(code, t)
        if claim:
            self._save(self.game)
        return claim

    def claim_die(self, code: str, t: int) -> str | None:
        token = self.seats.claim_die(code, t)
        if token:
            self._save(self.game)
        return token

    @property
    def preferences(self) -> Preferences:
        return self.game.preferences

    def prefer(self, preferences: Preferences) -> None:
        if preferences != self.preferences:
            self.game = replace(self.game, preferences=preferences)
            if self._is_worth_storing:
                self._save(self.game)

    @property
    def _is_worth_storing(self) -> bool:
        return bool(self._stored_entries or self.seats.token_hashes)

    def played_ms(self, t: int) -> int:
        return t - self._began

    def close(self, t: int) -> None:
        """The players have left it."""
        self._end(Progress.SHELVED)

    def interrupt(self) -> None:
        """The table is stopping, and will offer this game when it starts."""
        self._end(Progress.OPEN)

    def _end(self, unless_finished: Progress) -> None:
        self.closed = True
        self._recording.close()
        if self._recording.failure:
            log.warning("%s", self._recording.failure)
        if self.game.progress is not Progress.FINISHED and self._is_worth_storing:
            self._save(replace(self.game, progress=unless_finished))

    def _committed(self, t: int, events: list[Event]) -> list[Event]:
        self._fouls.add(events)
        journal = self.match.journal
        if len(journal.entries) > self._stored_entries:
            self._save(
                replace(
                    self.game,
                    progress=Progress.OPEN if journal.state.turn else Progress.FINISHED,
                    actions=len(journal.changes),
                    played_ms=self.played_ms(t),
                    places=tuple(journal.state.places),
                    dated=int(self._date()),
                )
            )
        if events:
            self._recording.flush(t)
        return events

    def _save(self, game: StoredGame) -> None:
        self.game = replace(game, fouls=self._fouls.by_rule)
        self._store.save(self.game, self.match.journal.entries, self.seats.token_hashes)
        self._stored_entries = len(self.match.journal.entries)
