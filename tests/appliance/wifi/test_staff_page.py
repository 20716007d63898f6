"""The Wi-Fi card, on a virtual table with its simulated radio."""

import asyncio
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from companion.appliance.services import Services
from companion.simulation.browser.server import VirtualServer
from companion.simulation.electronics.routers import PASSWORD, Router
from companion.simulation.electronics.wifi import simulated_wifi
from tests.daemon.room import PIN, Room
from tests.stories import story
from tests.web.browser import PHONE, chromium
from tests.web.site import USUAL_LIMITS, Site

WIFI = "/api/staff/wifi"
ODD_NAME = b"<img src=x>\"';\xe9"


@pytest.fixture
def room(tmp_path):
    room = Room(tmp_path)
    yield room
    room.close()


@asynccontextmanager
async def site_with_wifi(room):
    services, surroundings = Services(room.api), simulated_wifi(lambda: room.table.now)
    surroundings.bus.routers.append(Router(ODD_NAME, address="192.168.7.7"))
    services.wifi.use(surroundings)
    server = VirtualServer(room.table, USUAL_LIMITS, services)
    running = asyncio.ensure_future(services.wifi.run())
    with socket.create_server(("127.0.0.1", 0)) as listener:
        async with server.serving(listener), AsyncExitStack() as visits:
            visits.callback(running.cancel)
            yield Site(room, server, listener.getsockname()[1], visits)


@story
async def test_only_staff_are_answered_and_bad_requests_change_nothing(room):
    async with site_with_wifi(room) as site:
        guest, staff = await site.visitor(), await site.staff()
        assert (await guest.get(WIFI)).status == (await guest.post(f"{WIFI}/own", keep=True)).status == 401
        for deed, body in [
            ("join", {}),
            ("join", {"ssid": "zz", "security": "open"}),
            ("join", {"ssid": "41", "security": "wpa9"}),
            ("join", {"ssid": "41", "security": "wpa2", "password": 12345678}),
            ("join", {"ssid": "41", "security": "wpa2", "password": "secret"}),
            ("join", {"ssid": "41"}),
            ("forget", {"ssid": "41"}),
            ("own", {"keep": "yes"}),
        ]:
            answer = await staff.post(f"{WIFI}/{deed}", **body)
            assert answer.status == 400 and "secret" not in answer.text
        state = await staff.get(WIFI)
        assert (state.json["link"], state.json["busy"]) == ("joined", False)


@story
async def test_staff_mistype_a_password_and_then_join_a_network_with_an_odd_name(room):
    async with site_with_wifi(room) as site, chromium() as browser:
        phone = await browser.open(site, "/staff#network", PHONE)
        await phone.page.fill("#pin", PIN)
        await phone.click("#sign-in button")

        async def pick(name):
            await phone.sees(name, "fieldset:enabled .wifi-nearby")
            await phone.page.locator(".wifi-nearby button", has_text=name).click()

        await pick("University")
        await phone.sees("asks for a user name", ".wifi-question")
        await phone.click(".wifi-question button")
        for password, outcome in (("mistyped", "The password was refused"), (PASSWORD, "192.168.7.7")):
            await pick("<img src=x>\"';é")
            await phone.sees("Watch the table's panel", ".wifi-question")
            await phone.page.fill(".wifi-question [name=password]", password)
            await phone.click(".wifi-question .primary")
            await phone.sees(outcome, ".wifi-status")
        assert str(room.scene.title) == "Connected"
        assert await phone.fits()
