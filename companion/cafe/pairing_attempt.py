"""The table's end of pairing. Its password leaves only after its own staff have confirmed the code."""

from __future__ import annotations

import asyncio
import ssl
from urllib.parse import urlsplit

from companion.cafe import pairing
from companion.cafe.credentials import Credentials
from companion.cafe.messages import NewerMessage
from companion.cafe.pairing import Confirmation, Greeting, Nonce, Request, Verdict, Wire
from companion.config import values
from companion.model.errors import UserError, quoted
from companion.model.messages import Message, page

_EXPIRED = page("The code has expired. Start again.")
_BROKEN_OFF = page("The counter broke the pairing off. Start again.")
_REFUSALS = {
    "closed": page("The counter is not expecting a table. Press “Add a table” on its page, and try again."),
    "busy": page("The counter has had too many requests. Press “Stop adding” and “Add a table” on its page."),
    "declined": page("The pairing was declined at the counter."),
    "expired": _EXPIRED,
}


class PairingFailed(Exception):
    def __init__(self, said: Message) -> None:
        super().__init__(str(said))
        self.said = said


def read_address(typed: str) -> tuple[str, int]:
    """Staff may well paste the address of one of the counter's pages, whose port is not the one for pairing."""
    text = typed.strip()
    try:
        parts = urlsplit(text if "://" in text else f"//{text}")
        if host := values.host(parts.hostname or ""):
            return host, pairing.USUAL_PORT if parts.scheme or parts.path else parts.port or pairing.USUAL_PORT
    except ValueError:
        pass
    said = page("That is not an address. Type it as the counter's page shows it, such as 192.168.1.10.")
    raise UserError(f"{quoted(typed)} is not an address.", said)


def _trusting_anyone() -> ssl.SSLContext:
    """The certificate is not known yet. The code is what checks it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


class PairingAttempt:
    def __init__(self, host: str, port: int, table_id: str, name: str) -> None:
        self._host = host
        self._port = port
        self._table_id = table_id
        self._name = name
        self.counter_name = ""
        self.code = ""
        self.has_code = asyncio.Event()
        self.confirmed = asyncio.Event()

    async def run(self) -> Credentials:
        """Raises PairingFailed. Cancelling it withdraws the request at the counter."""
        writer = None
        try:
            async with asyncio.timeout(pairing.STEP_SECONDS):
                reader, writer = await asyncio.open_connection(
                    self._host, self._port, ssl=_trusting_anyone(), limit=pairing.LINE_BYTES
                )
                wire = Wire(reader, writer)
                certificate = ssl.DER_cert_to_PEM_cert(writer.get_extra_info("ssl_object").getpeercert(True))
                greeting = await wire.receive(Greeting)
                self.counter_name = greeting.name
                self.code = await self._agree_on_a_code(wire, certificate)
            self.has_code.set()
            async with asyncio.timeout(pairing.REQUEST_SECONDS + pairing.STEP_SECONDS):
                password = await self._conclude(wire)
            return Credentials(self._table_id, password, certificate, greeting.name, self._host, greeting.broker_port)
        except NewerMessage:
            raise PairingFailed(page("The counter runs a newer Board Companion. Update this table first.")) from None
        except (OSError, ValueError) as error:
            if self.code:
                raise PairingFailed(_EXPIRED if isinstance(error, TimeoutError) else _BROKEN_OFF) from None
            nobody = page("No counter answers at {host}. Check that both are on the same network.", host=self._host)
            raise PairingFailed(nobody) from None
        finally:
            if writer:
                writer.transport.abort()

    async def _agree_on_a_code(self, wire: Wire, certificate: str) -> str:
        own_nonce = pairing.new_secret()
        request = Request(self._table_id, self._name, pairing.commitment_to(own_nonce))
        await wire.send(request)
        _expect("go-on", await wire.receive(Verdict))
        counter_nonce = (await wire.receive(Nonce)).nonce
        await wire.send(Nonce(own_nonce))
        return pairing.code_of(certificate, request, own_nonce, counter_nonce)

    async def _conclude(self, wire: Wire) -> str:
        verdict = asyncio.create_task(wire.receive(Verdict))
        confirmation = asyncio.create_task(self.confirmed.wait())
        try:
            await asyncio.wait([verdict, confirmation], return_when=asyncio.FIRST_COMPLETED)
            if verdict.done():
                # Not even "paired" counts before our own staff have agreed.
                raise PairingFailed(_REFUSALS.get(verdict.result().verdict, _BROKEN_OFF))
            password = pairing.new_secret()
            await wire.send(Confirmation(password))
            _expect("paired", await verdict)
            return password
        finally:
            verdict.cancel()
            confirmation.cancel()


def _expect(wanted: str, given: Verdict) -> None:
    if given.verdict != wanted:
        raise PairingFailed(_REFUSALS.get(given.verdict, _BROKEN_OFF))
