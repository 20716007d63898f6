"""Everything behind the PIN."""

from __future__ import annotations

import asyncio
import math
from typing import cast

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from companion.daemon.api import TableApi
from companion.games import GAMES, find_game
from companion.model.edits import Overtaken
from companion.model.messages import Message, name, page
from companion.model.rules import Json
from companion.referee.events import Refused
from companion.screens.lettering import lacking
from companion.shell.faults import wording
from companion.shell.inputs import CallAnswered, DoWithout, PutAway
from companion.web.forms import edits_to, staff_forms
from companion.web.limits import Allowance, Limits, Refusal
from companion.web.past_games import NUMBER, PAGE, page_of_games
from companion.web.requests import body_of, field, order, texts, words_for
from companion.web.responses import board_json, summary_json
from companion.web.sessions import SESSION_MS, Sessions

COOKIE = "companion-staff"
PREFIX = "/api/staff"

_UNSAVED = page("Not saved: the table's disk is full or locked. The change holds, but a restart may undo it.")


class Staff:
    def __init__(self, api: TableApi, limits: Limits) -> None:
        self._api = api
        self._sessions = Sessions(api)
        self._guesses = Allowance(limits.guesses)

    def routes(self, further: list[web.RouteDef]) -> list[web.RouteDef]:
        locked: list[tuple[str, str, Handler]] = [
            ("POST", "/sign-out", self._sign_out),
            ("POST", "/pin", self._change_pin),
            ("GET", "/settings", self._settings),
            ("POST", "/settings", self._change_settings),
            ("GET", "/boards", self._boards),
            ("GET", "/health", self._health),
            ("POST", "/masks", self._change_masks),
            ("POST", "/position", self._correct),
            ("POST", "/undo", self._undo),
            ("POST", "/answer-call", self._answer_call),
            ("POST", "/do-without", self._do_without),
            ("POST", "/put-away", self._put_away),
            ("GET", "/recordings", self._recordings),
            ("GET", f"/recordings/{NUMBER}/{{sitting:[0-9]{{1,4}}}}", self._recording),
            *((route.method, route.path, cast(Handler, route.handler)) for route in further),
        ]
        routes = [web.route(method, PREFIX + path, self._behind_the_pin(handler)) for method, path, handler in locked]
        return [web.post(f"{PREFIX}/sign-in", self._sign_in), *routes]

    def _behind_the_pin(self, handler: Handler) -> Handler:
        async def checked(request: web.Request) -> web.StreamResponse:
            if not self._sessions.is_open(request.cookies.get(COOKIE, "")):
                raise Refusal(web.HTTPUnauthorized.status_code, page("Enter the staff PIN."))
            return await handler(request)

        return checked

    # Signing in

    async def _sign_in(self, request: web.Request) -> web.Response:
        pin = field(await body_of(request), "pin", str)
        if not self._api.config.has_pin:
            raise Refusal(web.HTTPForbidden.status_code, page("No PIN is set yet. Set one on the table's panel."))
        self._guesses.check(request.remote)
        verdict = self._api.try_pin(pin.strip())
        if verdict.accepted:
            return self._signed_in(web.json_response({}))
        if verdict.wait_ms:
            # Staff who try during a guest's wait must not earn their own address a wait.
            seconds = math.ceil(verdict.wait_ms / 1000)
            raise Refusal(web.HTTPTooManyRequests.status_code, _locked(seconds), retry_seconds=seconds)
        self._guesses.spend(request.remote)
        raise Refusal(web.HTTPForbidden.status_code, page("That is not the PIN."))

    def _signed_in(self, response: web.Response) -> web.Response:
        token, seconds = self._sessions.open(), SESSION_MS // 1000
        response.set_cookie(COOKIE, token, max_age=seconds, path=PREFIX, httponly=True, samesite="Strict")
        return response

    async def _sign_out(self, request: web.Request) -> web.Response:
        self._sessions.close(request.cookies[COOKIE])
        response = web.json_response({})
        response.del_cookie(COOKIE, path=PREFIX)
        return response

    async def _change_pin(self, request: web.Request) -> web.Response:
        self._api.config.set_pin(field(await body_of(request), "pin", str).strip())
        return self._signed_in(self._done(request, self._api.config.unsaved))

    def _done(
        self, request: web.Request, unsaved: str | None, refused: Refused | None = None, caveat: Message | None = None
    ) -> web.Response:
        """The answer to any change. `unsaved` is the disk's reason for refusing it, and `warning` is for the page."""
        if refused:
            raise Refusal(web.HTTPConflict.status_code, refused.message, refused.detail)
        warning = _UNSAVED if unsaved else caveat
        return web.json_response({"unsaved": unsaved, "warning": warning and words_for(request, self._api)(warning)})

    # The table

    async def _settings(self, request: web.Request) -> web.Response:
        words = words_for(request, self._api)
        return web.json_response({"forms": [form.to_json(words) for form in staff_forms(self._api.config.settings)]})

    async def _change_settings(self, request: web.Request) -> web.Response:
        sections, config = dict(await body_of(request)), self._api.config
        seen = _seen(sections) or {}
        sections.pop("seen", None)
        config.change(edits := edits_to(config.settings, sections, seen))
        letters = lacking(config.settings.table.name) if "name" in edits.get("table", {}) else ""
        boxes = page("Saved, but the table's display cannot draw {letters}, and shows boxes instead.", letters=letters)
        return self._done(request, config.unsaved, caveat=boxes if letters else None)

    async def _boards(self, request: web.Request) -> web.Response:
        words, settings = words_for(request, self._api), self._api.config.settings
        boards = [board_json(GAMES[game], settings.games[game].layout, words) for game in self._api.games()]
        current = self._api.current()
        return web.json_response({"boards": boards, "playing": current and current.setup.game})

    async def _health(self, request: web.Request) -> web.Response:
        api, words = self._api, words_for(request, self._api)
        status = api.status()
        faults: list[Json] = [
            {
                "summary": words(wording(fault).summary),
                "remedy": words(wording(fault).remedy),
                "game": fault.game,
                "cell": fault.cell,
            }
            for fault in status.faults
        ]
        faults += [
            {
                "summary": words(page("A piece is missing: {piece}", piece=name(piece.name))),
                "remedy": words(page("It holds a magnet, so find it before a child does.")),
                "game": game,
            }
            for game, piece in status.missing
        ]
        # A fault is named for one game, but shows on the map of every game that uses the sensor.
        faulty = {cell.wire for f in status.faults if f.cell and (cell := api.board(f.game).cell.get(f.cell))}
        sensors = {
            game: {
                "levels": api.levels(game),
                "masks": sorted(api.config.masks(game)),
                "faulty": [cell.name for cell in api.board(game).cells if cell.wire in faulty],
            }
            for game in api.games()
        }
        waiting = status.awaited is not None
        return web.json_response({"calling": status.calling, "waiting": waiting, "faults": faults, "sensors": sensors})

    async def _change_masks(self, request: web.Request) -> web.Response:
        body, config = await body_of(request), self._api.config
        game, cells = find_game(field(body, "game", str)).name, set(texts(body, "cells"))
        now = config.masks(game)
        seen = set(texts(body, "seen")) if "seen" in body else now
        config.set_masks(game, (now - (seen - cells)) | (cells - seen))
        return self._done(request, config.unsaved)

    async def _answer_call(self, request: web.Request) -> web.Response:
        return order(self._api, CallAnswered(self._api.now))

    # The game

    async def _do_without(self, request: web.Request) -> web.Response:
        """One press covers all the lost modules, since the page lists them all."""
        self._check_waiting()
        for _ in self._api.status().faults:
            self._api.give(DoWithout(self._api.now))
        return self._done(request, None)

    async def _put_away(self, request: web.Request) -> web.Response:
        self._check_waiting()
        self._api.give(PutAway(self._api.now))
        return self._done(request, self._api.unsaved_games())

    def _check_waiting(self) -> None:
        if self._api.status().awaited is None:
            raise Refusal(web.HTTPConflict.status_code, page("The game is no longer waiting for a module."))

    async def _correct(self, request: web.Request) -> web.Response:
        body, current = await body_of(request), self._api.current()
        position, seen = field(body, "position", dict), _seen(body)
        if current and body.get("id", current.id) != current.id:
            raise Overtaken
        # Giving someone the turn would drop any throw that has come since, though the position may look the same.
        if seen and position.get("turn", seen.get("turn")) != seen.get("turn") and self._has_moved_on(body):
            raise Overtaken
        refused = self._api.correct(position, seen)
        return self._done(request, self._api.unsaved_games(), refused)

    async def _undo(self, request: web.Request) -> web.Response:
        if self._has_moved_on(await body_of(request) if request.can_read_body else {}):
            raise Refusal(web.HTTPConflict.status_code, page("The game has moved on. Look again before taking back."))
        refused = self._api.take_back()
        return self._done(request, self._api.unsaved_games(), refused)

    def _has_moved_on(self, body: Json) -> bool:
        """Whether the game differs from what the page showed, as far as the request tells of that."""
        current, view = self._api.current(), self._api.view()
        if current is None or view is None:
            return False
        now = {"id": current.id, "revision": current.revision, "seen": {**view.standing, "turn": view.turn}}
        return any(key in body and field(body, key, type(value)) != value for key, value in now.items())

    async def _recordings(self, request: web.Request) -> web.Response:
        words, games = words_for(request, self._api), page_of_games(request, self._api)
        listed = []
        for stored in games:
            # Finding one game's recordings lists the whole folder, so let a scan run between games.
            await asyncio.sleep(0)
            stored_matches = len(self._api.recordings(stored.number))
            links = [
                f"{PREFIX}/recordings/{stored.number}/{stored_match + 1}" for stored_match in range(stored_matches)
            ]
            listed.append({**summary_json(stored, words), "recordings": links})
        return web.json_response({"games": listed, "more": len(games) == PAGE})

    async def _recording(self, request: web.Request) -> web.Response:
        paths = dict(enumerate(self._api.recordings(int(request.match_info["number"])), 1))
        try:
            path = paths[int(request.match_info["sitting"])]
            content = await asyncio.to_thread(path.read_bytes)
        except (KeyError, OSError):
            raise web.HTTPNotFound from None
        headers = {hdrs.CONTENT_DISPOSITION: f'attachment; filename="{path.name}"'}
        return web.Response(body=content, content_type="application/gzip", headers=headers)


def _seen(body: Json) -> Json | None:
    return field(body, "seen", dict) if "seen" in body else None


def _locked(seconds: int) -> Message:
    return page(
        "Too many wrong PINs. Wait {seconds} s, or enter the PIN on the table's panel and then sign in here.",
        seconds=seconds,
    )
