"""`companion counter`: one page for the bar."""

import argparse
import asyncio
import logging
import signal
import socket
from collections.abc import Callable, Coroutine
from contextlib import closing

from companion.cafe.counter import Counter
from companion.cafe.demo import invented_cafe
from companion.cafe.ledger import Ledger
from companion.cafe.site import TITLE, USUAL_PORT, serving
from companion.config import Config, add_config_argument, load_config
from companion.config.files import default_settings_file
from companion.model.errors import UserError, quoted
from companion.model.messages import Message, page
from companion.serving import cause_of, listen

_LAST_PORT = 65535


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="simulated tables on a private broker; reads no settings")
    add_config_argument(parser)
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="where to listen (default: this computer only); with 0.0.0.0 phones can reach it, by a secret address",
    )
    parser.add_argument("--port", type=int, default=USUAL_PORT, help="default: %(default)s; 0 takes any free one")


def run(args: argparse.Namespace) -> int:
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    if args.demo:
        with _listener(args.host, args.port) as listener, invented_cafe() as cafe:
            asyncio.run(_serve(cafe.config, listener, page("Demo café"), cafe.run))
        return 0
    config = load_config(args.config)
    if not config.settings.mqtt.host:
        raise UserError(
            f"{config.path or default_settings_file()}: no broker is named. "
            "Set [mqtt] host as on the tables, or try `companion counter --demo`."
        )
    logging.getLogger("companion").setLevel(logging.INFO)
    with _listener(args.host, args.port) as listener:
        asyncio.run(_serve(config, listener, TITLE))
    return 0


def _listener(host: str, port: int) -> socket.socket:
    if not 0 <= port <= _LAST_PORT:
        raise UserError(f"--port {port} is not a port. Use a number from 0 to {_LAST_PORT}.")
    try:
        return listen(host, port)
    except (OSError, TypeError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else "No such host"
        raise UserError(f"Cannot listen on {quoted(host)}, port {port}: {cause}. Change --host or --port.") from None


async def _serve(
    config: Config, listener: socket.socket, title: Message, *beside: Callable[[], Coroutine[None, None, None]]
) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with closing(Ledger(config.data_folder)) as ledger:
        counter = Counter(config.settings.mqtt, ledger)
        site = serving(counter, listener, title, config.settings.web.extra_hosts, config.settings.table.language)
        async with site as addresses, asyncio.TaskGroup() as group:
            tasks = [group.create_task(work()) for work in (counter.run, *beside)]
            print(f"{title}: {' or '.join(addresses)}\nCtrl-C stops it.", flush=True)
            await stop.wait()
            for task in tasks:
                task.cancel()
