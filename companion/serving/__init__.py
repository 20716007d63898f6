"""What a table's web server and the counter's have in common."""

from __future__ import annotations

import os
import socket
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from companion.words import LANGUAGES

CONTENT_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}

_OWN_ADDRESSES = ("127.0.0.1", "::1")
_SHARED_FILES = Path(__file__).with_name("static")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Server": "companion",
}


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault(hdrs.CACHE_CONTROL, "no-store")


def _as_typed(address: str) -> str:
    """A socket that takes both kinds of address writes an IPv4 one as IPv6."""
    return address.removeprefix("::ffff:") if "." in address else address


def is_own_computer(address: str | None) -> bool:
    return _as_typed(address or "") in _OWN_ADDRESSES


def is_own_host(request: web.Request, extra_hosts: Iterable[str]) -> bool:
    """Another site can point a name of its own at this computer, and its pages would then count as ours."""
    own_name = socket.gethostname().lower()
    reached = request.get_extra_info("sockname") or ("",)
    known = {*_OWN_ADDRESSES, "localhost", own_name, f"{own_name}.local", _as_typed(reached[0]), *extra_hosts}
    try:
        asked = urlsplit(f"//{request.headers.get(hdrs.HOST, '')}").hostname
    except ValueError:
        return False
    return asked is not None and asked.rstrip(".") in known


def is_own_origin(request: web.Request) -> bool:
    """Browsers name the page behind every POST and WebSocket. Other programs need not."""
    origin, host = request.headers.get(hdrs.ORIGIN), request.host.lower()
    return origin is None or origin.lower() in (f"http://{host}", f"https://{host}")


def browser_language(request: web.Request, otherwise: str) -> str:
    """The browser's first language that we speak."""
    accepted = request.headers.get(hdrs.ACCEPT_LANGUAGE, "").lower().split(",")
    codes = (tag.partition(";")[0].partition("-")[0].strip() for tag in accepted)
    return next((code for code in codes if code in LANGUAGES), otherwise)


def file_handler(path: Path) -> Handler:
    content = cache(path.read_bytes)

    async def serve(request: web.Request) -> web.Response:
        return web.Response(body=content(), content_type=CONTENT_TYPES[path.suffix], charset="utf-8")

    return serve


def file_routes(root: str, folder: Path) -> list[web.RouteDef]:
    """A route for each file, so that no path from outside is ever opened. Both servers' shared files join them."""
    return [
        web.get(root + path.relative_to(source).as_posix(), file_handler(path))
        for source in (_SHARED_FILES, folder)
        for path in sorted(source.rglob("*"))
        if path.suffix in CONTENT_TYPES
    ]


def listen(host: str, number: int) -> socket.socket:
    """Raises OSError, which `cause_of` puts into words."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, number), family=family, dualstack_ipv6=host == "::")


def cause_of(error: OSError) -> str:
    return os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"


def site_of(host: str, number: int) -> str:
    return f"http://[{host}]:{number}" if ":" in host else f"http://{host}:{number}"
