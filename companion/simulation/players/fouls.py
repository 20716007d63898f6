"""Players who slip up, and then obey the panel, misread it or ignore it.

With no panel to read, they notice each slip for themselves, and repair it from memory.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from companion.games.game import Game
from companion.model.board import Point, Role
from companion.model.errors import UserError
from companion.model.rules import Action, Json, Setup, State
from companion.referee.view import Notice, Tone, View
from companion.simulation.manner import Manner
from companion.simulation.physics.timeline import Beat, Gesture, Until
from companion.simulation.physics.world import World
from companion.simulation.players.hands import Hands, ThrowDie
from companion.simulation.players.moves import Trip, after_trips, outcomes, trips_between
from companion.simulation.truth import MISLED, OVER_WITHIN_MS, Lapse, TrueFoul, TrueMove

Panel = Callable[[], View | None]

_DIE_PATIENCE_MS = 10_000
_READING_MS = (5000, 7000)
_NEXT_STEP_MS = (1500, 2500)
_UNHEEDING_MS = 40_000  # after a lapse or a false alarm, the players are sure of their own game for this long
_MOST_STEPS = 6
_EARLY_SLIP = 0.2


@dataclass(frozen=True, slots=True)
class Slip:
    kind: str
    trips: Sequence[Trip]
    rules: tuple[str, ...] = ()
    """Every name that the sensors leave open. With none, any will do."""
    then: State | None = None
    """Who plays next if it is left standing, wherever the pieces are. None if nobody would leave it."""
    meant: Action | None = None
    """The legal move that a repair may go straight on to."""
    patient: bool = False
    """Whether it takes a longer look to be sure of."""
    until_throw: bool = False
    """Whether it could be a move half made, until somebody throws."""
    plates: Mapping[str, Point] | None = None


class Players(Hands, ABC):
    def __init__(self, game: Game, setup: Setup, world: World, manner: Manner, seed: int, panel: Panel | None) -> None:
        super().__init__(game, setup, world, manner, seed)
        self.start = self.state
        self.panel = panel
        self.refusals = 0
        """Throws in a row that the die has refused."""
        self.unplayed: int | None = None
        """A throw that counted, and is yet to be played."""
        self._has_own_die = setup.throws_are_unseen
        self._heeded_at = -_UNHEEDING_MS
        self._goes_on_regardless = False
        self._pips: list[int | None] = []

    @abstractmethod
    def step(self) -> Gesture:
        """What the player in turn does next: a throw, a move, or a turn of several."""

    def play_game(self, state: State, t: int) -> None:
        """Play every seat to the end. The world must show `state`."""
        self._begin(state, t, self._whole_game())

    def play_step(self, state: State, t: int) -> None:
        self._begin(state, t, self.step())

    def play_action(self, state: State, action: str, t: int) -> None:
        """Make the board show one action that someone else has chosen."""
        self.go_on_from(state)
        self._begin(state, t, self.make(state.play(action), action))

    def read_die(self, value: int | None, *, refused: bool = False) -> None:
        """What the die shows after a ThrowDie. Players who have left a foul standing play even a refused throw."""
        self._goes_on_regardless &= refused
        self._pips.append(None if refused and not self._goes_on_regardless else value)

    def _begin(self, state: State, t: int, gesture: Gesture) -> None:
        self.stop()
        self.go_on_from(state)
        self.timeline.now, self.refusals = t, 0
        if state.turn is not None:
            self.timeline.start(gesture)

    def _whole_game(self) -> Gesture:
        yield self.hand.ms(1000, 1500)
        while self.state.turn is not None:
            if not self.overlapping:
                yield from self.mishaps.happen()
                yield from self._glance()
            if self.state.turn is not None:
                yield from self.step()
        yield from self.finish()
        yield from self.mishaps.take_phone()
        self.truth.close(self.now, OVER_WITHIN_MS)

    def throw(self) -> Generator[Beat, None, int | None]:
        """Throw the die and read it. None if it refuses or stays dark."""
        if self._has_own_die:
            return self.random.randint(1, 6)
        self._pips.clear()
        self.deeds.append(ThrowDie(self.now))
        yield Until(lambda: bool(self._pips), _DIE_PATIENCE_MS)
        return self._pips[0] if self._pips else None

    # Lapses: what the players go on from, whatever the table says

    def lapses(self, kind: str, chance: float) -> bool:
        """Whether that happens now, which it does only once a piece has moved."""
        if happens := bool(self.truth.moves) and self.hand.chance(chance):
            self.truth.lapses.append(Lapse(kind, self.now, self.now))
        return happens

    @property
    def unheeding(self) -> bool:
        since = [self._heeded_at, *(lapse.done for lapse in self.truth.lapses[-1:])]
        return self.now < max(since) + _UNHEEDING_MS

    def corrected(self, state: State | None, position: Json) -> State | None:
        """None if the game has no such position, or somebody would finish by it."""
        with suppress(UserError):
            if state and state.turn and (changed := state.with_position(position)).places == self.state.places:
                return changed
        return None

    # Slips

    def tempted(self, kind: str, chance: float) -> bool:
        """Whether to commit a foul of that kind now."""
        fouls = self.truth.fouls
        if self.manner.played_through and self.unheeding:
            return False
        is_new = len(fouls) < self.manner.early_slips and all(foul.kind != kind for foul in fouls)
        if chance and (is_new or self._owes_a_standing_foul):
            chance = max(chance, _EARLY_SLIP)
        return self.hand.chance(chance) and self.mishaps.calm and not self.overlapping

    def slip(self, slip: Slip, *, stands: bool = False) -> Gesture:
        """Afterwards `state` is the game that the board shows."""
        start, can_stand = self.now, self.corrected(slip.then, {"pieces": after_trips(self.shown(), slip.trips)})
        on_show = self._owes_a_standing_foul
        # On show, a foul must be plain at once, and no mere move ahead of its turn.
        if on_show and (can_stand is None or slip.until_throw or slip.kind == "out-of-turn"):
            return
        yield from self.arrange(slip.plates or self.world.plates)
        for trip in slip.trips:
            yield from self.go(trip)
        lapse = Lapse(slip.kind, start, self.now, is_foul=True)
        if can_stand and (stands or on_show or self.hand.chance(self.manner.ignore)):
            self.go_on_from(can_stand)
            self.truth.lapses.append(lapse)
            self._goes_on_regardless = True
            yield self.random.randint(*_READING_MS) if on_show else 0
            return
        thrown = None
        if slip.until_throw:
            yield self.hand.ms(1200, 2500)
            lapse.done = self.now
            thrown = yield from self.throw()
        yield self.random.randint(*_READING_MS)
        if self.panel and can_stand and not self._notice():
            # Nobody has noticed, the table included.
            self.go_on_from(can_stand)
            self.truth.lapses.append(lapse)
            self.unplayed = thrown
            return
        repair = self.now if slip.trips or slip.plates else None
        if (yield from self._repair(slip, start)):
            foul = TrueFoul(slip.kind, slip.rules, slip.patient, start, lapse.done, repair, self.now)
            self.truth.fouls.append(foul)
        else:
            self.truth.lapses.append(replace(lapse, done=self.now))

    @property
    def _owes_a_standing_foul(self) -> bool:
        return bool(self.truth.fouls) and sum(lapse.is_foul for lapse in self.truth.lapses) < self.manner.played_through

    # The panel

    def _notice(self) -> Notice | None:
        """What the panel asks to have put right."""
        view = self.panel() if self.panel else None
        return view.notice if view and view.notice and view.notice.tone in (Tone.FOUL, Tone.GUIDE) else None

    def _glance(self) -> Gesture:
        """Players who trust the table do as it says even when they have done nothing wrong."""
        if not self.unheeding and self._notice() and not self.hand.chance(self.manner.ignore):
            start, before = self.now, self.state
            yield self.random.randint(*_READING_MS)
            yield from self._repair(Slip("", (), then=before), start)
            self._heeded_at = self.now
            if self.state != before:
                self.truth.lapses.append(Lapse(MISLED, self.now, self.now))

    def _repair(self, slip: Slip, start: int) -> Generator[Beat, None, bool]:
        """Returns whether the board is legal in the end. If it is not, the players go on from it."""
        hand = self.hand
        half_made = slip.meant is not None and slip.kind in ("must-bounce", "safe-square")
        onward = slip.meant if half_made or hand.chance(self.manner.shortcut) else None
        wanted = self.state.play(onward) if onward else self.state
        by_heart, landed = not self._notice() or hand.chance(self.manner.by_heart), self.now
        for _ in range(_MOST_STEPS):
            known = trips_between(self.shown(), wanted.pieces(), self.state.turn)
            trip = next(iter(known), None) if by_heart else self._asked(known)
            if trip is None:
                break
            misread = self._beside(trip) if hand.chance(self.manner.misread) else None
            yield from self.go(misread or trip)
            landed = self.now
            yield self.random.randint(*_READING_MS if misread else _NEXT_STEP_MS)
            if misread and hand.chance(self.manner.ignore):
                break
        yield from self.arrange(self.game.arrange(self.state))
        if self._take_stock(start, landed):
            yield self.random.randint(*_NEXT_STEP_MS) if landed == start or not slip.trips else 0
            return True
        if as_it_is := self.corrected(slip.then, {"pieces": self.shown()}):
            self.go_on_from(as_it_is)
            return False
        for trip in trips_between(self.shown(), self.state.pieces()):
            yield from self.go(trip)
        yield self.random.randint(*_NEXT_STEP_MS)
        return True

    def _asked(self, known: Sequence[Trip]) -> Trip | None:
        """The panel's step, as far as the board allows it. `known` is what the players would do by themselves."""
        if (notice := self._notice()) is None:
            return None
        step = notice.step
        there = self.shown().get(step.source or "", ()) if step else ()
        if step is None or not there or step.source == step.target:
            return next(iter(known), None)
        piece = next((name for name in there if name == step.piece), there[-1])
        together = (trip.count for trip in known if (trip.piece, trip.source) == (piece, step.source))
        return Trip(piece, step.source, step.target, next(together, 1))

    def _beside(self, trip: Trip) -> Trip | None:
        """The same trip to a bare square next to the right one."""
        if not self.has_role(trip.target, Role.SQUARE):
            return None
        taken = self.shown()
        near = [self.world.board.cell[cell] for cell in self.world.board.neighbours[self.cells(trip.target)[0]]]
        bare = [cell.place for cell in near if cell.role is Role.SQUARE and cell.place not in taken]
        return replace(trip, target=self.random.choice(bare)) if bare else None

    def _take_stock(self, start: int, landed: int) -> bool:
        """Whether the board is legal. If it shows other moves than the players had in mind, they play those."""
        shown = self.shown()
        if shown == self.state.pieces():
            return True
        for actions, state in outcomes(self.began):
            if state.pieces() == shown and self.game.arrange(state) == self.world.plates:
                self.take_back()
                self.commit(*actions)
                self.truth.moves += [TrueMove(str(action), start, landed) for action in actions[-1:]]
                return True
        return False
