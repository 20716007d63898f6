"""Who a counter is, and which tables it has paired. It is one file, so that a power cut cannot part the two."""

from __future__ import annotations

import base64
import hashlib
import logging
import re
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from companion.cafe.counter_folder import ROSTER, write_shared
from companion.cafe.credentials import flat_record
from companion.cafe.pairing import TABLE_ID
from companion.config.files import damaged, read_versioned, set_aside
from companion.model.errors import UserError

VERSION = 1
_MOST_BYTES = 256 * 1024
# A Pi has no clock of its own, and may believe any date.
_VALID_FROM = datetime(1970, 1, 1, tzinfo=UTC)
_VALID_UNTIL = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
# As mosquitto_passwd has them. The passwords are random, so the hash need not be slow.
_ROUNDS = 101
_SALT_BYTES = 12
_HASH = re.compile(r"\$7\$[0-9]{1,6}\$[A-Za-z0-9+/=]+\$[A-Za-z0-9+/=]+")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PairedTable:
    name: str
    password_hash: str


@dataclass(frozen=True, slots=True)
class Roster:
    key: str = field(repr=False)
    certificate: str
    tables: Mapping[str, PairedTable]

    def with_table(self, table_id: str, name: str, password: str) -> Roster:
        return replace(self, tables={**self.tables, table_id: PairedTable(name, password_hash(password))})

    def without_table(self, table_id: str) -> Roster:
        return replace(self, tables={each: table for each, table in self.tables.items() if each != table_id})


def password_hash(password: str) -> str:
    """In the form of Mosquitto's password file."""
    salt = secrets.token_bytes(_SALT_BYTES)
    digest = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, _ROUNDS)
    return f"$7${_ROUNDS}${base64.b64encode(salt).decode()}${base64.b64encode(digest).decode()}"


def new_roster() -> Roster:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, f"Board Companion counter {secrets.token_hex(4)}")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), _VALID_FROM, _VALID_UNTIL)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return Roster(private.decode(), certificate.public_bytes(pem).decode(), {})


def read_roster(folder: Path) -> Roster | None:
    """Raises UserError for a file that is damaged or newer."""
    path = folder / ROSTER
    if (body := read_versioned(path, VERSION, _MOST_BYTES)) is None:
        return None
    try:
        tables = {table_id: flat_record(PairedTable, table) for table_id, table in body["tables"].items()}
        key = serialization.load_pem_private_key(body["key"].encode(), None)
        is_whole = x509.load_pem_x509_certificate(body["certificate"].encode()).public_key() == key.public_key()
    except (ValueError, KeyError, TypeError, AttributeError):
        raise damaged(path) from None
    # These go into the broker's password file, and may come from a backup that anyone wrote.
    if not is_whole or not all(TABLE_ID.fullmatch(i) and _HASH.fullmatch(t.password_hash) for i, t in tables.items()):
        raise damaged(path)
    return Roster(body["key"], body["certificate"], tables)


def write_roster(folder: Path, roster: Roster) -> None:
    """Raises OSError."""
    write_shared(folder / ROSTER, VERSION, asdict(roster))


def open_roster(folder: Path) -> Roster:
    """Makes one if there is none, or only a damaged one. Raises OSError, or UserError for a newer one."""
    try:
        roster = read_roster(folder)
    except UserError as error:
        if str(error) != str(damaged(folder / ROSTER)):
            raise
        log.warning("%s is damaged, and was set aside. Restore a backup, or pair the tables again.", ROSTER)
        set_aside(folder / ROSTER)
        roster = None
    if roster is None:
        roster = new_roster()
        write_roster(folder, roster)
    return roster
