"""The doctor's findings for a table that is running. They use the daemon's own devices, and disturb no game."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from companion.config import Config
from companion.daemon.daemon import LiveDevices
from companion.devices.die import DieStatus
from companion.devices.scan import SCAN_MS
from companion.workshop.checks import Check, fail, note, ok
from companion.workshop.doctor import EMULATED, PANEL_WIRES
from companion.workshop.mat_checks import SCANS, Survey, TimedScan, check_mats
from companion.workshop.system_checks import check_system

PAUSE_SECONDS = SCAN_MS / 1000


@dataclass(frozen=True, slots=True)
class LiveReadings:
    scans: Sequence[TimedScan]
    panel_answers: bool
    die: DieStatus

    @classmethod
    async def take(cls, devices: LiveDevices) -> LiveReadings:
        """Call it on the daemon's loop. Each of its scans falls between two of the table's."""
        scans = []
        for _ in range(SCANS):
            await asyncio.sleep(PAUSE_SECONDS)
            scans.append(TimedScan.take(devices.read_ports))
        return cls(scans, devices.panel_answers, devices.die)


def check_computer(config: Config, real: bool) -> Iterator[Check]:
    yield from check_system(Path("/"), config.settings.panel) if real else [EMULATED]


def check_devices(readings: LiveReadings, config: Config) -> Iterator[Check]:
    yield from check_mats(Survey.of(readings.scans), config)
    panel = config.settings.panel
    if panel.bus == "spi":
        yield note("panel", "An SPI panel cannot answer.")
    elif readings.panel_answers:
        yield ok("panel", f"It answers at {panel.address:#x}.")
    else:
        yield fail("panel", f"Nothing answers at {panel.address:#x}. Check {PANEL_WIRES}.")
    yield note("pins", "The buttons and the buzzer are not tried while the table runs.")
    if config.settings.die.enabled:
        yield (ok if readings.die is DieStatus.READY else fail)("die", readings.die.value)
    else:
        yield note("die", "It is switched off in the settings.")
