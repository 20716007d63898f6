"""The connection profiles that the table hands to NetworkManager. See nm-settings-dbus(5)."""

from __future__ import annotations

import socket
import zlib
from uuid import uuid4

from companion.appliance.wifi.bus import Typed
from companion.appliance.wifi.networks import Choice, Security
from companion.shell.wifi import OwnNetwork

OWN_ID = "companion-own-network"
JOINED_PREFIX = "companion-wifi-"
OWN_ADDRESS = "10.42.77.1"
OWN_PREFIX = 23
"""systemd/wifi/root/etc/NetworkManager/dnsmasq-shared.d/companion.conf names the same network."""
WIRELESS = "802-11-wireless"
SECURITY = "802-11-wireless-security"

Settings = dict[str, dict[str, Typed]]

_KEY_MANAGEMENT = {Security.WPA2: "wpa-psk", Security.WPA3: "sae", Security.ENHANCED_OPEN: "owe"}
_CHANNELS = (1, 6, 11)
_POWERSAVE_OFF = 2
_PMF_OFF = 1
_PROHIBIT = 8


def _text(value: str) -> Typed:
    return Typed("s", value)


def joining_profile(choice: Choice, is_hidden: bool) -> Settings:
    uuid = str(uuid4())
    settings: Settings = {
        # The id becomes a file's name, so the network's name stays out of it.
        "connection": {"id": _text(JOINED_PREFIX + uuid[:8]), "uuid": _text(uuid), "type": _text(WIRELESS)},
        WIRELESS: {
            "ssid": Typed("ay", choice.ssid),
            "mode": _text("infrastructure"),
            "hidden": Typed("b", is_hidden),
            # A dozing radio answers phones late.
            "powersave": Typed("u", _POWERSAVE_OFF),
        },
        # The panel's codes need an IPv4 address, so IPv6 alone is no success.
        "ipv4": {"method": _text("auto"), "may-fail": Typed("b", False)},
        "ipv6": {"method": _text("auto")},
    }
    if choice.security in _KEY_MANAGEMENT:
        settings[SECURITY] = {"key-mgmt": _text(_KEY_MANAGEMENT[choice.security])}
    if choice.security.has_password:
        settings[SECURITY]["psk"] = _text(choice.password)
    return settings


def own_profile(own: OwnNetwork, interface: str) -> Settings:
    # NetworkManager would route guests into any other network of the table's. The kernel looks for the table's own
    # addresses before it comes to this rule, which refuses all else that arrives by radio.
    no_way_through = {
        "family": Typed("i", int(socket.AF_INET)),
        "priority": Typed("u", 10),
        "iifname": _text(interface),
        "action": Typed("y", _PROHIBIT),
    }
    return {
        "connection": {
            "id": _text(OWN_ID),
            "uuid": _text(str(uuid4())),
            "type": _text(WIRELESS),
            "autoconnect": Typed("b", False),
        },
        WIRELESS: {
            "ssid": Typed("ay", own.name.encode()),
            "mode": _text("ap"),
            "band": _text("bg"),
            # These are allowed in every country, and a café's tables spread out over them.
            "channel": Typed("u", _CHANNELS[zlib.crc32(own.name.encode()) % len(_CHANNELS)]),
        },
        SECURITY: {
            "key-mgmt": _text("wpa-psk"),
            "psk": _text(own.password),
            "proto": Typed("as", ["rsn"]),
            "pairwise": Typed("as", ["ccmp"]),
            "group": Typed("as", ["ccmp"]),
            # The radios of the smaller Pis cannot open a network with protected management frames.
            "pmf": Typed("i", _PMF_OFF),
        },
        "ipv4": {
            "method": _text("shared"),
            "address-data": Typed("aa{sv}", [{"address": _text(OWN_ADDRESS), "prefix": Typed("u", OWN_PREFIX)}]),
            "routing-rules": Typed("aa{sv}", [no_way_through]),
        },
        "ipv6": {"method": _text("disabled")},
    }
