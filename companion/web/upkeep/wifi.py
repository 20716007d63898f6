"""The staff page's Wi-Fi card. A network's name is any bytes, so it travels as hex beside a text for showing."""

from __future__ import annotations

from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from companion.appliance.services import Services
from companion.appliance.wifi import Wifi
from companion.appliance.wifi.networks import UNSUPPORTED, Choice, Security, name_of
from companion.daemon.api import TableApi
from companion.model.errors import UserError
from companion.model.messages import Message, page
from companion.model.rules import Json
from companion.shell.wifi import LINK_WORDS, TROUBLE_WORDS, Link
from companion.web.requests import body_of, field, words_for
from companion.words import Words

MOST_LISTED = 40

PHRASES: dict[str, Message] = {
    "wifi": page("Wi-Fi"),
    "wifi_known": page("Saved networks"),
    "wifi_nearby": page("Networks nearby"),
    "wifi_none_nearby": page("None found so far."),
    "wifi_looking": LINK_WORDS[Link.SEARCHING],
    "wifi_look": page("Search again"),
    "wifi_other": page("Hidden network"),
    "wifi_name": page("Network name"),
    "wifi_security": page("Security"),
    "wifi_open": page("No password"),
    "wifi_password": page("Password"),
    "wifi_show_password": page("Show the password"),
    "wifi_join": page("Join"),
    "wifi_forget": page("Forget"),
    "wifi_cancel": page("Cancel"),
    "wifi_go_on": page("Go ahead"),
    "wifi_signal": page("Signal"),
    "wifi_keep_own": page("Keep to the table's own network"),
    "wifi_keep_own_help": page("For a place without Wi-Fi, or where phones on the Wi-Fi cannot reach each other."),
    "wifi_before_joining": page(
        "This page may lose the table now. Watch the table's panel: within two minutes it shows the new address, or "
        "what went wrong. If joining fails, the table goes back to the network that it is on now."
    ),
    "wifi_before_looking": page(
        "To look, the table closes its own network for about 20 seconds. Join it again if your phone does not."
    ),
    "wifi_before_leaving": page("This page may lose the table now. The table's panel shows how to reach it again."),
    "wifi_before_forgetting": page("To use this network again, you will need its password."),
    "wifi_game_is_on": page(
        "A game is on, and its phones will lose the table too. The panel stays with the game, so better wait."
    ),
    "wifi_lost": page("The table is out of this phone's reach. Its panel shows where it is now."),
}


def routes(api: TableApi, services: Services) -> list[web.RouteDef]:
    wifi = services.wifi

    async def state(request: web.Request) -> web.Response:
        return web.json_response(_state(api, wifi, words_for(request, api)))

    def asking(deed: Callable[[Json], None]) -> Handler:
        async def handler(request: web.Request) -> web.Response:
            deed(await body_of(request))
            return await state(request)

        return handler

    return [
        web.get("/wifi", state),
        web.post("/wifi/join", asking(lambda body: _join(wifi, body))),
        web.post("/wifi/forget", asking(lambda body: wifi.forget(_ssid(body)))),
        web.post("/wifi/scan", asking(lambda _: wifi.look_around())),
        web.post("/wifi/own", asking(lambda body: wifi.keep_own(field(body, "keep", bool)))),
    ]


def _join(wifi: Wifi, body: Json) -> None:
    if "security" not in body:
        wifi.rejoin(_ssid(body))
        return
    if (security := field(body, "security", str)) not in list(Security):
        raise UserError(f'"security" is not a kind I know. Give one of: {", ".join(Security)}.')
    wifi.join(Choice(_ssid(body), Security(security), field(body, "password", str) if "password" in body else ""))


def _ssid(body: Json) -> bytes:
    text = field(body, "ssid", str)
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise UserError('"ssid" is not hexadecimal. Give two digits for each byte of the name.') from None


def _state(api: TableApi, wifi: Wifi, words: Words) -> Json:
    status = wifi.status
    setback = status.setback and {"name": status.setback.network, "why": words(TROUBLE_WORDS[status.setback.trouble])}
    known = [
        {
            "ssid": ssid.hex(),
            "name": name_of(ssid),
            "in_use": (status.link, status.network) == (Link.JOINED, name_of(ssid)),
        }
        for ssid in dict.fromkeys(profile.ssid for profile in wifi.known)
    ]
    nearby = [
        {
            "ssid": each.ssid.hex(),
            "name": name_of(each.ssid),
            "security": each.security,
            "strength": each.strength,
            "unsupported": words(UNSUPPORTED[each.security]) if each.security in UNSUPPORTED else None,
        }
        for each in wifi.nearby[:MOST_LISTED]
    ]
    return {
        "link": status.link,
        "text": words(LINK_WORDS[status.link]),
        "remark": wifi.remark and words(wifi.remark),
        "usable": status.link.is_usable,
        "busy": wifi.is_busy,
        "playing": api.status().playing is not None,
        "name": status.own.name if status.own else status.network,
        "own_password": status.own and status.own.password,
        "addresses": [] if status.link.is_changing else status.addresses,
        "keeps_own": status.keeps_own,
        "setback": setback,
        "known": known,
        "nearby": nearby,
    }
