"""What the table asks of NetworkManager, by its D-Bus interface. Every call may raise BusError."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from companion.appliance.wifi.bus import DEVICE, SERVICE, Bus, BusError, Typed
from companion.appliance.wifi.networks import SAE, Nearby, security_of
from companion.appliance.wifi.profiles import JOINED_PREFIX, OWN_ID, WIRELESS, Settings
from companion.shell.wifi import Link, Trouble

ROOT = "/org/freedesktop/NetworkManager"
PERMISSIONS = ("network-control", "settings.modify.system", "wifi.scan", "wifi.share.protected")
ACTIVATION_SECONDS = 90
SCAN_SECONDS = 15
_POLL_SECONDS = 0.5
_NOTHING = "/"
_RADIO = f"{DEVICE}.Wireless"
_ACTIVE = f"{SERVICE}.Connection.Active"
_PROFILE = f"{SERVICE}.Settings.Connection"
_WIFI_DEVICE = 2
_TO_DISK = 0x1
_LOWER_UP = 0x2
# NMDeviceState
_UNMANAGED, _UNAVAILABLE, _DISCONNECTED, _ACTIVATED, _FAILED = 10, 20, 30, 100, 120
# NMActiveConnectionState
_IS_UP, _IS_DOWN = 2, 4
# NMDeviceStateReason. After a refused password NetworkManager asks for another, and fails because nobody gives one.
_TROUBLES = {7: Trouble.WRONG_PASSWORD, 53: Trouble.OUT_OF_REACH} | dict.fromkeys(
    (5, 6, 15, 16, 17), Trouble.NO_ADDRESS
)

Sleep = Callable[[float], Awaitable[None]]

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Profile:
    path: str
    id: str
    ssid: bytes
    is_client: bool
    is_hidden: bool
    autoconnects: bool
    last_used: int

    @property
    def is_own_network(self) -> bool:
        return self.id == OWN_ID

    @property
    def was_made_here(self) -> bool:
        return self.id.startswith(JOINED_PREFIX)


@dataclass(frozen=True, slots=True)
class Radio:
    path: str
    interface: str
    state: int
    activation: str
    profile: Profile | None
    """The one that is up, or on its way up."""
    has_carrier: bool

    @property
    def is_up(self) -> bool:
        """NetworkManager can miss that a router has gone, and go on calling the radio connected."""
        has_lost_its_router = self.profile is not None and self.profile.is_client and not self.has_carrier
        return self.state == _ACTIVATED and not has_lost_its_router

    @property
    def is_trying(self) -> bool:
        return _DISCONNECTED < self.state < _ACTIVATED


class NetworkManager:
    def __init__(self, bus: Bus, sleep: Sleep) -> None:
        self._bus = bus
        self._sleep = sleep
        self._failures: dict[str, int] = {}
        # A device forgets why it failed a moment later, so only the signal can tell.
        bus.on_state = self._note_state

    def _note_state(self, device: str, state: int, reason: int) -> None:
        if state == _FAILED:
            self._failures[device] = reason

    async def _properties(self, path: str, interface: str) -> dict[str, Any]:
        """Empty for an object that has gone."""
        if path == _NOTHING:
            return {}
        return await self._unless_gone(path, "org.freedesktop.DBus.Properties", "GetAll", "s", interface)

    async def _unless_gone(self, path: str, interface: str, member: str, *arguments: Any) -> dict[str, Any]:
        try:
            return dict((await self._bus.call(path, interface, member, *arguments))[0])
        except BusError as error:
            if error.is_gone:
                return {}
            raise

    # Looking

    async def is_allowed(self) -> bool:
        (granted,) = await self._bus.call(ROOT, SERVICE, "GetPermissions")
        return all(granted.get(f"{SERVICE}.{permission}") == "yes" for permission in PERMISSIONS)

    async def radio(self) -> Radio | Link:
        """The radio to use, or why there is none. Of several, one that is in use counts first."""
        manager = await self._properties(ROOT, SERVICE)
        devices = {path: await self._properties(path, DEVICE) for path in manager.get("Devices", ())}
        radios = [path for path, device in devices.items() if device.get("DeviceType") == _WIFI_DEVICE]
        if not radios:
            return Link.NO_RADIO
        if not (manager["WirelessEnabled"] and manager["WirelessHardwareEnabled"]):
            return Link.BLOCKED
        path = max(radios, key=lambda each: devices[each]["State"])
        device = devices[path]
        if device["State"] <= _UNMANAGED:
            return Link.UNMANAGED
        if device["State"] == _UNAVAILABLE:
            return Link.NO_RADIO
        active = await self._properties(device["ActiveConnection"], _ACTIVE)
        profile = await self._profile(active["Connection"]) if active else None
        has_carrier = bool(device["InterfaceFlags"] & _LOWER_UP)
        return Radio(path, device["Interface"], device["State"], device["ActiveConnection"], profile, has_carrier)

    async def known(self) -> list[Profile]:
        """The stored networks, the last used first."""
        (paths,) = await self._bus.call(f"{ROOT}/Settings", f"{SERVICE}.Settings", "ListConnections")
        profiles = [await self._profile(path) for path in paths]
        return sorted((each for each in profiles if each and each.is_client), key=lambda each: -each.last_used)

    async def _profile(self, path: str) -> Profile | None:
        settings = await self._unless_gone(path, _PROFILE, "GetSettings")
        if WIRELESS not in settings:
            return None
        general, wireless = settings["connection"], settings[WIRELESS]
        return Profile(
            path,
            general["id"],
            bytes(wireless.get("ssid", b"")),
            is_client=wireless.get("mode", "infrastructure") == "infrastructure",
            is_hidden=wireless.get("hidden", False),
            autoconnects=general.get("autoconnect", True),
            last_used=general.get("timestamp", 0),
        )

    async def scan(self, radio: Radio) -> list[Nearby]:
        """The strongest first. It cannot be done while the own network is open."""
        before, asked = (await self._properties(radio.path, _RADIO)).get("LastScan"), False
        for _ in range(int(SCAN_SECONDS / _POLL_SECONDS)):
            if not asked:
                # A radio that is busy refuses for the moment.
                with suppress(BusError):
                    await self._bus.call(radio.path, _RADIO, "RequestScan", "a{sv}", {})
                    asked = True
            await self._sleep(_POLL_SECONDS)
            if (await self._properties(radio.path, _RADIO)).get("LastScan") != before:
                break
        return await self._heard(radio)

    async def _heard(self, radio: Radio) -> list[Nearby]:
        heard = []
        for path in (await self._properties(radio.path, _RADIO)).get("AccessPoints", ()):
            point = await self._properties(path, f"{SERVICE}.AccessPoint")
            if bytes(point.get("Ssid", b"")).strip(b"\0"):
                offered = point["WpaFlags"] | point["RsnFlags"]
                security = security_of(point["Flags"], offered)
                heard.append(Nearby(bytes(point["Ssid"]), security, point["Strength"], bool(offered & SAE)))
        strongest = {(each.ssid, each.security): each for each in sorted(heard, key=lambda each: each.strength)}
        return sorted(strongest.values(), key=lambda each: -each.strength)

    # Changing

    async def try_new(self, radio: Radio, settings: Settings) -> Trouble | None:
        """The profile is volatile: it is never on the disk, and NetworkManager drops it as soon as it is down."""
        self._failures.clear()
        arguments = settings, radio.path, _NOTHING, {"persist": Typed("s", "volatile")}
        _, activation, _ = await self._bus.call(
            ROOT, SERVICE, "AddAndActivateConnection2", "a{sa{sv}}ooa{sv}", *arguments
        )
        return await self._outcome(radio, activation, settings[WIRELESS]["ssid"].value)

    async def try_known(self, radio: Radio, profile: Profile) -> Trouble | None:
        self._failures.clear()
        if radio.profile and radio.profile.path == profile.path and (radio.is_trying or radio.is_up):
            return await self._outcome(radio, radio.activation, profile.ssid)
        try:
            answer = await self._bus.call(
                ROOT, SERVICE, "ActivateConnection", "ooo", profile.path, radio.path, _NOTHING
            )
        except BusError as error:
            # It may be meant for another radio, or for another user.
            log.info("NetworkManager would not use a stored network: %s", error.name)
            return Trouble.FAILED
        return await self._outcome(radio, answer[0], profile.ssid)

    async def _outcome(self, radio: Radio, activation: str, ssid: bytes) -> Trouble | None:
        for _ in range(int(ACTIVATION_SECONDS / _POLL_SECONDS)):
            await self._sleep(_POLL_SECONDS)
            state = (await self._properties(activation, _ACTIVE)).get("State", _IS_DOWN)
            if state == _IS_UP:
                return None
            if state == _IS_DOWN:
                reason = self._failures.get(radio.path, 0)
                log.info("A Wi-Fi connection failed. NetworkManager gives reason %d.", reason)
                return await self._trouble(radio, reason, ssid)
        await self.deactivate(activation)
        return Trouble.FAILED

    async def _trouble(self, radio: Radio, reason: int, ssid: bytes) -> Trouble:
        trouble = _TROUBLES.get(reason, Trouble.FAILED)
        # WPA3 checks the password before it lets a radio in, and NetworkManager then says that it found no network.
        heard = await self._heard(radio) if trouble is Trouble.OUT_OF_REACH else []
        return Trouble.WRONG_PASSWORD if any(each.ssid == ssid and each.offers_wpa3 for each in heard) else trouble

    async def deactivate(self, activation: str) -> None:
        if await self._properties(activation, _ACTIVE):
            await self._bus.call(ROOT, SERVICE, "DeactivateConnection", "o", activation)
        for _ in range(int(SCAN_SECONDS / _POLL_SECONDS)):
            if (await self._properties(activation, _ACTIVE)).get("State", _IS_DOWN) == _IS_DOWN:
                return
            await self._sleep(_POLL_SECONDS)

    async def is_stored(self, profile: Profile) -> bool:
        return not (await self._properties(profile.path, _PROFILE)).get("Unsaved")

    async def store(self, profile: Profile, settings: Settings) -> None:
        """Empty settings keep those that it has. NetworkManager has marked it hidden if its list lacked the name."""
        await self._bus.call(profile.path, _PROFILE, "Update2", "a{sa{sv}}ua{sv}", settings, _TO_DISK, {})

    async def delete(self, profile: Profile) -> None:
        await self._bus.call(profile.path, _PROFILE, "Delete")
