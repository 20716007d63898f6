"""The quiet word for a board that has rested a while without being plain: no foul, but worth putting right."""

from __future__ import annotations

from typing import Any

from companion.model.messages import headline, line, name, sentence
from companion.referee.beam import Beam
from companion.referee.events import Hint
from companion.referee.explainer import Verdict
from companion.referee.history import History
from companion.referee.pieces import LINK, OFF, Carry
from companion.referee.repair import errands, missing_piece, nearest
from companion.referee.scribe import Scribe
from companion.referee.timer import Timer
from companion.referee.view import Notice, Step, Tone
from companion.sensing.senses import TRAVEL_MS

HINT_MS = 3000
FORGOTTEN_MS = 20_000
"""Play goes on round a piece that cannot be felt, so the panel stops asking for it."""
YOUR_THROW = headline("YOUR THROW?")


class Hints:
    def __init__(self, scribe: Scribe[Any], timer: Timer) -> None:
        self.notice: Notice | None = None
        self._scribe = scribe
        self._timer = timer
        self._upside_down: set[str] = set()
        """The pieces that have had their one hint about it."""

    def advise(self, beam: Beam, shown: History) -> None:
        """A hint sounds once, and shows for as long as it holds."""
        hint = self._hint(beam, shown)
        if hint and hint != self.notice:
            self._scribe.tell(Hint(self._timer.now, hint.sentence))
        self.notice = hint

    def _hint(self, beam: Beam, shown: History) -> Notice | None:
        if shown.reading.remark:
            return Notice(Tone.HINT, *shown.reading.remark, player=shown.moment.state.turn)
        hint = _throw_to_come(shown) or _half_done(beam, shown) or _missing(beam, shown)
        if hint is None:
            return self._turn_over(beam, shown)
        is_travelling = any(shown.pieces[place] == (LINK,) for place in shown.missing)
        return hint if hint == self.notice or self._timer.has_rested(TRAVEL_MS if is_travelling else HINT_MS) else None

    def _turn_over(self, beam: Beam, shown: History) -> Notice | None:
        for place in sorted(beam.evidence.picture.upside_down & shown.pieces.keys() - shown.strangers):
            piece, *others = set(shown.pieces[place])
            text = sentence("{piece} has its magnet upside down. Turn it over.", piece=name(piece))
            hint = Notice(Tone.HINT, headline("TURN IT OVER"), text, Step(line("This one"), None, place, piece))
            is_new = piece not in self._upside_down and not others and self._timer.has_rested(HINT_MS // 3)
            if is_new or (hint == self.notice and shown.moved_at <= self._timer.stirred_at):
                self._upside_down.add(piece)
                return hint
        return None


def _throw_to_come(history: History) -> Notice | None:
    player = history.moment.state.turn
    if not history.is_ahead_of_its_throw or history.reading.verdict is Verdict.FOUL or history.missing:
        return None
    text = sentence("{player}, what did you throw?", player=name(player))
    return Notice(Tone.HINT, YOUR_THROW, text, player=player)


def _half_done(beam: Beam, history: History) -> Notice | None:
    if history.reading.verdict is not Verdict.UNFINISHED or history.missing or history.pieces == history.moment.pieces:
        return None
    blame, state = beam.turns.blame(history), history.moment.state
    to_do = errands(beam.evidence, history.pieces, blame.wanted)
    if not blame.advice or not to_do:
        return None
    return Notice(Tone.HINT, *blame.advice, beam.explainer.step(state, to_do[0]), blame.player)


def _missing(beam: Beam, history: History) -> Notice | None:
    evidence = beam.evidence
    for place in sorted(history.missing, key=lambda place: history.pieces[place] != (LINK,)):
        piece = missing_piece(evidence, history.pieces, place)
        if piece == LINK:
            return Notice(Tone.HINT, headline("LINK UP"), sentence("Push the two boards together, edge to edge."))
        last = evidence.picture.touches.get(place, (None,))[-1]
        here = Step(line("It belongs here"), None, place, piece)
        if history.moved_at > max(last.end if last else 0, history.guessed_at) + FORGOTTEN_MS:
            continue
        if last is None or last.by_hand or place in evidence.picture.doubtful:
            text = sentence("I cannot feel {piece}. Stand it in the middle of its square.", piece=name(piece))
            return Notice(Tone.HINT, headline("WHERE IS IT?"), text, here)
        source = nearest(evidence, place, evidence.strangers(history.pieces))
        if source == OFF:
            text = sentence("The table was bumped. Put each piece back in the middle of its square.")
            return Notice(Tone.HINT, headline("BUMP!"), text, here)
        step = beam.explainer.step(history.moment.state, Carry(piece, source, place))
        text = sentence("{piece} has slipped. Put it back.", piece=name(piece))
        return Notice(Tone.HINT, headline("DID IT SLIP?"), text, step)
    return None
