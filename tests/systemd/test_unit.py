import shutil
import subprocess
from pathlib import Path

import pytest

from companion.devices.die.driver import MICROPYTHON_PICO
from tests.programs import need_program

FOLDER = Path(__file__).parents[2] / "systemd"
UNIT = (FOLDER / "companion.service").read_text()


def run(program, *words):
    done = subprocess.run([need_program(program), *words], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def verify(tmp_path, unit):
    """`verify` wants the program to exist, so the copy starts another."""
    copy = tmp_path / "companion.service"
    copy.write_text(unit.replace("/opt/companion/venv/bin/companion", shutil.which("true")))
    return run("systemd-analyze", "verify", "--man=no", "--recursive-errors=no", copy)


def test_systemd_accepts_every_line(tmp_path):
    assert verify(tmp_path, UNIT) == (0, "")


def test_that_check_would_catch_a_misspelt_key(tmp_path):
    status, said = verify(tmp_path, UNIT.replace("WatchdogSec", "WatchdogSecs"))
    assert status != 0
    assert "WatchdogSecs" in said


def test_the_exposure_is_three_or_better():
    status, said = run("systemd-analyze", "security", "--offline=true", "--threshold=30", FOLDER / "companion.service")
    assert status == 0, said


@pytest.mark.parametrize(
    ("devices", "module"),
    [("gpiochip", None), ("spi", "spidev"), ("i2c", "i2c_dev"), ("ttyACM", "cdc_acm"), ("alsa", "snd")],
)
def test_the_sandbox_lets_each_device_through(devices, module):
    lines = UNIT.splitlines()
    assert f"DeviceAllow=char-{devices} rw" in lines
    assert not any(line.startswith(("PrivateDevices", "ProcSubset")) for line in lines)
    if module:
        assert [line.partition("=")[0] for line in lines if f"modprobe@{module}.service" in line] == ["Wants", "After"]


def test_the_udev_rule_is_for_the_device_that_the_driver_looks_for():
    rules = [line for line in (FOLDER / "70-companion-die.rules").read_text().splitlines() if line[0] != "#"]
    vendor, product = MICROPYTHON_PICO
    assert all(f'ATTRS{{idVendor}}=="{vendor:04x}", ATTRS{{idProduct}}=="{product:04x}"' in rule for rule in rules)
    assert any('ENV{ID_MM_DEVICE_IGNORE}="1"' in rule for rule in rules)


def test_shellcheck_finds_nothing():
    files = [path for top in (FOLDER, FOLDER.parent / "benchmarks/boot") for path in top.rglob("*") if path.is_file()]
    scripts = [path for path in files if path.read_bytes().startswith((b"#!/bin/sh", b"#!/bin/bash"))]
    assert FOLDER / "install.sh" in scripts
    assert run("shellcheck", f"--source-path={FOLDER.parent}", FOLDER / "image/common.sh", *scripts) == (0, "")
