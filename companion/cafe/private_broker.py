"""A Mosquitto of one's own, on loopback and with a password made up for the occasion."""

from __future__ import annotations

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from companion.model.errors import UserError

HOST = "127.0.0.1"
USER = "private"
_PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.01
_SERVER_FOLDERS = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin")


def broker_program(name: str) -> str:
    path = shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *_SERVER_FOLDERS]))
    if path is None:
        raise UserError(
            f"This needs an MQTT broker, and {name} is not installed. "
            "Run `sudo apt install mosquitto` (on a Mac, `brew install mosquitto`), and try again."
        )
    return path


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


class PrivateBroker:
    """It can be stopped and started again on the same port. `options` are further lines of mosquitto.conf."""

    def __init__(self, folder: Path, options: Sequence[str] = ()) -> None:
        self._command = [broker_program("mosquitto"), "-c", str(folder / "mosquitto.conf")]
        self._log = folder / "mosquitto.log"
        self._process: subprocess.Popen[bytes] | None = None
        self.passwords = folder / "passwords"
        port, password = _free_port(), secrets.token_hex(16)
        self.settings: dict[str, object] = {"host": HOST, "port": port, "user": USER, "password": password}
        """The [mqtt] section that leads to it."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.passwords.touch(mode=0o600)
        self.passwords.write_text(f"{USER}:{password}\n")
        subprocess.run([broker_program("mosquitto_passwd"), "-U", self.passwords], check=True, capture_output=True)
        lines = [f"listener {port} {HOST}", f"password_file {self.passwords}", "set_tcp_nodelay true", *options]
        if os.geteuid() == 0:
            # It would change to a user of its own, who cannot read this folder.
            lines.append(f"user {pwd.getpwuid(0).pw_name}")
        (folder / "mosquitto.conf").write_text("\n".join([*lines, ""]))

    def start(self) -> None:
        with self._log.open("wb") as log:
            self._process = process = subprocess.Popen(self._command, stdout=log, stderr=log, process_group=0)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not any(line.endswith(" running") for line in self._said()):
            if process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                last_words = "".join(self._said()[-1:])
                raise UserError(f"Mosquitto did not start ({last_words}). Version 2 or later is needed.")
            time.sleep(_POLL_SECONDS)

    def kill(self) -> None:
        """As a power cut would: it saves nothing, and sends no last wills."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def _said(self) -> list[str]:
        return self._log.read_text(errors="replace").splitlines()
