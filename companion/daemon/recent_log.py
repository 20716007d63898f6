"""The latest lines of this process's log, for the help file of a table that has no journal to read."""

import logging
from collections import deque

MOST_RECORDS = 500
_LONGEST_RECORD = 8000


class RecentLog(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        self._records: deque[str] = deque(maxlen=MOST_RECORDS)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._records.append(self.format(record)[:_LONGEST_RECORD])
        except Exception:
            self.handleError(record)

    @property
    def text(self) -> str:
        return "".join(f"{record}\n" for record in self._records.copy())


RECENT_LOG = RecentLog()
