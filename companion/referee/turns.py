"""Every way in which a history's open turn can close, and a throw or an `ok` can count, lapses included."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from companion.referee import prices
from companion.referee.evidence import Evidence
from companion.referee.explainer import Blame, Explainer, Verdict
from companion.referee.history import History, Signal
from companion.referee.inputs import Throw
from companion.referee.journal import Positioned
from companion.referee.pace import HABIT
from companion.referee.pieces import Carry, Pieces, carried, carries_between
from companion.referee.unseen import THROWS

RATTLE_MS = 1000
PLACING_OK_MS = 1500
"""An `ok` this soon after something that needs none, such as placing a pawn, means no more than that."""
MOST_REFUSALS = 2
"""Players who throw or press once more than this, and touch nothing, are not going to repair anything."""
MOST_STOOD = 6
"""More pieces than this out of place are a spill, and are not tried one by one."""


class Turns:
    def __init__(self, explainer: Explainer[Any]) -> None:
        self.explainer = explainer
        self.bystanders: set[str] = set()
        """Those whose turn it was not at the latest signal. A piece in their hand says nothing about that turn."""
        self._uses_die = explainer.uses_die

    def blame(self, history: History) -> Blame:
        """For a history whose reading is not legal."""
        legal = history.with_actions_noted()
        return self.explainer.blame(legal.moment.state, history.pieces, legal.last)

    def signalled(
        self, history: History, signal: Signal, since_last: int, room: float, evidence: Evidence
    ) -> Iterator[History]:
        """What a throw or an `ok` may have meant, at a further cost of `room` at most."""
        yield self._ignoring(history, signal, since_last, evidence)
        if history.moment.state.turn is None or (since_last < RATTLE_MS and not self._uses_die):
            return
        if history.is_ahead_of_its_throw:
            yield from self._thrown_late(history, signal, room)
            dearer = history._replace(cost=history.cost + prices.ANOTHERS_THROW)
            yield from self.counted(dearer, signal, room - prices.ANOTHERS_THROW, evidence)
            return
        yield from self.counted(history, signal, room, evidence)
        has_no_throw = history.reading.verdict is Verdict.FOUL or history.reading.actions[:1] in [(t,) for t in THROWS]
        if self._uses_die and has_no_throw:
            for late in self._thrown(history, signal, room - prices.LATE_THROW + history.reading.price):
                is_under_way = bool(history.missing) or signal.t < history.moved_at + RATTLE_MS
                if late.reading.verdict is Verdict.LEGAL or (
                    is_under_way and late.reading.verdict is Verdict.UNFINISHED
                ):
                    late = late._replace(cost=late.cost + prices.LATE_THROW, moved_at=history.moved_at)
                    yield late.with_a_throw(late=self.explainer.awaits_throws)

    def _thrown_late(self, history: History, signal: Signal, room: float) -> Iterator[History]:
        for late in self._thrown(history, signal, room + history.reading.price):
            yield late._replace(moved_at=history.moved_at).with_a_throw(late=True)

    def counted(self, history: History, signal: Signal, room: float, evidence: Evidence) -> Iterator[History]:
        """The signal closes the open turn."""
        for closed in self._closed(history, room):
            closed = self._writing_off(closed, signal.t, evidence)
            left = room - (closed.cost - history.cost - history.reading.price)
            if self._uses_die and closed.moment.state.turn is not None:
                yield from self._thrown(closed.with_a_throw(late=False), signal, left)
                continue
            ending = self.explainer.ending(history.moment.state, closed.moment.state)
            if ending is None:
                is_late = signal.t > history.moved_at + PLACING_OK_MS
                ending = self.explainer.ending(closed.moment.state, closed.moment.state) if is_late else None
            ended = closed.played(ending, signal) if ending else closed
            if ended:
                price = prices.EMPTY_TURN if len(ended.notes) == len(history.notes) + 1 and ending else 0.0
                yield _confirmed(ended, signal).read(price)

    def unsignalled(self, history: History, room: float) -> Iterator[tuple[History, int]]:
        """The turn closed by itself, as a piece moves on. Each comes with the number of empty turns that it takes."""
        is_empty = history.pieces == history.moment.pieces and not history.reading.actions
        if is_empty and self.explainer.throws_are_unseen:
            yield from self._passing_unseen(history, room)
        for closed in () if is_empty and self._uses_die else self._closed(history, room):
            if not is_empty:
                closed = closed._replace(confirmed=len(history.notes))
            if self._uses_die or closed.moment.state.turn is None:
                closed = closed.read(prices.UNSIGNALLED * self.explainer.awaits_throws)
                yield closed, 0
                if self.explainer.throws_are_unseen:
                    yield from self._passing_unseen(closed, room - (closed.cost - history.cost))
                continue
            start, empty = history.moment.state, int(is_empty)
            no_ok = prices.HABITUAL_NO_OK if history.unsignalled >= HABIT else prices.NO_OK
            if self.explainer.ending(start, closed.moment.state) is None:
                if not is_empty:
                    yield closed.read(), 0
                start, empty = closed.moment.state, 1
            while empty < len(start.players) and (ending := self.explainer.ending(start, closed.moment.state)):
                ended = closed.played(ending)
                price = no_ok + (prices.EMPTY_TURN if empty else 0.0)
                if ended is None or ended.cost + price > history.cost + history.reading.price + room:
                    break
                closed = ended._replace(unsignalled=ended.unsignalled + 1).read(price)
                yield closed, empty
                empty += 1

    def _passing_unseen(self, history: History, room: float) -> Iterator[tuple[History, int]]:
        """With an ordinary die, a move from stack to stack can go unfelt. So a turn may seem not to have been taken."""
        skipped: History | None = history
        movers = {piece for place in history.missing for piece in history.pieces[place]}
        for count in range(len(history.moment.state.players) - 1 if history.moment.state.turn else 0):
            price = prices.UNSEEN_TURN + count * prices.FURTHER_UNSEEN_TURN
            skipped = self._skipped(skipped) if skipped and price <= room else None
            if skipped and (skipped.moment.state.turn in movers or not movers):
                yield skipped._replace(cost=history.cost).read(price), 0

    def standing(self, history: History) -> History | None:
        """The foul stands, as the game words it."""
        blame, legal = self.blame(history), history.with_actions_noted()
        return legal.placed(Positioned(blame.stands, blame.rule, blame.player))

    def _ignoring(self, history: History, signal: Signal, since_last: int, evidence: Evidence) -> History:
        reading = history.reading
        has_moved_since = history.ignored is not None and history.moved_at > history.ignored[0].t
        refusals = history.refusals if history.ignored and not has_moved_since else 0
        has_gone_on = has_moved_since and reading.price >= prices.FOUL + prices.ANOTHER_STRAY
        # Somebody who has yet to move may only be fidgeting with the die.
        may_fidget = (
            self._uses_die and reading.verdict is Verdict.UNFINISHED and history.pieces == history.moment.pieces
        )
        if has_gone_on or (refusals >= MOST_REFUSALS and reading.verdict is not Verdict.LEGAL and not may_fidget):
            price = prices.REFUSED_IN_VAIN
        elif history.is_ahead_of_its_throw:
            price = prices.SPARE_THROW
        elif reading.verdict is Verdict.FOUL or (reading.verdict is Verdict.UNFINISHED and history.is_pressed):
            price = prices.REFUSED
        elif reading.verdict is Verdict.UNFINISHED:
            price = prices.FOUL - reading.price
        else:
            price = prices.SPARE_THROW if self._uses_die else prices.SPARE_OK
        if since_last < RATTLE_MS and (history.ignored or not self._uses_die):
            return history._replace(cost=history.cost + min(price, prices.RATTLE))
        ignoring = self._writing_off(history._replace(cost=history.cost + price), signal.t, evidence)
        return ignoring._replace(ignored=(signal, ignoring.cost - history.cost), is_pressed=True, refusals=refusals + 1)

    def _writing_off(self, history: History, t: int, evidence: Evidence) -> History:
        """Pays for the pieces that were lifted before that time and have not shown since, but for a bystander's."""
        mine = [place for place in history.in_hand if not self.bystanders.issuperset(history.pieces[place])]
        overdue = [place for place in mine if (lifted := evidence.lifted_at(place)) is not None and lifted <= t]
        price = prices.MISSING_AT_SIGNAL * len(overdue)
        return history._replace(cost=history.cost + price, hidden=history.hidden.union(overdue)) if overdue else history

    def _thrown(self, history: History, signal: Signal, room: float) -> Iterator[History]:
        """By the player in turn, or by a later one."""
        assert isinstance(signal, Throw)
        action, thrower = THROWS[signal.value - 1], history
        if history.moment.play(action) is None:
            return
        while thrown := thrower.played(action, signal):
            yield _confirmed(thrown, signal).read()
            room -= prices.TURN_SKIPPED
            if room < 0 or (skipped := self._skipped(thrower)) is None:
                return
            thrower = skipped

    def _skipped(self, history: History) -> History | None:
        state = history.moment.state
        seat = state.players.index(state.turn)
        for player in state.players[seat + 1 :] + state.players[:seat]:
            skipped = history.placed(Positioned({"turn": player}, player=state.turn))
            if skipped and skipped.moment.state.turn == player:
                return skipped._replace(cost=skipped.cost + prices.TURN_SKIPPED)
        return None

    def _closed(self, history: History, room: float) -> Iterator[History]:
        """With all that the board shows noted, and its price paid. Their readings are left to the caller."""
        reading = history.reading
        opened = history._replace(ignored=None, is_pressed=False)
        if history.moment.state.turn is None:
            return
        if reading.verdict is Verdict.LEGAL:
            yield opened.with_actions_noted()._replace(cost=opened.cost + reading.price)
            return
        if self.explainer.awaits_throws and room >= prices.LOST_THROW - reading.price:
            yield from self._worked_out(opened, room + reading.price - prices.LOST_THROW)
        is_paid = reading.verdict is Verdict.FOUL or history.is_pressed
        price = prices.STANDS + (reading.price if is_paid else prices.FOUL)
        if room >= price - reading.price:
            yield from self._stood(opened._replace(cost=opened.cost + price))
            if reading.verdict is Verdict.FOUL and room >= prices.STANDS + prices.MIXED_UP:
                yield from self._unmixed(
                    opened._replace(cost=opened.cost + prices.FOUL + prices.STANDS + prices.MIXED_UP)
                )

    def _worked_out(self, history: History, room: float) -> Iterator[History]:
        """The move is legal after a throw that never arrived."""
        if history.moment.play(THROWS[0]) is None:
            return
        movers = {carry.piece for carry in carries_between(history.moment.pieces, history.pieces)}
        thrower: History | None = history
        while thrower and thrower.moment.state.turn not in movers:
            room -= prices.TURN_SKIPPED
            thrower = self._skipped(thrower) if room >= 0 else None
        for action in THROWS:
            thrown = thrower and thrower.played(action)
            if thrown and (thrown := thrown.read(prices.LOST_THROW)).reading.verdict is Verdict.LEGAL:
                yield thrown.with_actions_noted()

    def _stood(self, history: History) -> Iterator[History]:
        blame, legal = self.blame(history), history.with_actions_noted()
        stood = legal.placed(Positioned(blame.stands, blame.rule, blame.player))
        if stood is None:
            # No game can stand like that, as with a token in another's column. It counts as where it came from.
            stood = self._stood_in_part(legal, blame)
            if stood:
                strangers = {carry.target for carry in carries_between(stood.moment.pieces, history.pieces)}
                sources = {carry.source for carry in carries_between(stood.moment.pieces, history.pieces)}
                yield stood._replace(
                    pieces=stood.moment.pieces,
                    missing=tuple(sorted((sources | set(stood.missing)) & stood.moment.pieces.keys())),
                    hidden=stood.hidden | sources,
                    strangers=stood.strangers | strangers,
                )
            return
        yield stood
        beside = self.explainer.position(legal.moment.state, history.pieces)
        if beside != blame.stands and (kept := legal.placed(Positioned(beside, blame.rule, blame.player))):
            yield kept._replace(cost=kept.cost + prices.KEEPS_THE_TURN)

    def _stood_in_part(self, legal: History, blame: Blame) -> History | None:
        """With each of the moved pieces that can stand where it is."""

        def standing(pieces: Pieces) -> History | None:
            position = {**blame.stands, **self.explainer.position(legal.moment.state, pieces)}
            return legal.placed(Positioned(position, blame.rule, blame.player))

        pieces, carries = legal.moment.pieces, carries_between(legal.moment.pieces, legal.pieces)
        for carry in carries[:MOST_STOOD] if len(carries) > 1 else ():
            if standing(carried(pieces, carry)):
                pieces = carried(pieces, carry)
        return standing(pieces)

    def _unmixed(self, history: History) -> Iterator[History]:
        """The piece that moved out of turn is really that of the player in turn, and one of theirs is the other's."""
        state, before = history.moment.state, history.moment.pieces
        player, carries = state.turn, carries_between(before, history.pieces)
        if len(carries) != 1 or carries[0].piece == player or carries[0].piece not in state.players:
            return
        other, source, target, number = carries[0]
        for place in [place for place, names in before.items() if player in names and place != source]:
            swapped: Pieces = carried(carried(before, Carry(player, place, source)), Carry(other, source, place))
            mended = history.placed(Positioned(self.explainer.position(state, swapped))) if number == 1 else None
            if mended:
                moved = mended._replace(pieces=carried(swapped, Carry(player, source, target))).read()
                if moved.reading.verdict is Verdict.LEGAL:
                    yield moved.with_actions_noted()


def _confirmed(history: History, signal: Signal) -> History:
    return history._replace(
        confirmed=len(history.notes), moved_at=signal.t, unsignalled=0, ignored=None, is_pressed=False
    )
