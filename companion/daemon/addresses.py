"""The addresses at which a guest's phone can reach this computer. It only asks the kernel, so it never waits."""

from __future__ import annotations

import array
import fcntl
import socket
import struct
import sys
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address
from pathlib import Path

_SIOCGIFCONF = 0x8912
# struct ifreq: a name, and a union that starts with a sockaddr_in and is as large as a struct ifmap.
_IFREQ = struct.Struct(f"16s4x4s{struct.calcsize('LLHBBB0L') - 8}x")
_MOST_ADDRESSES = 256
_ESTABLISHED = "01"

Assigned = tuple[str, IPv4Address]


def assigned_addresses() -> list[Assigned]:
    """Every IPv4 address with the name of its interface, which may have several."""
    records = array.array("B", bytes(_IFREQ.size * _MOST_ADDRESSES))
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            answer = fcntl.ioctl(handle, _SIOCGIFCONF, struct.pack("iP", len(records), records.buffer_info()[0]))
    except OSError:
        return []
    length, _ = struct.unpack("iP", answer)
    return [
        # An alias, such as "eth0:avahi", belongs to the interface before its colon.
        (label.partition(b"\0")[0].partition(b":")[0].decode(errors="replace"), IPv4Address(address))
        for label, address in _IFREQ.iter_unpack(records.tobytes()[:length])
    ]


def network_addresses(
    root: Path = Path("/"), assigned: Callable[[], Iterable[Assigned]] = assigned_addresses
) -> list[str]:
    """The best first: on Wi-Fi, then on a cable, then on whatever else leads out, as in a container."""
    ways_out = _default_routes(root)
    ranked = []
    for name, address in assigned():
        interface = root / "sys/class/net" / name
        if address.is_loopback or address.is_link_local or _read(interface / "carrier").strip() != "1":
            continue
        # A bridge or a VLAN has no hardware of its own, and stands for the interfaces beneath it.
        hardware = [each for each in (interface, *interface.glob("lower_*")) if (each / "device").exists()]
        if hardware or name in ways_out:
            wireless = any((each / "phy80211").exists() for each in hardware)
            ranked.append(((not wireless, not hardware, name not in ways_out), str(address)))
    return [address for _, address in sorted(ranked, key=lambda each: each[0])]


def has_connections(address: str, root: Path = Path("/")) -> bool:
    """Whether anyone has a TCP connection open to that address of this computer."""
    # The kernel prints an address as a number in its own byte order, and an IPv6 socket's ends in the IPv4 one.
    ours = f"{int.from_bytes(IPv4Address(address).packed, sys.byteorder):08X}:"
    rows = (line.split() for name in ("tcp", "tcp6") for line in _read(root / "proc/net" / name).splitlines())
    return any(ours in row[1] for row in rows if row[3:4] == [_ESTABLISHED])


def _default_routes(root: Path) -> set[str]:
    routes = (line.split() for line in _read(root / "proc/net/route").splitlines())
    return {route[0] for route in routes if route[1:2] == ["00000000"]}


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
