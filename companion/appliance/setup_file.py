"""`companion.txt` on the card's boot partition, which sets up a Pi that has no panel or buttons.

At boot a root script gives the file to `python -m companion.appliance.setup_file FILE`, run as the table's user. That
prints any Wi-Fi profile for the script to install, and on standard error a report that repeats no secret.
"""

from __future__ import annotations

import re
import sys
import uuid
from collections.abc import Mapping
from pathlib import Path

from companion.config import Config, load_kiosk_config
from companion.config.parsing import blaming, settings_from
from companion.config.pin import hash_pin
from companion.model.errors import UserError, suggestion
from companion.textfile import read_text

KEYS = ("pin", "name", "language", "counter", "wifi", "wifi_password")
_MOST_BYTES = 4096
_LONGEST_SSID = 32
_PASSWORD_BYTES = range(8, 64)
_LINE = re.compile(r"([\w -]+?)\s*[=:]\s*(.*)")
_FLAGS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def read_keys(text: str) -> dict[str, str]:
    """Not TOML, which would want quotes round a password, and refuse a PIN that starts with 0."""
    if text.startswith("{\\rtf"):
        raise UserError("is not plain text. In TextEdit, choose Format, Make Plain Text, and save it again.")
    keys: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        if not (found := _LINE.fullmatch(line)):
            raise UserError(f"line {number}: write a key, then =, then its value.")
        key, value = re.sub("[ -]", "_", found[1].lower()).replace("wi_fi", "wifi"), found[2]
        if key not in KEYS:
            raise UserError(f"line {number}: that is not a key. {suggestion(key, KEYS)}")
        if key in keys:
            raise UserError(f"line {number}: {key} is given twice. Keep one.")
        if "\ufffd" in value or "\0" in value:
            raise UserError(f"line {number}: a letter could not be read. Save the file as UTF-8.")
        keys[key] = value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value
    return keys


def wifi_profile(ssid: str, password: str) -> str:
    """As a keyfile of NetworkManager."""
    if not 0 < len(ssid.encode()) <= _LONGEST_SSID:
        raise UserError(f"wifi must name the network, in up to {_LONGEST_SSID} characters.")
    if password and len(password.encode()) not in _PASSWORD_BYTES and not re.fullmatch("[0-9a-fA-F]{64}", password):
        raise UserError("wifi_password must have 8 to 63 characters. Leave it out for an open network.")
    escaped = password.replace("\\", "\\\\").replace(" ", "\\s").replace("\t", "\\t")
    lines = [
        "[connection]",
        # The staff page replaces a profile whose id starts like this, once a new password has worked.
        "id=companion-wifi-setup",
        f"uuid={uuid.uuid4()}",
        "type=wifi",
        "[wifi]",
        "mode=infrastructure",
        f"ssid={''.join(f'{byte};' for byte in ssid.encode())}",
        *(["[wifi-security]", "key-mgmt=wpa-psk", f"psk={escaped}"] if password else []),
    ]
    return "\n".join([*lines, ""])


def apply(keys: Mapping[str, str], config: Config) -> str:
    """Gives the Wi-Fi profile, if there is one. A mistake raises UserError before anything has changed."""
    table = {key: keys[key] for key in ("name", "language", "counter") if key in keys}
    if "counter" in table:
        table["counter"] = _FLAGS.get(table["counter"].lower(), table["counter"])
    settings_from({"table": table})
    profile = ""
    if keys.keys() & {"wifi", "wifi_password"}:
        profile = wifi_profile(keys.get("wifi", ""), keys.get("wifi_password", ""))
    if "pin" in keys:
        with blaming("pin:"):
            hash_pin(keys["pin"])
        config.set_pin(keys["pin"])
    elif not config.has_pin:
        raise UserError("has no pin, and this Pi has none yet. Add a line with pin = and 4 to 12 digits.")
    config.change({"table": table})
    if config.unsaved:
        raise UserError(config.unsaved)
    return profile


def main(path: Path, settings_file: Path | None = None) -> int:
    try:
        text = read_text(path, _MOST_BYTES)
        with blaming("companion.txt:"):
            keys = read_keys(text)
            print(apply(keys, load_kiosk_config(settings_file)), end="")
    except UserError as error:
        print(f"{error}\nMend that, and start the Pi again.", file=sys.stderr)
        return 1
    print(f"Done. These were set: {', '.join(keys) or 'nothing'}. companion.txt has been deleted.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
