import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
import pytest

from companion.cafe import site
from companion.games import GAMES
from companion.serving import listen
from companion.serving.connections import Capacity
from companion.shell.faults import Fault, FaultKind, wording
from companion.words import Words
from tests.cafe.bar import RESULT, STATE, letter
from tests.stories import all_it_says, story


@asynccontextmanager
async def visiting(counter):
    counter.take([letter("state", {**STATE, "name": "=1+1"}), letter("game", RESULT)])
    with listen("127.0.0.1", 0) as listener:
        async with site.serving(counter, listener, "Counter") as [address], aiohttp.ClientSession(address) as browser:
            yield browser


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/", {}, 200),
        ("GET", "/api/tables", {"Host": "elsewhere.example"}, 421),
        ("POST", "/api/tables/t1/answer", {"Origin": "http://elsewhere.example"}, 403),
        ("GET", "/api/tables/t1/answer", {}, 405),
        ("POST", "/api/tables/t2/answer", {}, 404),
        ("POST", "/api/tables/t1/answer", {}, 503),
        ("GET", "/api/figures?days=3660", {}, 200),
        ("GET", "/api/figures?days=3661", {}, 400),
        ("GET", "/days.csv?days=many", {}, 400),
        ("GET", "/secrets.csv", {}, 404),
    ],
)
@story
async def test_who_may_ask_for_what(counter, method, path, headers, status):
    async with visiting(counter) as browser, browser.request(method, path, headers=headers) as response:
        assert response.status == status
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]


@story
async def test_a_download_is_safe_to_open(counter):
    async with visiting(counter) as browser, browser.get("/games.csv") as response:
        assert response.headers["Content-Disposition"].startswith("attachment")
        assert ",age,'=1+1,Ludo,2,10.0,0,g1" in await response.text()


@story
async def test_open_to_a_network_everything_lies_under_the_key(counter, monkeypatch):
    root = site.root_for("0.0.0.0", counter.ledger.key)
    monkeypatch.setattr(site, "root_for", lambda host, key: root)
    expected = {"/": 403, "/api/tables": 403, f"/{'0' * 16}/": 403, "/é": 403, root[:-1]: 200, f"{root}games.csv": 200}
    async with visiting(counter) as browser:
        assert {path: (await browser.get(path)).status for path in expected} == expected


@story
async def test_junk_and_requests_that_never_end_lose_their_connections_and_leave_no_log(counter, monkeypatch, caplog):
    monkeypatch.setattr(site, "_CAPACITY", Capacity(patience_seconds=0.2))
    with listen("127.0.0.1", 0) as listener:
        async with site.serving(counter, listener, "Counter"):
            for sent in (
                b"\x16\x03\x01 hello\r\n\r\n",
                b"GET / HTTP/1.1\r\nBad header\r\n\r\n",
                b"GET / HTTP/1.1\r\nHo",
            ):
                reader, writer = await asyncio.open_connection(*listener.getsockname())
                writer.write(sent)
                assert b"200 OK" not in await all_it_says(reader)
                writer.close()
    assert caplog.records == []


@story
async def test_the_page_speaks_the_browsers_language_and_other_programs_get_english(counter):
    lost = {"trouble": "mat", "game": "ludo", "part": "3", "text": "Module 3 is lost"}
    unknown = {"trouble": "smoke", "game": "", "part": "", "text": "It smokes"}
    health = {
        "software": "1",
        "faults": [lost, unknown],
        "missing": [{"game": "canoe", "name": "rock", "kind": "rock"}],
    }
    counter.take([letter("health", health), letter("game", {**RESULT, "id": "g2", "fouls": {"wrong-count": 1}})])
    german = Words("de")

    async def text_of(path):
        async with browser.get(path, headers={"Accept-Language": "pt, de-AT;q=0.9"}) as response:
            return await response.text()

    async with visiting(counter) as browser:
        assert "<title>Theke</title>" in await text_of("/")
        assert json.loads(await text_of("/api/tables?lang=de"))["tables"][0]["problems"] == [
            "Fehlt bei Kanurennen: der Fels",
            german(wording(Fault(FaultKind.MODULE, "ludo", "3")).summary),
            "It smokes",
        ]
        names = json.loads(await text_of("/api/figures?lang=de"))["names"]
        assert names["fouls"] == {"Ludo/wrong-count": german(GAMES["ludo"].rule_headline("wrong-count"))}
        assert "Module 3 is lost" in await text_of("/api/tables")
        assert "game,foul,times\r\nLudo,wrong-count,1" in await text_of("/fouls.csv?lang=de")
