"""Notices when the referee has lost the game, so that it says so once instead of calling foul after foul.

Players seldom let several fouls stand in a row. Far more often, pieces of different colours have been taken for each
other, and every move of theirs now looks wrong.
"""

from __future__ import annotations

from typing import Any

from companion.model.messages import headline, sentence
from companion.referee.journal import Journal, Positioned
from companion.referee.view import Notice, Tone

LINES = 30
"""How far back in the journal it looks: about three rounds of four players."""
MOST_STOOD = 3

LOST = Notice(Tone.HINT, headline("I AM LOST"), sentence("I call no fouls for now. Pause, and put things right."))


class Confusion:
    def __init__(self, journal: Journal[Any]) -> None:
        self.is_lost = False
        self._journal = journal
        self._trusted = len(journal.changes)
        """What stood before the players last had their say does not count."""

    def review(self) -> None:
        changes = self._journal.changes
        recent = changes[max(self._trusted, len(changes) - LINES) :]
        stood = sum(isinstance(change, Positioned) and change.foul is not None for change in recent)
        self.is_lost = stood > (0 if self.is_lost else MOST_STOOD)
