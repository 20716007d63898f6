"""The real daemon, its pages and its buttons, with the real updater behind them."""

import json
import shutil
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from companion.appliance.services import Services
from companion.appliance.update_trial import closed_for_trial
from companion.appliance.updates import Updates
from companion.appliance.updates.release_file import checksum_of
from companion.model.controls import Button
from companion.screens.scenes import Idle
from companion.shell.inputs import ButtonDown, ButtonUp, PutAway
from companion.web.server import Server
from tests.daemon.room import MINUTE, Room
from tests.stories import story
from tests.updates.pi import Stick, make_release
from tests.web.browser import PHONE, chromium
from tests.web.site import USUAL_LIMITS, Site

UPDATE = "/api/staff/update"


class Cafe(Room):
    def __init__(self, pi, tmp_path):
        self.pi, self.release = pi, make_release(tmp_path)
        super().__init__(pi.places.data[0])

    async def start_updates(self, real=True):
        self.updates = Updates(self.api, real, self.pi.root)
        await self.updates.start()
        self.wait(100)

    async def offer(self, release=None):
        async def save(path):
            shutil.copy(release or self.release, path)

        await self.updates.receive(save)
        self.wait(100)

    async def open_offer(self):
        await self.start_updates()
        await self.offer()
        self.press(Button.UP)

    def hold(self, ms, button=Button.OK):
        self.rig.push(button)
        self.wait(ms)
        self.rig.release(button)
        self.wait(100)

    def confirm(self):
        self.wait(2000)
        self.press(Button.OK)

    def leave(self, minutes):
        self.table.step(self.table.now + minutes * MINUTE)

    async def updater_runs(self):
        await self.updates.review()
        self.pi.serve()
        await self.updates.review()
        self.wait(100)

    @property
    def says(self):
        text = self.scene.text
        return f"{self.scene.title}: {' '.join(text) if isinstance(text, tuple) else text}"

    @asynccontextmanager
    async def site(self):
        services = Services(self.api)
        services.updates = self.updates
        server = Server(self.api, USUAL_LIMITS, services)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            async with server.serving(listener), AsyncExitStack() as visits:
                yield Site(self, server, listener.getsockname()[1], visits)


@pytest.fixture
def cafe(pi, tmp_path):
    cafe = Cafe(pi, tmp_path)
    yield cafe
    cafe.close()


async def send(visitor, content):
    return await visitor.ask("POST", UPDATE, data=content, headers={"Content-Type": "application/octet-stream"})


@story
async def test_staff_choose_a_file_compare_the_checksum_and_press_ok(cafe, tmp_path):
    await cafe.start_updates()
    (tmp_path / "menu.pdf").write_text("%PDF")
    async with cafe.site() as site, chromium() as browser:
        tab = await browser.open(site, "/staff#upkeep", PHONE)
        await tab.page.fill("#pin", cafe.pin)
        await tab.page.press("#pin", "Enter")
        await tab.page.set_input_files("#updates-card input", tmp_path / "menu.pdf")
        await tab.sees("not a release file", "#updates-card")
        await tab.page.set_input_files("#updates-card input", cafe.release)
        await tab.sees("99.0.0 is ready", "#updates-card")
        cafe.wait(100)
        assert cafe.warnings[-1] == "Up: see the update"
        cafe.press(Button.UP)
        shown = (await tab.page.inner_text("#updates-card code")).split()
        assert cafe.says == f"Version 99.0.0: {' '.join(shown)}" and "".join(shown) == checksum_of(cafe.release)[:32]
        cafe.confirm()
        assert cafe.says.startswith("Updating")
        await cafe.updater_runs()
        assert cafe.pi.is_updated and cafe.says == "Updated: This table now runs version 99.0.0."
        await tab.sees("99.0.0 was installed", "#updates-card")


@story
async def test_the_routes_need_the_pin_and_install_nothing(cafe):
    await cafe.start_updates()
    async with cafe.site() as site:
        guest, staff = await site.visitor(), await site.staff()
        assert (await send(guest, cafe.release.read_bytes())).status == 401
        assert (await send(staff, cafe.release.read_bytes())).json["offer"]["sha256"] == checksum_of(cafe.release)
        assert "cut short" in (await send(staff, cafe.release.read_bytes()[:3000])).json["error"]
        assert (await staff.get(UPDATE)).json["offer"]["version"] == "99.0.0"
        assert (await staff.post(f"{UPDATE}/withdraw")).json["offer"] is None
    await cafe.updates.review()
    assert [path.name for path in cafe.pi.places.inbox.iterdir()] == ["alive"]


@story
async def test_a_table_that_cannot_update_says_why(cafe):
    async def reason(real):
        await cafe.start_updates(real)
        async with cafe.site() as site:
            staff = await site.staff()
            said = (await staff.get(UPDATE)).json["unavailable"]
            assert (await send(staff, b"a file")).json["error"] == said
            return said

    assert "virtual table" in await reason(real=False)
    shutil.rmtree(cafe.pi.places.inbox)
    assert "Run the newest installer" in await reason(real=True)


