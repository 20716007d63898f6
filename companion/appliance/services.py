"""The parts of the appliance that run beside the scans, and that the staff page controls."""

from __future__ import annotations

import asyncio

from companion.appliance.backup import Backups
from companion.appliance.counter_link import CounterLink
from companion.appliance.updates import Updates
from companion.appliance.wifi import Wifi
from companion.daemon.api import TableApi
from companion.daemon.loop import optional


class Services:
    """Only a `real` table may change the computer that it runs on. A virtual one runs on somebody's own."""

    def __init__(self, api: TableApi, real: bool = False) -> None:
        self.real = real
        self.wifi = Wifi(api, real)
        self.backups = Backups(api, real)
        self.updates = Updates(api, real)
        self.counter = CounterLink(api, real)

    async def run(self) -> None:
        """One that fails is logged, and the others go on."""
        services = (self.wifi.run, self.backups.run, self.updates.run, self.counter.run)
        await asyncio.gather(*(optional(service)() for service in services))
