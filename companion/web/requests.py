"""Reading what a client sends, all of which is untrusted."""

from __future__ import annotations

import json
from typing import Any, TypeVar

from aiohttp import web

from companion.daemon.api import TableApi
from companion.model.errors import UserError, quoted
from companion.model.messages import page
from companion.model.rules import Json
from companion.referee.inputs import Command
from companion.serving import browser_language
from companion.shell.inputs import CallAnswered, DoWithout
from companion.web.limits import Refusal
from companion.words import Words

T = TypeVar("T")

NOT_FOUND = page("There is nothing here.")


def words_for(request: web.Request, api: TableApi) -> Words:
    """The browser's first language that the table speaks, or else the table's own."""
    return Words(browser_language(request, api.config.settings.table.language))


def parse(text: str | bytes) -> Json:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, dict):
        raise UserError("That is not a JSON object. Send one in UTF-8.")
    return parsed


async def body_of(request: web.Request) -> Json:
    # Another site's form cannot send this type, and its script would need a CORS preflight, which is never granted.
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType
    return parse(await request.read())


def field(body: Json, key: str, kind: type[T]) -> T:
    value: Any = body.get(key)
    if type(value) is not kind:
        raise UserError(f"{quoted(key)} is missing or of the wrong type. Give a {kind.__name__}.")
    return value


def texts(body: Json, key: str) -> list[str]:
    values = field(body, key, list)
    if not all(isinstance(value, str) for value in values):
        raise UserError(f"{quoted(key)} holds something that is not text. List only strings.")
    return values


def order(api: TableApi, command: Command | CallAnswered | DoWithout) -> web.Response:
    if refused := api.give(command):
        raise Refusal(web.HTTPConflict.status_code, refused.message, refused.detail)
    return web.json_response({})
