"""The staff page's Network and Upkeep tabs. Each part has its routes, which lie behind the PIN, and its phrases."""

from __future__ import annotations

from aiohttp import web

from companion.appliance.services import Services
from companion.daemon.api import TableApi
from companion.web.upkeep import backup, counter, help, updates, wifi

PHRASES = wifi.PHRASES | counter.PHRASES | backup.PHRASES | updates.PHRASES | help.PHRASES


def upkeep_routes(api: TableApi, services: Services) -> list[web.RouteDef]:
    """Their paths follow the staff's prefix."""
    parts = (wifi.routes, counter.routes, backup.routes, updates.routes, help.routes)
    return [route for routes in parts for route in routes(api, services)]
