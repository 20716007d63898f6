"""A party's own die: choosing how its throws reach the table, and the code that lets a phone report them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from companion.games.changes import is_to_move
from companion.model.controls import Button
from companion.model.messages import headline, line, sentence
from companion.model.rules import State
from companion.screens.scenes import Content, QrCode
from companion.screens.tunes import RESTORED
from companion.shell.panel_match import PanelMatch
from companion.shell.party import Throws
from companion.shell.stack import Act, Screen
from companion.shell.table import Table
from companion.shell.widgets import MenuScreen, Row
from companion.shell.wifi_screens import JoinFirst, no_network

WHICH_DIE = line("Which die?")
TABLES_DIE = line("The table's die")
JUST_PLAY = line("Ours: just play")
_LABELS = {
    Throws.TABLE: TABLES_DIE,
    Throws.UNSEEN: JUST_PLAY,
    Throws.PHONE: line("Ours: tap a phone"),
    Throws.BUTTONS: line("Ours: use buttons"),
}


def die_row(table: Table, then: Act = lambda: None) -> Row:
    """`then` is called once the party has chosen."""
    if table.party.throws is not Throws.TABLE:
        value = line("Our own")
    else:
        value = line("The table's") if table.has_die else line("None here")
    return Row(line("Die"), partial(ask_which_die, table, then), value)


def ask_which_die(table: Table, then: Act = lambda: None) -> None:
    def keep(throws: Throws) -> None:
        table.stack.pop()
        table.party.throws = throws
        then()
        # A game without throws is opened afresh first, and shows the code then.
        if throws is Throws.PHONE and table.panel_match and not table.panel_match.throws_are_unseen:
            table.stack.push(JoiningByPhone(table, table.panel_match))

    is_possible = {Throws.TABLE: table.has_die, Throws.PHONE: table.host.phones is not None}
    offered = [throws for throws in _LABELS if is_possible.get(throws, True)]
    rows = [Row(_LABELS[throws], partial(keep, throws)) for throws in offered]
    cursor = offered.index(table.party.throws) if table.party.throws in offered else 0
    table.stack.push(MenuScreen(table.stack, headline("Which die?"), lambda: rows, cursor))


def face_with_no_move(state: State) -> int | None:
    """The lowest that the player to throw could not play, if there is one."""
    throws = [] if is_to_move(state) else [str(action) for action in state.legal_actions()]
    return min((int(throw.split()[1]) for throw in throws if not is_to_move(state.play(throw))), default=None)


def follow_the_game(table: Table, panel_match: PanelMatch) -> None:
    """A game that is taken up brings its own way of throwing, and asks for a phone if it needs one."""
    party, phones = table.party, table.host.phones
    if not panel_match.game.uses_die:
        return
    if panel_match.throws_are_unseen:
        party.throws = Throws.UNSEEN
    elif party.throws is Throws.UNSEEN:
        party.throws = Throws.TABLE
    elif party.throws is Throws.PHONE and phones and not phones.throwers():
        table.stack.push(JoiningByPhone(table, panel_match))


@dataclass(eq=False)
class JoiningByPhone(Screen):
    """Shows a one-time code until a phone has used it, or play has gone on without."""

    table: Table
    panel_match: PanelMatch
    for_names: bool = False
    """The same code then opens the page for the players' names."""
    _throwers: frozenset[str] = field(init=False)
    _join: JoinFirst = field(init=False)

    def __post_init__(self) -> None:
        self._join = JoinFirst(self.table)
        self._throwers = self._throwers_now()

    def scene(self) -> Content:
        address = self.table.host.phones.die_address() if self.table.host.phones else None
        if address is None:
            return no_network(self.table)
        if joining := self._join.scene():
            return joining
        if self.for_names:
            return QrCode(address.replace("/D/", "/N/"), sentence("Scan for names"), joins_a_phone=True)
        return QrCode(address, sentence("Scan to tap your throws"), joins_a_phone=True)

    def press(self, button: Button) -> None:
        if not self._join.takes(button) and button in (Button.OK, Button.BACK):
            self.table.stack.pop()

    def admit_throw(self) -> bool:
        self.table.stack.pop()
        return self.table.stack.top.admit_throw()

    def tick(self) -> None:
        self._join.tick()
        if self._throwers_now() != self._throwers:
            self.table.last_used = self.table.now
            self.table.sound(RESTORED)
            self.table.stack.pop()

    def _throwers_now(self) -> frozenset[str]:
        return self.table.host.phones.throwers() if self.table.host.phones else frozenset()
