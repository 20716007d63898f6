"""The guide that a table shows until it has a PIN: language, name, PIN, calibration, Wi-Fi."""

from __future__ import annotations

from companion.games import one_for_each_mat
from companion.model.messages import headline, sentence
from companion.shell.calibration_screens import offer_calibration
from companion.shell.setting_rows import language_menu
from companion.shell.table import Table
from companion.shell.text_entry import ask_name, ask_new_pin
from companion.shell.widgets import BACK, NEXT, Confirm
from companion.shell.wifi_screens import WifiOffer


def begin_first_boot(table: Table) -> None:
    def keep_language(language: str) -> None:
        table.config.change({"table": {"language": language}})
        ask_name(table, explain_pin)

    def explain_pin() -> None:
        why = sentence("Choose four or more digits to guard the staff menu.")
        then_ask = Confirm(table.stack, headline("Staff PIN"), why, lambda: ask_new_pin(table, keep_pin), NEXT, BACK)
        table.stack.push(then_ask)

    def keep_pin(pin: str) -> None:
        # A PIN that was set from the command line meanwhile is not this guide's to replace.
        if not table.config.has_pin:
            table.config.set_pin(pin)
        table.stack.unwind()
        table.stack.push(WifiOffer(table))
        for game in reversed(one_for_each_mat(table.games)):
            if not table.host.is_calibrated(game.name):
                offer_calibration(table, game)

    table.stack.push(language_menu(table.stack, table.language, keep_language))
