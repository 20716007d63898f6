"""A file that cannot be restored is refused whole, with the reason, and changes nothing."""

import gzip
import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from companion.appliance.backup import archive, errors
from companion.model.errors import UserError
from tests.appliance.tables import Card, everything_in, members_of, repacked


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    return Card(tmp_path_factory.mktemp("tables") / "old").with_games("a1").back_up().read_bytes()


@pytest.fixture
def refusal(tmp_path, capsys):
    card = Card(tmp_path / "new").with_games("b1")

    def restore(content, size=None):
        with (tmp_path / "file").open("wb") as file:
            file.write(content)
            file.truncate(size)
        before = everything_in(tmp_path / "new")
        assert card.run("restore", tmp_path / "file") == 1
        assert everything_in(tmp_path / "new") == before
        assert {path.name for path in tmp_path.iterdir()} == {"new", "file"}
        (said,) = capsys.readouterr().err.splitlines()
        return said

    return restore


def reason_for(content):
    with pytest.raises(UserError) as refused:
        archive.Reader(io.BytesIO(content))
    return refused.value.said


def test_a_cut_anywhere_and_junk_after_the_end(backup, refusal):
    assert {reason_for(backup[:length]) for length in range(len(backup))} == {errors.DAMAGED}
    assert reason_for(backup + b"\n") == errors.DAMAGED
    assert "cut short" in refusal(backup[:-1])


def test_a_change_to_any_byte(backup):
    changed = (backup[:at] + bytes([backup[at] ^ 0x41]) + backup[at + 1 :] for at in range(len(backup)))
    assert set(map(reason_for, changed)) == {errors.DAMAGED}


def test_foreign_files(backup, refusal):
    other_zip = io.BytesIO()
    with zipfile.ZipFile(other_zip, "w") as photos:
        photos.writestr("holiday.jpg", "sun")
    other_program = repacked(backup, {"backup.json": '{"version": 1}'})
    for content in (
        b"hello",
        gzip.compress(b"{}"),
        members_of(backup)["data/games.sqlite3"],
        other_zip.getvalue(),
        other_program,
    ):
        assert "not a Board Companion backup" in refusal(content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("backup.json", '{"format": "board-companion-backup", "version": 2}'),
        ("data/saved-settings.json", '{"version": 3}'),
        ("data/calibration-ludo.json", '{"version": 2}'),
        ("data/piece-count.json", '{"version": 2}'),
        ("data/counter-pairing.json", '{"version": 2}'),
        ("data/counter-restored/counter.json", '{"version": 2}'),
        ("data/games.sqlite3-to-recover", '{"version": 2}'),
        ("data/recordings/000001-a1.jsonl.gz", gzip.compress(b'{"recording":2,"game":"ludo"}\n', mtime=0)),
    ],
)
def test_anything_newer(name, content, backup, refusal):
    assert "from a newer Board Companion" in refusal(repacked(backup, {name: content}))


def test_a_newer_store(tmp_path_factory, refusal):
    card = Card(tmp_path_factory.mktemp("tables") / "newer").with_games("a1")
    with closing(sqlite3.connect(card.data / "games.sqlite3")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "from a newer Board Companion" in refusal(card.back_up().read_bytes())


@pytest.mark.parametrize("settings", [{"table": {"hologram": True}}, {"table": 3}, {"web": {"port": "any"}}])
def test_settings_that_this_version_cannot_use(settings, backup, refusal):
    assert "cannot use the settings" in refusal(repacked(backup, {"settings.json": json.dumps(settings)}))


@pytest.mark.parametrize(
    "name", ["../out", "data/../../out", "data//out", "data/..\\out", "data/.restore/plan.json", "data/companion.toml"]
)
def test_names_that_lead_outside(name, backup, refusal):
    assert "outside the table's data" in refusal(repacked(backup, {name: "x"}))


def test_a_file_that_is_also_a_folder(backup, refusal):
    assert "damaged" in refusal(repacked(backup, {"data/games.sqlite3/x": "x"}))


def test_too_large_packed_unpacked_or_for_the_disk(backup, refusal, monkeypatch):
    assert "too large" in refusal(backup, size=errors.MOST_BYTES + 1)
    zeros = repacked(backup, {"data/zeros": bytes(2_000_000)})
    with monkeypatch.context() as patch:
        patch.setattr(archive, "MOST_BYTES", 1_000_000)
        assert "too large" in refusal(zeros)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: shutil._ntuple_diskusage(0, 0, 51_000_000))
    assert "not enough free space" in refusal(zeros)


def test_a_refusal_makes_no_data_folder(tmp_path, capsys):
    card = Card(tmp_path / "empty", data="far/away")
    for path in card.file, card.folder, card.folder / "missing":
        assert card.run("restore", path) == 1
        assert capsys.readouterr().err.startswith(f"{path}: ")
    assert list(card.folder.iterdir()) == [card.file]
