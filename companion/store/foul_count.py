"""The fouls that are stored with a game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from companion.referee.events import Event, Final, Foul, Restored, Seen


class FoulCount:
    def __init__(self, so_far: Mapping[str, int] | None = None) -> None:
        self._counts = Counter(so_far)
        self._last_rule: str | None = None

    @property
    def by_rule(self) -> dict[str, int]:
        return dict(+self._counts)

    def add(self, events: Sequence[Event]) -> None:
        """A move that was made before its throw arrived is no foul after all, once the throw fits it."""
        for event in events:
            if isinstance(event, Foul):
                self._counts[event.rule] += 1
                self._last_rule = event.rule
            elif isinstance(event, Restored):
                if self._last_rule and _throw_fits_move(events, event.t):
                    self._counts[self._last_rule] -= 1
                self._last_rule = None


def _throw_fits_move(events: Sequence[Event], t: int) -> bool:
    """Whether a throw counted at `t`, and a move that was already on the board was then seen for it."""
    at_once = (event for event in events if event.t == t and isinstance(event, Final | Seen))
    return any(
        isinstance(first, Final) and first.action.startswith("throw ") and isinstance(second, Seen)
        for first, second in pairwise(at_once)
    )
