"""What the counter keeps, and what games.csv makes of it."""

import csv
import gzip
import io
from contextlib import closing
from datetime import date
from pathlib import Path

from companion.cafe.counter import Counter
from companion.cafe.counter_folder import LEDGER
from companion.cafe.figures import Figures, Period, as_csv
from companion.cafe.ledger import Ledger
from companion.config.settings import MqttSettings
from tests.cafe.bar import RESULT, STATE, conditions, letter

VERSION_1 = Path(__file__).with_name("fixtures") / "version-1.sqlite3.gz"


def games_csv(counter):
    sheet = Figures(Period(date.today(), 1), counter.ledger.games_since(0), counter.labels()).games()
    rows = csv.DictReader(io.StringIO(as_csv(sheet).decode("utf-8-sig")))
    return [(row["table"], row["winner"], row["places"]) for row in rows]


def test_a_removed_tables_games_keep_its_name_and_their_places_and_it_can_come_back(tmp_path):
    with closing(Ledger(tmp_path)) as ledger:
        news = [letter("state", STATE), letter("game", {**RESULT, "places": ["blue", "red"]})]
        Counter(MqttSettings(), ledger).take(news)
        ledger.forget("t1")
    with closing(Ledger(tmp_path)) as ledger:
        counter = Counter(MqttSettings(), ledger)
        assert (conditions(counter), games_csv(counter)) == ({}, [("Window", "blue", "blue, red")])
        counter.take([letter("state", STATE)])
        assert ledger.names() == {"t1": "Window"}


def test_a_store_of_version_1_opens_whole(tmp_path):
    (tmp_path / LEDGER).write_bytes(gzip.decompress(VERSION_1.read_bytes()))
    with closing(Ledger(tmp_path)) as ledger:
        counter = Counter(MqttSettings(), ledger)
        counter.take([letter("game", RESULT)])
        assert games_csv(counter) == [("Window", "", ""), ("Window", "red", "red")]
        assert ledger.games_since(0)[0].fouls == {"wrong-count": 2}
        assert not any("lost" in notice for notice in counter.notices())


def test_the_page_says_that_an_emptied_store_has_lost_games(tmp_path):
    (tmp_path / LEDGER).write_bytes(b"")
    with closing(Ledger(tmp_path)) as ledger:
        assert "has lost games" in Counter(MqttSettings(), ledger).notices()[-1]
