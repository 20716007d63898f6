"""What must be true of a running card."""

from __future__ import annotations

import re
import urllib.request
from contextlib import suppress

from benchmarks.boot.machine import LOOPBACK, Machine, wait_until

GIB = 1 << 30
CARD_BYTES = 16 * GIB
WATCHDOG_FIRED = "watchdog: timer fired"


class Report:
    def __init__(self) -> None:
        self.failures = 0

    def check(self, claim: str, holds: object, seen: object = "") -> None:
        self.failures += not holds
        print(f"{'ok    ' if holds else 'FAILED'} {claim}{f': {seen}' if seen else ''}", flush=True)


def identity(machine: Machine) -> list[str]:
    return machine.shell("cat /etc/machine-id /proc/sys/kernel/hostname").split()


def check_units(report: Report, machine: Machine) -> None:
    state = machine.attempt("systemctl is-system-running --wait")[1]
    failed = machine.shell("systemctl --failed --no-legend --plain")
    report.check("no unit failed", state == "running", failed)
    if failed:
        print(machine.shell(f"journalctl -b --no-pager -n 40 -u {failed.split()[0]}"))
    cycles = machine.attempt("journalctl -b -q -o cat _PID=1 | grep 'ordering cycle'")[1]
    report.check("no units wait for each other", not cycles, cycles)


def check_our_units(report: Report, machine: Machine) -> None:
    for line in machine.shell("systemctl list-unit-files --state=enabled --no-legend 'companion*'").splitlines():
        unit = line.split()[0]
        shown = machine.shell(f"systemctl show -p ActiveState -p Result -p NRestarts {unit}")
        about = dict(line.split("=") for line in shown.splitlines())
        report.check(unit, about["Result"] == "success" and about.get("NRestarts", "0") == "0", about["ActiveState"])


def check_growth(report: Report, machine: Machine) -> None:
    size = int(machine.shell("df --block-size=1 --output=size /data").split()[1])
    report.check("the data partition fills the card", size > CARD_BYTES - 2 * GIB, f"{size / GIB:.1f} of 16 GiB")


def check_ways_in(report: Report, machine: Machine) -> None:
    report.check("no account has a password", machine.shell("cut -d: -f2 /etc/shadow | sort -u") == "*")
    report.check("there are no SSH keys", not machine.shell("find /etc/ssh -name 'ssh_host_*'"))
    ports = set(re.findall(r":(\d+) ", machine.shell("ss --no-header --listening --tcp --numeric")))
    report.check(
        "nothing listens for SSH or MQTT", not ports & {"22", "1883"}, f"open ports {', '.join(sorted(ports))}"
    )


def check_writes(report: Report, machine: Machine) -> None:
    for folder in ("/etc", "/usr", "/boot/firmware"):
        report.check(f"root cannot write to {folder}", "Read-only" in machine.attempt(f"touch {folder}/probe")[1])
    for folder in ("/opt/companion", "/etc/companion", "/data/var/lib/companion"):
        machine.shell(f"touch {folder}/probe && rm {folder}/probe")
        report.check(f"root can write to {folder}, the daemon not", machine.ask(f"write {folder}/probe") == "EROFS")
    report.check("the daemon can write its data", machine.ask("write /var/lib/companion/probe") == "written")
    status = machine.shell("cat /proc/$(systemctl show --value -p MainPID companion)/status")
    confined = ("Seccomp:\t2", "NoNewPrivs:\t1", "CapBnd:\t0000000000000000")
    report.check("the daemon has a system call filter and no privileges", all(line in status for line in confined))


def wait_for_pages(machine: Machine) -> None:
    def answers() -> bool:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(OSError), opener.open(f"http://{LOOPBACK}:{machine.web_port}/staff", timeout=30) as page:
            return b"<html" in page.read()
        return False

    wait_until(answers, "the staff page", pause=3)


def check_radio(report: Report, machine: Machine) -> None:
    machine.shell("modprobe mac80211_hwsim radios=1 && udevadm settle")
    blocked = machine.shell("rfkill --noheadings --output SOFT list wifi").strip()
    report.check("Wi-Fi is on", (blocked, machine.shell("nmcli radio wifi")) == ("unblocked", "enabled"))
    report.check("Wi-Fi has its country", "country DE" in machine.shell("iw reg get"))
    report.check("the time zone is set", machine.shell("date +%Z") in ("CET", "CEST"))


def check_service_watchdog(report: Report, machine: Machine) -> None:
    machine.shell("systemctl kill --kill-whom=main --signal=STOP companion")
    began = machine.age
    wait_until(lambda: machine.shell("systemctl show --value -p NRestarts companion") != "0", "a restart", 300, 3)
    waited = machine.age - began
    machine.reach_table()
    noticed = "Watchdog timeout" in machine.shell("journalctl -b -u companion _PID=1 -o cat")
    report.check("the watchdog restarts a stopped daemon", noticed, f"after {waited:.0f} s")


def check_hardware_watchdog(report: Report, machine: Machine) -> None:
    """It leaves the guest dead."""
    before, began = machine.remarks.count(WATCHDOG_FIRED), machine.age
    machine.shell("systemd-run --no-block sh -c 'sleep 2; echo c >/proc/sysrq-trigger'")
    wait_until(lambda: machine.remarks.count(WATCHDOG_FIRED) > before, "the hardware watchdog", 120)
    crashed = machine.has_printed("Kernel panic")
    report.check("the hardware watchdog fires when the kernel dies", crashed, f"after {machine.age - began:.0f} s")
