"""Decides what the one radio does: stay on a known network, open the table's own, or try what staff have picked.

It never ends a working connection unless staff ask for that. Left alone, it only waits, looks and opens its own.
"""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from companion.appliance.wifi.bus import BusError
from companion.appliance.wifi.network_manager import NetworkManager, Profile, Radio
from companion.appliance.wifi.networks import Choice, Nearby, name_of
from companion.appliance.wifi.own_network import OwnNetworkFile
from companion.appliance.wifi.phone_watch import PhoneWatch
from companion.appliance.wifi.profiles import OWN_ADDRESS, Settings, joining_profile, own_profile
from companion.appliance.wifi.surroundings import Surroundings
from companion.shell.wifi import Link, OwnNetwork, Setback, Trouble, WifiStatus

CABLE_SECONDS = 10
"""How long a cable gets to bring an address, on a table that knows no Wi-Fi."""
KNOWN_SECONDS = 30
"""How long NetworkManager gets to find a known network by itself."""
TRYING_SECONDS = 90
"""The same, while it is in the middle of joining one."""
RETRY_SECONDS = (60, 60, 120, 120, 300)
"""Between looks for a known network, each of which closes the own one for a moment. The last repeats."""
SETBACK_SECONDS = 600
"""How long the panel and the page go on saying why a network was not joined."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class TableNeeds:
    serves_phones: Callable[[], bool]
    """Whether a phone on the own network would find the pages."""
    is_playing: Callable[[], bool]


class Unusable(Exception):
    def __init__(self, link: Link) -> None:
        self.link = link


class Keeper:
    def __init__(self, surroundings: Surroundings, own: OwnNetworkFile, table: TableNeeds) -> None:
        self.status = WifiStatus(Link.WAITING, keeps_own=own.keeps_own)
        self.nearby: list[Nearby] = []
        self.known: list[Profile] = []
        self.phones = PhoneWatch()
        self._around = surroundings
        self._manager = NetworkManager(surroundings.bus, surroundings.sleep)
        self._own = own
        self._table = table
        self._is_allowed = self._has_just_looked = False
        self._online_at = self._looked_at = self._noted_at = surroundings.seconds()
        self._looks = 0
        self._own_failed = False
        self._checked: Profile | None = None

    async def carry_out(self, deed: Callable[[], Awaitable[None]]) -> None:
        """Whatever stops it halfway ends up in the status."""
        self._has_just_looked = False
        try:
            await deed()
            if not self._has_just_looked:
                await self._look()
        except Unusable as unusable:
            self._out_of_use(unusable.link)
        except BusError as error:
            if error.is_absence or error.is_denial:
                self._is_allowed = False
                self._out_of_use(Link.NO_MANAGER if error.is_absence else Link.NOT_ALLOWED)
                return
            log.warning("NetworkManager has refused: %s", error)
            if self.status.link is Link.JOINING:
                self._note(Trouble.FAILED, self.status.network)
            self._show(Link.WAITING)

    def _show(self, link: Link, network: str = "", own: OwnNetwork | None = None) -> None:
        addresses = tuple(self._around.addresses())
        self.status = WifiStatus(link, network, own, addresses, self._own.keeps_own, self.status.setback)

    def _out_of_use(self, link: Link) -> None:
        self._online_at = self._around.seconds()
        self._show(link)

    def _note(self, trouble: Trouble | None, network: str = "") -> None:
        self._noted_at = self._around.seconds()
        self.status = replace(self.status, setback=Setback(network, trouble) if trouble else None)

    async def _radio(self) -> Radio:
        self._has_just_looked = False
        radio = await self._manager.radio()
        if isinstance(radio, Link):
            raise Unusable(radio)
        self._is_allowed = self._is_allowed or await self._manager.is_allowed()
        if not self._is_allowed:
            raise Unusable(Link.NOT_ALLOWED)
        return radio

    async def _look(self) -> Radio:
        radio = await self._radio()
        self.known = await self._manager.known()
        profile = radio.profile if radio.is_up else None
        if profile and profile.is_own_network:
            self._show(Link.OWN, own=replace(self._own.network, name=name_of(profile.ssid)))
        elif profile:
            self._show(Link.JOINED, name_of(profile.ssid))
        elif self._has_cable():
            self._show(Link.CABLE)
        elif not self._table.serves_phones():
            self._show(Link.NO_PAGES)
        else:
            self._show(Link.OWN_FAILED if self._own_failed else Link.WAITING)
        self._has_just_looked = True
        return radio

    def _has_cable(self) -> bool:
        """Asked only while the radio has joined nothing, so any address but the own network's comes from elsewhere."""
        return any(address != OWN_ADDRESS for address in self._around.addresses())

    @property
    def _keeps_own(self) -> bool:
        return self._own.keeps_own and self._table.serves_phones()

    @property
    def _awaits_a_network(self) -> bool:
        return not self._keeps_own and any(profile.autoconnects for profile in self.known)

    # Left alone

    async def tend(self) -> None:
        was = self.status.link
        radio, now = await self._look(), self._around.seconds()
        link = self.status.link
        if now - self._noted_at > SETBACK_SECONDS:
            self._note(None)
        if link is Link.OWN:
            self._online_at = now
            await self._tend_own(now)
        elif self._keeps_own and not self._own_failed:
            await self._find_a_network()
        elif link in (Link.JOINED, Link.CABLE):
            if link is Link.JOINED and was is not Link.JOINED:
                self._note(None)
            self._online_at, self._looks = now, 0
            self._own_failed &= self._keeps_own
            if link is Link.JOINED:
                await self._store(radio, {})
        else:
            awaited = self._awaits_a_network
            patience = TRYING_SECONDS if radio.is_trying else KNOWN_SECONDS if awaited else CABLE_SECONDS
            is_paused = link is not Link.WAITING and now - self._looked_at < RETRY_SECONDS[0]
            if now - self._online_at >= patience and not is_paused:
                await self._find_a_network()

    async def _tend_own(self, now: float) -> None:
        self.phones.note(now, await self._around.has_visitors(), self._table.is_playing())
        # Without its file the table has a new password, and an open network would not take the one on the panel.
        if self.phones.is_in_use(now) and self.status.own and self._own.is_password_of(self.status.own.name):
            return
        if not self._table.serves_phones() or (self._has_cable() and not self._keeps_own):
            await self._close_own()
        elif self.status.own != self._own.network:
            await self._open_own()
        elif (
            self._awaits_a_network and now - self._looked_at >= RETRY_SECONDS[min(self._looks, len(RETRY_SECONDS) - 1)]
        ):
            self._looks += 1
            await self._find_a_network()

    async def _find_a_network(self) -> None:
        """NetworkManager gives up on a network that has failed a few times, so the known ones are tried by name."""
        await self._scan()
        heard = {each.ssid for each in self.nearby}
        for profile in [] if self._keeps_own else await self._manager.known():
            if profile.autoconnects and (profile.ssid in heard or profile.is_hidden):
                if (radio := await self._radio()).is_up:
                    break
                trouble = await self._manager.try_known(radio, profile)
                if not (trouble and self.status.setback):
                    self._note(trouble, name_of(profile.ssid))
        await self._fall_back()

    async def _fall_back(self, was_open: bool = False) -> None:
        is_needed = was_open or (not self._has_cable() and self._table.serves_phones())
        if self._keeps_own or (is_needed and not (await self._radio()).is_up):
            await self._open_own()
        self._looked_at = self._around.seconds()

    async def _scan(self) -> None:
        if self.status.link not in (Link.JOINED, Link.CABLE):
            self._show(Link.SEARCHING)
        await self._close_own()
        heard = await self._manager.scan(await self._radio())
        self.nearby = [each for each in heard if each.ssid != self._own.network.name.encode()]

    async def _open_own(self) -> None:
        radio = await self._radio()
        self._own.save()
        self._show(Link.WAITING)
        # If NetworkManager refuses outright, that too counts as a failure, and is not repeated at once.
        self._own_failed, self._looked_at = True, self._around.seconds()
        self._own_failed = bool(await self._manager.try_new(radio, own_profile(self._own.network, radio.interface)))
        log.info("The table's own network %s.", "did not open" if self._own_failed else "is open")

    async def _close_own(self) -> None:
        radio = await self._radio()
        if radio.profile and radio.profile.is_own_network:
            await self._manager.deactivate(radio.activation)

    async def _store(self, radio: Radio, settings: Settings) -> None:
        """Only a profile that has worked goes to the disk, and only then does it replace an older one."""
        profile = radio.profile
        if profile is None or (self._checked and self._checked.path == profile.path):
            return
        self._checked = profile
        if profile.was_made_here and not await self._manager.is_stored(profile):
            try:
                await self._manager.store(profile, settings)
            except BusError as error:
                log.warning("The Wi-Fi network cannot be stored: %s", error)
                self._note(Trouble.UNSAVED, name_of(profile.ssid))
                return
            for older in await self._manager.known():
                if older.ssid == profile.ssid and older.was_made_here and older.path != profile.path:
                    await self._manager.delete(older)

    # What staff ask for

    async def join(self, wanted: Choice | Profile) -> None:
        radio, name = await self._radio(), name_of(wanted.ssid)
        before = radio.profile if radio.is_up and radio.profile and not radio.profile.is_own_network else None
        was_open = self.status.own is not None
        self._note(None)
        self._show(Link.JOINING, name)
        settings: Settings = {}
        if isinstance(wanted, Profile):
            trouble = await self._manager.try_known(radio, wanted)
        else:
            settings = joining_profile(wanted, self._is_hidden(wanted.ssid))
            trouble = await self._manager.try_new(radio, settings)
        if trouble is None:
            self._own_failed = False
            if not self._own.keep_own(False):
                self._note(Trouble.UNSAVED, name)
            await self._store(await self._radio(), settings)
            return
        self._note(trouble, name)
        self._show(Link.WAITING)
        if before:
            await self._manager.try_known(await self._radio(), before)
        await self._fall_back(was_open)
        self.phones.invite(self._around.seconds())

    def _is_hidden(self, ssid: bytes) -> bool:
        """A hidden network is listed by name once it has been joined."""
        was_hidden = any(each.ssid == ssid and each.is_hidden for each in self.known)
        return was_hidden or all(each.ssid != ssid for each in self.nearby)

    async def look_around(self) -> None:
        was_open = self.status.own is not None
        self._note(None)
        await self._scan()
        await self._fall_back(was_open)
        self.phones.invite(self._around.seconds())

    async def forget(self, ssid: bytes) -> None:
        self._note(None)
        radio = await self._radio()
        for profile in await self._manager.known():
            if profile.ssid == ssid:
                await self._manager.delete(profile)
        if radio.profile and radio.profile.ssid == ssid:
            await self._find_a_network()

    async def keep_own(self, keep: bool, moves: bool) -> None:
        self._note(None if self._own.keep_own(keep) else Trouble.UNSAVED, self._own.network.name)
        if moves:
            await self._find_a_network()
        if moves and keep and self._own_failed:
            self._own.keep_own(False)
            await self._find_a_network()
            self._note(Trouble.FAILED, self._own.network.name)
