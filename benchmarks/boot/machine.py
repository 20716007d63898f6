"""A card in an emulated computer with a Zero 2 W's processor and memory, no clock, and a plug that can be pulled.

Killing QEMU alone would lose only what the guest still held in memory. So the card is served by nbdkit, whose cache
keeps every write to itself until the guest flushes it, as a card's controller may. The cut kills that too.
"""

from __future__ import annotations

import base64
import json
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from benchmarks.boot.card import Card

LOOPBACK = "127.0.0.1"
TABLE_PORT, WEB_PORT = 8099, 8080
PATIENCE_SECONDS = 900
FOR_THE_EMULATOR = (
    "nokaslr norandmaps mitigations=off init_on_alloc=0 cryptomgr.notests audit=0 systemd.default_timeout_start_sec=600"
)
"""Kernel options. QEMU is several times slower with the kernel's hardening on, and slow enough without it."""


class Failure(Exception):
    """The test cannot go on."""


def wait_until(done: Callable[[], object], what: str, seconds: float = PATIENCE_SECONDS, pause: float = 1) -> None:
    limit = time.monotonic() + seconds
    while not done():
        if time.monotonic() > limit:
            raise Failure(f"Waited {seconds:.0f} s in vain for {what}.")
        time.sleep(pause)


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


class Lines:
    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel
        self._heard = b""

    def read(self, seconds: float) -> bytes | None:
        """None if no whole line came in time. Raises ConnectionError once the other end has gone."""
        self.channel.settimeout(max(seconds, 0.001))
        while b"\n" not in self._heard:
            try:
                more = self.channel.recv(1 << 16)
            except TimeoutError:
                return None
            if not more:
                raise ConnectionError
            self._heard += more
        line, _, self._heard = self._heard.partition(b"\n")
        return line


