"""A restore that is killed, or loses its power, at any moment leaves the old data or the new, whole."""

import itertools
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.appliance.work_folder import WorkFolder, remove_abandoned
from companion.cli import run
from companion.cli.data_folder import finish_restore
from companion.daemon.loop import Restart
from companion.daemon.system import only_table
from companion.store import swap
from tests.appliance.tables import Card, everything_in

CHANGES = ("rename", "replace", "mkdir", "rmdir", "unlink", "fsync")


def data_in(folder):
    ignored = (".work-", "before-restore-", "table.lock")
    return {name: content for name, content in everything_in(folder).items() if not name.startswith(ignored)}


@pytest.fixture
def tables(tmp_path):
    source, card = Card(tmp_path / "source").with_games("a1"), Card(tmp_path / "card").with_games("b1")
    for each, name in (source, "a1"), (card, "b1"):
        (each.data / "recordings").mkdir()
        (each.data / f"recordings/000001-{name}.jsonl.gz").write_text(name)
        (each.data / f"only-{name}.json").write_text("{}")
    return source.back_up(), card


def watch(patch, before_each):
    def watched(name, real):
        return lambda *arguments, **keywords: (before_each(name, *arguments), real(*arguments, **keywords))[1]

    for name in CHANGES:
        patch.setattr(os, name, watched(name, getattr(os, name)))


def test_a_kill_before_each_change_to_the_disk(tables, tmp_path, monkeypatch):
    backup, card = tables
    old, moments, copying = data_in(card.data), [], []

    def copy_the_card(*call):
        """A killed process tidies nothing, so the disk is just as it is now."""
        if not copying:
            copying.append(True)
            moments.append(shutil.copytree(card.data, tmp_path / f"moment-{len(moments)}"))
            copying.clear()

    with monkeypatch.context() as patch:
        watch(patch, copy_the_card)
        card.restore(backup)
    new, outcomes = data_in(card.data), []
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    for folder in moments:
        finish_restore(folder)
        remove_abandoned(folder)
        assert data_in(folder) in (old, new), folder
        outcomes.append(data_in(folder) == new)
        assert [data_in(aside) for aside in swap.kept_aside(folder)] == ([old] if outcomes[-1] else [])
        assert list(folder.glob(".*")) == []
    assert len(moments) > 30
    assert [is_new for is_new, _ in itertools.groupby(outcomes)] == [False, True]


def test_no_step_relies_on_anything_that_a_power_cut_could_still_take_back(tables, monkeypatch):
    backup, card = tables
    synced, unsynced, steps = set(), set(), []

    def follow(name, first, second=None, *more):
        if name == "fsync":
            synced.add(os.fstat(first).st_ino)
            unsynced.discard(os.fstat(first).st_ino)
        elif name == "rename":
            step = Path(second).parent
            if Path(second).name == ".restore":
                assert {path.stat().st_ino for path in (first, *first.rglob("*"))} <= synced
            if steps[-1:] != [step]:
                assert not unsynced, second
                steps.append(step)
            unsynced.update(Path(path).parent.stat().st_ino for path in (first, second) if ".work-" not in str(path))
        elif name == "unlink" and steps:
            assert not unsynced

    watch(monkeypatch, follow)
    card.restore(backup)
    assert [step.name for step in steps] == ["data", "before-restore-1", ".restore", "data"]


def test_any_command_finishes_it_first_but_not_under_a_running_table(tables, monkeypatch, capsys):
    backup, card = tables
    with monkeypatch.context() as patch:
        patch.setattr(swap, "finish", lambda folder: None)
        card.restore(backup)
    with only_table(card.data):
        assert card.run("games") == 0
        assert list(card.games) == ["b1"]
        assert card.run("backup", "-o", backup) == 1
        assert "A restore is under way" in capsys.readouterr().err
    assert card.run("games") == 0
    assert list(card.games) == ["a1"]


def test_scratch_that_is_in_use_is_not_swept_away(tmp_path):
    with closing(WorkFolder(tmp_path)) as work:
        remove_abandoned(tmp_path)
        assert work.path.exists()


def test_a_folder_that_cannot_be_moved_is_found_before_anything_is_decided(tables, monkeypatch, capsys):
    backup, card = tables
    old = data_in(card.data)
    monkeypatch.setattr(Path, "is_mount", lambda path: path.name == "recordings")
    assert card.run("restore", backup) == 1
    assert "recordings: Another disk is mounted there" in capsys.readouterr().err
    assert data_in(card.data) == old


@pytest.mark.parametrize(("notify_socket", "starts"), [(None, [["b1"], ["a1"]]), ("systemd", [["b1"]])])
def test_a_real_table_starts_again_by_itself_unless_systemd_will_do_that(notify_socket, starts, tables, monkeypatch):
    (backup, card), started_with = tables, []

    def table(config, gpio, system):
        started_with.append(list(card.games))
        if len(started_with) == 1:
            with monkeypatch.context() as patch:
                patch.setattr(swap, "finish", lambda folder: None)
                card.restore(backup)
            raise Restart(8080)

    monkeypatch.setattr(run, "run_table", table)
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    if notify_socket:
        monkeypatch.setenv("NOTIFY_SOCKET", notify_socket)
    run.keep_table_running(card.file, None, None)
    assert started_with == starts
