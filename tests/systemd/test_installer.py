"""The installer against a scratch root. Its files are real; `chroot`, its only way to system commands, is a stub."""

import shutil

import pytest

from companion.config import load_config
from companion.devices.pins import I2C_HERTZ
from companion.workshop.system_checks import POLLING_LIMIT_US
from tests.systemd.stubs import Stubs
from tests.systemd.test_unit import FOLDER, UNIT

OWNERS_CONFIG = "dtparam=audio=on\n\n[cm5]\ndtoverlay=dwc2,dr_mode=host\n"
CHROOT = """
root=$1; shift
case "$*" in
"id -u") echo "${USER_ID-0}" ;;
"id companion") test -e "$root/etc/passwd" ;;
useradd*) echo companion >> "$root/etc/passwd" ;;
"dpkg --print-architecture") echo "${ARCHITECTURE-arm64}" ;;
*"apt-get install"*mosquitto*) mkdir -p "$root/usr/sbin" && touch "$root/usr/sbin/mosquitto" ;;
*"pip install"*) test -z "${OFFLINE-}" && test -e "$root${6%"[bluetooth]"}/firmware/main.py" && test -e "$root$8" ;;
esac
"""


class Pi:
    def __init__(self, folder):
        self.root = folder / "scratch root"
        self.write("boot/firmware/config.txt", OWNERS_CONFIG)
        self.write("etc/hostname", "table")
        (self.root / "run/systemd/system").mkdir(parents=True)
        self.stubs = Stubs(folder / "stubs")
        self.stubs.add("chroot", CHROOT)
        self.stubs.add("sync")
        self.checkout = folder / "a checkout"
        for name in ("pyproject.toml", "constraints.txt", "README.md", "LICENSE", "companion/a", "firmware/main.py"):
            self.ship(f"../{name}", "")
        for path in FOLDER.iterdir():
            if path.is_file():
                shutil.copy(path, self.checkout / "systemd")

    def ship(self, path, text, mode=0o644):
        """Adds a file to the checkout's systemd folder, which starts with no parts."""
        file = (self.checkout / "systemd" / path).resolve()
        (self.checkout / "systemd").mkdir(parents=True, exist_ok=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(mode)
        return file

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def attempt(self, *options, **environment):
        return self.stubs.run([self.checkout / "systemd/install.sh", "--root", self.root, *options], **environment)

    def install(self, *options):
        done = self.attempt(*options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def ran(self, start):
        commands = [call.removeprefix(f"chroot {self.root} ") for call in self.stubs.calls]
        return [command for command in commands if command.startswith(start)]

    @property
    def files(self):
        return {str(path.relative_to(self.root)): path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    @property
    def boot_config(self):
        return self.files["boot/firmware/config.txt"].decode()

    @property
    def releases(self):
        return list(self.root.glob("opt/companion/release-*"))


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_a_fresh_pi_gets_packages_buses_user_venv_and_unit(pi):
    assert "sudo reboot" in pi.install()
    assert "python3-lgpio" in pi.ran("env DEBIAN_FRONTEND")[0]
    added = pi.boot_config.removeprefix(OWNERS_CONFIG).splitlines()[1:-1]
    assert added == ["[all]", "dtparam=spi=on", "dtparam=i2c_arm=on", f"dtparam=i2c_arm_baudrate={I2C_HERTZ}"]
    assert pi.files["etc/modules-load.d/companion.conf"] == b"i2c-dev\n"
    assert len(pi.ran("useradd --system")) == 1
    [joined] = pi.ran("usermod")
    assert f"SupplementaryGroups={joined.split()[3].replace(',', ' ')}\n" in UNIT
    assert pi.ran("python3 -m venv --system-site-packages")
    assert [(pi.root / "opt/companion/venv").resolve()] == pi.releases
    assert pi.files["etc/systemd/system/companion.service"].decode() == UNIT
    assert (pi.root / "usr/local/bin/companion").stat().st_mode & 0o777 == 0o755
    assert pi.ran("systemctl") == ["systemctl enable companion", "systemctl daemon-reload"]


def test_the_settings_it_writes_are_valid_and_private(pi, monkeypatch):
    pi.install()
    monkeypatch.setenv("STATE_DIRECTORY", str(pi.root / "var/lib/companion"))
    settings = pi.root / "etc/companion/companion.toml"
    assert load_config(settings).path == settings
    assert settings.stat().st_mode & 0o777 == 0o640


def test_running_it_again_swaps_the_program_and_nothing_else(pi):
    pi.install("--spi-panel")
    pi.write("etc/companion/companion.toml", '[panel]\nbus = "spi"\n')
    pi.write("var/lib/companion/games", "a whole summer")
    pi.write("boot/firmware/config.txt", (pi.boot_config + "gpu_mem=16\n").replace("\n", "\r\n"))
    before, [old] = pi.files, pi.releases
    assert "Upgraded" in pi.install()
    assert pi.files == before
    assert "dtoverlay=spi1-1cs" in pi.boot_config
    assert [(pi.root / "opt/companion/venv").resolve()] == pi.releases != [old]
    assert [command.split()[1] for command in pi.ran("systemctl")] == ["stop", "enable", "daemon-reload", "start"]


def test_an_upgrade_that_fails_leaves_the_table_running(pi):
    pi.install()
    before = pi.files, pi.releases
    done = pi.attempt(OFFLINE="yes")
    assert done.returncode != 0
    assert "any earlier one is unchanged" in done.stderr
    assert (pi.files, pi.releases) == before
    assert pi.ran("systemctl") == []


def test_uninstalling_keeps_the_games_and_settings_and_restores_the_boot_config(pi):
    fresh = pi.files
    pi.install()
    pi.write("var/lib/companion/games", "a whole summer")
    for _ in range(2):
        assert "games are still in" in pi.install("--uninstall")
    assert pi.files.keys() - fresh.keys() == {"var/lib/companion/games", "etc/companion/companion.toml", "etc/passwd"}
    assert pi.boot_config == OWNERS_CONFIG
    assert not (pi.root / "opt/companion").exists()


def test_a_system_that_is_only_mounted_has_nothing_started(pi):
    (pi.root / "run/systemd/system").rmdir()
    pi.install()
    pi.install()
    assert pi.ran("systemctl") + pi.ran("udevadm") == ["systemctl enable companion"]


def ship_a_bell(pi):
    pi.ship("bell/packages", "# For the chime\nsox\n\nbeep")
    pi.ship("bell/root/usr/local/lib/ring", "#!/bin/sh\n", 0o700)
    pi.ship("bell/root/etc/tmpfiles.d/bell.conf", "d /run/bell\n", 0o600)
    pi.ship("bell/root/usr/local/lib/__pycache__/ring.pyc", "")
    units = "bell/root/etc/systemd/system"
    pi.ship(f"{units}/companion.service.d/bell.conf", "[Unit]\nWants=bell.path\n")
    pi.ship(f"{units}/bell.service", "[Unit]\n")
    pi.ship(f"{units}/bell@.service", "[Unit]\n[Install]\n")
    return pi.ship(f"{units}/bell.path", "[Unit]\n[Install]\n")


def test_a_part_brings_its_packages_files_users_and_units(pi):
    ship_a_bell(pi)
    pi.install()
    assert pi.ran("env DEBIAN_FRONTEND")[0].endswith(" alsa-utils sox beep")
    assert (pi.root / "usr/local/lib/ring").stat().st_mode & 0o777 == 0o755
    assert (pi.root / "etc/tmpfiles.d/bell.conf").stat().st_mode & 0o777 == 0o644
    assert not (pi.root / "usr/local/lib/__pycache__").exists()
    assert pi.ran("systemd-") == ["systemd-sysusers", "systemd-tmpfiles --create /etc/tmpfiles.d/bell.conf"]
    assert pi.ran("systemctl enable") == ["systemctl enable companion", "systemctl enable bell.path"]
    assert pi.ran("systemctl restart") == ["systemctl restart --no-block bell.path"]


def test_an_upgrade_removes_what_a_part_no_longer_ships(pi):
    unit = ship_a_bell(pi)
    pi.install()
    before = pi.files
    unit.unlink()
    pi.install()
    assert before.keys() - pi.files.keys() == {"etc/systemd/system/bell.path"}
    assert pi.ran("systemctl --quiet disable") == ["systemctl --quiet disable bell.path"]


def test_uninstalling_removes_the_real_parts_too(pi):
    shutil.copytree(FOLDER, pi.checkout / "systemd", dirs_exist_ok=True)
    ship_a_bell(pi)
    pi.write("usr/sbin/mosquitto", "")
    fresh = pi.files
    pi.install()
    pi.install("--uninstall")
    assert pi.files.keys() - fresh.keys() == {"etc/companion/companion.toml", "etc/passwd"}
    assert {"systemctl stop bell.path", "systemctl stop bell.service"} <= set(pi.ran("systemctl"))
    assert not (pi.root / "etc/systemd/system/companion.service.d").exists()


def test_only_a_broker_that_the_installer_brought_is_switched_off(pi):
    pi.ship("counter/packages", "mosquitto\n")
    pi.install()
    assert "systemctl --quiet disable mosquitto" in pi.ran("systemctl")
    pi.install()
    assert not any("mosquitto" in command for command in pi.ran("systemctl"))


def refusal(pi, *options, **environment):
    before = pi.files
    done = pi.attempt(*options, **environment)
    assert done.returncode == 1
    assert pi.files == before
    assert pi.ran("apt-get") == []
    [line] = done.stderr.splitlines()
    return line


def test_it_refuses_in_one_line_before_changing_anything(pi):
    assert "sudo" in refusal(pi, USER_ID="1000")
    assert "64-bit" in refusal(pi, ARCHITECTURE="armhf")
    assert "--help" in refusal(pi, "--unistall")
    pi.write("proc/cmdline", "overlayroot=tmpfs:recurse=0 rootwait")
    assert "read-only" in refusal(pi)
    pi.write("usr/local/lib/companion-card/init", "")
    assert "staff page" in refusal(pi)
    (pi.root / "boot/firmware/config.txt").unlink()
    assert "not Raspberry Pi OS" in refusal(pi)


def test_a_lost_end_marker_does_not_cost_the_owners_lines(pi):
    pi.install()
    pi.write("boot/firmware/config.txt", pi.boot_config.replace("# Board Companion: to here", "gpu_mem=16"))
    assert "Put it back" in refusal(pi, "--uninstall")


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_the_spi_driver_is_told_to_poll_once_and_on_the_kernels_one_line(pi, ending):
    options = "console=tty1 root=PARTUUID=1234-02 rootwait"
    pi.write("boot/firmware/cmdline.txt", options + ending)
    pi.install()
    pi.install()
    assert (
        pi.files["boot/firmware/cmdline.txt"].decode() == f"{options} spi_bcm2835.polling_limit_us={POLLING_LIMIT_US}\n"
    )
    pi.install("--uninstall")
    assert pi.files["boot/firmware/cmdline.txt"].decode() == f"{options}\n"


def test_a_polling_limit_of_the_owners_stays(pi):
    options = "rootwait spi_bcm2835.polling_limit_us=500 quiet\n"
    pi.write("boot/firmware/cmdline.txt", options)
    for arguments in ([], ["--uninstall"]):
        pi.install(*arguments)
        assert pi.files["boot/firmware/cmdline.txt"].decode() == options
