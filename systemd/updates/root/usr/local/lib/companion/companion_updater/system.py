"""All that the updater asks of systemd, and of the clock."""

from __future__ import annotations

import pwd
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

TABLE = "companion.service"
COUNTER_SERVICE = "companion-counter.service"
COUNTER = ("companion-counter.path", COUNTER_SERVICE)
"""The first would start the second again, so it is stopped first."""
BUILD = "companion-update-build.service"


class Unit(NamedTuple):
    state: str
    """systemd's ActiveState, but "failed" also while it waits to start the unit again."""
    invocation: str
    """Differs at each start."""
    exit_status: int = 0

    @property
    def is_up(self) -> bool:
        return self.state in ("active", "activating", "reloading")


class System:
    def unit(self, name: str) -> Unit:
        shown = self._systemctl("show", "--property=ActiveState,SubState,InvocationID,ExecMainStatus", name)
        values = dict(line.split("=", 1) for line in shown.splitlines())
        state = "failed" if values["SubState"].startswith("auto-restart") else values["ActiveState"]
        return Unit(state, values["InvocationID"], int(values.get("ExecMainStatus", 0)))

    def start(self, name: str) -> None:
        """It does not wait, since at boot the units wait for the updater."""
        self._systemctl("start", "--no-block", name)

    def stop(self, name: str) -> None:
        if self.unit(name).state != "inactive":
            self._systemctl("stop", name)

    def reload(self) -> None:
        self._systemctl("daemon-reload")

    def build(self, slot: Path) -> int:
        """Lends the slot to the builder's user, and returns its exit status. By then systemd has ended all it ran."""
        builder = pwd.getpwnam("companion-update")
        subprocess.run(["chown", f"{builder.pw_uid}:{builder.pw_gid}", slot], check=True)
        failed = subprocess.run(["systemctl", "start", BUILD], check=False).returncode
        status = (self.unit(BUILD).exit_status or 1) if failed else 0
        # Neither follows a link inside the slot.
        subprocess.run(["chown", "--recursive", "--no-dereference", "-P", "0:0", slot], check=True)
        subprocess.run(["chmod", "--recursive", "a+rX,go-w,ug-s", slot], check=True)
        return status

    def now(self) -> float:
        return time.monotonic()

    def pause(self) -> None:
        time.sleep(0.5)

    def _systemctl(self, *words: str) -> str:
        return subprocess.run(["systemctl", *words], check=True, stdout=subprocess.PIPE, text=True).stdout
