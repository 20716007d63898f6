"""All that the Wi-Fi's keeper touches outside the table, so that a virtual table can stand in for it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from companion.appliance.wifi.bus import Bus
from companion.appliance.wifi.network_manager import Sleep
from companion.appliance.wifi.profiles import OWN_ADDRESS
from companion.daemon.addresses import has_connections, network_addresses
from companion.model.messages import Message


@dataclass(frozen=True, slots=True)
class Surroundings:
    bus: Bus
    addresses: Callable[[], Sequence[str]]
    has_visitors: Callable[[], Awaitable[bool]]
    """Whether a phone on the own network has a page open."""
    seconds: Callable[[], float]
    sleep: Sleep
    remark: Message | None = None
    """For the top of the staff page's card."""


def this_computer() -> Surroundings:
    from companion.appliance.wifi.system_bus import SystemBus  # Its library exists only for Linux.

    async def has_visitors() -> bool:
        return await asyncio.to_thread(has_connections, OWN_ADDRESS)

    return Surroundings(SystemBus(), network_addresses, has_visitors, time.monotonic, asyncio.sleep)
