import asyncio
import importlib

from companion.daemon.api import TableApi


class CounterLink:
    def __init__(self, api: TableApi, real: bool) -> None:
        self._api = api
        self._real = real

    async def run(self) -> None:
        """Runs until it is cancelled."""
        if self._api.config.settings.mqtt.host:
            reporter = await asyncio.to_thread(importlib.import_module, "companion.cafe.reporter")
            await reporter.serve(self._api)
