"""Run in a new slot, with the old slot as its argument: brings the owner's games over, and checks that all loads.

Every table's updater runs this module by name, and an update cannot change the updater. So its name, its argument, the
exit status 3 and the file `lost-game` must stay as they are.
"""

from __future__ import annotations

import importlib
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distributions
from pathlib import Path

from companion.games.plugins import GROUP

GAME_WOULD_BE_LOST = 3
_LIST_GAMES = "from companion.games import GAMES; print(); print(*GAMES)"
# The trial watches the scans. It would not notice that these, which are loaded later, are broken.
_LOADED_LATE = ("companion.cli.run", "companion.cli.counter", "companion.cafe.service", "companion.web.server")


def carry_plugins(old_site: Path, new_site: Path) -> None:
    """Copies each package that has a game, with the packages that it needs and the release lacks."""
    old, present = _packages(old_site), set(_packages(new_site))
    wanted = [name for name, package in old.items() if package.entry_points.select(group=GROUP)]
    while wanted:
        if (name := wanted.pop()) in present or name not in old:
            continue
        present.add(name)
        for file in old[name].files or ():
            if ".." not in file.parts and (old_site / file).is_file():
                (new_site / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(old_site / file, new_site / file)
        wanted += [_plain_name(need) for need in old[name].requires or ()]


def games_of(slot: Path) -> set[str]:
    listed = subprocess.run([slot / "bin/python", "-Bc", _LIST_GAMES], check=True, stdout=subprocess.PIPE, text=True)
    return set(listed.stdout.splitlines()[-1].split())


def move_in(old: Path, new: Path) -> int:
    for old_site in old.glob("lib/python*/site-packages"):
        carry_plugins(old_site, Path(sysconfig.get_path("purelib", "venv", {"base": str(new)})))
    if lost := games_of(old) - games_of(new):
        (new / "lost-game").write_text(min(lost))
        return GAME_WOULD_BE_LOST
    return 0


def _packages(site: Path) -> dict[str, Distribution]:
    return {_plain_name(package.name): package for package in distributions(path=[str(site)])}


def _plain_name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


if __name__ == "__main__":
    for module in _LOADED_LATE:
        importlib.import_module(module)
    sys.exit(move_in(Path(sys.argv[1]), Path(sys.prefix)))
