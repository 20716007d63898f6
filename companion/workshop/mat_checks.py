"""The hub, the modules and their sensors, judged from two seconds of scans."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median, pstdev

from companion.calibration.job import file_of
from companion.config import Config
from companion.devices.pins import ADDRESS_GPIOS, DIVIDER_BOTTOM_OHMS, NAME_COUNTS, module_named
from companion.devices.scan import COUNTS_PER_MT, HIGHEST, SCAN_MS, in_range
from companion.devices.scanner import MatScanner
from companion.games import GAMES, one_for_each_mat
from companion.games.game import Game
from companion.model.errors import UserError
from companion.model.mat import CHANNELS, SENSOR_CHANNELS, Wire
from companion.workshop.checks import Check, fail, note, ok

SCANS = 40
NOISY_MT = 0.1
SLOW_SCAN_MS = SCAN_MS // 2
"""The referee, the panel and the pages need the rest of the time between scans."""

_SAME_COUNTS = 6
_LIVELY_COUNTS = 1.0
_NAMED_AT_MOST = 6
_LINES = range(len(ADDRESS_GPIOS))


@dataclass(frozen=True, slots=True)
class PortSurvey:
    number: int
    scans: int
    """In how many something was plugged in."""
    means: Sequence[float]
    noises: Sequence[float]

    @property
    def module(self) -> int | None:
        first, last = module_named(round(self.means[0])), module_named(round(self.means[-1]))
        return first if first == last else None

    @property
    def live(self) -> list[int]:
        return [channel for channel in SENSOR_CHANNELS if in_range(self.means[channel])]

    def _alike(self, flipped: int, channels: Iterable[int]) -> bool:
        return all(abs(self.means[channel] - self.means[channel ^ flipped]) <= _SAME_COUNTS for channel in channels)

    def stuck_lines(self) -> list[int]:
        """Changing such a line changes no reading."""
        return [line for line in _LINES if self._alike(1 << line, range(CHANNELS))]

    def joined_lines(self) -> list[tuple[int, int]]:
        """It makes no difference which of two such lines is the high one."""
        return [
            (one, other)
            for one, other in itertools.combinations(_LINES, 2)
            if self._alike(1 << one | 1 << other, (c for c in range(CHANNELS) if (c >> one ^ c >> other) & 1))
        ]


@dataclass(frozen=True, slots=True)
class TimedScan:
    ports: Mapping[int, list[int]]
    seconds: float

    @classmethod
    def take(cls, read_ports: Callable[[], Mapping[int, list[int]]]) -> TimedScan:
        started = time.perf_counter()
        ports = read_ports()
        return cls(ports, time.perf_counter() - started)


@dataclass(frozen=True, slots=True)
class Survey:
    ports: tuple[PortSurvey, ...]
    scan_seconds: float

    @classmethod
    def take(cls, mats: MatScanner, ticks: Iterator[int]) -> Survey:
        return cls.of([TimedScan.take(mats.read_ports) for _ in itertools.islice(ticks, SCANS)])

    @classmethod
    def of(cls, taken: Sequence[TimedScan]) -> Survey:
        readings: dict[int, list[list[int]]] = {}
        for scan in taken:
            for number, counts in scan.ports.items():
                readings.setdefault(number, []).append(counts)
        surveys = []
        for number, scans in sorted(readings.items()):
            channels = list(zip(*scans, strict=True))
            surveys.append(PortSurvey(number, len(scans), list(map(fmean, channels)), list(map(pstdev, channels))))
        return cls(tuple(surveys), median(scan.seconds for scan in taken))


def check_mats(survey: Survey, config: Config) -> Iterator[Check]:
    if not survey.ports:
        yield fail("hub", "No port has a module. Check the ribbons, the hub's 3.3 V and its fuse, and the SPI wires.")
        return
    sound: dict[int, PortSurvey] = {}
    for port in survey.ports:
        if failures := list(_port_failures(port, survey)):
            yield from (fail(f"port {port.number}", failure) for failure in failures)
        elif port.module is not None:
            sound[port.module] = port
            found = f"Module {port.module}, with {len(port.live)} sensors. Its four address lines work."
            yield ok(f"port {port.number}", found)
    yield from _sensors(sound)
    yield _scan_rate(survey.scan_seconds * 1000)
    for game in one_for_each_mat(GAMES.values()):
        yield from _board(config, game, sound)


def _scan_rate(scan_ms: float) -> Check:
    measured = f"A scan takes {scan_ms:.1f} ms, enough for {1000 / scan_ms:.0f} a second."
    remedy = "Run `companion doctor system`, stop other programs, and check the cooling."
    if scan_ms > SCAN_MS:
        return fail("scan rate", f"{measured} It needs {1000 // SCAN_MS}. {remedy}")
    if scan_ms > SLOW_SCAN_MS:
        return note("scan rate", f"{measured} Over {SLOW_SCAN_MS} ms, it leaves little time for the rest. {remedy}")
    return ok("scan rate", measured)


def _port_failures(port: PortSurvey, survey: Survey) -> Iterator[str]:
    if port.scans < SCANS:
        yield f"Its module answered only {port.scans} of {SCANS} scans. Push both plugs home, or change the ribbon."
    elif len(port.stuck_lines()) == len(_LINES):
        yield "Every address reads the same. Check the muxes' supply and enable pins, and the hub's 74LVC244."
    elif port.stuck_lines():
        for line in port.stuck_lines():
            everywhere = len(survey.ports) > 1 and all(line in other.stuck_lines() for other in survey.ports)
            where = f"GPIO{ADDRESS_GPIOS[line]} and the hub's buffer" if everywhere else "the ribbon and both muxes"
            yield f"Address line S{line} is stuck. Follow it through {where}."
    elif port.joined_lines():
        for one, other in port.joined_lines():
            yield f"Address lines S{one} and S{other} act as one. Look for solder between them."
    elif port.module is None:
        names = ", ".join(f"{counts} ({DIVIDER_BOTTOM_OHMS[name] / 1000:g}k)" for name, counts in NAME_COUNTS.items())
        yield (
            f"Channels 0 and 31 read {port.means[0]:.0f} and {port.means[-1]:.0f}, which names no module. "
            f"Check the divider, OUT-A and OUT-B: both channels should read one of {names}."
        )
    elif twins := [other.number for other in survey.ports if other is not port and other.module == port.module]:
        yield f"It has module {port.module}, and so has port {twins[0]}. Give one of them another divider."


def _sensors(ports: Mapping[int, PortSurvey]) -> Iterator[Check]:
    high = [Wire(name, c) for name, port in ports.items() for c in SENSOR_CHANNELS if port.means[c] > HIGHEST]
    if high:
        yield fail("sensors", f"Shorted to the supply: {_listed(high)}. Look for solder between OUT and VCC.")
    noises = {Wire(name, channel): port.noises[channel] for name, port in ports.items() for channel in port.live}
    if not noises:
        if ports:
            yield fail("sensors", "No module has a live sensor. Check the sensors' supply and ground.")
        return
    usual, worst = median(noises.values()), max(noises.values())
    if usual >= _LIVELY_COUNTS and (frozen := [wire for wire, noise in noises.items() if noise == 0]):
        yield fail("sensors", f"Stuck at one reading: {_listed(frozen)}. Replace the sensor.")
    if noisy := [wire for wire, noise in noises.items() if noise > NOISY_MT * COUNTS_PER_MT]:
        remedy = "If no piece was moving, check the joints, the ground and the 100 nF capacitors."
        yield fail("noise", f"Up to {worst / COUNTS_PER_MT:.2f} mT, over {NOISY_MT} on {_listed(noisy)}. {remedy}")
    else:
        yield ok("noise", f"{usual / COUNTS_PER_MT:.3f} mT is usual, and {worst / COUNTS_PER_MT:.3f} mT the worst.")


def _board(config: Config, game: Game, ports: Mapping[int, PortSurvey]) -> Iterator[Check]:
    """A board that has never been calibrated may be half built, so what it lacks is only noted."""
    subject, board = str(game.title), config.board(game.name).whole_mat
    calibrate = f"companion calibrate {game.name}"
    try:
        calibration = file_of(config, game).load()
    except UserError as error:
        yield fail(subject, str(error))
        return
    missing = [module for module in board.mat.modules if module not in ports]
    if calibration is None:
        if len(missing) < len(board.mat.modules):
            live = sum(len(ports[module].live) for module in board.mat.modules if module in ports)
            lacks = f"Modules missing: {_listed(missing)}. " if missing else ""
            yield note(
                subject, f"{lacks}{live} of its {len(board.cells)} sensors answer. Next, run: {calibrate} --check"
            )
        return
    if missing:
        yield fail(subject, f"Modules missing or faulty: {_listed(missing)}. Check their ribbons.")
        return
    wires = {cell.name: sensor.wire for cell in board.cells if (sensor := calibration.sensor(cell))}
    dead = [f"{cell} ({wire})" for cell, wire in wires.items() if wire.channel not in ports[wire.module].live]
    if dead:
        yield fail(subject, f"No signal from {_listed(dead)}. Check each sensor's three joints.")
    if unknown := [cell.name for cell in board.cells if cell.name not in wires]:
        yield fail(subject, f"Not calibrated: {_listed(unknown)}. Mend each, and run: {calibrate} --cell {unknown[0]}")
    if not dead and not unknown:
        yield ok(subject, f"All {len(wires)} sensors are calibrated, and answer.")


def _listed(things: Sequence[object]) -> str:
    more = f" and {len(things) - _NAMED_AT_MOST} more" if len(things) > _NAMED_AT_MOST else ""
    return ", ".join(map(str, things[:_NAMED_AT_MOST])) + more
