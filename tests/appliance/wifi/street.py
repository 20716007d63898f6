"""A table's panel and its Wi-Fi, on a stand-in for NetworkManager. Time passes only as the Wi-Fi's own code sleeps."""

import asyncio
from types import SimpleNamespace

from companion.appliance.wifi import Wifi
from companion.appliance.wifi.networks import Choice, Security
from companion.appliance.wifi.surroundings import Surroundings
from companion.simulation.electronics.network_manager import VirtualNetworkManager
from companion.simulation.electronics.routers import PASSWORD, Router
from tests.shell.kiosk import Kiosk, Phones


class PhonesOnTheAir(Phones):
    def __init__(self, manager):
        super().__init__()
        self._manager = manager

    def watch_address(self):
        return next((f"HTTP://{address}:8080" for address in self._manager.addresses()), None)

    def seat_address(self, player):
        return self.watch_address() and f"{self.watch_address()}/S/{player.upper()}"

    def die_address(self):
        return self.watch_address() and f"{self.watch_address()}/D/CODE"


class Street(Kiosk):
    def __init__(self, folder, *arguments, **settings):
        super().__init__(folder, *arguments, **settings)
        self.seconds = 0
        self.cafe = Router("Café".encode())
        self.manager = VirtualNetworkManager([self.cafe], lambda: self.seconds)
        self.host.phones = PhonesOnTheAir(self.manager)
        self.has_a_page_open = False
        self.on_air = []
        """What the radio has been connected to, in turn: a name, or None between two."""
        self.meanwhile = lambda: None
        self.start_wifi()

    def start_wifi(self, bus=None):
        """Called again, it is a restart of the daemon, which NetworkManager outlives."""

        async def has_visitors():
            return self.has_a_page_open

        def set_wifi(wifi):
            self.host.wifi = wifi

        self.wifi = Wifi(SimpleNamespace(config=self.config, status=lambda: self.status, set_wifi=set_wifi), real=True)
        manager = self.manager
        self.wifi.use(Surroundings(bus or manager, manager.addresses, has_visitors, lambda: self.seconds, self._sleep))

    async def _sleep(self, seconds):
        self.seconds += seconds
        self.manager.advance()
        active = self.manager.active
        now = active.profile.ssid if active and active.is_up else None
        if self.on_air[-1:] != [now]:
            self.on_air.append(now)
        self.meanwhile()

    async def passing(self, seconds):
        """At least that long, since a deed that has begun is finished."""
        end = self.seconds + seconds
        while self.seconds < end or self.wifi.is_busy:
            self.shell.advance(self.now)
            await self.wifi.step()
        self.shell.advance(self.now)

    def let_pass(self, seconds=1):
        asyncio.run(self.passing(seconds))

    def join(self, ssid=None, password=PASSWORD, security="wpa2"):
        self.wifi.join(Choice(ssid or self.cafe.ssid, Security(security), password))
        self.let_pass()

    @property
    def link(self):
        return self.wifi.status.link

    @property
    def trouble(self):
        return self.wifi.status.setback and self.wifi.status.setback.trouble

    @property
    def stored(self):
        """What would outlive a power cut."""
        return [(each.ssid, each.password) for each in self.manager.profiles if not each.is_volatile]

    @property
    def lines(self):
        return [self.title, *map(str, self.scene.text)]
