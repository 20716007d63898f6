"""What a paired table can and cannot do at the counter's real Mosquitto, and what the counter keeps."""

import asyncio
import json
import sqlite3
import ssl
from contextlib import closing
from dataclasses import replace

import pytest
from cryptography import x509

from companion.cafe.boardless_table import SimulatedTable
from companion.cafe.broker_connection import Letter, Link
from companion.cafe.counter_folder import LEDGER, RESTORED, ROSTER, check_counter, copy_counter, hand_over_restored
from companion.cafe.credentials import trusting_only
from companion.cafe.ledger import Ledger
from companion.cafe.paired_link import PairedLink
from companion.cafe.reporter import Reporter
from companion.cafe.roster import new_roster, open_roster
from companion.model.errors import UserError
from companion.shell.outputs import TableStatus
from tests.cafe.bar import conditions, finish, running, stored
from tests.cafe.hosting import TERRACE, WINDOW, hosted
from tests.stories import story, until

pytestmark = pytest.mark.usefixtures("brisk")


@pytest.fixture
def window(tmp_path):
    with closing(SimulatedTable(tmp_path / "window", "Window", {})) as table:
        yield table


def reporter_of(table, credentials):
    return Reporter(table, credentials.table, credentials=credentials)


def link_as(credentials, client_id="any", topics=("companion/roll-call",)):
    return Link(credentials.mqtt, client_id, topics, tls=trusting_only(credentials.certificate))


async def trouble_of(link, *letters):
    async def send(connection):
        for letter in letters:
            await connection.send(letter)
        await asyncio.Future()

    async with running(link.keep(send)):
        await until(lambda: "onnecting" not in str(link.trouble))
    return str(link.trouble)


@story
async def test_a_table_speaks_and_listens_only_for_itself(tmp_path, window):
    heard = []

    async def listen(connection):
        while True:
            heard.extend(letter.topic for letter in await connection.letters())

    async with hosted(tmp_path / "bar") as bar:
        reporter, terrace = reporter_of(window, await bar.pair(WINDOW)), await bar.pair(TERRACE)
        others = [f"tables/{WINDOW}/{kind}" for kind in ("online", "state", "game", "receipt", "answer")]
        for topic in (*others, f"tables/{TERRACE}/receipt", f"tables/{TERRACE}/more", "roll-call"):
            assert "refuses a message" in await trouble_of(link_as(terrace), Letter(f"companion/{topic}", b"{}"))
        for login in (replace(terrace, table=WINDOW), replace(terrace, table="_counter"), replace(terrace, table="")):
            assert "refuses the login" in await trouble_of(link_as(login))

        async with running(reporter.run()):
            await until(lambda: reporter.link.connection)
            first_connection = reporter.link.connection
            # It takes the other's client id too, which would usually end the other's connection.
            nosy = link_as(terrace, WINDOW, ["#", "$SYS/#"])
            async with running(nosy.keep(listen)):
                await until(lambda: nosy.connection)
                await nosy.connection.send(Letter(f"companion/tables/{TERRACE}/online", b""))
                game = finish(window)
                window.show(TableStatus(calling=True))
                await until(lambda: conditions(bar.counter) == {"Window": "calling"} and stored(bar.counter) == [game])
                await bar.counter.answer(WINDOW)
                await bar.counter.answer(TERRACE)
                await until(lambda: not window.status().calling and f"companion/tables/{TERRACE}/answer" in heard)
            assert reporter.link.connection is first_connection
    assert set(heard) - {"companion/roll-call"} == {f"companion/tables/{TERRACE}/answer"}


@story
async def test_removing_a_table_cuts_it_off_at_once_and_it_says_so(tmp_path, window):
    async with hosted(tmp_path / "bar") as bar:
        reporter, game = reporter_of(window, await bar.pair(WINDOW)), finish(window)
        async with running(reporter.run()):
            await until(lambda: stored(bar.counter) == [game] and conditions(bar.counter) == {"Window": "free"})
            connection = reporter.link.connection
            await bar.pair(TERRACE)
            assert reporter.link.connection is connection, "another table's pairing does not disturb it"
            assert await bar.press(f"tables/{WINDOW}/unpair") == 204
            await until(lambda: reporter.link.is_removed)
            finish(window)
            assert "has removed this table" in str(reporter.link.trouble)
        assert await bar.press(f"tables/{WINDOW}/unpair") == 404
        assert (conditions(bar.counter), stored(bar.counter), len(window.outbox(9))) == ({}, [game], 1)
        assert bar.counter.labels()[WINDOW] == "Window"


