"""The staff page can offer a release and withdraw it. No route installs one: that takes the table's OK button."""

from __future__ import annotations

from aiohttp import web

from companion.appliance.services import Services
from companion.appliance.updates.release_file import MOST_BYTES
from companion.daemon.api import TableApi
from companion.model.messages import Message, page
from companion.shell.updates import checksum_rows
from companion.web.requests import body_of, words_for
from companion.web.transfers import receive_file

PHRASES: dict[str, Message] = {
    "update_title": page("Update"),
    "update_help": page("Choose a release file, or put it on a USB stick and open Staff, then Update, at the table."),
    "update_choose": page("Choose a release file"),
    "update_sending": page("Sending and checking the file…"),
    "update_withdraw": page("Withdraw this update"),
    "update_checksum": page("Checksum"),
    "update_expired": page("Nobody confirmed the update in time. Choose the file again."),
    "update_restarts": page("The table restarts, and this page then asks for the PIN again."),
    "update_too_large": page(
        "That file is too large: the limit is {size} MB. Choose another.", size=MOST_BYTES // 10**6
    ),
}

_CONFIRM = page(
    "At the table's start screen, press Up. If the panel shows the checksum that came with the release, press OK."
)
_AFTER_THE_GAME = page("A game is being played. The update waits for it to end.")


def routes(api: TableApi, services: Services) -> list[web.RouteDef]:
    updates = services.updates

    async def status(request: web.Request) -> web.Response:
        words, offer, outcome = words_for(request, api), updates.offer, updates.outcome
        steps = [_AFTER_THE_GAME, _CONFIRM] if api.status().playing else [_CONFIRM]
        return web.json_response(
            {
                "version": updates.version,
                "running": words(page("This table runs version {version}.", version=updates.version)),
                "unavailable": updates.unavailable and words(updates.unavailable),
                "most_bytes": MOST_BYTES,
                "expired": updates.has_expired,
                "progress": updates.progress and words(updates.progress),
                "offer": offer
                and {
                    "version": offer.version,
                    "sha256": offer.checksum,
                    "checksum": checksum_rows(offer.checksum),
                    "title": words(page("Version {version} is ready to install.", version=offer.version)),
                    "steps": [words(step) for step in steps],
                },
                "outcome": outcome
                and {
                    "version": outcome.version,
                    "installed": outcome.is_installed,
                    "title": words(
                        page("Version {version} was installed.", version=outcome.version)
                        if outcome.is_installed
                        else page("Version {version} was not installed.", version=outcome.version)
                    ),
                    "reason": None if outcome.is_installed else words(outcome.text),
                },
            }
        )

    async def receive(request: web.Request) -> web.Response:
        await updates.receive(lambda path: receive_file(request, path, MOST_BYTES))
        return await status(request)

    async def withdraw(request: web.Request) -> web.Response:
        await body_of(request)
        updates.withdraw()
        return await status(request)

    return [web.get("/update", status), web.post("/update", receive), web.post("/update/withdraw", withdraw)]
