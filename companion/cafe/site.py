"""The counter's page and the routes behind it.

On loopback it is at the root. Open to a network, which guests may share, every route lies under a secret key.
"""

from __future__ import annotations

import asyncio
import json
import secrets
import socket
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from datetime import date
from html import escape
from ipaddress import ip_address
from pathlib import Path
from string import Template
from typing import Protocol, TypeVar

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from companion.cafe.broker_connection import LinkDown
from companion.cafe.counter import Counter
from companion.cafe.figures import CHARTS, MOST_DAYS, SHEETS, Figures, Period, as_csv, names_in
from companion.cafe.phrases import PHRASES
from companion.daemon.addresses import network_addresses
from companion.model.messages import Message, Param, page
from companion.model.rules import Json
from companion.serving import CONTENT_TYPES, browser_language, file_routes, is_own_host, is_own_origin, site_of
from companion.serving.connections import Capacity, Connections
from companion.words import LANGUAGES, SOURCE_LANGUAGE, Words

USUAL_PORT = 8090
TITLE = PHRASES["title"]
NO_SUCH_TABLE = page("There is no such table.")
USUAL_DAYS = 30
MOST_FOULS = 8
_PAGE = Path(__file__).with_name("page")
_BODY_BYTES = 1024
_CAPACITY = Capacity()

T = TypeVar("T")


class Pairing(Protocol):
    """Only a counter with its own broker has this part of the page."""

    def under(self, root: str) -> list[web.RouteDef]: ...
    def notices(self, words: Words) -> list[str]: ...
    def to_json(self, words: Words) -> Json: ...


def words_asked(request: web.Request) -> Words:
    """Of data. The page asks for its language, and other programs get English, whatever their headers say."""
    language = request.query.get("lang", "")
    return Words(language if language in LANGUAGES else SOURCE_LANGUAGE)


def error_text(request: web.Request, message: Message) -> str:
    return Words(browser_language(request, SOURCE_LANGUAGE))(message)


