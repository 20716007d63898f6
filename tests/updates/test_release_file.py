import subprocess
import sys
import sysconfig
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

from companion.appliance.updates import moving_in, release, release_file
from companion.appliance.updates.release_file import check_release, checksum_of
from companion.model.errors import UserError
from tests.updates.pi import HERE, make_release, make_wheel


def refusal(path):
    with pytest.raises(UserError) as refused:
        check_release(path, HERE)
    return str(refused.value.said)


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ({"version": "1.0.0"}, "already has version 1.0.0"),
        ({"version": "0.12.0"}, "0.12.0 is older"),
        ({"machine": "riscv64"}, "another kind of computer"),
        ({"python": "3.99"}, "newer card image"),
        ({"system": 2}, "newer card image"),
    ],
)
def test_a_release_that_does_not_fit_says_why(tmp_path, kind, words):
    assert words in refusal(make_release(tmp_path, **kind))


def test_a_file_cut_anywhere_or_with_a_flipped_bit_is_refused(tmp_path):
    path = make_release(tmp_path, "1.0.10")
    assert check_release(path, HERE).program == "1.0.10"
    whole = path.read_bytes()
    for length in {*range(64, len(whole), 64), len(whole) - 1}:
        path.write_bytes(whole[:length])
        assert "cut short" in refusal(path)
    path.write_bytes(whole.replace(b"migrated", b"migratee"))
    assert "damaged" in refusal(path)


def test_foreign_newer_oversized_and_padded_files_are_refused(tmp_path, monkeypatch):
    path = make_release(tmp_path)
    whole = path.read_bytes()
    for foreign in (
        b"",
        b"a menu",
        next(tmp_path.rglob("*.whl")).read_bytes(),
        whole.replace(b"-release", b"-another"),
    ):
        path.write_bytes(foreign)
        assert "not a release file" in refusal(path)
    path.write_bytes(whole.replace(b'"version": 1', b'"version": 2'))
    assert "too new" in refusal(path)
    path.write_bytes(whole)
    with tarfile.open(path, "a") as archive:
        archive.add(__file__, "common/unlisted.whl")
    assert "damaged" in refusal(path)
    monkeypatch.setattr(release_file, "MOST_BYTES", 1000)
    assert "too large" in refusal(path)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Its pip hands out tiny wheels."""
    needs = {
        "board_companion": ["web", "radio; extra == 'bluetooth'", "pytest; extra == 'test'"],
        "web": ["backport; python_version < '3.13'", "apple; sys_platform == 'darwin'"],
        "radio": ["web[fast]", "arm; platform_machine == 'aarch64'"],
    }
    needs["web"].append("speedup; extra == 'fast'")

    def pip(task, *words):
        folder = words[2].removeprefix("--dest=")
        pins = [word.split("==") for word in words if "==" in word] or [("board_companion", "2.0.0")]
        for name, version in pins:
            metadata = "".join(f"Requires-Dist: {need}\n" for need in needs.get(name, ()))
            make_wheel(Path(folder), name, version, {}, metadata)

    monkeypatch.setattr(release, "_pip", pip)
    monkeypatch.chdir(tmp_path)
    Path(release.SYSTEM_VERSION).parent.mkdir(parents=True)
    Path(release.SYSTEM_VERSION).write_text("1\n")
    pins = "web==1\nbackport==2\narm==3\nspeedup==4\nradio==5 ; python_full_version < '3.12'\n"
    Path("constraints.txt").write_text(pins + "radio==6 ; python_full_version >= '3.12'\n")
    return tmp_path


def test_a_release_holds_what_each_python_needs_on_a_pi_and_prints_its_checksum(checkout, capsys):
    assert release.main([]) == 0
    path = checkout / "dist/board-companion-2.0.0.update"
    manifest = check_release(path, release_file.Installed("1.0.0", 1, "aarch64", "3.13"))
    assert [name.removesuffix("-py3-none-any.whl") for name in manifest.wheels] == [
        *("3.11/backport-2", "3.11/radio-5", "3.13/radio-6"),
        *("common/arm-3", "common/board_companion-2.0.0", "common/speedup-4", "common/web-1"),
    ]
    assert "".join(capsys.readouterr().out.partition("show:")[2].split()) == checksum_of(path)[:32]


def test_a_dependency_with_no_pin_stops_the_release(checkout, capsys):
    Path("constraints.txt").write_text("web==1\n")
    assert release.main([]) == 1
    assert "does not pin radio" in capsys.readouterr().err and not list(checkout.glob("dist/*"))


def slot_with(folder, *wheels):
    """Its `companion` offers each game whose module loads."""
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (site / "companion").mkdir()
    (site / "companion/games.py").write_text("try:\n import horses; GAMES = ['horses']\nexcept ImportError: GAMES = []")
    for wheel in wheels:
        zipfile.ZipFile(wheel).extractall(site)
    return folder


@pytest.mark.parametrize("still_works", [True, False])
def test_a_plug_in_moves_to_the_new_slot_or_stops_the_update(tmp_path, monkeypatch, still_works):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    points = {"horses-1.dist-info/entry_points.txt": "[companion.games]\nhorses = horses:HORSES"}
    code = {"horses.py": "import oats; from shared import hook"}
    horses = make_wheel(tmp_path, "horses", "1", points | code, "Requires-Dist: Oats>=1\nRequires-Dist: shared\n")
    others = [make_wheel(tmp_path, name, "1", {f"{name}.py": "hook = 1"}) for name in ("oats", "shared", "unrelated")]
    old = slot_with(tmp_path / "old", horses, *others)
    new = slot_with(tmp_path / "new", make_wheel(tmp_path, "shared", "2", {"shared.py": "hook = 2" * still_works}))
    if still_works:
        assert moving_in.move_in(old, new) == 0
        assert sorted(path.stem for path in new.glob("lib/*/site-packages/*.py")) == ["horses", "oats", "shared"]
    else:
        assert moving_in.move_in(old, new) == 3 and (new / "lost-game").read_text() == "horses"


def test_this_version_passes_the_check_that_every_updater_runs(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").write_text("#!/bin/sh\necho ludo canoe\n")
    (tmp_path / "bin/python").chmod(0o755)
    subprocess.run([sys.executable, "-m", "companion.appliance.updates.moving_in", tmp_path], check=True)
