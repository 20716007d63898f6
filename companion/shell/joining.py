"""Who plays. Where pieces wait in bases, a player joins by lifting one; in any game the buttons can say it too."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial

from companion.games.game import FEWEST_PLAYERS, Game
from companion.model.board import Role
from companion.model.controls import Button
from companion.model.messages import Message, headline, line, name, sentence
from companion.model.preferences import Preferences
from companion.model.rules import OptionValue, Setup
from companion.screens.scenes import Content, Joining, Keys
from companion.screens.tunes import REFUSAL, SEATS
from companion.shell.computer_rows import COMPUTER, computer_row, usual_level
from companion.shell.lost_pieces import pieces_left, without_lost_pieces
from companion.shell.party import Throws
from companion.shell.phones import watch_address
from companion.shell.play import begin
from companion.shell.presence import PresenceChange
from companion.shell.stack import Screen
from companion.shell.table import Table
from companion.shell.widgets import BACK, Confirm, MenuScreen, Row
from companion.shell.wifi_screens import network_is_coming

START = line("Start")


def lifter(table: Table, game: Game, change: PresenceChange) -> str | None:
    """The player whose base a piece has just left."""
    cell = table.board(game).cell.get(change.cell) if change.game == game.name else None
    return cell.owner if cell and cell.role is Role.SPOT and not change.present else None


@dataclass(eq=False)
class JoiningScreen(Screen):
    table: Table
    game: Game
    joined: list[str] = field(init=False)
    """In the order of play, where the game lets the players choose it."""
    computers: dict[str, str] = field(default_factory=dict)
    """The level of each of those that the computer plays."""

    def __post_init__(self) -> None:
        self.seats = self.game.seats(self.table.layout(self.game))
        has_bases = any(cell.role is Role.SPOT for cell in self.table.board(self.game).cells)
        left = pieces_left(self.table, self.game)
        self.joined = [] if has_bases else sorted(self.seats, key=lambda seat: not left[seat])[:FEWEST_PLAYERS]

    def scene(self) -> Content:
        ok = START if self._enough else line("Play the computer") if self.joined else None
        keys = Keys(ok=ok, up=line("More"), down=line("Colours, computer"))
        return Joining(
            headline("Who plays?"), self.seats, tuple(self.joined), self._caption(), keys, tuple(self.computers)
        )

    def _caption(self) -> Message:
        if not self._enough:
            return line("Lift your token")
        rules = self.table.rules(self.game)
        if self._setup(rules).rules != rules:
            count = min(pieces_left(self.table, self.game)[player] for player in self.joined)
            return line("{count} piece each", plural="{count} pieces each", count=count)
        return line("{count} players", count=len(self.joined))

    def press(self, button: Button) -> None:
        stack = self.table.stack
        if button is Button.BACK:
            stack.pop()
        elif button is Button.UP:
            self._one_more()
        elif button is Button.OK and self._enough:
            self._start()
        elif button is Button.OK and self.joined:
            opposite = self.seats[(self.seats.index(self.joined[0]) + len(self.seats) // 2) % len(self.seats)]
            self._give_to_computer({opposite: usual_level(self.table.refereeing)})
        else:
            stack.push(MenuScreen(stack, headline("Who plays?"), self._rows))

    def presence_changed(self, change: PresenceChange) -> None:
        player = lifter(self.table, self.game, change)
        if player in self.seats and player not in self.joined:
            self._toggle(player)

    @property
    def _enough(self) -> bool:
        return len(self.joined) >= FEWEST_PLAYERS

    def _one_more(self) -> None:
        if free := [seat for seat in self.seats if seat not in self.joined]:
            self._toggle(free[0])
        else:
            for player in self.joined[FEWEST_PLAYERS:]:
                self._toggle(player)

    def _give_to_computer(self, levels: dict[str, str]) -> None:
        self.computers = levels
        for player in levels:
            if player not in self.joined:
                self._toggle(player)

    def _toggle(self, player: str) -> None:
        if player in self.joined:
            self.joined.remove(player)
            self.computers.pop(player, None)
            return
        # Turns go round the table from whoever starts.
        first = self.seats.index(self.joined[0]) if self.joined else 0
        self.joined = [seat for seat in self.seats[first:] + self.seats[:first] if seat in (player, *self.joined)]
        self.table.sound(SEATS[self.seats.index(player)])

    def _rows(self) -> list[Row]:
        roles = dict.fromkeys(self.joined, line("Plays")) | dict.fromkeys(self.computers, COMPUTER)
        seats = self.seats
        rows = [Row(name(seat), partial(self._toggle, seat), roles.get(seat), seats.index(seat)) for seat in seats]
        rows.append(
            computer_row(self.table, seats, seats, lambda: (self.joined, self.computers), self._give_to_computer)
        )
        if self._enough and self._may_choose_who_starts():
            rows.append(Row(line("Goes first"), lambda: self.joined.append(self.joined.pop(0)), name(self.joined[0])))
        return [*rows, Row(START, self._start)]

    def _may_choose_who_starts(self) -> bool:
        setup = self._setup(self.table.rules(self.game))
        turned = replace(setup, players=setup.players[::-1])
        return self.game.start(turned).turn != self.game.start(setup).turn

    def _setup(self, rules: dict[str, OptionValue]) -> Setup:
        setup = self.game.setup(self.joined, rules, self.table.layout(self.game))
        is_unseen = self.game.uses_die and self.table.party.throws is Throws.UNSEEN
        return without_lost_pieces(self.table, replace(setup, throws_are_unseen=is_unseen))

    def _start(self) -> None:
        table = self.table
        if not self._enough:
            table.sound(REFUSAL)
            return
        setup = self._setup(table.rules(self.game))
        preferences = Preferences(dict(self.computers), table.party.refereeing)
        if not self.game.deals_cards(setup):
            begin(table, setup, preferences)
        elif watch_address(table) or (table.host.phones and network_is_coming(table)):
            begin(table, replace(setup, seed=table.host.new_seed()), preferences)
        else:
            why = sentence("Phones cannot reach this table. Use the cardboard cards?")
            start = partial(begin, table, self._without_dealing(setup), preferences)
            table.stack.push(Confirm(table.stack, headline("No network"), why, start, no=BACK))

    def _without_dealing(self, setup: Setup) -> Setup:
        """With the printed rule in place of whichever house rule asks for phones."""
        others = (self._setup({**setup.rules, option.key: option.default}) for option in self.game.options)
        return next(other for other in others if not self.game.deals_cards(other))
