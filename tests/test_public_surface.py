"""What other people's programs rely on. Add to these lists with the feature, and never take anything out of them."""

from contextlib import closing

from aiohttp import web

import companion
import companion.plugin
from companion.cafe import site as counter_site
from companion.cafe.counter import Counter
from companion.cafe.figures import SHEETS
from companion.cafe.ledger import Ledger
from companion.cafe.topics import TopicKind, Topics
from companion.cli import COMMANDS
from companion.config import Config
from tests.daemon.room import Room
from tests.stories import story
from tests.test_manual import documented_versions, parser_of
from tests.web.site import real_site, virtual_site

PYTHON = "IllegalAction __version__ choose new_game"
FOR_PLUGINS = """
    Game Lesson Option Setup State Json IllegalAction UserError RaceExplainer
    LUDO_MAT Board Cell Piece Role Message headline line sentence name
"""
COMMAND_LINE = {
    "run": "--virtual --config",
    "demo": "--game --seed --speed --record",
    "replay": "--json",
    "games": "list show export --count --virtual -o --output --config",
    "check": "--game --players",
    "calibrate": "--check --zero --cell --virtual --config",
    "doctor": "--press --virtual --config",
    "sensors": "--raw --module --seconds --virtual --config",
    "die": "flash flash:--port test test:--port test:--virtual test:--throws test:--seed",
    "template": "--square -o --output --paper --only --from-below --config",
    "settings": "check show export import reset-pin -o --output --config",
    "counter": "--demo --config --host --port",
    "backup": "-o --output --virtual --config",
    "restore": "--check --virtual --config",
}
TABLE_ROUTES = """
    GET:/ GET:/watch GET:/games GET:/hand GET:/{s}/{code} GET:/staff
    GET:/api/live GET:/api/games GET:/api/games/{number} POST:/api/seat POST:/api/seat/declare
    GET:/die GET:/{d}/{code} POST:/api/die POST:/api/die/throw
    GET:/names GET:/{n}/{code} POST:/api/names
    POST:/api/staff/sign-in POST:/api/staff/sign-out POST:/api/staff/pin
    GET:/api/staff/settings POST:/api/staff/settings GET:/api/staff/boards GET:/api/staff/health POST:/api/staff/masks
    POST:/api/staff/put-away
    POST:/api/staff/position POST:/api/staff/undo POST:/api/staff/answer-call POST:/api/staff/do-without
    GET:/api/staff/recordings GET:/api/staff/recordings/{number}/{sitting}
    GET:/api/staff/wifi POST:/api/staff/wifi/join POST:/api/staff/wifi/forget POST:/api/staff/wifi/scan
    POST:/api/staff/wifi/own
    GET:/api/staff/counter POST:/api/staff/counter POST:/api/staff/counter/find POST:/api/staff/counter/pair
    POST:/api/staff/counter/confirm POST:/api/staff/counter/cancel POST:/api/staff/counter/unpair
    GET:/api/staff/backup POST:/api/staff/backup GET:/api/staff/backup/file GET:/api/staff/help-file
    POST:/api/staff/restore/file POST:/api/staff/restore/discard POST:/api/staff/restore
    GET:/api/staff/update POST:/api/staff/update POST:/api/staff/update/withdraw
"""
VIRTUAL_ROUTES = "GET:/api/virtual/live POST:/api/virtual/start POST:/api/virtual/cards"
COUNTER_ROUTES = """
    GET:/ GET:/api/tables POST:/api/tables/{id}/answer POST:/api/tables/{id}/forget GET:/api/figures GET:/{sheet}.csv
"""
COUNTER_SHEETS = "days hours lengths fouls games"
TOPICS = """
    companion/roll-call companion/tables/ID/online companion/tables/ID/state companion/tables/ID/health
    companion/tables/ID/game companion/tables/ID/game-again companion/tables/ID/receipt companion/tables/ID/answer
"""
VERSIONS = {
    "Settings file": 1,
    "saved-settings.json": 2,
    "last-good-settings.json": 1,
    "piece-count.json": 1,
    "magnets.json": 1,
    "Calibration": 1,
    "The table's store": 3,
    "games.sqlite3-to-recover": 1,
    "Game text": 1,
    "Recording": 1,
    "Die protocol": 1,
    "MQTT messages": 1,
    "The counter's store": 2,
    "Pairing": 1,
    "counter-pairing.json": 1,
    "counter.json": 1,
    "The counter's switch and status": 1,
    ".wifi.json": 1,
    "Backup": 1,
    "A restore's plan": 1,
    "Release file": 1,
    "The updater's request and state": 1,
}
"""A version may rise, so long as the older ones can still be read."""


def words_of(parser):
    """Its flags and subcommands, and theirs."""
    for action in parser._actions:
        yield from set(action.option_strings) - {"-h", "--help"}
        for choice in () if action.option_strings else action.choices or ():
            yield choice
            if isinstance(action.choices, dict):
                yield from (f"{choice}:{word}" for word in words_of(action.choices[choice]))


def routes_of(app):
    """Scripts and styles belong to the pages, and change with them."""
    routes = {f"{route.method}:{route.resource.canonical}" for route in app.router.routes() if route.method != "HEAD"}
    return {route for route in routes if ":/static/" not in route}


@story
async def test_the_public_surface_is_as_promised(tmp_path):
    assert set(companion.__all__) == set(PYTHON.split())
    assert set(companion.plugin.__all__) == set(FOR_PLUGINS.split())
    assert {command: set(words_of(parser_of(command))) for command in COMMANDS} == {
        command: set(words.split()) for command, words in COMMAND_LINE.items()
    }

    with closing(Room(tmp_path / "table")) as room:
        async with real_site(room) as real, virtual_site(room) as virtual:
            assert routes_of(real.server.app) == set(TABLE_ROUTES.split())
            assert routes_of(virtual.server.app) == {*TABLE_ROUTES.split(), *VIRTUAL_ROUTES.split()}

    mqtt, counter_app = Config(tmp_path).settings.mqtt, web.Application()
    with closing(Ledger(tmp_path)) as ledger:
        counter_app.add_routes(counter_site._Routes(Counter(mqtt, ledger), "Counter").under("/"))
    assert routes_of(counter_app) == set(COUNTER_ROUTES.split())
    assert set(SHEETS) == set(COUNTER_SHEETS.split())

    topics = Topics(mqtt.prefix)
    assert {topics.roll_call, *(topics.of("ID", kind) for kind in TopicKind)} == set(TOPICS.split())
    assert documented_versions() == VERSIONS  # Another test holds the manual to the code.
