"""A table's id. Nothing on the SD card tells two clones apart, so it comes from the computer itself."""

from __future__ import annotations

import hashlib
import logging
import secrets
from pathlib import Path

_LENGTH = 12
_BURNT_IN = "0"

log = logging.getLogger(__name__)


def table_id(data_folder: Path, system: Path = Path("/sys"), earlier: str = "") -> str:
    """The folder tells apart virtual tables on one computer. The hash keeps the serial number private.

    A computer that has nothing to know it by keeps the `earlier` id, if it is given one.
    """
    hardware = _serial_number(system) or _network_card(system)
    if not hardware:
        if earlier:
            return earlier
        log.info("This computer has no serial number or network card, so the table has a new id.")
        hardware = secrets.token_hex()
    return hashlib.sha256(hardware.encode() + b"\0" + bytes(data_folder.resolve())).hexdigest()[:_LENGTH]


def _serial_number(system: Path) -> str:
    # Some boards give all zeros.
    return _read(system / "firmware/devicetree/base/serial-number").lstrip("0")


def _network_card(system: Path) -> str:
    cards = [device.parent for device in system.glob("class/net/*/device")]
    return min((_read(card / "address") for card in cards if _read(card / "addr_assign_type") == _BURNT_IN), default="")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="ascii", errors="replace").strip("\0\n ")
    except OSError:
        return ""
