"""Wi-Fi from a phone. The panel and the staff page ask for one change at a time, and the keeper carries it out."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from companion.appliance.wifi.keeper import Keeper, TableNeeds
from companion.appliance.wifi.network_manager import Profile
from companion.appliance.wifi.networks import Choice, Nearby, name_of, refused
from companion.appliance.wifi.own_network import OwnNetworkFile
from companion.appliance.wifi.surroundings import Surroundings, this_computer
from companion.daemon.api import TableApi
from companion.model.messages import Message, page, sentence
from companion.shell.wifi import LINK_WORDS, Link, WifiStatus

TEND_SECONDS = 3
UNUSABLE_SECONDS = 10
ANSWER_SECONDS = 1
"""The page's answer has to reach the phone before the radio leaves its network."""
_WAKE_SECONDS = 0.5
_EVERY_ADDRESS = ("0.0.0.0", "::")

Deed = Callable[[], Awaitable[None]]


class Wifi:
    """A table that is not `real` has no Wi-Fi until it is handed some surroundings to `use`."""

    def __init__(self, api: TableApi, real: bool) -> None:
        self._api = api
        self._real = real
        self._working: tuple[Keeper, Surroundings] | None = None
        self._is_ready = asyncio.Event()
        self._asked: Deed | None = None
        self._announced: tuple[Link, str] | None = None
        self._has_news = False

    def use(self, surroundings: Surroundings) -> None:
        api = self._api

        def serves_phones() -> bool:
            return api.config.settings.web.enabled and api.config.settings.web.host in _EVERY_ADDRESS

        needs = TableNeeds(serves_phones if self._real else lambda: True, lambda: api.status().playing is not None)
        self._working = Keeper(surroundings, OwnNetworkFile(api.config), needs), surroundings
        api.set_wifi(self)
        self._is_ready.set()

    async def run(self) -> None:
        """Runs until it is cancelled. The own network then stays open, so that a restart throws nobody off it."""
        if self._real and not self._working:
            self.use(await asyncio.to_thread(this_computer))
        await self._is_ready.wait()
        assert self._working
        try:
            while True:
                await self.step()
        finally:
            self._api.set_wifi(None)
            self._working[1].bus.close()
            self._working = None

    async def step(self) -> None:
        """One deed, and the rest after it."""
        assert self._working
        keeper, around = self._working
        if self._asked:
            await around.sleep(ANSWER_SECONDS)
            await keeper.carry_out(self._asked)
            self._has_news |= self._announced is not None
            self._asked = self._announced = None
        else:
            await keeper.carry_out(keeper.tend)
        until = around.seconds() + (TEND_SECONDS if keeper.status.link.is_usable else UNUSABLE_SECONDS)
        while not self._asked and around.seconds() < until:
            await around.sleep(_WAKE_SECONDS)

    # What there is to see

    @property
    def status(self) -> WifiStatus:
        if not self._working:
            return WifiStatus(Link.WAITING if self._real and not self._is_ready.is_set() else Link.NO_MANAGER)
        status = self._working[0].status
        if self._announced:
            return replace(status, link=self._announced[0], network=self._announced[1], own=None, setback=None)
        return status

    @property
    def is_busy(self) -> bool:
        return self._asked is not None

    @property
    def remark(self) -> Message | None:
        return self._working[1].remark if self._working else None

    @property
    def nearby(self) -> list[Nearby]:
        return self._working[0].nearby if self._working else []

    @property
    def known(self) -> list[Profile]:
        return self._working[0].known if self._working else []

    def take_news(self) -> bool:
        news, self._has_news = self._has_news, False
        return news

    def expect_phones(self) -> None:
        if self._working:
            self._working[0].phones.invite(self._working[1].seconds())

    # What staff may ask for. Each raises UserError if it cannot begin.

    def join(self, choice: Choice) -> None:
        self._ask(partial(self._keeper().join, choice), Link.JOINING, name_of(choice.ssid))

    def rejoin(self, ssid: bytes) -> None:
        self._ask(partial(self._keeper().join, self._stored(ssid)), Link.JOINING, name_of(ssid))

    def forget(self, ssid: bytes) -> None:
        is_in_use = self.status.link is Link.JOINED and self.status.network == name_of(ssid)
        self._ask(partial(self._keeper().forget, self._stored(ssid).ssid), Link.WAITING if is_in_use else None)

    def look_around(self) -> None:
        self._ask(self._keeper().look_around, Link.SEARCHING if self.status.own else None)

    def keep_own(self, keep: bool) -> None:
        is_open = self.status.own is not None
        moves = (keep and not is_open) or (not keep and is_open and bool(self.known))
        self._ask(partial(self._keeper().keep_own, keep, moves), Link.WAITING if moves else None)

    def _keeper(self) -> Keeper:
        if not (self._working and self.status.link.is_usable):
            raise refused(LINK_WORDS[self.status.link])
        if self.is_busy:
            raise refused(sentence("The Wi-Fi is being changed. Wait a moment."))
        return self._working[0]

    def _stored(self, ssid: bytes) -> Profile:
        if profile := next((each for each in self.known if each.ssid == ssid), None):
            return profile
        raise refused(page("The table does not know that network. Pick it again."))

    def _ask(self, deed: Deed, meanwhile: Link | None, network: str = "") -> None:
        """`meanwhile` is for a deed that takes phones off the network, and so has to be followed on the panel."""
        self._asked, self._announced = deed, (meanwhile, network) if meanwhile else None
        self._has_news |= meanwhile is not None
