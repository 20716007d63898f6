"""The file for asking for help, from the staff page."""

from __future__ import annotations

import asyncio

from aiohttp import hdrs, web

from companion.appliance.help_file import make_help_file
from companion.appliance.services import Services
from companion.daemon.api import TableApi
from companion.model.messages import Message, page
from companion.web.limits import Refusal
from companion.web.transfers import download_name, kept_open

PHRASES: dict[str, Message] = {
    "help_file": page("Asking for help"),
    "help_file_help": page("One file with the version, a check of the hardware, the log and the last recording."),
    "help_file_safe": page("It holds no PIN, no password and no hand in play. A game can go on meanwhile."),
    "help_file_make": page("Download the help file"),
    "help_file_making": page("Checking the table…"),
}

_BUSY = page("The table is already making a help file. Try again in a moment.")


def routes(api: TableApi, services: Services) -> list[web.RouteDef]:
    making = asyncio.Lock()

    async def download(request: web.Request) -> web.Response:
        if making.locked():
            raise Refusal(web.HTTPConflict.status_code, _BUSY)
        async with making:
            content = await kept_open(request, make_help_file(api, services.real))
        name = download_name(api.config.settings.table.name, "-help.zip")
        headers = {hdrs.CONTENT_DISPOSITION: f'attachment; filename="{name}"'}
        return web.Response(body=content, content_type="application/zip", headers=headers)

    return [web.get("/help-file", download)]