class Machine:
    """One life, from power on to the cut. Leaving the `with` block cuts the power."""

    def __init__(self, card: Card, *, more_options: str = "", honest: bool = True) -> None:
        """A card that is not `honest` ignores flushes."""
        self.console = card.path.with_suffix(".console")
        self.console.write_text("")
        self.web_port, self._table_port = free_port(), free_port()
        self.finals: list[list[str]] = []
        """The actions that the table has announced as final in this life."""
        self._table: Lines | None = None
        self._shell_is_up = False
        self._began = time.monotonic()
        with ExitStack() as opened:
            self._folder = Path(opened.enter_context(tempfile.TemporaryDirectory()))
            self._disk = self._start(opened, self._nbdkit(card, honest))
            wait_until((self._folder / "pid").exists, "nbdkit to start", 60, 0.05)
            door = opened.enter_context(socket.create_server(str(self._folder / "shell"), family=socket.AF_UNIX))
            self._qemu = self._start(opened, self._qemu_command(card, more_options))
            door.settimeout(60)
            try:
                self._shell = Lines(opened.enter_context(door.accept()[0]))
            except TimeoutError:
                raise Failure(f"QEMU did not start: {self.remarks}") from None
            self._opened = opened.pop_all()

    def __enter__(self) -> Machine:
        return self

    def __exit__(self, *_: object) -> None:
        self.cut()

    @property
    def age(self) -> float:
        return time.monotonic() - self._began

    @property
    def remarks(self) -> str:
        """What QEMU and nbdkit have printed."""
        return (self._folder / "remarks").read_text()

    def has_printed(self, words: str) -> bool:
        return words in self.console.read_text(errors="replace")

    def cut(self) -> None:
        # The card stops first, so that it completes nothing more, and the guest never sees it fail.
        self._disk.send_signal(signal.SIGSTOP)
        self._qemu.kill()
        self._qemu.wait()
        if self._table:
            with suppress(ConnectionError), self._table.channel:
                while self._hear(1):
                    pass
            self._table = None
        self._opened.close()

    def attempt(self, command: str) -> tuple[int, str]:
        """Runs a shell command as root in the guest."""
        if not self._shell_is_up:
            self._shell_is_up = bool(self._shell_line())
        self._shell.channel.sendall(base64.b64encode(command.encode()) + b"\n")
        status, _, output = self._shell_line().partition(b" ")
        return int(status), base64.b64decode(output).decode(errors="replace")

    def shell(self, command: str) -> str:
        status, output = self.attempt(command)
        if status:
            raise Failure(f"`{command}` ended with status {status}: {output}")
        return output

    def reach_table(self) -> None:
        """Waits until the daemon scans. QEMU accepts a connection even while nothing in the guest listens."""

        def answers() -> bool:
            if self._qemu.poll() is not None:
                raise Failure(f"QEMU has ended: {self.remarks}")
            if self._table:
                self._table.channel.close()
            with suppress(ConnectionError):
                self._table = Lines(socket.create_connection((LOOPBACK, self._table_port)))
                self._table.channel.sendall(b"playing\n")
                return self._hear(5) is not None
            return False

        wait_until(answers, f"the table (see {self.console})")

    def ask(self, command: str) -> Any:
        """See `Remote` in emulated_table.py."""
        assert self._table
        self._table.channel.sendall(command.encode() + b"\n")
        while message := self._hear(PATIENCE_SECONDS):
            if "answer" in message:
                return message["answer"]
        raise Failure(f"The table did not answer `{command}`.")

    def watch(self, seconds: float, finals: int | None = None) -> None:
        """For so long, or until the table has announced so many final actions in this life."""
        limit = self.age + seconds
        while self.age < limit and (finals is None or len(self.finals) < finals):
            self._hear(limit - self.age)

    def _hear(self, seconds: float) -> dict[str, Any] | None:
        assert self._table
        if (line := self._table.read(seconds)) is None:
            return None
        message: dict[str, Any] = json.loads(line)
        if "final" in message:
            self.finals.append(message["final"])
        return message

    def _shell_line(self) -> bytes:
        if (line := self._shell.read(PATIENCE_SECONDS)) is None:
            raise Failure(f"The guest's shell does not answer. See {self.console}.")
        return line

    def _start(self, opened: ExitStack, command: list[str]) -> subprocess.Popen[bytes]:
        with (self._folder / "remarks").open("a") as remarks:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=remarks, stderr=remarks)
        opened.callback(process.wait)
        opened.callback(process.kill)
        return process

    def _nbdkit(self, card: Card, honest: bool) -> list[str]:
        return [
            *("nbdkit", "--exit-with-parent", f"--unix={self._folder}/card", f"--pidfile={self._folder}/pid"),
            *("--filter=cache", "file", str(card.path), "cache-min-block-size=4K"),
            "cache=writeback" if honest else "cache=unsafe",
        ]

    def _qemu_command(self, card: Card, more_options: str) -> list[str]:
        folder = self._folder
        options = card.copy_out("cmdline.txt", folder).read_text().strip()
        # The Pi's firmware puts in the serial port's real name too. Here it comes last, and so gets systemd's lines.
        options = f"{options.replace('serial0', 'ttyAMA0')} console=ttyAMA0 {FOR_THE_EMULATOR} {more_options}"
        ports = ((self._table_port, TABLE_PORT), (self.web_port, WEB_PORT))
        forwards = ",".join(f"hostfwd=tcp:{LOOPBACK}:{here}-:{there}" for here, there in ports)
        return [
            *("qemu-system-aarch64", "-nodefaults", "-display", "none", "-serial", f"file:{self.console}"),
            *("-machine", "virt", "-cpu", "cortex-a53", "-m", "512", "-rtc", "base=2000-01-01"),
            *("-kernel", str(card.copy_out("kernel8.img", folder))),
            *("-initrd", str(card.copy_out("initramfs8", folder)), "-append", options),
            *("-drive", f"file=nbd+unix:///?socket={folder}/card,format=raw,if=virtio", "-device", "virtio-rng-pci"),
            *("-netdev", f"user,id=cable,restrict=on,{forwards}", "-device", "virtio-net-pci,netdev=cable,romfile="),
            *("-chardev", f"socket,id=shell,path={folder}/shell", "-device", "virtio-serial-pci"),
            *("-device", "virtserialport,chardev=shell,name=shell"),
            # A busy host can starve the guest for seconds, so the watchdog only says that it would have reset it.
            *("-device", "i6300esb", "-action", "watchdog=debug"),
        ]
