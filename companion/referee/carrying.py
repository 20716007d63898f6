"""Every way in which a history can explain that something has arrived on a place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from companion.model.board import Role
from companion.referee import prices
from companion.referee.evidence import CARRY_MS, PONDER_MS, REBUILT_MS, Evidence, Lift
from companion.referee.explainer import Explainer, Verdict
from companion.referee.history import History
from companion.referee.journal import Positioned
from companion.referee.pieces import OFF, Carry, carried
from companion.sensing.debouncer import FIRM, PRESENT_ABOVE
from companion.sensing.picture import Touch

LIFTS_REMEMBERED = 8
MOST_GUESSES = 5
MOST_LIFTED = 3
MOST_SOURCES = 5
READING_MS = 3000


class Arrival(NamedTuple):
    history: History
    """With the piece moved and the sensors' price paid. The rules have not been asked yet."""
    carry: Carry
    lift: Lift
    is_unseen: bool = False
    """Whether it shows only as two stacks stirring."""
    is_plain: bool = True
    """Whether just one piece moves."""


class Carrying:
    """The explanations of one picture."""

    def __init__(self, explainer: Explainer[Any], evidence: Evidence) -> None:
        self._explainer = explainer
        self._evidence = evidence

    def updated(self, history: History) -> History:
        """With what is missing or strange brought up to date, at no cost."""
        evidence, pieces = self._evidence, history.pieces
        missing = evidence.missing(pieces)
        if missing == history.missing and not history.strangers and not history.is_pressed:
            return history
        strangers = frozenset(place for place in history.strangers if evidence.surplus(place, pieces.get(place, ())))
        # Someone who threw before moving may have moved since, even if it hardly shows.
        is_handled = missing != history.missing or any(abs(touch.gain) >= FIRM for touch in evidence.picture.fresh)
        return history._replace(
            missing=missing,
            hidden=history.hidden.intersection(missing),
            strangers=strangers,
            is_pressed=history.is_pressed and not (is_handled and pieces == history.moment.pieces),
        )

    def unexplained(self, history: History, touch: Touch, later: Sequence[str]) -> History:
        """Nothing arrived: a piece was nudged or put back, or the place feels something that is no piece."""
        place = touch.place
        names = history.pieces.get(place, ())
        price = self._evidence.surplus(place, names)
        is_back = touch.low <= PRESENT_ABOVE or (len(names) > 1 and touch.gain >= FIRM)
        if names and is_back and not price and touch.by_hand:
            lifted = self._evidence.last_lift(place, touch.start - (PONDER_MS if touch.fills else REBUILT_MS))
            if lifted and lifted not in history.lifts:
                # Of a stack that was lifted whole, the first piece to come back may have left the others in the hand.
                is_alone = len(names) == 1 or self._evidence.magnets.role[place] is Role.SPOT
                is_whole = is_alone or touch.low > PRESENT_ABOVE
                used = (*history.lifts[-LIFTS_REMEMBERED:], lifted, touch) if is_whole else history.lifts
                # A piece that had another set on it before it was lifted may not be the one that came back.
                was_visited = lifted.high - lifted.before >= 2 * FIRM and lifted.empties
                is_credited = (is_alone and not was_visited) or not is_whole
                return history._replace(cost=history.cost + prices.PUT_BACK * is_credited, lifts=used)
        if not price or place in later or (place in history.strangers and not touch.fills):
            return history
        price = price if touch.by_hand else prices.SHAKEN_STRANGER
        return history._replace(cost=history.cost + price, strangers=history.strangers | {place})

    def least(self, history: History, touch: Touch) -> float:
        """The price of that landing, if a piece was plainly lifted for it."""
        return self._landing(history, touch)[1] + prices.LIFTED

    def arrivals(self, history: History, touch: Touch, later: Sequence[str], room: float) -> Iterator[Arrival]:
        """Some piece arrived, at a further cost of `room` at most. `later` are places whose touches are yet to come."""
        evidence, target = self._evidence, touch.place
        surplus, landing = self._landing(history, touch)
        sources = sorted(self._sources(history, touch, later), key=lambda source: source[1].price)
        for source, lift in sources[: None if evidence.magnets.role[target] is Role.SPOT else MOST_SOURCES]:
            # A landing that hardly shows is no reason to take a stirred stack for a move.
            price = landing + (lift.price if landing <= 0 or source in history.missing else max(0.0, lift.price))
            if landing + lift.price > room or lift.price > sources[0][1].price + prices.FAR_FETCHED:
                return
            if surplus and lift.touch and evidence.last_lift(target, lift.touch.start - CARRY_MS):
                price += prices.REPLACED
            is_unseen = not (surplus or source in history.missing) and price > prices.LIFTED + prices.LANDED_PLAINLY
            was_lost = source in history.hidden and (lift.touch is None or lift.touch.end < history.moved_at)
            for carry in _loads(history.pieces[source], source, target):
                moved = evidence.may_stand(carry.piece, target) and self._moved(history, carry, lift, touch, later)
                if not moved:
                    continue
                for each in self._with_what_stays(moved, carry, touch, later, room - price):
                    is_plain = carry.number == 1 and each.pieces is moved.pieces
                    yield Arrival(each._replace(cost=each.cost + price), carry, lift, is_unseen, is_plain)
                if surplus and was_lost and (found := self._found(moved, history, carry)):
                    yield Arrival(found._replace(cost=found.cost + landing + prices.FOUND), carry, lift)

    def read(self, before: History, arrival: Arrival, touch: Touch) -> History:
        """With what the rules make of it."""
        history = arrival.history.read(0.0, before.reading.actions)
        price = prices.UNSEEN_FOUL * (history.reading.verdict is Verdict.FOUL and arrival.is_unseen)
        if before.reading.verdict is Verdict.FOUL and history.moment is before.moment:
            price += _after_a_foul(before, history, touch)
        return history._replace(cost=history.cost + price) if price else history

    def _landing(self, history: History, touch: Touch) -> tuple[float, float]:
        """What it costs that nothing arrived there, and that something did."""
        is_known = touch.place in history.strangers and not touch.fills
        surplus = 0.0 if is_known else self._evidence.surplus(touch.place, history.pieces.get(touch.place, ()))
        return surplus, self._evidence.landing(touch, surplus >= prices.FAINT_STRANGER)

    def _sources(self, history: History, touch: Touch, later: Sequence[str]) -> Iterator[tuple[str, Lift]]:
        evidence = self._evidence
        is_base = evidence.magnets.role[touch.place] is Role.SPOT
        for source, names in history.pieces.items():
            is_gone = source in history.missing
            if source == touch.place:
                continue
            if is_gone or len(names) > 1 or source in later or self._may_have_left(source, history):
                lift = evidence.lift(source, names, is_gone, touch, history.lifts)
                yield source, Lift(prices.SWAPPED, None) if is_base and lift.price > prices.SWAPPED else lift
            elif is_base:
                yield source, Lift(prices.SWAPPED, None)

    def unseen_landings(self, history: History, since: int, now: int, room: float) -> Iterator[History]:
        """A piece that has left since that time made a legal move, and landed where no touch showed it."""
        evidence = self._evidence
        moment = Touch(OFF, now, now, 0, 0, 0, 0)
        lifts = {}
        for source, names in history.pieces.items():
            is_gone = source in history.missing
            if source == OFF and evidence.picture.unknown:
                lifts[OFF] = Lift(0.0, None)
            elif source != OFF and (is_gone or len(names) > 1 or self._may_have_left(source, history)):
                lift = evidence.lift(source, names, is_gone, moment, history.lifts)
                is_old = lift.touch and lift.touch.end < max(since, history.moved_at - PONDER_MS) and not is_gone
                if is_old or (is_gone and (evidence.lifted_at(source) or 0) > now):
                    continue
                if lift.price + prices.BLIND_LANDING <= room and (lift.price < prices.UNTOUCHED or history.strangers):
                    lifts[source] = lift
        if not lifts:
            return
        lifts = dict(sorted(lifts.items(), key=lambda each: each[1].price)[:MOST_LIFTED])
        ways = [
            (self._price_unseen(history, carries, lifts), carries)
            for carries in self._explainer.landings(history.moment.state, history.pieces, lifts)
        ]
        if len(ways) > MOST_GUESSES:
            # With so many ways and no sign of any, it is cheaper to wait until the piece shows.
            ways = [way for way in sorted(ways)[:MOST_GUESSES] if round(way[0]) < prices.HIDDEN_LANDING]
        for price, carries in ways:
            if price > room:
                continue
            each = history
            for carry in carries:
                lift = lifts.get(carry.source, Lift(0.0, None))
                each = each._replace(pieces=carried(each.pieces, carry), lifts=_with_lift(each, lift))
            price += sum(
                evidence.surplus(carry.source, each.pieces.get(carry.source, ()))
                for carry in carries
                if carry.source not in each.strangers
            )
            targets = {carry.target for carry in carries}
            each = self.updated(each._replace(hidden=each.hidden | targets, missing=(OFF,)))
            each = each._replace(is_pressed=False, guessed_at=now)
            if (
                price <= room
                and (each := each.read(price, history.reading.actions)).reading.verdict is not Verdict.FOUL
            ):
                yield each

    def _price_unseen(self, history: History, carries: Sequence[Carry], lifts: dict[str, Lift]) -> float:
        price = 0.0
        for carry in carries:
            lift = lifts.get(carry.source, Lift(prices.UNTOUCHED, None))
            since = lift.touch.start if lift.touch else history.moved_at
            # A lift that led nowhere is no sign of a move, or every ponder would be one. It only breaks a tie.
            price += max(lift.price, 0.0) * (1 if carry.source in history.missing else 2) + lift.price / 100
            price += self._evidence.unseen_landing(carry.target, history.pieces.get(carry.target, ()), since)
        return price

    def _may_have_left(self, source: str, history: History) -> bool:
        """For a lone piece whose place does not lack it."""
        picture = self._evidence.picture
        if source not in picture.felt or source in picture.doubtful or source in history.strangers:
            return True
        return source in picture.touches and picture.touches[source][-1].end > history.moved_at - CARRY_MS

    def _moved(self, history: History, carry: Carry, lift: Lift, touch: Touch, later: Sequence[str]) -> History | None:
        """None if that piece cannot be what the place feels."""
        evidence, target = self._evidence, carry.target
        pieces = carried(history.pieces, carry)
        price = prices.SEVERAL * (carry.number > 1) + evidence.too_light(target, pieces[target]) * (
            carry.piece in evidence.magnets.heavy
        )
        if touch.place == target:
            price += evidence.misfit(carry, lift, touch, len(pieces.get(carry.source, ())))
        if target not in later and target not in history.strangers:
            price += evidence.surplus(target, pieces[target])
        if price >= prices.STRANGER:
            return None
        missing = tuple(place for place in history.missing if place not in (carry.source, target))
        missing += tuple(p for p in (carry.source, target) if p in pieces and evidence.lacks(p, pieces[p]))
        hidden = history.hidden - {carry.source} if history.hidden else history.hidden
        return history._replace(
            pieces=pieces,
            cost=history.cost + price,
            missing=missing,
            hidden=hidden | {target} if target in missing else hidden,
            # A touch that never emptied its place can hardly be both a landing and a lift.
            lifts=_with_lift(history, lift) + (touch,) * (touch.low > PRESENT_ABOVE),
            moved_at=touch.end,
            is_pressed=False,
        )

    def _with_what_stays(
        self, history: History, carry: Carry, touch: Touch, later: Sequence[str], room: float
    ) -> Iterator[History]:
        """If the place that was left still feels a piece, another has taken it, or lay there all along."""
        evidence, source = self._evidence, carry.source
        price = evidence.surplus(source, history.pieces.get(source, ()))
        if not price or source in later or source in history.strangers:
            yield history
            return
        if price <= room:
            yield history._replace(cost=history.cost + price, strangers=history.strangers | {source})
        for origin, names in history.pieces.items():
            if origin in (source, carry.target) or not (origin in history.missing or len(names) > 1):
                continue
            lift = evidence.lift(origin, names, origin in history.missing, touch, history.lifts)
            if lift.price > prices.BARELY_STIRRED or lift.price + prices.REPLACED > room:
                continue
            for filling in _loads(names, origin, source):
                if evidence.may_stand(filling.piece, source) and (
                    moved := self._moved(history, filling, lift, touch, ())
                ):
                    if origin in history.hidden:
                        if found := self._found(moved, history, filling):
                            yield found._replace(cost=found.cost + prices.FOUND_BENEATH)
                    else:
                        yield moved._replace(cost=moved.cost + lift.price + prices.REPLACED)

    def _found(self, moved: History, before: History, carry: Carry) -> History | None:
        """The game itself had the piece wrong."""
        moment = before.moment
        if moment.state.turn is None or moment.pieces.get(carry.source, ()).count(carry.piece) < carry.number:
            return None
        return moved.placed(Positioned(self._explainer.position(moment.state, carried(moment.pieces, carry))))


def _loads(names: tuple[str, ...], source: str, target: str) -> Iterator[Carry]:
    for index, piece in enumerate(names):
        yield Carry(piece, source, target, names[: index + 1].count(piece))


def _with_lift(history: History, lift: Lift) -> tuple[Touch, ...]:
    return history.lifts[-LIFTS_REMEMBERED:] + ((lift.touch,) if lift.touch else ())


def _after_a_foul(before: History, after: History, landing: Touch) -> float:
    if after.reading.verdict is Verdict.FOUL:
        is_another_piece = after.reading.price >= before.reading.price + prices.ANOTHER_STRAY
        return prices.GOES_ON * (is_another_piece + (landing.start > before.moved_at + CARRY_MS))
    price = prices.REPAIRED if landing.end > before.moved_at + READING_MS else prices.REPAIRED_AT_ONCE
    return min(price, before.reading.price)
