"""The staff page's card for the counter: being one, or pairing with one."""

from __future__ import annotations

from aiohttp import web

from companion.appliance.counter_link import CounterLink, Role
from companion.appliance.own_counter import cannot_run
from companion.appliance.services import Services
from companion.daemon.api import TableApi
from companion.model.messages import Message, page
from companion.model.rules import Json
from companion.web.limits import Refusal
from companion.web.requests import body_of, field, words_for

PHRASES: dict[str, Message] = {
    "counter": page("Counter"),
    "counter_switch": page("This is the café's counter"),
    "counter_off_sure": page("Switch the counter off? Its figures and pairings stay, and tables keep their games."),
    "counter_open": page("Open the counter's page"),
    "counter_secret": page("Its address is its key. Bookmark it, and do not give it to guests."),
    "counter_find": page("Find a counter"),
    "counter_finding": page("Looking…"),
    "counter_none": page("No counter was found. Some routers hide it: type its address instead."),
    "counter_staff_page": page("Its staff page"),
    "counter_address": page("The counter's address"),
    "counter_pair": page("Pair"),
    "counter_compare": page("Confirm only if the counter's page shows the same code."),
    "counter_confirm": page("Same code"),
    "counter_confirmed": page("Now accept the code on the counter's page."),
    "counter_cancel": page("Cancel"),
    "counter_unpair": page("Unpair"),
    "counter_unpair_sure": page("Stop reporting to this counter? The table must then be paired again."),
}


def routes(api: TableApi, services: Services) -> list[web.RouteDef]:
    card = _Card(api, services.counter)
    return [
        web.get("/counter", card.show),
        web.post("/counter", card.switch),
        web.post("/counter/find", card.find),
        web.post("/counter/pair", card.pair),
        web.post("/counter/confirm", card.confirm),
        web.post("/counter/cancel", card.cancel),
        web.post("/counter/unpair", card.unpair),
    ]


class _Card:
    def __init__(self, api: TableApi, link: CounterLink) -> None:
        self._api = api
        self._link = link

    async def show(self, request: web.Request) -> web.Response:
        link, words = self._link, words_for(request, self._api)
        runs = link.role is Role.COUNTER and await link.own.answers()
        own, attempt, paired = link.own.status, link.pairing.attempt, link.pairing.credentials
        failure = None if link.role is Role.COUNTER else link.pairing.failure
        state: Json = {
            "role": link.role,
            "working": runs or (link.role in (Role.PAIRED, Role.BROKER) and link.is_linked),
            "status": words(self._status(runs)),
            "page": {"port": own.page_port, "path": own.page_path} if runs and own else None,
            "paired": paired and {"name": paired.counter_name, "host": paired.host},
            "pairing": {"name": attempt.counter_name, "code": attempt.code, "confirmed": attempt.confirmed.is_set()}
            if attempt and attempt.code
            else None,
            "failure": failure and words(failure),
        }
        return web.json_response(state)

    def _status(self, runs: bool) -> Message:
        link, own = self._link, self._link.own
        match link.role:
            case Role.ALONE:
                return page("A counter shows all of a café's tables on one page. This table reports to none.")
            case Role.COUNTER if runs:
                return page("The counter is running.")
            case Role.COUNTER if own.status and own.status.trouble:
                return cannot_run(own.status.trouble)
            case Role.COUNTER:
                return own.trouble or page("The counter is starting…")
            case Role.PAIRED if link.is_linked:
                return page("This table reports to the counter.")
            case Role.BROKER if link.is_linked:
                return page("This table reports to the broker that its settings name.")
        return link.trouble

    async def switch(self, request: web.Request) -> web.Response:
        self._link.switch(field(await body_of(request), "on", bool))
        if self._api.config.unsaved:
            unsaved = page(
                "Not saved: the table's disk is full or locked. The change holds, but a restart may undo it."
            )
            raise Refusal(web.HTTPInsufficientStorage.status_code, unsaved, self._api.config.unsaved)
        return await self.show(request)

    async def find(self, request: web.Request) -> web.Response:
        counters = [
            {
                "name": found.announcement.name,
                "host": host,
                "port": found.pairing_port,
                "staff_port": found.announcement.staff_port,
            }
            for found in await self._link.find_counters()
            for host in found.hosts
        ]
        return web.json_response({"counters": counters})

    async def pair(self, request: web.Request) -> web.Response:
        address = field(await body_of(request), "address", str)
        if self._link.role is Role.COUNTER:
            raise Refusal(web.HTTPConflict.status_code, page("This table is the counter, and needs no pairing."))
        await self._link.pairing.begin(address)
        return await self.show(request)

    async def confirm(self, request: web.Request) -> web.Response:
        self._link.pairing.confirm(field(await body_of(request), "code", str))
        return await self.show(request)

    async def cancel(self, request: web.Request) -> web.Response:
        self._link.pairing.cancel()
        return await self.show(request)

    async def unpair(self, request: web.Request) -> web.Response:
        self._link.pairing.cancel()
        await self._link.pairing.keep(None)
        return await self.show(request)
