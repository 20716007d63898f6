"""Examines each part of a table by itself, so that one that is missing does not hide the others."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import replace

from companion.devices.buttons import Buttons
from companion.devices.buzzer import Buzzer
from companion.devices.die import DieStatus, SerialDie
from companion.devices.gpio import NOT_A_PI, Gpio
from companion.devices.panel import Panel
from companion.devices.pins import BUTTON_GPIOS, BUZZER_GPIO, I2C_SCL_GPIO, I2C_SDA_GPIO
from companion.devices.scan import SCAN_MS
from companion.devices.scanner import MatScanner
from companion.model.controls import Button
from companion.model.errors import UserError
from companion.screens.render import render
from companion.screens.scenes import Page
from companion.screens.tunes import RESTORED
from companion.words import Words
from companion.workshop.bench import Bench
from companion.workshop.checks import Check, fail, note, ok
from companion.workshop.mat_checks import Survey, check_mats
from companion.workshop.system_checks import check_system

PARTS = ("system", "mats", "panel", "buttons", "buzzer", "die")
PANEL_WIRES = f"its supply, SDA on GPIO{I2C_SDA_GPIO} and SCL on GPIO{I2C_SCL_GPIO}"
EMULATED = note("computer", "The hardware is emulated, so its buses, permissions and supply are not checked.")

_LOOK_MS = 2000
_PRESS_MS = 15_000
_DIE_MS = 4000
_TEST_PAGE = Page("Panel test", "The Board Companion's doctor is checking this panel.")


class Doctor:
    """`ask` puts a request to someone at the table. Without it, the buttons are only checked for being stuck."""

    def __init__(self, bench: Bench, ask: Callable[[str], None] | None = None) -> None:
        self._bench = bench
        self._ask = ask

    def examine(self, parts: Collection[str] = PARTS) -> Iterator[Check]:
        if "system" in parts:
            yield from self._system()
        on_pins = {"mats": self._mats, "panel": self._panel, "buttons": self._buttons, "buzzer": self._buzzer}
        if chosen := {part: examine for part, examine in on_pins.items() if part in parts}:
            try:
                with self._bench.attached() as gpio:
                    for part, examine in chosen.items():
                        try:
                            yield from examine(gpio)
                        except UserError as error:
                            yield fail(part, str(error))
            except UserError as error:
                said = "system" in parts and str(error) == NOT_A_PI
                yield note("pins", f"Not checked: {', '.join(chosen)}.") if said else fail("pins", str(error))
        if "die" in parts:
            yield self._die()

    def _during(self, ms: int) -> Iterator[int]:
        return itertools.islice(self._bench.ticks(), ms // SCAN_MS)

    def _system(self) -> Iterator[Check]:
        if self._bench.root is None:
            yield EMULATED
        else:
            yield from check_system(self._bench.root, self._bench.panel)

    def _mats(self, gpio: Gpio) -> Iterator[Check]:
        with closing(MatScanner(gpio)) as mats:
            survey = Survey.take(mats, self._bench.ticks())
        yield from check_mats(survey, self._bench.config)

    def _panel(self, gpio: Gpio) -> Iterator[Check]:
        settings = self._bench.panel
        answers = []
        with closing(Panel(gpio, settings)) as panel:
            panel.show(render(_TEST_PAGE, Words("en")))
            for t in self._during(_LOOK_MS):
                panel.tick(t)
                answers.append(panel.working)
        look = 'It should have shown "Panel test": if that was garbled, set [panel] driver.'
        if settings.bus == "spi":
            yield note("panel", f"An SPI panel cannot answer. {look}")
        elif all(answers):
            yield ok("panel", f"It answers at {settings.address:#x}. {look}")
        elif any(answers):
            yield fail("panel", f"It comes and goes at {settings.address:#x}. Check {PANEL_WIRES}.")
        else:
            yield self._silent_panel(gpio)

    def _silent_panel(self, gpio: Gpio) -> Check:
        settings = self._bench.panel
        other = settings.address ^ 1
        with closing(Panel(gpio, replace(settings, address=other))) as panel:
            panel.tick(0)
            if panel.working:
                return fail("panel", f"It answers at {other:#x}. Set address = {other:#x} under [panel].")
        return fail(
            "panel",
            f"Nothing answers at {settings.address:#x} or {other:#x}. Check {PANEL_WIRES}. A seven-pin panel needs "
            "DC and CS on ground. Some SSD1309 modules never answer until their diode D2 is bridged with solder; "
            "those also work on SPI as they are.",
        )

    def _buttons(self, gpio: Gpio) -> Iterator[Check]:
        with closing(Buttons(gpio)) as buttons:
            down = {edge.button: edge.down for _ in self._during(_LOOK_MS // 4) for edge in buttons.poll()}
            stuck = [button for button in Button if down.get(button)]
            for button in stuck:
                remedy = f"Free its cap, and look for a short from GPIO{BUTTON_GPIOS[button]} to ground."
                yield fail("buttons", f'"{button}" is stuck down. {remedy}')
            if self._ask is not None:
                for button in Button:
                    if button not in stuck:
                        self._ask(f'Press "{button}".')
                        yield self._press(buttons, button)
            elif not stuck:
                yield ok("buttons", "None is stuck. To try each one, add --press.")

    def _press(self, buttons: Buttons, wanted: Button) -> Check:
        self._bench.expect_press(wanted)
        wire = f"GPIO{BUTTON_GPIOS[wanted]}"
        for _ in self._during(_PRESS_MS):
            pressed = [edge.button for edge in buttons.poll() if edge.down]
            if wanted in pressed:
                return ok("buttons", f'"{wanted}" works.')
            if pressed:
                return fail("buttons", f'"{wanted}" came in as "{pressed[0]}". Move its wire to {wire}.')
        return fail("buttons", f'"{wanted}" was not felt. It must join {wire} to ground when pressed.')

    def _buzzer(self, gpio: Gpio) -> Iterator[Check]:
        with closing(Buzzer(gpio)) as buzzer:
            for count, t in enumerate(self._during(_LOOK_MS // 4)):
                if count == 0:
                    buzzer.play(t, RESTORED)
                buzzer.tick(t)
        yield note("buzzer", f"It was sent three rising notes. If you heard none, check GPIO{BUZZER_GPIO}.")

    def _die(self) -> Check:
        if not self._bench.config.settings.die.enabled:
            return note("die", "It is switched off in the settings.")
        with closing(SerialDie(self._bench.die_ports)) as die:
            for t in self._during(_DIE_MS):
                die.poll(t)
                if die.status is DieStatus.READY:
                    return ok("die", f"It answers on {die.port_name}.")
            return fail("die", die.status.value)
