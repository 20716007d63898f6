"""Exporting settings as TOML, to copy them from one table to others."""

from __future__ import annotations

import json
from dataclasses import asdict

from companion.config.parsing import VERSION, Raw
from companion.config.settings import SECTIONS, Settings

_OWN_KEYS = {
    "table": {"name", "data_folder", "counter"},
    "panel": {"driver", "bus", "address", "rotate"},
    "die": {"port", "bluetooth"},
    "web": {"host", "extra_hosts"},
}
"""What names one table or describes its wiring. The PIN, the masks and the calibration are not settings at all."""


def every_key(settings: Settings) -> Raw:
    """All the settings, defaults too, as a file would give them."""
    sections = {name: asdict(getattr(settings, name)) for name in SECTIONS}
    for name, game in settings.games.items():
        sections[f"{name}.rules"], sections[f"{name}.layout"] = dict(game.rules), dict(game.layout)
    plain: Raw = json.loads(json.dumps(sections, default=str))
    return {name: {key: "" if value is None else value for key, value in keys.items()} for name, keys in plain.items()}


def shareable(sections: Raw) -> Raw:
    shared = {
        name: {key: value for key, value in keys.items() if key not in _OWN_KEYS.get(name, ())}
        for name, keys in sections.items()
    }
    return {name: keys for name, keys in shared.items() if keys}


def as_toml(sections: Raw) -> str:
    import tomli_w  # The daemon never writes TOML.

    document: Raw = {}
    for name, keys in sections.items():
        outer, _, inner = name.partition(".")
        document.setdefault(outer, {}).update({inner: keys} if inner else keys)
    return tomli_w.dumps({"version": VERSION, **document}, multiline_strings=True)
