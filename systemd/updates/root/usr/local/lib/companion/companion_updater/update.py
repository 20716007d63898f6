"""Installing a release, and going back.

`state.json` names the phase, and is on the card before anything of that phase is done:

    building   the old version runs, and the new slot is being filled
    saving     the old version is stopped, and its data is being saved
    trying     the new slot and the saved data are on the card; the link and the data may have changed
    done       the link, the data and the outcome are on the card

Whatever interrupts a phase before `done`, `recover` goes back. It may itself be interrupted at any point.
"""

from __future__ import annotations

import errno
import logging
import os
import re
import secrets
import subprocess
from contextlib import suppress
from pathlib import Path

from . import saved_data
from .files import Failure, Json, Places, copy_release, need_room, open_plain, point, read_json, remove, write_json
from .system import BUILD, COUNTER, TABLE, System
from .trial import fence_the_counter, try_out, unfence_the_counter

GAME_WOULD_BE_LOST = 3
"""The builder's exit status. The slot's file `lost-game` then names the game."""
SLOT_BYTES_PER_RELEASE_BYTE = 6
RESTORE_TRIES = 3

_TROUBLE = (OSError, subprocess.SubprocessError)

log = logging.getLogger(__name__)


class Update:
    def __init__(self, places: Places, system: System) -> None:
        self._places = places
        self._system = system
        self._state = read_json(places.state)

    def install(self, request: Json) -> None:
        places = self._places
        self._state = {"id": request["id"], "program": request["program"], "units": [TABLE]}
        self._enter("building", old=places.in_use.resolve().name, new=f"release-{secrets.token_hex(3)}")
        try:
            self._claim_request()
            self._build(request["sha256"])
            self._save()
            self._try()
        except Failure as failure:
            self._go_back(failure.reason, failure.game)
        except _TROUBLE as error:
            log.error("%s", error)
            self._go_back("no-room" if getattr(error, "errno", None) == errno.ENOSPC else "system")
        else:
            self._enter("done", reason="")
            log.info("Version %s is installed.", self._state["program"])
        self._finish()

    def recover(self) -> None:
        if self._state.get("phase", "done") != "done":
            self._go_back(self._state.get("reason") or "interrupted", self._state.get("game", ""))
            self._finish()
        elif self._places.work.exists():
            self._finish()

    def _enter(self, phase: str, **facts: object) -> None:
        self._state |= {"phase": phase, **facts}
        write_json(self._places.state, self._state)

    def _claim_request(self) -> None:
        """A table that has tired of waiting deletes its request and opens again. Then nothing may be installed."""
        try:
            self._places.request.unlink()
        except FileNotFoundError:
            raise Failure("no-answer") from None

    def _archives(self) -> list[tuple[Path, Path]]:
        return [(folder, self._places.work / f"{folder.name}.tar") for folder in self._places.data if folder.is_dir()]

    def _build(self, sha256: str) -> None:
        places = self._places
        for spare in places.slots.glob("release-*"):
            if spare.name != self._state["old"]:
                remove(spare)
        remove(places.work)
        places.work.mkdir()
        release, slot = places.work / "release", places.slots / self._state["new"]
        # The copy is what is checked and installed, since the table could still change its own file.
        try:
            offered = open_plain(places.offered, places.inbox.stat().st_uid)
        except OSError:
            raise Failure("changed") from None
        with offered, release.open("xb") as copy:
            if copy_release(offered, copy) != sha256:
                raise Failure("changed")
        remove(places.offered)
        need_room(places.slots, release.stat().st_size * SLOT_BYTES_PER_RELEASE_BYTE)
        slot.mkdir()
        (places.work / "slot").symlink_to(slot)
        status = self._system.build(slot)
        if status == GAME_WOULD_BE_LOST:
            with open_plain(slot / "lost-game") as file:
                raise Failure("game", re.sub(r"\W", "", file.read(24).decode("ascii", "ignore")))
        if status:
            raise Failure("build")
        remove(release)

    def _save(self) -> None:
        # Most of the slot is written out while the table can still say what is going on.
        os.sync()
        self._enter("saving", units=[TABLE, *(name for name in COUNTER if self._system.unit(name).is_up)])
        self._stop_everything()
        try:
            need_room(self._places.work, sum(saved_data.size_of(folder) for folder, _ in self._archives()))
            for folder, archive in self._archives():
                saved_data.save(folder, archive)
        except subprocess.CalledProcessError:
            raise Failure("not-saved") from None
        os.sync()

    def _try(self) -> None:
        self._enter("trying")
        fence_the_counter(self._places, self._system)
        point(self._places.in_use, self._state["new"])
        try_out(self._places, self._system, self._state["units"])
        os.sync()

    def _stop_everything(self) -> None:
        for name in (TABLE, *COUNTER):
            self._system.stop(name)

    def _go_back(self, reason: str, game: str = "") -> None:
        places, state = self._places, self._state
        log.warning("Version %s is not installed: %s.", state["program"], reason)
        self._system.stop(BUILD)
        # If the installer has been run meanwhile, there is no old slot to go back to.
        if places.in_use.resolve().name in (state["old"], state["new"]):
            if state["phase"] == "trying":
                self._stop_everything()
                # The new version may have filled the card.
                with suppress(OSError):
                    self._enter("trying", reason=reason)
                point(places.in_use, state["old"])
            remove(places.slots / state["new"])
            if state["phase"] == "trying" and not self._put_data_back():
                reason = "not-restored"
        os.sync()
        self._enter("done", reason=reason, game=game)

    def _put_data_back(self) -> bool:
        """If the card refuses, the archive is kept and never used again: by the next boot it would undo new games."""
        failed = [
            archive for folder, archive in self._archives() if archive.exists() and not _restored(folder, archive)
        ]
        for archive in failed:
            log.error(
                "The data could not be put back. It is in %s.", archive.replace(self._places.updates / archive.name)
            )
        return not failed

    def _finish(self) -> None:
        """The folder `work` goes last, as the sign that all this has been done."""
        unfence_the_counter(self._places, self._system)
        for name in self._state.get("units", ()):
            self._system.start(name)
        remove(self._places.work)


def _restored(folder: Path, archive: Path) -> bool:
    for _ in range(RESTORE_TRIES):
        try:
            saved_data.put_back(folder, archive)
        except _TROUBLE as error:
            log.error("%s", error)
        else:
            return True
    return False
