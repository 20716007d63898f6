"""What the counter knows of each table. Times are the counter's monotonic seconds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from companion.cafe.messages import HEARTBEAT_SECONDS, Health, Online, ReportedState
from companion.cafe.problems import ENGLISH, problems, title_of
from companion.model.messages import page
from companion.words import Words

MOST_TABLES = 200
SILENCE_SECONDS = 2.5 * HEARTBEAT_SECONDS
"""A broker that was itself down sends no last will, and goes on saying that a table is online."""


class Condition(StrEnum):
    CALLING = "calling"
    FAULTY = "faulty"
    OFFLINE = "offline"
    PLAYING = "playing"
    FREE = "free"


@dataclass(frozen=True, slots=True)
class TableTile:
    """A table as the page shows it."""

    id: str
    name: str
    condition: Condition
    problems: tuple[str, ...] = ()
    game: str | None = None
    players: int = 0
    playing_seconds: int = 0
    calling_seconds: int = 0


@dataclass(slots=True)
class _Table:
    name: str = ""
    online: bool = False
    state: ReportedState | None = None
    stated_at: float = 0
    health: Health | None = None


def labels_of(names: Mapping[str, str], words: Words = ENGLISH) -> dict[str, str]:
    """Clones begin with one name, or none, so those get the start of their id as well."""
    nameless = words(page("Table"))
    names = {table_id: name or nameless for table_id, name in names.items()}
    uses = Counter([*names.values(), nameless])
    return {table_id: name if uses[name] == 1 else f"{name} #{table_id[:4]}" for table_id, name in names.items()}


class Room:
    def __init__(self, names: Mapping[str, str]) -> None:
        self._tables = {table_id: _Table(name) for table_id, name in names.items()}

    def __contains__(self, table_id: str) -> bool:
        return table_id in self._tables

    def has_place_for(self, table_id: str) -> bool:
        return table_id in self._tables or len(self._tables) < MOST_TABLES

    def is_online(self, table_id: str) -> bool:
        return table_id in self._tables and self._tables[table_id].online

    def is_calling(self, table_id: str) -> bool:
        state = self._tables[table_id].state if table_id in self._tables else None
        return state is not None and state.calling_seconds is not None

    def hear(self, table_id: str, news: Online | ReportedState | Health, now: float) -> None:
        table = self._tables.setdefault(table_id, _Table())
        match news:
            case Online():
                table.online = news.online
            case ReportedState():
                table.name, table.state, table.stated_at = news.name, news, now
            case Health():
                table.health = news

    def lose_touch(self) -> None:
        for table in self._tables.values():
            table.online = False

    def forget(self, table_id: str) -> None:
        self._tables.pop(table_id, None)

    def names(self) -> dict[str, str]:
        return {table_id: table.name for table_id, table in self._tables.items()}

    def labels(self) -> dict[str, str]:
        return labels_of(self.names())

    def tiles(self, now: float, words: Words = ENGLISH) -> list[TableTile]:
        """By name, so that a table keeps its place on the page."""
        labels = labels_of(self.names(), words)
        tiles = [_tile(table_id, label, self._tables[table_id], now, words) for table_id, label in labels.items()]
        return sorted(tiles, key=lambda tile: _in_counting_order(tile.name))


def _in_counting_order(name: str) -> str:
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(8), name.casefold())


def _tile(table_id: str, label: str, table: _Table, now: float, words: Words) -> TableTile:
    state, silence = table.state, int(now - table.stated_at)
    wrong = problems(table.health, words) if table.health else ()
    if not table.online or state is None or silence > SILENCE_SECONDS:
        return TableTile(table_id, label, Condition.OFFLINE, wrong)
    if state.calling_seconds is not None:
        condition = Condition.CALLING
    elif wrong:
        condition = Condition.FAULTY
    else:
        condition = Condition.PLAYING if state.playing else Condition.FREE
    playing = state.playing
    return TableTile(
        table_id,
        label,
        condition,
        wrong,
        game=title_of(playing.game, words) if playing else None,
        players=playing.players if playing else 0,
        playing_seconds=playing.seconds + silence if playing else 0,
        calling_seconds=0 if state.calling_seconds is None else state.calling_seconds + silence,
    )
