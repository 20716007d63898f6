"""The panel's part in Wi-Fi: the code that joins the table's own network, and what staff see of setting it up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from companion.model.controls import Button
from companion.model.messages import headline, line, sentence
from companion.screens.scenes import Content, Keys, Page, QrCode, Text
from companion.shell.stack import Screen
from companion.shell.table import Table
from companion.shell.widgets import BACK, DONE, NEXT, NO, YES, Confirm, MenuScreen, Row, tell
from companion.shell.wifi import LINK_WORDS, TROUBLE_WORDS, Link, OwnNetwork, TableWifi, Trouble, WifiStatus

_WIFI = headline("Wi-Fi")
_NETWORK = headline("Network")
_OWN_NETWORK = headline("Own network")


def network_is_coming(table: Table) -> bool:
    return table.host.wifi is not None and table.host.wifi.status.link.is_changing


def no_network(table: Table) -> Page:
    if network_is_coming(table):
        return Page(_WIFI, LINK_WORDS[Link.WAITING], Keys(back=BACK))
    return Page(headline("No network"), sentence("Phones cannot reach this table just now."), Keys(back=BACK))


@dataclass(eq=False)
class JoinFirst:
    """Stands before a screen's own code while the table's own network is the way to reach it."""

    table: Table
    _is_passed: bool = False
    _in_letters: bool = False

    @property
    def _own(self) -> OwnNetwork | None:
        return self.table.host.wifi.status.own if self.table.host.wifi else None

    def scene(self) -> Content | None:
        """None when it is the screen's turn."""
        own = self._own
        if own is None or self._is_passed:
            return None
        if self._in_letters:
            return Page(_WIFI, (own.name, line("Password:"), own.password), Keys(ok=NEXT, down=line("Code")))
        stay = sentence("No internet? Stay connected")
        keys = Keys(ok=NEXT, down=line("As text"))
        return QrCode(own.code, sentence("First scan to join the Wi-Fi"), fine=True, aside=stay, keys=keys)

    def takes(self, button: Button) -> bool:
        """Whether the press was for this step. Back leads here from the screen's code, for a phone that came late."""
        if self._own is None:
            return False
        if self._is_passed:
            self._is_passed = button is not Button.BACK
            return not self._is_passed
        self._is_passed = button is Button.OK
        self._in_letters = button in (Button.UP, Button.DOWN) and not self._in_letters
        return button is not Button.BACK

    def tick(self) -> None:
        if self._own and self.table.host.wifi:
            self.table.host.wifi.expect_phones()


@dataclass(eq=False)
class NetworkScreen(Screen):
    """How the Wi-Fi stands, and after OK the codes that lead a phone to the staff page."""

    table: Table
    wifi: TableWifi
    shows_codes: bool = False
    _join: JoinFirst = field(init=False)

    def __post_init__(self) -> None:
        self._join = JoinFirst(self.table)

    def scene(self) -> Content:
        address = self._staff_address()
        if address and self.shows_codes:
            caption = sentence("Scan for the staff page")
            return self._join.scene() or QrCode(address, caption, fine=True, keys=Keys(ok=DONE))
        keys = Keys(ok=line("Phone"), back=DONE) if address else Keys(back=BACK)
        return Page(*_described(self.wifi.status, self._site()), keys)

    def press(self, button: Button) -> None:
        has_codes = self._staff_address() is not None
        if has_codes and self.shows_codes and self._join.takes(button):
            return
        if button is Button.BACK or (button is Button.OK and has_codes and self.shows_codes):
            self.table.stack.pop()
        elif button is Button.OK:
            self.shows_codes = has_codes

    def tick(self) -> None:
        if self.shows_codes:
            self._join.tick()
        if self.wifi.take_news():
            self.table.last_used = self.table.now
            self.shows_codes, self._join = False, JoinFirst(self.table)

    def _site(self) -> str | None:
        site = self.table.host.phones.watch_address() if self.table.host.phones else None
        return site and site.lower().rstrip("/")

    def _staff_address(self) -> str | None:
        site = self._site()
        return f"{site}/staff#network" if site and not self.wifi.status.link.is_changing else None


def _described(status: WifiStatus, site: str | None) -> tuple[Text, tuple[Text, ...]]:
    link, setback = status.link, status.setback
    addresses = (site.removeprefix("http://"),) if site else status.addresses
    if link is Link.JOINING:
        return _WIFI, (status.network, LINK_WORDS[link])
    if setback and link.is_usable:
        title = headline("Not saved") if setback.trouble is Trouble.UNSAVED else headline("Not joined")
        return title, (setback.network, TROUBLE_WORDS[setback.trouble])
    if link is Link.JOINED:
        return headline("Connected"), (status.network, *addresses)
    if status.own:
        return _OWN_NETWORK, (status.own.name, *addresses)
    return _NETWORK, (LINK_WORDS[link], *addresses)


def show_wifi_news(table: Table) -> None:
    """A phone loses the staff page while the table changes networks, so the panel has to say how it went."""
    if (wifi := table.host.wifi) and wifi.take_news():
        table.last_used = table.now
        table.stack.push(NetworkScreen(table, wifi))


class MenuWithWifiNews(MenuScreen):
    def __init__(self, table: Table, title: Text, rows: Callable[[], Sequence[Row]]) -> None:
        super().__init__(table.stack, title, rows)
        self.table = table

    def tick(self) -> None:
        show_wifi_news(self.table)


def open_network_menu(table: Table) -> None:
    wifi = table.host.wifi
    if wifi is None:
        addresses = tuple(table.host.network_addresses())
        tell(table.stack, _NETWORK, addresses or sentence("No network. The table plays without one."))
        return

    def switch() -> None:
        if wifi.status.keeps_own:
            wifi.keep_own(False)
        else:
            question = sentence("Stay on the table's own network, and leave any other Wi-Fi?")
            table.stack.push(Confirm(table.stack, _OWN_NETWORK, question, lambda: wifi.keep_own(True)))

    def rows() -> list[Row]:
        return [
            Row(line("Status"), lambda: table.stack.push(NetworkScreen(table, wifi))),
            Row(line("Set up by phone"), lambda: table.stack.push(NetworkScreen(table, wifi, shows_codes=True))),
            Row(line("Keep own network"), switch, YES if wifi.status.keeps_own else NO),
        ]

    is_usable = wifi.status.link.is_usable
    table.stack.push(MenuWithWifiNews(table, _NETWORK, rows) if is_usable else NetworkScreen(table, wifi))


@dataclass(eq=False)
class WifiOffer(Screen):
    """The first-boot guide's last step. It is left out on a table that has a network, or cannot set one up."""

    table: Table

    def scene(self) -> Content:
        question = sentence("Pick your Wi-Fi on a phone? The table also works without.")
        return Page(_WIFI, question, Keys(ok=YES, back=line("Skip")))

    def press(self, button: Button) -> None:
        if button in (Button.OK, Button.BACK):
            self.table.stack.pop()
        if button is Button.OK and (wifi := self.table.host.wifi):
            self.table.stack.push(NetworkScreen(self.table, wifi, shows_codes=True))

    def tick(self) -> None:
        wifi = self.table.host.wifi
        if not (wifi and (wifi.status.own or wifi.status.link.is_changing)):
            self.table.stack.pop()
