"""What the units run."""

from __future__ import annotations

import logging
import re

from . import sticks
from .files import Json, Places, read_json, remove, write_json
from .system import System
from .update import Update

_INSTALL = {"id": r"[0-9a-f]{16}", "program": r"[0-9.]{1,20}", "sha256": r"[0-9a-f]{64}"}

log = logging.getLogger(__name__)


def serve(places: Places, system: System) -> None:
    """Carries out the table's request."""
    recover(places, system)
    request = read_json(places.request)
    if _is_install(request):
        Update(places, system).install(request)
        return
    remove(places.request)
    if request.get("task") == "stick" and _has(request, "id"):
        sticks.answer(places, request)
    else:
        log.warning("The table's request is gone, or is not one that this updater knows.")


def recover(places: Places, system: System) -> None:
    Update(places, system).recover()


def boot(places: Places, system: System) -> None:
    """A request from before the power cut is dropped, since guests may be playing by the time it would be met."""
    request = read_json(places.request)
    recover(places, system)
    if _is_install(request) and read_json(places.state).get("id") != request["id"]:
        facts = {"id": request["id"], "program": request["program"]}
        write_json(places.state, {**facts, "phase": "done", "reason": "interrupted"})
    remove(places.request)


def _is_install(request: Json) -> bool:
    return request.get("task") == "install" and all(_has(request, key) for key in _INSTALL)


def _has(request: Json, key: str) -> bool:
    return isinstance(request.get(key), str) and re.fullmatch(_INSTALL[key], request[key]) is not None
