"""The staff menu, behind the PIN. What is changed here is the table's own setting, and is saved."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from companion.games import GAMES, one_for_each_mat
from companion.games.game import Game
from companion.model.messages import Message, headline, line, sentence
from companion.model.rules import OptionValue
from companion.shell import setting_rows
from companion.shell.calibration_screens import calibrate, offer_calibration
from companion.shell.counting import Counting
from companion.shell.guest_rows import show_faults
from companion.shell.host import Depth
from companion.shell.pairing import bluetooth_rows
from companion.shell.sensors import MASK, UNMASK, SensorPicker
from companion.shell.table import Table
from companion.shell.text_entry import ask_name, ask_new_pin, behind_pin
from companion.shell.turning import TurningTheMap
from companion.shell.update_screens import update_rows
from companion.shell.widgets import Confirm, MenuScreen, Row, choose, tell
from companion.shell.wifi_screens import MenuWithWifiNews, open_network_menu


def staff_row(table: Table) -> Row:
    def open_menu() -> None:
        table.stack.push(MenuWithWifiNews(table, headline("Staff"), lambda: _rows(table)))

    return Row(line("Staff"), lambda: behind_pin(table, open_menu))


def _rows(table: Table) -> list[Row]:
    # A board that was taken away one piece short stays listed, so that its count can be put right.
    games = list(dict.fromkeys([*table.games, *(GAMES[game] for game in sorted(table.host.count.incomplete))]))
    mats = [game for game in games if game in one_for_each_mat(GAMES.values())]
    return [
        _per_game(table, line("Sensor map"), _sensor_map, mats),
        _per_game(table, line("Calibrate"), offer_calibration, mats),
        Row(line("Faults"), lambda: _read_faults(table), str(len(table.reported))),
        _per_game(table, line("Count the pieces"), _count, games),
        Row(line("Network"), lambda: open_network_menu(table)),
        _per_game(table, line("Default rules"), _default_rules, [game for game in games if game.options]),
        Row(line("Table settings"), lambda: _table_settings(table)),
        *bluetooth_rows(table),
        *update_rows(table),
        Row(line("Shut down"), lambda: _confirm_shutdown(table)),
    ]


def _per_game(table: Table, label: Message, open_for: Callable[[Table, Game], None], games: list[Game]) -> Row:
    rows = [Row(game.title, partial(open_for, table, game)) for game in games]
    return Row(label, rows[0].act if len(rows) == 1 else lambda: choose(table.stack, label, rows))


def _read_faults(table: Table) -> None:
    show_faults(table, sorted(table.reported))
    table.dismissed |= table.past_mishaps


def _sensor_map(table: Table, game: Game) -> None:
    def toggle_mask(cell: str) -> None:
        table.config.set_masks(game.name, table.config.masks(game.name) ^ {cell})
        table.stack.pop()

    def pick(cell: str) -> None:
        masking = Row(UNMASK if cell in table.config.masks(game.name) else MASK, partial(toggle_mask, cell))
        redoing = Row(line("Calibrate it"), partial(calibrate, table, game, Depth.WALK, cell))
        choose(table.stack, headline("This sensor"), [masking, redoing])

    table.stack.push(SensorPicker(table, game, pick, lambda _: line("Change")))


def _count(table: Table, game: Game) -> None:
    table.stack.push(Counting(table, game, then=lambda: None, asks_for_lost_pieces=True))


def _default_rules(table: Table, game: Game) -> None:
    def keep(rules: dict[str, OptionValue]) -> None:
        now = table.settings.games[game.name].rules
        table.config.set_rules(game.name, {key: value for key, value in rules.items() if value != now[key]})

    def rows() -> list[Row]:
        return setting_rows.rule_rows(game, table.settings.games[game.name].rules, keep)

    table.stack.push(MenuScreen(table.stack, game.title, rows))


def _table_settings(table: Table) -> None:
    def keep(key: str, value: object) -> None:
        table.config.change({"table": {key: value}})

    def rows() -> list[Row]:
        settings, games = table.settings.table, table.games
        return [
            Row(line("Usual game"), partial(keep, "game", _after(settings.game, table)), games[0].title),
            setting_rows.refereeing_row(settings.refereeing, partial(keep, "refereeing")),
            setting_rows.sound_row(settings.mute, partial(keep, "mute")),
            setting_rows.language_row(table.stack, settings.language, partial(keep, "language")),
            Row(line("Turn the map"), lambda: table.stack.push(TurningTheMap(table))),
            Row(line("Table name"), lambda: ask_name(table, table.stack.pop), settings.name),
            Row(line("Change the PIN"), lambda: ask_new_pin(table, table.config.set_pin)),
        ]

    table.stack.push(MenuScreen(table.stack, headline("Settings"), rows))


def _after(game: str, table: Table) -> str:
    """The next of this table's games, going round."""
    names = list(GAMES)
    later = names[names.index(game) + 1 :] + names
    return next(name for name in later if name in table.host.games())


def _confirm_shutdown(table: Table) -> None:
    def shut_down() -> None:
        table.host.shut_down()
        tell(table.stack, headline("Goodbye"), sentence("Wait 20 seconds, then switch off at the wall."))

    question = sentence("The table stops until it is next switched on.")
    table.stack.push(Confirm(table.stack, headline("Shut down?"), question, shut_down))
