"""The shell as the daemon sees it: inputs and time go in; events, a display and a status come out.

As in the match, a timer fires at its own deadline, before any input of that time or later.
"""

from __future__ import annotations

from dataclasses import replace

from companion.config import Config
from companion.model.controls import Button
from companion.model.edits import Overtaken
from companion.model.errors import UserError
from companion.model.messages import headline, line, sentence
from companion.referee.events import Event, Receipt, Refused
from companion.referee.inputs import Command, Throw
from companion.screens.scenes import Announcement, Blank, Content, Idle, Page, Play, Scene, Sign, Status, WithStatus
from companion.screens.tunes import CHIRP, FOUL, REFUSAL, tune_for
from companion.shell.buttons import ButtonPresses
from companion.shell.commentary import Commentary, Speech
from companion.shell.counting import follow_the_count
from companion.shell.faults import Fault, FaultKind, wording
from companion.shell.guest_rows import CallScreen
from companion.shell.host import Host, StoredMatch
from companion.shell.inputs import (
    ButtonDown,
    ButtonUp,
    CallAnswered,
    CallSeen,
    DoWithout,
    Faults,
    PutAway,
    Sensed,
    ShellInput,
    Start,
    TakeUp,
)
from companion.shell.lobby import AfterPowerCut, IdleScreen, go_straight_to
from companion.shell.lost_module import WaitingForModule
from companion.shell.outputs import Display, Playing, TableStatus
from companion.shell.party import Throws
from companion.shell.play import PlayScreen, begin
from companion.shell.table import Table
from companion.shell.update_screens import OFFER_HINT, follow_updates, open_offer, waiting_offer
from companion.shell.widgets import tell, tell_not_saved
from companion.words import Words

MINUTE_MS = 60_000
MENUS_LEFT_MS = 5 * MINUTE_MS
"""With no game to keep, a party that has done nothing for this long has gone, and the staff menu locks again."""

_GAME_FAILED = sentence("Something went wrong in this game. Its moves are kept.")
_LET_GO = Page(headline("Start afresh"), sentence("Let go now. An unfinished game is kept for later."))


