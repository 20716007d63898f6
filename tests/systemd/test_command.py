"""/usr/local/bin/companion, with sudo, systemctl and the program itself stubbed."""

import pytest

from tests.systemd.stubs import Stubs
from tests.systemd.test_unit import FOLDER


@pytest.fixture
def typed(tmp_path):
    stubs = Stubs(tmp_path / "stubs")
    stubs.add("sudo", 'case "$*" in *doctor*) exit 3 ;; *"restore cut"*) exit 4 ;; *sensors*) kill -INT $PPID ;; esac')
    stubs.add("systemctl", 'echo "$STATE"')
    program = str(stubs.add("program"))
    script = tmp_path / "companion"
    script.write_text((FOLDER / "companion").read_text().replace("/opt/companion/venv/bin/companion", program))

    def typed(words, state="active"):
        done = stubs.run(["env", "--default-signal=INT", "sh", script, *words.split()], STATE=state)
        calls = [call.replace(program, "program") for call in stubs.calls if not call.startswith("systemctl show")]
        return done.returncode, calls

    return typed


@pytest.mark.parametrize(("command", "status"), [("calibrate", 0), ("doctor", 3), ("sensors", 130)])
def test_the_table_lends_its_hardware_and_gets_it_back_however_the_command_ends(typed, command, status):
    assert typed(command) == (
        status,
        [
            "sudo systemctl stop companion",
            f"sudo --user=companion -- env --chdir=/var/lib/companion program {command}",
            "sudo systemctl start --no-block companion",
        ],
    )


@pytest.mark.parametrize("state", ["inactive", ""], ids=["stopped", "no systemd"])
def test_a_table_that_was_not_running_is_not_started(typed, state):
    _, calls = typed("calibrate", state)
    assert [call.split()[-1] for call in calls] == ["calibrate"]


def test_resetting_the_pin_does_not_interrupt_a_game(typed):
    assert typed("settings reset-pin") == (0, ["sudo --user=companion -- program settings reset-pin"])


@pytest.mark.parametrize("words", ["replay game.jsonl", "doctor --help", "die test --virtual", ""])
def test_everything_else_runs_as_whoever_typed_it(typed, words):
    assert typed(words) == (0, [f"program {words}"])


def test_a_backup_is_made_while_the_table_runs_on(typed):
    assert typed("backup -o today") == (0, ["sudo -- program backup -o today"])


def test_the_table_stops_for_a_restore_only_once_the_file_is_known_to_be_good(typed):
    assert typed("restore cut") == (4, ["sudo -- program restore cut --check"])
    assert typed("restore --check today") == (0, ["sudo -- program restore --check today"])
    assert typed("restore today")[1] == [
        "sudo -- program restore today --check",
        "sudo systemctl stop companion",
        "sudo -- program restore today",
        "sudo systemctl start --no-block companion",
    ]
