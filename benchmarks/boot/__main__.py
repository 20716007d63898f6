"""Builds a card image on a Debian base, boots it under QEMU, and cuts its power: `make image-test`."""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.boot import checks
from benchmarks.boot.card import HERE, Card
from benchmarks.boot.checks import CARD_BYTES, Report
from benchmarks.boot.machine import Failure, Machine, wait_until
from benchmarks.boot.power_cuts import Witness, check_actions, cut_at_random, finish_a_game
from benchmarks.boot.update import make_release, try_an_update

CHECKOUT = HERE.parents[1]
PACKAGE_OF = {
    "arch-test": "arch-test",
    "debugfs": "e2fsprogs",
    "mcopy": "mtools",
    "mmdebstrap": "mmdebstrap",
    "nbdkit": "nbdkit",
    "qemu-aarch64-static": "qemu-user-static",
    "qemu-system-aarch64": "qemu-system-arm",
    "sfdisk": "fdisk",
    "xz": "xz-utils",
}
IMAGERS_OPTIONS = (
    "systemd.run=/boot/firstrun.sh systemd.run_success_action=reboot systemd.unit=kernel-command-line.target"
)
"""What Raspberry Pi Imager's customisation adds to the kernel's command line."""


def build(folder: Path, image: Path) -> None:
    base, recipe = folder / "base.img", HERE / "base.sh"
    if not base.exists() or base.stat().st_mtime < recipe.stat().st_mtime:
        print("== Making the Debian base. It is kept for the next run.", flush=True)
        subprocess.run([recipe, folder], check=True)
    options = ["--country", "DE", "--time-zone", "Europe/Berlin", "--output", str(image)]
    hurried = os.environ | {"XZ_OPT": "-0"}
    subprocess.run([CHECKOUT / "systemd/image/build.sh", *options, base], check=True, env=hurried)


def flashed(path: Path, image: Path) -> Card:
    card = Card(path)
    card.flash(image, CARD_BYTES)
    card.add_test_files()
    return card


def try_a_rough_start(report: Report, card: Card, chance: random.Random) -> list[str]:
    """Returns the card's identity."""
    print("== A card that was customised in Imager, and loses power while its data partition grows", flush=True)
    with Machine(card, more_options=f"{IMAGERS_OPTIONS} loglevel=7") as machine:
        wait_until(lambda: machine.has_printed("resizing filesystem"), "the partition to grow", pause=0.02)
        time.sleep(chance.uniform(0, 0.3))
    print(f"       cut {'just after' if machine.has_printed('resized filesystem') else 'in the middle of'} that")
    with Machine(card, more_options=IMAGERS_OPTIONS) as machine:
        machine.reach_table()
        checks.check_units(report, machine)
        checks.check_growth(report, machine)
        identity = checks.identity(machine)
        checks.check_radio(report, machine)
        checks.check_hardware_watchdog(report, machine)
    report.check("its data partition is sound", card.data_is_sound())
    return identity


def try_a_first_boot(report: Report, card: Card) -> tuple[list[str], int]:
    """Returns the card's identity, and a time that it has known."""
    print("== Another card's first boot", flush=True)
    with Machine(card) as machine:
        machine.reach_table()
        print(f"       the table scans {machine.age:.0f} s after power on", flush=True)
        # As a time server would.
        known = int(machine.shell("date --set='+400 days' +%s"))
        checks.wait_for_pages(machine)
        print(f"       and serves the staff page after {machine.age:.0f} s", flush=True)
        checks.check_units(report, machine)
        checks.check_our_units(report, machine)
        checks.check_growth(report, machine)
        checks.check_ways_in(report, machine)
        checks.check_writes(report, machine)
        checks.check_service_watchdog(report, machine)
        saved = "stat -c %Y /var/lib/systemd/timesync/clock"
        wait_until(lambda: int(machine.shell(saved)) >= known, "the time to be saved", 180, 5)
        identity = checks.identity(machine)
        # This file is handed to the card, but never flushed. It shows whether a cut is as harsh as it is meant to be.
        machine.shell("echo kept >/data/witness && sync")
        machine.shell("dd if=/dev/zero of=/data/witness bs=4k count=1 oflag=direct conv=notrunc")
    return identity, known


