"""What the shell asks of the daemon. Every call returns at once."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from companion.model.controls import Button
from companion.model.preferences import Preferences
from companion.model.rules import Setup
from companion.model.wireless import WirelessDie
from companion.referee.events import Event
from companion.referee.inputs import Input
from companion.referee.match import Match
from companion.screens.scenes import Content
from companion.screens.tunes import Tune
from companion.shell.updates import TableUpdates
from companion.shell.wifi import TableWifi


class StoredMatch(Protocol):
    """A match with its recording and its place in the store."""

    @property
    def id(self) -> str: ...

    @property
    def match(self) -> Match:
        """Only for looking at: inputs and time go through the match."""

    @property
    def preferences(self) -> Preferences: ...

    def prefer(self, preferences: Preferences) -> None: ...

    def handle(self, given: Input) -> list[Event]: ...

    def advance(self, t: int) -> list[Event]: ...

    def close(self, t: int) -> None:
        """The players have left it. It is finished if the game is over, and otherwise shelved."""


Resumption = Generator[None, None, StoredMatch | None]
"""Reads a stored game a little at each step, so that scans go on. It returns None if the game cannot be read."""


@dataclass(frozen=True, slots=True)
class Unfinished:
    id: str
    setup: Setup
    actions: int
    interrupted: bool
    """It was never closed, so the power went while it was being played."""
    played_ms: int = 0


@dataclass(frozen=True, slots=True)
class Count:
    """Where the counting of the pieces stands."""

    due: frozenset[str] = frozenset()
    """The games that have been played since their pieces were last counted."""
    missing: frozenset[tuple[str, str]] = frozenset()
    """The game and the id of each piece that its last count did not find."""

    def after_play(self, game: str) -> Count:
        return Count(self.due | {game}, self.missing)

    def after_counting(self, game: str, not_found: Iterable[str]) -> Count:
        others = frozenset(each for each in self.missing if each[0] != game)
        return Count(self.due - {game}, others | {(game, piece) for piece in not_found})

    @property
    def incomplete(self) -> frozenset[str]:
        """The games that miss a piece."""
        return frozenset(game for game, _ in self.missing)


class Depth(Enum):
    """How much of a calibration to do."""

    ZERO = auto()  # the empty board only, trusting the reference wiring
    CHECK = auto()  # and then a piece on two cells of each module
    WALK = auto()  # or a piece on every cell


class Calibrating(Protocol):
    """A calibration under way. The daemon feeds it every scan, and saves it when it ends."""

    unsaved: str | None
    """Why the disk refused the result, if it did."""

    @property
    def finished(self) -> bool: ...

    def scene(self) -> Content: ...

    def press(self, t: int, button: Button) -> None:
        """Any button but `back`."""

    def cancel(self) -> None:
        """Stops, and keeps the old calibration."""


class Phones(Protocol):
    """The web server. An address is None while the table has no network."""

    def watch_address(self) -> str | None: ...

    def seat_address(self, player: str) -> str | None:
        """With a one-time code for a seat of the open game. It stays the same until it is used or runs out."""

    def claimed_seats(self) -> frozenset[str]: ...

    def die_address(self) -> str | None:
        """With a one-time code that lets a phone report the throws of the open game."""

    def throwers(self) -> frozenset[str]:
        """A name for each phone that may."""


class Host(Protocol):
    @property
    def phones(self) -> Phones | None:
        """None if the web server is off."""

    @property
    def wireless_die(self) -> WirelessDie | None: ...

    @property
    def wifi(self) -> TableWifi | None: ...

    @property
    def updates(self) -> TableUpdates | None: ...

    def games(self) -> Sequence[str]:
        """The games whose mats this table has, or all of them if it cannot tell."""

    def open(self, setup: Setup, t: int) -> StoredMatch: ...

    def rematch(self, before: StoredMatch, setup: Setup, t: int) -> StoredMatch:
        """A new game with the preferences of `before`, in which the same phones hold the same seats."""

    def unfinished(self) -> Sequence[Unfinished]:
        """The few games that were played last and could go on, the latest first."""

    def resume(self, game: Unfinished) -> Resumption:
        """Whether its throws are unseen is taken from `game`, so that a party can change dice in the middle."""

    def shelve(self, game: Unfinished) -> None:
        """An interrupted game was not wanted, so the next start need not offer it."""

    @property
    def count(self) -> Count: ...

    def keep_count(self, count: Count) -> None:
        """It outlives a restart."""

    def new_seed(self) -> int: ...

    def play(self, tune: Tune) -> None: ...

    def is_calibrated(self, game: str) -> bool: ...

    def calibrate(self, game: str, depth: Depth, t: int, cell: str | None = None) -> Calibrating:
        """With `cell`, the walk visits only that one. Raises UserError if it cannot start."""

    def network_addresses(self) -> Sequence[str]: ...

    def shut_down(self) -> None: ...
