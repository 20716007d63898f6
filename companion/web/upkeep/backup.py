from __future__ import annotations

from aiohttp import web

from companion.appliance.services import Services
from companion.daemon.api import TableApi
from companion.model.messages import Message

PHRASES: dict[str, Message] = {}


def routes(api: TableApi, services: Services) -> list[web.RouteDef]:
    return []
