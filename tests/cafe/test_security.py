"""Password, TLS and access rules, set up with the commands and files of docs/cafe.md."""

import subprocess
from contextlib import closing

import pytest

from companion.appliance.counter_link import CounterLink
from companion.cafe.broker_connection import Letter, Link
from companion.config import Config
from companion.model.controls import Button
from companion.model.errors import UserError
from companion.referee.inputs import SetPosition
from companion.shell.outputs import TableStatus
from tests.cafe.bar import Bar, Subscriber, conditions, finish, from_the_manual, running, stored
from tests.cafe.test_real_table import linked_room
from tests.programs import need_program
from tests.stories import story, until

TABLE = {"user": "table", "password": "pässword one"}
COUNTER = {"user": "counter", "password": "password two"}


def make_certificates(folder, name="IP:127.0.0.1"):
    need_program("openssl")
    folder.mkdir()
    commands = from_the_manual("sh").replace("DNS:bar.local", name)
    subprocess.run(["sh", "-ec", commands], cwd=folder, check=True, capture_output=True)
    return folder


def guarded_bar(folder, name="IP:127.0.0.1"):
    certificates = make_certificates(folder / "certs", name)
    (folder / "access").write_text(from_the_manual("acl"))
    # The private broker has a listener and a password file of its own.
    bar = Bar(folder, from_the_manual("conf").replace("/etc/mosquitto", str(folder)).splitlines()[2:])
    for login in (TABLE, COUNTER):
        subprocess.run(["mosquitto_passwd", "-b", bar.broker.passwords, *login.values()], check=True)
    bar.mqtt |= {**TABLE, "tls": True, "ca_file": str(certificates / "ca.crt")}
    bar.broker.start()
    return closing(bar)


@pytest.fixture
def bar(tmp_path):
    with guarded_bar(tmp_path) as bar:
        yield bar


async def trouble(settings, *letters):
    async def send(connection):
        for each in letters:
            await connection.send(each)
        await connection.letters()

    link = Link(settings, "trying", ["companion/roll-call"])
    async with running(link.keep(send)):
        await until(lambda: str(link.trouble).startswith("No link"))
    return str(link.trouble)


@story
async def test_the_manuals_broker_carries_everything_that_a_cafe_needs(bar):
    table = bar.table()
    game = finish(table)
    table.show(TableStatus(calling=True))
    async with running(table.report()):
        await until(lambda: not table.outbox(1))
        async with bar.counter(**COUNTER) as counter:
            await until(lambda: conditions(counter) == {"Window": "calling"} and not table.uncounted(1))
            await counter.answer(table.id)
            await until(lambda: conditions(counter) == {"Window": "free"})
            assert stored(counter) == [game]


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        ({"password": "wrong"}, "Check [mqtt] user and password"),
        ({"user": "", "password": ""}, "Check [mqtt] user and password"),
        ({"ca_file": ""}, "certificate is not accepted"),
        ({"tls": False, "ca_file": ""}, "port and tls"),
    ],
)
@story
async def test_a_wrong_setting_is_named(bar, mistake, remedy):
    assert remedy in await trouble(bar.settings(**mistake))


@story
async def test_a_certificate_for_another_host_is_refused(tmp_path):
    with guarded_bar(tmp_path, "DNS:other.example") as bar:
        assert "mismatch" in await trouble(bar.settings())


@pytest.mark.parametrize("topic", ["tables/t1/receipt", "tables/t1/answer", "roll-call"])
@story
async def test_a_table_cannot_sign_for_games_end_calls_or_pose_as_the_counter(bar, topic):
    assert "refuses a message" in await trouble(bar.settings(), Letter(f"companion/{topic}", b"{}"))


@story
async def test_the_tables_password_reads_only_what_the_counter_sends(bar):
    table, listener = bar.table(), Subscriber(bar.settings())
    finish(table)
    async with running(listener.link.keep(listener.listen)), bar.counter(**COUNTER):
        await until(lambda: listener.heard)
        async with running(table.report()):
            await until(lambda: listener.all("receipt"))
    assert {each.topic.rpartition("/")[2] for each in listener.heard} == {"roll-call", "receipt"}


@story
async def test_a_real_table_calls_reports_and_is_removed_through_the_manuals_broker(bar):
    with linked_room(bar, "canoe") as room:
        async with bar.counter(**COUNTER) as counter:
            async with running(CounterLink(room.api, real=False).run()):
                room.start_with_pawns_placed()
                room.press(Button.BACK)
                room.choose("Call staff")
                await until(lambda: str(room.scene.title) == "Staff called")
                await until(lambda: conditions(counter) == {"Window": "calling"})
                await counter.answer(counter.tiles()[0].id)
                await until(lambda: str(room.scene.title) == "On my way")
                room.api.give(SetPosition(0, {"winner": "blue"}))
                room.start()
                await until(lambda: stored(counter) and not room.api.outbox(1) and not room.api.uncounted(1))
            await until(lambda: conditions(counter) == {"Window": "offline"})
            await counter.forget(counter.tiles()[0].id)
            [game] = counter.ledger.games_since(0)
            assert (conditions(counter), counter.labels()[game.table_id], game.places[0]) == ({}, "Window", "blue")


@story
async def test_games_stay_in_the_outbox_while_the_broker_refuses_them_and_the_log_says_so_once(bar, caplog):
    table = bar.table(prefix="elsewhere")
    finish(table)
    async with running(table.report()):
        await until(lambda: (bar.folder / "broker/mosquitto.log").read_text().count("New client connected") >= 3)
    assert len(table.outbox(9)) == 1
    assert caplog.text.count("Check [mqtt] prefix") == 1


@pytest.mark.parametrize(("name", "cause"), [("none.crt", "cannot be read"), ("text.crt", "not a PEM certificate")])
def test_a_bad_certificate_file_is_named(tmp_path, name, cause):
    (tmp_path / "text.crt").write_text("hello")
    mqtt = Config(tmp_path, {"mqtt": {"tls": True, "ca_file": str(tmp_path / name)}}).settings.mqtt
    with pytest.raises(UserError, match=f"{name}: .*{cause}"):
        Link(mqtt, "trying", [])
