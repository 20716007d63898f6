"""The policy: which history the table shows, and how much of it is final.

The journal follows the cheapest history, as far as the players have gone on from it. Where another history comes to
lead that differs in what was final, the journal is corrected.
"""

from __future__ import annotations

from itertools import takewhile
from typing import Generic

from companion.model.board import Board, Role
from companion.model.messages import Message
from companion.referee import prices
from companion.referee.beam import Beam
from companion.referee.confusion import LOST, Confusion
from companion.referee.events import Hint, Question, Receipt
from companion.referee.evidence import MISSED_MS, PONDER_MS, Evidence, Magnets
from companion.referee.explainer import SLOW_FOUL_MS, Explainer, Verdict
from companion.referee.fouls import Fouls
from companion.referee.hints import HINT_MS, Hints
from companion.referee.history import History, Moments, Signal, shared_length
from companion.referee.inputs import Throw
from companion.referee.journal import Journal, S
from companion.referee.pace import LANDING_AFTER_SIGNAL_MS
from companion.referee.pieces import LINK, Pieces
from companion.referee.questions import NEW_GAME, Doubt, doubt_about, is_set_afresh
from companion.referee.repair import errands
from companion.referee.scribe import Scribe
from companion.referee.timer import Timer
from companion.referee.view import Notice, View
from companion.sensing.debouncer import GLITCH_MS
from companion.sensing.picture import Picture
from companion.sensing.senses import LONGEST_WAIT_MS, Senses

OK_HOLD_MS = 550
"""`ok` may come this long before the last piece lands."""
THROW_HOLD_MS = 1100
HANDOVER_MS = 900
"""How long the next player's piece must rest to end a turn that had no signal."""
REVISE_MS = 1000
LAST_MOVE_MS = 1500
PLACED_MS = 5000
LAST_LAPSES = ((4500, 2.0), (20_000, 10.0))
"""After this long at rest, a history that ends the game is believed, though it is this much dearer."""


