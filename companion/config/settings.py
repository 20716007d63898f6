"""Every setting, with its default and the values it may take."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from companion.config import values
from companion.games import GAMES
from companion.games.plugins import BUILT_IN
from companion.model.board import Board
from companion.model.rules import Json, OptionValue
from companion.words import LANGUAGES

LONGEST_NAME = 21
"""One row of the panel."""

SIDES = ("bottom", "right", "top", "left")
"""Of a map as it is first drawn. Each quarter turn clockwise brings the next to the bottom."""

_DAY_MINUTES = 24 * 60

Flag = Annotated[bool, values.flag]
TcpPort = Annotated[int, values.whole(0, 65535)]
Minutes = Annotated[int, values.whole(1, _DAY_MINUTES)]


class Refereeing(StrEnum):
    STRICT = "strict"  # insists on the repair
    GENTLE = "gentle"  # chirps once, and one press lets the foul stand


def _refereeing(value: object) -> Refereeing:
    return Refereeing(values.word_of(list(Refereeing), "a way of refereeing")(value))


@dataclass(frozen=True)
class TableSettings:
    name: Annotated[str, values.text(LONGEST_NAME)] = ""
    language: Annotated[str, values.word_of(LANGUAGES, "a language")] = "en"
    game: Annotated[str, values.word_of(GAMES, "a game")] = BUILT_IN[0]
    """The usual game, which is offered first."""
    refereeing: Annotated[Refereeing, _refereeing] = Refereeing.STRICT
    mute: Flag = False
    console_side: Annotated[str, values.word_of(SIDES, "a side")] = SIDES[0]
    shelve_minutes: Minutes = 30
    dim_minutes: Minutes = 2
    blank_minutes: Minutes = 10
    data_folder: Annotated[Path | None, values.path] = None
    """As written in the file. `Config.data_folder` is the one in use."""
    recordings_mb: Annotated[int, values.whole(0, 100_000)] = 200
    counter: Flag = False
    """Whether this Pi is also the café's counter."""

    @property
    def quarter_turns(self) -> int:
        return SIDES.index(self.console_side)


@dataclass(frozen=True)
class PanelSettings:
    driver: Annotated[str, values.word_of(("ssd1309", "ssd1306", "sh1106"), "a panel")] = "ssd1309"
    bus: Annotated[str, values.word_of(("i2c", "spi"), "a bus")] = "i2c"
    address: Annotated[int, values.number_of(0x3C, 0x3D, spelling="#x")] = 0x3C
    rotate: Annotated[int, values.number_of(0, 180)] = 0


@dataclass(frozen=True)
class DieSettings:
    enabled: Flag = True
    port: Annotated[str, values.trimmed] = ""
    """Empty: the table finds the die by itself."""
    shake: Flag = False
    bluetooth: Annotated[str, values.bluetooth_address] = ""
    """The paired die, if there is one."""


@dataclass(frozen=True)
class SpeechSettings:
    enabled: Flag = True
    device: Annotated[str, values.trimmed] = ""
    """As ALSA names it. Empty: the table finds a speaker by itself."""
    volume: Annotated[int, values.whole(1, 200)] = 100


@dataclass(frozen=True)
class WebSettings:
    enabled: Flag = True
    host: Annotated[str, values.host] = "0.0.0.0"
    port: TcpPort = 8080
    extra_hosts: Annotated[tuple[str, ...], values.hosts] = ()


@dataclass(frozen=True)
class MqttSettings:
    host: Annotated[str, values.host] = ""
    """Empty: off."""
    port: TcpPort = 0
    """0: the usual one, which `broker_port` gives."""
    user: Annotated[str, values.exact_text] = ""
    password: Annotated[str, values.exact_text] = ""
    tls: Flag = False
    ca_file: Annotated[Path | None, values.path] = None
    prefix: Annotated[str, values.topic] = "companion"

    @property
    def broker_port(self) -> int:
        return self.port or (8883 if self.tls else 1883)


@dataclass(frozen=True)
class GameSettings:
    rules: Mapping[str, OptionValue]
    """Every house rule: what this table plays unless a party chooses otherwise."""
    layout: Json
    """Complete, from `Game.read_layout`."""
    board: Board = field(compare=False, repr=False)
    """As that layout makes it."""


@dataclass(frozen=True)
class Settings:
    table: TableSettings
    panel: PanelSettings
    die: DieSettings
    speech: SpeechSettings
    web: WebSettings
    mqtt: MqttSettings
    games: Mapping[str, GameSettings]


SECTIONS: dict[str, Any] = {
    "table": TableSettings,
    "panel": PanelSettings,
    "die": DieSettings,
    "speech": SpeechSettings,
    "web": WebSettings,
    "mqtt": MqttSettings,
}
"""Beside these, each game has `<game>.rules` and `<game>.layout`."""
