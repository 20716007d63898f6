"""A table with its four buttons and its panel, for stories: real magnets, a real match and real settings.

The daemon's part is played in memory. The verbs that move pieces are those of `tests.table.Table`.
"""

from dataclasses import dataclass, field
from random import Random

from companion.config import Config
from companion.games import GAMES, find_game
from companion.model.controls import Button
from companion.model.preferences import Preferences
from companion.referee.inputs import Levels
from companion.screens.scenes import Menu, PinEntry, ProgressBar, WithStatus
from companion.shell.host import Count, Unfinished
from companion.shell.inputs import ButtonDown, ButtonUp, Faults, Sensed, Start
from companion.shell.shell import Shell
from companion.simulation.manner import CLEAN
from companion.simulation.physics.gestures import Gestures
from companion.simulation.physics.mishaps import Mishaps
from companion.simulation.physics.scanner import Scanner
from companion.simulation.physics.timeline import Timeline
from companion.simulation.physics.world import World
from companion.simulation.truth import Truth
from tests.table import Table, ms

PIN = "2019"


@dataclass
class StoredMatch:
    match: object
    inputs: list = field(default_factory=list)
    events: list = field(default_factory=list)
    opened_with: tuple = ()
    closed: bool = False
    preferences: Preferences = field(default_factory=Preferences)
    id: int = 0

    def prefer(self, preferences):
        self.preferences = preferences

    def handle(self, given):
        assert not self.closed
        self.inputs.append(given)
        return self._keep(self.match.handle(given))

    def advance(self, t):
        assert not self.closed
        return self._keep(self.match.advance(t))

    def close(self, t):
        assert not self.closed
        self.closed = True

    def _keep(self, events):
        self.events += events
        return events


class Calibration:
    """Two presses of OK long."""

    unsaved = None

    def __init__(self, host, game):
        self.host, self.game, self.steps, self.cancelled = host, game, 0, False

    @property
    def finished(self):
        return self.steps == 2

    def scene(self):
        return ProgressBar("Calibrating", self.steps, 2)

    def press(self, t, button):
        self.steps += button is Button.OK
        if self.finished:
            self.host.calibrated.add(self.game)

    def cancel(self):
        self.cancelled = True


class Phones:
    def __init__(self):
        self.online, self.claimed, self.throwing = True, set(), set()

    def watch_address(self):
        return "HTTP://192.0.2.7:8080/" if self.online else None

    def seat_address(self, player):
        return f"HTTP://192.0.2.7:8080/S/{player.upper()}" if self.online else None

    def claimed_seats(self):
        return frozenset(self.claimed)

    def die_address(self):
        return "HTTP://192.0.2.7:8080/D/CODE" if self.online else None

    def throwers(self):
        return frozenset(self.throwing)


class Host:
    def __init__(self):
        self.phones = Phones()
        self.wireless_die = None
        self.wifi = None
        self.updates = None
        self.stored_matches, self.tunes, self.calibrations = [], [], []
        self.calibrated = set(GAMES)
        self.seeds = 100
        self.count = Count()
        self.is_off = self.is_unreadable = False

    def games(self):
        return list(GAMES)

    def open(self, setup, t, entries=()):
        self.stored_matches.append(
            StoredMatch(find_game(setup.game).open_match(setup, entries), opened_with=tuple(entries))
        )
        self.stored_matches[-1].id = len(self.stored_matches) - 1
        return self.stored_matches[-1]

    def rematch(self, before, setup, t):
        stored_match = self.open(setup, t)
        stored_match.prefer(before.preferences)
        return stored_match

    def unfinished(self):
        return [
            Unfinished(
                index, stored_match.match.setup, len(stored_match.match.journal.changes), not stored_match.closed
            )
            for index, stored_match in reversed(list(enumerate(self.stored_matches)))
            if stored_match and stored_match.match.journal.entries and stored_match.match.journal.state.turn
        ]

    def resume(self, game):
        yield from ()
        if self.is_unreadable:
            return None
        old, self.stored_matches[game.id] = self.stored_matches[game.id], None
        stored_match = self.open(game.setup, 0, old.match.journal.entries)
        stored_match.prefer(old.preferences)
        return stored_match

    def shelve(self, game):
        self.stored_matches[game.id].closed = True

    def keep_count(self, count):
        self.count = count

    def new_seed(self):
        self.seeds += 1
        return self.seeds

    def play(self, tune):
        self.tunes.append(tune)

    def is_calibrated(self, game):
        return game in self.calibrated

    def calibrate(self, game, depth, t, cell=None):
        self.calibrations.append((game, depth, cell))
        self.calibration = Calibration(self, game)
        return self.calibration

    def network_addresses(self):
        return ["192.0.2.7"] if self.phones.online else []

    def shut_down(self):
        self.is_off = True


