"""Backups from the staff page: its routes, the way that large files travel, and the page itself."""

import asyncio
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from companion.appliance.backup import service
from companion.appliance.jobs import run_job
from companion.appliance.updates import Updates
from companion.model.errors import UserError
from companion.model.messages import page
from companion.store import swap
from companion.web import transfers
from companion.web.limits import Limits
from tests.appliance.tables import Card, games_in, members_of
from tests.daemon.room import Room
from tests.stories import PATIENCE_SECONDS, all_it_says, story, until
from tests.web.browser import PHONE, chromium
from tests.web.site import real_site

AS_IT_IS = {"Content-Type": "application/octet-stream"}


@pytest.fixture
def room(tmp_path, monkeypatch):
    """Its jobs run on the spot. The test in the browser has real ones."""

    async def on_the_spot(function, *arguments):
        await asyncio.sleep(0)
        return function(*arguments)

    monkeypatch.setattr(service, "run_job", on_the_spot)
    with closing(Room(tmp_path / "table")) as room:
        yield room


@pytest.fixture
def backup(tmp_path):
    return Card(tmp_path / "old", 'name = "Café <b>"').with_games("a1", "a2").back_up()


def scratch(room):
    return list(room.folder.glob(".work-*"))


async def send(staff, content, **headers):
    return await staff.ask("POST", "/api/staff/restore/file", data=content, headers=AS_IT_IS | headers)


async def begin_upload(site, staff, length):
    reader, writer = await site.connect()
    (cookie,) = staff.session.cookie_jar
    head = f"Host: localhost\r\nCookie: {cookie.key}={cookie.value}\r\nContent-Type: application/octet-stream"
    writer.write(f"POST /api/staff/restore/file HTTP/1.1\r\n{head}\r\nContent-Length: {length}\r\n\r\nPK".encode())
    return reader, writer


@story
async def test_a_backup_is_downloaded_during_a_game_and_only_with_the_pin(room):
    room.api.config.change({"table": {"name": 'Café "1"'}})
    room.start_with_red_out()
    async with real_site(room) as site:
        staff, guest = await site.staff(), await site.visitor()
        assert (await staff.get("/api/staff/backup/file")).status == 404
        for _ in range(2):
            assert (await staff.post("/api/staff/backup")).json["games"] == 1
        assert len(scratch(room)) == 1
        file = await staff.get("/api/staff/backup/file")
        assert re.search(r'"cafe-1-[\d-]{10}\.companion-backup"', file.headers["Content-Disposition"])
        assert "data/games.sqlite3" in members_of(file.body)
        refused = [await guest.get(f"/api/staff/{path}") for path in ("backup", "backup/file", "help-file")]
        refused += [await guest.post(f"/api/staff/{path}") for path in ("backup", "restore", "restore/file")]
        assert {answer.status for answer in refused} == {401}


@story
async def test_a_game_is_stopped_for_a_restore_only_after_a_warning(room, backup):
    async with real_site(room) as site:
        staff = await site.staff()
        first, second = [(await send(staff, backup.read_bytes())).json for _ in range(2)]
        assert (second["table"], second["games"], second["playing"]) == ("Café <b>", 2, None)
        assert "Choose the file again" in (await staff.post("/api/staff/restore", upload=first["upload"])).json["error"]
        room.start_with_red_out()
        assert (await staff.post("/api/staff/restore", upload=second["upload"])).status == 409
        assert not swap.is_pending(room.folder)
        answer = await staff.post("/api/staff/restore", upload=second["upload"], interrupt=True)
        assert answer.json == {"aside": str(room.folder / "before-restore-1")}
        assert swap.is_pending(room.folder)
        assert "busy" in (await staff.post("/api/staff/backup")).json["error"]
    assert scratch(room) == []


@story
async def test_two_wrong_restores_are_undone_with_no_shell(tmp_path):
    def backup_of(name):
        card = Card(tmp_path / name, f'name = "{name}"\n[mqtt]\nhost = "bar"\ntls = true\nca_file = "bar.pem"')
        (card.folder / "bar.pem").write_text(f"{name}'s certificate")
        return card.with_games(f"{name}1").back_up()

    table = Card(tmp_path / "table").restore(backup_of("window")).with_games("since")
    before = table.games, table.settings
    table.restore(backup_of("door")).restore(backup_of("garden"))
    with closing(Room(table.data)) as room:
        async with real_site(room) as site:
            staff = await site.staff()
            first, _ = (await staff.get("/api/staff/backup")).json["aside"]
            for other in str(tmp_path / "door/data"), f"{first}/..", "":
                assert (await staff.post("/api/staff/backup", aside=other)).status == 404
            assert (await staff.post("/api/staff/backup", aside=first)).json["games"] == 2
            file = await staff.get("/api/staff/backup/file")
    assert '"window-before-restore-1-' in file.headers["Content-Disposition"]
    (tmp_path / "undo").write_bytes(file.body)
    table.restore(tmp_path / "undo")
    assert (table.games, table.settings) == before
    assert table.config.settings.mqtt.ca_file.read_text() == "window's certificate"


