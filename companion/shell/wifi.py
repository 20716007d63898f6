from __future__ import annotations

from typing import Protocol


class TableWifi(Protocol):
    """What the panel needs of the table's Wi-Fi."""
