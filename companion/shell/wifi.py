"""What the panel and the staff page are told of the table's Wi-Fi, and the words for it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from companion.model.messages import Message, sentence


class Link(StrEnum):
    """What the radio is doing, or why it does nothing."""

    JOINED = "joined"
    OWN = "own"
    CABLE = "cable"
    WAITING = "waiting"
    SEARCHING = "searching"
    JOINING = "joining"
    OWN_FAILED = "own-failed"
    NO_PAGES = "no-pages"
    NO_MANAGER = "no-manager"
    NOT_ALLOWED = "not-allowed"
    NO_RADIO = "no-radio"
    BLOCKED = "blocked"
    UNMANAGED = "unmanaged"

    @property
    def is_changing(self) -> bool:
        return self in (Link.WAITING, Link.SEARCHING, Link.JOINING)

    @property
    def is_usable(self) -> bool:
        """Whether the table can work the radio at all."""
        return self not in (Link.NO_MANAGER, Link.NOT_ALLOWED, Link.NO_RADIO, Link.BLOCKED, Link.UNMANAGED)


class Trouble(StrEnum):
    WRONG_PASSWORD = "wrong-password"
    OUT_OF_REACH = "out-of-reach"
    NO_ADDRESS = "no-address"
    FAILED = "failed"
    UNSAVED = "unsaved"


@dataclass(frozen=True, slots=True)
class Setback:
    """What went wrong with the last network that was tried."""

    network: str
    trouble: Trouble


@dataclass(frozen=True, slots=True)
class OwnNetwork:
    """Neither holds a character that a QR code would have to escape."""

    name: str
    password: str = field(repr=False)

    @property
    def code(self) -> str:
        return f"WIFI:T:WPA;S:{self.name};P:{self.password};;"


@dataclass(frozen=True, slots=True)
class WifiStatus:
    link: Link
    network: str = ""
    """The one that is joined, or being joined."""
    own: OwnNetwork | None = None
    """The table's own network, while it is open."""
    addresses: tuple[str, ...] = ()
    keeps_own: bool = False
    setback: Setback | None = None


class TableWifi(Protocol):
    """What the panel needs of the table's Wi-Fi. Every call returns at once."""

    @property
    def status(self) -> WifiStatus: ...

    def take_news(self) -> bool:
        """True once, when a change that staff asked for has begun or ended."""

    def expect_phones(self) -> None:
        """The own network's code is on show, so it must not close just now."""

    def keep_own(self, keep: bool) -> None:
        """Raises UserError if the radio is busy or out of use."""


LINK_WORDS: dict[Link, Message] = {
    Link.JOINED: sentence("The table is on this Wi-Fi network."),
    Link.OWN: sentence("The table has opened a network of its own."),
    Link.CABLE: sentence("The table is on a cable, and needs no Wi-Fi."),
    Link.WAITING: sentence("The Wi-Fi is starting. Wait a moment."),
    Link.SEARCHING: sentence("Looking for networks. Wait a moment."),
    Link.JOINING: sentence("Joining. This can take a minute."),
    Link.OWN_FAILED: sentence("The table's own network did not open. Restart, or use a cable."),
    Link.NO_PAGES: sentence("The web settings keep phones out, so no own network opens."),
    Link.NO_MANAGER: sentence("NetworkManager is not running, so Wi-Fi cannot be set up here."),
    Link.NOT_ALLOWED: sentence("The table may not change the Wi-Fi. Run the installer again."),
    Link.NO_RADIO: sentence("This table has no Wi-Fi radio. Use a cable."),
    Link.BLOCKED: sentence("Wi-Fi is switched off. Set its country with raspi-config."),
    Link.UNMANAGED: sentence("Another program runs the Wi-Fi. The table leaves it alone."),
}
TROUBLE_WORDS: dict[Trouble, Message] = {
    Trouble.WRONG_PASSWORD: sentence("The password was refused. Type it again."),
    Trouble.OUT_OF_REACH: sentence("Not found. Check the name, or move closer."),
    Trouble.NO_ADDRESS: sentence("The router gave no address. Restart it."),
    Trouble.FAILED: sentence("That did not work. Try again."),
    Trouble.UNSAVED: sentence("Not saved: the disk is full or locked."),
}
