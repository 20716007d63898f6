"""Staff pick a network."""

import logging

import pytest

from companion.appliance.wifi.networks import Choice, Security, name_of
from companion.model.errors import UserError
from companion.simulation.electronics.routers import PASSWORD, Router

CAFE = "Café".encode()


def test_the_panel_follows_the_joining_and_shows_the_new_address(own):
    own.wifi.join(Choice(CAFE, Security.WPA2, PASSWORD))
    own.wait(0.1)
    assert own.lines == ["Wi-Fi", "Café", "Joining. This can take a minute."]
    own.let_pass()
    assert own.lines == ["Connected", "Café", "192.168.1.20:8080"]
    assert own.stored == [(CAFE, PASSWORD)]
    assert not own.wifi.known[0].is_hidden
    own.press("ok")
    assert own.scene.address == "http://192.168.1.20:8080/staff#network"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"password": "another one"}, "The password was refused. Type it again."),
        ({"password": "another one", "key_management": "wpa-psk sae"}, "The password was refused. Type it again."),
        ({"is_on": False, "key_management": "wpa-psk sae"}, "Not found. Check the name, or move closer."),
        ({"is_on": False}, "Not found. Check the name, or move closer."),
        ({"address": None}, "The router gave no address. Restart it."),
    ],
)
def test_a_failure_brings_the_own_network_back_with_the_reason(own, fault, reason, caplog):
    caplog.set_level(logging.DEBUG)
    before = own.wifi.status.own
    vars(own.cafe).update(fault)
    own.join()
    assert own.lines == ["Not joined", "Café", reason]
    assert (own.wifi.status.own, own.stored) == (before, [])
    assert PASSWORD not in caplog.text and before.password not in caplog.text
    own.press("ok")
    assert own.scene.address == before.code


def test_the_outcome_wakes_a_dark_panel(own):
    own.leave_alone(120)
    own.join()
    assert own.title == "Connected"


def test_the_outcome_waits_for_the_game_to_be_put_away(own):
    own.start()
    playing = type(own.scene)
    own.join(password="mistyped")
    assert type(own.scene) is playing
    own.hold("back")
    assert own.title == "Not joined"


def test_a_mistyped_new_password_leaves_the_one_that_worked(joined):
    joined.join(password="mistyped")
    assert (joined.link, joined.trouble, joined.stored) == ("joined", "wrong-password", [(CAFE, PASSWORD)])
    joined.let_pass(601)
    assert joined.trouble is None


def test_a_new_password_that_works_replaces_the_old(joined):
    joined.cafe.password = "a newer one"
    joined.join(password="a newer one")
    assert joined.stored == [(CAFE, "a newer one")]


def test_a_profile_made_by_other_means_is_never_replaced(street):
    street.manager.start_on(street.cafe)
    street.let_pass()
    street.join()
    assert len(street.stored) == 2


def test_nothing_is_stored_before_it_has_worked(own):
    stored_meanwhile = []
    own.meanwhile = lambda: own.manager.addresses() or stored_meanwhile.extend(own.stored)
    own.join()
    assert (stored_meanwhile, own.link) == ([], "joined")


def test_a_daemon_that_restarts_halfway_still_stores_the_network(own):
    def die_while_joining():
        if own.manager.active.profile.ssid == CAFE:
            raise InterruptedError

    own.meanwhile = die_while_joining
    with pytest.raises(InterruptedError):
        own.join()
    own.meanwhile = lambda: None
    own.start_wifi()
    own.let_pass(10)
    assert (own.link, own.stored) == ("joined", [(CAFE, PASSWORD)])


def test_a_network_that_cannot_be_stored_is_used_with_a_warning(own):
    own.manager.can_write = False
    own.join()
    assert (own.link, own.title) == ("joined", "Not saved")


