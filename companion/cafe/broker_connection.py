"""One connection to the broker, and the loop that makes the next.

Whatever can block (the name, the handshake, the socket) is on paho's thread. Each connection has a client of its own,
so nothing queued for an old one is ever sent stale on a new one.
"""

from __future__ import annotations

import asyncio
import logging
import random
import socket
import ssl
import sys
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NoReturn

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from companion.cafe.messages import MOST_BYTES
from companion.config.settings import MqttSettings
from companion.model.errors import UserError
from companion.model.messages import Message, page

KEEPALIVE_SECONDS = 20
PATIENCE_SECONDS = 20
FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 15
MOST_UNREAD = 4096
_FAREWELL_SECONDS = 1
_HEADER_BYTES = 512
_LOGIN_REFUSALS = ("Bad user name or password", "Not authorized")

log = logging.getLogger(__name__)


class Failure(Enum):
    LOGIN = auto()
    CERTIFICATE = auto()
    OTHER = auto()


class LinkDown(Exception):
    """It says the cause and, where there is one, the remedy."""

    def __init__(self, said: Message, failure: Failure = Failure.OTHER) -> None:
        super().__init__(str(said))
        self.said = said
        self.failure = failure


@dataclass(frozen=True, slots=True)
class Letter:
    topic: str
    payload: bytes
    retained: bool = False


