"""seal.sh on a folder with what Raspberry Pi OS, and someone who had used it, would leave there."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.systemd.test_unit import FOLDER

KERNEL_OPTIONS = (
    "console=serial0,115200 console=tty1 root=PARTUUID=0b007e57-02 rootfstype=ext4 fsck.repair=yes rootwait"
)
SECRETS = (
    "etc/machine-id",
    "etc/shadow-",
    "etc/ssh/ssh_host_ed25519_key",
    "etc/NetworkManager/system-connections/home.nmconnection",
    "etc/netplan/90-NM-home.yaml",
    "home/pi/.ssh/authorized_keys",
    "var/lib/NetworkManager/secret_key",
    "var/lib/dbus/machine-id",
    "var/lib/systemd/random-seed",
    "var/log/apt/term.log",
    "var/log/journal/0123/system.journal",
)


def seal(folder, first_boot="resize", country="DE"):
    files = {
        "boot/firmware/cmdline.txt": f"{KERNEL_OPTIONS} {first_boot}",
        "etc/hosts": "127.0.0.1\tlocalhost\n127.0.1.1\t\traspberrypi\n",
        "etc/shadow": "root::19000:0:99999:7:::\npi:$y$secret:19000:0:99999:7:::\n",
        "opt/companion/release-a/bin/companion": "the program",
        **dict.fromkeys(SECRETS, "secret"),
    }
    root, data = folder / "the root", folder / "the data"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "var/lib/companion").mkdir(mode=0o750)
    subprocess.run([FOLDER / "image/seal.sh", root, data, "0b007e57", country, "Europe/Berlin"], check=True)
    return root, data


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    return seal(tmp_path_factory.mktemp("card"))


def kept_folders(root):
    return [line.split()[1] for line in (root / "etc/fstab").read_text().splitlines() if " bind " in line]


def test_no_password_key_or_identity_is_left_for_cards_to_share(card):
    root, _ = card
    files = [path for top in card for path in top.rglob("*") if path.is_file() and not path.is_symlink()]
    assert [path for path in files if re.search("secret|raspberrypi", path.read_text())] == []
    assert (root / "etc/shadow").read_text() == "root:*:19000:0:99999:7:::\npi:*:19000:0:99999:7:::\n"
    assert (root / "etc/systemd/system/ssh.service").readlink() == Path("/dev/null")


def test_what_must_stay_writable_moves_to_the_data_partition(card):
    root, data = card
    assert (data / "opt/companion/release-a/bin/companion").read_text() == "the program"
    assert (data / "var/lib/companion").stat().st_mode & 0o777 == 0o750
    for folder in kept_folders(root):
        assert (list(Path(f"{root}{folder}").iterdir()), Path(f"{data}{folder}").is_dir()) == ([], True)


def test_every_folder_in_which_a_unit_keeps_things_outlives_a_restart(card):
    """The rest of a card's /var can be written too, but only in memory, so a forgotten folder would go unnoticed."""
    texts = "\n".join(path.read_text() for kind in ("service", "conf") for path in FOLDER.rglob(f"*.{kind}"))
    states = [f"/var/lib/{name}" for line in re.findall(r"^StateDirectory=(.*)", texts, re.M) for name in line.split()]
    assert "/var/lib/companion" in states
    for folder in (*states, *re.findall(r"/var/lib/[\w/-]+", texts)):
        assert any(Path(folder).is_relative_to(kept) for kept in kept_folders(card[0])), folder


@pytest.mark.parametrize(
    ("first_boot", "country", "last"),
    [
        ("quiet init=/usr/lib/raspberrypi-sys-mods/firstboot\r\n", "DE", ["cfg80211.ieee80211_regdom=DE"]),
        ("resize quiet cfg80211.ieee80211_regdom=GB", "", []),
    ],
    ids=["12", "13"],
)
def test_raspberry_pi_os_no_longer_grows_its_root_over_the_data(tmp_path, first_boot, country, last):
    root, _ = seal(tmp_path, first_boot, country)
    assert (root / "boot/firmware/cmdline.txt").read_text().split() == [
        *("console=serial0,115200", "console=tty1", "rootfstype=ext4", "rootwait", "quiet"),
        *("root=PARTUUID=0b007e57-02", "ro", "fsck.mode=skip", "init=/usr/local/lib/companion-card/init"),
        *("rfkill.default_state=1", *last),
    ]
    assert (root / "usr/local/lib/companion-card/init").stat().st_mode & 0o777 == 0o755
