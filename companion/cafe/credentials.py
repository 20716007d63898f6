"""What a table needs to report to a counter that runs its own broker. It is no setting, so no export holds it."""

from __future__ import annotations

import hashlib
import ssl
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from companion.config.files import read_versioned, sync_folder, write_versioned
from companion.config.settings import MqttSettings
from companion.model.errors import UserError

FILE_NAME = "counter-pairing.json"
VERSION = 1
_MOST_BYTES = 16_384

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Credentials:
    table: str
    """The table's id, which is also its user name at the broker."""
    password: str = field(repr=False)
    certificate: str = field(repr=False)
    """The counter's, as PEM. It is the only one that the table trusts."""
    counter_name: str
    host: str
    """Where the counter was last reached."""
    port: int

    @property
    def mqtt(self) -> MqttSettings:
        return MqttSettings(self.host, self.port, self.table, self.password, tls=True)


def fingerprint(certificate: str) -> str:
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).hexdigest()


def trusting_only(certificate: str) -> ssl.SSLContext:
    """Names are not checked, since the counter's address may change, and nobody else has this certificate's key."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.load_verify_locations(cadata=certificate)
    return context


def flat_record(kind: type[T], body: Any) -> T:
    """A dataclass of plain values from a JSON object. Raises ValueError if a field is missing or of another type."""
    types = get_type_hints(kind)
    if not isinstance(body, dict) or any(type(body.get(name)) is not wanted for name, wanted in types.items()):
        raise ValueError
    return kind(**{name: body[name] for name in types})


def read_credentials(data_folder: Path) -> Credentials | None:
    """Raises UserError for a file that is damaged or newer."""
    path = data_folder / FILE_NAME
    if (body := read_versioned(path, VERSION, _MOST_BYTES)) is None:
        return None
    try:
        credentials = flat_record(Credentials, body)
        trusting_only(credentials.certificate)
    except (ValueError, TypeError, ssl.SSLError):
        raise UserError(f"{path}: is damaged. Pair the table again.") from None
    return credentials


def write_credentials(data_folder: Path, credentials: Credentials | None) -> None:
    """None removes them. Raises OSError."""
    if credentials:
        write_versioned(data_folder / FILE_NAME, VERSION, asdict(credentials))
    else:
        (data_folder / FILE_NAME).unlink(missing_ok=True)
        sync_folder(data_folder)
