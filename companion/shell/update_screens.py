from __future__ import annotations

from companion.shell.table import Table
from companion.shell.widgets import Row


def update_rows(table: Table) -> list[Row]:
    return []
