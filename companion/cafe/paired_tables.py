"""Adding and removing a counter's tables. A change is on the disk before the broker hears of it."""

from __future__ import annotations

import logging
from pathlib import Path

from companion.cafe.own_broker import COUNTER_USER, OwnBroker
from companion.cafe.pairing import new_secret
from companion.cafe.room import MOST_TABLES
from companion.cafe.roster import Roster, password_hash, write_roster

log = logging.getLogger(__name__)


class PairedTables:
    def __init__(self, folder: Path, roster: Roster, broker: OwnBroker, own_table: str) -> None:
        self._folder = folder
        self._roster = roster
        self._broker = broker
        self._own_table = own_table
        self.passwords = {COUNTER_USER: new_secret(), own_table: new_secret()}
        """Of the two that need no pairing. They last until the counter stops."""
        self._own_hashes = {user: password_hash(password) for user, password in self.passwords.items()}

    def names(self) -> dict[str, str]:
        """As they were when each table was paired."""
        return {each: table.name for each, table in self._roster.tables.items() if each != self._own_table}

    def may_report(self, table_id: str) -> bool:
        return table_id == self._own_table or table_id in self._roster.tables

    async def tell_broker(self) -> None:
        paired = {table_id: table.password_hash for table_id, table in self._roster.tables.items()}
        await self._broker.set_logins(paired | self._own_hashes)

    async def add(self, table_id: str, name: str, password: str) -> bool:
        """A table that is known already gets the new password in place of its old one."""
        if table_id == self._own_table or len(self._roster.tables.keys() | {table_id}) > MOST_TABLES:
            log.warning("Table %s was not paired: it is this Pi, or there are %d already.", table_id, MOST_TABLES)
            return False
        try:
            await self._change(self._roster.with_table(table_id, name, password))
        except OSError as error:
            log.warning("Table %s was not paired: %s cannot be written (%s).", table_id, self._folder, error.strerror)
            return False
        log.info("Table %s is paired.", table_id)
        return True

    async def remove(self, table_id: str) -> None:
        """Raises OSError."""
        await self._change(self._roster.without_table(table_id))
        log.info("Table %s was removed.", table_id)

    async def _change(self, roster: Roster) -> None:
        write_roster(self._folder, roster)
        self._roster = roster
        await self.tell_broker()
