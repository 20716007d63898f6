"""The real D-Bus client, against the stand-in for NetworkManager on a bus of its own."""

import re
import subprocess
from contextlib import asynccontextmanager, closing
from ipaddress import ip_address, ip_interface
from pathlib import Path

from dbus_fast import Message, MessageType, Variant, unpack_variants
from dbus_fast.aio import MessageBus

from companion.appliance.wifi.bus import BusError, rewrapped
from companion.appliance.wifi.network_manager import PERMISSIONS
from companion.appliance.wifi.networks import Choice, Security
from companion.appliance.wifi.profiles import OWN_ADDRESS, OWN_PREFIX
from companion.appliance.wifi.system_bus import SystemBus
from companion.simulation.electronics.network_manager import NAME
from companion.simulation.electronics.routers import PASSWORD
from tests.devices.die.bluez import BUS
from tests.programs import need_program
from tests.stories import story, until

SYSTEM_FILES = Path(__file__).parents[3] / "systemd/wifi/root/etc"


@asynccontextmanager
async def private_bus(folder, manager):
    def answer(message):
        if message.message_type is not MessageType.METHOD_CALL:
            return None
        call = message.path, message.interface, message.member, message.signature, unpack_variants(message.body)
        try:
            signature, body = manager.answer(*call)
        except BusError as error:
            return Message.new_error(message, error.name, "refused")
        return Message.new_method_return(message, signature, rewrapped(body, Variant))

    def signal(path, state, reason):
        bus.send(Message.new_signal(path, f"{NAME}.Device", "StateChanged", "uuu", [state, 0, reason]))

    address = f"unix:path={folder}/bus"
    (folder / "bus.conf").write_text(BUS.format(address=address))
    command = [need_program("dbus-daemon"), "--nofork", "--print-address", f"--config-file={folder}/bus.conf"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as daemon:
        try:
            assert daemon.stdout.readline()
            bus = await MessageBus(bus_address=address).connect()
            bus.add_message_handler(answer)
            manager.on_state = signal
            yield bus
            bus.disconnect()
        finally:
            daemon.terminate()


@story
async def test_from_no_bus_to_a_joined_network(street, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bus")  # A socket's path must be short.
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={folder}/bus")
    with closing(SystemBus()) as client:
        street.start_wifi(client)
        await street.passing(1)
        assert street.link == "no-manager"
        async with private_bus(folder, street.manager) as bus:
            await street.passing(1)
            assert street.link == "no-manager"
            await bus.request_name(NAME)
            await street.passing(20)
            assert street.link == "own"
            (rule,) = street.manager.active.profile.settings["ipv4"]["routing-rules"]
            assert (rule["iifname"], rule["action"]) == ("wlan0", 8), "nothing that arrives by radio is passed on"
            for password, outcome in (("mistyped", ("own", "wrong-password")), (PASSWORD, ("joined", None))):
                street.wifi.join(Choice(street.cafe.ssid, Security.WPA2, password))
                await street.passing(1)
                assert (street.link, street.trouble) == outcome
            assert street.stored == [(street.cafe.ssid, PASSWORD)]
        await until(lambda: not client._bus.connected)
        await street.passing(1)
        assert street.link == "no-manager"


def test_the_system_files_agree_with_the_daemon():
    rules = (SYSTEM_FILES / "polkit-1/rules.d/50-companion-wifi.rules").read_text()
    granted = [each.removeprefix(f"{NAME}.") for each in rules.split('"') if each.startswith(NAME)]
    assert sorted(granted) == sorted(PERMISSIONS)
    addresses = (SYSTEM_FILES / "NetworkManager/dnsmasq-shared.d/companion.conf").read_text()
    first, last = re.search(r"^dhcp-range=.*,([\d.]+),([\d.]+),", addresses, re.MULTILINE).groups()
    assert {ip_address(first), ip_address(last)} <= set(ip_interface(f"{OWN_ADDRESS}/{OWN_PREFIX}").network)