@story
async def test_a_reflashed_table_takes_its_old_place_and_the_old_card_is_locked_out(tmp_path):
    async with hosted(tmp_path) as bar:
        old = await bar.pair(WINDOW, "Window")
        attempt, outcome = await bar.asked_by(WINDOW, "")
        assert (await bar.request_with(attempt.code))["replaces"] == "Window"
        attempt.confirmed.set()
        await bar.accept(attempt.code)
        await outcome
        assert len((await bar.pairing())["paired"]) == 1
        assert "refuses the login" in await trouble_of(link_as(old))


@story
async def test_a_table_gives_its_password_to_no_other_counter(tmp_path):
    async with hosted(tmp_path / "old") as old, hosted(tmp_path / "new") as new:
        misled = replace(await old.pair(WINDOW), port=new.status.broker_port)
        assert "Another counter" in await trouble_of(PairedLink(misled, None, ["companion/roll-call"]))


def test_the_certificate_holds_at_any_date_that_a_pi_may_believe():
    certificate = x509.load_pem_x509_certificate((pem := new_roster().certificate).encode())
    assert (certificate.not_valid_before_utc.timestamp(), certificate.not_valid_after_utc.year) == (0, 9999)
    assert trusting_only(pem).verify_mode == ssl.CERT_REQUIRED


@story
async def test_a_counter_restored_on_another_pi_has_its_games_and_its_tables(tmp_path, window):
    old, new = tmp_path / "old", tmp_path / "new"
    old.mkdir()
    (new / RESTORED).mkdir(parents=True)
    assert copy_counter(old, new / RESTORED) == []
    async with hosted(old / "counter") as bar:
        credentials, first = await bar.pair(WINDOW), finish(window)
        async with running(reporter_of(window, credentials).run()):
            await until(lambda: stored(bar.counter))
        copy_counter(old, new / RESTORED)
    check_counter(new / RESTORED)
    (new / "counter").mkdir()
    replaced = open_roster(new / "counter")
    hand_over_restored(new)
    async with hosted(new / "counter") as bar:
        second = finish(window)
        async with running(reporter_of(window, replace(credentials, port=bar.status.broker_port)).run()):
            await until(lambda: stored(bar.counter) == sorted([first, second]))
    [aside] = new.glob("counter/before-restore-*")
    assert (open_roster(aside), list(new.rglob(f"{RESTORED}*"))) == (replaced, [])


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"version": 2}, "newer"),
        ({"key": "none"}, "damaged"),
        ({"certificate": new_roster().certificate}, "damaged"),
        ({"tables": {WINDOW: {"name": "", "password_hash": "x\n_counter:y"}}}, "damaged"),
    ],
)
def test_a_roster_that_is_damaged_or_newer_is_not_restored(tmp_path, change, fault):
    open_roster(tmp_path)
    (tmp_path / ROSTER).write_text(json.dumps(json.loads((tmp_path / ROSTER).read_text()) | change))
    with pytest.raises(UserError, match=fault):
        check_counter(tmp_path)


def test_nor_is_such_a_store(tmp_path):
    Ledger(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / LEDGER)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match="newer"):
        check_counter(tmp_path)
    (tmp_path / LEDGER).write_bytes((tmp_path / LEDGER).read_bytes()[:5000])
    with pytest.raises(UserError, match="damaged"):
        check_counter(tmp_path)


@story
async def test_with_damaged_files_it_sets_them_aside_and_says_what_is_lost(tmp_path):
    for name in (LEDGER, ROSTER):
        (tmp_path / name).write_bytes(b"junk" * 999)
    async with hosted(tmp_path) as bar:
        assert "has lost games" in bar.counter.notices()[-1]
    assert [path.read_bytes() for path in tmp_path.glob("*.damaged-1")] == [b"junk" * 999] * 2
