"""Games by day and hour, their usual length and their fouls, in the counter's time zone.

Each figure is a sheet of rows, from which both the chart and the CSV file are made.
"""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import quantiles

from companion.cafe.ledger import CountedGame
from companion.cafe.problems import title_of
from companion.games import GAMES
from companion.model.messages import page
from companion.words import Words

MOST_DAYS = 3660
MOST_KINDS = 6
"""Of game. Any beyond these are counted together."""

Cell = str | int | float
Sheet = list[Sequence[Cell]]
"""The first row is the heading."""

# A spreadsheet that splits at semicolons starts a cell after each, whatever the quotes say.
_FORMULA_START = re.compile(r"""(^|[;,\t\r\n])(?=[\s"]*[-=+@＝＋－＠])""")


@dataclass(frozen=True, slots=True)
class Period:
    last: date
    length: int

    @property
    def days(self) -> list[date]:
        return [self.last - timedelta(back) for back in reversed(range(self.length))]

    @property
    def start(self) -> float:
        return datetime.combine(self.days[0], time()).timestamp()


class Figures:
    def __init__(self, period: Period, games: Sequence[CountedGame], labels: Mapping[str, str]) -> None:
        self._period = period
        self._games = games
        self._labels = labels
        played = Counter(game.game for game in games)
        # A game keeps its column, and so its colour, from one period to the next.
        kinds = [*GAMES, *(kind for kind, _ in played.most_common() if kind not in GAMES)][:MOST_KINDS]
        self._by_title: dict[str, list[CountedGame]] = {title_of(kind): [] for kind in kinds}
        for game in games:
            self._by_title.setdefault(title_of(game.game) if game.game in kinds else "Other", []).append(game)

    def days(self) -> Sheet:
        return self._tally("day", [str(day) for day in self._period.days], lambda game: str(_end(game).date()))

    def hours(self) -> Sheet:
        """By the hour in which a game began."""
        return self._tally("hour", range(24), lambda game: (_end(game) - timedelta(seconds=game.seconds)).hour)

    def _tally(self, heading: str, keys: Iterable[Cell], key_of: Callable[[CountedGame], Cell]) -> Sheet:
        counts = [Counter(map(key_of, games)) for games in self._by_title.values()]
        sheet: Sheet = [[heading, *self._by_title]]
        for key in keys:
            sheet.append([key, *(count[key] for count in counts)])
        return sheet

    def lengths(self) -> Sheet:
        sheet: Sheet = [["game", "games", "lower quartile (minutes)", "median (minutes)", "upper quartile (minutes)"]]
        for title, games in self._by_title.items():
            if seconds := sorted(game.seconds for game in games):
                sheet.append([title, len(seconds), *map(_minutes, _quartiles(seconds))])
        return sheet

    def fouls(self) -> Sheet:
        counts: Counter[tuple[str, str]] = Counter()
        for title, games in self._by_title.items():
            for game in games:
                counts.update({(title, rule): count for rule, count in game.fouls.items() if count})
        return [("game", "foul", "times"), *((*key, count) for key, count in counts.most_common())]

    def games(self) -> Sheet:
        heading = ["ended", "dated by", "table", "game", "players", "minutes", "fouls", "id", "winner", "places"]
        return [heading, *map(self._row, self._games)]

    def _row(self, game: CountedGame) -> list[Cell]:
        return [
            _end(game).isoformat(" ", "minutes"),
            "age" if game.date_is_known else "arrival",
            self._labels.get(game.table_id, f"#{game.table_id}"),
            title_of(game.game),
            game.players,
            _minutes(game.seconds),
            sum(game.fouls.values()),
            game.id,
            next(iter(game.places), ""),
            ", ".join(game.places),
        ]


CHARTS: Mapping[str, Callable[[Figures], Sheet]] = {
    "days": Figures.days,
    "hours": Figures.hours,
    "lengths": Figures.lengths,
    "fouls": Figures.fouls,
}
SHEETS = {**CHARTS, "games": Figures.games}


def names_in(fouls: Sheet, words: Words) -> dict[str, dict[str, str]]:
    """The sheets stay in English. These are their games, and those fouls by "game/rule", in the reader's language."""
    games = {title_of(kind): game for kind, game in GAMES.items()}
    return {
        "games": {"Other": words(page("Other")), **{title: words(game.title) for title, game in games.items()}},
        "fouls": {
            f"{title}/{rule}": words(games[str(title)].rule_headline(str(rule)))
            for title, rule, _ in fouls[1:]
            if title in games
        },
    }


def _end(game: CountedGame) -> datetime:
    return datetime.fromtimestamp(game.ended)


def _minutes(seconds: float) -> float:
    return round(seconds / 60, 1)


def _quartiles(seconds: Sequence[int]) -> Sequence[float]:
    return quantiles(seconds, method="inclusive") if len(seconds) > 1 else [seconds[0]] * 3


def as_csv(sheet: Sheet) -> bytes:
    """An apostrophe goes before any text that a spreadsheet would run. Excel needs the BOM to read UTF-8."""
    text = io.StringIO()
    for row in sheet:
        csv.writer(text).writerow(_FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row)
    return text.getvalue().encode("utf-8-sig")
