"""The link to a counter's own broker. It trusts one certificate, and looks for that by mDNS when it is not answered."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from time import monotonic

from companion.cafe.broker_connection import Failure, Letter, Link, LinkDown
from companion.cafe.credentials import Credentials, fingerprint, trusting_only
from companion.model.messages import Message, page

SEARCH_EVERY_SECONDS = 30
_REFUSALS_BELIEVED = 2
"""The broker takes a moment to read a new password."""

Place = tuple[str, int]
Search = Callable[[str], Awaitable[list[Place]]]
"""Takes a certificate's fingerprint, and gives the brokers that claim to have it."""

_CONNECTING = page("Connecting to the counter…")
_AWAY = page("The counter does not answer. The table keeps its games until it is back.")
_REMOVED = page("The counter has removed this table. Pair it again to report there.")
_OTHER_COUNTER = page("Another counter now has that address. If it replaces the old one, pair again.")


class PairedLink(Link):
    def __init__(
        self,
        credentials: Credentials,
        search: Search | None,
        subscriptions: Sequence[str],
        will: Letter | None = None,
    ) -> None:
        tls = trusting_only(credentials.certificate)
        super().__init__(credentials.mqtt, credentials.table, subscriptions, will, tls)
        self.credentials = credentials
        """With the address at which the counter last proved itself."""
        self.trouble = _CONNECTING
        self.is_removed = False
        """It goes on trying all the same, since a restored counter may know it again."""
        self._search = search
        self._searched_at = -float("inf")
        self._to_try: list[Place] = []
        self._refusals = 0

    def _linked(self) -> None:
        self.trouble, self.is_removed, self._refusals, self._to_try = _CONNECTING, False, 0, []
        self.credentials = replace(self.credentials, host=self._settings.host, port=self._settings.port)

    def _failed(self, down: LinkDown) -> Message:
        # Only the true counter gets as far as the login.
        self._refusals = self._refusals + 1 if down.failure is Failure.LOGIN else 0
        self.is_removed |= self._refusals >= _REFUSALS_BELIEVED
        if down.failure is Failure.CERTIFICATE and self._place == self._last_known:
            return _OTHER_COUNTER
        return _REMOVED if self.is_removed else _CONNECTING if self._refusals else _AWAY

    async def _before_retrying(self) -> None:
        if self._refusals or self._search is None:
            return
        if not self._to_try and monotonic() - self._searched_at >= SEARCH_EVERY_SECONDS:
            self._searched_at = monotonic()
            found = await self._search(fingerprint(self.credentials.certificate))
            self._to_try = [place for place in found if place != self._last_known]
        host, port = self._to_try.pop(0) if self._to_try else self._last_known
        self._settings = replace(self._settings, host=host, port=port)

    @property
    def _place(self) -> Place:
        return self._settings.host, self._settings.port

    @property
    def _last_known(self) -> Place:
        return self.credentials.host, self.credentials.port
