"""Finding counters by mDNS. Anyone can announce anything, so an announcement only says where to try."""

import asyncio
import json
import logging
import secrets
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from ipaddress import ip_address
from typing import NoReturn

import zeroconf
from zeroconf.asyncio import AsyncZeroconf

from companion.cafe.messages import VERSION, Port, Secret, Text, decode
from companion.daemon.addresses import network_addresses

SERVICE = "_board-companion._tcp.local."
LOOPBACK = "127.0.0.1"
LISTEN_SECONDS = 2.0
MORE_SECONDS_IN_SILENCE = 5.0
"""The question is asked at once, and again after 1 and 5 s. Wi-Fi loses some, and a busy Pi answers late."""
ADDRESS_CHECK_SECONDS = 5
MOST_FOUND = 16
_RESOLVE_MS = 300
_MOST_ADDRESSES = 4

log = logging.getLogger(__name__)
# It warns, with a traceback, of every network that goes away and of any stranger's bad packet.
logging.getLogger("zeroconf").setLevel(logging.ERROR)


@dataclass(frozen=True, slots=True)
class Announcement:
    fingerprint: Secret
    name: Text
    broker_port: Port
    staff_port: Port


@dataclass(frozen=True, slots=True)
class FoundCounter:
    announcement: Announcement
    hosts: tuple[str, ...]
    pairing_port: int


def own_addresses(real: bool) -> list[str]:
    """A virtual table keeps to the computer that it runs on."""
    return network_addresses() if real else [LOOPBACK]


def find_counters(addresses: Sequence[str]) -> list[FoundCounter]:
    """Asks on the interfaces that have these addresses. It blocks for a few seconds, so call it on a thread."""
    names: dict[str, None] = {}
    heard = threading.Event()

    def note(name: str, **_: object) -> None:
        if len(names) < MOST_FOUND:
            names[name] = None
        heard.set()

    if not addresses:
        return []
    try:
        with zeroconf.Zeroconf(list(addresses), ip_version=zeroconf.IPVersion.V4Only) as mdns:
            # An answer by unicast might go to another program that shares the port, such as Avahi.
            with zeroconf.ServiceBrowser(mdns, SERVICE, [note], question_type=zeroconf.DNSQuestionType.QM):
                time.sleep(LISTEN_SECONDS)
                heard.wait(MORE_SECONDS_IN_SILENCE)
            found = [_resolved(mdns, name, LOOPBACK in addresses) for name in list(names)]
    except (OSError, RuntimeError, zeroconf.Error) as error:
        log.debug("mDNS cannot be used (%s).", error)
        return []
    return sorted(filter(None, found), key=lambda counter: (counter.announcement.name, counter.hosts))


def _resolved(mdns: zeroconf.Zeroconf, name: str, on_loopback: bool) -> FoundCounter | None:
    with suppress(ValueError, zeroconf.Error):
        info = mdns.get_service_info(SERVICE, name, _RESOLVE_MS, zeroconf.DNSQuestionType.QM)
        if info and info.port:
            listed = info.parsed_addresses(zeroconf.IPVersion.V4Only)
            hosts = [host for host in listed if ip_address(host).is_loopback == on_loopback][:_MOST_ADDRESSES]
            announcement = _announcement_in(info.decoded_properties)
            return FoundCounter(announcement, tuple(hosts), info.port) if hosts else None
    return None


def _announcement_in(properties: Mapping[str, str | None]) -> Announcement:
    """Raises ValueError. A newer counter is listed too, so that pairing can say why it fails."""
    ports = {key: int(properties.get(key) or "") for key in ("broker_port", "staff_port")}
    fields = {**properties, **ports, "name": properties.get("name") or "", "version": VERSION}
    return decode(Announcement, json.dumps(fields).encode())


class Announcer:
    def __init__(self, announcement: Announcement, pairing_port: int, addresses: Callable[[], list[str]]) -> None:
        self._announcement = announcement
        self.port = pairing_port
        self.addresses = addresses
        self.has_twin = False
        """Whether another Pi announced this very counter first, as after one backup was restored on two."""

    async def run(self) -> NoReturn:
        """Announces anew whenever this computer's addresses change."""
        while True:
            if addresses := self.addresses():
                try:
                    await self._announce(addresses)
                    continue
                except (OSError, RuntimeError, zeroconf.Error) as error:
                    log.debug("mDNS cannot be used (%s).", error)
            await asyncio.sleep(ADDRESS_CHECK_SECONDS)

    async def _announce(self, addresses: list[str]) -> None:
        name = f"{self._announcement.fingerprint[:16]}.{SERVICE}"
        info = zeroconf.ServiceInfo(
            SERVICE,
            name,
            self.port,
            properties={"version": VERSION, **asdict(self._announcement)},
            # Not the host's own name, which is Avahi's to answer for.
            server=f"counter-{secrets.token_hex(4)}.local.",
            parsed_addresses=addresses,
        )
        async with AsyncZeroconf(addresses, ip_version=zeroconf.IPVersion.V4Only) as mdns:
            await mdns.async_register_service(info, allow_name_change=True)
            self.has_twin = info.name != name
            while self.addresses() == addresses:
                await asyncio.sleep(ADDRESS_CHECK_SECONDS)
