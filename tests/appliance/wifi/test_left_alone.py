"""What the table does about its network when nobody asks."""

import json
import re

import pytest

from companion.appliance.wifi.own_network import FILE_NAME, OwnNetworkFile
from companion.config import Config
from companion.daemon.addresses import has_connections
from companion.model.errors import UserError
from tests.appliance.wifi.street import Street


def lose_the_router(street):
    street.cafe.is_on = False
    street.let_pass(45)
    assert street.link == "own"
    street.on_air.clear()
    street.cafe.is_on = True


def test_the_own_network_has_the_tables_name_and_a_password_that_is_kept(own, tmp_path):
    network = own.wifi.status.own
    assert re.fullmatch("Table 3-[a-z]{4}", network.name)
    assert own.manager.active.profile.password == network.password
    assert OwnNetworkFile(own.config).network == network
    assert OwnNetworkFile(Config(tmp_path / "another")).network.password != network.password
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o077 == 0


def test_with_no_network_to_wait_for_it_stays_open_also_over_a_restart(own):
    own.let_pass(400)
    own.start_wifi()
    own.let_pass(400)
    assert len(own.on_air) == 1


def test_it_takes_a_new_name_once_no_phone_is_on_it(own):
    own.has_a_page_open = True
    own.config.change({"table": {"name": 'Übel; "Ecke"'}})
    own.let_pass(60)
    assert own.wifi.status.own.name.startswith("Table 3-")
    own.has_a_page_open = False
    own.let_pass(130)
    assert own.wifi.status.own.name.startswith("Ubel Ecke-")


@pytest.mark.parametrize("content", ["{", '{"version": 1, "password": ";"}', '{"version": 2}'])
def test_the_panel_shows_the_password_that_works_even_if_its_file_is_unusable(own, tmp_path, content):
    (tmp_path / FILE_NAME).write_text(content)
    own.has_a_page_open = True
    own.start_wifi()
    own.let_pass(10)
    assert own.manager.active.profile.password == own.wifi.status.own.password
    assert json.loads((tmp_path / FILE_NAME).read_text())["version"] == (2 if "2" in content else 1)


def test_a_working_connection_is_never_touched(street):
    street.manager.start_on(street.cafe)
    street.let_pass(600)
    assert street.on_air == [street.cafe.ssid]


def test_a_router_that_is_slower_than_the_table_is_joined_when_it_comes(street):
    street.manager.remember(street.cafe)
    lose_the_router(street)
    street.let_pass(75)
    assert street.link == "joined"


def test_a_network_that_networkmanager_has_given_up_is_joined_again(joined):
    lose_the_router(joined)
    assert joined.manager.profiles[0].has_given_up
    joined.let_pass(75)
    assert joined.link == "joined"


def test_a_lost_router_is_noticed_even_if_networkmanager_misses_it(joined):
    joined.manager.notices_loss = joined.cafe.is_on = False
    joined.let_pass(45)
    assert joined.link == "own"


def test_a_changed_password_at_the_router_is_told(joined):
    lose_the_router(joined)
    joined.cafe.password = "a newer one"
    joined.let_pass(80)
    assert (joined.link, joined.trouble, len(joined.stored)) == ("own", "wrong-password", 1)


def test_phones_keep_the_own_network_until_their_game_is_over_even_asleep(joined):
    lose_the_router(joined)
    joined.start()
    joined.has_a_page_open = True
    joined.let_pass(10)
    joined.has_a_page_open = False
    joined.let_pass(2400)
    assert len(joined.on_air) == 1
    joined.hold("back")
    joined.let_pass(15)
    assert joined.link == "joined"


def test_a_game_without_phones_does_not_hold_the_table_back(joined):
    lose_the_router(joined)
    joined.start()
    joined.let_pass(75)
    assert joined.link == "joined"


def test_a_page_left_open_between_games_holds_it_back_for_half_an_hour(joined):
    lose_the_router(joined)
    joined.has_a_page_open = True
    joined.let_pass(1700)
    assert len(joined.on_air) == 1
    joined.let_pass(200)
    assert joined.link == "joined"


def test_the_own_network_stays_while_its_code_is_on_show(joined):
    lose_the_router(joined)
    joined.press("ok")
    joined.choose("Watch on a phone")
    joined.let_pass(250)
    assert len(joined.on_air) == 1


def test_a_cable_makes_the_own_network_needless_until_it_is_pulled(own):
    own.manager.cable = "192.168.1.7"
    own.let_pass(60)
    assert (own.link, own.manager.active) == ("cable", None)
    own.manager.cable = None
    own.let_pass(20)
    assert own.link == "own"


@pytest.mark.parametrize("web", [{"enabled": False}, {"host": "127.0.0.1"}])
def test_no_network_opens_for_pages_that_phones_could_not_reach(tmp_path, web):
    street = Street(tmp_path)
    street.config = Config(tmp_path, {"web": web})
    street.start_wifi()
    street.let_pass(100)
    assert (street.link, street.on_air) == ("no-pages", [None])


@pytest.mark.parametrize(
    ("lacking", "words"),
    [
        ("is_running", "NetworkManager is not running"),
        ("is_allowed", "Run the installer again"),
        ("has_radio", "no Wi-Fi radio"),
        ("is_enabled", "switched off"),
        ("is_managed", "Another program"),
    ],
)
def test_a_radio_that_cannot_be_used_is_explained_and_taken_up_when_it_can(street, lacking, words):
    setattr(street.manager, lacking, False)
    street.let_pass(60)
    street.open_staff_menu()
    street.choose("Network")
    assert words in street.lines[1]
    with pytest.raises(UserError, match=words):
        street.wifi.look_around()
    setattr(street.manager, lacking, True)
    street.let_pass(30)
    assert street.link == "own"


def test_an_own_network_that_did_not_open_is_told_and_tried_again(street):
    street.manager.can_be_access_point = False
    street.let_pass(50)
    assert street.link == "own-failed"
    street.manager.can_be_access_point = True
    street.let_pass(70)
    assert street.link == "own"


@pytest.mark.parametrize(
    ("table", "row", "counts"),
    [
        ("tcp", "014D2A0A:1F90 0B4D2A0A:C001 01", True),
        ("tcp6", "0000000000000000FFFF0000014D2A0A:1F90 0000000000000000FFFF00000B4D2A0A:C001 01", True),
        ("tcp", "014D2A0A:0035 00000000:0000 0A", False),
        ("tcp", "0701A8C0:1F90 0801A8C0:C001 01", False),
    ],
)
def test_only_an_open_connection_to_the_own_address_is_a_phone(tmp_path, table, row, counts):
    (tmp_path / "proc/net").mkdir(parents=True)
    (tmp_path / "proc/net" / table).write_text(f"  sl  local_address rem_address   st\n   0: {row} 00000000:00000000\n")
    assert has_connections("10.42.77.1", tmp_path) is counts
