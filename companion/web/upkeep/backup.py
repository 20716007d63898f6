"""Making a backup and restoring one, from the staff page."""

from __future__ import annotations

import asyncio
from functools import partial
from http import HTTPStatus
from pathlib import Path

from aiohttp import web

from companion.appliance.backup.errors import MOST_BYTES, TOO_LARGE
from companion.appliance.backup.making import Contents
from companion.appliance.services import Services
from companion.appliance.updates.wording import NOT_NOW
from companion.daemon.api import TableApi
from companion.model.messages import Message, page
from companion.model.rules import Json
from companion.store.data_folder import BACKUP_SUFFIX
from companion.store.swap import kept_aside
from companion.web.limits import Refusal
from companion.web.requests import body_of, field, words_for
from companion.web.transfers import download_name, kept_open, receive_file, send_file

PHRASES: dict[str, Message] = {
    "backup": page("Backup"),
    "backup_help": page("One file with the games, recordings, calibration and settings. Play can go on meanwhile."),
    "backup_private": page("It holds passwords and dealt hands, so keep it private."),
    "backup_make": page("Download a backup"),
    "backup_making": page("Making the backup…"),
    "backup_again": page("If nothing was downloaded, press here."),
    "backup_too_large": TOO_LARGE,
    "restore_choose": page("Restore a backup…"),
    "restore_checking": page("Sending and checking the file…"),
    "restore_ask": page("Restore this backup?"),
    "restore_help": page("The table restarts with the backup's data and settings. What it has now is kept aside."),
    "restore_table": page("Table"),
    "restore_made": page("Made, by the table's clock"),
    "restore_games": page("Games"),
    "restore_confirm": page("Restore"),
    "restore_interrupt": page("Stop the game and restore"),
    "restore_cancel": page("Cancel"),
    "restore_waiting": page("The table is restarting…"),
    "restore_slow": page("The table has not come back at this address yet. Its panel shows its address and network."),
    "restore_done": page("The backup is restored."),
    "restore_aside": page("Earlier data is kept on the table, in:"),
    "aside_help": page("To undo a restore, download the data that it replaced, and restore that file."),
}

_NOT_KEPT = page("That earlier data is not on the table. Reload the page.")
_PLAYING = page("A game is being played. Restoring stops it, and sets it aside with the other games.")
_BACKUPS_PIN = page("After the restore, the PIN is the one that was set when the backup was made.")
_NO_PIN = page("The backup has no PIN. After the restore, go to the table and set one.")
_VIRTUAL_PIN = page("A virtual table keeps the PIN that it printed at its start.")


def routes(api: TableApi, services: Services) -> list[web.RouteDef]:
    backups = services.backups

    def described(request: web.Request, contents: Contents) -> Json:
        facts = {"table": contents.table, "made": contents.made, "games": contents.games}
        warnings = list(map(words_for(request, api), contents.warnings))
        return {**facts, "recordings": contents.recordings, "warnings": warnings}

    async def status(request: web.Request) -> web.Response:
        aside = await asyncio.to_thread(kept_aside, api.config.data_folder)
        return web.json_response({"most_bytes": MOST_BYTES, "aside": list(map(str, aside))})

    async def make(request: web.Request) -> web.Response:
        body, aside = await body_of(request), None
        if "aside" in body:
            aside = Path(field(body, "aside", str))
            if aside not in await asyncio.to_thread(kept_aside, api.config.data_folder):
                raise Refusal(HTTPStatus.NOT_FOUND, _NOT_KEPT)
        return web.json_response(described(request, await kept_open(request, backups.make(aside))))

    async def download(request: web.Request) -> web.StreamResponse:
        if backups.latest is None:
            raise web.HTTPNotFound
        path, title = backups.latest
        return await send_file(request, path, download_name(title, BACKUP_SUFFIX))

    async def upload(request: web.Request) -> web.Response:
        taking = backups.take_upload(partial(receive_file, request, most_bytes=MOST_BYTES))
        name, contents = await kept_open(request, taking)
        words = words_for(request, api)
        pin = _VIRTUAL_PIN if not services.real else _BACKUPS_PIN if contents.has_pin else _NO_PIN
        playing = words(_PLAYING) if api.current() else None
        return web.json_response(
            {**described(request, contents), "upload": name, "pin": words(pin), "playing": playing}
        )

    async def discard(request: web.Request) -> web.Response:
        await backups.discard(field(await body_of(request), "upload", str))
        return web.json_response({})

    async def restore(request: web.Request) -> web.Response:
        body = await body_of(request)
        # The restart would count as a crash of a version on trial, and going back would undo the restore.
        if services.updates.progress:
            raise Refusal(HTTPStatus.LOCKED, NOT_NOW)
        if api.current() and body.get("interrupt") is not True:
            raise Refusal(web.HTTPConflict.status_code, _PLAYING)
        port = request.get_extra_info("sockname", ("", 0))[1]
        return web.json_response({"aside": str(await backups.restore(field(body, "upload", str), port))})

    return [
        web.get("/backup", status),
        web.post("/backup", make),
        web.get("/backup/file", download),
        web.post("/restore/file", upload),
        web.post("/restore/discard", discard),
        web.post("/restore", restore),
    ]
