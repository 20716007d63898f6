"""Taking secrets out of text that leaves the table: those that it knows by their value, and others by their shape."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

HIDDEN = "(hidden)"

_SECRET_NAME = re.compile(r"pass|secret|token$|psk|(^|_)(key|pin|code|seed)s?$", re.IGNORECASE)
_SHORTEST_WITHIN_A_WORD = 6
_SHAPES = [
    # A name and then its value, as in a settings line, a command or an object in a traceback.
    r"""(?:\b|_)(?:pass\w*|secret|token|psk|key|pin|seed|hands?|deck|cookie)\b["']?\s*[=:]\s*()(?:.+)""",
    r"""(?:\b|_)code\b["']?\s*[=:]\s*()(?!exited|killed|dumped|\s)(?:.+)""",  # But for systemd's, on how a run ended.
    r"(?:WIFI:)()(?:.+)",
    r"(?:/[SDN]/)()(?:\w+)",
    r"(?:https?://[^/\s]+/)()(?:[0-9a-f]{16}\b)",
    r"(?:://[^/\s:@]+:)()(?:[^/\s]+(?=@))",
    r"()\b[0-9a-f]{32}:[0-9a-f]{64}\b",
    r"()\b[0-9]{15,20}\b",  # As long as a seed.
    r"()-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*-----|\Z)",
]
"""In each, the secret is what follows the empty group."""


def is_secret(name: str, value: object) -> bool:
    """By the name that it has in the settings or in a JSON file."""
    return isinstance(value, str) and bool(value) and bool(_SECRET_NAME.search(name))


def secrets_in(body: Any) -> Iterator[str]:
    """At any depth of parsed JSON. A saved change names its setting beside the value."""
    if isinstance(body, list):
        for item in body:
            yield from secrets_in(item)
    elif isinstance(body, dict):
        is_change = "instead_of" in body
        pairs = [(body.get("key"), body.get(side)) for side in ("value", "instead_of")] if is_change else body.items()
        for name, value in pairs:
            yield from [str(value)] if is_secret(str(name), value) else secrets_in(value)


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        spellings = {each for secret in secrets for each in (secret, json.dumps(secret)[1:-1], repr(secret)[1:-1])}
        known = [
            re.escape(each) if len(each) >= _SHORTEST_WITHIN_A_WORD else rf"(?<!\w){re.escape(each)}(?!\w)"
            for each in sorted(filter(None, spellings), key=len, reverse=True)
        ]
        self._known = re.compile("|".join(known) or "(?!)")

    def without_known(self, text: str) -> str:
        return self._known.sub(HIDDEN, text)

    def without_any(self, text: str) -> str:
        text = self.without_known(text)
        for shape in _SHAPES:
            text = re.sub(shape, lambda found: found.string[found.start() : found.start(1)] + HIDDEN, text, flags=re.I)
        return text
