"""The files through which the table and the updater, which runs as root, talk. Every call here uses the disk."""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from companion.appliance.update_trial import STATE
from companion.model.rules import Json

FORMAT = 1


class UpdaterFiles:
    def __init__(self, root: Path) -> None:
        self.saved_data = root / "var/lib/companion"
        """The data folder that the updater saves, and puts back."""
        self._system_version = root / "usr/local/share/companion/system-version"
        self._state = root / STATE
        self._folder = self._state.parent
        self.inbox = self._folder / "inbox"
        self.upload = self.inbox / "upload"
        self.from_stick = self.inbox / "from-stick"
        self.offered = self.inbox / "offered"
        self._request = self.inbox / "request.json"
        self._seen = self.inbox / "seen"

    def system_version(self) -> int | None:
        """None if there is no updater."""
        try:
            return int(self._system_version.read_text()) if self.inbox.is_dir() else None
        except (OSError, ValueError):
            return None

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.inbox).free

    def ask(self, request: Json) -> None:
        draft = self._request.with_suffix(".new")
        with draft.open("w") as file:
            json.dump({"version": FORMAT, **request}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._request)

    def request(self) -> Json:
        """Empty once the updater has taken it."""
        return _read(self._request)

    def take_request_back(self) -> None:
        self.discard(self._request)

    def state(self) -> Json:
        return _read(self._state)

    def stick(self) -> Json:
        return _read(self._folder / "stick.json")

    def say_alive(self) -> None:
        if not (self.inbox / "alive").exists():
            (self.inbox / "alive").touch()

    def seen(self) -> str:
        """The id of the last update whose outcome was read at the panel."""
        return str(_read(self._seen).get("id", ""))

    def mark_seen(self, update_id: str) -> None:
        with suppress(OSError):
            self._seen.write_text(json.dumps({"version": FORMAT, "id": update_id}))

    def discard(self, *paths: Path) -> None:
        for path in paths:
            with suppress(OSError):
                path.unlink()


def _read(path: Path) -> Json:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return content if isinstance(content, dict) and content.get("version") == FORMAT else {}
