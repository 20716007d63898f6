"""Games with the power cut at random. After each cut the card must hold all that the table had announced as final."""

from __future__ import annotations

import random
import time
from collections.abc import Callable

from benchmarks.boot.checks import Report
from benchmarks.boot.machine import Failure, Machine

LONGEST_PLAY_SECONDS = 30
LONGEST_SILENCE_SECONDS = 180
MOST_FINALS_BEFORE_A_CUT = 12
MOST_UNANNOUNCED = 2
"""One save can hold a move and the throw that closes it, and the cut can come between the save and the news."""


class Witness:
    """Remembers, outside the machine, what the players were told."""

    def __init__(self) -> None:
        self.told: list[list[str]] = []
        self.won: list[str] = []
        self.announced = self.lost = self.doubled = self.unannounced = 0

    def note(self, machine: Machine) -> None:
        self.told += machine.finals
        self.announced += len(machine.finals)
        machine.finals.clear()

    def compare(self, machine: Machine) -> None:
        """While nobody plays."""
        stored = machine.ask("stored")
        self.note(machine)
        actions = [[player, action] for player, action, _ in stored["actions"]]
        tickets = [ticket for *_, ticket in stored["actions"] if ticket]
        extra = max(0, len(actions) - len(self.told))
        self.lost += len(self.told) - sum(told == kept for told, kept in zip(self.told, actions, strict=False))
        self.doubled = max(self.doubled, len(tickets) - len(set(tickets)), extra - MOST_UNANNOUNCED)
        self.unannounced += extra
        self.told, self.won = actions, stored["won"]

    def play(self, machine: Machine) -> None:
        machine.ask(f"play {'canoe' if len(self.won) % 2 else 'ludo'}")


def cut_at_random(witness: Witness, switch_on: Callable[[], Machine], cuts: int, chance: random.Random) -> None:
    """Of five cuts, two come the moment an action is announced, two at any time in play, and one during the boot."""
    boot_seconds = 0.0
    for number in range(1, cuts + 1):
        with switch_on() as machine:
            if number % 5 == 0:
                time.sleep(chance.uniform(0.2, 1) * boot_seconds)
                moment = "during the boot"
            else:
                machine.reach_table()
                boot_seconds = machine.age
                witness.compare(machine)
                witness.play(machine)
                moment = _play_a_while(machine, chance, on_an_action=number % 5 % 2 == 1)
        print(f"       cut {number} at {machine.age:.0f} s, {moment}; {len(machine.finals)} actions", flush=True)
        witness.note(machine)


def _play_a_while(machine: Machine, chance: random.Random, *, on_an_action: bool) -> str:
    if on_an_action:
        machine.watch(3 * LONGEST_PLAY_SECONDS, finals=chance.randint(1, MOST_FINALS_BEFORE_A_CUT))
        return "as an action became final"
    machine.watch(3 * LONGEST_PLAY_SECONDS, finals=1)
    machine.watch(chance.uniform(0, LONGEST_PLAY_SECONDS))
    return "in play"


def finish_a_game(witness: Witness, machine: Machine) -> None:
    witness.compare(machine)
    if witness.won:
        return
    witness.play(machine)
    heard, heard_at = 0, machine.age
    while not machine.ask("stored")["won"]:
        machine.watch(15)
        if len(machine.finals) > heard:
            heard, heard_at = len(machine.finals), machine.age
        elif machine.age > heard_at + LONGEST_SILENCE_SECONDS:
            raise Failure(f"The game is stuck. The panel shows: {machine.ask('scene')}")
    witness.compare(machine)


def check_actions(report: Report, witness: Witness) -> None:
    report.check("a game was played to its end", witness.won, ", ".join(witness.won))
    report.check("no final action was lost", not witness.lost, f"{witness.lost} of {witness.announced}")
    report.check("none was doubled", not witness.doubled, f"{witness.unannounced} were saved but not yet announced")
