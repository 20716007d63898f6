"""How a table of simulated players behaves. Each number is a chance per occasion, unless it says otherwise."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Manner:
    name: str
    scatter: float = 0.0
    """How far from the centre pieces are set down: a standard deviation, in squares."""

    pace: float = 1.0
    """How long everything takes, as a share of the usual time."""

    tap: float = 0.0
    """Counting a move out on each square."""
    slide: float = 0.0
    carry_low: float = 0.0
    long_pause: float = 0.0
    """Stopping for seconds in the middle of a count."""
    sticky: float = 0.0
    """A whole stack coming up, and the rest being put back."""
    side_by_side: float = 0.0

    ponder: float = 0.0
    """Lifting a piece and putting it back."""
    nudge: float = 0.0
    second_thoughts: float = 0.0
    """Making a legal move, taking it back and making another."""
    pocket: float = 0.0
    """Taking a finished piece off the board."""

    off_centre: float = 0.0
    """Setting a piece down where it cannot be sensed, and soon centring it."""
    lost: float = 0.0
    """The same, but play goes on around it."""

    haste: float = 0.0
    """Throwing before the move has landed."""
    great_haste: float = 0.0
    """Throwing while a bounced piece is in the air; ending a turn early, or twice."""
    forgetful: float = 0.0
    """Not ending a turn."""

    slips: float = 0.0
    """Committing a foul of one kind, where the position allows it."""
    early_slips: int = 0
    """How many fouls, all different, come at almost the first chance."""
    careless: bool = False
    """Whether fouls include those that take a longer look, such as a forgotten bounce."""
    shortcut: float = 0.0
    """Repairing a foul by going straight to the right square."""

    crowding: float = 0.0
    """A slip that begins or ends among other pieces, where one is possible."""

    by_heart: float = 0.0
    """Repairing a foul that has been called without reading how."""
    misread: float = 0.0
    """Taking a piece to the square beside the one that was asked for."""
    ignore: float = 0.0
    """Leaving a foul standing, and going on from the wrong board."""
    played_through: int = 0
    """How many fouls are read and left standing, as soon as one has been repaired."""

    lost_throw: float = 0.0
    late_throw: float = 0.0
    """A throw reaching the table after its move."""
    spare_throw: float = 0.0
    """A second throw, which is not played."""
    thrown_again: float = 0.0
    """A second throw, which is played instead of the first."""
    no_bonus: float = 0.0
    skipped_turn: float = 0.0
    forgive: float = 0.0
    """Leaving a piece where it is, that should have been sent back."""
    extra_card: float = 0.0
    never_ok: float = 0.0
    """Per game."""
    spare_ok: float = 0.0
    """Somebody else pressing `ok` too, seconds later."""
    early_start: float = 0.0
    """The next player throwing as a move begins, or moving before `ok`."""
    second_hand: float = 0.0
    """Somebody fiddling with another piece during a move."""
    under_phone: float = 0.0
    """Moving a piece from or to under a phone, rather than pick the phone up."""
    own_die: bool = False
    """Whether they throw an ordinary die, and report none of its throws."""
    masks: float = 0.0
    """Two sensors being masked, per game."""
    upside_down: float = 0.0
    """One piece's magnet being the wrong way up, per game."""

    house_rules: float = 0.0
    """Each house rule being changed."""
    glitches: float = 0.0
    """Dropouts and spikes of a sensor, per minute."""
    bumps: float = 0.0
    phones: float = 0.0


CLEAN = Manner("clean")

TIDY = Manner(
    "tidy",
    scatter=0.08,
    tap=0.15,
    slide=0.1,
    carry_low=0.15,
    sticky=0.3,
    side_by_side=0.3,
    ponder=0.05,
    nudge=0.03,
    second_thoughts=0.02,
    slips=0.006,
    by_heart=0.3,
)

ROUGH = replace(
    TIDY,
    name="rough",
    scatter=0.12,
    tap=0.25,
    slide=0.15,
    carry_low=0.2,
    sticky=0.5,
    side_by_side=0.45,
    ponder=0.12,
    nudge=0.08,
    second_thoughts=0.06,
    off_centre=0.03,
    haste=0.1,
    forgetful=0.06,
    glitches=2,
)

WILD = replace(
    ROUGH,
    name="wild",
    long_pause=0.15,
    pocket=0.5,
    lost=0.015,
    great_haste=0.25,
    careless=True,
    shortcut=0.5,
    house_rules=0.35,
)

CAFE = replace(WILD, name="cafe", bumps=0.006, phones=0.008)
"""The table gets bumped, and phones are put down on the board."""

LAPSES = replace(
    ROUGH,
    name="lapses",
    careless=True,
    shortcut=0.5,
    crowding=0.025,
    misread=0.1,
    ignore=0.22,
    lost_throw=0.002,
    late_throw=0.001,
    spare_throw=0.001,
    thrown_again=0.001,
    no_bonus=0.008,
    skipped_turn=0.002,
    forgive=0.03,
    extra_card=0.15,
    never_ok=0.2,
    spare_ok=0.04,
    early_start=0.005,
    second_hand=0.03,
    upside_down=0.15,
)
"""A family that goes on regardless."""

PHONES = replace(ROUGH, name="phones", bumps=0.008, phones=0.02, under_phone=0.8, masks=0.5)
OWN_DIE = replace(ROUGH, name="owndie", own_die=True)
LATE_THROWS = replace(ROUGH, name="latethrows", late_throw=0.9)
"""They roll their own die, move, and only then report the throw."""
FAST = replace(ROUGH, name="fast", pace=0.55)
SLOW = replace(ROUGH, name="slow", pace=1.8)

DEMO = replace(TIDY, name="demo", scatter=0.05, tap=0.3, second_thoughts=0, slips=0.003, early_slips=3, by_heart=0)

MANNERS = {
    manner.name: manner
    for manner in (CLEAN, TIDY, ROUGH, WILD, CAFE, LAPSES, PHONES, OWN_DIE, LATE_THROWS, FAST, SLOW, DEMO)
}
