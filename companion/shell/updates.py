"""What the panel needs of updates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from companion.model.messages import Message


@dataclass(frozen=True, slots=True, eq=False)
class Offer:
    """A release file that has been checked, and waits for the OK button."""

    version: str
    checksum: str


@dataclass(frozen=True, slots=True)
class Outcome:
    id: str
    version: str
    is_installed: bool
    text: Message


@dataclass(slots=True)
class StickReading:
    """One of these is filled in once the stick has been read."""

    files: Sequence[str] = ()
    offer: Offer | None = None
    problem: Message | None = None


class TableUpdates(Protocol):
    version: str
    unavailable: Message | None
    """Why this table cannot be updated, if it cannot."""
    offer: Offer | None
    progress: Message | None
    """Set from the press of OK until the outcome. Nobody can play meanwhile, so going back loses no game."""
    outcome: Outcome | None
    is_outcome_new: bool

    def install(self, offer: Offer) -> None:
        """Only the panel's own OK button may lead here. It does nothing if that offer no longer stands."""

    def read_stick(self, name: str | None = None) -> StickReading:
        """Lists the release files on the USB sticks, or offers the one with that name."""

    def outcome_was_read(self) -> None: ...


def checksum_rows(checksum: str) -> tuple[str, ...]:
    """The first half of a SHA-256, as the panel, the page and `make release` show it."""
    return tuple(" ".join(checksum[at : at + 4] for at in range(row, row + 16, 4)) for row in (0, 16))
