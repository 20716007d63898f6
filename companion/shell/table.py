"""What the screens share: the time, the boards, the party and its game, and what is wrong."""

from __future__ import annotations

from collections.abc import Iterable

from companion.config import Config, Refereeing, Settings
from companion.games import GAMES
from companion.games.game import Game
from companion.model.board import Board, Piece
from companion.model.rules import Json, OptionValue
from companion.referee.events import Event
from companion.referee.hints import YOUR_THROW
from companion.screens.tunes import Tune
from companion.shell.calling import Call
from companion.shell.faults import Fault, FaultKind
from companion.shell.host import Host, StoredMatch
from companion.shell.panel_match import PanelMatch
from companion.shell.party import Party, Throws
from companion.shell.presence import Presence
from companion.shell.stack import Stack
from companion.words import SOURCE_LANGUAGE


class Table:
    def __init__(self, host: Host, config: Config, t: int) -> None:
        self.host = host
        self.config = config
        self.now = t
        self.last_used = t
        self.stack = Stack()
        self.presences = {game: Presence(game) for game in GAMES}
        self.party = Party()
        self.onlookers_language = SOURCE_LANGUAGE
        self.panel_match: PanelMatch | None = None
        self.outbox: list[Event] = []
        self.call: Call | None = None
        self.reported: frozenset[Fault] = frozenset()
        self.old_news: set[Fault] = set()
        """Faults with nothing left to mend, which guests have been shown and need not see again."""
        self.dismissed: set[Fault] = set()
        """Faults with nothing left to mend, which staff have read."""

    @property
    def settings(self) -> Settings:
        return self.config.settings

    @property
    def calling(self) -> bool:
        return self.call is not None and self.call.answered_at is None

    @property
    def is_free(self) -> bool:
        """Whether it shows its first screen, with nobody playing, setting a game up or waiting for staff."""
        return self.stack.is_unwound and not self.panel_match and not self.calling

    @property
    def language(self) -> str:
        usual = self.settings.table.language
        return self.party.language or (self.onlookers_language if usual == SOURCE_LANGUAGE else usual)

    @property
    def mute(self) -> bool:
        return self.settings.table.mute if self.party.mute is None else self.party.mute

    @property
    def refereeing(self) -> Refereeing:
        return self.party.refereeing or self.settings.table.refereeing

    @property
    def has_die(self) -> bool:
        return self.settings.die.enabled and all(fault.kind is not FaultKind.DIE for fault in self.reported)

    @property
    def enters_throws(self) -> bool:
        """Whether the game in play learns its throws from the buttons or a phone."""
        if not (self.panel_match and self.panel_match.game.uses_die) or self.panel_match.throws_are_unseen:
            return False
        return not self.has_die or self.party.throws is not Throws.TABLE

    @property
    def is_owed_a_throw(self) -> bool:
        """Whether a player has moved before entering their throw, which is a foul or a hint until they do."""
        view = self.panel_match.view if self.panel_match and self.enters_throws else None
        if view is None or view.notice is None:
            return False
        notice = view.notice
        return notice.headline == YOUR_THROW or (notice.rule, notice.player) == ("out-of-turn", view.turn)

    @property
    def is_lenient(self) -> bool:
        """Whether a foul now gets a chirp, and no reminders."""
        return self.refereeing is Refereeing.GENTLE or self.is_owed_a_throw

    @property
    def games(self) -> list[Game]:
        """This table's games, the usual one first."""
        names = sorted(self.host.games(), key=lambda name: name != self.settings.table.game)
        return [GAMES[name] for name in names]

    @property
    def faults(self) -> list[Fault]:
        """Those that still matter to the people at the table: a masked sensor does not."""
        current = self.reported - self.old_news
        return sorted(fault for fault in current if not fault.cell or fault.cell not in self.masks(fault.game))

    @property
    def past_mishaps(self) -> set[Fault]:
        return {fault for fault in self.reported if fault.is_past}

    @property
    def missing(self) -> list[tuple[str, Piece]]:
        count = self.host.count
        pieces = ((game, piece) for game in sorted(count.incomplete) for piece in self.board(GAMES[game]).pieces)
        return [(game, piece) for game, piece in pieces if (game, piece.id) in count.missing]

    def rules(self, game: Game) -> dict[str, OptionValue]:
        return dict(self.party.rules.get(game.name, self.settings.games[game.name].rules))

    def layout(self, game: Game) -> Json:
        return self.settings.games[game.name].layout

    def board(self, game: Game) -> Board:
        return self.settings.games[game.name].board

    def masks(self, game: str) -> frozenset[str]:
        cells = self.board(GAMES[game]).cells if self.party.masks else ()
        return self.config.masks(game) | {cell.name for cell in cells if cell.wire in self.party.masks}

    def masked_levels(self, game: str, cells: Iterable[str]) -> dict[str, int | None]:
        levels, masks = self.presences[game].levels, self.masks(game)
        return {cell: None if cell in masks else levels.get(cell) for cell in cells}

    def holds(self, game: str, cell: str) -> bool | None:
        return None if cell in self.masks(game) else self.presences[game].holds(cell)

    def sound(self, tune: Tune) -> None:
        if tune and not self.mute:
            self.host.play(tune)

    def take_match(self, stored_match: StoredMatch) -> PanelMatch:
        self.panel_match = PanelMatch(stored_match, self.now, self.outbox)
        self.brief_match(stored_match.match.board.cell)
        return self.panel_match

    def brief_match(self, changed: Iterable[str] = ()) -> None:
        """Tells the match of these cells, and of any that have been masked or unmasked since it was last told."""
        if panel_match := self.panel_match:
            masks = self.masks(panel_match.game.name)
            cells, panel_match.masks = [*changed, *sorted(masks ^ panel_match.masks)], masks
            panel_match.sense(self.now, self.masked_levels(panel_match.game.name, cells))

    def put_away(self) -> None:
        """Ends or shelves the game, and closes every screen. The party stays."""
        if panel_match := self.panel_match:
            self.old_news |= self.past_mishaps
            self.panel_match = None
            panel_match.close(self.now)
        self.stack.unwind()

    def start_afresh(self) -> None:
        self.put_away()
        self.party = Party()
        self.call = None
