"""What is wrong at a table, in the language of whoever reads the counter's page."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from companion.cafe.messages import FaultReport, Health, MissingPiece
from companion.games import GAMES
from companion.model.messages import Param, name, page
from companion.shell.faults import Fault, FaultKind, wording
from companion.words import Words

ENGLISH = Words()


def title_of(game: str, words: Words = ENGLISH) -> str:
    """A table may know a game that this counter does not."""
    return words(GAMES[game].title) if game in GAMES else game


def problems(health: Health, words: Words) -> tuple[str, ...]:
    """A lost magnet is a hazard, so it comes first."""
    missing = (_missing(piece, words) for piece in health.missing)
    lines = Counter([*missing, *(words(_summary(fault)) for fault in health.faults)])
    return tuple(line if count == 1 else f"{line} (×{count})" for line, count in lines.items())


def _summary(fault: FaultReport) -> Param:
    """A table sends English. Of a fault that this counter would word otherwise, or does not know, that is shown."""
    with suppress(ValueError, KeyError):
        summary = wording(Fault(FaultKind(fault.trouble), fault.game, fault.part)).summary
        if str(summary) == fault.text:
            return summary
    return fault.text


def _missing(piece: MissingPiece, words: Words) -> str:
    colour = words(name(piece.name)).lower()
    known = {
        "token": page("{colour} token", colour=colour),
        "pawn": page("{colour} pawn", colour=colour),
        "rock": page("rock"),
        "log": page("log"),
    }
    what = known.get(piece.kind, piece.kind if piece.name.lower() == piece.kind else f"{piece.name} {piece.kind}")
    return words(page("Missing: {game} {what}", game=title_of(piece.game, words), what=what))
