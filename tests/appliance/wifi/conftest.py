import pytest

from tests.appliance.wifi.street import Street


@pytest.fixture
def street(tmp_path):
    """A table that has just been switched on, within reach of a café's router."""
    return Street(tmp_path, name="Table 3")


@pytest.fixture
def own(street):
    """It knows no network, and has opened its own."""
    street.let_pass(20)
    assert street.link == "own"
    street.on_air.clear()
    return street


@pytest.fixture
def joined(own):
    own.join()
    assert own.link == "joined"
    own.press("back")
    own.on_air.clear()
    return own
