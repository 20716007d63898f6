"""A stand-in for NetworkManager with one radio, answering the same D-Bus calls.

Its states, reasons and error names are those of NetworkManager 1.42 on simulated radios, and are spelt out here so that
a slip in the daemon shows.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from companion.appliance.wifi.bus import BusError, StateListener, Typed, rewrapped
from companion.simulation.electronics.routers import Router

NAME = "org.freedesktop.NetworkManager"
ROOT = "/org/freedesktop/NetworkManager"
RADIO = f"{ROOT}/Devices/2"
WIRELESS, SECURITY = "802-11-wireless", "802-11-wireless-security"
UNMANAGED, UNAVAILABLE, DISCONNECTED, CONFIGURING, ACTIVATED, FAILED = 10, 20, 30, 50, 100, 120
NO_IP_CONFIG, NO_SECRETS, SUPPLICANT_TIMEOUT, SSID_NOT_FOUND = 5, 7, 11, 53
SCAN_SECONDS = 3
_SECONDS = {None: 3, NO_SECRETS: 5, SSID_NOT_FOUND: 25, SUPPLICANT_TIMEOUT: 25, NO_IP_CONFIG: 45}
_PERMISSIONS = ("network-control", "settings.modify.system", "wifi.scan", "wifi.share.protected")
_SIGNATURES = {bool: "b", int: "u", str: "s", bytes: "ay"}

Settings = dict[str, dict[str, Any]]


@dataclass(eq=False)
class StoredProfile:
    path: str
    settings: Settings
    is_volatile: bool
    has_given_up: bool = False
    """After a failure it is no longer joined by itself."""

    @property
    def ssid(self) -> bytes:
        return bytes(self.settings[WIRELESS]["ssid"])

    @property
    def is_access_point(self) -> bool:
        return self.settings[WIRELESS].get("mode") == "ap"

    @property
    def password(self) -> str | None:
        return self.settings.get(SECURITY, {}).get("psk")


@dataclass(eq=False)
class Activation:
    path: str
    profile: StoredProfile
    router: Router | None
    failure: int | None
    decided_at: float
    is_up: bool = False


class VirtualNetworkManager:
    def __init__(self, routers: Sequence[Router], seconds: Callable[[], float]) -> None:
        self.routers = list(routers)
        self.profiles: list[StoredProfile] = []
        self.active: Activation | None = None
        self.cable: str | None = None
        """The address that a cable gives."""
        self.is_running = self.is_allowed = self.has_radio = self.is_enabled = self.is_managed = True
        self.can_be_access_point = self.can_write = self.notices_loss = True
        self.on_state: StateListener | None = None
        self._seconds = seconds
        self._numbers = itertools.count(1)
        self._heard: list[Router] = []
        self._scan_ends: float | None = seconds() + SCAN_SECONDS
        self._scans = 0

    def remember(self, router: Router, id: str = "preconfigured") -> StoredProfile:
        """As if it had been set up by other means."""
        security = {SECURITY: {"key-mgmt": router.key_management, "psk": router.password}}
        return self._add({"connection": {"id": id}, WIRELESS: {"ssid": router.ssid}, **security}, is_volatile=False)

    def start_on(self, router: Router) -> None:
        self._heard = [each for each in self.routers if each.is_on]
        self.active = Activation(f"{ROOT}/ActiveConnection/0", self.remember(router), router, None, 0, is_up=True)

    def addresses(self) -> list[str]:
        wireless = None
        if (active := self.active) and self._has_carrier:
            own = active.profile.settings.get("ipv4", {}).get("address-data", [])
            wireless = active.router.address if active.router else own[0]["address"]
        return [address for address in (wireless, self.cable) if address]

    # The radio

    def advance(self) -> None:
        now, active = self._seconds(), self.active
        if self._scan_ends is not None and now >= self._scan_ends:
            self._heard = [router for router in self.routers if router.is_on]
            self._scan_ends, self._scans = None, self._scans + 1
        if active and not (self.is_enabled and self.has_radio):
            self._end()
        elif active and active.is_up and not self._has_carrier and self.notices_loss:
            self._fail(active, SSID_NOT_FOUND)
        elif active and not active.is_up and now >= active.decided_at:
            if active.failure:
                self._fail(active, active.failure)
            else:
                active.is_up = True
                active.profile.settings["connection"]["timestamp"] = next(self._numbers)
        elif not active and self._state == DISCONNECTED:
            heard = {router.ssid for router in self._heard if router.is_on}
            wanted = (each for each in self.profiles if each.settings["connection"].get("autoconnect", True))
            if profile := next((each for each in wanted if each.ssid in heard and not each.has_given_up), None):
                self._activate(profile)

    @property
    def _has_carrier(self) -> bool:
        return self.active is not None and self.active.is_up and (not self.active.router or self.active.router.is_on)

    @property
    def _state(self) -> int:
        if not (self.is_managed and self.is_enabled):
            return UNAVAILABLE if self.is_managed else UNMANAGED
        return DISCONNECTED if not self.active else ACTIVATED if self.active.is_up else CONFIGURING

    def _add(self, settings: Settings, is_volatile: bool) -> StoredProfile:
        self.profiles.append(StoredProfile(f"{ROOT}/Settings/{next(self._numbers)}", settings, is_volatile))
        return self.profiles[-1]

    def _activate(self, profile: StoredProfile) -> str:
        self._end()
        router, failure = None, None if self.can_be_access_point else SUPPLICANT_TIMEOUT
        if profile.is_access_point:
            self._heard, self._scan_ends = [], None
        else:
            router, failure = self._verdict(profile)
        path = f"{ROOT}/ActiveConnection/{next(self._numbers)}"
        self.active = Activation(path, profile, router, failure, self._seconds() + _SECONDS[failure])
        profile.has_given_up = False
        return path

    def _verdict(self, profile: StoredProfile) -> tuple[Router | None, int | None]:
        key_management = profile.settings.get(SECURITY, {}).get("key-mgmt", "none")
        for router in self.routers:
            is_found = router.is_on and (not router.is_hidden or profile.settings[WIRELESS].get("hidden"))
            if is_found and router.ssid == profile.ssid and key_management in router.key_management.split():
                if profile.password not in (None, router.password):
                    return router, SSID_NOT_FOUND if "sae" in router.key_management else NO_SECRETS
                return router, None if router.address else NO_IP_CONFIG
        return None, SSID_NOT_FOUND

    def _fail(self, activation: Activation, reason: int) -> None:
        activation.profile.has_given_up = True
        self._heard = [router for router in self.routers if router.is_on]
        if self.on_state:
            self.on_state(RADIO, FAILED, reason)
        self._end()

    def _end(self) -> None:
        if self.active and self.active.profile.is_volatile:
            self.profiles.remove(self.active.profile)
        self.active = None

    # D-Bus

    async def call(self, path: str, interface: str, member: str, signature: str = "", *body: Any) -> list[Any]:
        """For a daemon in the same process."""
        _, answer = self.answer(path, interface, member, signature, _plain(body))
        return list(_plain(answer))

    def close(self) -> None:
        self.on_state = None

    def answer(self, path: str, interface: str, member: str, signature: str, body: list[Any]) -> tuple[str, list[Any]]:
        """The answer's signature and body. Raises BusError."""
        if not self.is_running:
            raise BusError("org.freedesktop.DBus.Error.NameHasNoOwner")
        self.advance()
        profile = next((each for each in self.profiles if each.path == path), None)
        match interface.removeprefix(NAME), member, signature:
            case "org.freedesktop.DBus.Properties", "GetAll", "s":
                if properties := self._properties(path, body[0].removeprefix(NAME)):
                    return "a{sv}", [_typed(properties)]
            case "", "GetPermissions", "":
                return "a{ss}", [{f"{NAME}.{each}": "yes" if self.is_allowed else "auth" for each in _PERMISSIONS}]
            case ".Settings", "ListConnections", "":
                return "ao", [[each.path for each in self.profiles]]
            case ".Settings.Connection", "GetSettings", "" if profile:
                return "a{sa{sv}}", [{name: _typed(profile.settings[name]) for name in ("connection", WIRELESS)}]
            case _, "GetSettings", _:
                pass
            case call:
                if not self.is_allowed:
                    raise BusError(f"{NAME}.PermissionDenied")
                return self._change(call, profile, body)
        raise BusError("org.freedesktop.DBus.Error.UnknownMethod")

    def _change(self, call: tuple[str, ...], profile: StoredProfile | None, body: list[Any]) -> tuple[str, list[Any]]:
        match call:
            case "", "AddAndActivateConnection2", "a{sa{sv}}ooa{sv}":
                added = self._add(body[0], is_volatile=body[3].get("persist") == "volatile")
                if not added.is_access_point and all(each.ssid != added.ssid for each in self._heard):
                    added.settings[WIRELESS]["hidden"] = True
                return "ooa{sv}", [added.path, self._activate(added), {}]
            case "", "ActivateConnection", "ooo":
                if chosen := next((each for each in self.profiles if each.path == body[0]), None):
                    return "o", [self._activate(chosen)]
                raise BusError(f"{NAME}.UnknownConnection")
            case "", "DeactivateConnection", "o":
                if not (self.active and self.active.path == body[0]):
                    raise BusError(f"{NAME}.ConnectionNotActive")
                self._end()
            case ".Device.Wireless", "RequestScan", "a{sv}":
                if self.active and (self.active.profile.is_access_point or not self.active.is_up):
                    raise BusError(f"{NAME}.Device.NotAllowed")
                self._scan_ends = self._seconds() + SCAN_SECONDS
            case ".Settings.Connection", "Update2", "a{sa{sv}}ua{sv}" if profile:
                if not self.can_write:
                    raise BusError(f"{NAME}.Settings.Failed", "Read-only file system")
                profile.settings.update(body[0])
                profile.is_volatile = profile.is_volatile and not body[1] & 1
                return "a{sv}", [{}]
            case ".Settings.Connection", "Delete", "" if profile:
                self.profiles.remove(profile)
                if self.active and self.active.profile is profile:
                    self.active = None
            case _:
                raise BusError("org.freedesktop.DBus.Error.UnknownMethod")
        return "", []

    def _properties(self, path: str, interface: str) -> dict[str, Any] | None:
        active = self.active
        points = {f"{ROOT}/AccessPoint/{index}": router for index, router in enumerate(self._heard)}
        if (path, interface) == (ROOT, ""):
            devices = Typed("ao", [RADIO] if self.has_radio else [])
            return {"Devices": devices, "WirelessEnabled": self.is_enabled, "WirelessHardwareEnabled": True}
        if (path, interface) == (RADIO, ".Device"):
            activation = Typed("o", active.path if active else "/")
            device = {"DeviceType": 2, "Interface": "wlan0", "InterfaceFlags": 3 if self._has_carrier else 1}
            return {**device, "State": self._state, "ActiveConnection": activation}
        if (path, interface) == (RADIO, ".Device.Wireless"):
            return {"AccessPoints": Typed("ao", list(points)), "LastScan": Typed("x", self._scans)}
        if interface == ".AccessPoint" and (router := points.get(path)):
            ssid, (flags, rsn) = b"" if router.is_hidden else router.ssid, router.flags
            return {
                "Ssid": ssid,
                "Flags": flags,
                "WpaFlags": 0,
                "RsnFlags": rsn,
                "Strength": Typed("y", router.strength),
            }
        if interface == ".Connection.Active" and active and active.path == path:
            return {"State": 2 if active.is_up else 1, "Connection": Typed("o", active.profile.path)}
        if interface == ".Settings.Connection":
            return next(({"Unsaved": each.is_volatile} for each in self.profiles if each.path == path), None)
        return None


def _plain(value: Any) -> Any:
    return rewrapped(value, lambda _, inner: inner)


def _typed(values: dict[str, Any]) -> dict[str, Typed]:
    return {
        key: each if isinstance(each, Typed) else Typed(_SIGNATURES[type(each)], each) for key, each in values.items()
    }