class _Routes:
    def __init__(
        self, counter: Counter, title: Param, language: str = SOURCE_LANGUAGE, pairing: Pairing | None = None
    ) -> None:
        self._language = language
        self._pairing = pairing
        self._counter = counter
        self._title = title
        self._reckoning = asyncio.Lock()

    def under(self, root: str) -> list[web.RouteDef]:
        return [
            web.get(root, self._page),
            web.get(f"{root}static/phrases.js", self._script_phrases),
            *file_routes(f"{root}static/", _PAGE / "static"),
            web.get(f"{root}api/tables", self._tables),
            web.post(f"{root}api/tables/{{id}}/answer", self._order(self._counter.answer)),
            web.post(f"{root}api/tables/{{id}}/forget", self._order(self._counter.forget)),
            web.get(f"{root}api/figures", self._charts),
            web.get(f"{root}{{sheet:{'|'.join(SHEETS)}}}.csv", self._csv),
            *(self._pairing.under(root) if self._pairing else ()),
        ]

    def _phrases(self, request: web.Request) -> dict[str, str]:
        words = Words(browser_language(request, self._language))
        return {"language": words.language, **{key: words(phrase) for key, phrase in PHRASES.items()}}

    async def _page(self, request: web.Request) -> web.Response:
        phrases = {key: escape(phrase) for key, phrase in self._phrases(request).items()}
        text = Template((_PAGE / "index.html").read_text(encoding="utf-8")).substitute(phrases)
        return web.Response(text=text, content_type=CONTENT_TYPES[".html"])

    async def _script_phrases(self, request: web.Request) -> web.Response:
        module = f"export default {json.dumps(self._phrases(request))};"
        return web.Response(text=module, content_type=CONTENT_TYPES[".js"])

    async def _tables(self, request: web.Request) -> web.Response:
        words = words_asked(request)
        tiles, notices = [asdict(tile) for tile in self._counter.tiles(words)], self._counter.notices(words)
        room = {"title": words(self._title), "notices": notices, "tables": tiles}
        if self._pairing:
            return web.json_response(
                {**room, "notices": notices + self._pairing.notices(words), "pairing": self._pairing.to_json(words)}
            )
        return web.json_response(room)

    def _order(self, carry_out: Callable[[str], Awaitable[None]]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            table_id = request.match_info["id"]
            if table_id not in self._counter.room:
                raise web.HTTPNotFound(text=error_text(request, NO_SUCH_TABLE))
            await carry_out(table_id)
            return web.Response(status=web.HTTPNoContent.status_code)

        return handle

    async def _charts(self, request: web.Request) -> web.Response:
        charts = await self._reckon(request, lambda figures: {name: make(figures) for name, make in CHARTS.items()})
        fouls = charts["fouls"][: 1 + MOST_FOULS]
        names = {"names": names_in(fouls, words_asked(request))} if "lang" in request.query else {}
        return web.json_response({**charts, "fouls": fouls, **names})

    async def _csv(self, request: web.Request) -> web.Response:
        name = request.match_info["sheet"]
        body = await self._reckon(request, lambda figures: as_csv(SHEETS[name](figures)))
        saving = {hdrs.CONTENT_DISPOSITION: f'attachment; filename="{name}-{date.today()}.csv"'}
        return web.Response(body=body, content_type="text/csv", charset="utf-8", headers=saving)

    async def _reckon(self, request: web.Request, make: Callable[[Figures], T]) -> T:
        """A year of games takes a while, and a call should not wait for it."""
        period, labels, ledger = _period(request), self._counter.labels(), self._counter.ledger
        async with self._reckoning:
            return await asyncio.to_thread(lambda: make(Figures(period, ledger.games_since(period.start), labels)))


def _period(request: web.Request) -> Period:
    try:
        days = int(request.query.get("days", USUAL_DAYS))
    except ValueError:
        days = 0
    if not 1 <= days <= MOST_DAYS:
        raise web.HTTPBadRequest(text=f"days must be a whole number from 1 to {MOST_DAYS}.")
    return Period(date.today(), days)


def _guard(root: str, extra_hosts: Sequence[str]) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_own_host(request, extra_hosts):
            remedy = "This is not a name of the counter. Use its address, or add the name to [web] extra_hosts."
            raise web.HTTPMisdirectedRequest(text=remedy)
        if not is_own_origin(request):
            raise web.HTTPForbidden(text="Another site's page cannot use the counter.")
        if not secrets.compare_digest(f"{request.path}/"[: len(root)].encode(errors="replace"), root.encode()):
            remedy = error_text(
                request, page("Open this page from the counter's staff page, or by the whole address that it printed.")
            )
            raise web.HTTPForbidden(text=remedy)
        if f"{request.path}/" == root:
            raise web.HTTPFound(root)
        try:
            return await handler(request)
        except (LinkDown, sqlite3.Error, OSError) as error:
            failed = page("That did not work: {why}.", why=error.said if isinstance(error, LinkDown) else str(error))
            raise web.HTTPServiceUnavailable(text=error_text(request, failed)) from None

    return guard


@asynccontextmanager
async def serving(
    counter: Counter,
    listener: socket.socket,
    title: Param,
    extra_hosts: Sequence[str] = (),
    language: str = SOURCE_LANGUAGE,
    pairing: Pairing | None = None,
) -> AsyncIterator[list[str]]:
    """Gives the addresses of the page."""
    host, port = listener.getsockname()[:2]
    root = root_for(host, counter.ledger.key)
    app = web.Application(middlewares=[_guard(root, extra_hosts)], client_max_size=_BODY_BYTES)
    app.add_routes(_Routes(counter, title, language, pairing).under(root))
    async with Connections(_CAPACITY).serving(app, listener):
        hosts = [*network_addresses(), "127.0.0.1"] if ip_address(host).is_unspecified else [host]
        yield [site_of(each, port) + root for each in hosts]


def root_for(host: str, key: str) -> str:
    return "/" if ip_address(host).is_loopback else f"/{key}/"
