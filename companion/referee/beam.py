"""The few cheapest histories of the game. Each picture, throw and `ok` grows them all, and the dearest fall off.

Work is bounded by count and never by the clock, so a replay is exact on any machine.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from companion.referee import pace, prices
from companion.referee.carrying import Carrying
from companion.referee.evidence import CARRY_MS, Evidence
from companion.referee.history import History, Moments, Note, Signal, shared_length
from companion.referee.landing import Landing
from companion.referee.pieces import OFF
from companion.referee.search import Branch, Search
from companion.referee.turns import Turns
from companion.sensing.picture import Touch


class Effort(NamedTuple):
    width: int
    work: int
    """How many steps the search may take for one picture or signal."""
    arrivals: int
    """More than this in one picture is a spill, of which only the end is read."""


USUAL = Effort(12, 140, 6)
IN_DISORDER = Effort(4, 40, 1)
"""When nothing on the board makes sense, searching harder finds nothing, and would hold up the scan."""
DISORDER = 14.0
MOST_STRANGERS = 2
FADING = 0.75
"""The share of the disorder that is left after each step."""
LONGEST_DOUBT = 60
"""In journal lines. Players would not follow a correction that reaches further back."""


class Beam:
    def __init__(self, moments: Moments[Any], evidence: Evidence, start: History) -> None:
        explainer = moments.explainer
        self.turns = Turns(explainer)
        self.evidence = evidence
        self.histories = [start]
        """The cheapest first."""
        self.final: tuple[Note, ...] = ()
        """What the journal has of their notes."""
        self.explainer = explainer
        self._carrying = Carrying(explainer, evidence)
        self._signal_at = -pace.EARLIEST_SIGNAL_MS
        self._refused: Signal | None = None
        self._now = 0
        self._search = Search(moments, self.price)
        self._disorder = 0.0
        """What the cheapest history has lately had to pay."""
        # With an ordinary die, no throw will come to say that play has gone on without a piece.
        self._dearest_missing = prices.MISSING_AT_SIGNAL if explainer.throws_are_unseen else prices.MISSING

    def price(self, history: History) -> float:
        price = self._paid(history) + history.reading.price
        for place in history.in_hand if history.missing else ():
            price += self.evidence.overdue(place, self._now, self._dearest_missing)
        return price

    def _paid(self, history: History) -> float:
        """The part of its price that no landing can win back."""
        return history.cost if self.agrees(history) else history.cost + prices.REVISION

    def agrees(self, history: History) -> bool:
        return history.notes[: len(self.final)] == self.final

    def rank(self, now: int) -> History:
        """Sorts the histories as they stand now, and returns the cheapest."""
        self._now = now
        self.histories.sort(key=self.price)
        return self.histories[0]

    def see(self, evidence: Evidence, signals: Sequence[Signal], now: int, arrivals: Sequence[Touch]) -> None:
        """Takes in a picture, and the signals that came while it was settling."""
        if self._lacks_signals(self.histories[0]) and any(touch.gain for touch in arrivals):
            self.guess(arrivals[0].start - CARRY_MS)
        self.evidence, self._carrying, self._now = evidence, Carrying(self.explainer, evidence), now
        self.histories = [self._carrying.updated(history) for history in self.histories]
        if any(touch.fills and touch.by_hand for touch in arrivals):
            self._charge_for_what_stays_amiss()
        arrivals, waiting = arrivals[-self._effort.arrivals :], list(signals)
        for index, touch in enumerate(arrivals):
            while waiting and waiting[0].t < touch.end:
                self.hear(waiting.pop(0), now, [each.place for each in arrivals[index:]])
            later = [each.place for each in arrivals[index + 1 :]]
            self._keep(self._landing(touch, later).accounts(self.histories), 2 / (len(arrivals) + 1))
        for signal in waiting:
            self.hear(signal, now)

    def hear(self, signal: Signal, now: int, later: Sequence[str] = ()) -> None:
        if not later:
            self.guess(now)
        state = self.histories[0].moment.state
        self.turns.bystanders = set(state.players) - {state.turn}
        since_last, self._signal_at = signal.t - self._signal_at, signal.t
        self._keep(
            grown
            for history in self.histories
            for grown in self.turns.signalled(history, signal, since_last, self._search.room(history), self.evidence)
        )

    def refuse(self, throw: Signal) -> None:
        """The die has said that it does not count. Only players who leave a foul standing are likely to play it."""

        def defies(history: History) -> bool:
            notes = history.notes[len(self.final) :]
            return any(note.signal is throw for note in notes) and not any(note.has_stood for note in notes)

        self._refused = throw
        self.histories = [h._replace(cost=h.cost + prices.REVISION) if defies(h) else h for h in self.histories]

    def guess(self, now: int) -> None:
        """Lets the pieces that have not turned up by then land where they cannot be felt."""
        self._now = now
        disorder, likeliest = self._disorder, self.histories[: self._effort.width // 2]
        self._keep(chain(self.histories, *(self._guesses(history, now) for history in likeliest)), 0.5)
        self._disorder = disorder

    def _charge_for_what_stays_amiss(self) -> None:
        """Only the difference counts, so what no history can explain adds nothing to the disorder."""
        owed = [prices.STILL_AMISS * (len(history.hidden) + len(history.strangers)) for history in self.histories]
        self.histories = [
            history if price == owed[0] else history._replace(cost=history.cost + price - owed[0])
            for history, price in zip(self.histories, owed, strict=True)
        ]

    def _lacks_signals(self, history: History) -> bool:
        """With an ordinary die, or while pawns are placed, only the next landing says that one has gone unfelt."""
        return self.explainer.throws_are_unseen or (OFF in history.pieces and bool(self.evidence.picture.unknown))

    def _guesses(self, history: History, now: int) -> Iterator[History]:
        starts: Iterable[History] = [history]
        if self._lacks_signals(history):
            if not history.in_hand and OFF not in history.pieces:
                return
            starts = chain(starts, (closed for closed, _ in self.turns.unsignalled(history, 0.0)))
        for start in starts:
            if start.moment.state.turn is not None:
                room = min(prices.HOPELESS, self._search.bar - self._paid(start))
                yield from self._carrying.unseen_landings(start, self._signal_at, now, room)

    def afresh(self, now: int) -> History:
        """The best history for a board that nobody saw being played on."""
        start, levels = self.histories[0], self.evidence.picture.levels
        self.histories = [start._replace(hidden=frozenset(), strangers=frozenset())]
        places = self.evidence.strangers(start.pieces)
        self.see(self.evidence, (), now, [Touch(p, now, now, 0, levels[p], 0, levels[p]) for p in places])
        return self.rank(now)

    def cheapest_ending(self, at_most: float) -> History | None:
        """In which the open turn has closed with nobody saying so, and has ended the game."""
        closed = (
            closed
            for history in self.histories[: self._effort.width // 2]
            for closed, _ in islice(self.turns.unsignalled(history, at_most - self.price(history)), self._effort.width)
        )
        endings = [each for each in closed if each.moment.state.turn is None and self.price(each) <= at_most]
        return min(endings, key=self.price, default=None)

    def settle(self, leader: History, count: int) -> History:
        """The journal now ends in that many of the leader's notes. What all histories share of them is forgotten."""
        final = leader.notes[:count]
        old = final[: max(0, count - LONGEST_DOUBT)]
        kept = [leader, *(each for each in self.histories if each is not leader and each.notes[: len(old)] == old)]
        shared = min(shared_length(history.notes, final) for history in kept)
        self.final = final[shared:]
        self.histories = [h._replace(notes=h.notes[shared:], confirmed=max(0, h.confirmed - shared)) for h in kept]
        return self.histories[0]

    @property
    def _effort(self) -> Effort:
        best = self.histories[0]
        is_lost = max(self._disorder, best.reading.price) > DISORDER or (
            len(best.strangers) > MOST_STRANGERS and self._disorder > prices.CLEAR_LEAD
        )
        return IN_DISORDER if is_lost else USUAL

    def _keep(self, grown: Iterable[History | Branch], share: float = 1.0) -> None:
        """`grown` may be lazy, and ask the search for its `room` as it goes."""
        effort, before = self._effort, self.price(self.histories[0])
        self.histories = self._search.cheapest(grown, effort.width, effort.work * share)
        self._disorder = max(0.0, FADING * self._disorder + self.price(self.histories[0]) - before)

    def _landing(self, touch: Touch, later: Sequence[str]) -> Landing:
        tools = self.evidence, self._carrying, self.turns, self._search, self._paid
        return Landing(touch, later, *tools, self._signal_at, self._refused)
