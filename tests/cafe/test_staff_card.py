"""A real table's daemon and staff routes, as a counter and as a counter's table. mDNS stays on loopback."""

import asyncio
import json
import secrets
import subprocess
import sys
from contextlib import asynccontextmanager, closing
from dataclasses import replace

import pytest

from companion.appliance.counter_link import CounterLink
from companion.appliance.services import Services
from companion.cafe import counter_folder, discovery, identity, service
from companion.cafe.counter_folder import STATUS, WANTED, Status, read_note, write_note
from companion.cafe.credentials import FILE_NAME, fingerprint, read_credentials, write_credentials
from companion.config import Config
from companion.config.export import every_key
from companion.shell.faults import FaultKind
from companion.simulation.virtual_table import VirtualTable
from companion.web.server import Server
from tests.cafe import hosting
from tests.cafe.bar import conditions, running
from tests.cafe.hosting import hosted
from tests.daemon.room import PIN, Room
from tests.programs import need_module, need_program
from tests.stories import CHROMIUM_FLAGS, PATIENCE_SECONDS, story, until
from tests.web.site import USUAL_LIMITS, _site

pytestmark = pytest.mark.usefixtures("brisk")

CARD = "/api/staff/counter"


@pytest.fixture
def room(tmp_path):
    with closing(Room(tmp_path / "table")) as room:
        room.api.config.change({"table": {"name": "Window"}})
        yield room


@asynccontextmanager
async def started(room):
    services = Services(room.api)
    async with running(services.counter.run()), _site(room, Server(room.api, USUAL_LIMITS, services), 0) as site:
        yield services.counter, await site.staff()


async def card_once(staff, holds):
    async with asyncio.timeout(60):
        while not holds(card := (await staff.get(CARD)).json):
            await asyncio.sleep(0.05)
    return card


@story
async def test_a_table_finds_pairs_follows_a_move_and_learns_of_its_removal(room, tmp_path, caplog):
    caplog.set_level("DEBUG", "companion")
    config = room.api.config
    async with started(room) as (link, staff):
        async with hosted(tmp_path / "bar") as bar:
            found = []
            async with asyncio.timeout(60):
                while not any(f"{each['host']}:{each['port']}" == bar.address for each in found):
                    found = (await staff.post(f"{CARD}/find")).json["counters"]
            assert "not expecting" in (await staff.post(f"{CARD}/pair", address=bar.address)).json["failure"]
            await bar.press("pairing/open")
            # Two pages begin, and only the later one's code holds.
            first, code = [
                (await staff.post(f"{CARD}/pair", address=bar.address)).json["pairing"]["code"] for _ in "12"
            ]
            assert (await staff.post(f"{CARD}/confirm", code=first)).status == 400
            assert not config.has_counter
            await staff.post(f"{CARD}/confirm", code=code)
            await bar.accept(code)
            await until(lambda: conditions(bar.counter) == {"Window": "free"} and config.has_counter)
            paired = read_credentials(config.data_folder)
            assert fingerprint(paired.certificate) == fingerprint(bar.status.certificate)
        await card_once(staff, lambda card: "does not answer" in card["status"])

        async with hosted(tmp_path / "bar") as moved:
            await until(lambda: link.pairing.credentials.port == moved.status.broker_port and link.is_linked)
            assert read_credentials(config.data_folder) == replace(paired, port=moved.status.broker_port)
            await moved.press(f"tables/{paired.table}/unpair")
            card = await card_once(staff, lambda card: "has removed this table" in card["status"])
            await until(lambda: not config.has_counter)
        assert (await staff.post(f"{CARD}/unpair")).json["role"] == "alone"
    assert read_credentials(config.data_folder) is None
    assert paired.password not in caplog.text + json.dumps([card, every_key(config.settings)])


@story
async def test_a_search_that_has_heard_nobody_waits_for_a_slow_counter(monkeypatch):
    # Under a name of its own, so that no other test's counter answers first.
    monkeypatch.setattr(discovery, "SERVICE", f"_{secrets.token_hex(4)}._tcp.local.")
    monkeypatch.setattr(discovery, "LISTEN_SECONDS", 0)
    monkeypatch.setattr(discovery, "MORE_SECONDS_IN_SILENCE", PATIENCE_SECONDS)
    bar = discovery.Announcement("f" * 64, "Bar", 8883, 8080)
    search = asyncio.create_task(asyncio.to_thread(discovery.find_counters, [discovery.LOOPBACK]))
    async with running(discovery.Announcer(bar, 8091, lambda: [discovery.LOOPBACK]).run()):
        assert [found.announcement for found in await search] == [bar]


@story
async def test_a_pairing_outlasts_a_restart_but_is_not_used_on_another_pi(room, tmp_path, monkeypatch):
    folder = room.api.config.data_folder
    monkeypatch.setattr(identity, "_serial_number", lambda system: "first")
    async with hosted(tmp_path / "bar") as bar:
        write_credentials(folder, await bar.pair(identity.table_id(folder)))
        async with started(room):
            await until(lambda: conditions(bar.counter) == {"Window": "free"})
    monkeypatch.setattr(identity, "_serial_number", lambda system: "second")
    for remedy in ("made on another Pi", "cannot be read"):
        async with started(room) as (_, staff):
            card = await card_once(staff, lambda card: card["failure"])
            assert (card["role"], remedy in card["failure"]) == ("alone", True)
        (folder / FILE_NAME).write_text('{"version": 1}')


