"""What both ends of a pairing share: the lines that they exchange over one TLS connection, and the code.

It is numeric comparison with a commitment, as in Bluetooth. The table commits to its random number before it sees the
counter's, so neither can steer the code, which also covers the certificate that the table was shown. Someone between
the two must show a certificate of their own, and then has one chance in a million that the codes agree.
"""

import asyncio
import hashlib
import json
import re
import secrets
from dataclasses import dataclass
from typing import Annotated, TypeVar

from companion.cafe.credentials import fingerprint
from companion.cafe.messages import Id, Port, Secret, Text, decode, encode, matching

USUAL_PORT = 8091
REQUEST_SECONDS = 180
"""From the moment that the code shows. Staff walk from one end to the other meanwhile."""
STEP_SECONDS = 10
"""For all that comes before the code, which waits for nobody."""
LINE_BYTES = 1024
TABLE_ID = re.compile(r"[0-9a-f]{12}")

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Greeting:
    """From the counter."""

    name: Text
    broker_port: Port


@dataclass(frozen=True, slots=True)
class Request:
    table: Annotated[str, matching(TABLE_ID)]
    name: Text
    commitment: Secret


@dataclass(frozen=True, slots=True)
class Verdict:
    """From the counter: after the request `go-on`, `closed` or `busy`; at last `paired`, `declined` or `expired`."""

    verdict: Id


@dataclass(frozen=True, slots=True)
class Nonce:
    """From the counter after `go-on`, and then from the table."""

    nonce: Secret


@dataclass(frozen=True, slots=True)
class Confirmation:
    """From the table, once its staff have compared the code."""

    password: Secret


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment_to(nonce: str) -> str:
    return hashlib.sha256(f"companion pairing commitment {nonce}".encode()).hexdigest()


def code_of(certificate: str, request: Request, table_nonce: str, counter_nonce: str) -> str:
    """Six digits, such as "042 917"."""
    facts = ["companion pairing code", fingerprint(certificate), request.table, table_nonce, counter_nonce]
    digits = f"{int.from_bytes(hashlib.sha256(json.dumps(facts).encode()).digest()) % 10**6:06d}"
    return f"{digits[:3]} {digits[3:]}"


class Wire:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def send(self, line: Greeting | Request | Verdict | Nonce | Confirmation) -> None:
        self._writer.write(encode(line) + b"\n")
        await self._writer.drain()

    async def receive(self, kind: type[T]) -> T:
        """Raises OSError once the other end has gone, and ValueError for anything but such a line."""
        if not (line := await self._reader.readline()):
            raise ConnectionResetError
        return decode(kind, line)