@story
async def test_a_guests_ok_opens_the_games_as_ever_and_the_offer_waits_for_the_party(cafe):
    await cafe.start_updates()
    await cafe.offer()
    cafe.confirm()
    cafe.press(Button.UP)
    assert str(cafe.scene.title) == "Let's play"
    cafe.start()
    cafe.press(Button.UP)
    cafe.confirm()
    cafe.leave(10)
    await cafe.updates.review()
    cafe.api.give(PutAway(0))
    cafe.leave(25)
    await cafe.updates.review()
    assert cafe.updates.offer and not cafe.updates.progress
    cafe.leave(6)
    await cafe.updates.review()
    assert cafe.updates.has_expired and not cafe.updates.offer and not cafe.pi.files.offered.exists()


@story
async def test_hasty_doubled_and_held_presses_confirm_nothing(cafe):
    await cafe.open_offer()
    for _ in range(8):
        cafe.hold(100)
        cafe.wait(400)
    assert cafe.says.startswith("Version") and not cafe.updates.progress
    cafe.wait(2000)
    cafe.hold(2500)
    assert isinstance(cafe.scene, Idle) and not cafe.updates.progress


@story
async def test_the_dies_button_confirms_nothing(cafe):
    await cafe.open_offer()
    cafe.wait(2000)
    cafe.throw(6)
    for edge in (ButtonDown, ButtonUp):
        cafe.table.daemon.give(edge(0, Button.OK, from_die=True))
        cafe.wait(100)
    assert cafe.says.startswith("Version") and not cafe.updates.progress


@story
async def test_the_checksum_leaves_the_panel_when_a_token_is_lifted_or_the_file_is_replaced(cafe, tmp_path):
    await cafe.open_offer()
    cafe.wait(2000)
    await cafe.offer(make_release(tmp_path, "98.0.0"))
    assert isinstance(cafe.scene, Idle)
    cafe.press(Button.UP)
    assert cafe.says.startswith("Version 98.0.0")
    cafe.world.remove("red.1")
    cafe.confirm()
    assert not cafe.updates.progress


@story
async def test_nobody_can_play_during_the_trial_and_the_outcome_shows_once(cafe):
    state = {"version": 1, "id": "1", "program": "99.0.0", "phase": "trying"}
    cafe.pi.places.state.write_text(json.dumps(state))
    cafe.pi.places.alive.unlink()
    cafe.api.set_updates(closed_for_trial(cafe.pi.root))
    cafe.start()
    assert cafe.says.startswith("Updating: Testing") and cafe.api.current() is None
    await cafe.start_updates()
    cafe.press(Button.OK)
    cafe.hold(2500, Button.BACK)
    assert cafe.says.startswith("Updating: Testing") and cafe.api.current() is None and cafe.pi.places.alive.exists()
    cafe.pi.places.state.write_text(json.dumps(state | {"phase": "done", "reason": "stopped"}))
    await cafe.updates.review()
    cafe.wait(100)
    assert cafe.says.startswith("Not updated: It crashed or hung.")
    cafe.press(Button.OK)
    await cafe.updates.review()
    await cafe.start_updates()
    assert isinstance(cafe.scene, Idle) and not cafe.updates.outcome.is_installed
    assert closed_for_trial(cafe.pi.root) is None


@story
async def test_an_updater_that_never_answers_does_not_keep_the_table_closed(cafe):
    await cafe.open_offer()
    cafe.confirm()
    await cafe.updates.review()
    cafe.leave(1)
    await cafe.updates.review()
    cafe.wait(100)
    assert "does not answer" in cafe.says and not cafe.pi.places.request.exists()


@story
async def test_staff_pick_one_of_the_files_on_a_stick(cafe, tmp_path, monkeypatch):
    stick = Stick(monkeypatch, tmp_path / "stick")
    for version in ("0.9.0", "99.0.0"):
        shutil.copy(make_release(tmp_path, version), stick.folder)
    (stick.folder / "._board-companion-99.0.0.update").touch()
    (stick.folder / "link.update").symlink_to(cafe.release)
    await cafe.start_updates()
    cafe.open_staff_menu()
    cafe.choose("Update", "From a USB stick")
    await cafe.updater_runs()
    assert [item.label for item in cafe.scene.items] == ["99.0.0", "0.9.0"]
    cafe.choose("0.9.0")
    await cafe.updater_runs()
    assert "0.9.0 is older" in cafe.says
    cafe.press(Button.OK)
    cafe.choose("99.0.0")
    await cafe.updater_runs()
    stick.is_in = False
    cafe.confirm()
    await cafe.updater_runs()
    assert cafe.pi.is_updated and cafe.says.startswith("Updated")
    assert all(options.startswith("ro,nosuid,nodev,noexec") for options in stick.options)


@story
async def test_trouble_with_a_stick_is_named(cafe, tmp_path, monkeypatch):
    async def answer():
        cafe.press(Button.OK)
        await cafe.updater_runs()
        said = cafe.says
        cafe.press(Button.BACK)
        return said

    stick = Stick(monkeypatch, tmp_path / "stick", "ntfs")
    await cafe.start_updates()
    cafe.open_staff_menu()
    cafe.choose("Update")
    assert "FAT, exFAT or ext4" in await answer()
    stick.fstype = "exfat"
    assert "No release file" in await answer()
    shutil.copy(cafe.release, stick.folder)
    cafe.press(Button.OK)
    await cafe.updater_runs()
    stick.is_in = False
    assert "No USB stick" in await answer() and not cafe.updates.offer
