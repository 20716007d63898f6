"""Score the referee on simulated games: `python -m benchmarks.referee [-n GAMES] [-v]`.

The games are synthetic: the field of magnets, moved by simulated players who read the panel. A seed, a manner and a
table fix a game. By default every manner plays on the reference table, and rough players on each of the others.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.referee_score import Score, score
from benchmarks.referee_stress import Costs
from companion.games import GAMES
from companion.games.game import Game
from companion.simulation.manner import CLEAN, DEMO, LATE_THROWS, MANNERS, OWN_DIE, ROUGH, Manner
from companion.simulation.physics.flaws import REFERENCE, TABLES, Flaws
from companion.simulation.whole_game import Simulation, random_setup, simulate
from companion.store.recording import Recorder

MISSES_SHOWN = 8


def record(simulation: Simulation, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as stream:
        recorder = Recorder(stream, simulation.setup)
        for given in simulation.inputs:
            recorder.write(given)


def report(game: Game, manner: Manner, table: Flaws, args: argparse.Namespace) -> Iterator[str]:
    total, costs = Score(), Costs()
    for seed in range(args.seed, args.seed + args.games):
        label = f"{game.name}-{manner.name}-{table.name}-{seed}"
        simulation = simulate(game, random_setup(game, manner, seed), manner, seed, table)
        if args.record:
            record(simulation, args.record / f"{label}.jsonl")
        costs.replay(game.open_match(simulation.setup), simulation.inputs)
        result = score(simulation, simulation.events)
        total.add(result)
        if args.verbose:
            yield from (f"{label} at {t} ms: {what}" for t, what in sorted(result.misses)[:MISSES_SHOWN])
    yield f"{game.name}, {manner.name} players, {table.name} table"
    yield from (f"  {line}" for line in (*total.lines(), *costs.lines()))


def trials(manners: list[str] | None, tables: list[str] | None) -> list[tuple[Manner, Flaws]]:
    if manners or tables:
        chosen = product(manners or [ROUGH.name], tables or [REFERENCE.name])
        return [(MANNERS[manner], TABLES[table]) for manner, table in chosen]
    usual = [(manner, REFERENCE) for manner in MANNERS.values() if manner not in (CLEAN, DEMO)]
    return usual + [(ROUGH, table) for table in TABLES.values() if table is not REFERENCE]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.referee", description=__doc__)
    parser.add_argument("-n", "--games", type=int, default=20, help="games for each game, manner and table (20)")
    parser.add_argument("--seed", type=int, default=0, help="the first game's seed (0)")
    parser.add_argument("--game", choices=GAMES, action="append", help="default: all")
    parser.add_argument("--manner", choices=MANNERS, action="append")
    parser.add_argument("--table", choices=TABLES, action="append")
    parser.add_argument("--record", type=Path, metavar="FOLDER", help="write each game there as a recording")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each game's first misses")
    args = parser.parse_args()
    if args.games < 1:
        parser.error("Give at least one game.")
    for game, (manner, table) in product(args.game or GAMES, trials(args.manner, args.table)):
        if manner in (OWN_DIE, LATE_THROWS) and not GAMES[game].uses_die:
            continue
        for line in report(GAMES[game], manner, table, args):
            print(line, flush=True)


if __name__ == "__main__":
    main()
