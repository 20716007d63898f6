"""One account of the game: what has been played, where the pieces lie, and what it has cost to believe so."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

from companion.model.rules import IllegalAction
from companion.referee import prices
from companion.referee.evidence import Evidence
from companion.referee.explainer import Explainer, Reading, Told, Verdict
from companion.referee.inputs import Press, Throw
from companion.referee.journal import Change, Played, Positioned, S
from companion.referee.pieces import Pieces
from companion.referee.unseen import THROWS
from companion.sensing.picture import Touch

Signal = Throw | Press
"""What a player does to say that they have finished: the next throw, or `ok`."""

MOST_MOMENTS = 150
MOST_READINGS = 100
LATE_MEMORY = 3
"""It takes so many throws in good time to make up for one that came after its move."""
MOST_LATENESS = 30


class Moment(Generic[S]):
    """A state of the game, which remembers what the rules said of it. Equal states share one."""

    __slots__ = ("_moments", "_next", "_readings", "pieces", "state")

    def __init__(self, moments: Moments[S], state: S) -> None:
        self.state = state
        self.pieces = moments.explainer.pieces(state)
        self._moments = moments
        self._next: dict[str, Moment[S] | None] = {}
        self._readings: dict[object, Reading] = {}

    def play(self, action: str) -> Moment[S] | None:
        """None if the rules refuse it."""
        if action not in self._next:
            self._moments.work += 1
            try:
                self._next[action] = self._moments.of(self.state.play(action))
            except IllegalAction:
                self._next[action] = None
        return self._next[action]

    def place(self, entry: Positioned) -> Moment[S] | None:
        """None if no game can stand like that."""
        self._moments.work += 2
        try:
            return self._moments.of(self.state.with_position(entry.position))
        except ValueError:
            return None

    def read(self, pieces: Pieces, earlier: tuple[str, ...] = ()) -> Reading:
        key = frozenset(pieces.items()), earlier
        reading = self._readings.get(key)
        if reading is None:
            self._moments.work += 1
            if len(self._readings) >= MOST_READINGS:
                self._readings.clear()
            reading = self._readings[key] = self._moments.explainer.read(self.state, pieces, earlier)
        return reading

    def read_ahead(self, pieces: Pieces, earlier: tuple[str, ...] = ()) -> Reading:
        """The same, but a move that a throw could still allow is only unfinished."""
        reading = self.read(pieces, earlier)
        if reading.verdict is not Verdict.FOUL:
            return reading
        after = (thrown.read(pieces) for action in THROWS if (thrown := self.play(action)))
        price = min((each.price for each in after if each.verdict is not Verdict.FOUL), default=None)
        return reading if price is None else Reading(Verdict.UNFINISHED, price + prices.HABITUALLY_UNTHROWN)

    def forget(self) -> None:
        self._next.clear()


class Moments(Generic[S]):
    """The states that histories have lately been through."""

    def __init__(self, explainer: Explainer[S]) -> None:
        self.explainer = explainer
        self.work = 0
        """How often the rules have been asked, which is most of what the referee's time goes on."""
        self._known: dict[S, Moment[S]] = {}

    def of(self, state: S) -> Moment[S]:
        moment = self._known.pop(state, None) or Moment(self, state)
        self._known[state] = moment
        if len(self._known) > MOST_MOMENTS:
            self._known.pop(next(iter(self._known))).forget()
        return moment


@dataclass(frozen=True, slots=True)
class Note:
    """One line that a history would write in the journal."""

    change: Change
    before: Any = field(compare=False)
    """The state."""
    signal: Signal | None = field(default=None, compare=False)
    """The throw or `ok` that it counts."""

    @property
    def has_stood(self) -> bool:
        return isinstance(self.change, Positioned) and self.change.foul is not None


def shared_length(notes: Sequence[Note], others: Sequence[Note]) -> int:
    for index, (note, other) in enumerate(zip(notes, others, strict=False)):
        if note is not other and note != other:
            return index
    return min(len(notes), len(others))


