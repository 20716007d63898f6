"""The counter that a table runs for its café: page, broker, pairing and mDNS in one process.

`python -m companion.cafe.service FOLDER` runs for as long as the folder's `wanted.json` stays as it is. On an installed
table systemd starts it. Any other table starts it as a child.
"""

from __future__ import annotations

import argparse
import asyncio
import logging
import signal
import socket
import ssl
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from companion.cafe import own_broker, pairing, site
from companion.cafe.counter import Counter
from companion.cafe.counter_folder import (
    PROGRAM,
    RESTORED,
    STATUS,
    WANTED,
    Status,
    Wanted,
    read_note,
    share_ledger,
    take_up_restored,
    write_note,
)
from companion.cafe.credentials import Credentials, fingerprint, trusting_only
from companion.cafe.discovery import LOOPBACK, Announcement, Announcer, own_addresses
from companion.cafe.ledger import Ledger
from companion.cafe.own_broker import COUNTER_USER, OwnBroker
from companion.cafe.paired_tables import PairedTables
from companion.cafe.pairing_desk import PairingDesk
from companion.cafe.pairing_routes import PairingRoutes
from companion.cafe.roster import open_roster
from companion.model.errors import UserError
from companion.serving import listen

LOOK_SECONDS = 0.5
RETRY_SECONDS = 15

log = logging.getLogger("companion.cafe.service")


@dataclass(frozen=True, slots=True)
class RunningCounter:
    counter: Counter
    desk: PairingDesk
    tables: PairedTables
    status: Status
    duties: list[asyncio.Task[None]]
    """None of them ends, unless it fails."""


def _listener(host: str, usual: int) -> socket.socket:
    """Tables learn the ports by mDNS, and staff from a link, so any free one will do if the usual one is taken."""
    try:
        return listen(host, usual)
    except OSError:
        return listen(host, 0)


@asynccontextmanager
async def running_counter(folder: Path, wanted: Wanted, real: bool) -> AsyncIterator[RunningCounter]:
    """Only a `real` one can be reached from other computers. Raises UserError or OSError."""
    host = "0.0.0.0" if real else LOOPBACK
    async with AsyncExitStack() as opened:
        take_up_restored(folder)
        roster = open_roster(folder)
        ledger = opened.enter_context(closing(Ledger(folder, replace_damaged=True)))
        share_ledger(folder)

        with _listener(host, own_broker.USUAL_PORT) as probe:
            broker_port = probe.getsockname()[1]
        broker = OwnBroker(folder / "broker", host, broker_port, roster.key, roster.certificate)
        tables = PairedTables(folder, roster, broker, wanted.table)
        await tables.tell_broker()
        await opened.enter_async_context(broker.running())
        login = Credentials(COUNTER_USER, tables.passwords[COUNTER_USER], roster.certificate, "", LOOPBACK, broker_port)
        counter = Counter(login.mqtt, ledger, tls=trusting_only(roster.certificate), may_report=tables.may_report)

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(broker.certificate_file, broker.key_file)
        desk = PairingDesk(tls, roster.certificate, pairing.Greeting(wanted.name, broker_port), tables.add)
        listener = opened.enter_context(_listener(host, pairing.USUAL_PORT))
        pairing_port = listener.getsockname()[1]
        await opened.enter_async_context(desk.serving(listener))
        announcement = Announcement(fingerprint(roster.certificate), wanted.name, broker_port, wanted.staff_port)
        announcer = Announcer(announcement, pairing_port, partial(own_addresses, real))

        listener = opened.enter_context(_listener(host, site.USUAL_PORT))
        page_port = listener.getsockname()[1]
        routes = PairingRoutes(counter, desk, tables, announcer)
        await opened.enter_async_context(
            site.serving(counter, listener, site.TITLE, wanted.extra_hosts.split(), wanted.language, routes)
        )

        duties = [asyncio.create_task(duty()) for duty in (counter.run, broker.watch, announcer.run)]
        opened.push_async_callback(_end, duties)
        page_path, password = site.root_for(host, ledger.key), tables.passwords[wanted.table]
        status = Status("", page_port, page_path, pairing_port, broker_port, roster.certificate, wanted.table, password)
        yield RunningCounter(counter, desk, tables, status, duties)


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_running(folder: Path, wanted: Wanted, real: bool) -> None:
    """Trouble such as a full disk goes to the staff page, and may pass."""
    trouble = ""
    while True:
        try:
            async with running_counter(folder, wanted, real) as running:
                write_note(folder / STATUS, running.status)
                trouble, status = "", running.status
                ports = (status.page_port, status.pairing_port, status.broker_port)
                log.info("The counter is running: its page on port %d, pairing on %d, its broker on %d.", *ports)
                await asyncio.wait(running.duties, return_when=asyncio.FIRST_COMPLETED)
                next(duty for duty in running.duties if duty.done()).result()
        except (UserError, OSError) as error:
            if str(error) != trouble:
                log.warning("%s", trouble := str(error))
            with suppress(OSError):
                write_note(folder / STATUS, Status(trouble))
        await asyncio.sleep(RETRY_SECONDS)


async def _until_changed(folder: Path, wanted: Wanted | None) -> None:
    # After an update it may start before the daemon, which then asks for the very release that is running.
    unchanged = (wanted, wanted and replace(wanted, program=PROGRAM))
    restore_was_waiting = (folder / RESTORED).exists()
    while (folder / WANTED).exists() and read_note(folder / WANTED, Wanted) in unchanged:
        # One that cannot be taken up must not restart the counter without end.
        restore_was_waiting &= (folder / RESTORED).exists()
        if (folder / RESTORED).exists() and not restore_was_waiting:
            return
        await asyncio.sleep(LOOK_SECONDS)


async def serve(folder: Path, real: bool, is_child: bool) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop.set)
    if is_child:
        # The parent holds the other end, so this closes however the parent ends.
        loop.add_reader(sys.stdin, stop.set)

    async def until_stopped() -> None:
        await stop.wait()
        if is_child:
            loop.remove_reader(sys.stdin)

    wanted = read_note(folder / WANTED, Wanted)
    works: list[Coroutine[None, None, None]] = [until_stopped(), _until_changed(folder, wanted)]
    if wanted:
        works.append(_keep_running(folder, wanted, real))
    tasks = [asyncio.create_task(work) for work in works]
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    await _end(tasks)
    for task in done:
        task.result()


def main() -> None:
    parser = argparse.ArgumentParser(description="The counter that a table runs. Its staff page switches it on.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--virtual", action="store_true", help="keep to this computer")
    parser.add_argument("--child", action="store_true", help="stop when the standard input closes")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("companion").setLevel(logging.INFO)
    # It warns of every stranger who hangs up in the middle of a handshake.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    asyncio.run(serve(args.folder, not args.virtual, args.child))


if __name__ == "__main__":
    main()
