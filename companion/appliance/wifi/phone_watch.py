"""Whether closing the table's own network now would throw anyone off it."""

from __future__ import annotations

import math

QUIET_SECONDS = 120
"""After a page was last open, or the code was on show. It is long enough to find a password or fetch a phone."""
LONGEST_VISIT_SECONDS = 1800
"""Between games, a page that was left open holds the table back for no longer than this."""


class PhoneWatch:
    def __init__(self) -> None:
        self._seen_at = self._invited_at = -math.inf
        self._free_at = -math.inf
        self._in_a_game = False

    def invite(self, now: float) -> None:
        self._invited_at = now

    def note(self, now: float, has_visitors: bool, is_playing: bool) -> None:
        if now - self._seen_at > QUIET_SECONDS or is_playing:
            self._free_at = now
        if has_visitors:
            self._seen_at = now
        # A phone that sleeps between turns closes its page, and still needs the network until the game is over.
        self._in_a_game = is_playing and (self._in_a_game or now - self._seen_at <= QUIET_SECONDS)

    def is_in_use(self, now: float) -> bool:
        is_visited = now - self._seen_at <= QUIET_SECONDS and now - self._free_at <= LONGEST_VISIT_SECONDS
        return self._in_a_game or is_visited or now - self._invited_at <= QUIET_SECONDS
