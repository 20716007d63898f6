"""The QR codes: one to watch the table, and one for each seat of a game with dealt cards."""

from __future__ import annotations

from dataclasses import dataclass, field

from companion.model.controls import Button
from companion.model.messages import headline, line, name, sentence
from companion.screens.scenes import Content, QrCode
from companion.screens.tunes import RESTORED
from companion.shell.guest_rows import player_rows
from companion.shell.panel_match import PanelMatch
from companion.shell.stack import Screen, stepped
from companion.shell.table import Table
from companion.shell.widgets import Row, choose
from companion.shell.wifi_screens import JoinFirst, no_network


def watch_address(table: Table) -> str | None:
    return table.host.phones.watch_address() if table.host.phones else None


def watch_row(table: Table) -> Row:
    return Row(line("Watch on a phone"), lambda: table.stack.push(WatchCode(table)))


class WatchCode(Screen):
    def __init__(self, table: Table) -> None:
        self._table = table
        self._join = JoinFirst(table)

    def scene(self) -> Content:
        address = watch_address(self._table)
        if address is None:
            return no_network(self._table)
        return self._join.scene() or QrCode(address, sentence("Scan to watch"))

    def press(self, button: Button) -> None:
        if not self._join.takes(button) and button in (Button.OK, Button.BACK):
            self._table.stack.pop()

    def tick(self) -> None:
        self._join.tick()


def seat_row(table: Table, panel_match: PanelMatch) -> Row:
    def show(player: str) -> None:
        table.stack.push(Claiming(table, panel_match, [player]))

    computers = {name(player) for player in panel_match.stored_match.preferences.computers}
    rows = [row for row in player_rows(panel_match, show) if row.label not in computers]
    return Row(line("Cards on a phone"), lambda: choose(table.stack, headline("Whose cards?"), rows))


@dataclass(eq=False)
class Claiming(Screen):
    """Shows each player's code in turn, and moves on as their phone arrives."""

    table: Table
    panel_match: PanelMatch
    waiting: list[str]
    index: int = 0
    _claimed: frozenset[str] = field(init=False)
    _entries: int = field(init=False)
    _codes: dict[str, str] = field(init=False)
    _join: JoinFirst = field(init=False)

    def __post_init__(self) -> None:
        self._join = JoinFirst(self.table)
        self._claimed = self._claimed_now()
        self._entries = len(self.panel_match.match.journal.entries)
        codes = {player: self._code(player) for player in self._claimed.intersection(self.waiting)}
        self._codes = {player: code for player, code in codes.items() if code}

    def _address(self, player: str) -> str | None:
        return self.table.host.phones.seat_address(player) if self.table.host.phones else None

    def _code(self, player: str) -> str | None:
        """Without the table's address, which changes with the network."""
        address = self._address(player)
        return address and address.rpartition("/")[2]

    def scene(self) -> Content:
        player = self.waiting[self.index]
        address = self._address(player)
        if address is None:
            return no_network(self.table)
        return self._join.scene() or QrCode(
            address, sentence("{player}: scan for cards", player=name(player)), self.panel_match.seat_of(player)
        )

    def press(self, button: Button) -> None:
        if self._join.takes(button):
            return
        if button is Button.BACK or (button is Button.OK and self.index + 1 == len(self.waiting)):
            self.table.stack.pop()
        else:
            self.index = stepped(self.index, len(self.waiting), Button.DOWN if button is Button.OK else button)

    def tick(self) -> None:
        self._join.tick()
        claimed = self._claimed_now()
        arrived, self._claimed = claimed - self._claimed, claimed
        # A seat that had a phone has moved to another once its code is used. The next code is not for onlookers.
        arrived |= {player for player, shown in self._codes.items() if self._code(player) not in (None, shown)}
        if arrived.intersection(self.waiting):
            self.table.last_used = self.table.now
            self.table.sound(RESTORED)
            self.waiting = [player for player in self.waiting if player not in arrived]
            self.index = 0
        play_has_begun = len(self.panel_match.match.journal.entries) > self._entries
        computers = self.panel_match.stored_match.preferences.computers
        if not computers.keys().isdisjoint(self.waiting):
            self.waiting, self.index = [player for player in self.waiting if player not in computers], 0
        if play_has_begun or not self.waiting:
            self.table.stack.pop()

    def _claimed_now(self) -> frozenset[str]:
        return self.table.host.phones.claimed_seats() if self.table.host.phones else frozenset()


def offer_seats(table: Table, panel_match: PanelMatch) -> None:
    """Does nothing unless the game deals cards to someone who has no phone at the table yet."""
    phones = table.host.phones
    if phones and panel_match.game.deals_cards(panel_match.match.setup):
        seated = {*phones.claimed_seats(), *panel_match.stored_match.preferences.computers}
        waiting = [player for player in panel_match.view.players if player not in seated]
        if waiting:
            table.stack.push(Claiming(table, panel_match, waiting))
