"""The panel's codes while the table's own network is in use."""

import subprocess

import pytest
from PIL import Image, ImageFilter, ImageOps

from companion.screens.render import render
from companion.screens.scenes import Idle, Play
from companion.words import Words
from tests.appliance.wifi.street import Street
from tests.programs import need_program


def scanned(scene, folder):
    """What a camera reads: the panel in its dark frame, enlarged, a little askew and out of focus."""
    photo = ImageOps.expand(render(scene, Words("en")).convert("L"), 16).resize((800, 480), Image.Resampling.NEAREST)
    photo.rotate(7, Image.Resampling.BILINEAR).filter(ImageFilter.GaussianBlur(1.5)).save(folder / "photo.png")
    command = [need_program("zbarimg"), "--quiet", "--raw", "--nodbus", folder / "photo.png"]
    return subprocess.run(command, capture_output=True, text=True).stdout.removesuffix("\n")


def go_through_the_guide(street):
    street.press("ok", "ok", "ok")
    street.type_pin("0010")
    street.type_pin("0010")


@pytest.mark.parametrize("name", ["", "Стол", 'W;:,\\"W' + "W" * 14])
def test_a_camera_reads_the_own_network_and_then_the_staff_page(tmp_path, name):
    street = Street(tmp_path, name=name)
    street.let_pass(20)
    street.open_staff_menu()
    street.choose("Network", "Set up by phone")
    profile = street.manager.active.profile
    assert scanned(street.scene, tmp_path) == f"WIFI:T:WPA;S:{profile.ssid.decode()};P:{profile.password};;"
    street.press("down")
    assert street.lines == ["Wi-Fi", profile.ssid.decode(), "Password:", profile.password]
    street.press("ok")
    assert scanned(street.scene, tmp_path) == "http://10.42.77.1:8080/staff#network"


@pytest.mark.parametrize("answer", ["ok", "back"])
def test_the_guide_offers_wifi_and_lets_it_be_skipped(tmp_path, answer):
    street = Street(tmp_path, pin=None)
    street.let_pass(20)
    go_through_the_guide(street)
    assert (street.title, street.key("back")) == ("Wi-Fi", "Skip")
    street.press(answer)
    assert street.scene.address == street.wifi.status.own.code if answer == "ok" else isinstance(street.scene, Idle)


def test_the_guide_does_not_offer_it_on_a_cable(tmp_path):
    street = Street(tmp_path, pin=None)
    street.manager.cable = "192.168.1.7"
    street.let_pass()
    go_through_the_guide(street)
    assert isinstance(street.scene, Idle)


@pytest.mark.parametrize(
    ("way", "ending"),
    [
        (["Watch on a phone"], ":8080"),
        (["Players' names"], "/N/CODE"),
        (["Die", "Ours: tap a phone"], "/D/CODE"),
    ],
)
def test_every_code_for_guests_first_lets_the_phone_join(own, way, ending):
    own.start().press("back")
    own.choose(*way)
    assert own.scene.address == own.wifi.status.own.code
    own.press("ok")
    assert own.scene.address.startswith("HTTP://10.42.77.1") and own.scene.address.endswith(ending)
    own.press("back")
    assert own.scene.address == own.wifi.status.own.code
    own.press("back")
    assert not hasattr(own.scene, "address")


def test_on_a_joined_network_the_code_comes_at_once(joined):
    joined.press("ok")
    joined.choose("Watch on a phone")
    assert joined.scene.address == "HTTP://192.168.1.20:8080"


def test_cards_are_dealt_in_four_presses_even_while_the_network_is_starting(tmp_path):
    street = Street(tmp_path, "canoe")
    street.config.set_rules("canoe", {"cards": "dealt"})
    street.press("ok", "ok", "ok", "ok")
    assert street.match.setup.seed is not None
    assert "starting" in str(street.scene.text)
    street.let_pass(20)
    assert street.scene.address == street.wifi.status.own.code
    street.press("ok")
    for player in ("red", "green"):
        assert street.scene.address == f"HTTP://10.42.77.1:8080/S/{player.upper()}"
        street.host.phones.claimed.add(player)
        street.wait(0.1)
    assert isinstance(street.scene, Play)
