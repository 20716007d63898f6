"""The Mosquitto that a counter runs for itself. Each table has a login, which opens only that table's topics."""

from __future__ import annotations

import asyncio
import os
import pwd
import signal
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NoReturn

from companion.cafe.messages import MOST_BYTES
from companion.cafe.private_broker import broker_program
from companion.cafe.topics import FROM_TABLES, TopicKind, Topics
from companion.config.settings import MqttSettings
from companion.model.errors import UserError

USUAL_PORT = 8884
"""Not 8883, which the owner's own broker may have."""
COUNTER_USER = "_counter"
"""No table's id looks like this."""
_PATIENCE_SECONDS = 20
_RELOAD_SECONDS = 0.2
_MOST_MEMORY = 48 * 2**20


def _access_rules() -> list[str]:
    topics = Topics(MqttSettings().prefix)
    return [
        *(f"pattern write {topics.of('%u', kind)}" for kind in FROM_TABLES),
        *(f"pattern read {topics.of('%u', kind)}" for kind in TopicKind if kind not in FROM_TABLES),
        f"pattern read {topics.roll_call}",
        f"user {COUNTER_USER}",
        f"topic readwrite {topics.prefix}/#",
    ]


class OwnBroker:
    """Its files are made anew at each start, in a private `folder`."""

    def __init__(self, folder: Path, host: str, port: int, key: str, certificate: str) -> None:
        self._folder = folder
        self._process: asyncio.subprocess.Process | None = None
        self._last_words = ""
        folder.mkdir(mode=0o700, exist_ok=True)
        self.key_file = self._write("key.pem", [key])
        self.certificate_file = self._write("certificate.pem", [certificate])
        self._write("access", _access_rules())
        lines = [
            f"listener {port} {host}",
            "certfile certificate.pem",
            "keyfile key.pem",
            "password_file passwords",
            "acl_file access",
            "allow_anonymous false",
            # Otherwise one table could throw another off, by taking its client id.
            "use_username_as_clientid true",
            f"max_packet_size {2 * MOST_BYTES}",
            f"memory_limit {_MOST_MEMORY}",
            "connection_messages false",
            "set_tcp_nodelay true",
            # Started by root, it would change to a user of its own, who cannot read this folder.
            *([f"user {pwd.getpwuid(0).pw_name}"] if os.geteuid() == 0 else []),
        ]
        self._write("mosquitto.conf", lines)

    def _write(self, name: str, lines: list[str]) -> Path:
        draft = self._folder / f"{name}.new"
        draft.touch(mode=0o600)
        draft.write_text("\n".join([*lines, ""]))
        return draft.replace(self._folder / name)

    async def set_logins(self, hashes: Mapping[str, str]) -> None:
        """On rereading the file, Mosquitto cuts off every client whose login no longer holds. Raises OSError."""
        self._write("passwords", [f"{user}:{hashed}" for user, hashed in hashes.items()])
        if self._process:
            self._process.send_signal(signal.SIGHUP)
            await asyncio.sleep(_RELOAD_SECONDS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Raises UserError if it does not start."""
        command = (broker_program("mosquitto"), "-c", "mosquitto.conf")
        pipe, nothing = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
        process = await asyncio.create_subprocess_exec(
            *command, cwd=self._folder, stdin=nothing, stdout=nothing, stderr=pipe
        )
        self._process = process
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while not (await self._next_line()).endswith(" running"):
                    pass
            yield
        finally:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def watch(self) -> NoReturn:
        """Raises UserError once it has stopped. Its log is dropped, since any stranger could fill the card with it."""
        while True:
            await self._next_line()

    async def _next_line(self) -> str:
        assert self._process and self._process.stderr
        if not (line := await self._process.stderr.readline()):
            raise UserError(f"Mosquitto has stopped ({self._last_words}).")
        self._last_words = line.decode(errors="replace").strip()
        return self._last_words
