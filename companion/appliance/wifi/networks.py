"""Wi-Fi networks as staff pick them, and what may be typed for one."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from enum import StrEnum

from companion.model.errors import UserError
from companion.model.messages import Message, page

MOST_NAME_BYTES = 32
_MOST_WPA3_BYTES = 128
# NM80211ApFlags and NM80211ApSecurityFlags
_PRIVACY = 0x1
_PSK, _ENTERPRISE, SAE, _OWE, _SUITE_B = 0x100, 0x200, 0x400, 0x800, 0x2000


class Security(StrEnum):
    OPEN = "open"
    ENHANCED_OPEN = "owe"
    WPA2 = "wpa2"
    WPA3 = "wpa3"
    WEP = "wep"
    ENTERPRISE = "enterprise"

    @property
    def has_password(self) -> bool:
        return self in (Security.WPA2, Security.WPA3)


UNSUPPORTED = {
    Security.WEP: page("This network uses WEP, which is not safe. Set the router to WPA2, or pick another."),
    Security.ENTERPRISE: page("This network asks for a user name, which the table cannot give. Pick another."),
}


def security_of(flags: int, wpa_flags: int) -> Security:
    """A router that offers both WPA2 and WPA3 counts as WPA2, which every Pi can do."""
    offers = {_PSK: Security.WPA2, SAE: Security.WPA3, _ENTERPRISE | _SUITE_B: Security.ENTERPRISE}
    offers[_OWE] = Security.ENHANCED_OPEN
    plain = Security.WEP if flags & _PRIVACY else Security.OPEN
    return next((security for bits, security in offers.items() if wpa_flags & bits), plain)


def name_of(ssid: bytes) -> str:
    """Only for showing: a name is any bytes. Older routers write theirs in Latin-1."""
    try:
        text = ssid.decode()
    except UnicodeDecodeError:
        text = ssid.decode("latin-1")
    return "".join("?" if unicodedata.category(character) == "Cc" else character for character in text)


@dataclass(frozen=True, slots=True)
class Nearby:
    ssid: bytes
    security: Security
    strength: int
    """Per cent."""
    offers_wpa3: bool


@dataclass(frozen=True, slots=True)
class Choice:
    """A network to join. Raises UserError if it could not work."""

    ssid: bytes
    security: Security
    password: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not 0 < len(self.ssid) <= MOST_NAME_BYTES:
            raise refused(page("A network's name has 1 to 32 letters, or fewer with accents. Check it."))
        if self.security in UNSUPPORTED:
            raise refused(UNSUPPORTED[self.security])
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in self.password):
            raise refused(page("That password holds a character that cannot be typed. Type it again."))
        size = len(self.password.encode())
        if self.security is Security.WPA2 and not (8 <= size <= 63 or re.fullmatch("[0-9a-fA-F]{64}", self.password)):
            raise refused(page("This network's password has 8 to 63 characters. Check it."))
        if self.security is Security.WPA3 and not 0 < size <= _MOST_WPA3_BYTES:
            raise refused(page("This network's password has 1 to 128 characters. Check it."))


def refused(why: Message) -> UserError:
    return UserError(str(why), said=why)