class _Mailbox:
    """What paho's thread leaves for the loop. It does not hold the client, so a dropped client closes its sockets."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._letters: deque[Letter] = deque(maxlen=MOST_UNREAD)
        self._nudged = threading.Event()
        self.arrived = asyncio.Event()
        self.connected: asyncio.Future[None] = self._loop.create_future()
        self.lost: asyncio.Future[tuple[Message, Failure]] = self._loop.create_future()
        self.unconfirmed: dict[int, asyncio.Future[None]] = {}
        self.abandoned = False

    def take(self) -> list[Letter]:
        self.arrived.clear()
        self._nudged.clear()
        return [self._letters.popleft() for _ in range(len(self._letters))]

    def lose(self, cause: Message, failure: Failure = Failure.OTHER) -> None:
        if not self.lost.done():
            self.lost.set_result((cause, failure))

    def _confirm(self, number: int, reason: ReasonCode) -> None:
        confirmed = self.unconfirmed.pop(number, None)
        if reason.is_failure:
            why = str(reason)
            self.lose(
                page("it refuses a message ({why}). Check [mqtt] prefix against the broker's access rules", why=why)
            )
        elif confirmed:
            confirmed.set_result(None)

    def _post(self, call: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(call, *arguments)

    def on_connect(self, client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        if self.abandoned:
            client.disconnect()
        elif str(reason) in _LOGIN_REFUSALS:
            self._post(self.lose, page("it refuses the login. Check [mqtt] user and password"), Failure.LOGIN)
        elif reason.is_failure:
            self._post(self.lose, page("it refuses the connection ({why}). It must speak MQTT 5", why=str(reason)))
        else:
            self._post(self.connected.set_result, None)

    def on_connect_fail(self, *_: Any) -> None:
        # paho passes no cause, but calls this while it handles the error.
        error = sys.exception()
        failure = Failure.CERTIFICATE if isinstance(error, ssl.SSLCertVerificationError) else Failure.OTHER
        self._post(self.lose, _explain(error), failure)

    def on_disconnect(self, *_: Any) -> None:
        self._post(self.lose, page("the connection was closed. If that keeps happening, check [mqtt] port and tls"))

    def on_publish(self, _: Client, __: Any, number: int, reason: ReasonCode, ___: Any) -> None:
        self._post(self._confirm, number, reason)

    def on_message(self, _: Client, __: Any, message: MQTTMessage) -> None:
        with suppress(UnicodeDecodeError):
            self._letters.append(Letter(message.topic, bytes(message.payload), message.retain))
        if not self._nudged.is_set():
            self._nudged.set()
            self._post(self.arrived.set)


def _explain(error: BaseException | None) -> Message:
    match error:
        case ssl.SSLCertVerificationError():
            why = error.verify_message.rstrip(".")
            return page("its certificate is not accepted ({why}). Check [mqtt] host and ca_file, and the date", why=why)
        case ssl.SSLError() | ConnectionResetError():
            return page("the TLS handshake failed. Check [mqtt] port and tls")
        case socket.gaierror():
            return page("there is no such host. Check [mqtt] host and the network")
        case _:
            return page("it does not answer. Check that it runs, and [mqtt] host and port")


class Connection:
    """Every wait raises LinkDown once the connection is lost."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._mailbox = mailbox = _Mailbox()
        client.on_connect = mailbox.on_connect
        client.on_connect_fail = mailbox.on_connect_fail
        client.on_disconnect = mailbox.on_disconnect
        client.on_publish = mailbox.on_publish
        client.on_message = mailbox.on_message

    async def open(self, host: str, port: int, subscriptions: Sequence[str]) -> None:
        properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        properties.MaximumPacketSize = MOST_BYTES + _HEADER_BYTES
        self._client.connect_async(host, port, KEEPALIVE_SECONDS, clean_start=True, properties=properties)
        self._client.loop_start()
        await self._until(self._mailbox.connected, PATIENCE_SECONDS)
        # Receipts and heartbeats make up for a lost message, so the broker need not queue anything for us.
        self._client.subscribe([(topic, 0) for topic in subscriptions])

    async def close(self) -> None:
        self._mailbox.abandoned = True
        with_will = ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message")
        if self._client.disconnect(with_will) is MQTTErrorCode.MQTT_ERR_SUCCESS:
            await asyncio.wait([self._mailbox.lost], timeout=_FAREWELL_SECONDS)

    async def send(self, letter: Letter) -> None:
        """Returns when the broker has confirmed it."""
        sent = self._client.publish(letter.topic, letter.payload, qos=1, retain=letter.retained)
        confirmed = self._mailbox.unconfirmed[sent.mid] = asyncio.get_running_loop().create_future()
        await self._until(confirmed, PATIENCE_SECONDS)

    async def letters(self) -> list[Letter]:
        """All that have come since the last call. In a flood the oldest are dropped."""
        arrival = asyncio.ensure_future(self._mailbox.arrived.wait())
        try:
            await self._until(arrival, None)
        finally:
            arrival.cancel()
        return self._mailbox.take()

    async def _until(self, wanted: asyncio.Future[Any], seconds: float | None) -> None:
        lost = self._mailbox.lost
        await asyncio.wait([wanted, lost], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if not wanted.done():
            raise LinkDown(*lost.result()) if lost.done() else LinkDown(page("it has stopped answering"))


Duty = Callable[[Connection], Coroutine[Any, Any, NoReturn]]


class Link:
    def __init__(
        self,
        settings: MqttSettings,
        client_id: str,
        subscriptions: Sequence[str],
        will: Letter | None = None,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        """Raises UserError for a certificate file that cannot be used. `tls` takes the place of that file."""
        self._settings = settings
        self._client_id = client_id
        self._subscriptions = subscriptions
        self._will = will
        self._tls = tls or (_tls_context(settings) if settings.tls else None)
        self._logged: set[str] = set()
        self.connection: Connection | None = None
        self.trouble = page("Connecting to the broker.")
        """Why there is no connection."""

    async def keep(self, *duties: Duty) -> NoReturn:
        """Runs the duties side by side on every connection, until it is cancelled."""
        wait = FIRST_RETRY_SECONDS
        while True:
            began = asyncio.get_running_loop().time()
            try:
                await self._serve(duties)
            except LinkDown as down:
                if asyncio.get_running_loop().time() - began > 2 * PATIENCE_SECONDS:
                    wait = FIRST_RETRY_SECONDS
                    self._logged.clear()
                self.trouble = self._failed(down)
                self._log_once(logging.WARNING, str(self.trouble))
            # Tables that lost the broker together should not all come back together.
            await asyncio.sleep(wait * random.uniform(0.5, 1))
            wait = min(2 * wait, LONGEST_RETRY_SECONDS)
            await self._before_retrying()

    def _linked(self) -> None:
        """This and the next two are for a link that can do more about a failure than try again."""

    def _failed(self, down: LinkDown) -> Message:
        return page("No link to the broker at {address}: {why}.", address=self._address, why=down.said)

    async def _before_retrying(self) -> None:
        pass

    async def _serve(self, duties: Sequence[Duty]) -> None:
        connection = Connection(self._client())
        tasks: list[asyncio.Task[NoReturn]] = []
        try:
            await connection.open(self._settings.host, self._settings.broker_port, self._subscriptions)
            self.connection = connection
            self._linked()
            self._log_once(logging.INFO, f"Linked to the broker at {self._address} as {self._client_id}.")
            # Before Python 3.13, a TaskGroup loses a cancellation that comes together with a failure.
            tasks = [asyncio.create_task(duty(connection)) for duty in duties]
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            self.connection = None
            await connection.close()

    def _client(self) -> Client:
        client = Client(
            CallbackAPIVersion.VERSION2,
            self._client_id,
            protocol=MQTTProtocolVersion.MQTTv5,
            reconnect_on_failure=False,
        )
        if self._settings.user:
            client.username_pw_set(self._settings.user, self._settings.password or None)
        if self._tls:
            client.tls_set_context(self._tls)
        if self._will:
            client.will_set(self._will.topic, self._will.payload, qos=1, retain=self._will.retained)
        return client

    @property
    def _address(self) -> str:
        return f"{self._settings.host}:{self._settings.broker_port}"

    def _log_once(self, level: int, line: str) -> None:
        """A broker may be away for weeks, and the log is on an SD card."""
        if line not in self._logged:
            self._logged.add(line)
            log.log(level, "%s", line)


def _tls_context(settings: MqttSettings) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=settings.ca_file)
    except OSError as error:
        cause = "is not a PEM certificate" if isinstance(error, ssl.SSLError) else f"cannot be read ({error.strerror})"
        raise UserError(f"{settings.ca_file}: {cause}. Set [mqtt] ca_file to a copy of the broker's ca.crt.") from None
