"""A whole game as a match's inputs, and the truth behind them, from a seed, a manner and a table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from random import Random

from companion.games.game import Game
from companion.model.board import Role
from companion.model.rules import Setup, State
from companion.referee.events import Event, Receipt
from companion.referee.inputs import Input, Levels, Throw
from companion.referee.journal import Positioned
from companion.simulation.manner import Manner
from companion.simulation.physics.flaws import REFERENCE, Flaws
from companion.simulation.physics.scanner import Scanner
from companion.simulation.physics.world import World
from companion.simulation.players import players_of
from companion.simulation.players.hands import GLANCE_MS, ThrowDie
from companion.simulation.truth import OVER_WITHIN_MS, Truth

_MASKED_CELLS = 2


@dataclass(frozen=True, slots=True)
class Simulation:
    setup: Setup
    inputs: list[Input]
    events: list[Event]
    """What the referee made of the inputs, if there was one."""
    truth: Truth
    end: State


def random_setup(game: Game, manner: Manner, seed: int) -> Setup:
    """Two to four players, and whatever house rules the manner brings."""
    random = Random(f"setup {seed}")
    seats = game.seats(game.read_layout({}))
    chosen = random.sample(seats, random.randint(2, len(seats)))
    rules = {
        option.key: random.choice(option.choices[1:])[0]
        for option in game.options
        if random.random() < manner.house_rules
    }
    setup = game.setup([seat for seat in seats if seat in chosen], rules, {}, seed)
    return replace(setup, throws_are_unseen=manner.own_die and game.uses_die)


def set_table(game: Game, setup: Setup, state: State, flaws: Flaws = REFERENCE, seed: int = 0) -> World:
    """A world that shows `state`."""
    random = Random(f"table {seed}")
    world = World(flaws.built(game.board(setup.layout), random), game.arrange(state), flaws.slid_by(random))
    world.lay_out(state.pieces())
    return world


def simulate(
    game: Game,
    setup: Setup,
    manner: Manner,
    seed: int,
    flaws: Flaws = REFERENCE,
    *,
    refereed: bool = True,
    start: State | None = None,
) -> Simulation:
    """Unless the game is `refereed` as it goes, the players have no panel, and every throw counts for them."""
    state, random = start or game.start(setup), Random(f"die {seed}")
    world = set_table(game, setup, state, flaws, seed)
    scanner = Scanner(world, random.getrandbits(32), manner.glitches, flaws)
    if random.random() < manner.upside_down:
        world.turn_over(random.choice([piece.id for piece in world.board.pieces if piece.name in setup.players]))
    if random.random() < manner.masks:
        squares = [cell.name for cell in world.board.cells if cell.role is Role.SQUARE]
        scanner.forced = dict.fromkeys(random.sample(squares, _MASKED_CELLS))
    match = (
        game.open_match(setup, [Positioned({**start.standing(), "turn": start.turn})] if start else [])
        if refereed
        else None
    )
    players = players_of(game, setup, world, manner, seed, match.view if match else None)
    inputs: list[Input] = []
    events: list[Event] = []
    unread: dict[str | None, Throw] = {}

    def hear(news: list[Event]) -> None:
        events.extend(news)
        verdicts = {event.ticket: event.counted for event in news if isinstance(event, Receipt)}
        for ticket, throw in list(unread.items()):
            if match is None or ticket in verdicts or players.now >= throw.t + GLANCE_MS:
                players.read_die(unread.pop(ticket).value, refused=not verdicts.get(ticket, True))

    def give(given: Input) -> None:
        inputs.append(given)
        hear(match.handle(given) if match else [])

    players.play_game(state, 0)
    t = last_busy = 0
    while t <= last_busy + OVER_WITHIN_MS:
        while (due := players.next_deadline()) is not None and due <= t:
            for deed in players.advance(due):
                if isinstance(deed, ThrowDie):
                    deed = Throw(deed.t, random.randint(1, 6), f"die:{len(inputs)}" if match else None)
                    unread[deed.ticket] = deed
                give(deed)
        if players.busy:
            players.advance(t)
            last_busy = t
        if levels := scanner.scan(t):
            give(levels)
        elif match:
            hear(match.advance(t))
        t += flaws.scan_ms
    give(Levels(t, {}))
    return Simulation(setup, inputs, events, players.truth, players.state)