@story
async def test_one_switch_starts_a_counter_that_has_its_own_table_and_keeps_its_data(room):
    need_program("mosquitto")
    folder = room.api.config.data_folder / "counter"
    async with started(room) as (link, staff):
        await staff.post(CARD, on=True)
        card = await card_once(staff, lambda card: card["working"] and link.is_linked)
        page = f"http://127.0.0.1:{card['page']['port']}{card['page']['path']}"
        async with await staff.session.get(f"{page}api/tables") as answer:
            assert (await answer.json())["pairing"]["paired"] == []
        assert (await staff.post(f"{CARD}/pair", address="127.0.0.1")).status == 409
        await staff.post(CARD, on=False)
        await until(lambda: link.own.status is None and not link.is_linked and not (folder / WANTED).exists())
    with pytest.raises(ConnectionRefusedError):
        await asyncio.open_connection("127.0.0.1", read_note(folder / STATUS, Status).broker_port)
    assert all((folder / name).exists() for name in counter_folder.KEPT)


@story
async def test_a_table_that_cannot_be_a_counter_says_why(room, tmp_path, monkeypatch):
    async with started(room) as (_, staff):
        monkeypatch.setattr("shutil.which", lambda name, path: None)
        assert "needs Mosquitto" in (await staff.post(CARD, on=True)).json["error"]
    monkeypatch.setattr(counter_folder, "SYSTEM_DATA", room.api.config.data_folder)
    monkeypatch.setattr(counter_folder, "SYSTEM_FOLDER", tmp_path / "never-installed")
    async with started(room) as (_, staff):
        assert "Run the installer again" in (await staff.post(CARD, on=True)).json["error"]
    assert not room.api.config.settings.table.counter


@story
async def test_the_service_reports_its_trouble_and_ends_only_for_a_real_change(tmp_path, monkeypatch):
    monkeypatch.setattr(service, "LOOK_SECONDS", 0.001)
    (tmp_path / counter_folder.ROSTER).write_text('{"version": 99}')
    write_note(tmp_path / WANTED, hosting.WANTED)
    serving = asyncio.create_task(service.serve(tmp_path, real=False, is_child=False))
    await until(lambda: (tmp_path / STATUS).exists())
    write_note(tmp_path / WANTED, replace(hosting.WANTED, program=counter_folder.PROGRAM))
    await asyncio.sleep(0.01)
    assert "newer" in read_note(tmp_path / STATUS, Status).trouble
    assert not serving.done()
    write_note(tmp_path / WANTED, replace(hosting.WANTED, program="/another/release"))
    await asyncio.wait_for(serving, 60)


@story
async def test_a_pi_with_nothing_plugged_in_runs_and_keeps_off_its_own_counters_page(tmp_path):
    config = Config(tmp_path)
    config.set_pin(PIN)
    config.change({"table": {"counter": True}})
    with closing(VirtualTable(config, 1, games=[])) as spare:
        spare.rig.panel_cable.unplug()
        spare.die.unplug()
        link = CounterLink(spare.api, real=False)
        link.own.status = Status("", 1, "/", 2, 3, "certificate", hosting.OWN, "password")
        for t in range(0, 6000, 200):
            spare.step(t)
            assert link._own_credentials() is None
        assert FaultKind.PANEL in {fault.kind for fault in spare.api.status().faults}
        spare.rig.panel_cable.plug()
        for t in range(6000, 9000, 200):
            spare.step(t)
        assert link._own_credentials().table == hosting.OWN


@story
async def test_staff_pair_and_remove_a_table_in_a_browser(room, tmp_path):
    need_module("playwright")
    from playwright.async_api import async_playwright

    chromium, errors, markup = need_program("chromium", "chromium-browser"), [], "<img src=x>"
    room.api.config.change({"table": {"name": markup}})
    async with started(room) as (_, staff), hosted(tmp_path / "bar") as bar, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        phone = await browser.new_context(locale="de", viewport={"width": 360, "height": 740})
        phone.set_default_timeout(PATIENCE_SECONDS * 1000)
        phone.on("weberror", lambda error: errors.append(error.error))
        counter, table = await phone.new_page(), await phone.new_page()
        await counter.goto(f"http://127.0.0.1:{bar.status.page_port}/")
        await counter.get_by_role("button", name="Tisch hinzufügen").click()
        await table.goto(str((await staff.session.get("/staff")).url) + "#network")
        await table.fill("#pin", PIN)
        await table.keyboard.press("Enter")
        await table.get_by_role("button", name="Theke suchen").click()
        await table.get_by_label("Adresse der Theke").fill(bar.address)
        await table.keyboard.press("Enter")
        assert await table.inner_text(".counter-code") == await counter.inner_text("#requests .code")
        assert await counter.inner_text("#requests h3") == markup
        for page in (table, counter):
            assert await page.evaluate("document.documentElement.scrollWidth") <= 360
            await page.get_by_role("button", name="Gleicher Code").click()
        await table.get_by_text("Dieser Tisch meldet sich bei der Theke.").wait_for()
        counter.on("dialog", lambda dialog: dialog.accept())
        await counter.click("#paired summary")
        await counter.click("#paired-list button")
        await table.get_by_text("Die Theke hat diesen Tisch entfernt.").wait_for()
    assert errors == []


def test_a_lone_table_loads_neither_mqtt_nor_mdns_nor_cryptography():
    script = "import sys, companion.appliance.counter_link; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert "companion" in loaded
    assert not {"paho", "zeroconf", "cryptography"} & set(loaded)
