"""The counter's own store: the tables it has met, and each finished game once."""

from __future__ import annotations

import json
import secrets
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from companion.cafe.counter_folder import LEDGER
from companion.cafe.messages import LONGEST_SECONDS, GameResult
from companion.model.errors import UserError
from companion.store.database import (
    DATABASE_ERRORS,
    is_damage,
    is_wiped,
    keep_wiped_log,
    open_for_writing,
    set_aside_with_log,
)

MOST_PAGES = 250_000
"""A gigabyte, or some four million games, so that a flood cannot fill the disk."""

MIGRATIONS = (
    """
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        game TEXT NOT NULL,
        players INTEGER NOT NULL,
        seconds INTEGER NOT NULL,
        fouls TEXT NOT NULL,
        ended INTEGER NOT NULL,
        date_is_known INTEGER NOT NULL
    );
    CREATE INDEX by_date ON games (ended);
    CREATE TABLE tables (id TEXT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE page (key TEXT NOT NULL);
    """,
    """
    ALTER TABLE games ADD COLUMN places TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE tables ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
    """,
)


@dataclass(frozen=True, slots=True)
class CountedGame:
    id: str
    table_id: str
    game: str
    players: int
    seconds: int
    fouls: Mapping[str, int]
    ended: int
    """Unix time by the counter's clock."""
    date_is_known: bool
    """If not, `ended` is when it arrived."""
    places: tuple[str, ...] = ()
    """The winner first. Version 1 of the store did not keep them."""


def counted(table_id: str, result: GameResult, now: float) -> CountedGame:
    """A table's clock is believed only for how long ago the game ended, and not even then if it has plainly jumped."""
    age = result.sent - result.ended
    known = 0 <= age <= LONGEST_SECONDS
    ended = int(now) - age if known else int(now)
    facts = (result.game, result.players, result.seconds, result.fouls)
    return CountedGame(result.id, table_id, *facts, ended, known, result.places)


def check_ledger(path: Path) -> None:
    """Raises UserError for a copy that is damaged or newer. It reads the whole file, and changes nothing."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > len(MIGRATIONS):
                raise UserError(f"{path.name}: was written by a newer Board Companion. Upgrade first.")
            database.execute("SELECT key, (SELECT count(table_id) FROM games) FROM page")
            is_sound = database.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok"
    except DATABASE_ERRORS:
        is_sound = False
    if not is_sound:
        raise UserError(f"{path.name}: is damaged. Use another copy.")


class Ledger:
    """A write is on the disk when it returns, or raises sqlite3.Error."""

    def __init__(self, folder: Path, *, replace_damaged: bool = False) -> None:
        """With `replace_damaged` it sets a damaged file aside, for an owner who has no shell to do that with."""
        self.path = folder / LEDGER
        self.was_wiped = is_wiped(self.path)
        if self.was_wiped:
            keep_wiped_log(self.path)
        try:
            try:
                self._open()
            except DATABASE_ERRORS as error:
                if not (replace_damaged and is_damage(error)):
                    raise
                set_aside_with_log(self.path)
                self.was_wiped = True
                self._open()
        except (*DATABASE_ERRORS, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            remedy = "Move it away, or restore a copy." if is_damage(error) else "Set [table] data_folder to another."
            raise UserError(f"{self.path}: cannot be opened ({cause}). {remedy}") from None

    def _open(self) -> None:
        self._database = open_for_writing(self.path, MIGRATIONS)
        self._database.execute(f"PRAGMA max_page_count = {MOST_PAGES}")
        self.key = self._key()
        """The secret in the page's address, when that is open to the network."""

    def close(self) -> None:
        self._database.close()

    def _key(self) -> str:
        with self._database:
            fresh = secrets.token_hex(8)
            self._database.execute("INSERT INTO page SELECT ? WHERE NOT EXISTS (SELECT * FROM page)", (fresh,))
            return str(self._database.execute("SELECT key FROM page").fetchone()[0])

    def add(self, games: Iterable[CountedGame]) -> None:
        rows = [{**asdict(game), "fouls": json.dumps(game.fouls), "places": json.dumps(game.places)} for game in games]
        values = ", ".join(f":{field.name}" for field in fields(CountedGame))
        with self._database:
            self._database.executemany(f"INSERT OR IGNORE INTO games VALUES ({values})", rows)

    def games_since(self, date: float) -> list[CountedGame]:
        """The oldest first. It may be called on any thread."""
        with closing(sqlite3.connect(self.path)) as database:
            rows = database.execute("SELECT * FROM games WHERE ended >= ? ORDER BY ended", (date,))
            return [
                CountedGame(
                    game_id,
                    table_id,
                    game,
                    players,
                    seconds,
                    json.loads(fouls),
                    ended,
                    bool(known),
                    tuple(json.loads(places)),
                )
                for game_id, table_id, game, players, seconds, fouls, ended, known, places in rows
            ]

    def names(self, *, removed_too: bool = False) -> dict[str, str]:
        return dict(self._database.execute("SELECT id, name FROM tables WHERE ? OR NOT removed", (removed_too,)))

    def name_tables(self, names: Mapping[str, str]) -> None:
        with self._database:
            self._database.executemany("REPLACE INTO tables (id, name) VALUES (?, ?)", names.items())

    def forget(self, table_id: str) -> None:
        """Its games stay, and so does its name for them."""
        with self._database:
            self._database.execute("UPDATE tables SET removed = 1 WHERE id = ?", (table_id,))
