"""From walking up to a free table as far as saying who plays."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from companion.config import Refereeing
from companion.games import GAMES, NOT_INSTALLED, one_for_each_mat
from companion.games.game import Game
from companion.model.controls import Button
from companion.model.messages import headline, line, sentence
from companion.model.rules import OptionValue, read_rules
from companion.screens.scenes import Content, Idle, Keys, Page
from companion.shell import guest_rows
from companion.shell.calibration_screens import offer_calibration
from companion.shell.counting import count_if_due, uncounted
from companion.shell.first_boot import begin_first_boot
from companion.shell.host import StoredMatch, Unfinished
from companion.shell.joining import JoiningScreen, lifter
from companion.shell.own_die import die_row
from companion.shell.phones import watch_row
from companion.shell.play import take_up
from companion.shell.presence import PresenceChange
from companion.shell.resuming import resume
from companion.shell.setting_rows import rule_rows
from companion.shell.stack import Screen
from companion.shell.staff_menu import staff_row
from companion.shell.table import Table
from companion.shell.text_entry import behind_pin
from companion.shell.widgets import BACK, Confirm, MenuScreen, Row, choose
from companion.shell.wifi_screens import MenuWithWifiNews, show_wifi_news

PRODUCT = "Board Companion"


@dataclass(eq=False)
class IdleScreen(Screen):
    """The bottom screen of the stack."""

    heeds_waking_press = True

    table: Table

    def scene(self) -> Content:
        return Idle(self.table.settings.table.name or PRODUCT, line("Press OK to play"))

    def press(self, button: Button) -> None:
        if button is not Button.BACK:
            _open_home(self.table)

    def tick(self) -> None:
        if not self.table.config.has_pin:
            begin_first_boot(self.table)
        else:
            show_wifi_news(self.table)

    def presence_changed(self, change: PresenceChange) -> None:
        """Lifting a token at a tidy table joins the usual game of its mat, with the menus beneath for Back to reach."""
        table = self.table
        for game in one_for_each_mat(table.games):
            if lifter(table, game, change) and not uncounted(table, game):
                _open_home(table)
                _open_presets(table, game)
                table.stack.push(JoiningScreen(table, game))
                table.stack.top.presence_changed(change)


@dataclass(eq=False)
class AfterPowerCut(Screen):
    table: Table
    game: Unfinished
    _resumed: bool = False

    def scene(self) -> Content:
        if self.game.setup.game not in GAMES:
            return Page(self.game.setup.game, NOT_INSTALLED, Keys(back=line("New game")))
        question = sentence("A game was cut short. Go on with it?")
        return Page(GAMES[self.game.setup.game].title, question, Keys(ok=line("Resume"), back=line("New game")))

    def press(self, button: Button) -> None:
        if button is Button.OK:
            resume(self.table, self.game, self._go_on)
        elif button is Button.BACK:
            self.table.stack.pop()
            _open_home(self.table)

    def closed(self) -> None:
        if not self._resumed:
            self.table.host.shelve(self.game)

    def _go_on(self, stored_match: StoredMatch) -> None:
        self._resumed = True
        _go_on_with(self.table, stored_match)


def go_straight_to(table: Table, game_id: str) -> None:
    if game := next((game for game in table.host.unfinished() if game.id == game_id), None):
        table.put_away()
        resume(table, game, partial(_go_on_with, table))


def _go_on_with(table: Table, stored_match: StoredMatch) -> None:
    """An older store has no preferences, but the rules still show that this was a Family game."""
    setup = stored_match.match.setup
    game = GAMES[setup.game]
    if read_rules(game.options, setup.rules) == _family_rules(game) != table.settings.games[game.name].rules:
        table.party.refereeing = table.party.refereeing or Refereeing.GENTLE
    take_up(table, stored_match)


def _family_rules(game: Game) -> dict[str, OptionValue]:
    return read_rules(game.options, game.family_rules)


def _open_home(table: Table) -> None:
    unfinished = table.host.unfinished()

    def rows() -> list[Row]:
        return [
            *(Row(game.title, partial(_choose_game, table, game)) for game in table.games),
            *([Row(line("Resume a game"), lambda: _open_unfinished(table, list(unfinished)))] if unfinished else []),
            *([watch_row(table)] if table.host.phones else []),
            guest_rows.language_row(table),
            guest_rows.sound_row(table),
            *guest_rows.fault_rows(table),
            guest_rows.call_row(table),
            staff_row(table),
        ]

    table.stack.push(MenuWithWifiNews(table, headline("Let's play"), rows))


def _open_unfinished(table: Table, unfinished: list[Unfinished]) -> None:
    def row(game: Unfinished) -> Row:
        name, go_on = game.setup.game, partial(resume, table, game, partial(_go_on_with, table))
        if name not in GAMES:
            return Row(name, go_on, line("Not installed"))
        minutes, seats = max(round(game.played_ms / 60_000), 1), GAMES[name].seats(game.setup.layout)
        size = line("{number} min, {count} action", "{number} min, {count} actions", number=minutes, count=game.actions)
        players = tuple(seats.index(player) for player in game.setup.players if player in seats)
        return Row(GAMES[name].title, go_on, size, players=players)

    choose(table.stack, headline("Resume"), [row(game) for game in unfinished])


def _choose_game(table: Table, game: Game) -> None:
    if table.host.is_calibrated(game.name):
        count_if_due(table, game, partial(_open_presets, table, game))
    else:
        why = sentence("This board has to be calibrated first.")
        calibrate = partial(behind_pin, table, partial(offer_calibration, table, game))
        table.stack.push(Confirm(table.stack, headline("Not ready"), why, calibrate, line("Staff"), BACK))


def _open_presets(table: Table, game: Game) -> None:
    def play(rules: dict[str, OptionValue], refereeing: Refereeing | None = None) -> None:
        table.party.rules[game.name] = rules
        table.party.refereeing = refereeing
        table.stack.push(JoiningScreen(table, game))

    usual, printed = dict(table.settings.games[game.name].rules), read_rules(game.options, {})
    rows = [
        *([Row(line("Usual rules"), partial(play, usual))] if usual != printed else []),
        Row(line("Printed rules"), partial(play, printed)),
        Row(line("Family game"), partial(play, _family_rules(game), Refereeing.GENTLE)),
        *([Row(line("House rules"), partial(_open_house_rules, table, game))] if game.options else []),
    ]

    def all_rows() -> list[Row]:
        return [*rows, *([die_row(table)] if game.uses_die else []), guest_rows.lessons_row(table, game)]

    table.stack.push(MenuScreen(table.stack, game.title, all_rows))


def _open_house_rules(table: Table, game: Game) -> None:
    def keep(rules: dict[str, OptionValue]) -> None:
        table.party.rules[game.name] = rules

    def rows() -> list[Row]:
        play = Row(line("Play with these"), lambda: table.stack.push(JoiningScreen(table, game)))
        return [play, *rule_rows(game, table.rules(game), keep), guest_rows.refereeing_row(table)]

    table.stack.push(MenuScreen(table.stack, headline("House rules"), rows))
