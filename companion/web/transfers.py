"""Files too large for memory, on their way from and to a browser."""

from __future__ import annotations

import asyncio
import os
import re
import shutil
import time
import unicodedata
from collections.abc import Awaitable
from pathlib import Path
from typing import TypeVar

from aiohttp import hdrs, web

from companion.model.messages import page
from companion.serving.connections import keep_open
from companion.web.limits import Refusal

T = TypeVar("T")

_CHUNK_BYTES = 65_536
_PROLONG_SECONDS = 1
_SPARE_BYTES = 50_000_000
"""An upload must leave this much of the disk to the games."""
_NO_ROOM = page("The table has no room for that file. Lower the limit on recordings, or use a larger card.")


async def receive_file(request: web.Request, path: Path, most_bytes: int) -> None:
    """Saves the request's body at `path`, which must be free. If that fails halfway, nothing is left there."""
    # As with JSON, another site's form cannot send this type.
    if request.content_type != "application/octet-stream":
        raise web.HTTPUnsupportedMediaType
    if request.content_length is None:
        raise web.HTTPLengthRequired
    if request.content_length > most_bytes:
        too_large = page("That file is too large: the limit is {size} MB. Choose another.", size=most_bytes // 10**6)
        raise Refusal(web.HTTPRequestEntityTooLarge.status_code, too_large)
    try:
        if request.content_length + _SPARE_BYTES > shutil.disk_usage(path.parent).free:
            raise Refusal(web.HTTPInsufficientStorage.status_code, _NO_ROOM)
        await _save(request, path)
    except ConnectionError:
        raise
    except OSError as error:
        raise Refusal(web.HTTPInsufficientStorage.status_code, _NO_ROOM, str(error)) from None


async def _save(request: web.Request, path: Path) -> None:
    with await asyncio.to_thread(path.open, "xb") as file:
        try:
            async for chunk in request.content.iter_chunked(_CHUNK_BYTES):
                await asyncio.to_thread(file.write, chunk)
                keep_open(request)
            await asyncio.to_thread(file.flush)
        except BaseException:
            path.unlink(missing_ok=True)
            raise


async def kept_open(request: web.Request, work: Awaitable[T]) -> T:
    """Awaits slow work of the table's. A client that is slow to send its request still runs out of time."""

    async def prolong() -> None:
        while True:
            await asyncio.sleep(_PROLONG_SECONDS)
            if request.content.is_eof():
                keep_open(request)

    prolonging = asyncio.ensure_future(prolong())
    try:
        return await work
    finally:
        prolonging.cancel()


def download_name(table: str, ending: str) -> str:
    """Such as "cafe-window-2025-06-01.zip", in letters that every browser and disk can take."""
    letters = unicodedata.normalize("NFKD", table).encode("ascii", "ignore").decode().lower()
    return "-".join([*(re.findall("[a-z0-9]+", letters) or ["table"]), time.strftime("%Y-%m-%d")]) + ending


async def send_file(request: web.Request, path: Path, name: str) -> web.StreamResponse:
    """Offers it as a download called `name`, which must be plain ASCII. The file may be deleted afterwards."""
    with await asyncio.to_thread(path.open, "rb") as file:
        response = web.StreamResponse(headers={hdrs.CONTENT_DISPOSITION: f'attachment; filename="{name}"'})
        response.content_length = os.fstat(file.fileno()).st_size
        await response.prepare(request)
        while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
            await response.write(chunk)
            keep_open(request)
    return response
