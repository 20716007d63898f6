"""`companion backup` and `companion restore`: what comes along, and what stays."""

import gzip
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from companion.appliance.backup import making
from companion.cafe.counter_folder import counter_folder, hand_over_restored, take_up_restored
from companion.cafe.ledger import Ledger
from companion.config import load_kiosk_config
from companion.daemon.system import only_table
from companion.store.games import Progress
from companion.store.store import Store
from tests.appliance.tables import Card, everything_in, games_in, members_of
from tests.daemon.room import PIN, Room

BOARDS = ". L . .   . . L .\n. . . S   S . . .\n. . . .   . . . .\n"
CAFE = """name = "Window"
[panel]
driver = "sh1106"
[mqtt]
host = "bar.local"
user = "window"
password = "open sesame"
tls = true
ca_file = "bar.pem"
[ludo.rules]
tokens = 2
[canoe.layout]
grid_file = "boards.txt"
"""


@pytest.fixture
def old(tmp_path):
    return Card(tmp_path / "old").with_games("a1", "a2")


@pytest.fixture
def new(tmp_path):
    return Card(tmp_path / "new")


def cafe_table(folder, data="data"):
    card = Card(folder, CAFE, data)
    (folder / "boards.txt").write_text(BOARDS)
    (folder / "bar.pem").write_text("the bar's certificate")
    return card


def test_a_game_in_play_is_resumed_on_another_card(tmp_path, new):
    card = Card(tmp_path / "playing")
    with closing(Room(card.data)) as room:
        room.start_with_red_out()
        room.throw(3)
        backup = tmp_path / "table.backup"
        command = [Path(sys.executable).with_name("companion"), "backup", "-o", backup, "--config", card.file]
        subprocess.run(command, check=True, capture_output=True)
        room.move("red.1", "t3")
        room.throw(2)
        assert len(room.on_disk) == 7
        assert room.troubles == []
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    new.restore(backup)
    assert new.config.try_pin(PIN, 0).accepted
    with closing(Room(new.data)) as room:
        room.tidy_up()
        room.move("red.1", "t0")
        room.press()
        room.wait(2000)
        room.move("red.1", "t3")
        assert room.api.throw(4)
        room.wait(1000)
        assert room.on_disk[3:] == ["move red.base t0", "throw 3", "move t0 t3", "throw 4"]
        assert room.troubles == []


@pytest.mark.parametrize("commit", ["924ca13", "2ae8168"])
def test_what_an_earlier_version_left_in_a_power_cut_comes_whole_and_is_not_touched(commit, tmp_path, new):
    card = Card.written_by(commit, tmp_path / commit)
    before = everything_in(card.folder)
    new.restore(card.back_up())
    assert everything_in(card.folder) == before

    assert [game.progress for game, _ in new.games.values()] == [Progress.OPEN, Progress.FINISHED]
    assert new.games == card.games
    assert new.settings == card.settings
    assert (new.config.settings.table.language, new.config.masks("ludo")) == ("de", {"t30"})
    assert new.config.try_pin(PIN, 0).accepted
    same = {name: content for name, content in before.items() if "calibration" in name or "recordings/" in name}
    assert len(same) == 3
    assert same.items() <= everything_in(new.folder).items()
    with closing(Store(new.data)) as store:
        assert (store.losses, store.failure) == (0, None)


def test_a_log_without_its_index_is_still_part_of_the_store(tmp_path, new):
    card = Card.written_by("2ae8168", tmp_path / "copied")
    (card.data / "games.sqlite3-shm").unlink()
    before = everything_in(card.folder)
    assert len(new.restore(card.back_up()).games) == 2
    assert everything_in(card.folder) == before


def test_the_first_version_of_the_store_and_of_the_masks(tmp_path, new):
    card, tests = Card(tmp_path / "first"), Path(__file__).parents[1]
    shutil.copytree(tests / "calibration/fixtures/version-1", card.data)
    (card.data / "games.sqlite3").write_bytes(
        gzip.decompress((tests / "store/fixtures/schema-1.sqlite3.gz").read_bytes())
    )
    before = everything_in(card.folder)
    new.restore(card.back_up())
    assert everything_in(card.folder) == before
    assert new.games == card.games != {}
    assert new.config.masks("ludo") == card.config.masks("ludo") != set()


