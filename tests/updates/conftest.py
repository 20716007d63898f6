import os

import pytest

from tests.updates.pi import Pi


@pytest.fixture(autouse=True)
def no_flushing(monkeypatch):
    """It would wait for every disk of this computer."""
    monkeypatch.setattr(os, "sync", lambda: None)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path / "pi")
