"""`companion run`: the daemon, on a real table or a virtual one."""

import argparse
import asyncio
import importlib
import logging
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from companion.appliance.update_trial import closed_for_trial
from companion.cli.data_folder import finish_restores
from companion.config import Config, add_config_argument, load_config, load_kiosk_config
from companion.config.files import VIRTUAL_FOLDER
from companion.config.location import locate
from companion.config.pin import random_pin
from companion.daemon.api import TableApi
from companion.daemon.daemon import Daemon
from companion.daemon.loop import Edge, Restart, ScanClock, optional, serve
from companion.daemon.notify import Notifier
from companion.daemon.recent_log import RECENT_LOG
from companion.daemon.recorder import record_to_folder
from companion.daemon.system import System, only_table, power_off
from companion.daemon.voice import Voice
from companion.devices.console import Console
from companion.devices.die import BleakRadio, BluetoothDie, EitherDie, SerialDie, usb_ports
from companion.devices.gpio import Gpio, open_gpio
from companion.devices.speaker import Speaker
from companion.model.errors import UserError

if TYPE_CHECKING:
    from companion.appliance.services import Services
    from companion.simulation.virtual_table import VirtualTable

MOST_VIRTUAL_TABLES = 9

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--virtual", action="store_true", help="emulate the hardware, and play in a browser")
    add_config_argument(parser)


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("companion").setLevel(logging.INFO)
    logging.getLogger().addHandler(RECENT_LOG)
    if args.virtual:
        _keep_virtual_table_running(args.config)
    else:
        try:
            gpio = open_gpio()
        except UserError:
            # Someone trying their settings away from the table should hear of a mistake in them first.
            load_config(args.config)
            raise
        keep_table_running(args.config, gpio, System(shut_down=power_off))
    return 0


def keep_table_running(settings: Path | None, gpio: Gpio, system: System) -> None:
    while True:
        try:
            return run_table(load_kiosk_config(settings), gpio, system)
        except Restart:
            # systemd has been told that the table is stopping, and starts a new process itself.
            if "NOTIFY_SOCKET" in os.environ:
                return None
            finish_restores(settings)


def _keep_virtual_table_running(settings: Path | None) -> None:
    # There is no default PIN, and a first-boot guide would only stand between a visitor and the game.
    pin, port = random_pin(), None
    subfolder = VIRTUAL_FOLDER if settings else _free_virtual_folder()
    while True:
        try:
            return run_virtual(load_config(settings, subfolder), pin, port)
        except Restart as restart:
            port = restart.port
            finish_restores(settings)


def _free_virtual_folder() -> str:
    """So that several virtual tables can run side by side, as in a café."""
    folder = locate(None).data_folder
    for name in (VIRTUAL_FOLDER, *(f"{VIRTUAL_FOLDER}-{number}" for number in range(2, MOST_VIRTUAL_TABLES + 1))):
        with suppress(UserError), only_table(folder / name):
            return name
    raise UserError(f"{MOST_VIRTUAL_TABLES} virtual tables are running already. Stop one.")


def run_table(config: Config, gpio: Gpio, system: System) -> None:
    wired = SerialDie(lambda: [port] if (port := config.settings.die.port) else usb_ports())
    die = EitherDie(wired, BluetoothDie(BleakRadio(), lambda: config.settings.die.bluetooth))
    with (
        only_table(config.data_folder),
        ThreadPoolExecutor(1, "panel") as panel_worker,
        closing(Console(gpio, config.settings.panel, panel_worker)) as console,
        closing(Daemon(config, console, die, record_to_folder(config), system)) as daemon,
        ThreadPoolExecutor(1, "speech") as speech_worker,
        closing(Voice(daemon, Speaker(speech_worker))),
    ):
        log.info("The table is running. Its data is in %s.", config.data_folder)
        api = TableApi(daemon)
        api.set_updates(closed_for_trial())

        async def pages(services: "Services") -> None:
            if config.settings.web.enabled:
                server = await _imported("companion.web.server")
                await optional(partial(server.serve, api, services))()

        _serve(config, daemon, optional(_edge(api, True, pages)))


def run_virtual(config: Config, pin: str, port: int | None = None) -> None:
    """With `port`, the pages are there whatever the settings say."""
    from companion.simulation.virtual_table import VirtualTable  # A real table starts sooner without the emulator.

    with only_table(config.data_folder):
        config.set_pin(pin)
        with (
            closing(VirtualTable(config)) as table,
            ThreadPoolExecutor(1, "speech") as speech_worker,
            # The page speaks, so this computer's own sound card is used only if the settings name it.
            closing(Voice(table.daemon, Speaker(speech_worker, cards=None))),
        ):

            async def pages(services: "Services") -> None:
                server = await _imported("companion.simulation.browser.server")
                if port is not None:
                    config.settings = replace(config.settings, web=replace(config.settings.web, port=port))
                await server.serve(table, pin, services)

            _serve(config, table, _edge(table.api, False, pages))


def _serve(config: Config, table: "Daemon | VirtualTable", edge: Edge) -> None:
    clock = ScanClock()
    with config.disk.on_worker(lambda: table.scan_meanwhile(clock())):
        asyncio.run(serve(table, clock, Notifier(os.environ), [edge]))


def _edge(api: TableApi, real: bool, pages: "Callable[[Services], Awaitable[None]]") -> Edge:
    """The appliance's services, and the pages that control them."""

    async def edge() -> None:
        services = (await _imported("companion.appliance.services")).Services(api, real)
        await asyncio.gather(services.run(), pages(services))

    return edge


async def _imported(module: str) -> ModuleType:
    """It is imported beside the scans, so that the first button need not wait for it."""
    return await asyncio.to_thread(importlib.import_module, module)
