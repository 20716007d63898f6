"""A virtual table's Wi-Fi: a simulated radio in a street of simulated routers. The host's network is never touched."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from companion.appliance.wifi.surroundings import Surroundings
from companion.model.messages import page
from companion.simulation.electronics.network_manager import VirtualNetworkManager
from companion.simulation.electronics.routers import PASSWORD, a_street

_GLANCE_SECONDS = 0.05


def simulated_wifi(now_ms: Callable[[], int]) -> Surroundings:
    """It starts on the first router's network, and runs on the table's clock."""

    def seconds() -> float:
        return now_ms() / 1000

    async def sleep(length: float) -> None:
        end = seconds() + length
        while seconds() < end:
            await asyncio.sleep(_GLANCE_SECONDS)

    async def has_visitors() -> bool:
        return False

    manager = VirtualNetworkManager(a_street(), seconds)
    manager.start_on(manager.routers[0])
    remark = page("These networks are simulated. Their password is {password}.", password=PASSWORD)
    return Surroundings(manager, manager.addresses, has_visitors, seconds, sleep, remark)
