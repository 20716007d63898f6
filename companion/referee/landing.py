"""Offers the search every account of one landing: which piece came, in which turn, and before or after which signal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from companion.model.board import Role
from companion.referee import pace, prices
from companion.referee.carrying import Arrival, Carrying
from companion.referee.evidence import Evidence
from companion.referee.explainer import Verdict
from companion.referee.history import History, Signal
from companion.referee.search import Branch, Search
from companion.referee.turns import Turns
from companion.sensing.picture import Touch

FURTHER_WAY = 1.0
"""The ways to close a turn come cheapest first, and the next is expected to cost this much more than the last."""
SEVERAL_PIECES = 3.0
"""There are many ways for several pieces to have moved, and few are legal. So they are tried after the others."""

Timed = Callable[[History, Arrival], Iterator[History]]
"""Charges a history for when its landing came."""


@dataclass(frozen=True, slots=True)
class Landing:
    touch: Touch
    later: Sequence[str]
    """The places of the picture's touches that are yet to come."""
    evidence: Evidence
    carrying: Carrying
    turns: Turns
    search: Search
    paid: Callable[[History], float]
    """The part of a history's price that no landing can win back."""
    signal_at: int
    refused: Signal | None

    def accounts(self, histories: Sequence[History]) -> Iterator[History | Branch]:
        touch, carrying = self.touch, self.carrying
        yield from [carrying.unexplained(history, touch, self.later) for history in histories]
        is_nudge = not touch.fills and self.evidence.landing(touch, False) >= 0
        for history in histories:
            yield self._arrivals(history, partial(self._in_the_same_turn, history))
            if touch.by_hand and (history.missing or not is_nudge):
                # Whatever follows a closed move without a throw is a foul at first, unless that is the party's way.
                unthrown = prices.FOUL * (self.turns.explainer.awaits_throws and not history.throws_late)
                floor = self.paid(history) + history.reading.price + carrying.least(history, touch) + unthrown
                yield Branch(floor, self._next_turns(history, unthrown))

    def _arrivals(self, history: History, timed: Timed, more: float = 0.0) -> Branch:
        """Each piece that may have made the landing. `more` is what any of them is expected to cost besides."""
        touch, carrying, paid = self.touch, self.carrying, self.paid(history)
        if history.ignored and touch.end <= history.ignored[0].t + pace.LANDING_AFTER_SIGNAL_MS:
            paid -= history.ignored[1]

        def read(arrival: Arrival) -> Iterator[History]:
            yield from timed(carrying.read(history, arrival, touch), arrival)

        def arrivals() -> Iterator[Branch]:
            for arrival in carrying.arrivals(history, touch, self.later, self.search.bar - paid - more):
                price = arrival.history.cost - history.cost + (0.0 if arrival.is_plain else SEVERAL_PIECES)
                yield Branch(paid + more + price, read(arrival))

        return Branch(paid + more + carrying.least(history, touch), arrivals())

    def _in_the_same_turn(self, history: History, grown: History, arrival: Arrival) -> Iterator[History]:
        explainer, lift = self.turns.explainer, arrival.lift
        # A bump may have tipped the piece off its sensor, but says nothing of when a hand took it.
        lifted = (lift.touch if lift.touch and lift.touch.by_hand else self.touch).start
        price = 0.0 if explainer.awaits_throws else pace.going_on(history, lifted, self.signal_at, explainer.uses_die)
        yield grown._replace(cost=grown.cost + price) if price else grown
        is_victim = self.evidence.magnets.role[arrival.carry.target] is Role.SPOT
        yield from self._early(grown, None if is_victim or not lift.touch else lifted)

    def _next_turns(self, history: History, more: float) -> Iterator[Branch]:
        """The landing belongs to a later turn, although no signal has closed this one."""

        def timed(closed: History, empty_turns: int, grown: History, arrival: Arrival) -> Iterator[History]:
            pause = (arrival.lift.touch or self.touch).start - history.moved_at
            if self.turns.explainer.uses_die:
                price = pace.next_move(pause, max(1, len(grown.reading.actions) - 1))
            else:
                price = pace.next_turn(closed, arrival.carry, pause, empty_turns)
            grown = grown._replace(cost=grown.cost + price)
            yield grown
            yield from self._early(grown._replace(ignored=history.ignored), self.touch.end)

        def one_by_one(closings: Iterator[tuple[History, int]]) -> Iterator[Branch]:
            for closed, empty_turns in islice(closings, 1):
                branch = self._arrivals(closed, partial(timed, closed, empty_turns), more)
                yield branch
                yield Branch(branch.floor + FURTHER_WAY, one_by_one(closings))

        room = self.search.room(history) - self.carrying.least(history, self.touch) - more
        yield from one_by_one(self.turns.unsignalled(history, room))

    def _early(self, history: History, lifted: int | None) -> Iterator[History]:
        """The signal that this history ignored was meant for the move that has now landed."""
        if history.ignored and history.reading.verdict is Verdict.LEGAL and history.reading.actions:
            signal, paid = history.ignored
            if (price := pace.early_signal(signal, lifted, self.touch.end)) is not None:
                price += prices.REVISION * (signal is self.refused)
                excused = history._replace(cost=history.cost - paid + price)
                yield from self.turns.counted(excused, signal, self.search.room(excused), self.evidence)
