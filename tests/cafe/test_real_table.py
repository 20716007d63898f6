"""The real daemon and drivers, on emulated hardware, reporting to a real broker."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import closing

import tomli_w

from companion.appliance.counter_link import CounterLink
from companion.cafe.reporter import Reporter
from companion.cli import main
from companion.config import Config
from companion.model.controls import Button
from companion.referee.inputs import SetPosition
from tests.cafe.bar import conditions, finish, running
from tests.daemon.room import MINUTE, Room
from tests.stories import settled, story, until

SEED = 918273645546372819


def linked_room(bar, game="ludo"):
    Config(bar.folder / "room").change({"mqtt": bar.mqtt, "table": {"name": "Window"}})
    return closing(Room(bar.folder / "room", game))


@story
async def test_a_game_a_fault_and_a_call_show_at_the_counter(bar):
    with linked_room(bar) as room:
        async with bar.counter() as counter, running(CounterLink(room.api, real=False).run()):
            await until(lambda: conditions(counter) == {"Window": "free"})
            room.start()
            await until(lambda: conditions(counter) == {"Window": "playing"})
            room.press(Button.BACK)
            room.choose("Call staff")
            await until(lambda: conditions(counter) == {"Window": "calling"})
            await counter.answer(counter.tiles()[0].id)
            await until(lambda: not room.api.status().calling)
            room.die.unplug()
            room.wait(10_000)
            await until(lambda: conditions(counter) == {"Window": "faulty"})
            assert (counter.tiles()[0].game, counter.tiles()[0].problems) == ("Ludo", ("The die is lost",))


@story
async def test_a_game_played_with_no_broker_is_dated_rightly_though_the_tables_date_then_jumps(bar):
    bar.broker.kill()
    with linked_room(bar, "canoe") as room:
        async with running(Reporter(room.api, "t1", date=lambda: time.time() + 90 * 86_400).run()):
            room.start_with_pawns_placed()
            room.api.give(SetPosition(0, {"winner": "red"}))
            await settled()
            room.doze(5 * MINUTE)
            bar.broker.start()
            async with bar.counter() as counter:
                await until(lambda: counter.ledger.games_since(0))
                [game], [played] = counter.ledger.games_since(0), room.api.past_games(9)
    assert (game.id, game.players, game.seconds) == (played.id, 2, played.played_ms // 1000)
    assert 5 * 60 - 2 <= time.time() - game.ended < 6 * 60


@story
async def test_neither_hands_nor_seeds_are_published(bar):
    with linked_room(bar, "canoe") as room:
        dealt = room.game.setup(["red", "blue"], {"cards": "dealt"}, seed=SEED)
        other_table = bar.table()
        other_table.finish(dealt, 600, {}, time.time())
        async with bar.subscriber() as other, running(CounterLink(room.api, real=False).run(), other_table.report()):
            room.table.start(dealt)
            room.wait(1000)
            await until(lambda: other.all("game") and any(state["playing"] for state in other.all("state")))
    everything = json.dumps([letter.payload.decode() for letter in other.heard]).lower()
    assert not [secret for secret in (str(SEED), "seed", "hand", "paddle", "rock") if secret in everything]


@story
async def test_a_broker_that_never_answers_holds_up_neither_the_loop_nor_the_shutdown(bar):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.setblocking(False)
        table = bar.table(port=mute.getsockname()[1], tls=True)
        async with asyncio.timeout(15), running(table.report()):
            caller, _ = await asyncio.get_running_loop().sock_accept(mute)
            finish(table)
            await settled()
        caller.close()
    assert len(table.outbox(9)) == 1


@story
async def test_a_table_given_anothers_settings_reports_under_its_own_name_and_leaves_a_will(bar):
    def settings(name, **more):
        table = {"name": name, "data_folder": str(bar.folder / name)}
        (bar.folder / f"{name}.toml").write_text(tomli_w.dumps({"table": table, "web": {"port": 0}, **more}))
        return ["--config", str(bar.folder / f"{name}.toml")]

    exported, second = str(bar.folder / "cafe.toml"), settings("Second")
    assert main(["settings", "export", "-o", exported, *settings("First", mqtt=bar.mqtt)]) == 0
    assert main(["settings", "import", exported, *second]) == 0
    # A virtual table keeps its data, and so what was imported, a folder further down.
    (bar.folder / "Second/virtual").mkdir()
    (bar.folder / "Second/saved-settings.json").rename(bar.folder / "Second/virtual/saved-settings.json")
    command = [sys.executable, "-c", "from companion.cli import main; main()", "run", "--virtual", *second]
    async with bar.counter() as counter:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as table:
            try:
                await until(lambda: conditions(counter) == {"Second": "free"})
            finally:
                table.kill()
        await until(lambda: conditions(counter) == {"Second": "offline"})


@story
async def test_guests_are_told_only_as_much_of_their_call_as_is_true(bar):
    def panel_says(title):
        return until(lambda: str(room.scene.title) == title)

    bar.broker.kill()
    with linked_room(bar) as room:
        async with running(CounterLink(room.api, real=False).run()):
            room.start()
            room.press(Button.BACK)
            room.choose("Call staff")
            room.doze(11_000)
            await panel_says("Please ask")
            bar.broker.start()
            async with bar.subscriber() as other:
                await until(lambda: other.last("online").get("online") and other.last("state")["state"] == "calling")
            assert str(room.scene.title) == "Please ask", "the broker has the call, but no counter is running"
            async with bar.counter() as counter:
                await panel_says("Staff called")
                bar.broker.kill()
                await panel_says("Please ask")
                bar.broker.start()
                await panel_says("Staff called")
                await until(lambda: conditions(counter) == {"Window": "calling"})
                await counter.answer(counter.tiles()[0].id)
                await panel_says("On my way")