def test_the_settings_file_and_the_files_that_it_names_come_along(tmp_path, new):
    card = cafe_table(tmp_path / "cafe")
    card.config.change({"table": {"language": "fr"}, "ludo.rules": {"tokens": 3}})
    expected, backup, settings_file = card.settings, card.back_up(), new.file.read_text()
    shutil.rmtree(card.folder)

    # And again, from the card that has it all as changes.
    for table in new.restore(backup), Card(tmp_path / "third").restore(new.back_up()):
        authority = table.config.settings.mqtt.ca_file
        assert (authority.parent, authority.read_text()) == (table.data, "the bar's certificate")
        assert table.settings == {**expected, "mqtt": {**expected["mqtt"], "ca_file": str(authority)}}
    assert new.file.read_text() == settings_file


def test_the_new_cards_own_file_holds_only_for_its_wiring_and_address_until_it_is_edited(tmp_path, old):
    card = cafe_table(tmp_path / "cafe")
    card.file.write_text(card.file.read_text() + "[web]\nport = 9000\n")
    card.restore(old.back_up())
    wiring = {"panel": {**old.settings["panel"], "driver": "sh1106"}, "web": {**old.settings["web"], "port": 9000}}
    assert card.settings == old.settings | wiring
    card.file.write_text(card.file.read_text().replace("tokens = 2", "tokens = 1"))
    assert card.settings["ludo.rules"]["tokens"] == 1


def test_a_settings_file_among_the_data_stays_where_it_is(tmp_path):
    card = cafe_table(tmp_path / "all-in-one", ".").with_games("a1")
    settings, backup = card.settings, card.folder / "yesterday"
    for _ in range(2):
        assert card.run("backup", "-o", backup) == 0
    card.with_games("a2").restore(backup)
    assert (card.settings, list(card.games), card.config.changes) == (settings, ["a1"], [])
    assert {path.name for path in (card.folder / "before-restore-1").iterdir()} == {
        "games.sqlite3",
        "games.sqlite3-last-save",
    }


def test_files_come_by_a_rule_which_leaves_out_what_belongs_to_the_card(old, new):
    kept = ["counter-pairing.json", "some/folder.bin", "games.sqlite3.damaged-1"]
    left = [
        ".wifi.json",
        "virtual/games.sqlite3",
        "bench/x",
        "before-restore-1/x",
        "piece-count.json.new",
        "table.lock",
    ]
    for name in kept + left:
        (old.data / name).parent.mkdir(exist_ok=True)
        (old.data / name).write_text("old")
    new.data.mkdir()
    (new.data / ".wifi.json").write_text("new")
    new.restore(old.back_up())
    found = everything_in(new.data)
    assert [name for name in kept + left if found.get(name) == b"old"] == kept
    assert found[".wifi.json"] == b"new"
    assert stat.S_IMODE((new.data / kept[0]).stat().st_mode) == 0o600


def test_old_games_are_kept_aside_each_time_and_an_empty_table_has_none(old, new, capsys):
    backup = old.back_up()
    new.restore(backup)
    assert "kept in" not in capsys.readouterr().out
    for number, game_id in enumerate(["b1", "b2"], 1):
        new.with_games(game_id).restore(backup)
        assert f"kept in {new.data}/before-restore-{number}." in capsys.readouterr().out
        assert set(games_in(new.data / f"before-restore-{number}")) == {"a1", "a2", game_id}
    assert new.games == old.games


def test_a_table_with_damaged_files_can_be_backed_up_and_restored_over(old, new, capsys):
    old.config.set_pin(PIN)
    for name in "saved-settings.json", "games.sqlite3":
        (old.data / name).write_bytes(b"junk" * 100)
    backup = old.back_up()
    assert "store of games is damaged" in capsys.readouterr().err
    for card in new, old:
        assert card.restore(backup).config.try_pin(PIN, 0).accepted