class Referee(Generic[S]):
    def __init__(self, journal: Journal[S], board: Board, explainer: Explainer[S], opening: S) -> None:
        self.senses = Senses(board)
        self.timer = Timer(self.senses)
        self.scribe = Scribe(journal, explainer, self.timer)
        self.fouls = Fouls(self.scribe, self.timer)
        self.hints = Hints(self.scribe, self.timer)
        self.doubt: Doubt | None = None
        self.waiting: list[Signal] = []
        """Signals that have no verdict yet, oldest first."""
        self._unheard: list[Signal] = []
        """Those of them that came while the board was settling, so that no history knows of them yet."""
        self._explainer = explainer
        self._magnets = Magnets(board)
        self._moments = Moments(explainer)
        self._opening = opening
        self._guessed_at = self._ending_tried_at = 0
        self.restart()

    def restart(self, pieces: Pieces | None = None) -> None:
        """Forgets every history but the journal's, with the board as the game has it or as given."""
        self.answer_signals()
        self.fouls.notice = self.hints.notice = self.doubt = None
        self.scribe.forget_seen()
        self._confusion = Confusion(self.scribe.journal)
        self.beam = self.new_beam(pieces)
        self.shown = self.beam.histories[0]
        """The history that the table shows."""

    def new_beam(self, pieces: Pieces | None = None) -> Beam:
        moment, recent = self._moments.of(self.scribe.journal.state), self.scribe.recent()
        evidence = Evidence(self._magnets, self.senses.picture, self._magnets.unused(moment.pieces))
        start = History.at(moment, pieces or moment.pieces, recent[-1] if recent else None, evidence, self.timer.now)
        return Beam(self._moments, evidence, start)

    def hear(self, signal: Signal) -> None:
        self.waiting.append(signal)
        self._unheard.append(signal)

    def see(self, picture: Picture, *, is_playing: bool) -> None:
        evidence = Evidence(self._magnets, picture, self.beam.evidence.ignored)
        self.beam.see(evidence, self._unheard, self.timer.now, evidence.arrivals() if is_playing else ())
        self._unheard = []

    def look(self) -> None:
        """Called on each picture, signal and alarm during play."""
        timer, beam = self.timer, self.beam
        if self._unheard and not (timer.is_still() or timer.has_waited(self._unheard[0].t, LONGEST_WAIT_MS)):
            return
        while self._unheard:
            beam.hear(self._unheard.pop(0), timer.now)
        self._guess_in_time()
        leader = beam.rank(timer.now)
        decided = list(takewhile(lambda signal: self._is_decided(signal, leader), self.waiting))
        if len(decided) < len(self.waiting):
            counted = [count for count, note in enumerate(leader.notes, 1) if any(note.signal is s for s in decided)]
            if counted and beam.agrees(leader):
                self._commit(leader, max(counted[-1], len(beam.final)))
                self.answer_signals(len(decided))
        elif beam.agrees(leader) or decided or (timer.has_waited(leader.moved_at, REVISE_MS) and timer.is_still()):
            self._follow(self._closed_by_itself(leader) or leader)
            self.answer_signals()
            self._speak()

    def answer_signals(self, count: int | None = None) -> None:
        """Gives the oldest their verdicts, or all. Those that the journal has not counted are refused."""
        for signal in self.waiting[:count]:
            if isinstance(signal, Throw):
                has_counted = self.scribe.has_counted(signal)
                self.scribe.tell(Receipt(self.timer.now, signal.ticket, has_counted))
                if not has_counted:
                    self.beam.refuse(signal)
        del self.waiting[:count], self._unheard[:]

    def view(self, player: str | None) -> View:
        return self.scribe.view(self.shown, len(self.beam.final), player)

    def notice(self) -> Notice | None:
        return self.fouls.notice or (self.doubt.notice if self.doubt else self.hints.notice)

    def make_final(self, history: History, why: Message | None = None) -> None:
        """On the players' word. It must have grown from `shown`, and every other history is dropped."""
        self.beam.histories = [history]
        self._commit(history, len(history.notes), why)

    # Waiting for the board

    def _guess_in_time(self) -> None:
        """A piece that stays away grows dearer, which can change the order with nothing new to see."""
        timer = self.timer
        if any(history.in_hand for history in self.beam.histories):
            timer.has_rested(MISSED_MS[1])
            if self._guessed_at <= timer.stirred_at and timer.has_rested(SLOW_FOUL_MS):
                self._guessed_at = timer.now
                self.beam.guess(timer.now)

    def _is_decided(self, signal: Signal, leader: History) -> bool:
        """Whether waiting longer could not change what a signal means."""
        beam, timer, uses_die = self.beam, self.timer, self._explainer.uses_die
        if timer.has_waited(signal.t, LANDING_AFTER_SIGNAL_MS):
            return timer.is_still() or timer.has_waited(signal.t, LANDING_AFTER_SIGNAL_MS + GLITCH_MS)
        close = [each for each in beam.histories if beam.price(each) < beam.price(leader) + prices.CLEAR_LEAD]
        notes = leader.notes[: leader.confirmed]
        is_clear = all(each.notes[: len(notes)] == notes for each in close) and leader.guessed_at < signal.t
        if uses_die and is_clear and leader.ignored is None:
            return True
        is_refused = self.fouls.notice and leader.ignored and leader.moved_at < self.fouls.called_at
        if is_refused and not leader.in_hand and timer.is_still():
            return True
        if not (timer.has_waited(signal.t, THROW_HOLD_MS if uses_die else OK_HOLD_MS) and timer.is_still()):
            return False
        return not any(self._awaits_a_piece(each, signal) for each in close)

    def _awaits_a_piece(self, history: History, signal: Signal) -> bool:
        """In a game with a die only a bounced piece takes long, since it goes last."""
        evidence = self.beam.evidence
        if not self._explainer.uses_die:
            lifts = [evidence.lifted_at(place) for place in history.missing if history.pieces[place] != (LINK,)]
            return any(lift is not None and signal.t - PONDER_MS <= lift <= signal.t + OK_HOLD_MS for lift in lifts)
        if history.reading.verdict is not Verdict.UNFINISHED or history.pieces == history.moment.pieces:
            return False
        to_do = errands(evidence, history.pieces, self.beam.turns.blame(history).wanted)
        return bool(to_do) and self._magnets.role[to_do[0].target] is Role.SPOT

    def _closed_by_itself(self, leader: History) -> History | None:
        """What no signal will come for: the game's last move, and a pawn that is placed."""
        closed = leader.with_actions_noted() if leader.reading.verdict is Verdict.LEGAL else None
        if closed and closed.moment.state.turn is None:
            is_unsure = leader.reading.actions and (leader.in_hand or leader.is_guess)
            is_due = self.timer.has_waited(leader.moved_at, MISSED_MS[1] if is_unsure else LAST_MOVE_MS)
        elif closed and leader.reading.actions and not self._explainer.uses_die:
            needs_ok = self._explainer.ending(leader.moment.state, closed.moment.state)
            is_due = not needs_ok and self.timer.has_waited(leader.moved_at, PLACED_MS)
        else:
            closed, is_due = self._unproven_ending(leader) if self.fouls.notice or leader.in_hand else None, True
        if closed is None or not is_due:
            return None
        self.beam.histories[0] = closed._replace(confirmed=len(closed.notes)).read()
        return self.beam.histories[0]

    def _unproven_ending(self, leader: History) -> History | None:
        """A lapse in the game's last move. No later play will prove it, so the players' silence has to."""
        for wait, doubt in LAST_LAPSES:
            if self._ending_tried_at < self.timer.stirred_at + wait and self.timer.has_rested(wait):
                self._ending_tried_at = self.timer.now
                # Players take a while to read of a foul, but nobody holds on to a piece that is not to move.
                allowed = doubt if self.fouls.notice else LAST_LAPSES[-1][1]
                if ending := self.beam.cheapest_ending(self.beam.price(leader) + allowed):
                    return ending
        return None

    # The journal

    def _follow(self, leader: History) -> None:
        count, start = leader.confirmed, shared_length(leader.notes, self.beam.final)
        if count < len(leader.notes) and self._has_taken_over(leader):
            count = len(leader.notes)
        self.shown = leader
        if count > start or start < len(self.beam.final):
            self._commit(leader, max(count, start))
            self._ask(doubt_about(leader.notes[start:count], leader, self.view(None).last, self.beam, self.timer.now))
        self.scribe.show(self.shown, len(self.beam.final))

    def _has_taken_over(self, leader: History) -> bool:
        """Whether the next player has plainly begun, which ends the turn before without a signal."""
        if leader.reading.verdict is not Verdict.LEGAL or self._explainer.awaits_throws:
            return False
        player, before = leader.with_actions_noted().notes[-1].before.turn, leader.moment.pieces
        if not any(player in names and names != before.get(place) for place, names in leader.pieces.items()):
            return False
        was_placing = not self._explainer.uses_die and not self._explainer.ending(
            leader.notes[-1].before, leader.moment.state
        )
        return bool(leader.reading.actions) and (was_placing or self.timer.has_waited(leader.moved_at, HANDOVER_MS))

    def _commit(self, history: History, count: int, why: Message | None = None) -> None:
        final = history.notes[:count]
        if any(note.has_stood for note in final[shared_length(final, self.beam.final) :]):
            self.fouls.notice = None
        self.scribe.write(self.beam.final, final, why, calls_fouls=not self._confusion.is_lost)
        self._confusion.review()
        self.shown, self.doubt = self.beam.settle(history, count), None

    # Speaking

    def _speak(self) -> None:
        if self.scribe.journal.state.turn is None:
            self.restart()
        elif is_set_afresh(self.beam, self.shown, self._opening):
            if self.doubt is not NEW_GAME and self.timer.has_rested(HINT_MS):
                self.fouls.notice = self.hints.notice = None
                self._ask(NEW_GAME)
        elif self._confusion.is_lost:
            if self.hints.notice is not LOST:
                self.scribe.tell(Hint(self.timer.now, LOST.sentence))
            self.fouls.notice, self.hints.notice, self.doubt = None, LOST, None
        else:
            self.doubt = None if self.doubt is NEW_GAME else self.doubt
            self.fouls.judge(self.beam, self.shown)
            if self.fouls.notice:
                self.hints.notice = None
            else:
                self.hints.advise(self.beam, self.shown)

    def _ask(self, doubt: Doubt | None) -> None:
        self.doubt = doubt
        if doubt:
            self.scribe.tell(Question(self.timer.now, doubt.notice.sentence))
