"""One pass of the table: read every device, let the shell decide, answer the die, and then show the outcome."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import TypeVar

from companion.calibration.gauge import REVIEW_MS
from companion.config import Config
from companion.daemon.host import TableHost
from companion.daemon.recorder import StartRecording
from companion.daemon.system import System
from companion.devices.console import Console
from companion.devices.die import ButtonUse, Die, DieStatus
from companion.devices.panel import FULL_CONTRAST
from companion.devices.scan import SCAN_MS, Scan
from companion.games import GAMES
from companion.model.errors import UserError
from companion.referee.events import Event, Receipt
from companion.referee.inputs import Press
from companion.screens.render import FrameRenderer
from companion.screens.scenes import Blank, Play
from companion.shell.faults import BLUETOOTH, Fault, FaultKind, wording
from companion.shell.inputs import ButtonDown, ButtonUp, Faults, ShellInput
from companion.shell.shell import Shell
from companion.words import Words

DIM_CONTRAST = 8
RETRY_DISK_MS = 30_000
STEADY_MS = 250
"""While a game is on the panel and nothing happens, the shell is asked this often for what no input announces."""
MOST_WAITING_SCANS = 600
"""Half a minute of them. A disk that hangs for longer stops the scan after all."""

T = TypeVar("T")
Listener = Callable[[list[Event]], None]

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Reading:
    """What the devices said at one time."""

    t: int
    scan: Scan
    resting: Collection[str]
    signals: list[ShellInput]


@dataclass(frozen=True, slots=True)
class LiveDevices:
    """What can be learnt of the hardware without disturbing a game."""

    read_ports: Callable[[], dict[int, list[int]]]
    """Takes as long as a scan, so call it at most once between two of them."""
    panel_answers: bool
    die: DieStatus


class Daemon:
    """It closes the die when it is closed itself. The console and the config are only lent to it."""

    def __init__(
        self, config: Config, console: Console, die: Die, start_recording: StartRecording, system: System
    ) -> None:
        self.config = config
        self.host = TableHost(config, start_recording, system)
        self.die = die
        self.host.wireless_die = die.wireless
        die.already_counted(self.host.counted_tickets())
        self.shell = Shell(self.host, config, 0)
        self.listeners: list[Listener] = []
        """Each is called after every step and command, with its events, which are already stored."""
        self._console = console
        self._renderer = FrameRenderer()
        self._faults: frozenset[Fault] = frozenset()
        self._dimmed = False
        self._steady_until = 0
        self._settings_shown = config.settings
        self._readings: deque[_Reading] = deque()
        self._read_at = 0
        self._review_due = 0
        self._retry_due = RETRY_DISK_MS

    @property
    def now(self) -> int:
        return self.host.now

    def step(self, t: int) -> list[Event]:
        """Reads the devices, and deals with that and with all that was read while the disk was busy, in order."""
        self._read_devices(t)
        self.host.recover_a_little()
        published: list[Event] = []
        while self._readings:
            events = self._guarded(self._take, self._readings.popleft())
            if events or not self._readings:
                published += self._publish(events)
        return published

    def scan_meanwhile(self, t: int) -> float:
        """While a write waits for the disk: reads the devices if that is due, but judges and shows nothing.

        Returns the seconds until the next reading.
        """
        if len(self._readings) >= MOST_WAITING_SCANS:
            return SCAN_MS / 1000
        if t >= self._read_at + SCAN_MS:
            self._read_devices(t)
        return (min(self._read_at + SCAN_MS, self.sound(t) or t + SCAN_MS) - t) / 1000

    def _take(self, reading: _Reading) -> list[Event]:
        t = self.host.now = reading.t
        events: list[Event] = []
        for given in (*self.host.boards.feed(t, reading.scan, reading.resting), *reading.signals):
            self._steady_until = t
            events += self._guarded(self.shell.handle, given)
        if t >= self._review_due:
            self._steady_until = t
            events += self._review(t)
        return events if self._is_steady else events + self._guarded(self.shell.advance, t)

    @property
    def _is_steady(self) -> bool:
        """Most scans of a game bring no news, and then the shell and the picture are as they were."""
        return self.now < self._steady_until and self.config.settings is self._settings_shown

    def give(self, given: ShellInput) -> list[Event]:
        """An input from outside, between two steps. It takes the time of the last step."""
        self._steady_until = self.now
        return self._publish(self._guarded(self.shell.handle, replace(given, t=self.now)))

    def _guarded(self, work: Callable[[T], list[Event] | None], given: T) -> list[Event]:
        """A game is anybody's code, so an error in play ends that match and not the table."""
        try:
            return work(given) or []
        except Exception:
            if self.host.stored_match is None:
                raise
            log.exception("The game %s has failed, and was put away.", self.host.stored_match.game.setup.game)
            self._steady_until = self.now
            return self.shell.give_up_match()

    def devices(self) -> LiveDevices:
        return LiveDevices(self._console.mats.read_ports, self._console.panel.working, self.die.status)

    def sound(self, t: int) -> int | None:
        self._console.buzzer.tick(t)
        return self._console.buzzer.due

    def close(self) -> None:
        if stored_match := self.host.stored_match:
            stored_match.interrupt()
        self.host.tidy_up()
        self._save_what_the_disk_refused()
        for unsaved in filter(None, (self.config.unsaved, self.host.count_file.unsaved)):
            log.error("%s Its latest changes are lost.", unsaved)
        for game in sorted(self.host.boards.unsaved):
            log.error("The latest calibration for %s was not saved, since the disk still refuses it.", game)
        self.host.store.finish()
        self.die.close()

    def _read_devices(self, t: int) -> None:
        self._read_at = t
        match = self.host.stored_match.match if self.host.stored_match else None
        scan, resting = self.host.boards.scan(t, self._console.mats, match, dozing=self._dimmed)
        inputs: list[ShellInput] = []
        inputs += [(ButtonDown if edge.down else ButtonUp)(t, edge.button) for edge in self._console.buttons.poll()]
        if self.config.settings.die.enabled:
            stored_match = self.host.stored_match
            ends_turns = stored_match is not None and not GAMES[stored_match.game.setup.game].uses_die
            self.die.configure(ButtonUse.OK if ends_turns else ButtonUse.THROW, self.config.settings.die.shake)
            for signal in self.die.poll(t):
                if isinstance(signal, Press):
                    inputs += [ButtonDown(t, signal.button, from_die=True), ButtonUp(t, signal.button, from_die=True)]
                else:
                    inputs.append(signal)
        self._readings.append(_Reading(t, scan, resting, inputs))

    def _publish(self, events: list[Event]) -> list[Event]:
        """Showing a game runs its code too. If that fails, the failure is published in its turn."""
        if failure := self._guarded(self._hand_out, events):
            self._hand_out(failure)
        return events + failure

    def _hand_out(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Receipt):
                self.die.answer(event.ticket, event.counted)
        self._show(self.now)
        for listener in tuple(self.listeners):
            listener(events)

    def _show(self, t: int) -> None:
        panel, buzzer = self._console.panel, self._console.buzzer
        if tune := self.host.take_tune():
            buzzer.play(t, tune)
        buzzer.tick(t)
        if not self._is_steady:
            self._draw(t)
        panel.tick(t)

    def _draw(self, t: int) -> None:
        panel, display = self._console.panel, self.shell.display()
        self._dimmed = display.dimmed
        if (
            image := self._renderer.frame(display.scene, Words(display.language), t, display.quarter_turns)
        ) is not None:
            panel.show(image)
        panel.set_contrast(0 if isinstance(display.scene, Blank) else DIM_CONTRAST if display.dimmed else FULL_CONTRAST)
        self._settings_shown, self._steady_until = self.config.settings, t
        if isinstance(display.scene, Play):
            self._steady_until = min(filter(None, (t + STEADY_MS, self.shell.next_deadline(), self._renderer.due)))

    def _review(self, t: int) -> list[Event]:
        """The chores that run once a second, rather than at every scan."""
        self._review_due = t + REVIEW_MS
        host = self.host
        host.tidy_up()
        host.boards.review(t, host.stored_match.match if host.stored_match else None)
        try:
            self.config.refresh()
        except UserError as error:
            log.warning("%s", error)
        if t >= self._retry_due:
            self._retry_due = t + RETRY_DISK_MS
            self._save_what_the_disk_refused()
        faults = self._find_faults()
        if faults == self._faults:
            return []
        self._log_changes(faults)
        self._faults = faults
        return self.shell.handle(Faults(t, faults))

    def _save_what_the_disk_refused(self) -> None:
        if self.host.store.failure:
            self.host.store.retry()
        if self.config.unsaved:
            self.config.change({})
        self.host.keep_count(self.host.count)
        for game in list(self.host.boards.unsaved):
            self.host.boards.save(game)

    def _find_faults(self) -> frozenset[Fault]:
        host, config = self.host, self.config
        wants_die = config.settings.die.enabled and any(GAMES[game].uses_die for game in host.games())
        kinds = {
            FaultKind.DIE_BATTERY: wants_die and self.die.wireless and self.die.wireless.is_low,
            FaultKind.PANEL: not self._console.panel.working,
            FaultKind.DISK: host.store.failure or config.unsaved or host.boards.unsaved or host.count_file.unsaved,
            FaultKind.SETTINGS: config.fell_back,
            FaultKind.LOST_GAMES: host.store.losses and not host.store.set_aside,
        }
        faults = {Fault(kind) for kind, there in kinds.items() if there}
        if wants_die and self.die.status not in (DieStatus.READY, DieStatus.SEARCHING):
            faults.add(Fault(FaultKind.DIE, part=BLUETOOTH if config.settings.die.bluetooth else ""))
        if kept := host.store.set_aside:
            faults.add(Fault(FaultKind.STORE, part=kept.name))
        in_play = [host.stored_match.game.setup.game] if host.stored_match else []
        return frozenset(faults | host.boards.faults(self.now, [*in_play, *host.games()]))

    def _log_changes(self, faults: frozenset[Fault]) -> None:
        details = {
            FaultKind.DIE: self.die.status.value,
            FaultKind.DISK: self.config.unsaved or self.host.count_file.unsaved,
            FaultKind.SETTINGS: self.config.fell_back,
        }
        for fault in sorted(faults - self._faults):
            log.warning("%s. %s", _named(fault), details.get(fault.kind) or wording(fault).remedy)
        for fault in sorted(self._faults - faults):
            log.info("Over: %s.", _named(fault))


def _named(fault: Fault) -> str:
    summary = str(wording(fault).summary)
    return f"{summary} ({fault.game} {fault.cell})" if fault.cell else summary
