"""The file for asking for help tells much, and gives nothing away."""

import asyncio
import json
import logging
import tempfile
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from companion import __version__
from companion.appliance import help_file
from companion.appliance.redaction import Redactor
from companion.daemon.recent_log import RecentLog
from companion.store.recording import open_recording
from tests.appliance.tables import members_of
from tests.daemon.room import PIN, Room
from tests.stories import story
from tests.web.site import real_site

SEED = 8_765_432_109_876_543_210
PASSWORD = 'open "sésame"'


@pytest.fixture
def room(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.workshop.live_checks.PAUSE_SECONDS", 0)
    monkeypatch.setattr(help_file, "RECENT_LOG", handler := RecentLog())
    monkeypatch.setattr(logging.getLogger("companion"), "handlers", [handler])
    with closing(Room(tmp_path, "canoe")) as room:
        yield room


@pytest.fixture
def on_the_spot(monkeypatch):
    monkeypatch.setattr(help_file, "run_job", asyncio.to_thread)


def unpacked(content):
    members = members_of(content).items()
    return {
        name: (zlib.decompressobj(31).decompress(data) if name.endswith(".gz") else data).decode()
        for name, data in members
    }


def deal(room):
    room.setup = room.game.setup(["red", "blue"], {"cards": "dealt"}, seed=SEED)
    room.table.start(room.setup)
    room.wait(1000)


@story
async def test_in_the_middle_of_a_dealt_game_with_secrets_all_about(room, tmp_path):
    room.start_with_pawns_placed()
    room.cut_the_power()
    deal(room)
    room.api.config.change({"mqtt": {"host": "bar.local", "user": "window", "password": PASSWORD}})
    (room.folder / ".wifi.json").write_text('{"version": 1, "password": "kitchenwifi"}')
    (room.folder / "counter-pairing.json").write_text('{"version": 1, "login": {"password": "pairedwell"}}')
    pin_hash = json.loads((room.folder / "saved-settings.json").read_text())["pin"]
    async with real_site(room) as site:
        staff, red = await site.staff(), await site.seated("red")
        code, hand = site.code_of("blue"), room.api.view("red").hand
        careless = [repr(PASSWORD), "kitchenwifi", "pairedwell", pin_hash, SEED, f"PIN: {PIN}", f"{hand=}"]
        for secret in *careless, f"token={red.token}", room.api.seat_address("blue"):
            logging.getLogger("companion").warning("Oops, %s", secret)
        answer = await staff.get("/api/staff/help-file")
    files = unpacked(answer.body)

    everything = "\n".join(files.values())
    secrets = ["sésame", "kitchenwifi", "pairedwell", *pin_hash.split(":"), str(SEED), str(hand), red.token, code]
    assert [secret for secret in secrets if secret in everything] == []
    assert PIN not in files["log.txt"]
    assert files["log.txt"].count("Oops") == 9
    assert 'host = "bar.local"' in files["settings.toml"]
    assert __version__ in files["about.txt"]
    assert "hands of an unfinished game: 000002" in files["about.txt"]
    for finding in "ok    port", "sensors are calibrated, and answer", "ok    panel", "ok    die":
        assert finding in files["doctor.txt"]
    assert "failed" not in everything
    (name,) = (name for name in files if name.endswith(".gz"))
    (tmp_path / name).write_bytes(members_of(answer.body)[name])
    assert name.startswith("000001") and list(open_recording(tmp_path / name).replay())
    room.move("red", "A.a1")
    room.end_turn()
    assert (room.on_disk, room.fouls) == (["place A.a1"], [])


@story
async def test_a_dealt_game_is_included_only_once_it_is_over_for_good(room, on_the_spot):
    async def has_recording():
        return any(name.endswith(".gz") for name in members_of(await help_file.make_help_file(room.api, False)))

    deal(room)
    room.move("red", "A.a1")
    room.end_turn()
    room.cut_the_power()
    assert not await has_recording()
    room.press()
    room.wait(1000)
    room.api.correct({"winner": "red"})
    assert room.api.view().turn is None
    assert not await has_recording()
    room.cut_the_power()
    assert await has_recording()


@story
async def test_a_real_table_adds_the_journal_and_the_computer(room, on_the_spot, monkeypatch):
    def journal(reader, writer):
        writer.write(b"-- Boot 1 --\nAn earlier start failed\npassword = since changed\n")
        writer.close()

    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setattr(help_file, "JOURNAL_SOCKET", Path(folder, "log"))
        async with await asyncio.start_unix_server(journal, help_file.JOURNAL_SOCKET):
            files = unpacked(await help_file.make_help_file(room.api, True))
    assert "An earlier start failed\npassword = (hidden)\n" in files["log.txt"]
    assert "computer" in files["doctor.txt"] and "emulated" not in files["doctor.txt"]


@story
async def test_parts_that_fail_do_not_stop_the_rest(room, on_the_spot, monkeypatch):
    def broken(*arguments):
        raise RuntimeError("with a secret in it")

    room.start_with_pawns_placed()
    (recording,) = room.folder.glob("recordings/*")
    recording.write_text("junk")
    (room.folder / "saved-settings.json").write_text("junk")
    monkeypatch.setattr(help_file, "JOURNAL_SOCKET", recording)
    monkeypatch.setattr(help_file, "_packages", broken)
    monkeypatch.setattr(room.api, "status", broken)
    files = unpacked(await help_file.make_help_file(room.api, True))
    assert all("This part failed" in files[name] for name in ("about.txt", "log.txt"))
    assert "with a secret" not in files["about.txt"]
    assert "Recording: none" in files["about.txt"]
    assert "sensors are calibrated" in files["doctor.txt"]
    assert "[panel]" in files["settings.toml"]


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("WIFI:T:WPA;S:table;P:abc;;", "WIFI:(hidden)"),
        ("Counter: http://10.0.0.2:8090/0123456789abcdef/", "Counter: http://10.0.0.2:8090/(hidden)/"),
        ("mqtt://window:abc@host", "mqtt://window:(hidden)@host"),
        ('{"wifi_password": "abc"}', '{"wifi_password": (hidden)'),
        ("-----BEGIN PRIVATE KEY-----\nabc\n-----END PRIVATE KEY----- next", "(hidden) next"),
        ("a table at the bar", "a table at the (hidden)"),
        ("Main process exited, code=killed, status=9/KILL", "Main process exited, code=killed, status=9/KILL"),
        ("barn: The game 4022ebf0829547b8bd4908eef119fc28", "barn: The game 4022ebf0829547b8bd4908eef119fc28"),
    ],
)
def test_the_shapes_of_secrets(line, left):
    assert Redactor(["bar"]).without_any(line) == left
