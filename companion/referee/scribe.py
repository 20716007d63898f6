"""Writes the journal, and tells the table of each change to it. Nothing is final that the journal has not taken."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Generic

from companion.model.messages import Message, name, sentence
from companion.referee.events import Corrected, Event, Final, Foul, Over, Restored, Seen
from companion.referee.explainer import Explainer, Told
from companion.referee.history import History, Note, Signal, shared_length
from companion.referee.journal import Journal, Played, Positioned, S, Undone
from companion.referee.timer import Timer
from companion.referee.view import View

RECENT = 8
"""How many actions back the panel may want to look."""
UNSEEN = ("throw", "end", "discard")
"""Actions that no board shows."""


class Scribe(Generic[S]):
    def __init__(self, journal: Journal[S], explainer: Explainer[S], timer: Timer) -> None:
        self.journal = journal
        self.events: list[Event] = []
        self._explainer = explainer
        self._timer = timer
        self._is_foul_called = False
        self._seen: list[tuple[str, str]] = []
        self._counted: deque[Signal] = deque(maxlen=2 * RECENT)

    def tell(self, event: Event) -> None:
        self.events.append(event)
        if isinstance(event, Foul | Restored):
            self._is_foul_called = isinstance(event, Foul)

    def has_counted(self, signal: Signal) -> bool:
        return any(signal is counted for counted in self._counted)

    def write(self, old: Sequence[Note], new: Sequence[Note], why: Message | None, *, calls_fouls: bool) -> None:
        """The journal ends in `old`, and is to end in `new`. `why` replaces the usual words for a correction."""
        shared = shared_length(old, new)
        if shared < len(old):
            self.take_back(len(old) - shared, sentence("I misread the game, and have put that right."))
        for note in new[shared:]:
            change = note.change
            self.journal.append(change)
            if note.signal:
                self._counted.append(note.signal)
            if isinstance(change, Played):
                self._report(change)
            elif isinstance(change, Positioned):
                # Players may go on so quickly that a foul has stood before there was time to call it.
                if change.foul and calls_fouls and not self._is_foul_called:
                    self.tell(Foul(self._timer.now, change.foul, _why(change)))
                self.tell(Corrected(self._timer.now, why or _why(change)))
        if any(note.has_stood or note.signal for note in new[shared:]):
            self._is_foul_called = False
        if shared < len(new):
            self.report_if_over()

    def take_back(self, count: int, why: Message) -> None:
        self.journal.append(Undone(count))
        self.tell(Corrected(self._timer.now, why, count))

    def report_if_over(self) -> None:
        state = self.journal.state
        if state.turn is None:
            self.tell(Over(self._timer.now, tuple(state.places), state.standing()))

    def show(self, history: History, final: int) -> None:
        """Announces the moves that have newly come to show. `final` of the history's notes are in the journal."""
        if history.is_guess:
            return
        told = [(each.before.turn or "", each.action) for each in self._open(history, final)[1]]
        moves, known = [move for move in told if not move[1].startswith(UNSEEN)], list(self._seen)
        for move in moves:
            if move in known:
                known.remove(move)
            else:
                self.tell(Seen(self._timer.now, *move))
        self._seen = moves

    def forget_seen(self) -> None:
        self._seen = []

    def recent(self) -> list[Told[S]]:
        """The journal's last actions since it was last corrected."""
        journal, told = self.journal, []
        for back in range(1, min(RECENT, len(journal.changes)) + 1):
            change = journal.changes[-back]
            if not isinstance(change, Played):
                break
            told.append(Told(journal.states[-1 - back], change.action))
        return told[::-1]

    def state_shown(self, history: History) -> S:
        state: S = history.with_actions_noted().moment.state
        return state

    def view(self, history: History, final: int, player: str | None) -> View:
        state, told = self._open(history, final)
        view = self._explainer.view(state, [*self.recent(), *told], self.journal.state, history.pieces, player)
        changes = [*self.journal.changes[-2:], *(note.change for note in history.with_actions_noted().notes[final:])]
        is_worked_out = any(isinstance(change, Played) and change.worked_out for change in changes[-2:])
        return replace(view, throw_is_worked_out=True) if view.throw and is_worked_out else view

    def _open(self, history: History, final: int) -> tuple[S, list[Told[S]]]:
        """The game with all that shows, and the actions by which it goes beyond the journal."""
        shown = history.with_actions_noted()
        notes = shown.notes[final:]
        return shown.moment.state, [Told(n.before, n.change.action) for n in notes if isinstance(n.change, Played)]

    def _report(self, change: Played) -> None:
        move = change.player, change.action
        if move in self._seen:
            self._seen.remove(move)
        elif not change.action.startswith(UNSEEN):
            self.tell(Seen(self._timer.now, *move))
        standing = self.journal.state.standing() if change.action == "end" else {}
        self.tell(Final(self._timer.now, *move, standing, bool(change.worked_out)))


def _why(change: Positioned) -> Message:
    if change.player is None:
        return sentence("A piece was not where I thought. I go by the board.")
    if change.foul:
        return sentence("Play went on, so the foul by {player} stands.", player=name(change.player))
    return sentence("{player} did not throw, and the turn has passed.", player=name(change.player))