def try_cards(report: Report, folder: Path, image: Path, args: argparse.Namespace) -> None:
    chance, witness = random.Random(args.seed), Witness()
    checksum = subprocess.run(["sha256sum", "--check", "--quiet", f"{image.name}.sha256"], cwd=image.parent)
    report.check("the image has its checksum", checksum.returncode == 0, f"{image.stat().st_size >> 20} MiB")
    other_identity = try_a_rough_start(report, flashed(folder / "rough.img", image), chance)
    card = flashed(folder / "card.img", image)
    system = card.system_checksum()
    identity, known_time = try_a_first_boot(report, card)
    named = re.fullmatch("companion-[0-9a-f]{4}", identity[1])
    report.check("the two cards differ", named and identity[0] != other_identity[0], [identity, other_identity])
    print(f"== {args.cuts} power cuts, with seed {args.seed}", flush=True)
    cut_at_random(witness, lambda: Machine(card, honest=not args.lying_card), args.cuts, chance)
    with Machine(card) as machine:
        machine.reach_table()
        finish_a_game(witness, machine)
        check_actions(report, witness)
        checks.check_units(report, machine)
        report.check("a cut drops what was written but not flushed", machine.shell("head -c4 /data/witness") == "kept")
        report.check("no store was found damaged", not machine.shell("find /var/lib/companion -name '*damaged*'"))
        report.check("the card has kept its identity", checks.identity(machine) == identity)
        report.check("and the last known time", int(machine.shell("date +%s")) >= known_time)
        boots = len(machine.shell("journalctl --list-boots --quiet").splitlines())
        report.check(
            "and the log", boots > 1, f"{boots} boots in {machine.shell('du -sh /var/log/journal').split()[0]}"
        )
    report.check("its data partition is sound", card.data_is_sound())
    report.check("not a byte of its boot and root partitions has changed", card.system_checksum() == system)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.boot", description=__doc__)
    parser.add_argument("--cuts", type=int, default=20)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--folder", type=Path, default=CHECKOUT / "build/boot-test", help="for the base and the cards")
    parser.add_argument("--no-build", action="store_true", help="boot the image of the last run")
    parser.add_argument("--update", action="store_true", help="cut the power during an update instead")
    parser.add_argument("--lying-card", action="store_true", help="ignore flushes, to see the test fail")
    args = parser.parse_args()
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    if missing := [package for program, package in PACKAGE_OF.items() if not shutil.which(program)]:
        sys.exit(f"Some programs are missing. Run: sudo apt install {' '.join(missing)}")
    folder = args.folder.resolve()
    image = folder / "image.img.xz"
    if args.no_build and not image.exists():
        sys.exit(f"There is no {image}. Leave out --no-build.")
    if not args.no_build and os.geteuid():
        sys.exit("Building the image needs root. Run it with sudo.")
    folder.mkdir(parents=True, exist_ok=True)
    # QEMU is stopped on the way out, which a plain SIGTERM would skip.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    report, began = Report(), time.monotonic()
    try:
        if not args.no_build:
            build(folder, image)
        if args.update:
            release = make_release(folder)
            try_an_update(report, flashed(folder / "update.img", image), release, random.Random(args.seed))
        else:
            try_cards(report, folder, image, args)
    except (Failure, subprocess.CalledProcessError) as error:
        sys.exit(f"FAILED {error}")
    except ConnectionError:
        sys.exit(f"FAILED The table or the machine ended by itself. See the consoles in {folder}.")
    except KeyboardInterrupt:
        return 130
    print(f"{report.failures or 'No'} checks failed, in {(time.monotonic() - began) / 60:.0f} minutes.")
    return int(report.failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