def test_a_backup_leaves_out_the_oldest_recordings_rather_than_pass_the_limit(old, monkeypatch, capsys):
    (old.data / "recordings").mkdir()
    for number in range(1, 4):
        (old.data / f"recordings/00000{number}-a1.jsonl.gz").write_bytes(bytes(100_000))
    monkeypatch.setattr(making, "_MOST_LISTED_BYTES", 300_000)
    assert [name[16:22] for name in members_of(old.back_up().read_bytes()) if "recordings" in name] == [
        "000002",
        "000003",
    ]
    assert "left out, to fit the limit: 1." in capsys.readouterr().err


def test_a_backup_that_fails_leaves_the_earlier_one(old, monkeypatch, capsys):
    earlier = old.back_up().read_bytes()

    def full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", full)
    assert old.run("backup", "-o", old.folder.with_suffix(".backup")) == 1
    assert "Free some space" in capsys.readouterr().err
    assert [path.read_bytes() for path in old.folder.parent.iterdir() if path.is_file()] == [earlier]


@pytest.mark.parametrize("name", ["data/games.sqlite3", "data", "nowhere/file", "companion.toml"])
def test_a_backup_is_not_written_over_the_table_or_into_thin_air(name, old, capsys):
    before = everything_in(old.folder)
    assert old.run("backup", "-o", old.folder / name) == 1
    assert name in capsys.readouterr().err
    assert everything_in(old.folder) == before


def test_a_running_table_is_not_restored_over_but_the_file_can_be_checked(old, new, capsys):
    backup = old.back_up()
    with only_table(new.with_games("b1").data):
        before = everything_in(new.folder)
        assert new.run("restore", backup) == 1
        assert "staff page" in capsys.readouterr().err
        assert new.run("restore", backup, "--check") == 0
        assert "can be restored: 2 games" in capsys.readouterr().out
        assert everything_in(new.folder) == before


def test_a_writer_in_the_middle_of_a_commit_neither_waits_nor_shows(old, new):
    with closing(sqlite3.connect(old.data / "games.sqlite3", timeout=0)) as table:
        table.execute("DELETE FROM games")
        backup = old.back_up()
        table.commit()
    assert set(new.restore(backup).games) == {"a1", "a2"}


def test_under_sudo_the_file_is_the_callers_and_the_data_is_the_tables(monkeypatch):
    if os.geteuid() != 0:
        pytest.skip("needs root")
    monkeypatch.setenv("SUDO_UID", "1234")
    monkeypatch.setenv("SUDO_GID", "1234")
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).chmod(0o755)
        (home := folder / "home").mkdir(0o700)
        card = Card(folder / "table").with_games("a1")
        for path in card.data, *card.data.iterdir():
            os.chown(path, 4321, 4321)
        assert card.run("backup", "-o", home / "file") == 0
        card.restore(home / "file")
        assert (home / "file").stat().st_uid == 1234
        assert {path.stat().st_uid for path in card.data.rglob("*")} == {4321}


def test_a_counter_keeps_its_ledger_and_its_page(old, new, capsys):
    with closing(Ledger(counter_folder(old.data))) as ledger:
        new.restore(old.back_up())
    assert "Only one table should be restored" in capsys.readouterr().err
    hand_over_restored(new.data)
    take_up_restored(counter_folder(new.data))
    with closing(Ledger(counter_folder(new.data))) as restored:
        assert restored.key == ledger.key

    ledger.path.write_bytes(b"junk" * 100)
    assert set(new.restore(old.back_up()).games) == {"a1", "a2"}
    assert "counter's data could not be read" in capsys.readouterr().err


def test_a_broken_settings_file_counts_as_it_was_at_the_last_good_start(tmp_path, new):
    card = Card(tmp_path / "edited", 'name = "Window"\n')
    load_kiosk_config(card.file)
    card.file.write_text(card.file.read_text() + "oops")
    assert new.restore(card.back_up()).settings["table"]["name"] == "Window"