@pytest.mark.parametrize(
    ("router", "security"),
    [
        (Router(b"Open", "none"), "open"),
        (Router(b"Enhanced", "owe"), "owe"),
        (Router(b"New", "sae", "short"), "wpa3"),
        (Router(b"Mixed", "wpa-psk sae"), "wpa2"),
        (Router(b"\xff\x00\"';<b>\\"), "wpa2"),
    ],
)
def test_each_kind_of_network_is_listed_and_joined(street, router, security):
    street.manager.routers = [router]
    street.let_pass(20)
    assert [(each.ssid, each.security) for each in street.wifi.nearby] == [(router.ssid, security)]
    street.join(router.ssid, router.password, security)
    assert street.lines[:2] == ["Connected", name_of(router.ssid)]


def test_a_hidden_network_is_joined_by_name_and_found_again(street):
    street.cafe.is_hidden = True
    street.let_pass(20)
    assert street.wifi.nearby == []
    street.join()
    street.cafe.is_on = False
    street.let_pass(100)
    street.cafe.is_on = True
    street.let_pass(200)
    assert street.link == "joined"


@pytest.mark.parametrize(
    ("ssid", "security", "password", "words"),
    [
        (b"", "open", "", "1 to 32"),
        (b"x" * 33, "open", "", "1 to 32"),
        (b"x", "wep", "12345", "WEP"),
        (b"x", "enterprise", "12345678", "user name"),
        (b"x", "wpa2", "1234567", "8 to 63"),
        (b"x", "wpa2", "x" * 64, "8 to 63"),
        (b"x", "wpa3", "", "1 to 128"),
        (b"x", "wpa2", "12345678\0", "cannot be typed"),
        (b"x", "wpa2", "12345678\ud800", "cannot be typed"),
    ],
)
def test_what_cannot_work_is_refused_at_once(ssid, security, password, words):
    with pytest.raises(UserError, match=words):
        Choice(ssid, Security(security), password)


def test_a_second_request_waits_its_turn(own):
    own.wifi.join(Choice(CAFE, Security.WPA2, PASSWORD))
    with pytest.raises(UserError, match="being changed"):
        own.wifi.look_around()


def test_looking_again_closes_the_own_network_only_for_the_scan(own):
    own.manager.routers += [Router(b"Later", strength=99), Router(b"Later", strength=10)]
    own.wifi.look_around()
    own.let_pass()
    assert [(each.ssid, each.strength) for each in own.wifi.nearby] == [(b"Later", 99), (CAFE, 70)]
    assert own.link == "own"


def test_looking_again_does_not_leave_a_joined_network(joined):
    joined.wifi.look_around()
    joined.let_pass()
    assert joined.on_air == [CAFE]


def test_forgetting_the_network_in_use_opens_the_own_one(joined):
    joined.wifi.forget(CAFE)
    joined.let_pass()
    assert (joined.title, joined.stored) == ("Own network", [])


def test_staff_can_keep_to_the_own_network_from_the_panel_and_go_back(joined):
    joined.open_staff_menu()
    joined.choose("Network", "Keep own network")
    joined.press("ok")
    joined.let_pass()
    assert joined.title == "Own network"
    joined.press("back")

    joined.manager.start_on(joined.cafe)
    joined.start_wifi()
    joined.let_pass(30)
    joined.on_air.clear()
    joined.let_pass(600)
    assert joined.on_air == [joined.wifi.status.own.name.encode()]

    joined.wifi.keep_own(False)
    joined.let_pass()
    assert joined.link == "joined"


def test_joining_a_saved_network_ends_keeping_to_the_own_one(joined):
    joined.wifi.keep_own(True)
    joined.let_pass()
    joined.wifi.rejoin(CAFE)
    joined.let_pass(30)
    assert (joined.link, joined.wifi.status.keeps_own) == ("joined", False)


def test_an_own_network_that_will_not_open_does_not_cost_the_joined_one(joined):
    joined.manager.can_be_access_point = False
    joined.wifi.keep_own(True)
    joined.let_pass(10)
    assert (joined.link, joined.trouble, joined.wifi.status.keeps_own) == ("joined", "failed", False)