class Kiosk(Table):
    """Starts idle, with every piece of `game` on its own spot."""

    def __init__(self, folder, game="ludo", pin=PIN, **table_settings):
        self.game = find_game(game)
        self.config = Config(folder, {"table": {"game": game, **table_settings}})
        if pin:
            self.config.set_pin(pin)
        self.host = Host()
        self.board = self.game.board(self.config.settings.games[game].layout)
        self.world = World(self.board)
        self.hand = Gestures(self.world, CLEAN, Random(1))
        self._timeline = Timeline()
        self._mishaps = Mishaps(self.hand, self._timeline, Truth())
        self._next_scan, self._held = 0, []
        self.inputs, self.events = [], []
        self.tidy_up(then=None)
        self.switch_on()

    def switch_on(self):
        """Called again, it is a power cut."""
        self.shell = Shell(self.host, self.config, self.now)
        self.scanner = Scanner(self.world)
        self.wait(0.1)

    # Setting the scene

    def start(self, players=("red", "green"), seed=None, **rules):
        self.setup = self.game.setup(players, rules, seed=seed)
        self.world.lay_out(self.game.start(self.setup).pieces())
        self.wait(1)
        self.tell(Start, self.setup)
        return self

    def resume(self, entries):
        """What `given` does: the table comes on with that game cut short, and the players go on with it."""
        self.host.stored_matches.clear()
        self.world.lay_out(self.host.open(self.setup, self.now, entries).match.journal.state.pieces())
        self.switch_on()
        self.press("ok", then=1)
        self.events.clear()
        self.host.tunes.clear()

    def tidy_up(self, then=1):
        self.world.lay_out({})
        for piece in self.board.pieces:
            self.world.put(piece.id, self.world.centre(piece.spot))
        if then:
            self.wait(then)

    def report(self, *faults):
        self.tell(Faults, frozenset(faults), then=0.1)

    # Time

    def wait(self, seconds):
        end = self.now + ms(seconds)
        while self._next_scan <= end:
            self._timeline.advance(self._next_scan)
            if levels := self.scanner.scan(self._next_scan):
                self._handle(levels)
            self._next_scan += 50
        self._timeline.advance(end)
        self.events += self.shell.advance(end)

    def leave_alone(self, minutes):
        self._next_scan = self.now + ms(60 * minutes)
        self.wait(60 * minutes)

    # The buttons

    def press(self, *buttons, then=0.1):
        for button in buttons:
            self.hold(button, 0.08, then)

    def hold(self, button, seconds=2.5, then=0.1):
        self.tell(ButtonDown, Button(button), then=seconds)
        self.tell(ButtonUp, Button(button), then=then)

    def choose(self, *labels):
        """Go down each menu in turn as far as the row with that label, and press OK."""
        for label in labels:
            assert label in self.rows, f"{label} is not among {list(self.rows)}"
            while str(self.scene.items[self.scene.cursor].label) != label:
                self.press("down")
            self.press("ok")

    def type_pin(self, pin):
        for digit in pin:
            assert isinstance(self.scene, PinEntry)
            while self.scene.candidate != digit:
                self.press("up")
            self.press("ok")
        self.press("ok")

    def open_staff_menu(self):
        self.press("ok")
        self.choose("Staff")
        self.type_pin(PIN)

    # What there is to see

    @property
    def match(self):
        return self.shell.stored_match.match

    @property
    def scene(self):
        scene = self.shell.display().scene
        return scene.content if isinstance(scene, WithStatus) else scene

    @property
    def title(self):
        return str(self.scene.title)

    @property
    def rows(self):
        assert isinstance(self.scene, Menu), self.scene
        return {str(item.label): item.value and str(item.value) for item in self.scene.items}

    @property
    def strip(self):
        scene = self.shell.display().scene
        return [str(status.text) for status in scene.statuses] if isinstance(scene, WithStatus) else []

    @property
    def status(self):
        return self.shell.status()

    def key(self, button):
        hint = getattr(self.scene.keys, button)
        return hint and str(hint)

    def _handle(self, given):
        if isinstance(given, Levels):
            given = Sensed(given.t, self.game.name, given.levels)
        self.events += self.shell.handle(given)
