from __future__ import annotations

from typing import Protocol


class TableUpdates(Protocol):
    """What the panel needs of updates."""
