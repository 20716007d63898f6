"""Explains any race in which a throw moves a piece along its owner's way, perhaps sending others back.

A game gives each player's way. Everything else is worked out from its legal actions and the names of its rules.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import ClassVar, Generic, NamedTuple

from companion.model.messages import Message, headline, line, name, sentence
from companion.model.rules import IllegalAction, Json
from companion.referee import prices
from companion.referee.explainer import SLOW_FOUL_MS, Blame, Explainer, Reading, Told, Verdict, as_json
from companion.referee.journal import S
from companion.referee.pieces import Carry, Pieces, carries_between, pieces_of
from companion.referee.unseen import Thrown, throws_for
from companion.referee.view import Choice, Step, View

FURTHEST_MISCOUNT = 8
LONGEST_COUNT = 12
"""A repair that is further is shown on the map alone."""
STATES_REMEMBERED = 400

TO_BASE = line("Back to base")
HEADLINES = {
    "must-move": headline("MOVE FIRST"),
    "must-bounce": headline("BOUNCE IT"),
    "no-move": headline("NO MOVE"),
    "out-of-turn": headline("NOT YET"),
}
"""Of the fouls that any race has."""


class Move(NamedTuple):
    action: str
    carry: Carry


class Outcome(NamedTuple, Generic[S]):
    state: S
    pieces: Pieces
    victims: list[Carry]


class _Known(NamedTuple, Generic[S]):
    state: S
    pieces: Pieces
    moves: Sequence[Move]
    outcomes: dict[str, Outcome[S]]
    throws: dict[str, list[Thrown[S]]]


class RaceExplainer(Explainer[S]):
    uses_die = True
    headlines: ClassVar[Mapping[str, Message]] = {}
    """For each rule that the game's IllegalAction can name."""

    def __init__(self) -> None:
        self._known: dict[int, _Known[S]] = {}

    @abstractmethod
    def way(self, player: str) -> Sequence[str]:
        """The places that a player's pieces pass, from their base to their goal."""

    @classmethod
    def headline_of(cls, rule: str) -> Message:
        return cls.headlines.get(rule) or HEADLINES.get(rule) or headline("NOT ALLOWED")

    def pieces(self, state: S) -> Pieces:
        return self._about(state).pieces

    def moves(self, state: S) -> Sequence[Move]:
        """The legal moves. There are none while a throw is awaited."""
        moves = []
        for action in map(str, state.legal_actions()):
            if not action.startswith("throw "):
                carries = carries_between(pieces_of(state), pieces_of(state.play(action)))
                moves += [Move(action, carry) for carry in carries if carry.piece == state.turn][:1]
        return moves

    def ahead(self, carry: Carry) -> int | None:
        """How many steps forward it leads. None if it leaves the piece's way."""
        way = self.way(carry.piece)
        return (
            way.index(carry.target) - way.index(carry.source) if carry.source in way and carry.target in way else None
        )

    def is_sent_back(self, carry: Carry) -> bool:
        return carry.target == self.way(carry.piece)[0]

    def read(self, state: S, pieces: Pieces, earlier: tuple[str, ...]) -> Reading:
        carries = carries_between(self.pieces(state), pieces)
        if state.turn is None:
            return Reading(Verdict.LEGAL, prices.CLEARED_AWAY * bool(carries))
        readings = []
        throws = self._unseen_throws(state, sorted(self._movers(carries), key=self.is_sent_back), carries)
        exact = [each for each in throws if any(move.carry in carries for move in self._moves(each.state))]
        # A piece that is being counted on to a victim rests on the squares of smaller throws meanwhile.
        begun = (each for each in reversed(throws) if any(self._begun(each.state, carries)))
        for thrown in [*islice(begun, len(carries) > 1 or not exact), *exact] or throws[-1:]:
            reading = self._read(thrown.state, pieces, carries)
            readings.append(
                reading._replace(price=reading.price + thrown.price, actions=thrown.actions + reading.actions)
            )
        # Of two throws that explain it equally well, the higher is the one that brings a piece out.
        return min(reversed(readings), key=lambda each: each.price) if readings else self._read(state, pieces, carries)

    def _unseen_throws(self, state: S, movers: Sequence[Carry], carries: Sequence[Carry] = ()) -> list[Thrown[S]]:
        if not self.throws_are_unseen or self._moves(state):
            return []
        # A piece that is sent back before anything else has moved is the victim of somebody else's move.
        is_victim = len(carries) == 1 and self.is_sent_back(carries[0])
        players = (
            [each for each in state.players if each != carries[0].piece] if is_victim else [c.piece for c in movers[:1]]
        )
        known = self._about(state).throws
        for player in players:
            if player not in known:
                known[player] = throws_for(state, player, self._moves)
        return [thrown for player in players for thrown in known[player]]

    def _read(self, state: S, pieces: Pieces, carries: Sequence[Carry]) -> Reading:
        if not carries:
            return Reading(Verdict.UNFINISHED if self._moves(state) else Verdict.LEGAL)
        begun = list(self._begun(state, carries))
        for move in begun:
            if self.outcome(state, move).pieces == pieces:
                return Reading(Verdict.LEGAL, actions=(move.action,))
        if begun:
            return Reading(Verdict.UNFINISHED, prices.UNFINISHED)
        legal = {move.carry for move in self._moves(state)}
        movers = self._movers(carries)
        strays = [carry for carry in movers if carry not in legal] or movers[-1:]
        price = (
            prices.FOUL + prices.ANOTHER_STRAY * (len(strays) - 1) + prices.BESIDE_A_MOVE * (len(movers) - len(strays))
        )
        for carry in strays:
            steps = 1 if self.is_sent_back(carry) else self.ahead(carry)
            price += prices.ASTRAY * (not 0 < (steps or 0) <= FURTHEST_MISCOUNT) + prices.OFF_ITS_WAY * (steps is None)
        price += prices.ANOTHERS_PIECE * (strays[0].piece != state.turn)
        is_faint = len(carries) == 1 and (carries[0].target in self.pieces(state) or self.is_sent_back(carries[0]))
        return Reading(Verdict.FOUL, price, wait_ms=SLOW_FOUL_MS) if is_faint else Reading(Verdict.FOUL, price)

    def landings(self, state: S, pieces: Pieces, places: Iterable[str]) -> Iterator[Sequence[Carry]]:
        before = self.pieces(state)
        lifted = {piece: Carry(piece, place, place) for place in places for piece in pieces.get(place, ())}
        states = [state, *(thrown.state for carry in lifted.values() for thrown in self._unseen_throws(state, [carry]))]
        moves = [
            (s, move) for s in states for move in self._moves(s) if pieces != before or move.carry.source in places
        ]
        for wanted in (before, *(self.outcome(*each).pieces for each in moves)):
            rest = carries_between(pieces, wanted)
            if len(self._movers(rest)) == 1 and any(carry.source in places for carry in rest):
                yield sorted(rest, key=self.is_sent_back, reverse=True)
                if len(rest) > 1:
                    yield self._movers(rest)

    def position(self, state: S, pieces: Pieces) -> Json:
        return {"pieces": as_json(pieces)}

    def blame(self, state: S, pieces: Pieces, last: Told[S] | None) -> Blame:
        before = self.pieces(state)
        carries = carries_between(before, pieces)
        player, moves = state.turn or "", self._moves(state)
        movers = sorted(self._movers(carries), key=lambda carry: carry.piece != player)
        mover = movers[0] if movers else None
        meant = next(self._begun(state, carries), None) if carries else None
        if meant is None and mover:
            same_piece = [move for move in moves if move.carry[:2] == mover[:2]]
            meant = max(same_piece, key=lambda move: move.carry.number == mover.number, default=None)
        wanted = self.outcome(state, meant).pieces if meant else before
        is_spent = bool(moves) and (mover is None or mover.piece == player)
        stands = {**self.position(state, pieces), **(self.after_foul(state) if is_spent else {})}
        rule, title, text, culprit = self.name_foul(state, carries, mover, last)
        return Blame(rule, title, text, culprit, wanted, stands, self.advice(state, rule, mover) if mover else None)

    def name_foul(
        self, state: S, carries: Sequence[Carry], mover: Carry | None, last: Told[S] | None
    ) -> tuple[str, Message, Message, str]:
        """The rule, a headline, a sentence and who broke it. `mover` is the one of `carries` that matters most."""
        rule, text = self._broken_rule(state, mover, last)
        return rule, self.headline_of(rule), text, mover.piece if mover else state.turn or ""

    def _broken_rule(self, state: S, mover: Carry | None, last: Told[S] | None) -> tuple[str, Message]:
        player, moves = name(state.turn or ""), self._moves(state)
        if mover is None:
            return "must-move", sentence("{player} must move before anyone throws again.", player=player)
        if not moves and last and last.action.startswith("throw ") and mover.piece == last.before.turn:
            throw = int(last.action.split()[1])
            return "no-move", sentence("{player} has no move with a {throw}.", player=name(mover.piece), throw=throw)
        if not moves:
            return "out-of-turn", sentence("No token may move until {player} has thrown.", player=player)
        if any(move.carry == mover and self.outcome(state, move).victims for move in moves):
            return "must-bounce", sentence("The token that {player} landed on goes back to its base.", player=player)
        if mover.piece == state.turn:
            try:
                state.play(f"move {mover.source} {mover.target}")
            except IllegalAction as error:
                return error.rule, error.message
            except ValueError:
                pass  # The game writes its moves in another way.
        return "out-of-turn", sentence("It is {player}'s move.", player=player)

    def advice(self, state: S, rule: str, mover: Carry) -> tuple[Message, Message] | None:
        """For a move that has stopped half done."""
        if rule == "must-bounce":
            return self.headline_of(rule), self._broken_rule(state, mover, None)[1]
        return headline("GO ON"), sentence("{player} has not finished the move.", player=name(state.turn or ""))

    def after_foul(self, state: S) -> Json:
        """Whose turn it is once a foul has spent the throw: as after a legal move that sends nobody back."""
        outcomes = [self.outcome(state, move) for move in self._moves(state)]
        plainest = min(outcomes, key=lambda outcome: (len(outcome.victims), outcome.state.turn == state.turn))
        return {"turn": plainest.state.turn or state.turn}

    def step(self, state: S, carry: Carry) -> Step:
        if carry.piece not in state.players or not carry.source or not carry.target:
            return super().step(state, carry)
        steps = self.ahead(carry)
        if self.is_sent_back(carry):
            text = TO_BASE
        elif steps is None or abs(steps) > LONGEST_COUNT or carry.source == self.way(carry.piece)[0]:
            return super().step(state, carry)
        else:
            text = line("{steps} forward", steps=steps) if steps > 0 else line("{steps} back", steps=-steps)
        return Step(text, carry.source, carry.target, carry.piece)

    def move_step(self, carry: Carry) -> Step:
        """A legal move in the players' terms."""
        steps = self.ahead(carry) or 0
        if carry.source == self.way(carry.piece)[0]:
            text = line("Out of base")
        else:
            text = (
                line("Pair: {steps} forward", steps=steps) if carry.number > 1 else line("{steps} forward", steps=steps)
            )
        return Step(text, carry.source, carry.target, carry.piece)

    def choices(self, state: S) -> tuple[Choice, ...]:
        return tuple(Choice(move.action, self.move_step(move.carry)) for move in self._moves(state))

    def view(self, state: S, recent: Sequence[Told[S]], final: S, pieces: Pieces, player: str | None) -> View:
        # The die keeps showing while its move is open, and goes once the move is final without a new throw.
        throws = [told for told in recent[-1 if state == final else -2 :] if told.action.startswith("throw ")]
        moves = (move for told in reversed(recent) for move in self._moves(told.before) if move.action == told.action)
        last, now = next(moves, None), self.pieces(state)
        players = tuple(each for each in state.players if any(each in names for names in now.values()))
        return View(
            players=players,
            turn=state.turn,
            prompt=headline("GAME OVER")
            if state.turn is None
            else headline("MOVE")
            if self._moves(state)
            else headline("THROW"),
            standing=state.standing(),
            details=tuple(self.details(state, recent[-1] if recent else None)),
            throw=int(throws[-1].action.split()[1]) if throws else None,
            thrower=throws[-1].before.turn if throws else None,
            scores={each: now.get(self.way(each)[-1], ()).count(each) for each in players},
            goal=sum(names.count(players[0]) for names in now.values()),
            last=self.move_step(last.carry) if last else None,
            places=tuple(final.places),
        )

    def details(self, state: S, last: Told[S] | None) -> Iterable[Message]:
        """Lines under the prompt, the most pressing first."""
        if last is None or state.turn is None or self._moves(state):
            return
        if last.action.startswith("throw "):
            yield line("No move")
        if state.turn == last.before.turn:
            yield line("{count} more throw", plural="{count} more throws", count=1)

    def outcome(self, state: S, move: Move) -> Outcome[S]:
        known = self._about(state)
        if move.action not in known.outcomes:
            after = state.play(move.action)
            pieces = pieces_of(after)
            victims = [carry for carry in carries_between(known.pieces, pieces) if carry.piece != move.carry.piece]
            known.outcomes[move.action] = Outcome(after, pieces, victims)
        return known.outcomes[move.action]

    def _moves(self, state: S) -> Sequence[Move]:
        return self._about(state).moves

    def _about(self, state: S) -> _Known[S]:
        """By identity, which is much quicker than a state's hash."""
        known = self._known.get(id(state))
        if known is None:
            if len(self._known) >= STATES_REMEMBERED:
                del self._known[next(iter(self._known))]
            known = self._known[id(state)] = _Known(state, pieces_of(state), self.moves(state), {}, {})
        return known

    def _begun(self, state: S, carries: Sequence[Carry]) -> Iterator[Move]:
        """The legal moves of which these carries are a part, or the whole."""
        for move in self._moves(state):
            piece, source, target, _ = move.carry
            for carry in carries:
                # A pair may travel one token at a time, and a token may stick to the one that was meant.
                if carry.piece == piece:
                    is_apart = carry.number > move.carry.number and source == self.way(piece)[0]
                    if (
                        is_apart
                        or carry.source != source
                        or not 0 < (self.ahead(carry) or 0) <= (self.ahead(move.carry) or 0)
                    ):
                        break
                elif carry.source != target or all(carry[:3] != each[:3] for each in self.outcome(state, move).victims):
                    break
            else:
                yield move

    def _movers(self, carries: Sequence[Carry]) -> list[Carry]:
        """Without the pieces that were sent back because another landed on them."""
        targets = {carry.target for carry in carries}
        return [carry for carry in carries if not (self.is_sent_back(carry) and carry.source in targets)] or list(
            carries
        )
