from benchmarks import startup, sync_order
from companion.cli import main
from companion.daemon.system import only_table
from tests.programs import need_program


def test_off_a_pi_it_says_what_is_missing_and_points_to_the_demo(monkeypatch, capsys):
    monkeypatch.setattr("companion.devices.gpio.pi_model", lambda root: None)
    assert main(["run"]) == 1
    assert "not a Raspberry Pi" in (said := capsys.readouterr().err)
    assert "make demo" in said


def test_off_a_pi_a_mistake_in_the_settings_is_told_first(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr("companion.devices.gpio.pi_model", lambda root: None)
    settings = tmp_path / "companion.toml"
    settings.write_text('[panel]\ndriver = "ssd1360"\n')
    assert main(["run", "--config", str(settings)]) == 1
    assert 'Did you mean "ssd1306"?' in capsys.readouterr().err


def test_the_real_daemon_takes_a_button_resumes_its_game_and_stops_cleanly_on_sigterm(tmp_path):
    settings = tmp_path / "companion.toml"
    settings.write_text(startup.SETTINGS)
    startup.fill(settings, 20)
    startup.one_start(settings, linger=0)
    assert len(list(tmp_path.glob("recordings/*"))) == 1
    assert not (tmp_path / "games.sqlite3-wal").exists()


def test_the_kernel_sees_each_throw_synced_before_it_is_acknowledged():
    need_program("strace")
    in_order, early = sync_order.measure(throws=3, sync_ms=120)
    assert (len(in_order), early) == (3, set())


def test_an_acknowledgement_before_the_sync_would_be_caught():
    write = r'pwrite64(4</d/games.sqlite3-wal>, "{\"ticket\":\"ab:1\"}", 4096, 32) = 4096'
    answer = r'write(7</dev/pts/3>, "counted ab 1*00\n", 16) = 16'
    sync = "fdatasync(4</d/games.sqlite3-wal>) = 0"
    assert sync_order.judge([write, answer, sync]) == (set(), {"ab:1"})


def test_a_second_virtual_table_takes_a_folder_of_its_own(monkeypatch, tmp_path):
    folders = []
    monkeypatch.setattr("companion.config.files.default_settings_file", lambda: tmp_path / "none.toml")
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))
    monkeypatch.setattr("companion.cli.run.run_virtual", lambda config, pin, port: folders.append(config.data_folder))
    with only_table(tmp_path / "virtual"):
        assert main(["run", "--virtual"]) == 0
    assert main(["run", "--virtual"]) == 0
    assert folders == [tmp_path / "virtual-2", tmp_path / "virtual"]
