"""Pairing, between the real two ends and over real TLS."""

import asyncio
import ssl
from contextlib import asynccontextmanager

import pytest

from companion.cafe import pairing, pairing_desk
from companion.cafe.pairing import Confirmation, Greeting, Nonce, Request, Verdict, Wire
from companion.cafe.pairing_attempt import PairingFailed, _trusting_anyone, read_address
from companion.cafe.roster import new_roster
from companion.model.errors import UserError
from tests.cafe.hosting import OWN, TERRACE, WINDOW, hosted
from tests.stories import all_it_says, story, until

pytestmark = pytest.mark.usefixtures("brisk")


async def fails(outcome, words):
    with pytest.raises(PairingFailed, match=words):
        await outcome


async def paired_names(bar):
    return [table["name"] for table in (await bar.pairing())["paired"]]


@story
async def test_two_tables_pair_at_once_and_either_end_may_confirm_first(tmp_path):
    async with hosted(tmp_path) as bar:
        await bar.press("pairing/open")
        window, window_paired = await bar.asked_by(WINDOW, "Window")
        terrace, terrace_paired = await bar.asked_by(TERRACE, "Terrace")
        assert (await bar.request_with(terrace.code))["name"] == "Terrace"
        window.confirmed.set()
        await bar.accept(terrace.code)
        assert await paired_names(bar) == [], "one end alone pairs nothing"
        terrace.confirmed.set()
        await bar.accept(window.code)
        first, second = await window_paired, await terrace_paired
        assert await paired_names(bar) == ["Terrace", "Window"]
        assert first.password != second.password
        assert (first.certificate, first.port) == (bar.status.certificate, bar.status.broker_port)
    assert first.password not in (tmp_path / "counter.json").read_text() + repr(first)


@story
async def test_nothing_pairs_unless_staff_expect_it_and_agree_in_time(tmp_path, monkeypatch):
    async with hosted(tmp_path) as bar:
        await fails((await bar.asked_by(WINDOW))[1], "not expecting a table")
        await bar.press("pairing/open")

        attempt, outcome = await bar.asked_by(WINDOW)
        attempt.confirmed.set()
        declined = (await bar.request_with(attempt.code))["id"]
        await bar.press(f"pairing/{declined}/decline")
        await fails(outcome, "declined at the counter")
        assert await bar.press(f"pairing/{declined}/accept") == 404

        attempt, outcome = await bar.asked_by(WINDOW)
        attempt.confirmed.set()
        await bar.request_with(attempt.code)
        outcome.cancel()  # As when the table loses its power.
        await until(lambda: not bar.desk.waiting)

        attempt, outcome = await bar.asked_by(OWN)
        attempt.confirmed.set()
        await bar.accept(attempt.code)
        await fails(outcome, "declined")

        attempt, outcome = await bar.asked_by(WINDOW)
        await bar.accept(attempt.code)
        await bar.press("pairing/close")
        await fails(outcome, "declined")

        await bar.press("pairing/open")
        monkeypatch.setattr(pairing, "REQUEST_SECONDS", 0.05)
        await fails((await bar.asked_by(WINDOW))[1], "expired")
        assert await paired_names(bar) == []

        monkeypatch.setattr(pairing_desk, "monotonic", lambda: float(2**40))
        await fails((await bar.asked_by(WINDOW))[1], "not expecting a table")


@asynccontextmanager
async def go_between(folder, port):
    """Passes every line on unchanged, but can only show the table a certificate of its own."""
    other, tls = new_roster(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    (folder / "other.pem").write_text(other.key + other.certificate)
    tls.load_cert_chain(folder / "other.pem")

    async def copy(reader, writer):
        while line := await reader.readline():
            writer.write(line)
        writer.close()

    async def relay(reader, writer):
        onward_reader, onward = await asyncio.open_connection("127.0.0.1", port, ssl=_trusting_anyone())
        await asyncio.gather(copy(reader, onward), copy(onward_reader, writer), return_exceptions=True)

    server = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=tls)
    yield server.sockets[0].getsockname()[1]
    server.close()


@story
async def test_with_someone_in_between_the_two_ends_show_different_codes(tmp_path):
    async with hosted(tmp_path) as bar, go_between(tmp_path, bar.status.pairing_port) as port:
        await bar.press("pairing/open")
        attempt, outcome = await bar.asked_by(WINDOW, port=port)
        await until(lambda: bar.desk.waiting)
        [request] = (await bar.pairing())["requests"]
        assert len(request["code"]) == len(attempt.code) == 7
        assert request["code"] != attempt.code
        await bar.press("pairing/close")
        await fails(outcome, "declined")


async def asking(bar, address="127.0.0.1"):
    reader, writer = await asyncio.open_connection(
        "127.0.0.1", bar.status.pairing_port, ssl=_trusting_anyone(), local_addr=(address, 0)
    )
    wire = Wire(reader, writer)
    await wire.receive(Greeting)
    await wire.send(Request(WINDOW, "Window", pairing.commitment_to("1" * 64)))
    return wire, writer, (await wire.receive(Verdict)).verdict


@story
async def test_a_caller_can_neither_change_its_number_nor_try_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(pairing_desk, "MOST_TRIES", 8)

    async def a_try(address):
        wire, writer, verdict = await asking(bar, address)
        if verdict == "go-on":
            await wire.receive(Nonce)
            await wire.send(Nonce("2" * 64))
            with pytest.raises(ConnectionResetError):
                await wire.receive(Confirmation)
        writer.close()
        return verdict

    async with hosted(tmp_path) as bar:
        await bar.press("pairing/open")
        assert [await a_try("127.0.0.2") for _ in range(6)] == ["go-on"] * 5 + ["busy"]
        assert [await a_try(f"127.0.0.{number}") for number in range(3, 7)] == ["go-on"] * 3 + ["closed"]
        assert (await bar.pairing())["requests"] == []
        assert await bar.pair(WINDOW), "staff open it again"


@story
async def test_junk_and_silence_lose_their_connections_and_leave_no_log(tmp_path, monkeypatch, caplog):
    async with hosted(tmp_path) as bar:
        monkeypatch.setattr(pairing, "STEP_SECONDS", 0.1)
        for sent, tls in [(b"GET / HTTP/1.1\r\n\r\n", None), (b"", None), (b"x" * 5000, True), (b"[]\n", True)]:
            context = _trusting_anyone() if tls else None
            reader, writer = await asyncio.open_connection("127.0.0.1", bar.status.pairing_port, ssl=context)
            writer.write(sent)
            assert b"go-on" not in await all_it_says(reader)
            writer.close()
    assert caplog.records == []


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        (" 192.168.1.10 ", ("192.168.1.10", 8091)),
        ("Bar.local:9000", ("bar.local", 9000)),
        ("http://192.168.1.10:8090/5d1f/", ("192.168.1.10", 8091)),
        ("192.168.1.10:8080/staff", ("192.168.1.10", 8091)),
    ],
)
def test_an_address_is_read_as_staff_would_type_or_paste_it(monkeypatch, typed, place):
    monkeypatch.undo()
    assert read_address(typed) == place


@pytest.mark.parametrize("typed", ["", "the bar", "bar:port", "bar:99999", "[", "a" * 300])
def test_anything_else_is_no_address(typed):
    with pytest.raises(UserError, match="not an address"):
        read_address(typed)
