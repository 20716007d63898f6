"""The rows that guests find in the menus both before a game and during one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from companion.config import Refereeing
from companion.games import GAMES
from companion.games.game import Game
from companion.model.controls import Button
from companion.model.messages import headline, line, name, sentence
from companion.screens.scenes import Content, Keys, Map, Page, SensorMap
from companion.shell import setting_rows
from companion.shell.calling import Call
from companion.shell.faults import Fault, wording
from companion.shell.panel_match import PanelMatch
from companion.shell.stack import Screen
from companion.shell.table import Table
from companion.shell.widgets import DONE, PagedText, Row, tell


def sound_row(table: Table) -> Row:
    def keep(mute: bool) -> None:
        table.party.mute = mute

    return setting_rows.sound_row(table.mute, keep)


def language_row(table: Table) -> Row:
    def keep(language: str) -> None:
        table.party.language = language

    return setting_rows.language_row(table.stack, table.language, keep)


def refereeing_row(table: Table) -> Row:
    def keep(refereeing: Refereeing) -> None:
        table.party.refereeing = refereeing

    return setting_rows.refereeing_row(table.refereeing, keep)


def player_rows(panel_match: PanelMatch, pick: Callable[[str], None]) -> list[Row]:
    """Those who have neither left nor finished."""
    view = panel_match.view
    playing = [player for player in view.players if player not in view.places] or view.players
    return [Row(name(player), partial(pick, player), seat=panel_match.seat_of(player)) for player in playing]


def lessons_row(table: Table, game: Game) -> Row:
    def show() -> None:
        pages = [Page(lesson.title, lesson.text) for lesson in game.lessons]
        buttons = Page(headline("The buttons"), sentence("Back opens the menu. Hold it down to start afresh."))
        table.stack.push(PagedText(table.stack, [*pages, buttons]))

    return Row(line("How to play"), show)


@dataclass(eq=False)
class CallScreen(Screen):
    table: Table
    call: Call

    def scene(self) -> Content:
        return replace(self.call.page(self.table.now), keys=Keys(ok=DONE))

    def press(self, button: Button) -> None:
        if button in (Button.OK, Button.BACK):
            self.call.answer_was_read = self.call.answered_at is not None
            self.table.stack.pop()


def call_row(table: Table) -> Row:
    def call() -> None:
        if table.config.has_counter:
            table.call = Call(table.now)
            table.stack.push(CallScreen(table, table.call))
        else:
            tell(table.stack, headline("Please ask"), sentence("This table has no link to the counter."))

    def cancel() -> None:
        table.call = None

    return Row(line("Cancel the call"), cancel) if table.calling else Row(line("Call staff"), call)


def fault_rows(table: Table) -> list[Row]:
    return [Row(line("What is wrong"), lambda: show_faults(table, table.faults))] if table.faults else []


def show_faults(table: Table, faults: list[Fault]) -> None:
    table.old_news |= table.past_mishaps
    pages: list[Content] = []
    for fault in faults:
        words = wording(fault)
        pages.append(Page(words.title, words.remedy))
        if fault.game:
            pages.append(fault_map(table, fault))
    table.stack.push(PagedText(table.stack, pages or [Page(headline("No faults"), sentence("All is well."))]))


def fault_map(table: Table, fault: Fault) -> Map | SensorMap:
    """Where a faulty sensor or module lies."""
    game, words = GAMES[fault.game], wording(fault)
    board = table.board(game)
    if fault.cell:
        return Map(board, words.title, blinking=(fault.cell,), seats=game.seats(table.layout(game)))
    crossed_out = {cell.name: None if str(cell.wire.module) == fault.part else 0 for cell in board.cells}
    return SensorMap(board, crossed_out, words.summary)
