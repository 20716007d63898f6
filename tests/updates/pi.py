"""A Pi's folders under a temporary root, with the real updater, tiny releases, and a stand-in for systemd."""

import json
import os
import runpy
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path
from unittest import mock

from companion.appliance.updates.release_file import Installed, checksum_of, write_release
from companion.appliance.updates.updater_files import UpdaterFiles

SHIPPED = Path(__file__).parents[2] / "systemd/updates/root"
LIBRARY = SHIPPED / "usr/local/lib/companion"
HERE = Installed("1.0.0", 1)

with mock.patch.object(sys, "dont_write_bytecode", True), mock.patch.object(sys, "path", [str(LIBRARY), *sys.path]):
    from companion_updater import sticks, tasks
    from companion_updater.files import Places
    from companion_updater.system import COUNTER, COUNTER_SERVICE, TABLE, System, Unit

__all__ = ["COUNTER", "COUNTER_SERVICE", "TABLE", "System", "sticks", "tasks"]

# Each version changes the data as it starts, as a migration would.
PROGRAM = """
def start(data):
    (data / "games").write_text("migrated")
    (data / "added").write_text("by the new version")
    return {fate!r}
"""


MOVING_IN = "import sys; open(sys.prefix + '/came-from', 'w').write(sys.argv[1])"


def make_wheel(folder, name, version, files, metadata=""):
    path, info = folder / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    files = {
        **files,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        for member, text in files.items():
            wheel.writestr(member, text)
        wheel.writestr(f"{info}/RECORD", "".join(f"{member},,\n" for member in files))
    return path


def make_release(folder, version="99.0.0", fate="works", system=1, machine=HERE.machine, python=HERE.python):
    files = {
        "companion/__init__.py": PROGRAM.format(fate=fate),
        "companion/appliance/updates/moving_in.py": MOVING_IN,
    }
    wheels = {
        "common": make_wheel(folder / "wheels", "board_companion", version, files),
        python: make_wheel(folder / "wheels", "compiled", "1", {"compiled.py": ""}),
    }
    path = folder / f"board-companion-{version}.update"
    write_release(path, version, system, machine, [python], {f"{at}/{w.name}": w for at, w in wheels.items()})
    return path


class Systemd:
    """Runs whichever slot is linked. What becomes of it is that release's `fate`."""

    def __init__(self, places):
        self.places = places
        self.time = self.starts = 0
        self.running = {}
        self.fenced_starts = []

    def unit(self, name):
        if name not in self.running:
            return Unit("inactive", "")
        invocation, since, fate = self.running[name]
        age = self.time - since
        if fate == "crashes" or (fate == "hangs" and age > 20) or (fate == "bad-counter" and name == COUNTER_SERVICE):
            return Unit("failed", invocation)
        if fate == "restarts" and age > 20:
            return Unit("active", invocation + "-again")
        return Unit("activating" if fate == "never-ready" else "active", invocation)

    def start(self, name):
        if name in self.running:
            return
        fate, program = "works", self.places.in_use / "companion/__init__.py"
        if program.exists() and name in (TABLE, COUNTER_SERVICE):
            fate = runpy.run_path(str(program))["start"](self.places.data[name != TABLE])
        if name == TABLE and fate != "cannot-update":
            self.places.alive.touch()
        if name == COUNTER_SERVICE:
            self.fenced_starts.append(any(self.places.runtime_units.glob("*/*.conf")))
        self.starts += 1
        self.running[name] = (str(self.starts), self.time, fate)

    def stop(self, name):
        self.running.pop(name, None)

    def reload(self):
        pass

    def build(self, slot):
        with tarfile.open(self.places.work / "release") as release:
            for member in release.getmembers()[1:]:
                zipfile.ZipFile(release.extractfile(member)).extractall(slot)
        return 0

    def now(self):
        return self.time

    def pause(self):
        self.time += 5


class Pi:
    def __init__(self, root, is_counter=True):
        self.root = root
        self.places = places = Places(root)
        self.files = UpdaterFiles(root)
        for folder in (places.slots / "release-old", places.inbox, root / "run", *places.data):
            folder.mkdir(parents=True, exist_ok=True)
        shutil.copytree(SHIPPED / "usr/local/share", root / "usr/local/share")
        places.in_use.symlink_to("release-old")
        for folder in places.data:
            (folder / "games").write_text("as played")
        self.units = [TABLE, *(COUNTER if is_counter else ())]
        self.switch_on()

    def switch_on(self):
        shutil.rmtree(self.places.runtime_units, ignore_errors=True)
        self.systemd = Systemd(self.places)
        tasks.boot(self.places, self.systemd)
        for name in self.units:
            self.systemd.start(name)

    def ask_for(self, release, **changed):
        shutil.copy(release, self.files.offered)
        request = {"task": "install", "id": os.urandom(8).hex(), "program": "99.0.0", "sha256": checksum_of(release)}
        self.files.ask(request | changed)

    def serve(self):
        tasks.serve(self.places, self.systemd)

    def install(self, release):
        self.ask_for(release)
        self.serve()

    @property
    def reason(self):
        state = json.loads(self.places.state.read_text())
        assert state["phase"] == "done"
        return state["reason"]

    @property
    def slots(self):
        return sorted(slot.name for slot in self.places.slots.glob("release-*"))

    @property
    def data(self):
        return [{file.name: file.read_text() for file in folder.iterdir()} for folder in self.places.data]

    @property
    def is_as_before(self):
        return (
            self.places.in_use.resolve().name == "release-old"
            and self.slots == ["release-old"]
            and self.data == [{"games": "as played"}] * 2
            and sorted(self.systemd.running) == sorted(self.units)
        )

    @property
    def is_updated(self):
        return (
            (self.places.in_use / "compiled.py").exists()
            and len(self.slots) == 2
            and (self.places.data[0] / "games").read_text() == "migrated"
            and sorted(self.systemd.running) == sorted(self.units)
        )


class Stick:
    """Stands in for lsblk, mount and umount."""

    def __init__(self, monkeypatch, folder, fstype="vfat"):
        folder.mkdir()
        self.folder, self.fstype, self.is_in, self.options = folder, fstype, True, []
        monkeypatch.setattr(sticks, "_run", self._run)

    def _run(self, program, *words):
        if program == "lsblk":
            card = {"path": "/dev/mmcblk0", "tran": None, "fstype": "ext4", "mountpoint": "/"}
            volume = {"path": "/dev/sda1", "tran": None, "fstype": self.fstype, "mountpoint": None}
            drive = {"path": "/dev/sda", "tran": "usb", "fstype": None, "mountpoint": None, "children": [volume]}
            return json.dumps({"blockdevices": [card, drive] if self.is_in else [card]})
        if program == "mount":
            self.options.append(words[3])
            shutil.copytree(self.folder, words[-1], symlinks=True, dirs_exist_ok=True)
        else:
            shutil.rmtree(words[-1])
        return ""
