"""All that the web server and the broker's client see of the table.

Call it only on the daemon's loop. No call holds up a scan, and whatever it shows is already stored. A deck's seed
never passes through here, but in the recording of a finished game.
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from companion.config import PinVerdict
from companion.daemon.daemon import Daemon, LiveDevices
from companion.daemon.host import Site
from companion.daemon.seats import Claim
from companion.daemon.subscription import Subscription
from companion.games import GAMES, find_game
from companion.games.changes import Description, describe, pieces_moved
from companion.games.game import Game
from companion.model.board import Board, Point
from companion.model.errors import UserError
from companion.model.messages import Message, sentence
from companion.model.rules import IllegalAction, Json, Setup, State
from companion.referee.events import Event, Receipt, Refused
from companion.referee.inputs import Command, Throw
from companion.referee.journal import Change, Journal
from companion.referee.match import Match
from companion.referee.view import Step, View
from companion.screens.scenes import Announcement
from companion.shell import revising
from companion.shell.commentary import Speech
from companion.shell.inputs import CallAnswered, CallSeen, DoWithout, PutAway
from companion.shell.outputs import TableStatus
from companion.shell.updates import TableUpdates
from companion.shell.wifi import TableWifi
from companion.store.games import Progress, StoredGame
from companion.store.recording_folder import RecordingFolder

_ITEMS_AT_A_TIME = 8

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class MatchSummary:
    id: str
    setup: Setup
    deals_cards: bool
    played_ms: int
    claimed_seats: frozenset[str]
    revision: int
    """Rises with every change to the journal, also one that takes something back."""
    computers: frozenset[str] = frozenset()
    names: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class PastMoment:
    """A game after one change, as anyone at the table saw it."""

    change: Change | None
    """None for the start."""
    description: Description | None
    turn: str | None
    standing: Json
    plates: Mapping[str, Point]
    tallies: Mapping[str, Message] = field(default_factory=dict)


class TableApi:
    def __init__(self, daemon: Daemon) -> None:
        self.config = daemon.config
        """The settings, the masks, and the way to change them."""
        self._daemon = daemon
        self._host = daemon.host
        self._subscriptions: list[Subscription] = []
        self._told: object = None
        daemon.listeners.append(self._tell)

    @contextmanager
    def subscribe(self) -> Iterator[Subscription]:
        """Wakes on any change of status, view, announcement, journal, seats, settings or masks, but not of levels."""
        subscription = Subscription()
        self._subscriptions.append(subscription)
        try:
            yield subscription
        finally:
            self._subscriptions.remove(subscription)

    def _tell(self, events: list[Event]) -> None:
        if not self._subscriptions:
            return
        config, stored_match = self.config, self._host.stored_match
        playing = stored_match and (stored_match.game, dict(stored_match.seats.token_hashes), self.view())
        now: tuple[object, ...]
        now = (self.status(), playing, config.settings, config.pin_stamp, [config.masks(game) for game in GAMES])
        now += (self.announcement(), self.speech(), self.is_mute())
        if events or now != self._told:
            self._told = now
            for subscription in self._subscriptions:
                subscription.tell(events)

    # The table

    @property
    def now(self) -> int:
        """The table's clock in milliseconds, as in events and `status().playing.since`."""
        return self._daemon.now

    def status(self) -> TableStatus:
        return self._daemon.shell.status()

    def is_mute(self) -> bool:
        return self._daemon.shell.mute

    def games(self) -> Sequence[str]:
        """Those whose mats this table has."""
        return self._host.games()

    def board(self, game: str) -> Board:
        return self._host.boards.board(find_game(game).name)

    def levels(self, game: str) -> Mapping[str, int | None]:
        """Unmasked. It is empty for a board that is not calibrated."""
        return self._host.boards.levels(game)

    def network_addresses(self) -> Sequence[str]:
        return self._host.network_addresses()

    def devices(self) -> LiveDevices:
        """For the doctor, who cannot have the pins while the table runs."""
        return self._daemon.devices()

    def set_wifi(self, wifi: TableWifi | None) -> None:
        self._host.wifi = wifi

    def set_updates(self, updates: TableUpdates | None) -> None:
        self._host.updates = updates

    def try_pin(self, pin: str) -> PinVerdict:
        """Wrong guesses from all phones count together, but never against the panel."""
        return self.config.try_pin(pin, self.now, remote=True)

    def unsaved_games(self) -> str | None:
        """Why the game in play is only in memory, if it is."""
        return self._host.store.failure

    # The game in play

    def current(self) -> MatchSummary | None:
        if (stored_match := self._host.stored_match) is None:
            return None
        game = stored_match.game
        deals = find_game(game.setup.game).deals_cards(game.setup)
        seats, revision = self._host.claimed_seats(), len(stored_match.match.journal.entries)
        played_ms, computers = stored_match.played_ms(self.now), frozenset(game.preferences.computers)
        names = game.preferences.names
        return MatchSummary(game.id, _public(game).setup, deals, played_ms, seats, revision, computers, names)

    def set_names(self, names: Mapping[str, str]) -> None:
        if stored_match := self._host.stored_match:
            stored_match.prefer(replace(stored_match.preferences, names=names))

    def view(self, player: str | None = None) -> View | None:
        """With `player` it holds that player's hand, so pass only what `player_of` returned."""
        return self._host.stored_match.match.view(player) if self._host.stored_match else None

    def speech(self) -> Speech | None:
        return self._daemon.shell.speech()

    def announcement(self) -> Announcement | None:
        """The computer's move, for as long as the panel asks someone to make it."""
        return self._daemon.shell.announcement()

    def latest_moments(self, count: int) -> list[PastMoment]:
        """The last changes that are final, the oldest first, with whatever was taken back left out."""
        if (stored_match := self._host.stored_match) is None:
            return []
        game, journal = find_game(stored_match.game.setup.game), stored_match.match.journal
        last = len(journal.changes)
        return [_moment(game, journal, index) for index in range(max(last - count, 0) + 1, last + 1)]

    def open_steps(self) -> tuple[Step, ...]:
        """Each piece that the board shows to have moved legally, in a move or turn that is not final yet."""
        if (stored_match := self._host.stored_match) is None:
            return ()
        final = stored_match.match.journal.state
        return pieces_moved(final, stored_match.match.shown, final.turn)

    def give(self, command: Command | CallSeen | CallAnswered | DoWithout | PutAway) -> Refused | None:
        """Carries it out now, whatever its `t`. The caller has checked the seat or the PIN."""
        return next((event for event in self._daemon.give(command) if isinstance(event, Refused)), None)

    def has_open_move(self) -> bool:
        """Whether the view holds a move that the board shows but that is not final."""
        return self._host.stored_match is not None and revising.has_open_move(self._host.stored_match.match)

    def correct(self, edited: Json, seen: Json | None = None) -> Refused | None:
        """Applies what differs from `seen`, or else from the game as it is. Raises Overtaken."""

        def commands(match: Match) -> list[Command]:
            return revising.correcting(
                match, self.now, revising.position_shown(match) if seen is None else seen, edited
            )

        return self._revise(commands)

    def take_back(self) -> Refused | None:
        """The open move, or else the last change that is final."""
        return self._revise(lambda match: revising.taking_back(match, self.now))

    def _revise(self, commands: Callable[[Match], list[Command]]) -> Refused | None:
        if self._host.stored_match is None:
            return Refused(self.now, sentence("No game is being played."))
        return next(filter(None, map(self.give, commands(self._host.stored_match.match))), None)

    # Phones

    def set_site(self, site: Site | None) -> None:
        """The panel's QR codes lead to SITE, SITE/S/CODE and SITE/D/CODE, all in upper case. None takes them away."""
        self._host.site = site

    def seat_address(self, player: str) -> str | None:
        """What the panel would show for that seat, for a page that stands in for the panel."""
        return self._host.seat_address(player)

    def claim_seat(self, code: str) -> Claim | None:
        """A code works once. The token holds for that game, also after a restart."""
        return self._host.stored_match.claim_seat(code, self.now) if self._host.stored_match else None

    def player_of(self, token: str) -> str | None:
        """None also while a restarted table is still asking whether to resume, so a phone should keep its token."""
        return self._host.stored_match.seats.player_of(token) if self._host.stored_match else None

    def claim_die(self, code: str) -> str | None:
        """The token of a phone that may report throws. The code works once, and the token holds as a seat's does."""
        return self._host.stored_match.claim_die(code, self.now) if self._host.stored_match else None

    def has_throwers(self) -> bool:
        return bool(self._host.throwers())

    def may_throw(self, token: str) -> bool:
        return self._host.stored_match is not None and self._host.stored_match.seats.may_throw(token)

    def throw(self, value: int) -> bool:
        """False if it is refused at once. The referee may also hold it while a piece lands, and judge it then."""
        events = self._daemon.give(Throw(self.now, value))
        return not any(isinstance(event, Receipt) and event.ticket is None and not event.counted for event in events)

    # Stored games

    def past_games(self, count: int, before: int | None = None) -> list[StoredGame]:
        """The newest first, the one in play too. `before` is a game's number."""
        return [_public(game) for game in self._host.store.read(lambda games: games.recent(count, before)) or []]

    def unfinished_games(self) -> list[StoredGame]:
        """Those that the panel can resume, the latest first."""
        offered = {game.id for game in self._host.unfinished()}
        return [_public(game) for game in self._host.resumable() if game.id in offered]

    def past_game(self, number: int) -> StoredGame | None:
        game = self._stored(number)
        return game and _public(game)

    async def history(self, number: int) -> list[PastMoment]:
        """Empty for an unknown game. It plays the whole game through, between scans, so keep the result."""
        if (stored := self._stored(number)) is None:
            return []
        try:
            game = find_game(stored.setup.game)
            journal: Journal[State] = Journal(game.start(stored.setup))
            batches = self._host.store.entries_in_batches(stored.id, _ITEMS_AT_A_TIME)
            async for entry in between_scans(chain.from_iterable(batches)):
                journal.append(entry)
        except (UserError, IllegalAction):
            return []
        return [_moment(game, journal, index) async for index in between_scans(range(len(journal.states)))]

    def recordings(self, number: int) -> list[Path]:
        """One for each match. There are none for a dealt game until it is over, since they hold its seed."""
        game = self._stored(number)
        if game is None or (_may_hold_secrets(game.setup) and not self._over_for_good(game)):
            return []
        return RecordingFolder(self.config.data_folder).of_game(game.id)

    def _over_for_good(self, game: StoredGame) -> bool:
        """While the result is on the panel, the ending can still be taken back."""
        stored_match = self._host.stored_match
        return game.progress is Progress.FINISHED and not (stored_match and stored_match.game.id == game.id)

    def outbox(self, count: int) -> list[StoredGame]:
        """Games over for good that the broker has not confirmed, the oldest first. Their ids are unique anywhere."""
        finished = self._host.store.read(lambda games: games.outbox(count)) or []
        return [_public(game) for game in finished if self._over_for_good(game)]

    def mark_reported(self, game_ids: Sequence[str]) -> None:
        self._host.store.mark_reported(game_ids)

    def uncounted(self, count: int) -> list[StoredGame]:
        """Games that the broker has confirmed but the counter has not, the oldest first."""
        return [_public(game) for game in self._host.store.read(lambda games: games.uncounted(count)) or []]

    def mark_counted(self, game_ids: Sequence[str]) -> None:
        self._host.store.mark_counted(game_ids)

    def _stored(self, number: int) -> StoredGame | None:
        return self._host.store.read(lambda games: games.numbered(number))


async def between_scans(items: Iterable[T]) -> AsyncIterator[T]:
    """Lets the loop run after every few items. A thread would make the scan wait for the GIL at each bus transfer."""
    for count, item in enumerate(items):
        if count % _ITEMS_AT_A_TIME == 0:
            await asyncio.sleep(0)
        yield item


def _moment(game: Game, journal: Journal[State], index: int) -> PastMoment:
    state = journal.states[index]
    change = journal.changes[index - 1] if index else None
    description = describe(game, journal.states[index - 1], change, state) if change else None
    return PastMoment(change, description, state.turn, state.standing(), game.arrange(state), game.tallies(state))


def _may_hold_secrets(setup: Setup) -> bool:
    return GAMES[setup.game].deals_cards(setup) if setup.game in GAMES else setup.seed is not None


def _public(game: StoredGame) -> StoredGame:
    return replace(game, setup=replace(game.setup, seed=None))
