"""Updates at the panel: choosing a file on a stick, confirming it, the closed table, and the outcome."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from companion.model.controls import Button
from companion.model.messages import headline, line, sentence
from companion.screens.scenes import Content, Keys, Page
from companion.shell.buttons import HOLD_MS
from companion.shell.presence import PresenceChange
from companion.shell.stack import Screen
from companion.shell.table import Table
from companion.shell.updates import Offer, Outcome, StickReading, TableUpdates, checksum_rows
from companion.shell.widgets import BACK, DONE, MenuScreen, Row, choose, tell

QUIET_MS = 2000
"""OK counts only once the checksum has been on show for this long with no button pressed."""
CONFIRM_MS = 120_000
OFFER_HINT = line("Up: see the update")

_UPDATE = headline("Update")


def update_rows(table: Table) -> list[Row]:
    updates = table.host.updates
    return [Row(line("Update"), partial(_open_menu, table, updates), updates.version)] if updates else []


def waiting_offer(table: Table) -> Offer | None:
    """An offer never comes forward by itself, where a guest's OK would meet it. Up opens it, at a free table only."""
    return table.host.updates.offer if table.host.updates and table.is_free else None


def open_offer(table: Table, offer: Offer) -> None:
    if table.host.updates:
        table.stack.push(ConfirmUpdate(table, table.host.updates, offer))


def follow_updates(table: Table) -> None:
    """Closes the table while an update runs, and shows the outcome once."""
    if (updates := table.host.updates) is None:
        return
    if updates.progress:
        table.last_used = table.now
        # A table that restarts while the slot is built takes presses before it learns of the update.
        if table.panel_match:
            table.put_away()
        if not isinstance(table.stack.top, Updating):
            table.stack.push(Updating(table, updates))
    elif updates.outcome and updates.is_outcome_new and table.is_free:
        table.stack.push(UpdateOutcome(table, updates, updates.outcome))


def _open_menu(table: Table, updates: TableUpdates) -> None:
    def rows() -> list[Row]:
        found = [Row(line("From a USB stick"), partial(_read_stick, table, updates, None))]
        if offer := updates.offer:
            found.insert(0, Row(line("Waiting"), partial(open_offer, table, offer), offer.version))
        if outcome := updates.outcome:
            show = partial(table.stack.push, UpdateOutcome(table, updates, outcome))
            found.append(Row(line("Last update"), show, outcome.version))
        return found

    if updates.unavailable:
        tell(table.stack, _UPDATE, updates.unavailable)
    else:
        table.stack.push(MenuScreen(table.stack, _UPDATE, rows))


def _read_stick(table: Table, updates: TableUpdates, name: str | None) -> None:
    table.stack.push(ReadingStick(table, updates, updates.read_stick(name)))


@dataclass(eq=False)
class ReadingStick(Screen):
    table: Table
    updates: TableUpdates
    reading: StickReading

    def scene(self) -> Content:
        return Page(_UPDATE, sentence("Reading the stick. Leave it plugged in."), Keys(back=BACK))

    def press(self, button: Button) -> None:
        if button is Button.BACK:
            self.table.stack.pop()

    def tick(self) -> None:
        table, reading = self.table, self.reading
        if not (reading.problem or reading.offer or reading.files):
            return
        table.stack.pop()
        table.last_used = table.now
        if reading.problem:
            tell(table.stack, headline("Not possible"), reading.problem)
        elif reading.offer:
            open_offer(table, reading.offer)
        elif len(reading.files) == 1:
            _read_stick(table, self.updates, reading.files[0])
        else:
            rows = [Row(_short(name), partial(_read_stick, table, self.updates, name)) for name in reading.files]
            choose(table.stack, headline("Which file?"), rows)


def _short(file_name: str) -> str:
    return file_name.rpartition(".")[0].removeprefix("board-companion-") or file_name


@dataclass(eq=False)
class ConfirmUpdate(Screen):
    """OK counts as it comes up, so a button that is held or jams installs nothing."""

    heeds_die_button = False

    table: Table
    updates: TableUpdates
    offer: Offer
    _quiet_since: int = field(init=False)
    _pressed_at: int | None = None

    def __post_init__(self) -> None:
        self._quiet_since = self.table.now

    @property
    def _is_ready(self) -> bool:
        return self.table.now >= self._quiet_since + QUIET_MS

    def scene(self) -> Content:
        keys = Keys(ok=line("Install") if self._is_ready or self._pressed_at is not None else None, back=BACK)
        return Page(line("Version {version}", version=self.offer.version), checksum_rows(self.offer.checksum), keys)

    def press(self, button: Button) -> None:
        self._pressed_at = self.table.now if button is Button.OK and self._is_ready else None
        self._quiet_since = self.table.now
        if button is Button.BACK:
            self.table.stack.pop()

    def release(self, button: Button) -> None:
        pressed_at, self._pressed_at = self._pressed_at, None
        if button is Button.OK and pressed_at is not None and self.table.now - pressed_at < HOLD_MS:
            self.updates.install(self.offer)
            self.table.start_afresh()

    def presence_changed(self, change: PresenceChange) -> None:
        """Someone is setting a game up, and their next OK is meant for that."""
        self.table.stack.pop()

    def tick(self) -> None:
        if self.updates.offer is not self.offer or self.table.now >= self._quiet_since + CONFIRM_MS:
            self.table.stack.pop()

    def deadline(self) -> int:
        return self._quiet_since + (CONFIRM_MS if self._is_ready else QUIET_MS)


@dataclass(eq=False)
class Updating(Screen):
    table: Table
    updates: TableUpdates

    def scene(self) -> Content:
        return Page(headline("Updating"), self.updates.progress or "")

    def press(self, button: Button) -> None:
        return

    def tick(self) -> None:
        if not self.updates.progress:
            self.table.stack.pop()
            follow_updates(self.table)


@dataclass(eq=False)
class UpdateOutcome(Screen):
    table: Table
    updates: TableUpdates
    outcome: Outcome

    def scene(self) -> Content:
        title = headline("Updated") if self.outcome.is_installed else headline("Not updated")
        return Page(title, self.outcome.text, Keys(ok=DONE))

    def press(self, button: Button) -> None:
        if button in (Button.OK, Button.BACK):
            self.table.stack.pop()

    def closed(self) -> None:
        self.updates.outcome_was_read()
