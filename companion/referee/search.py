"""Best-first search among the ways in which histories can grow.

There are more ways than there is time to try. So each is first offered with an estimate of its price, and only worked
out when nothing cheaper is left. Whatever is still untried when the work runs out is the least likely.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple

from companion.referee import prices
from companion.referee.history import History, Moments


class Branch(NamedTuple):
    floor: float
    """About the least that any history in it can cost."""
    grown: Iterable[History | Branch]
    """Lazy, so that it takes no work until its turn comes."""


class Search:
    def __init__(self, moments: Moments[Any], price: Callable[[History], float]) -> None:
        self.bar = inf
        """No history that costs more will be kept. It falls as cheaper ones are found."""
        self._moments = moments
        self._price = price

    def room(self, history: History) -> float:
        """How much more a history may cost before it is hopeless."""
        return min(prices.HOPELESS, self.bar - self._price(history))

    def cheapest(self, grown: Iterable[History | Branch], width: int, work: float) -> list[History]:
        """At most `width` different ones, in order. Each step of the search and each question to the rules is work."""
        self.bar, moments, order = inf, self._moments, count()
        best: dict[object, tuple[float, History]] = {}
        agenda = [(-inf, next(order), grown)]
        enough = moments.work + work
        while agenda and agenda[0][0] <= self.bar and (moments.work <= enough or not best):
            moments.work += 1
            for item in heappop(agenda)[2]:
                if not isinstance(item, Branch):
                    self._consider(item, best, width)
                elif item.floor <= self.bar:
                    heappush(agenda, (item.floor, next(order), item.grown))
                if moments.work > enough and best:
                    break
        ranked = sorted(best.values(), key=lambda each: each[0])[:width]
        return [history for price, history in ranked if price <= self.bar]

    def _consider(self, history: History, best: dict[object, tuple[float, History]], width: int) -> None:
        price = self._price(history)
        if price <= self.bar and price < best.get(key := history.key, (inf,))[0]:
            best[key] = price, history
            self.bar = min(self.bar, price + prices.HOPELESS)
            if len(best) >= width:
                self.bar = min(self.bar, sorted(each[0] for each in best.values())[width - 1])
