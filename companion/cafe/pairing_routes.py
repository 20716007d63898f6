"""What the page of a counter with its own broker has beyond any other's: adding and removing tables."""

from __future__ import annotations

from aiohttp import web

from companion.cafe.counter import Counter
from companion.cafe.discovery import Announcer
from companion.cafe.paired_tables import PairedTables
from companion.cafe.pairing import USUAL_PORT
from companion.cafe.pairing_desk import PairingDesk
from companion.cafe.room import labels_of
from companion.cafe.site import NO_SUCH_TABLE, error_text
from companion.model.messages import page
from companion.model.rules import Json
from companion.words import Words

_TWIN = page("Another Pi runs a copy of this counter, so tables may report to either. Switch one of them off.")


class PairingRoutes:
    def __init__(self, counter: Counter, desk: PairingDesk, tables: PairedTables, announcer: Announcer) -> None:
        self._counter = counter
        self._desk = desk
        self._tables = tables
        self._announcer = announcer

    def under(self, root: str) -> list[web.RouteDef]:
        return [
            web.post(f"{root}api/pairing/open", self._open),
            web.post(f"{root}api/pairing/close", self._close),
            web.post(f"{root}api/pairing/{{request}}/{{decision:accept|decline}}", self._decide),
            web.post(f"{root}api/tables/{{id}}/unpair", self._unpair),
        ]

    def notices(self, words: Words) -> list[str]:
        return [words(_TWIN)] if self._announcer.has_twin else []

    def to_json(self, words: Words) -> Json:
        paired, heard = self._tables.names(), self._counter.room.names()
        labels = labels_of({table_id: heard.get(table_id) or name for table_id, name in paired.items()}, words)
        port = "" if self._announcer.port == USUAL_PORT else f":{self._announcer.port}"
        return {
            "seconds_open": self._desk.seconds_open,
            "addresses": [host + port for host in self._announcer.addresses()],
            "requests": [
                {
                    "id": each.id,
                    "name": labels_of({each.table: each.name}, words)[each.table],
                    "code": each.code,
                    "accepted": each.accepted,
                    "replaces": labels.get(each.table),
                }
                for each in self._desk.waiting.values()
            ],
            "paired": [{"id": each, "name": labels[each]} for each in sorted(labels, key=labels.__getitem__)],
        }

    async def _open(self, request: web.Request) -> web.Response:
        self._desk.open()
        return _done()

    async def _close(self, request: web.Request) -> web.Response:
        self._desk.close()
        return _done()

    async def _decide(self, request: web.Request) -> web.Response:
        if not self._desk.decide(request.match_info["request"], accepted=request.match_info["decision"] == "accept"):
            raise web.HTTPNotFound(text=error_text(request, page("That request is over. Start again at the table.")))
        return _done()

    async def _unpair(self, request: web.Request) -> web.Response:
        table_id = request.match_info["id"]
        if table_id not in self._tables.names():
            raise web.HTTPNotFound(text=error_text(request, NO_SUCH_TABLE))
        await self._tables.remove(table_id)
        self._counter.take_off_the_page(table_id)
        return _done()


def _done() -> web.Response:
    return web.Response(status=web.HTTPNoContent.status_code)
