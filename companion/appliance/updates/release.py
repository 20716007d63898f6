"""`make release`: builds the release file of the checkout that it is run in."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from email import message_from_bytes
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from companion.appliance.updates.release_file import COMMON, SUFFIX, checksum_of, is_release_version, write_release
from companion.model.errors import UserError
from companion.shell.updates import checksum_rows

PYTHONS = ("3.11", "3.13")
"""Those of Raspberry Pi OS 12 and 13."""
GLIBC_MINOR = 36
"""That of Raspberry Pi OS 12."""
EXTRA = "bluetooth"
SYSTEM_VERSION = "systemd/updates/root/usr/local/share/companion/system-version"


def build_release(checkout: Path, folder: Path, machine: str, pythons: Sequence[str]) -> Path:
    if not (checkout / SYSTEM_VERSION).is_file():
        raise UserError(f"{checkout} is not a checkout of Board Companion. Run `make release` in one.")
    with tempfile.TemporaryDirectory() as scratch:
        _pip("wheel", "--no-deps", "--wheel-dir", scratch, str(checkout))
        [program] = Path(scratch).glob("*.whl")
        version = program.name.split("-")[1]
        if not is_release_version(version):
            raise UserError(f"A table cannot compare the version {version}. Give the project one like 1.2.0.")
        needs = {
            python: dependencies(program, checkout / "constraints.txt", Path(scratch, python), machine, python)
            for python in pythons
        }
        shared = set.intersection(*({wheel.name for wheel in wheels} for wheels in needs.values()))
        wheels = {f"{COMMON}/{program.name}": program} | {
            f"{COMMON if wheel.name in shared else python}/{wheel.name}": wheel
            for python in pythons
            for wheel in needs[python]
        }
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"board-companion-{version}{'' if machine == 'aarch64' else '-' + machine}{SUFFIX}"
        draft = path.with_suffix(".part")
        write_release(draft, version, int((checkout / SYSTEM_VERSION).read_text()), machine, pythons, wheels)
    return draft.replace(path)


def dependencies(program: Path, constraints: Path, folder: Path, machine: str, python: str) -> list[Path]:
    """Downloads them. pip is not left to resolve them, since it would judge markers by the computer that it runs on."""
    target = _markers(machine, python)
    lines = (line.partition("#")[0].strip() for line in constraints.read_text().splitlines())
    pinned = (Requirement(line) for line in lines if line)
    pins = {canonicalize_name(pin.name): pin for pin in pinned if not pin.marker or pin.marker.evaluate(target)}
    wheels: dict[str, Path] = {}
    followed: set[tuple[str, str]] = set()
    wanted = _requirements(program, {"", EXTRA}, target)
    while wanted:
        for need in wanted:
            pin = pins.get(canonicalize_name(need.name))
            if pin is None or not all(need.specifier.contains(exact.version) for exact in pin.specifier):
                raise UserError(f"{constraints.name} does not pin {need}. Run `make lock`.")
        if names := {canonicalize_name(need.name) for need in wanted} - wheels.keys():
            _download([f"{name}{pins[name].specifier}" for name in sorted(names)], folder, machine, python)
            wheels = {canonicalize_name(wheel.name.split("-")[0]): wheel for wheel in folder.glob("*.whl")}
        new = {(str(canonicalize_name(need.name)), extra) for need in wanted for extra in ("", *need.extras)} - followed
        followed |= new
        wanted = [need for name, extra in new for need in _requirements(wheels[name], {extra}, target)]
    return sorted(wheels.values())


def _markers(machine: str, python: str) -> dict[str, str]:
    return {
        "implementation_name": "cpython",
        "implementation_version": f"{python}.2",
        "os_name": "posix",
        "platform_machine": machine,
        "platform_python_implementation": "CPython",
        "platform_system": "Linux",
        "python_full_version": f"{python}.2",
        "python_version": python,
        "sys_platform": "linux",
    }


def _requirements(wheel: Path, extras: set[str], target: dict[str, str]) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        path = next(name for name in archive.namelist() if name.partition("/")[2] == "METADATA")
        needs = map(Requirement, message_from_bytes(archive.read(path)).get_all("Requires-Dist", []))
    return [
        need
        for need in needs
        if not need.marker or any(need.marker.evaluate({**target, "extra": extra}) for extra in extras)
    ]


def _download(pins: list[str], folder: Path, machine: str, python: str) -> None:
    tags = [*(f"manylinux_2_{minor}" for minor in range(GLIBC_MINOR, 16, -1)), "manylinux2014"]
    target = [*(f"--platform={tag}_{machine}" for tag in tags), f"--python-version={python}", "--implementation=cp"]
    _pip("download", "--no-deps", "--only-binary=:all:", f"--dest={folder}", *target, *pins)


def _pip(*words: str) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *words]
    if subprocess.run(command, check=False).returncode:
        raise UserError("pip failed, as it says above. A release needs the package index, and a wheel of every pin.")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="make release", description="Builds the file that updates a table.")
    parser.add_argument("-o", "--output", type=Path, default=Path("dist"), metavar="DIR", help="default: dist")
    parser.add_argument("--machine", default="aarch64", help="as `uname -m` names it; default: aarch64")
    parser.add_argument("--python", action="append", metavar="3.N", help=f"default: {' and '.join(PYTHONS)}")
    args = parser.parse_args(argv)
    try:
        path = build_release(Path.cwd(), args.output, args.machine, args.python or PYTHONS)
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    checksum = checksum_of(path)
    print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)\nSHA-256 {checksum}\nThe table's panel will show:")
    print(*(f"  {row}" for row in checksum_rows(checksum)), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
