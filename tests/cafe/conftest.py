from contextlib import closing

import pytest

from companion.appliance import counter_link
from companion.cafe import broker_connection, discovery, own_broker, paired_link, pairing, site
from companion.cafe.counter import Counter
from companion.cafe.ledger import Ledger
from companion.config.settings import MqttSettings
from tests.cafe.bar import Bar


@pytest.fixture
def bar(tmp_path):
    with closing(Bar(tmp_path)) as bar:
        bar.broker.start()
        yield bar


@pytest.fixture
def counter(tmp_path):
    """One that is never connected, and is handed its letters."""
    with closing(Ledger(tmp_path)) as ledger:
        yield Counter(MqttSettings(), ledger)


@pytest.fixture
def brisk(monkeypatch):
    """Pauses that spare a real network are cut short, and tests that run side by side get ports of their own."""
    for module in (own_broker, pairing, site):
        monkeypatch.setattr(module, "USUAL_PORT", 0)
    monkeypatch.setattr(own_broker, "_RELOAD_SECONDS", 0.03)
    monkeypatch.setattr(broker_connection, "FIRST_RETRY_SECONDS", 0.02)
    monkeypatch.setattr(broker_connection, "LONGEST_RETRY_SECONDS", 0.1)
    monkeypatch.setattr(paired_link, "SEARCH_EVERY_SECONDS", 0)
    monkeypatch.setattr(discovery, "LISTEN_SECONDS", 0.4)
    monkeypatch.setattr(discovery, "MORE_SECONDS_IN_SILENCE", 0)
    monkeypatch.setattr(counter_link, "LOOK_SECONDS", 0.02)
