"""An update from the staff page: cut off while the new version is on trial, and then left to finish."""

from __future__ import annotations

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Any

from benchmarks.boot import checks
from benchmarks.boot.card import HERE, Card
from benchmarks.boot.checks import Report
from benchmarks.boot.emulated_table import PIN
from benchmarks.boot.machine import LOOPBACK, PATIENCE_SECONDS, Machine, wait_until
from benchmarks.boot.power_cuts import Witness
from companion import __version__

NEW_VERSION = "999.0.0"
UPDATE_SECONDS = 2400


def make_release(folder: Path) -> Path:
    """Of this checkout, with a higher version."""
    with tempfile.TemporaryDirectory() as name:
        checkout, copy = HERE.parents[1], Path(name)
        for part in ("companion", "firmware", "systemd"):
            shutil.copytree(checkout / part, copy / part)
        for part in ("pyproject.toml", "constraints.txt", "README.md", "LICENSE"):
            shutil.copy(checkout / part, copy)
        for file in (copy / "pyproject.toml", copy / "companion/__init__.py"):
            file.write_text(file.read_text().replace(f'= "{__version__}"', f'= "{NEW_VERSION}"', 1))
        builder = [sys.executable, "-m", "companion.appliance.updates.release"]
        subprocess.run([*builder, "--python", "3.11", "-o", str(folder)], cwd=copy, check=True)
    return folder / f"board-companion-{NEW_VERSION}.update"


class StaffPage:
    def __init__(self, machine: Machine) -> None:
        checks.wait_for_pages(machine)
        self._site = f"http://{LOOPBACK}:{machine.web_port}/api/staff"
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        self.ask("sign-in", json.dumps({"pin": PIN}).encode())

    def ask(self, route: str, body: bytes | None = None, kind: str = "application/json") -> Any:
        request = urllib.request.Request(f"{self._site}/{route}", body, {"Content-Type": kind})
        with self._opener.open(request, timeout=PATIENCE_SECONDS) as answer:
            return json.loads(answer.read() or "null")


def press_until(machine: Machine, button: str, words: str) -> None:
    def shows() -> bool:
        if words in machine.ask("scene"):
            return True
        machine.ask(f"press {button}")
        return False

    wait_until(shows, f"the panel to show {words}", 120, 3)


def begin_update(machine: Machine, release: Path) -> None:
    press_until(machine, "back", "Idle")
    StaffPage(machine).ask("update", release.read_bytes(), "application/octet-stream")
    time.sleep(5)
    machine.ask("press up")
    wait_until(lambda: "Install" in machine.ask("scene"), "the panel to offer the update", 120, 3)
    machine.ask("press ok")
    wait_until(lambda: state(machine).get("phase", "done") != "done", "the update to begin", 300, 3)


def state(machine: Machine) -> dict[str, str]:
    return dict(json.loads(machine.shell("cat /var/lib/companion-updates/state.json 2>/dev/null || echo {}")))


def try_an_update(report: Report, card: Card, release: Path, chance: random.Random) -> None:
    witness, system = Witness(), card.system_checksum()

    def check(machine: Machine, claim: str, version: str) -> None:
        machine.reach_table()
        running = StaffPage(machine).ask("update")["version"]
        report.check(claim, running == version, f"{running}, {state(machine)['reason'] or 'installed'}")
        witness.compare(machine)
        report.check("the game is still there", witness.told and not witness.lost, f"{len(witness.told)} actions")
        checks.check_units(report, machine)

    with Machine(card) as machine:
        machine.reach_table()
        witness.play(machine)
        machine.watch(PATIENCE_SECONDS, finals=5)
        witness.note(machine)
        machine.shell("systemctl restart companion")
        machine.reach_table()
        begin_update(machine, release)
        old_slot = state(machine)["old"]

        def has_switched_or_failed() -> bool:
            return machine.shell("readlink /opt/companion/venv") != old_slot or state(machine)["phase"] == "done"

        wait_until(has_switched_or_failed, "the new version's trial", UPDATE_SECONDS, 10)
        time.sleep(chance.uniform(0, 30))
        report.check(
            "the power is cut during the new version's trial", state(machine)["phase"] == "trying", state(machine)
        )
    with Machine(card) as machine:
        check(machine, "the old version is back", __version__)
        machine.ask("press ok")
        begin_update(machine, release)
        wait_until(lambda: state(machine)["phase"] == "done", "the update to end", UPDATE_SECONDS, 10)
    with Machine(card) as machine:
        check(machine, "a second try installs the new one, which outlives a cut straight afterwards", NEW_VERSION)
    report.check("not a byte of the boot and root partitions has changed", card.system_checksum() == system)
