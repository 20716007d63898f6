"""A counter with its own Mosquitto on loopback, and tables that pair with it."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp

from companion.cafe.counter_folder import Wanted
from companion.cafe.pairing_attempt import PairingAttempt
from companion.cafe.service import running_counter
from tests.programs import need_program
from tests.stories import until

OWN, WINDOW, TERRACE = "0" * 12, "a" * 12, "b" * 12
WANTED = Wanted(OWN, "Bar", "en", 8080, "", "")


@asynccontextmanager
async def hosted(folder):
    need_program("mosquitto")
    folder.mkdir(exist_ok=True)
    async with (
        running_counter(folder, WANTED, real=False) as running,
        aiohttp.ClientSession(f"http://127.0.0.1:{running.status.page_port}") as browser,
    ):
        yield Hosted(running, browser)


class Hosted:
    def __init__(self, running, browser):
        self.counter, self.desk, self.status = running.counter, running.desk, running.status
        self.address = f"127.0.0.1:{running.status.pairing_port}"
        self._browser = browser

    async def press(self, path):
        async with self._browser.post(f"/api/{path}") as response:
            return response.status

    async def pairing(self):
        async with self._browser.get("/api/tables") as response:
            return (await response.json())["pairing"]

    async def request_with(self, code):
        await until(lambda: any(each.code == code for each in self.desk.waiting.values()))
        return next(each for each in (await self.pairing())["requests"] if each["code"] == code)

    async def accept(self, code):
        assert await self.press(f"pairing/{(await self.request_with(code))['id']}/accept") == 204

    async def asked_by(self, table_id, name="Window", port=None):
        """Gives the attempt, once it has a code or has failed, and its outcome to wait for."""
        attempt = PairingAttempt("127.0.0.1", port or self.status.pairing_port, table_id, name)
        outcome = asyncio.create_task(attempt.run())
        await until(lambda: attempt.code or outcome.done())
        return attempt, outcome

    async def pair(self, table_id, name="Window"):
        await self.press("pairing/open")
        attempt, outcome = await self.asked_by(table_id, name)
        attempt.confirmed.set()
        await self.accept(attempt.code)
        return await outcome
