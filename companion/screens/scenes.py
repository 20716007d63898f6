"""What the panel can show, as plain comparable values. The shell says what; `render` decides how it looks.

A scene holds no clock: blinking and taking turns follow from how long an equal scene has been on show.
`seats` is always `Game.seats`, whose index picks a player's symbol.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from companion.model.board import Board, Point
from companion.model.messages import Message
from companion.referee.view import Step, View

Text = Message | str
"""A plain string is shown as typed, and cut if it is too long."""


@dataclass(frozen=True, slots=True)
class Keys:
    """What the buttons do, a word or two each. Hints that cannot share one row take turns."""

    ok: Text | None = None
    back: Text | None = None
    up: Text | None = None
    down: Text | None = None


NO_KEYS = Keys()


@dataclass(frozen=True, slots=True)
class Blank:
    """Nothing lit."""


@dataclass(frozen=True, slots=True)
class Idle:
    """The seats' symbols on parade, between the table's name and a line that invites a press."""

    title: Text
    invitation: Text


@dataclass(frozen=True, slots=True)
class Item:
    label: Text
    value: Text | None = None
    seat: int | None = None
    """Puts that seat's symbol before the label."""
    players: tuple[int, ...] = ()
    """Puts these seats' symbols at the end of the label's row, and the value on a row of its own."""


@dataclass(frozen=True, slots=True)
class Menu:
    """A list that scrolls to its cursor. Label and value may be a line each."""

    title: Text
    items: tuple[Item, ...]
    cursor: int = 0


@dataclass(frozen=True, slots=True)
class Page:
    """A title over a sentence, or over several texts that each start a row."""

    title: Text
    text: Text | tuple[Text, ...]
    keys: Keys = NO_KEYS
    number: tuple[int, int] | None = None
    """Which page of how many, from 1."""


@dataclass(frozen=True, slots=True)
class Joining:
    """Every seat's symbol, filled for those who are in, over a line."""

    title: Text
    seats: tuple[str, ...]
    joined: tuple[str, ...]
    text: Text
    keys: Keys = NO_KEYS
    computers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Announcement:
    """The move that the computer has chosen, and that waits for a person to make it."""

    player: str
    action: str
    step: Step
    throw: int | None = None


@dataclass(frozen=True, slots=True)
class Play:
    """A match in any state: a turn, a hint, guidance, a foul, a question or a pause."""

    view: View
    board: Board
    seats: tuple[str, ...]
    keys: Keys = NO_KEYS
    cursor: int = 0
    """Which of a question's choices is picked."""
    announcement: Announcement | None = None


@dataclass(frozen=True, slots=True)
class Result:
    """The winner, and then everyone's place."""

    places: tuple[str, ...]
    seats: tuple[str, ...]
    keys: Keys = NO_KEYS


@dataclass(frozen=True, slots=True)
class NumberPicker:
    """One large value that up and down change, over a line."""

    title: Text
    value: int | Text
    text: Text = ""
    keys: Keys = NO_KEYS


@dataclass(frozen=True, slots=True)
class DiePicker:
    """The six faces of a die, with one picked."""

    title: Text
    value: int
    keys: Keys = NO_KEYS
    seat: int | None = None
    """Puts that seat's symbol before the title."""


@dataclass(frozen=True, slots=True)
class TextEntry:
    """Text made one character at a time: up and down change `candidate`, which follows what is `typed`.

    A Message as the candidate is a word such as "Done".
    """

    title: Text
    typed: str
    candidate: Text
    keys: Keys = NO_KEYS


@dataclass(frozen=True, slots=True)
class PinEntry:
    """A box for each digit. Those `entered` are hidden, and the next shows `candidate`, if there is one."""

    title: Text
    length: int
    entered: int
    candidate: str = ""
    keys: Keys = NO_KEYS


@dataclass(frozen=True, slots=True)
class QrCode:
    """An address of up to 47 characters in upper case, or 32 in any case. A longer one is spelt out instead.

    The caption has five rows of ten characters.
    """

    address: str
    caption: Text
    seat: int | None = None
    joins_a_phone: bool = False
    """Whether it lets a phone report throws and give names."""
    fine: bool = False
    """Allows 53 characters in any case. Such a code has a thinner margin, so a camera needs a steadier hand."""
    aside: Text | None = None
    """Takes turns with the caption."""
    keys: Keys = NO_KEYS


@dataclass(frozen=True, slots=True)
class Map:
    """A board, zoomed on whatever blinks. Cells and places are both named as in `Board`."""

    board: Board
    title: Text = ""
    text: Text | None = None
    """A line, which defaults to the step's own."""
    step: Step | None = None
    blinking: tuple[str, ...] = ()
    marked: tuple[str, ...] = ()
    """Lit steadily, such as the cells already calibrated."""
    pieces: Mapping[str, list[str]] = field(default_factory=dict)
    """As `State.pieces()`."""
    seats: tuple[str, ...] = ()
    plates: Mapping[str, Point] | None = None
    """As `View.plates`. By default each plate lies ahead of the one before."""
    keys: Keys = NO_KEYS


@dataclass(frozen=True, slots=True)
class SensorMap:
    """The whole board with each cell lit by its level, and crossed where that is None. The cursor's is a number."""

    board: Board
    levels: Mapping[str, int | None]
    title: Text = ""
    cursor: str | None = None
    text: Text = ""
    keys: Keys = NO_KEYS


@dataclass(frozen=True, slots=True)
class ProgressBar:
    """A bar, under up to two rows of text."""

    title: Text
    done: int
    total: int
    text: Text = ""
    keys: Keys = NO_KEYS


Content = (
    Blank
    | Idle
    | Menu
    | Page
    | Joining
    | Play
    | Result
    | NumberPicker
    | DiePicker
    | TextEntry
    | PinEntry
    | QrCode
    | Map
    | SensorMap
    | ProgressBar
)


class Sign(Enum):
    WARNING = auto()
    MUTED = auto()
    DONE = auto()


@dataclass(frozen=True, slots=True)
class Status:
    text: Text
    """A line."""
    sign: Sign = Sign.WARNING


@dataclass(frozen=True, slots=True)
class WithStatus:
    """Another scene, with a strip that comes and goes along its foot. Several statuses take turns."""

    content: Content
    statuses: tuple[Status, ...]


Scene = Content | WithStatus
