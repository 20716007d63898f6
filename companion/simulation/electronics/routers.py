"""The Wi-Fi routers within reach of a virtual table."""

from __future__ import annotations

from dataclasses import dataclass

PASSWORD = "boardgames"
"""Of every simulated router that has one."""

# An access point's Flags and RsnFlags, spelt out here and not taken from the daemon, so that a slip in either shows.
_FLAGS = {
    "none": (0, 0),
    "wep": (1, 0),
    "wpa-psk": (1, 0x188),
    "wpa-eap": (1, 0x288),
    "sae": (1, 0x488),
    "wpa-psk sae": (1, 0x588),
    "owe": (1, 0x888),
}


@dataclass(eq=False)
class Router:
    ssid: bytes
    key_management: str = "wpa-psk"
    password: str = PASSWORD
    strength: int = 70
    is_on: bool = True
    is_hidden: bool = False
    address: str | None = "192.168.1.20"
    """What it gives the table, if anything."""

    @property
    def flags(self) -> tuple[int, int]:
        return _FLAGS[self.key_management]


def a_street() -> list[Router]:
    """One of each kind that staff may meet."""
    return [
        Router("Café".encode(), strength=90),
        Router(b"Upstairs", "sae", strength=65, address="192.168.2.31"),
        Router(b"Library", "none", strength=45, address="172.16.4.108"),
        Router(b"Broken router", strength=40, address=None),
        Router(b"University", "wpa-eap", strength=20),
        Router(b"Back office", is_hidden=True, address="192.168.9.4"),
    ]
