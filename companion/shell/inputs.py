"""Everything that the shell can be told. `t` is in whole milliseconds and never goes back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.model.controls import Button
from companion.model.preferences import Preferences
from companion.model.rules import Setup
from companion.referee.inputs import Command, Throw
from companion.shell.faults import Fault


@dataclass(frozen=True, slots=True)
class Sensed:
    """The cells of one game's board that changed. The shell applies the masks, so these are the sensors' own levels."""

    t: int
    game: str
    levels: Mapping[str, int | None]


@dataclass(frozen=True, slots=True)
class ButtonDown:
    t: int
    button: Button
    from_die: bool = False


@dataclass(frozen=True, slots=True)
class ButtonUp:
    t: int
    button: Button
    from_die: bool = False


@dataclass(frozen=True, slots=True)
class Faults:
    """All that is wrong now. The shell finds stuck buttons by itself."""

    t: int
    faults: frozenset[Fault]


@dataclass(frozen=True, slots=True)
class Start:
    """Go straight to this game, whatever was on the panel. A game in progress is shelved."""

    t: int
    setup: Setup
    preferences: Preferences = field(default_factory=Preferences)


@dataclass(frozen=True, slots=True)
class TakeUp:
    """The same for one of the unfinished games, by its id."""

    t: int
    game: str


@dataclass(frozen=True, slots=True)
class DoWithout:
    """Play on without the lost module that the game is waiting for."""

    t: int


@dataclass(frozen=True, slots=True)
class PutAway:
    """Shelve the game, as "Stop playing" does."""

    t: int


@dataclass(frozen=True, slots=True)
class CallAnswered:
    t: int


@dataclass(frozen=True, slots=True)
class CallSeen:
    """Whether the table's call is now known to show at the counter."""

    t: int
    seen: bool


ShellInput = (
    Sensed
    | ButtonDown
    | ButtonUp
    | Throw
    | Command
    | Faults
    | Start
    | TakeUp
    | DoWithout
    | PutAway
    | CallAnswered
    | CallSeen
)
"""A Command comes from a phone or the staff page, and goes to the match."""
