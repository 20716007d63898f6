"""Starting the new version, and judging whether it works."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from .files import Failure, Places, remove
from .system import COUNTER_SERVICE, TABLE, System

COME_UP_SECONDS = 300
STAY_UP_SECONDS = 45
"""Over twice the table's watchdog, so that a version that hangs is caught."""

_FENCE = "[Service]\nIPAddressDeny=any\nIPAddressAllow=localhost\n"


def try_out(places: Places, system: System, units: Sequence[str]) -> None:
    """The table is up once it has made the file `alive`, which shows that it could take another update too."""
    remove(places.alive)
    for name in units:
        system.start(name)
    invocations: dict[str, str] = {}
    is_up, until = False, system.now() + COME_UP_SECONDS
    while True:
        system.pause()
        found = {name: system.unit(name) for name in units}
        for name, unit in found.items():
            if unit.is_up and unit.invocation:
                invocations.setdefault(name, unit.invocation)
            has_ended = name in invocations and not (unit.is_up and unit.invocation == invocations[name])
            if has_ended or (unit.state == "failed" and unit.invocation):
                raise Failure("counter" if name != TABLE else "stopped" if is_up else "no-start")
        if not is_up and os.path.lexists(places.alive) and all(unit.state == "active" for unit in found.values()):
            is_up, until = True, system.now() + STAY_UP_SECONDS
        if system.now() >= until:
            if is_up:
                return
            raise Failure("no-start")


def fence_the_counter(places: Places, system: System) -> None:
    """Keeps other tables out. A result that the counter took during the trial would be lost by going back."""
    fence = _fence(places)
    fence.parent.mkdir(parents=True, exist_ok=True)
    fence.write_text(_FENCE)
    system.reload()


def unfence_the_counter(places: Places, system: System) -> None:
    """A counter that is running keeps its fence until it is started again."""
    if (fence := _fence(places)).exists():
        was_up = system.unit(COUNTER_SERVICE).is_up
        fence.unlink()
        system.reload()
        if was_up:
            system.stop(COUNTER_SERVICE)
            system.start(COUNTER_SERVICE)


def _fence(places: Places) -> Path:
    return places.runtime_units / f"{COUNTER_SERVICE}.d" / "update-trial.conf"