class History(NamedTuple):
    moment: Moment[Any]
    """The game after `notes`. What the board shows beyond that is the open turn."""
    pieces: Pieces
    """A piece in the hand lies where it was lifted until it lands."""
    reading: Reading
    """Of `pieces`. Its price is owed only while the turn stays open, so a repaired foul costs nothing."""
    cost: float = 0.0
    notes: tuple[Note, ...] = ()
    """Since the point up to which all histories agree."""
    confirmed: int = 0
    """How many of them the players have gone on from."""
    last: Told[Any] | None = None
    """The action that led to `moment`."""
    missing: tuple[str, ...] = ()
    """Places that feel less than `pieces`."""
    hidden: frozenset[str] = frozenset()
    """Those of them that are paid for."""
    strangers: frozenset[str] = frozenset()
    """Places that feel more than `pieces`, and are paid for."""
    refusals: int = 0
    """How many signals in a row it has ignored."""
    lifts: tuple[Touch, ...] = ()
    """The latest touches that it has explained as a piece leaving, so that none is explained twice."""
    moved_at: int = 0
    """When a piece last landed or a turn last closed."""
    ignored: tuple[Signal, float] | None = None
    """A signal that counted for nothing, and what that cost. It may yet prove to have come early."""
    is_pressed: bool = False
    """Whether one came since the last landing, which makes an unfinished move a foul."""
    unsignalled: int = 0
    """How many turns in a row have closed without one."""
    guessed_at: int = -1
    """When it last supposed a landing that was not felt."""
    lateness: int = 0
    """Rises with each throw that comes after its move, and falls with each that comes before."""

    @classmethod
    def at(cls, moment: Moment[Any], pieces: Pieces, last: Told[Any] | None, evidence: Evidence, now: int) -> History:
        """A first history, which owes nothing for whatever the sensors already feel amiss."""
        missing = evidence.missing(pieces)
        start = cls(moment, pieces, moment.read(pieces), last=last, missing=missing, hidden=frozenset(missing))
        # Until somebody presses `ok`, it is not known that this party will.
        return start._replace(strangers=frozenset(evidence.strangers(pieces)), moved_at=now, unsignalled=last is None)

    @property
    def in_hand(self) -> list[str]:
        """The places of the pieces that are gone and not paid for."""
        return [place for place in self.missing if place not in self.hidden]

    @property
    def is_guess(self) -> bool:
        """Whether the open turn ends in a landing that has still not been felt."""
        return self.guessed_at > self.moved_at and bool(self.missing)

    @property
    def throws_late(self) -> bool:
        """Whether the party has lately moved first, as those do who roll their own die and then report it."""
        return self.lateness > 0

    @property
    def is_ahead_of_its_throw(self) -> bool:
        """Whether such a party has moved, and a throw is to follow."""
        return self.throws_late and self.pieces != self.moment.pieces and self.moment.play(THROWS[0]) is not None

    def with_a_throw(self, *, late: bool) -> History:
        lateness = min(self.lateness + LATE_MEMORY, MOST_LATENESS) if late else max(0, self.lateness - 1)
        return self if lateness == self.lateness else self._replace(lateness=lateness)

    @property
    def key(self) -> object:
        """Histories with the same key have the same future, so only the cheapest is kept."""
        return self.moment, frozenset(self.pieces.items()), self.reading.actions, self.ignored is None, self.moved_at

    def played(self, action: str, signal: Signal | None = None) -> History | None:
        """With one more action noted. The reading is left to the caller."""
        state, after = self.moment.state, self.moment.play(action)
        if after is None:
            return None
        ticket = signal.ticket if isinstance(signal, Throw) else None
        change = Played(state.turn or "", action, ticket, worked_out=(signal is None and action in THROWS) or None)
        return self._replace(moment=after, notes=(*self.notes, Note(change, state, signal)), last=Told(state, action))

    def with_actions_noted(self) -> History:
        """Those of its reading, which are legal. The reading is left to the caller."""
        history = self
        for action in self.reading.actions:
            history = history.played(action) or history
        return history

    def placed(self, entry: Positioned) -> History | None:
        after = self.moment.place(entry)
        if after is None:
            return None
        return self._replace(moment=after, notes=(*self.notes, Note(entry, self.moment.state)), last=None)

    def read(self, price: float = 0.0, earlier: tuple[str, ...] = ()) -> History:
        """With its pieces read afresh, and that price paid."""
        read = self.moment.read_ahead if self.throws_late else self.moment.read
        return self._replace(reading=read(self.pieces, earlier), cost=self.cost + price)