class Shell:
    def __init__(self, host: Host, config: Config, t: int) -> None:
        self._table = table = Table(host, config, t)
        self._buttons = ButtonPresses()
        self._device_faults: frozenset[Fault] = frozenset()
        self._cleared_for: int | None = None
        """The value of `last_used` when the idle table was last reset, so that it is reset only once."""
        self._sounded = 0
        self._commentary = Commentary()
        table.stack.push(IdleScreen(table))
        self._settle()
        latest = next(iter(host.unfinished()), None)
        if latest and latest.interrupted:
            table.stack.push(AfterPowerCut(table, latest))

    @property
    def stored_match(self) -> StoredMatch | None:
        return self._table.panel_match.stored_match if self._table.panel_match else None

    def offer_language(self, language: str) -> None:
        """The language of whoever is looking, for a table whose settings and party have chosen none."""
        self._table.onlookers_language = language

    def handle(self, given: ShellInput) -> list[Event]:
        self._run_timers(given.t)
        self._take(given)
        self._settle()
        return self._take_events()

    def advance(self, t: int) -> list[Event]:
        """Lets time pass, and takes up whatever has changed in the settings or on the phones."""
        self._run_timers(t)
        self._settle()
        return self._take_events()

    def give_up_match(self) -> list[Event]:
        """After an error in play. It asks nothing more of the game."""
        table = self._table
        table.put_away()
        table.outbox.append(Refused(table.now, _GAME_FAILED))
        tell(table.stack, headline("Game stopped"), _GAME_FAILED)
        return self._take_events()

    def next_deadline(self) -> int | None:
        table = self._table
        times = [
            table.stack.top.deadline(),
            table.panel_match.match.next_deadline() if table.panel_match else None,
            *(presence.deadline() for presence in table.presences.values()),
            *self._buttons.deadlines(),
            *(table.last_used + wait for wait in (self._dim_ms, self._blank_ms, self._patience_ms)),
        ]
        return min((t for t in times if t is not None and t > table.now), default=None)

    def display(self) -> Display:
        table = self._table
        dimmed = table.now - table.last_used >= self._dim_ms
        return Display(self._scene(), table.language, dimmed, table.settings.table.quarter_turns)

    def speech(self) -> Speech | None:
        """What there is to say aloud about the game as it stands. Nothing while the sound is off."""
        return self._commentary.speech

    def spoken_words(self) -> Words:
        stored_match = self.stored_match
        return Words(self._table.language).naming(stored_match.preferences.names if stored_match else {})

    @property
    def mute(self) -> bool:
        return self._table.mute

    def announcement(self) -> Announcement | None:
        top = self._table.stack.top
        return top.computer.announcement if isinstance(top, PlayScreen) else None

    def status(self) -> TableStatus:
        table, panel_match = self._table, self._table.panel_match
        playing = None
        if panel_match and not panel_match.is_over:
            playing = Playing(panel_match.game.name, panel_match.view.players, panel_match.since)
        # A party's mask ends when the party leaves, so a sensor that only it has masked is still reported.
        faults = [fault for fault in table.reported if not self._is_masked_by_staff(fault)]
        offer, wait = table.stack.find(AfterPowerCut), table.stack.find(WaitingForModule)
        return TableStatus(
            playing,
            table.calling,
            tuple(sorted(faults)),
            tuple(table.missing),
            offered=offer.game.setup.game if offer else None,
            awaited=wait.fault if wait else None,
        )

    def _is_masked_by_staff(self, fault: Fault) -> bool:
        return fault.cell is not None and fault.cell in self._table.config.masks(fault.game)

    @property
    def _dim_ms(self) -> int:
        return self._table.settings.table.dim_minutes * MINUTE_MS

    @property
    def _blank_ms(self) -> int:
        return self._table.settings.table.blank_minutes * MINUTE_MS

    @property
    def _patience_ms(self) -> int:
        table = self._table
        if table.calling or (table.panel_match and not table.panel_match.is_over):
            return table.settings.table.shelve_minutes * MINUTE_MS
        return MENUS_LEFT_MS

    @property
    def _asleep(self) -> bool:
        return self._table.now - self._table.last_used >= self._blank_ms

    def _run_timers(self, t: int) -> None:
        table = self._table
        while (due := self.next_deadline()) is not None and due <= t:
            table.now = due
            self._fire()
            self._settle()
        table.now = max(table.now, t)

    def _fire(self) -> None:
        table = self._table
        if table.panel_match:
            table.panel_match.advance(table.now)
        for presence in table.presences.values():
            for change in presence.advance(table.now):
                if not self._is_unreliable(change.game, change.cell):
                    table.last_used = table.now
                    table.stack.top.presence_changed(change)
        for button in self._buttons.repeats(table.now):
            if table.stack.top.repeats:
                self._press(button)
                self._settle()

    def _is_unreliable(self, game: str, cell: str) -> bool:
        """A jittery sensor must not keep the panel lit, or an empty table taken, all day."""
        table = self._table
        return cell in table.masks(game) or any((fault.game, fault.cell) == (game, cell) for fault in table.reported)

    def _take(self, given: ShellInput) -> None:
        table = self._table
        match given:
            case Sensed():
                table.presences[given.game].sense(table.now, given.levels)
                table.brief_match(given.levels)
            case ButtonDown(from_die=True) | ButtonUp(from_die=True) if not table.stack.top.heeds_die_button:
                pass
            case ButtonDown():
                if self._buttons.down(table.now, given.button):
                    self._press(given.button)
            case ButtonUp():
                if self._buttons.up(table.now, given.button):
                    table.start_afresh()
                table.stack.top.release(given.button)
            case Throw():
                self._throw(given)
            case Faults():
                self._device_faults = given.faults
            case Start():
                table.last_used = table.now
                begin(table, given.setup, given.preferences)
            case TakeUp():
                table.last_used = table.now
                go_straight_to(table, given.game)
            case DoWithout():
                if isinstance(table.stack.top, WaitingForModule):
                    table.stack.top.press(Button.OK)
            case PutAway():
                table.put_away()
            case CallAnswered():
                if table.call and table.calling:
                    table.call.answered_at = table.last_used = table.now
                    table.sound(CHIRP)
            case CallSeen():
                if table.call:
                    table.call.seen = given.seen
            case _:
                self._command(given)

    def _press(self, button: Button) -> None:
        table, was_asleep = self._table, self._asleep
        table.last_used = table.now
        if was_asleep and not table.stack.top.heeds_waking_press:
            return
        if button is Button.UP and (offer := waiting_offer(table)):
            open_offer(table, offer)
            return
        refused = table.config.refused_writes
        try:
            table.stack.top.press(button)
        except Overtaken:
            tell(table.stack, headline("Look again"), sentence("Someone else has just changed that."))
        except UserError as error:
            tell(table.stack, headline("Not possible"), error.said or sentence("That cannot be done now."))
        if table.config.refused_writes > refused:
            tell_not_saved(table.stack)

    def _throw(self, throw: Throw) -> None:
        table = self._table
        table.last_used = table.now
        if table.panel_match and table.stack.top.admit_throw():
            if throw.ticket is not None and table.party.throws is not Throws.UNSEEN:
                table.party.throws = Throws.TABLE
            elif throw.ticket is None and table.party.throws is Throws.TABLE:
                table.party.throws = Throws.BUTTONS
            table.panel_match.give(throw)
        else:
            table.outbox.append(Receipt(table.now, throw.ticket, counted=False))

    def _command(self, command: Command) -> None:
        table = self._table
        if table.panel_match:
            table.last_used = table.now
            table.panel_match.give(command)
        else:
            table.outbox.append(Refused(table.now, sentence("No game is being played.")))

    def _settle(self) -> None:
        """After each input and timer: updates the faults, the match, the count and the top screen, and plays sounds."""
        table = self._table
        self._note_faults()
        if table.now - table.last_used >= self._patience_ms and self._cleared_for != table.last_used:
            self._cleared_for = table.last_used
            table.start_afresh()
        table.brief_match()
        if table.panel_match:
            stored_match = table.panel_match.stored_match
            if stored_match.preferences.refereeing != table.party.refereeing:
                stored_match.prefer(replace(stored_match.preferences, refereeing=table.party.refereeing))
            # An input may have set a timer that is already due.
            table.panel_match.advance(table.now)
        follow_the_count(table)
        follow_updates(table)
        top = None
        while top is not table.stack.top:
            top = table.stack.top
            top.tick()
        self._sound_events()
        self._commentary.follow(table, self.announcement())

    def _note_faults(self) -> None:
        table = self._table
        stuck = {Fault(FaultKind.BUTTON, part=button.value) for button in self._buttons.stuck(table.now)}
        before, table.reported = table.reported, (self._device_faults - table.dismissed) | stuck
        if table.panel_match and not self._asleep and any(fault not in before for fault in self._faults_on_show()):
            table.sound(REFUSAL)

    def _faults_on_show(self) -> list[Fault]:
        """During a game, only those that bear on it."""
        table = self._table
        games = ("", table.panel_match.game.name) if table.panel_match else ("", *table.presences)
        has_own_die = table.party.throws in (Throws.UNSEEN, Throws.PHONE)
        return [fault for fault in table.faults if fault.game in games and not (has_own_die and fault.is_of_the_die)]

    def _sound_events(self) -> None:
        table = self._table
        events, self._sounded = table.outbox[self._sounded :], len(table.outbox)
        if table.panel_match:
            foul = CHIRP if table.is_lenient else FOUL
            table.sound(tune_for(events, table.panel_match.new_seat(), foul))

    def _take_events(self) -> list[Event]:
        events, self._sounded = list(self._table.outbox), 0
        self._table.outbox.clear()
        return events

    def _scene(self) -> Scene:
        if self._asleep:
            return Blank()
        if self._buttons.held(self._table.now):
            return _LET_GO
        content = self._table.stack.top.scene()
        statuses = self._statuses(content)
        return WithStatus(content, statuses) if statuses else content

    def _statuses(self, content: Content) -> tuple[Status, ...]:
        table, faults = self._table, self._faults_on_show()
        is_menu = not isinstance(content, Idle | Play)
        call = None if isinstance(table.stack.top, CallScreen) else table.call
        of_call = call.statuses(table.now, over_a_menu=is_menu) if call else []
        if is_menu:
            # The strip would cover a row of a menu, which only a stuck button or an answered call is worth.
            return (*(Status(wording(fault).summary) for fault in faults if fault.kind is FaultKind.BUTTON), *of_call)
        statuses = [*(Status(wording(fault).summary) for fault in faults), *of_call]
        if isinstance(content, Idle):
            if count := len(table.missing):
                statuses.append(Status(line("A piece is lost", "{count} pieces lost", count=count)))
            elif table.host.count.due.intersection(table.host.games()):
                statuses.append(Status(line("Pieces not counted")))
            if waiting_offer(table):
                statuses.append(Status(OFFER_HINT))
            if table.mute:
                statuses.append(Status(line("Sound is off"), Sign.MUTED))
        return tuple(dict.fromkeys(statuses))