@story
async def test_no_restore_while_an_update_is_under_way(room, backup, monkeypatch):
    async with real_site(room) as site:
        staff = await site.staff()
        upload = (await send(staff, backup.read_bytes())).json["upload"]
        monkeypatch.setattr(Updates, "progress", property(lambda updates: page("Installing")), raising=False)
        assert "busy with an update" in (await staff.post("/api/staff/restore", upload=upload)).json["error"]
        assert not swap.is_pending(room.folder)


@story
async def test_refusals_are_in_the_staffs_language_and_leave_nothing(room, backup, monkeypatch):
    async with real_site(room) as site:
        staff, content = await site.staff(), backup.read_bytes()
        assert "unvollständig" in (await send(staff, content[:-9], **{"Accept-Language": "de"})).json["error"]
        assert (await send(staff, content, **{"Content-Type": "text/plain"})).status == 415
        reader, _ = await begin_upload(site, staff, 2_000_000_001)
        assert b" 413 " in await all_it_says(reader)
        upload = (await send(staff, content)).json["upload"]
        await staff.post("/api/staff/restore/discard", upload=upload)
        assert scratch(room) == []
        monkeypatch.setattr(shutil, "disk_usage", lambda path: shutil._ntuple_diskusage(0, 0, 50_000_000))
        assert (await send(staff, content)).status == 507
        assert "not enough free space" in (await staff.post("/api/staff/backup")).json["error"]
    assert scratch(room) == []


@story
async def test_an_upload_that_breaks_off_leaves_nothing_and_frees_the_table(room, backup):
    async with real_site(room) as site:
        staff = await site.staff()
        _, writer = await begin_upload(site, staff, 1000)
        await until(lambda: any(room.folder.glob(".work-*/backup")))
        assert "busy" in (await staff.post("/api/staff/backup")).json["error"]
        writer.close()
        await until(lambda: not scratch(room))
        assert (await send(staff, backup.read_bytes())).status == 200


@story
async def test_slow_work_keeps_its_connection_but_a_stalled_upload_does_not(room, monkeypatch):
    now, finish = [0], asyncio.Event()
    monkeypatch.setattr("companion.serving.connections.monotonic", lambda: now[0])
    monkeypatch.setattr(transfers, "_PROLONG_SECONDS", 0.001)

    async def slowly(function, *arguments):
        await finish.wait()
        return function(*arguments)

    async def let_a_minute_pass(site):
        for _ in range(6):
            now[0] += 10
            await site.connect()  # The server then looks for connections that have run out of time.
            await asyncio.sleep(0.01)

    monkeypatch.setattr(service, "run_job", slowly)
    async with real_site(room, Limits()) as site:
        staff = await site.staff()
        making = asyncio.ensure_future(staff.post("/api/staff/backup"))
        await until(lambda: scratch(room))
        await let_a_minute_pass(site)
        finish.set()
        assert (await making).status == 200
        reader, _ = await begin_upload(site, staff, 1000)
        await until(lambda: len(scratch(room)) == 2)
        await let_a_minute_pass(site)
        assert await all_it_says(reader) == b""
        await until(lambda: len(scratch(room)) == 1)


@story
async def test_a_backup_that_nobody_fetches_is_removed(room):
    backups = service.Backups(room.api, real=False)
    await backups.make()
    await backups.drop_stale()
    assert scratch(room)
    room.table.step(room.table.now + service.KEPT_MS)
    await backups.drop_stale()
    assert (backups.latest, scratch(room)) == (None, [])


@story
async def test_a_job_that_dies_is_an_error_and_not_a_hang():
    with pytest.raises(UserError, match="status 3"):
        await run_job(sys.exit, 3)


@story
async def test_a_running_virtual_table_is_restored_in_a_browser(tmp_path, backup):
    card = Card(tmp_path / "virtual", "[web]\nport = 0\n")
    command = [Path(sys.executable).with_name("companion"), "run", "--virtual", "--config", card.file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as table:
        try:
            address, pin = re.search(
                r"(http\S+) with PIN (\d+)", table.stdout.readline() + table.stdout.readline()
            ).groups()
            async with chromium() as browser:
                page = await browser.program.new_page(**PHONE, locale="en")
                page.set_default_timeout(PATIENCE_SECONDS * 1000)
                page.on("pageerror", browser.complaints.append)

                async def sign_in():
                    await page.fill("#pin", pin)
                    await page.press("#pin", "Enter")
                    await page.wait_for_selector("#make-backup")

                await page.goto(f"{address}#upkeep")
                await sign_in()
                await page.set_input_files("#restore-file", backup)
                await page.wait_for_selector("#restore :text-is('Café <b>')")
                await page.click("#confirm-restore")
                await page.click("#restore button:text('Sign in')")
                await page.wait_for_function("() => !document.getElementById('restore')")
                await sign_in()
                async with page.expect_download() as download:
                    await page.click("#backup-aside li:has-text('before-restore-1') button")
                assert "before-restore-1" in (await download.value).suggested_filename
                async with page.expect_download() as download:
                    await page.click("#make-backup")
                await (await download.value).save_as(tmp_path / "again")
        finally:
            table.terminate()
    assert table.returncode == 0
    assert set(games_in(card.data / "virtual")) == {"a1", "a2"}
    assert Card(tmp_path / "third").restore(tmp_path / "again").settings["table"]["name"] == "Café <b>"
    assert list(card.data.glob("virtual/.work-*")) == []
