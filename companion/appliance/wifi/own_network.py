"""The name and the password of the table's own network, and whether staff want to keep to it."""

from __future__ import annotations

import logging
import re
import secrets
import sys
import unicodedata

from companion.config import Config
from companion.config.files import read_versioned, unwritable, write_versioned
from companion.model.errors import UserError
from companion.shell.wifi import OwnNetwork

FILE_NAME = ".wifi.json"
"""The dot keeps it out of backups, so that no two tables share a key."""
VERSION = 1
_MOST_BYTES = 4096
_LETTERS = "abcdefghjkmnpqrstuvwxyz"
"""Without those that look like digits."""
_PASSWORD_LETTERS = 12
_TAG_LETTERS = 4
_NAME_LETTERS = 16
"""With the tag, the name fills a row of the panel, and still fits the QR code."""

log = logging.getLogger(__name__)


def _random(count: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(count))


class OwnNetworkFile:
    def __init__(self, config: Config) -> None:
        self.keeps_own = False
        self._config = config
        self._path = config.data_folder / FILE_NAME
        self._password = _random(_PASSWORD_LETTERS)
        self._tag = _random(_TAG_LETTERS)
        """Tells apart two tables of one name, whose passwords differ."""
        self._is_newer = False
        self._is_saved = self._read()

    @property
    def network(self) -> OwnNetwork:
        unaccented = unicodedata.normalize("NFKD", self._config.settings.table.name.replace("ß", "ss"))
        words = re.findall("[A-Za-z0-9]+", unaccented.encode("ascii", "ignore").decode())
        name = " ".join(words)[:_NAME_LETTERS].strip() or "Board Companion"
        return OwnNetwork(f"{name}-{self._tag}", self._password)

    def is_password_of(self, name: str) -> bool:
        """Whether a network of that name was opened with today's password."""
        return name.endswith(f"-{self._tag}")

    def keep_own(self, keep: bool) -> bool:
        """Returns whether that is on the disk."""
        if keep != self.keeps_own:
            self.keeps_own, self._is_saved = keep, False
            return self.save()
        return True

    def save(self) -> bool:
        if not self._is_saved and not self._is_newer:
            body = {"password": self._password, "tag": self._tag, "keeps_own": self.keeps_own}
            try:
                self._config.disk.run(lambda: write_versioned(self._path, VERSION, body))
                self._is_saved = True
            except OSError as error:
                log.warning("%s", unwritable(self._path, error))
        return self._is_saved

    def _read(self) -> bool:
        try:
            body = read_versioned(self._path, sys.maxsize, _MOST_BYTES)
        except UserError:
            body = {"version": VERSION}
        if body is None:
            return False
        self._is_newer = body["version"] > VERSION
        password, tag = str(body.get("password")), str(body.get("tag"))
        is_whole = re.fullmatch(f"[a-z]{{{_PASSWORD_LETTERS}}} [a-z]{{{_TAG_LETTERS}}}", f"{password} {tag}")
        if self._is_newer or not is_whole:
            log.warning("%s: is damaged, or from a newer Board Companion. The table makes a new password.", self._path)
            return False
        self._password, self._tag, self.keeps_own = password, tag, body.get("keeps_own") is True
        return True
