"""The half that runs as root."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import need_module
from tests.updates.pi import HERE, LIBRARY, Pi, System, make_release, tasks


def test_a_good_release_is_installed_beside_the_old_one(pi, tmp_path):
    pi.install(make_release(tmp_path))
    assert pi.is_updated and pi.reason == ""
    assert sorted(path.name for path in pi.places.updates.rglob("*")) == ["alive", "inbox", "state.json"]


def test_only_two_slots_stay(pi, tmp_path):
    for version in ("2.0.0", "3.0.0", "4.0.0"):
        pi.install(make_release(tmp_path, version))
        assert len(pi.slots) == 2
    assert (pi.places.in_use / "board_companion-4.0.0.dist-info").exists()


def test_the_builder_makes_a_venv_of_real_wheels_with_no_index(pi, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    (site := pi.places.in_use / f"lib/python{HERE.python}/site-packages").mkdir(parents=True)
    (site / "pip").symlink_to(Path(need_module("pip").__file__).parent)
    command = [LIBRARY / "build-slot", pi.places.work, pi.places.in_use]
    pi.systemd.build = lambda slot: subprocess.run(command).returncode
    pi.install(make_release(tmp_path))
    slot = pi.places.in_use
    assert pi.reason == "" and not (slot / "unpacked").exists()
    assert (slot / "came-from").read_text() == str(pi.places.slots / "release-old")
    subprocess.run([slot / "bin/python", "-Ic", "import compiled; from companion import start"], check=True)


@pytest.mark.parametrize(
    ("fate", "reason"),
    [
        ("crashes", "no-start"),
        ("never-ready", "no-start"),
        ("cannot-update", "no-start"),
        ("hangs", "stopped"),
        ("restarts", "stopped"),
        ("bad-counter", "counter"),
    ],
)
def test_a_release_that_fails_its_trial_is_undone_with_the_data(pi, tmp_path, fate, reason):
    pi.install(make_release(tmp_path, fate=fate))
    assert pi.is_as_before and pi.reason == reason


@pytest.mark.parametrize("fate", ["works", "hangs"])
def test_other_tables_cannot_reach_the_counter_during_the_trial_only(pi, tmp_path, fate):
    pi.install(make_release(tmp_path, fate=fate))
    assert pi.systemd.fenced_starts == [False, True, False]


def test_a_table_that_is_no_counter_does_not_become_one(tmp_path):
    pi = Pi(tmp_path / "pi", is_counter=False)
    pi.install(make_release(tmp_path))
    assert pi.is_updated and pi.systemd.fenced_starts == []


def test_a_release_that_would_lose_a_game_names_it(pi, tmp_path):
    pi.systemd.build = lambda slot: (slot / "lost-game").write_text("horses\n") and 3
    pi.install(make_release(tmp_path))
    assert pi.is_as_before and (pi.reason, pi.files.state()["game"]) == ("game", "horses")


def test_a_full_card_stops_it_before_anything_changes(pi, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: type("Usage", (), {"free": 1000}))
    pi.install(make_release(tmp_path))
    assert pi.is_as_before and pi.reason == "no-room"


def test_only_the_file_whose_checksum_was_confirmed_is_installed(pi, tmp_path):
    pi.ask_for(make_release(tmp_path))
    shutil.copy(make_release(tmp_path, "98.0.0"), pi.files.offered)
    pi.serve()
    assert pi.is_as_before and pi.reason == "changed"


@pytest.mark.parametrize(
    "make",
    [Path.symlink_to, lambda path, _: os.mkfifo(path), lambda path, _: path.mkdir()],
    ids=["link", "pipe", "dir"],
)
def test_the_inbox_is_read_only_as_plain_files(pi, tmp_path, make):
    pi.ask_for(release := make_release(tmp_path))
    pi.files.offered.unlink()
    make(pi.files.offered, release)
    pi.serve()
    assert pi.is_as_before and pi.reason == "changed" and release.exists()
    make(pi.places.request, release)
    pi.serve()
    assert not os.path.lexists(pi.places.request) and release.exists()


@pytest.mark.parametrize("odd", [{"program": "../x"}, {"id": 7}, {"sha256": None}, {"version": 2}, {"task": "other"}])
def test_an_odd_request_is_dropped(pi, tmp_path, odd):
    pi.ask_for(make_release(tmp_path), **odd)
    pi.serve()
    assert pi.is_as_before and not pi.places.request.exists() and not pi.places.state.exists()


def test_a_request_that_the_table_takes_back_at_the_last_moment_installs_nothing(pi, tmp_path, monkeypatch):
    pi.ask_for(make_release(tmp_path))
    monkeypatch.setattr(os, "fsync", lambda descriptor: pi.files.take_request_back())
    pi.serve()
    assert pi.is_as_before and pi.reason == "no-answer"


def test_a_link_among_the_data_comes_back_as_a_link_and_its_target_is_left_alone(pi, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "precious").write_text("kept")
    (pi.places.data[0] / "link").symlink_to(elsewhere)
    pi.install(make_release(tmp_path, fate="crashes"))
    assert (pi.places.data[0] / "link").readlink() == elsewhere and (elsewhere / "precious").read_text() == "kept"


def test_data_that_cannot_be_put_back_is_kept_and_never_undoes_later_games(pi, tmp_path, monkeypatch):
    def refuse(folder, archive):
        raise OSError("The card refuses.")

    with monkeypatch.context() as patch:
        patch.setattr("companion_updater.saved_data.put_back", refuse)
        pi.install(make_release(tmp_path, fate="crashes"))
    assert pi.reason == "not-restored" and (pi.places.updates / "companion.tar").exists()
    (pi.places.data[0] / "games").write_text("played since")
    pi.switch_on()
    assert pi.data[0]["games"] == "played since"


DATA_FOLDERS = ("var/lib/companion/", "var/lib/companion-counter/")


class Cards:
    """What the card could hold if the power went just before any change.

    That is all that was written, or only what was synced, or that and the changes to the data.
    """

    def __init__(self, patch, pi):
        self.pi = pi
        self.possible = []
        self._sync()
        patch.setattr(os, "sync", self._sync)
        for name in ("replace", "unlink", "mkdir", "rmdir", "symlink", "fsync", "sync"):
            patch.setattr(os, name, self._watched(getattr(os, name)))
        patch.setattr(subprocess, "run", self._watched(subprocess.run))

    def _watched(self, change):
        def watched(*args, **options):
            written = self._read()
            # The state and the link are synced one by one.
            own = {path: held for path, held in written.items() if path.endswith(("/state.json", "/venv"))}
            data = {path: held for path, held in written.items() if path.startswith(DATA_FOLDERS)}
            rest = {path: held for path, held in self._synced.items() if not path.startswith(DATA_FOLDERS)}
            for card in (written, self._synced | own, rest | own | data):
                self.possible += [card] * (card not in self.possible)
            return change(*args, **options)

        return watched

    def _sync(self):
        self._synced = self._read()

    def _read(self):
        return {
            str(path.relative_to(self.pi.root)): (
                path.readlink() if path.is_symlink() else path.read_bytes() if path.is_file() else None
            )
            for top in (self.pi.places.slots, self.pi.places.updates.parent)
            for path in sorted(top.rglob("*"))
        }

    def put_in(self, card):
        shutil.rmtree(self.pi.places.slots)
        shutil.rmtree(self.pi.places.updates.parent)
        for name, held in card.items():
            path = self.pi.root / name
            (path if held is None else path.parent).mkdir(parents=True, exist_ok=True)
            if held is not None:
                (path.symlink_to if isinstance(held, Path) else path.write_bytes)(held)


@pytest.mark.parametrize("fate", ["works", "hangs"])
def test_a_power_cut_at_any_step_leaves_one_whole_version_with_its_data(pi, tmp_path, monkeypatch, fate):
    pi.ask_for(make_release(tmp_path, fate=fate))
    with monkeypatch.context() as patch:
        cards = Cards(patch, pi)
        pi.serve()
    reasons = set()
    for card in cards.possible:
        cards.put_in(card)
        pi.switch_on()
        assert pi.is_as_before if pi.reason else pi.is_updated, list(card)
        assert not pi.places.request.exists() and not pi.places.work.exists()
        reasons.add(pi.reason)
        (pi.places.data[0] / "later").write_text("a game")
        pi.switch_on()
        assert (pi.places.data[0] / "later").exists()
    assert len(cards.possible) > 20 and reasons == {"interrupted", "" if fate == "works" else "stopped"}


def test_an_updater_that_is_killed_is_cleaned_up_after(pi, tmp_path):
    def killed():
        raise SystemExit

    pi.systemd.pause = killed
    with pytest.raises(SystemExit):
        pi.install(make_release(tmp_path))
    tasks.recover(pi.places, pi.systemd)
    assert pi.is_as_before and pi.reason == "interrupted" and pi.systemd.fenced_starts[-1] is False


@pytest.mark.parametrize(
    ("shown", "state"),
    [
        ("ActiveState=active\nSubState=waiting\nInvocationID=5e\n", "active"),
        ("ExecMainStatus=1\nActiveState=activating\nSubState=auto-restart\nInvocationID=5e\n", "failed"),
    ],
    ids=["a path unit", "a service that has crashed"],
)
def test_systemds_account_of_a_unit_is_understood(monkeypatch, shown, state):
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, 0, shown))
    assert System().unit("any")[:2] == (state, "5e")
