"""A file that stands in for a flashed SD card."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SECTOR = 512
BOOT, ROOT, DATA = range(3)


def run(*words: str | Path, given: str | None = None) -> str:
    return subprocess.run(words, input=given, check=True, capture_output=True, text=True).stdout


@dataclass(frozen=True)
class Card:
    path: Path

    def flash(self, image: Path, size: int) -> None:
        with self.path.open("wb") as file:
            subprocess.run(["xz", "--decompress", "--stdout", image], stdout=file, check=True)
        os.truncate(self.path, size)

    def offset(self, partition: int) -> int:
        table = json.loads(run("sfdisk", "--json", self.path))["partitiontable"]
        return int(table["partitions"][partition]["start"]) * SECTOR

    def add_test_files(self) -> None:
        """All that the test changes: the tree `additions`, the emulated chips, and a link that starts the shell."""
        tree = HERE / "additions"
        files = {f"/{path.relative_to(tree)}": path for path in tree.rglob("*") if path.is_file()}
        files["/usr/local/lib/boot-test/emulated_table.py"] = HERE / "emulated_table.py"
        commands = ["mkdir /usr/local/lib/boot-test", "mkdir /etc/systemd/system/companion.service.d"]
        commands = [command for command in commands if not self._has(command.split()[1])]
        commands += [f'write "{source}" {target}' for target, source in files.items()]
        commands += ["symlink /etc/systemd/system/sysinit.target.wants/boot-test.service ../boot-test.service"]
        run("debugfs", "-w", "-f", "-", self._file_system(ROOT), given="\n".join(commands))

    def copy_out(self, name: str, folder: Path) -> Path:
        """From the boot partition, as the Pi's firmware reads it."""
        run("mcopy", "-o", "-i", f"{self.path}@@{self.offset(BOOT)}", f"::{name}", folder)
        return folder / name

    def system_checksum(self) -> str:
        """Of the boot and root partitions."""
        digest, start, end = hashlib.sha256(), self.offset(BOOT), self.offset(DATA)
        with self.path.open("rb") as file:
            file.seek(start)
            while chunk := file.read(min(1 << 20, end - file.tell())):
                digest.update(chunk)
        return digest.hexdigest()

    def data_is_sound(self) -> bool:
        """Replays the journal, and then checks everything without repairing."""
        subprocess.run(["e2fsck", "-p", "-E", "journal_only", self._file_system(DATA)], capture_output=True)
        return subprocess.run(["e2fsck", "-f", "-n", self._file_system(DATA)], capture_output=True).returncode == 0

    def _has(self, path: str) -> bool:
        return "Inode:" in run("debugfs", "-R", f"stat {path}", self._file_system(ROOT))

    def _file_system(self, partition: int) -> str:
        return f"{self.path}?offset={self.offset(partition)}"
