"""What the table has to say aloud: whose turn it is, a foul and its repair, the computer's move and the winner.

There is no queue. Only the game as it stands now has a speech, and a voice drops the last one as soon as it changes.
"""

from __future__ import annotations

from dataclasses import dataclass

from companion.model.board import Board, Role
from companion.model.messages import Message, line, name, page, sentence
from companion.referee.view import Notice, Step, Tone, View
from companion.screens.scenes import Announcement
from companion.shell.panel_match import PanelMatch
from companion.shell.table import Table
from companion.words import Words

Phrases = tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class Speech:
    number: int
    """Tells a new speech from an earlier one in the same words."""
    phrases: Phrases

    def text(self, words: Words) -> str:
        return " ".join(_full_stop(words(phrase)) for phrase in self.phrases)


def _full_stop(text: str) -> str:
    # A voice spells out some words in capitals, such as the IT of a headline.
    text = text.capitalize() if text.isupper() else text
    return text if text.endswith((".", "!", "?")) else f"{text}."


class Commentary:
    def __init__(self) -> None:
        self.speech: Speech | None = None
        self._count = 0
        self._view: View | None = None
        self._announcement: Announcement | None = None
        self._topic: object = None
        """What `speech` is about. Nothing is said twice while that stays the same."""
        self._opening: tuple[str, Message] | None = None
        """The player whose turn was last called, and what they had to do first."""

    def follow(self, table: Table, announcement: Announcement | None) -> None:
        panel_match = table.panel_match
        if panel_match is None or table.mute or panel_match.view.paused:
            self.speech = self._view = self._topic = self._opening = None
            return
        view = panel_match.view
        if view is self._view and announcement == self._announcement:
            return
        before, self._view, self._announcement = self._view, view, announcement
        if panel_match.is_over:
            self._say("over", *(page("{player} won", player=name(winner)) for winner in view.places[:1]))
        elif view.turn and table.is_owed_a_throw and view.turn not in panel_match.computers:
            self._opening = None
            self._say((view.turn, "late throw"), sentence("{player}, what did you throw?", player=name(view.turn)))
        elif view.notice and view.notice.tone is not Tone.HINT:
            self._opening = None
            self._tell_notice(panel_match, view.notice, before.notice if before else None)
        elif announcement:
            self._opening = announcement.player, view.prompt
            self._say(announcement, *_computers_move(panel_match, announcement))
        elif view.turn is None:
            self._say(None)
        else:
            self._call_turn(panel_match, view.turn)

    def _say(self, topic: object, *phrases: Message) -> None:
        if topic != self._topic:
            self._count += 1
            self._topic, self.speech = topic, Speech(self._count, phrases) if phrases else None

    def _tell_notice(self, panel_match: PanelMatch, notice: Notice, before: Notice | None) -> None:
        if notice.tone is Tone.GUIDE:
            self._say(notice.headline, notice.headline)
        elif notice.tone is Tone.QUESTION:
            self._say(notice.sentence, notice.sentence)
        else:
            foul = notice.rule, notice.player
            repair = _told(panel_match, notice.step, notice.player) if notice.step else (notice.sentence,)
            # As a repair goes on, only its next step is news.
            is_known = before is not None and before.tone is Tone.FOUL and (before.rule, before.player) == foul
            culprit = (name(notice.player),) if notice.player else ()
            self._say((foul, repair), *(() if is_known else (*culprit, notice.headline)), *repair)

    def _call_turn(self, panel_match: PanelMatch, player: str) -> None:
        view = panel_match.view
        topic, is_computer = (player, view.prompt), player in panel_match.computers
        if self._opening is None or self._opening[0] != player:
            self._opening = topic
            why_it_passed = view.details[:1] if view.throw and view.thrower != player else ()
            if is_computer:
                # It plays within seconds, which leaves time for only one phrase.
                self._say(topic, *(why_it_passed or [page("{player} to play", player=name(player))]))
            else:
                self._say(topic, *why_it_passed, page("{player}, your turn", player=name(player)))
        elif topic == self._opening and panel_match.game.uses_die and not is_computer:
            self._say(topic, page("{player}, throw again", player=name(player)))
        else:
            self._say(topic)


def _computers_move(panel_match: PanelMatch, announcement: Announcement) -> Phrases:
    player, throw = name(announcement.player), announcement.throw
    opening = line("Move for {player}", player=player)
    thrown = [page("{player} threw a {throw}", player=player, throw=throw)] if throw else []
    return *thrown, opening, *_told(panel_match, announcement.step, announcement.player)


def _told(panel_match: PanelMatch, step: Step, player: str | None) -> Phrases:
    way = _directions(panel_match.match.board, panel_match.view, step) or (step.text,)
    # The piece to be moved may be a victim or an obstacle, and then the player's name alone would mislead.
    is_named = "piece" in dict(way[0].params)
    if step.piece and step.piece != player and not is_named:
        return page("{piece}: {way}", piece=name(step.piece), way=way[0]), *way[1:]
    return way


def _directions(board: Board, view: View, step: Step) -> Phrases:
    """On boards that lie one ahead of another, a step can be told without the map. Left is as the pieces travel."""
    ends = [board.places.get(place or "", ()) for place in (step.source, step.target)]
    if len(view.plates) < 2 or any(len(cells) != 1 or cells[0].role is not Role.SQUARE for cells in ends):
        return ()
    source, target = (complex(*view.plates[cell.plate]) + complex(cell.x, cell.y) for (cell,) in ends)
    ahead, right = round((source - target).imag), round((target - source).real)
    if abs(ahead) > board.plates[0].height:
        return ()  # The boards change places on the way.
    along = line("{steps} forward", steps=ahead) if ahead > 0 else line("{steps} back", steps=-ahead)
    across = page("{steps} to the right", steps=right) if right > 0 else page("{steps} to the left", steps=-right)
    return tuple(phrase for phrase, steps in ((along, ahead), (across, right)) if steps)
