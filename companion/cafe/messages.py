"""The payloads. Each field says what it may hold, and nothing from the broker gets past `decode` otherwise."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any, TypeVar, get_args

from companion.cafe.topics import ID

VERSION = 1
MOST_BYTES = 16_384
LONGEST_TEXT = 40
MOST_ITEMS = 32
LONGEST_SECONDS = 366 * 24 * 3600
HEARTBEAT_SECONDS = 30
"""A table repeats its state at least this often."""

_UNSHOWABLE = ("Cc", "Cs", "Zl", "Zp")
_DIRECTION_MARKS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")

T = TypeVar("T")
Reader = Callable[[Any], object]


class BadMessage(ValueError):
    pass


class NewerMessage(BadMessage):
    pass


def _insist(condition: object) -> None:
    if not condition:
        raise BadMessage


def _text(value: Any) -> str:
    _insist(isinstance(value, str))
    return "".join(character if _is_showable(character) else " " for character in value[:LONGEST_TEXT]).strip()


def _is_showable(character: str) -> bool:
    return (
        unicodedata.category(character) not in _UNSHOWABLE
        and unicodedata.bidirectional(character) not in _DIRECTION_MARKS
    )


def matching(pattern: re.Pattern[str]) -> Reader:
    def read(value: Any) -> object:
        _insist(isinstance(value, str) and pattern.fullmatch(value))
        return value

    return read


def _flag(value: Any) -> object:
    _insist(isinstance(value, bool))
    return value


def _whole(most: int, least: int = 0) -> Reader:
    def read(value: Any) -> object:
        _insist(type(value) is int and least <= value <= most)
        return value

    return read


def _optional(reader: Reader) -> Reader:
    return lambda value: None if value is None else reader(value)


def _list_of(reader: Reader) -> Reader:
    def read(value: Any) -> object:
        _insist(isinstance(value, list) and len(value) <= MOST_ITEMS)
        return tuple(map(reader, value))

    return read


def _tally(value: Any) -> object:
    _insist(isinstance(value, dict) and len(value) <= MOST_ITEMS)
    return {_id(rule): _count(count) for rule, count in value.items()}


def _record(kind: type[T]) -> Callable[[Any], T]:
    """Unknown keys are passed over, so that fields can be added within a version."""
    readers = {field.name: get_args(field.type)[1] for field in fields(kind)}  # type: ignore[arg-type]

    def read(value: Any) -> T:
        _insist(isinstance(value, dict))
        return kind(**{name: reader(value.get(name)) for name, reader in readers.items()})

    return read


_id = matching(ID)
_count = _whole(100_000)

Text = Annotated[str, _text]
Id = Annotated[str, _id]
Count = Annotated[int, _count]
Seconds = Annotated[int, _whole(LONGEST_SECONDS)]
Port = Annotated[int, _whole(65535)]
Secret = Annotated[str, matching(re.compile("[0-9a-f]{64}"))]
Date = Annotated[int, _whole(2**40, -(2**40))]


@dataclass(frozen=True, slots=True)
class Online:
    online: Annotated[bool, _flag]


@dataclass(frozen=True, slots=True)
class InPlay:
    game: Id
    players: Count
    seconds: Seconds


@dataclass(frozen=True, slots=True)
class ReportedState:
    name: Text
    state: Id
    playing: Annotated[InPlay | None, _optional(_record(InPlay))]
    calling_seconds: Annotated[int | None, _optional(_whole(LONGEST_SECONDS))]


@dataclass(frozen=True, slots=True)
class FaultReport:
    trouble: Id
    game: Text
    part: Text
    text: Text


@dataclass(frozen=True, slots=True)
class MissingPiece:
    game: Id
    name: Text
    kind: Text


@dataclass(frozen=True, slots=True)
class Health:
    software: Text
    faults: Annotated[tuple[FaultReport, ...], _list_of(_record(FaultReport))]
    missing: Annotated[tuple[MissingPiece, ...], _list_of(_record(MissingPiece))]


@dataclass(frozen=True, slots=True)
class GameResult:
    id: Id
    game: Id
    players: Count
    places: Annotated[tuple[str, ...], _list_of(_text)]
    seconds: Seconds
    actions: Count
    fouls: Annotated[Mapping[str, int], _tally]
    ended: Date
    sent: Date
    """Both are by the table's clock, so only their difference means anything."""


@dataclass(frozen=True, slots=True)
class GamesReceipt:
    games: Annotated[tuple[str, ...], _list_of(_id)]


@dataclass(frozen=True, slots=True)
class Signal:
    """A roll call, or the answer to a call: the topic says it all."""


Payload = Online | ReportedState | Health | GameResult | GamesReceipt | Signal


def encode(payload: Any) -> bytes:
    """Takes one of these records, or a line of a pairing."""
    return json.dumps({"version": VERSION, **asdict(payload)}, separators=(",", ":")).encode()


def decode(kind: type[T], data: bytes) -> T:
    """Raises BadMessage."""
    _insist(len(data) <= MOST_BYTES)
    try:
        body = json.loads(data)
    except (ValueError, RecursionError):
        raise BadMessage from None
    _insist(isinstance(body, dict) and type(body.get("version")) is int)
    if body["version"] > VERSION:
        raise NewerMessage
    _insist(body["version"] == VERSION)
    return _record(kind)(body)
