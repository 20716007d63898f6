"""build.sh on tiny but real disk images. Only the step that needs root, `unshare`, is a stub."""

import hashlib
import lzma
import os
import shutil
import signal
import subprocess

import pytest

from tests.programs import need_program
from tests.systemd.stubs import Stubs
from tests.systemd.test_unit import FOLDER

MIB = 1 << 20
ARM64, ARM32, AMD64 = 0xB7, 0x28, 0x3E
PROGRAMS = ("sbin/sfdisk", "sbin/e2fsck", "sbin/resize2fs", "sbin/NetworkManager", "lib/systemd/systemd-timesyncd")


def tool(name, *words, given=b""):
    subprocess.run([need_program(name), *words], input=given, check=True, capture_output=True)


class Workshop:
    def __init__(self, folder):
        self.folder = folder
        self.output = folder / "my images" / "card.img.xz"
        self.stubs = Stubs(folder / "stubs")
        self.stubs.add("id", 'case $1 in -u) echo "${USER_ID-0}" ;; *) /usr/bin/id "$@" ;; esac')
        self.stubs.add("df", 'echo "${FREE_MB-9000}"')
        self.stubs.add("unshare", 'echo a card >"$6/card.img"')

    def base(self, machine=ARM64, boot="/boot/firmware", programs=PROGRAMS):
        files = {
            "etc/fstab": f"PARTUUID=1-01 {boot} vfat defaults 0 2\n".encode(),
            "usr/bin/dpkg": b"\x7fELF".ljust(18, b"\0") + bytes([machine, 0]),
            "usr/share/zoneinfo/iso3166.tab": b"DE\tGermany\n",
            "usr/share/zoneinfo/tzdata.zi": b"Z Europe/Berlin 0:53:28 - LMT 1893 Ap\nL Etc/UTC UTC\n",
            **{f"usr/{program}": b"x" for program in programs},
        }
        tree, image = self.folder / "tree", self.folder / "the base.img"
        shutil.rmtree(tree, ignore_errors=True)
        for name, content in files.items():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            (tree / name).write_bytes(content)
        image.write_bytes(bytes(3 * MIB))
        tool("sfdisk", "--no-reread", "--no-tell-kernel", image, given=b"2048,2048,c\n4096,2048,83\n")
        tool("mformat", "-i", f"{image}@@{MIB}", "-T", "2048")
        for name in ("config.txt", "cmdline.txt"):
            tool("mcopy", "-i", f"{image}@@{MIB}", "-", f"::{name}", given=b"\n")
        tool("mkfs.ext4", "-F", "-d", tree, "-E", f"offset={2 * MIB},nodiscard", image, "1024k")
        return image

    def packed(self, image):
        packed = image.with_suffix(".img.xz")
        packed.write_bytes(lzma.compress(image.read_bytes(), preset=0))
        return packed

    def build(self, *words, **environment):
        need_program("xz")
        return self.stubs.run([FOLDER / "image/build.sh", "--output", self.output, *words], **environment)

    def refusal(self, *words, **environment):
        done = self.build(*words, **environment)
        assert done.returncode == 1
        assert list(self.output.parent.glob("*")) == []
        assert not any(call.startswith("unshare") for call in self.stubs.calls)
        [line] = done.stderr.splitlines()
        return line


@pytest.fixture
def workshop(tmp_path):
    return Workshop(tmp_path)


def test_a_good_base_becomes_a_compressed_image_with_its_checksum(workshop):
    done = workshop.build("--country", "de", "--time-zone", "Europe/Berlin", workshop.packed(workshop.base()))
    assert (done.returncode, done.stderr) == (0, "")
    assert next(call for call in workshop.stubs.calls if call.startswith("unshare")).endswith(" DE Europe/Berlin i2c")
    image, checksum = sorted(workshop.output.parent.iterdir())
    assert lzma.decompress(image.read_bytes()) == b"a card\n"
    assert checksum.read_text() == f"{hashlib.sha256(image.read_bytes()).hexdigest()}  card.img.xz\n"


def test_the_wrong_system_is_named(workshop):
    assert "is the 32-bit system" in workshop.refusal(workshop.base(machine=ARM32))
    assert "not a Debian system for 64-bit ARM" in workshop.refusal(workshop.base(machine=AMD64))
    assert "12 or later" in workshop.refusal(workshop.base(boot="/boot"))
    assert "lacks /usr/sbin/sfdisk" in workshop.refusal(workshop.base(programs=PROGRAMS[1:]))
    assert "not a disk image" in workshop.refusal(FOLDER / "install.sh")
    assert "is not a file" in workshop.refusal("nothing.img")
    assert "make image BASE=" in workshop.refusal("")


def test_a_download_that_broke_off_is_refused(workshop):
    image = workshop.base()
    for file in (workshop.packed(image), image):
        os.truncate(file, file.stat().st_size - 100)
        assert "cut short" in workshop.refusal(file)


def test_mistakes_in_the_options_and_the_machine_come_with_their_remedy(workshop):
    base = workshop.base()
    assert "two letters" in workshop.refusal("--country", "Germany", base)
    assert "list-timezones" in workshop.refusal("--time-zone", "Berlin", base)
    assert "sudo" in workshop.refusal(base, USER_ID="1000")
    assert "has 700 MB free, and the build needs 2057 MB" in workshop.refusal(base, FREE_MB="700")


@pytest.mark.parametrize("ending", ["exit 1", f"kill -{signal.SIGTERM} $PPID; exec sleep 60"], ids=["fails", "stopped"])
def test_a_build_that_does_not_finish_leaves_the_last_image_and_nothing_else(workshop, ending):
    workshop.output.parent.mkdir()
    workshop.output.write_text("last week's")
    workshop.stubs.add("unshare", ending)
    assert workshop.build(workshop.base()).returncode != 0
    assert [path.read_text() for path in workshop.output.parent.iterdir()] == ["last week's"]
