from companion.daemon.api import TableApi


class Backups:
    def __init__(self, api: TableApi, real: bool) -> None:
        self._api = api
        self._real = real

    async def run(self) -> None:
        """Runs until it is cancelled."""
